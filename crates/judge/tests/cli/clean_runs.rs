//! A search that finds nothing says what it did check, and is no pass if that was nothing.

use serde_json::Value;

use crate::support::{Desk, has};

const PAIR: &str = "a: 0..99, b: 0..99";
const ADD: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const SILENT: &str = "def solve(a, b):\n    return a + b\n";

pub(crate) fn warning<'a>(report: &'a Value, kind: &str) -> Option<&'a Value> {
    let mut warnings = report["warnings"].as_array().unwrap().iter();
    warnings.find(|warning| warning["kind"] == kind)
}

fn stress(desk: &Desk, line: &str, format: &str, code: i32) -> Value {
    let mut args = vec!["stress", "--seed", "1", "--cases", "60", "--format", format];
    args.extend(line.split(' '));
    desk.json(&args, code)
}

#[test]
fn a_program_against_itself_is_tried_for_crashes_alone() {
    for source in [ADD, SILENT] {
        let desk = Desk::with(&[("one.py", source)]);
        let report = stress(&desk, "one.py --reference ./one.py", PAIR, 0);
        assert!(warning(&report, "own-reference").is_some());
    }
}

#[test]
fn programs_that_never_print_check_nothing() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("one.py", SILENT),
        ("other.py", SILENT),
        ("p/1.in", "1 2\n"),
        ("p/1.out", "3\n"),
    ]);
    let report = stress(&desk, "one.py --reference other.py", "a: 0..3", 3);
    assert!(
        report["error"]
            .as_str()
            .unwrap()
            .contains("printed nothing")
    );
    let harden = [
        "harden",
        "-p",
        "p",
        "--reference",
        "other.py",
        "--format",
        "a: 0..3",
        "--cases",
        "3",
    ];
    desk.run(&harden, 3).says("printed nothing");
    desk.run(
        &[
            "compare",
            "one.py",
            "other.py",
            "--format",
            "a: 0..3",
            "--no-growth",
        ],
        3,
    )
    .says("printed nothing");
}

#[test]
fn a_clean_run_says_how_varied_the_answers_were() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[("add.py", ADD), ("no.py", "print('NO')\n")]);
    let varied = stress(&desk, "add.py --reference add.py", PAIR, 0);
    assert!(varied["answers"]["distinct"].as_u64().unwrap() > 10);
    assert_eq!(warning(&varied, "same-answer"), None);
    let alike = stress(&desk, "no.py --reference no.py", PAIR, 0);
    assert_eq!(
        alike["answers"],
        serde_json::json!({ "distinct": 1, "commonest": "NO", "share": 1.0 })
    );
    assert!(warning(&alike, "same-answer").is_some());
}

#[test]
fn an_example_that_does_not_fit_the_format_is_run_and_reported() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("add.py", ADD),
        (
            "short.py",
            "a, b = map(int, input().split())\nprint((a + b) % 1000)\n",
        ),
        ("p/problem.toml", ""),
        ("p/data/sample/1.in", "600 700\n"),
        ("p/data/sample/1.ans", "1300\n"),
    ]);
    let report = stress(&desk, "short.py -p p --reference add.py", PAIR, 1);
    assert_eq!(report["failure"]["input"], "600 700\n");
    assert!(warning(&report, "example-does-not-fit").is_some());
}

#[test]
fn with_no_reference_it_finds_crashes_and_what_a_checker_rejects() {
    if !has(&["python"]) {
        return;
    }
    let checker = "import sys\nn = int(open(sys.argv[1]).read())\n\
        sys.exit(sum(map(int, open(sys.argv[2]).read().split())) != n)\n";
    let desk = Desk::with(&[
        ("crash.py", "print(100 // (int(input()) < 40))\n"),
        ("halves.py", "n = int(input())\nprint(n // 2, n // 2)\n"),
        ("check.py", checker),
    ]);
    assert_eq!(
        stress(&desk, "crash.py", "n: 2..99", 1)["failure"]["input"],
        "40\n"
    );
    let unchecked = stress(&desk, "halves.py", "n: 2..99", 0);
    assert_eq!(unchecked["checked_by"], "nothing");
    assert!(warning(&unchecked, "no-reference").is_some());
    let checked = stress(&desk, "halves.py --checker check.py", "n: 2..99", 1);
    assert_eq!(checked["failure"]["input"], "3\n");
}

#[test]
fn only_a_worse_cost_is_a_failure_and_a_better_one_is_reported() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "low.py",
            "n = int(input())\nprint(min(n, 50))\nprint('one way')\n",
        ),
        ("high.py", "print(int(input()))\nprint('another way')\n"),
        ("p/problem.toml", "check = { objective = \"min\" }\n"),
        ("p/data/secret/1.in", "70\n"),
        ("p/data/secret/1.ans", "60\n"),
    ]);
    let better = stress(
        &desk,
        "low.py --reference high.py --objective min",
        "n: 1..99",
        0,
    );
    assert!(warning(&better, "better-than-reference").unwrap()["input"].is_string());
    let worse = stress(
        &desk,
        "low.py --reference high.py --objective max",
        "n: 1..99",
        1,
    );
    assert_eq!(worse["failure"]["input"], "51\n");
    let judged = desk.json(&["test", "low.py", "-p", "p"], 0);
    assert!(warning(&judged, "better-than-reference").is_some());
    desk.run(&["test", "high.py", "-p", "p"], 1).says("worse");
}

#[test]
fn growth_follows_the_setting_that_is_slowest() {
    let spins = "#include <stdio.h>\n#include <time.h>\nint main(void) { int n, m; scanf(\"%d %d\", &n, &m);\n\
        while (m == 0 && clock() < n * (CLOCKS_PER_SEC / 1000)) {}\nputs(\"done\"); }\n";
    let desk = Desk::with(&[("a.c", spins)]);
    let format = "n: 1..60, m: 0..3; a[m]: 0..1";
    let args = [
        "compare", "a.c", "--format", format, "--size", "n", "--runs", "3", "--budget", "0.1",
    ];
    let report = desk.json(&args, 0);
    assert!(report["slower_with"][0].as_str().unwrap().contains("m = 0"));
    let points = report["solutions"][0]["points"].as_array().unwrap();
    assert!(points.last().unwrap()["cpu_ms"]["mean"].as_f64().unwrap() >= 50.0);
}
