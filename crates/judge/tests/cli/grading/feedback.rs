//! Counterexamples, failure groups, the audit, and what must not reach a student.

use serde_json::json;

use super::{RIGHT, SMALL_ONLY, TINY_ONLY, args, desk, entry, grade};
use crate::support::has;

/// Far more than is needed: each search ends when it has its input, on a busy machine too.
const AMPLE: [&str; 2] = ["--feedback-budget", "100"];
/// The first number of the large secret test.
const SECRET: &str = "731906524";

#[test]
fn each_failing_student_gets_a_least_input_that_is_no_secret_test() {
    if !has(&["python"]) {
        return;
    }
    let other = "import sys\nx, y = sys.stdin.read().split()\nprint(int(x[-3:]) + int(y))\n";
    let desk = desk(&[
        ("class/ann.py", SMALL_ONLY),
        ("class/bob.py", other),
        ("class/cy.py", TINY_ONLY),
        ("class/di.py", RIGHT),
    ]);
    let report = grade(&desk, "class", &AMPLE);
    let example = |student| &entry(&report, "submissions", student)["counterexample"];
    assert_eq!(
        [
            &example("ann")["input"],
            &example("ann")["expected"],
            &example("ann")["actual"]
        ],
        ["1000 0\n", "1000\n", "0\n"]
    );
    let numbers: Vec<u64> = example("cy")["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    assert!(
        numbers[0] >= 50 && numbers != [50, 0] && numbers[0] + numbers[1] < 100,
        "{numbers:?}"
    );
    assert!(example("di").is_null());
    assert_eq!(
        report["failure_groups"][0]["students"],
        json!(["ann", "bob"])
    );
    let rates: Vec<_> = report["problems"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| (test["passed"].clone(), test["ran"].clone()))
        .collect();
    assert_eq!(json!(rates), json!([[4, 4], [4, 4], [3, 4], [1, 4]]));
    desk.run(&args("class", &AMPLE), 0)
        .says("2 students fail on this input: 1000 0 (WA)");
    assert!(desk.read("out/students/ann.html").contains("1000 0"));

    // An input that was shown, and has since become a secret test, is shown no more.
    desk.write("add/data/secret/large/2.in", "1000 0\n");
    desk.write("add/data/secret/large/2.ans", "1000\n");
    let report = grade(&desk, "class", &[AMPLE[0], AMPLE[1], "--only", "ann"]);
    let input = &entry(&report, "submissions", "ann")["counterexample"]["input"];
    assert!(input.is_string() && input != "1000 0\n", "{input}");
}

#[test]
fn a_larger_budget_tries_again_and_a_smaller_one_loses_nothing() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", SMALL_ONLY)]);
    grade(&desk, "class", &["--feedback-budget", "0.001"]);
    for budget in ["100", "0.001"] {
        let report = grade(&desk, "class", &["--feedback-budget", budget]);
        let example = &entry(&report, "submissions", "ann")["counterexample"];
        assert_eq!(example["input"], "1000 0\n", "{budget}");
    }
}

#[test]
fn nothing_that_a_program_says_on_a_secret_test_reaches_its_student() {
    if !has(&["python"]) {
        return;
    }
    let echo = |how: &str| {
        format!(
            "import sys\nline = input()\nif len(line) > 14:\n    {how}\nprint(sum(map(int, line.split())))\n"
        )
    };
    let [out, err, raise] = ["print(line)", "sys.exit(line)", "raise ValueError(line)"].map(echo);
    let desk = desk(&[
        ("class/out.py", &out),
        ("class/err.py", &err),
        ("class/raise.py", &raise),
    ]);
    for flags in [&[][..], &AMPLE] {
        grade(&desk, "class", flags);
        for student in ["out", "err", "raise"] {
            let page = desk.read(&format!("out/students/{student}.html"));
            assert!(
                !page.contains(&format!("{SECRET} 80417")) && !page.contains("731986941"),
                "{page}"
            );
            assert!(!flags.is_empty() || !page.contains(SECRET), "{page}");
            assert!(
                desk.read(&format!("out/review/{student}.html"))
                    .contains(SECRET)
            );
        }
    }
    desk.run(
        &args("class/raise.py", &["--gradescope", "results.json"]),
        0,
    );
    assert!(!desk.read("results.json").contains(SECRET));
    grade(&desk, "class", &["--reveal-secret"]);
    assert!(desk.read("out/students/raise.html").contains(SECRET));
}

#[test]
fn a_timeout_is_not_shrunk_and_is_kept() {
    if !has(&["c"]) {
        return;
    }
    let slow = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); while (a > 99) {} printf(\"%ld\\n\", a + b); }\n";
    let desk = desk(&[("class/ann.c", slow)]);
    for new_runs in [5, 0] {
        let report = grade(&desk, "class", &[AMPLE[0], AMPLE[1], "--time-limit", "0.2"]);
        let row = entry(&report, "submissions", "ann");
        assert_eq!(
            json!([
                row["verdict"],
                row["score"],
                row["counterexample"]["verdict"],
                report["new_runs"]
            ]),
            json!(["TLE", 40.0, "TLE", new_runs])
        );
        let input = row["counterexample"]["input"].as_str().unwrap();
        let a: u64 = input.split(' ').next().unwrap().parse().unwrap();
        assert!(a > 99 && a != 731906524, "{input}");
    }
    assert!(
        desk.read("out/students/ann.html")
            .contains("a loop never ends")
    );
}

#[test]
fn the_audit_lists_a_program_that_is_wrong_all_the_same_and_changes_no_mark() {
    if !has(&["python"]) {
        return;
    }
    let lucky = "a, b = map(int, input().split())\nprint(a + b % 100000)\n";
    let desk = desk(&[
        ("class/ann.py", lucky),
        ("bare/1.in", "1\n"),
        ("bare/1.ans", "1\n"),
    ]);
    let flags = ["--audit", "--audit-budget", "100"];
    let report = grade(&desk, "class", &flags);
    assert_eq!(
        entry(&report, "submissions", "ann")["audit"]["failure"]["input"],
        "0 100000\n"
    );
    assert_eq!(entry(&report, "students", "ann")["score"], 100.0);
    desk.run(&args("class", &flags), 0)
        .says("ann fails add on this input: 0 100000");
    assert!(desk.read("out/index.html").contains("0 100000"));
    desk.run(
        &["grade", "class", "-p", "bare", "--out", "out", "--audit"],
        2,
    )
    .says("--audit needs a reference");
}

#[test]
fn a_reference_that_crashes_is_a_warning_for_feedback_and_an_error_for_the_audit() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", SMALL_ONLY), ("class/bob.py", RIGHT)]);
    desk.write("add/add.py", "raise SystemExit(1)\n");
    desk.run(&args("class", &AMPLE), 0)
        .says("the search for a counterexample failed")
        .says("40/100");
    let report = desk.json(&args("class", &["--audit"]), 3);
    assert_eq!(entry(&report, "students", "bob")["score"], 100.0);
    let page = desk.read("out/index.html");
    assert!(page.contains("1 accepted program had no audit") && !page.contains("no fault"));
}
