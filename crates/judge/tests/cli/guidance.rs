//! Guidance finds what drawing misses, keeps to valid inputs, and leaves a search repeatable.

use serde_json::{Value, json};

use crate::support::{Desk, has, repository};

/// The first 5,000 cases are drawn, and half of the others are guided.
const CASES: &str = "6000";

/// A desk with the files of one of the benchmark's needles.
fn needle(name: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(
        repository()
            .join("crates/judge/benches/needles/programs")
            .join(name),
        "n",
    );
    desk
}

fn stress(desk: &Desk, ending: &str, flags: &str, code: i32) -> Value {
    let line = format!(
        "stress n/wrong.{ending} --reference n/right.{ending} --format-file n/input.format --seed 1 --no-ub-check {flags}"
    );
    desk.json(&line.split_whitespace().collect::<Vec<_>>(), code)
}

#[test]
fn a_sentinel_is_found_alike_by_any_number_of_workers_and_its_command_repeats_it() {
    if !has(&["c"]) {
        return;
    }
    let desk = needle("end-marker");
    let blind = stress(&desk, "c", &format!("--cases {CASES} --no-guidance"), 0);
    assert_eq!(blind["guided_cases"], 0);
    let [one, two] =
        [1, 2].map(|jobs| stress(&desk, "c", &format!("--cases {CASES} -j {jobs}"), 1));
    assert_eq!(one["guided"], true);
    assert_eq!(one["failure"]["input"], "1\n-98765432\n");
    assert_eq!(one["cases"], two["cases"]);
    let repeat = one["repeat"].as_str().unwrap();
    assert!(repeat.contains("--input"), "{repeat}");
    desk.shell(repeat, 1).says("-98765432");
}

#[test]
fn a_search_for_a_time_solves_a_traced_comparison() {
    if !has(&["c"]) {
        return;
    }
    let report = stress(
        &needle("exact-change"),
        "c",
        "--budget 600 --shrink-budget 0.1",
        1,
    );
    let input = report["failure"]["input"].as_str().unwrap();
    let values: Vec<u64> = input
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect();
    assert_eq!(1999 * values[0] + 3511 * values[1], values[2]);
}

#[test]
fn a_rare_yes_is_named_when_it_never_came_and_found_by_guidance() {
    if !has(&["python"]) {
        return;
    }
    let desk = needle("always-no");
    assert_eq!(
        stress(&desk, "py", "--cases 50", 0)["unreached_answers"],
        json!(["YES"])
    );
    let line = "judge stress n/wrong.py --reference n/right.py --format-file n/input.format --cases 50 --seed 1";
    desk.shell(line, 0).says("Answers that never came: `YES`.");
    assert_eq!(
        stress(&desk, "py", "--budget 600 --shrink-budget 0.1", 1)["guided"],
        true
    );
}

#[test]
fn guided_inputs_pass_the_validator_and_keep_to_the_cap() {
    if !has(&["c"]) {
        return;
    }
    let desk = needle("end-marker");
    let validator = "#include <stdio.h>\nint main(void) { for (int x; scanf(\"%d\", &x) == 1;) if (x == -98765432) return 1; }\n";
    desk.write("valid.c", validator);
    for flags in ["--validator valid.c --max-size 20", "--max-value 90000000"] {
        let report = stress(&desk, "c", &format!("--cases 5400 {flags}"), 0);
        assert_eq!(
            (&report["cases"], &report["guided_cases"]),
            (&json!(5400), &json!(200))
        );
    }
}

#[test]
fn a_generator_s_inputs_are_not_edited_without_a_validator() {
    if !has(&["c"]) {
        return;
    }
    let desk = needle("end-marker");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { printf(\"1\\n%d\\n\", atoi(words[1]) / 3); }\n";
    desk.write("positive.c", generator);
    let report = stress(&desk, "c", "--cases 5400 --generator positive.c", 0);
    assert_eq!(
        (&report["cases"], &report["guided_cases"]),
        (&json!(5400), &json!(0))
    );
}

#[test]
fn guided_inputs_are_no_longer_and_no_larger_than_a_generator_s() {
    if !has(&["c"]) {
        return;
    }
    let generator = r#"printf("2\n%d %d\n", atoi(words[1]) % 1000, atoi(words[1]) / 1000 % 1000);"#;
    let reading = r#"int n, a, b = 0; scanf("%d %d %d", &n, &a, &b);"#;
    let desk = Desk::new();
    for (name, body) in [
        ("small.c", generator),
        ("valid.c", "return 0;"),
        ("right.c", &format!(r#"{reading} puts("0");"#)),
        // It is right only on what the generator makes.
        (
            "brute.c",
            &format!(r#"{reading} printf("%d\n", n > 2 || a > 999 || b > 999);"#),
        ),
    ] {
        let start = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words)";
        desk.write(name, format!("{start} {{ {body} }}\n"));
    }
    let line = "stress right.c --reference brute.c --generator small.c --validator valid.c \
        --format n:1..9;a[n]:0..1e9 --cases 5400 --seed 1 --no-ub-check";
    let report = desk.json(&Vec::from_iter(line.split(' ')), 0);
    assert!(report["guided_cases"].as_u64().unwrap() > 0, "{report}");
}
