//! `judge stress`: the search, and whose fault a failure is.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, bundled, has, signal, wait_until};

const ARRAY: &str = "n: 1..2e5; a[n]: -1e9..1e9";

/// Sums an array, and runs `bug` before it prints.
fn summer(bug: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <sys/random.h>\nlong long a[200000];\n\
         int main(void) {{ int n; long long sum = 0, top = -2e9; if (scanf(\"%d\", &n) != 1) return 9;\n\
         for (int i = 0; i < n; i++) {{ if (scanf(\"%lld\", a + i) != 1) return 9; sum += a[i]; if (a[i] > top) top = a[i]; }}\n\
         {bug}\nprintf(\"%lld\\n\", sum); }}\n"
    )
}

const SPIN: &str = "for (volatile int i = 0;; ) i = 1;";
const COIN: &str = "unsigned char coin; if (getrandom(&coin, 1, 0) == 1 && coin % 2) sum++;";

fn desk(solution: &str, reference: &str) -> Desk {
    Desk::with(&[
        ("fast.c", &summer(solution)),
        ("brute.c", &summer(reference)),
    ])
}

#[track_caller]
fn stress(desk: &Desk, flags: &[&str], code: i32) -> Value {
    let format: &[&str] = if flags.contains(&"--format") {
        &[]
    } else {
        &["--format", ARRAY]
    };
    desk.json(
        &[
            &["stress", "fast.c", "--reference", "brute.c", "--seed", "1"],
            format,
            flags,
        ]
        .concat(),
        code,
    )
}

#[test]
fn one_line_of_format_finds_and_shrinks_an_overflow() {
    if !has(&["cpp", "python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "fast.cpp",
            "#include <cstdio>\nint main() { int n, x; unsigned sum = 0; scanf(\"%d\", &n); while (n--) { scanf(\"%d\", &x); sum += x; } printf(\"%d\\n\", (int) sum); }",
        ),
        (
            "brute.py",
            "input()\nprint(sum(map(int, input().split())))\n",
        ),
    ]);
    let ran = desk.run(
        &[
            "stress",
            "fast.cpp",
            "--reference",
            "brute.py",
            "--format",
            ARRAY,
            "--cases",
            "50000",
            "--seed",
            "1",
        ],
        1,
    );
    let ran = ran.says("Input:\n3\n").says("first difference");
    let (screen, repeat) = ran
        .stdout
        .split_once("Input:")
        .unwrap()
        .1
        .split_once("Repeat with: ")
        .unwrap();
    desk.shell(repeat, 1).says(screen);
}

#[test]
fn the_first_failure_is_the_same_whatever_the_jobs() {
    let desk = desk("if (n > 3 && sum % 97 == 5) sum++;", "");
    let outcome = |flags: &[&str]| {
        let report = stress(
            &desk,
            &[&["--cases", "50000", "--narrow", "n: 1..40"], flags].concat(),
            1,
        );
        json!([report["failure"], report["cases"], report["shrink_runs"]])
    };
    let alone = outcome(&["-j", "1"]);
    assert_eq!(outcome(&["-j", "2"]), alone);
    assert_eq!(outcome(&["-j", "7"]), alone);
    assert_eq!(outcome(&["--cold"]), alone);
}

#[test]
fn a_clean_run_counts_distinct_cases_and_says_what_it_missed() {
    let desk = desk("", "");
    let report = stress(&desk, &["--cases", "300", "--max-size", "50"], 0);
    assert_eq!(
        json!([report["cases"], report["failure"], report["seed"]]),
        json!([300, null, 1])
    );
    assert!(report["cold_cases"].as_u64() > Some(0) && report["largest"].as_u64() <= Some(50));
    assert!(
        report["unreached"].to_string().contains("200000"),
        "{report:#}"
    );
    let report = stress(
        &desk,
        &["--cases", "1000", "--format", "n: 1..2; a[n]: 0..2"],
        0,
    );
    assert_eq!(
        json!([report["cases"], report["end"], report["proved"]]),
        json!([12, "dry", false])
    );
}

#[test]
fn exhaustive_proves_or_gives_the_smallest_failure() {
    let desk = desk("if (n == 3 && a[0] == 2 && a[2] == 1) sum++;", "");
    let exhaust = |narrow, cases, code| {
        stress(
            &desk,
            &["--exhaustive", "--narrow", narrow, "--cases", cases],
            code,
        )
    };
    let report = exhaust("n: 1..2; a: -2..2", "1000", 0);
    assert_eq!(
        json!([report["proved"], report["cases"], report["cold_cases"]]),
        json!([true, 30, 30])
    );
    assert_eq!(exhaust("n: 1..2; a: -2..2", "29", 0)["proved"], false);
    assert_eq!(
        exhaust("n: 1..4; a: -2..2", "1000", 1)["failure"]["input"],
        "3\n2 0 1\n"
    );
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let table = [
        (
            "if (n > 4 && top > 9) abort(); if (n == 2) sum++;".to_owned(),
            "RE",
        ),
        (
            format!("if (n > 4 && top > 9) {SPIN} if (n == 2) sum++;"),
            "TLE",
        ),
        (
            "if (n > 4 && top > 9) sum++; if (n == 2) abort();".to_owned(),
            "WA",
        ),
    ];
    for (bug, verdict) in table {
        let desk = desk(&bug, "");
        desk.write("big.in", "9\r\n 5 81 -3 70\n2 2 900 4 4");
        let failure =
            stress(&desk, &["--input", "big.in", "--time-limit", "0.3"], 1)["failure"].take();
        assert_eq!(failure["verdict"], verdict);
        assert!(
            failure["input"].as_str().unwrap().starts_with("5\n"),
            "{failure}"
        );
    }
}

#[test]
fn a_given_input_must_fit_the_format() {
    let desk = desk("", "");
    desk.write("bad.in", "2\n1 1000000001\n");
    assert!(
        stress(&desk, &["--input", "bad.in"], 2)["error"]
            .to_string()
            .contains("line 2")
    );
}

#[test]
fn a_reference_that_crashes_is_reported_as_that_with_its_own_input() {
    let report = stress(
        &desk("", "if (n > 1 && top > 6) abort();"),
        &["--cases", "5000"],
        3,
    );
    assert_eq!(
        json!([report["culprit"], report["failure"]["verdict"]]),
        json!(["reference", "JE"])
    );
    assert!(
        ["2\n0 7\n", "2\n7 0\n"].contains(&report["failure"]["input"].as_str().unwrap()),
        "{report:#}"
    );
}

#[test]
fn a_reference_that_contradicts_an_example_is_not_believed() {
    let desk = desk("sum++;", "sum++;");
    desk.write("p/data/sample/1.in", "1\n5\n");
    desk.write("p/data/sample/1.ans", "5\n");
    assert_eq!(
        stress(&desk, &["-p", "p", "--cases", "50"], 3)["culprit"],
        "reference"
    );
}

#[test]
fn a_slow_reference_holds_the_sizes_and_the_solution_runs_alone_beyond() {
    let slow = format!("if (n > 40) {SPIN}");
    let report = stress(&desk("", &slow), &["--cases", "3000"], 0);
    assert!(
        (10..=41).contains(&report["held"]["size"].as_u64().unwrap()),
        "{report:#}"
    );
    assert!(
        report["held"]["magnitude"].is_null() && report["runs_alone"].as_u64() > Some(0),
        "{report:#}"
    );

    let desk = desk("if (n == 200000) abort();", &slow);
    let report = stress(&desk, &["--cases", "3000", "--shrink-budget", "0.1"], 1);
    assert_eq!(
        json!([report["failure"]["verdict"], report["failure"]["truncated"]]),
        json!(["RE", true])
    );
    let whole = report["failure"]["file"].as_str().unwrap();
    desk.run(&["run", "fast.c", "--input", whole], 1);
    std::fs::remove_file(whole).unwrap();
}

#[test]
fn a_reference_that_is_slow_in_a_value_holds_the_values() {
    let desk = desk("", &format!("if (top > 100000) {SPIN}"));
    let report = stress(
        &desk,
        &["--cases", "2000", "--format", "n: 1..9; a[n]: 0..1e12"],
        0,
    );
    assert!(
        report["held"]["magnitude"].is_string() && report["largest"] == 10,
        "{report:#}"
    );
}

#[test]
fn a_failure_that_the_reference_is_slow_to_show_is_confirmed() {
    // The reference needs more than the second that this budget gives it for one input.
    let desk = desk("sum++;", "while (clock() < CLOCKS_PER_SEC * 1.2);");
    desk.write("one.in", "1\n0\n");
    let flags = [
        "--input",
        "one.in",
        "--cases",
        "1",
        "--budget",
        "1",
        "--format",
        "n: 1..1; a[n]: 0..0",
    ];
    let report = stress(&desk, &flags, 1);
    assert_eq!(
        json!([
            report["failure"]["verdict"],
            report["flaky"],
            report["disagreements"]
        ]),
        json!(["WA", false, []])
    );
}

#[test]
fn a_flaky_program_is_called_flaky() {
    let report = stress(&desk(COIN, ""), &["--cases", "500"], 1);
    assert_eq!(
        json!([report["flaky"], report["culprit"]]),
        json!([true, "solution"])
    );
    let report = stress(
        &desk(
            "",
            "unsigned noise; if (getrandom(&noise, 4, 0) == 4) sum += noise;",
        ),
        &["--cases", "500"],
        3,
    );
    assert_eq!(
        json!([report["flaky"], report["culprit"]]),
        json!([true, "reference"])
    );
}

#[test]
fn a_validator_filters_the_cases_and_the_shrinking() {
    let desk = desk("if (top > 20) sum++;", "if (n % 3) abort();");
    desk.write("valid.c", summer("return n % 3;"));
    let report = stress(&desk, &["--validator", "valid.c", "--cases", "500"], 1);
    assert!(
        report["failure"]["input"]
            .as_str()
            .unwrap()
            .starts_with("3\n"),
        "{report:#}"
    );
    assert!(report["discarded"].as_u64() > Some(0));
    let flags = [
        "--validator",
        "valid.c",
        "--narrow",
        "n: 1..2",
        "--budget",
        "0.5",
    ];
    assert!(
        stress(&desk, &flags, 3)["error"]
            .to_string()
            .contains("refused every input")
    );
}

#[test]
fn a_generator_works_with_a_format_or_without() {
    let desk = desk("if (top == 777) sum++;", "");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) { srand(atoi(argv[argc - 1])); int n = 3 + rand() % 20;\n\
                     printf(\"%d\\n\", n); while (n--) printf(\"%d \", rand() % 4 ? rand() % 700 : 777); }";
    desk.write("gen.c", generator);
    assert_eq!(
        stress(&desk, &["--generator", "gen.c", "--cases", "50"], 1)["failure"]["input"],
        "1\n777\n"
    );
    let report = desk.json(
        &[
            "stress",
            "fast.c",
            "--reference",
            "brute.c",
            "--generator",
            "gen.c",
            "--cases",
            "50",
            "--seed",
            "1",
        ],
        1,
    );
    assert!(
        report["failure"]["input"]
            .as_str()
            .unwrap()
            .starts_with("3\n"),
        "{report:#}"
    );
    assert!(
        stress(
            &desk,
            &["--generator", "gen.c", "--format", "n: 1..2; a[n]: 0..9"],
            3
        )["error"]
            .to_string()
            .contains("does not fit")
    );
    desk.write("gen.c", "int main(void) { return 1; }");
    assert!(
        stress(&desk, &["--generator", "gen.c"], 3)["error"]
            .to_string()
            .contains("the generator gen.c failed")
    );
}

#[test]
fn a_saved_counterexample_runs_first_and_joins_the_suite() {
    let desk = Desk::new();
    desk.copy(bundled("remote"), "remote");
    let _ = std::fs::remove_dir_all(desk.path("remote/data/regression"));
    let wrong = "remote/submissions/wrong_answer/same_length.c";
    let found = desk.json(
        &[
            "stress", wrong, "-p", "remote", "--save", "--cases", "100000", "--seed", "1",
        ],
        1,
    )["failure"]
        .take();
    assert_eq!(desk.read(found["file"].as_str().unwrap()), found["input"]);
    assert_eq!(
        desk.json(&["stress", wrong, "-p", "remote", "--cases", "1"], 1)["failure"]["verdict"],
        "WA"
    );
    desk.run(&["test", wrong, "-p", "remote", "--only", "regression"], 1);
    desk.run(&["gen", "-p", "remote", "--skip-submissions"], 0);
}

#[test]
fn ctrl_c_prints_the_best_so_far() {
    // Each run takes 30 ms, and the failure needs all of 300 values, so the shrinking goes on and on.
    let desk = desk(
        "if (n >= 300 && sum % 2) sum++; while (clock() < CLOCKS_PER_SEC / 30);",
        "",
    );
    let values: Vec<String> = (0..1001)
        .map(|index| (2 * index * index + 1).to_string())
        .collect();
    desk.write("big.in", format!("1001\n{}\n", values.join(" ")));
    stress(&desk, &["--cases", "1", "--narrow", "n: 1..1"], 0);
    let args = [
        "stress",
        "fast.c",
        "--reference",
        "brute.c",
        "--format",
        ARRAY,
        "--input",
        "big.in",
        "--seed",
        "1",
        "--json",
    ];
    let child = desk
        .command(&args)
        .env("TMPDIR", desk.path(""))
        .env("JUDGE_LOG", "judge_engine=debug")
        .stderr(File::create(desk.path("log")).unwrap())
        .spawn()
        .unwrap();
    wait_until("a smaller failure is in hand", || {
        desk.read("log").contains("a smaller failure was confirmed")
    });
    signal(&child, "INT");
    let report = Ran::of(child).exits(130).json();
    let length: u32 = report["failure"]["input"]
        .as_str()
        .unwrap()
        .lines()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!((300..1001).contains(&length), "{length}");
    assert_eq!(report["shrinking"], "partial");
}

#[test]
fn a_solution_that_does_not_build_fails_and_a_missing_part_is_named() {
    let desk = desk("nonsense", "");
    assert_eq!(stress(&desk, &[], 1)["failure"]["verdict"], "CE");
    desk.run(&["stress", "brute.c", "--format", ARRAY, "--cases", "3"], 0)
        .says("--reference");
    desk.run(&["stress", "brute.c", "--reference", "brute.c"], 2)
        .says("--format");
    desk.run(
        &[
            "stress",
            "brute.c",
            "--reference",
            "fast.c",
            "--format",
            ARRAY,
        ],
        3,
    )
    .says("the reference fast.c does not build");
}
