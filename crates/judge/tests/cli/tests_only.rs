//! Searches on a problem that has only tests or a statement.

use serde_json::Value;

use crate::clean_runs::warning;
use crate::support::{Desk, has};

/// Three programs for the largest number that are not copies, and a copy of the first.
const RIGHT: [&str; 4] = [
    "input()\nprint(max(map(int, input().split())))\n",
    "n = int(input())\na = sorted(int(x) for x in input().split())\nprint(a[n - 1])\n",
    "input()\nbest = None\nfor x in input().split():\n    if best is None or int(x) > best:\n        best = int(x)\nprint(best)\n",
    "input()  # mine\nprint( max( map(int, input().split()) ) )\n",
];
/// It passes the tests, which all have a positive number.
const FROM_ZERO: &str = "input()\nprint(max([0] + [int(x) for x in input().split()]))\n";
const FIRST: &str = "input()\nprint(input().split()[0])\n";

fn desk() -> Option<Desk> {
    has(&["python"]).then(|| {
        Desk::with(&[
            ("tests/1.in", "3\n-41 57 12\n"),
            ("tests/1.out", "57\n"),
            ("tests/2.in", "5\n83 -29 64 -77 35\n"),
            ("tests/2.out", "83\n"),
            ("tests/3.in", "2\n-68 46\n"),
            ("tests/3.out", "46\n"),
            ("right.py", RIGHT[0]),
            ("zero.py", FROM_ZERO),
            ("first.py", FIRST),
        ])
    })
}

fn json(desk: &Desk, line: &str, code: i32) -> Value {
    desk.json(&line.split(' ').collect::<Vec<_>>(), code)
}

#[test]
fn stress_infers_a_format_and_saving_makes_the_flags_needless() {
    let Some(desk) = desk() else { return };
    let first = [
        "stress",
        "zero.py",
        "--reference",
        "right.py",
        "-p",
        "tests",
        "--seed",
        "1",
        "--save",
    ];
    desk.run(&first, 1).says("was inferred");
    assert!(desk.read("tests/problem.toml").contains("../right.py"));
    let again = json(&desk, "stress zero.py -p tests --seed 2", 1);
    assert_eq!(again["inferred_format"], Value::Null);
    assert_eq!(again["failure"]["expected"], "-1\n");
}

#[test]
fn shrinking_a_test_and_comparing_infer_a_format() {
    let Some(desk) = desk() else { return };
    let shrunk = json(
        &desk,
        "test first.py -p tests --reference right.py --shrink",
        1,
    );
    assert!(shrunk["inferred_format"].is_string());
    let input = &shrunk["submissions"][0]["counterexample"]["input"];
    assert!(input.as_str().unwrap().starts_with("2\n"), "{input}");
    let compared = json(&desk, "compare right.py -p tests --runs 3 --budget 0.1", 0);
    assert!(compared["inferred_format"].is_string() && compared["size"].is_string());
}

#[test]
fn an_inferred_input_that_the_reference_fails_on_is_skipped() {
    let Some(desk) = desk() else { return };
    desk.write(
        "picky.py",
        "input()\nbest = max(map(int, input().split()))\nassert best > 0\nprint(best)\n",
    );
    let report = json(
        &desk,
        "stress zero.py --reference picky.py -p tests --seed 1 --cases 200",
        0,
    );
    assert!(warning(&report, "reference-fails-on-inferred-input").is_some());
}

#[test]
fn a_statement_gives_the_format_and_its_examples_are_run() {
    let Some(desk) = desk() else { return };
    let statement = "Print the largest number.\n\nInput\nThe first line contains an integer n (1 <= n <= 100).\n\
        The second line contains n integers a_1, ..., a_n (-1000 <= a_i <= 1000).\n\nOutput\nThe largest.\n\n\
        Sample Input\n3\n1 9 2\n\nSample Output\n9\n";
    desk.write("problem.txt", statement);
    let report = json(
        &desk,
        "stress zero.py --reference right.py --statement problem.txt --seed 1",
        1,
    );
    assert!(
        report["inferred_format"]
            .as_str()
            .unwrap()
            .contains("-1000..1000")
    );
    assert_eq!(report["failure"]["input"], "1\n-1\n");
    let report = json(
        &desk,
        "stress first.py --reference first.py --statement problem.txt",
        3,
    );
    assert_eq!(report["culprit"], "reference");
}

