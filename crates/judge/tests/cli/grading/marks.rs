//! Weights, corrections, and the judge's own failures.

use super::{RIGHT, SMALL_ONLY, TINY_ONLY, args, assert_reason, desk, entry, grade, rows};
use crate::support::{Desk, fixture, has};

const ECHO: &str = "print(input())\n";
const ECHO_TESTS: [(&str, &str); 2] = [("echo/1.in", "hello\n"), ("echo/1.ans", "hello\n")];

#[test]
fn several_problems_are_matched_by_name_and_weighted() {
    if !has(&["python"]) {
        return;
    }
    let files = [
        ("class/ann/BOJ1000.py", SMALL_ONLY),
        ("class/ann/echo/main.py", ECHO),
        ("class/bob_add.py", RIGHT),
        ("class/cy/main.py", RIGHT),
        (
            "class/di/add.py",
            "import tools\nprint(sum(tools.numbers()))\n",
        ),
        (
            "class/di/tools.py",
            "def numbers():\n    return map(int, input().split())\n",
        ),
        ("sorted/add/ann.py", SMALL_ONLY),
        ("sorted/echo/ann.py", ECHO),
    ];
    let desk = desk(&[&files[..], &ECHO_TESTS].concat());
    let flags = ["-p", "echo", "--weight", "1000=10", "--weight", "echo=5"];
    let report = grade(&desk, "class", &flags);
    let wanted = [
        "ann: graded 40",
        "ann: graded 100",
        "bob: graded 100",
        "bob: missing",
        "cy: ambiguous",
        "cy: ambiguous",
        "di: graded 100",
        "di: missing",
    ];
    assert_eq!(rows(&report), wanted);
    let scores =
        ["ann", "bob", "cy"].map(|student| entry(&report, "students", student)["score"].as_f64());
    assert_eq!(scores, [Some(9.0), Some(10.0), None]);
    assert!(
        desk.read("out/grades.csv")
            .contains("ann,,,graded,WA,9,15,no,0,4,WA,5,AC,")
    );
    assert!(desk.read("out/grades.csv").contains("bob,,,graded,,10,15,"));
    assert_eq!(rows(&grade(&desk, "sorted", &flags)), wanted[..2]);
    desk.run(&args("class", &["--weight", "ad=5"]), 2)
        .says("did you mean `add`?");
}

#[test]
fn corrections_survive_a_regrade_and_can_choose_a_file() {
    if !has(&["python"]) {
        return;
    }
    let corrections = "student,score,adjust,file,comment\nann,,-5,,Name\u{a0}your variables.\nbob,55,,,\ncy,,,final.py,\n";
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.pdf", "%PDF"),
        ("class/cy/draft.py", TINY_ONLY),
        ("class/cy/final.py", SMALL_ONLY),
        ("out/corrections.csv", corrections),
    ]);
    for flags in [&[][..], &["--fresh"]] {
        let report = grade(&desk, "class", flags);
        assert_eq!(
            ["ann", "bob", "cy"]
                .map(|student| entry(&report, "students", student)["score"].as_f64()),
            [95.0, 55.0, 40.0].map(Some)
        );
    }
    assert_eq!(desk.read("out/corrections.csv"), corrections);
    assert!(
        desk.read("out/students/ann.html")
            .contains("Name your variables.")
    );
    desk.write("out/corrections.csv", "student,adjust\nbob,5\n");
    desk.run(&args("class", &[]), 0)
        .says("there is no mark to `adjust`");
    desk.write("out/corrections.csv", "student,score\nanne,5\n");
    desk.run(&args("class", &[]), 2)
        .says("corrections.csv:2: no student is called `anne`");
}

#[test]
fn a_missing_toolchain_leaves_that_mark_blank_and_exits_with_3() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.c", "int main() {}"),
        ("judge.toml", "[languages.c]\ntool = \"no-such-compiler\"\n"),
    ]);
    let report = desk.json(&args("class", &[]), 3);
    assert_eq!(rows(&report), ["ann: graded 100", "bob: undecided"]);
    assert!(
        desk.read("out/grades.csv")
            .contains("bob,,,undecided,JE,,100,")
    );
}

#[test]
fn a_failed_checker_gives_no_mark_and_is_never_kept() {
    if !has(&["python"]) {
        return;
    }
    let checker = "import sys\nif '731906524' in open(sys.argv[1]).read():\n    sys.exit(3)\n";
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("check.py", checker),
        ("unbuilt.py", "if\n"),
    ]);
    for new_runs in [4, 1] {
        let report = desk.json(&args("class", &["--checker", "check.py"]), 3);
        assert_eq!(
            (rows(&report), &report["new_runs"]),
            (vec!["ann: undecided".into()], &new_runs.into())
        );
    }
    assert_reason(
        &desk.json(&args("class", &["--checker", "unbuilt.py"]), 3),
        "ann",
        "does not build",
    );
}

#[test]
fn a_stale_suite_is_graded_with_a_warning() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("class/ann.py", RIGHT),
        ("add/add.py", RIGHT),
        ("add/input.format", "a: 0..9, b: 0..9\n"),
        (
            "add/problem.toml",
            "reference = \"add.py\"\n[[groups]]\nname = \"all\"\ncount = 2\n",
        ),
    ]);
    desk.run(&["gen", "-p", "add"], 0);
    assert!(!desk.run(&args("class", &[]), 0).stderr.contains("stale"));
    desk.write("add/input.format", "a: 0..99, b: 0..9\n");
    desk.run(&args("class", &[]), 0)
        .says("the suite of add is stale");
}

#[test]
fn with_no_sandbox_it_grades_only_when_told_to() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", RIGHT)]);
    desk.copy(fixture("grading/no_seccomp.c"), "no_seccomp.c");
    let line = "./no_seccomp judge grade class -p add --out out";
    desk.shell(&format!("cc -o no_seccomp no_seccomp.c && {line}"), 3)
        .says("`--sandbox none` grades without");
    assert!(!desk.path("out").exists());
    desk.shell(&format!("{line} --sandbox none"), 0)
        .says("100/100");
}

#[test]
fn a_correction_may_name_a_student_by_any_column_of_the_roster() {
    if !has(&["python"]) {
        return;
    }
    let roster = "username,id,email\nann,20261,ann@x.edu\nbob,20262,bob@x.edu\ncy,20263,\n";
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", RIGHT),
        ("roster.csv", roster),
        ("mine.csv", "student,score\n20261,1\nBob@x.edu,2\n20263,3\n"),
    ]);
    let flags = ["--roster", "roster.csv", "--corrections", "mine.csv"];
    let report = grade(&desk, "class", &flags);
    let score = |student| entry(&report, "students", student)["score"].as_f64();
    assert_eq!(["ann", "bob", "cy"].map(score), [1.0, 2.0, 3.0].map(Some));
}

#[test]
fn corrections_under_nearly_the_right_name_are_not_passed_over_in_silence() {
    if !has(&["python"]) {
        return;
    }
    let names = ["Corrections.csv", "corrections (1).xlsx", "correction.txt"];
    let desk = desk(&[("class/ann.py", RIGHT), ("out/corrections.csv~", "")]);
    for name in names {
        desk.write(&format!("out/{name}"), "student,score\nann,1\n");
    }
    let report = grade(&desk, "class", &[]);
    assert_eq!(report["warnings"].as_array().unwrap().len(), names.len());
    for name in names {
        let words = format!("out/{name} is not read");
        assert!(report["warnings"].to_string().contains(&words), "{name}");
    }
}
