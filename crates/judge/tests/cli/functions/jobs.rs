//! Functions in each command.

use super::{assert_has, problem, verdicts};
use crate::support::Desk;

const RIGHT: &str = "def rank(a, x):\n    return sum(item < x for item in a)\n";
const WRONG: &str = "def rank(items, wanted):\n    return sum(item <= wanted for item in items)\n";
const WRONG_C: &str =
    "int rank(int *a, int n, int x) { int i = 0; while (i < n && a[i] <= x) i++; return i; }";

#[test]
fn stress_shrinks_to_a_call_and_runs_warm() {
    let desk = Desk::with(&[("right.py", RIGHT), ("wrong.c", WRONG_C)]);
    let format = "x: 3..99; n: 0..20; a[n]: 3..99 sorted";
    let stress = |solution| {
        [
            "stress",
            solution,
            "--reference",
            "right.py",
            "--function",
            "rank",
            "--format",
            format,
            "--cases=300",
            "--seed=1",
        ]
    };
    let shown = desk.run(&stress("wrong.c"), 1).stdout;
    assert_has(&shown, &["`rank([3], 3)` returned `1`, expected `0`"]);
    desk.write("right.c", WRONG_C.replace("<= x", "< x"));
    let report = desk.json(&stress("right.c"), 0);
    assert_eq!(report["modes"]["reference"], "reset");
    assert_ne!(report["modes"]["solution"], "cold");
}

#[test]
fn run_prints_the_result_alone() {
    let desk = Desk::with(&[(
        "a.py",
        "def pair(x):\n    print('noise')\n    return x, 'a'",
    )]);
    let ran = desk.feed(&["run", "a.py", "--function", "pair"], "true\n", 0);
    assert_eq!(ran.stdout, "(True, \"a\")\n");
    assert_has(&ran.stderr, &["noise"]);
    let ran = desk.feed(&["run", "a.py", "--function", "pair"], "1 2\n", 2);
    assert_has(&ran.stderr, &["one argument on each line"]);
}

#[test]
fn a_students_page_shows_the_call_and_a_folder_needs_no_main() {
    let desk = problem(&[("rank([1, 7, 7, 20], 7)", "1")]);
    desk.write("p/reference.py", RIGHT);
    desk.write("p/input.format", "n: 0..9; a[n]: 3..9 sorted; x: 3..9");
    desk.write("class/ann/other.py", "print(input())");
    desk.write("class/ann/lab.py", format!("{RIGHT}print(rank([], 1))"));
    desk.write("class/bob/lab.py", WRONG);
    let grade = [
        "grade",
        "class",
        "-p",
        "p",
        "--out",
        "marks",
        "--feedback-budget",
        "60",
    ];
    assert_eq!(verdicts(&desk.json(&grade, 0)), ["AC", "WA"]);
    let pages = desk.snapshot("marks/students");
    let page = pages.iter().find(|(name, _)| name.contains("bob")).unwrap();
    assert_has(
        &String::from_utf8_lossy(&page.1),
        &["`rank([3], 3)` returned `1`, expected `0`"],
    );
}

#[test]
fn an_inferred_counterexample_is_never_a_secret_call() {
    let desk = problem(&[
        ("rank([1], 1)", "0"),
        ("rank([1, 2, 5], 4)", "2"),
        ("rank([], 3)", "0"),
    ]);
    desk.write("p/reference.py", RIGHT);
    desk.write("class/bob.py", WRONG);
    let grade = [
        "grade",
        "class",
        "-p",
        "p",
        "--out",
        "marks",
        "--feedback-budget",
        "60",
    ];
    let report = desk.json(&grade, 0);
    let found = &report["submissions"][0]["counterexample"];
    assert_has(found["reason"].as_str().unwrap(), &["`rank(["]);
    assert_ne!(found["input"], "[1]\n1\n");
}

#[test]
fn kept_results_depend_on_the_function_and_the_rules() {
    let desk = Desk::with(&[("p/1.in", "2\n"), ("p/1.ans", "4\n")]);
    desk.write(
        "class/ann.py",
        "def double(x):\n    return sum([x, x])\ndef same(x):\n    return x\n",
    );
    let grade = |flags: &[&str]| {
        let command = [
            &[
                "grade",
                "class",
                "-p",
                "p",
                "--out",
                "marks",
                "--feedback-budget",
                "0",
            ],
            flags,
        ]
        .concat();
        verdicts(&desk.json(&command, 0)).concat()
    };
    assert_eq!(grade(&["--function", "double"]), "AC");
    assert_eq!(grade(&["--function", "same"]), "WA");
    assert_eq!(grade(&["--function", "double", "--forbid", "sum"]), "CE");
}

#[test]
fn a_new_function_problem_verifies() {
    let desk = Desk::with(&[("judge.toml", "")]);
    desk.run(&["new", "lab", "--kind", "function"], 0);
    desk.run(&["verify", "-p", "lab"], 0);
}

#[test]
fn harden_finds_the_call_that_a_suite_lacks() {
    let desk = problem(&[("rank([1, 5], 3)", "1")]);
    desk.write(
        "p/submissions/accepted/a.py",
        format!("{RIGHT}\nprint(1 + 1)\n"),
    );
    desk.write("p/input.format", "n: 0..3; a[n]: 1..5 sorted; x: 1..5");
    let harden = ["harden", "-p", "p", "--cases=200", "--seed=1"];
    let shown = desk.run(&harden, 0).stdout;
    // Three mutants: the `print`, which no call reaches, has none.
    assert_has(&shown, &["1 (33.3%)", "3 (100.0%)"]);
}

#[test]
fn each_function_of_a_problem_is_searched() {
    let desk = problem(&[
        ("double(1)", "2"),
        ("double(40)", "80"),
        ("total([1, 2])", "3"),
        ("total([9, 4, 4, 1, 8, 6])", "32"),
    ]);
    let lab = |total: &str| {
        format!("def double(x):\n    return 2 * x\ndef total(a):\n    return {total}\n")
    };
    desk.write("p/reference.py", lab("sum(a)"));
    desk.write("class/ann.py", lab("sum(a)"));
    desk.write("class/bob.py", lab("sum(set(a))"));
    desk.write("class/cy.py", lab("sum(a) + (len(a) == 3)"));
    let report = desk.json(
        &[
            "grade",
            "class",
            "-p",
            "p",
            "--out",
            "marks",
            "--feedback-budget",
            "60",
            "--audit",
            "--audit-budget=4",
        ],
        0,
    );
    assert_eq!(verdicts(&report), ["AC", "WA", "AC"]);
    let rows = &report["submissions"];
    assert!(rows[0]["audit"]["failure"].is_null());
    for found in [&rows[1]["counterexample"], &rows[2]["audit"]["failure"]] {
        assert!(found["test"].is_null());
        assert_has(found["input"].as_str().unwrap(), &["total(["]);
    }
    let stress = [
        "stress",
        "class/cy.py",
        "-p",
        "p",
        "--cases=300",
        "--seed=1",
    ];
    desk.run(&stress, 0).says("give `--function total`");
    desk.run(
        &[&stress[..], &["--function", "total", "--save"]].concat(),
        1,
    );
    // What was saved still calls `total` when the flag is gone.
    desk.run(&["test", "class/ann.py", "-p", "p"], 0);
    desk.run(&["test", "class/cy.py", "-p", "p"], 1);
}