#[test]
fn grade_takes_answers_from_three_programs_that_are_not_copies() {
    let Some(desk) = desk() else { return };
    for (name, text) in [
        ("ann", RIGHT[0]),
        ("bob", RIGHT[3]),
        ("cat", RIGHT[1]),
        ("zed", FIRST),
    ] {
        desk.write(&format!("class/{name}.py"), text);
    }
    let grade = || {
        let printed = json(
            &desk,
            "grade class -p tests --out marks --feedback-budget 60",
            0,
        );
        let results: Value = serde_json::from_str(&desk.read("marks/results.json")).unwrap();
        (
            printed,
            results["submissions"]
                .as_array()
                .unwrap()
                .last()
                .unwrap()
                .clone(),
            results,
        )
    };
    let (printed, before, _) = grade();
    assert!(warning(&printed, "no-counterexamples").is_some());
    assert_eq!(before["counterexample"], Value::Null);

    desk.write("class/dan.py", RIGHT[2]);
    let (_, after, results) = grade();
    assert_eq!(after["score"], before["score"]);
    assert!(
        after["counterexample"]["input"]
            .as_str()
            .unwrap()
            .starts_with("2\n")
    );
    assert_eq!(
        results["guesses"][0]["agreeing"],
        serde_json::json!(["ann", "cat", "dan"])
    );
    assert!(desk.read("marks/index.html").contains("What was inferred"));
    let first_line = results["inferred_format"]
        .as_str()
        .unwrap()
        .lines()
        .last()
        .unwrap();
    let pages = desk.snapshot("marks/students");
    assert!(!pages.is_empty());
    for (name, page) in pages {
        let page = String::from_utf8(page).unwrap();
        assert!(
            !page.contains(first_line) && !page.contains("-41 57"),
            "{name}"
        );
    }
}

#[test]
fn harden_takes_answers_from_programs_that_agree() {
    let Some(desk) = desk() else { return };
    desk.write("b.py", RIGHT[1]);
    desk.write("c.py", RIGHT[2]);
    let harden = "harden -p tests --seed 1 --cases 40 --no-climb right.py b.py";
    assert!(
        json(&desk, harden, 2)["error"]
            .as_str()
            .unwrap()
            .contains("there are 2")
    );
    let report = json(&desk, &format!("{harden} c.py zero.py"), 0);
    assert!(warning(&report, "answers-by-agreement").is_some());
    assert_eq!(
        report["added"][0]["programs"],
        serde_json::json!(["zero.py"])
    );
    desk.run(&["test", "right.py", "-p", "tests"], 0);
    desk.run(&["test", "zero.py", "-p", "tests"], 1);
}

#[test]
fn saving_with_only_a_statement_makes_this_folder_the_problem() {
    if !has(&["python"]) {
        return;
    }
    let statement = "Input\nThe first line contains an integer n (1 <= n <= 9). The second line contains \
        n integers a_i (-9 <= a_i <= 9).\nOutput\nPrint it.\nSample Input\n2\n1 9\nSample Output\n9\n";
    let desk = Desk::with(&[
        ("a.txt", statement),
        ("right.py", RIGHT[0]),
        ("other.py", RIGHT[1]),
        ("zero.py", FROM_ZERO),
        ("old/1.in", "5\n"),
        ("old/1.out", "5\n"),
    ]);
    let save = |rest: &str, code| {
        let line = format!("stress zero.py --statement a.txt --seed 1 --save --reference {rest}");
        json(&desk, &line, code)
    };
    let refusal = |report: Value| report["error"].as_str().unwrap().to_owned();
    assert!(refusal(save("right.py", 2)).contains("the tests below"));
    std::fs::remove_dir_all(desk.path("old")).unwrap();
    assert!(warning(&save("right.py", 1), "not-kept").is_none());
    let again = json(&desk, "stress zero.py --seed 2", 1);
    assert_eq!(again["inferred_format"], Value::Null);
    assert_eq!(again["failure"]["input"], "1\n-1\n");
    assert!(warning(&save("right.py --objective min", 1), "not-kept").is_some());
    assert!(refusal(save("other.py", 2)).contains("another reference"));
}

#[test]
fn answers_among_the_named_files_are_not_taken_for_inputs() {
    let Some(desk) = desk() else { return };
    let line = "infer tests/1.in tests/1.out tests/2.in tests/2.out tests/3.in tests/3.out";
    let report = json(&desk, line, 0);
    assert_eq!(report["inputs"], 3);
    assert_eq!(report["format"], json(&desk, "infer tests", 0)["format"]);
    assert!(warning(&report, "left-out").is_some());
}
