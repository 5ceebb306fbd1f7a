//! The class's counterexamples serve each other, on a budget of CPU time.

use serde_json::{Value, json};

use super::people::warning_kinds;
use super::{NO_ALLOWANCE, RIGHT, SMALL_ONLY, desk, entry, grade};
use crate::support::{Desk, has};

/// Its least failing input is `123457 0`.
const THRESHOLD: &str = "a, b = map(int, input().split())\nprint(a % 123457 + b)\n";
/// Wrong only on that input and on the large secret test, in a way that no search can see.
const NEEDLE: &str = "import hashlib\nline = input()\n\
    wrong = {'81e636f8': 1, 'af31fefa': 1}.get(hashlib.md5(line.encode()).hexdigest()[:8], 0)\n\
    print(sum(map(int, line.split())) + wrong)\n";
const ENDLESS: &str = "a, b = map(int, input().split())\nwhile a > 99999: pass\nprint(a + b)\n";

fn input<'a>(report: &'a Value, student: &str) -> &'a Value {
    &entry(report, "submissions", student)["counterexample"]["input"]
}

#[test]
fn whoever_finds_nothing_gets_another_student_s_input_in_any_order() {
    if !has(&["python"]) {
        return;
    }
    for (jobs, [finder, needle]) in [("1", ["zoe", "ann"]), ("2", ["ann", "zoe"])] {
        let desk = desk(&[
            (&format!("class/{finder}.py"), THRESHOLD),
            (&format!("class/{needle}.py"), NEEDLE),
        ]);
        let report = grade(&desk, "class", &["--feedback-budget", "1.5", "-j", jobs]);
        assert_eq!(
            [input(&report, finder), input(&report, needle)],
            ["123457 0\n"; 2]
        );
        assert!(warning_kinds(&report).is_empty());
        // They print different things, so the one input does not make them a group.
        assert_eq!(report["failure_groups"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_latecomer_tries_the_known_inputs_first_and_an_endless_loop_shows_on_them() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", THRESHOLD),
        ("class/cy.py", ENDLESS),
        NO_ALLOWANCE,
    ]);
    // A search of the latecomer's own would use all of this up.
    let flags = ["--feedback-budget", "1000", "--time-limit", "0.6"];
    let report = grade(&desk, "class", &flags);
    let endless = &entry(&report, "submissions", "cy")["counterexample"];
    assert_eq!(
        [&endless["input"], &endless["verdict"]],
        ["123457 0\n", "TLE"]
    );
    assert!(
        desk.read("out/students/cy.html")
            .contains("a loop never ends")
    );
    desk.write("class/bob.py", NEEDLE);
    let report = grade(&desk, "class", &[&flags[..], &["--only", "bob"]].concat());
    assert_eq!(input(&report, "bob"), "123457 0\n");
}

#[test]
fn time_without_a_core_does_not_use_the_budget_up() {
    if !has(&["python"]) {
        return;
    }
    // The shrinking takes more than 20 runs, which by the wall clock would not fit.
    let held_up = format!("import time\ntime.sleep(0.05)\n{SMALL_ONLY}");
    let desk = desk(&[("class/ann.py", &held_up)]);
    let report = grade(&desk, "class", &["--feedback-budget", "1.5"]);
    assert_eq!(input(&report, "ann"), "1000 0\n");
}

#[test]
fn the_teacher_is_told_who_has_no_input_and_what_would_help() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", NEEDLE),
        ("class/bob.py", RIGHT),
        (
            "class/cy.py",
            &ENDLESS.replace("a > 99999", "(a, b) == (731906524, 80417)"),
        ),
        NO_ALLOWANCE,
    ]);
    let report = grade(
        &desk,
        "class",
        &["--feedback-budget", "0.2", "--time-limit", "0.6"],
    );
    let why = |student| &entry(&report, "submissions", student)["no_input"];
    assert_eq!(
        json!(["ann", "bob", "cy"].map(why)),
        json!(["not-found", null, "only-timeouts"])
    );
    assert_eq!(warning_kinds(&report), ["no-failing-input"; 2]);
    let message = report["warnings"][1]["message"].as_str().unwrap();
    for words in ["`ann`", "raise --feedback-budget", "--reveal-secret"] {
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_larger_budget_is_not_advised_where_the_arguments_are_what_is_secret() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "add/problem.toml",
            "[[tests]]\nargs = ['4', '5']\noutput = '9'\n",
        ),
        ("class/ann.py", "print(0)\n"),
    ]);
    let report = grade(&desk, "class", &["--feedback-budget", "1"]);
    assert_eq!(
        entry(&report, "submissions", "ann")["no_input"],
        "tied-to-tests"
    );
}
