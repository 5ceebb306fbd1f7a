//! The groups, scores and passes of ICPC packages.

use serde_json::json;

use super::{column, desk, edit, judge};
use crate::support::{Desk, has};

#[test]
fn legacy_groups_inherit_their_flags_and_grade_as_a_tree() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    let judged = judge(&desk, "submissions/partially_accepted/shouts.c", 1);
    let order = [
        "sample/1",
        "secret/a-small/10",
        "secret/a-small/9",
        "secret/b-large/1",
        "secret/b-large/2",
    ];
    assert_eq!(column(&judged["tests"], "name"), json!(order));
    assert_eq!(
        column(&judged["tests"], "verdict"),
        json!(["AC", "AC", "AC", "WA", "WA"])
    );
    assert_eq!(column(&judged["groups"], "max_score"), json!([30.0, 70.0]));
    assert_eq!(
        (&judged["score"], &judged["max_score"]),
        (&json!(30.0), &json!(100.0))
    );
    desk.run(&["test", "p/submissions/accepted/near.c", "-p", "p"], 0)
        .says("Checktestdata (strict.ctd)");
    // A flag replaces every group's own comparison.
    desk.run(
        &[
            "test",
            "p/submissions/partially_accepted/shouts.c",
            "-p",
            "p",
            "--ignore-case",
        ],
        0,
    );
}

#[test]
fn modern_groups_take_partial_scores_and_wait_for_each_other() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("modern");
    assert_eq!(
        column(
            &judge(&desk, "submissions/partial/drifts.c", 0)["groups"],
            "name"
        ),
        json!(["1-easy", "2-hard"])
    );
    let judged = judge(&desk, "submissions/wrong_answer/misses_five.c", 1);
    assert_eq!(
        (&judged["score"], &judged["reason"]),
        (&json!(0.0), &json!("0 is not the multiple of 5"))
    );
    desk.write("a.py", "print(3 * int(input()))");
    desk.run(&["test", "a.py", "-p", "p"], 1)
        .says("takes only c");
    desk.write(
        "long.c",
        desk.read("p/submissions/accepted/exact.c") + &" ".repeat(2048),
    );
    desk.run(&["test", "long.c", "-p", "p"], 1)
        .says("at most 2 KiB");
}

#[test]
fn a_test_may_bring_arguments_and_files() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 5}",
        ),
        ("p/data/secret/test_group.yaml", "args: [no, 0.50]"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.files/word.txt", "first"),
        ("p/data/secret/1.ans", "no 0.50 first"),
        ("p/data/secret/2.in", ""),
        ("p/data/secret/2.yaml", "args: [own]"),
        ("p/data/secret/2.ans", "own usual"),
        ("p/include/default/word.txt", "usual"),
        (
            "a.py",
            "import sys\nprint(*sys.argv[1:], open('word.txt').read())",
        ),
    ]);
    desk.run(&["test", "a.py", "-p", "p"], 0);
    // A drawn input would come without them, and a right solution would crash on it.
    desk.write("p/input.format", "n: 1..5");
    desk.write("b.py", desk.read("a.py"));
    let compare = "judge compare a.py b.py --runs 3 --budget 0.2";
    desk.shell(&format!("{compare} -p p"), 0)
        .says("growth is not measured");
    for job in [
        &format!("{compare} --size n"),
        "judge stress a.py --reference b.py",
        "judge stress a.py --slowest",
        "judge harden a.py --reference b.py",
    ] {
        desk.shell(&format!("{job} -p p"), 2)
            .says("arguments or files");
    }
}

#[test]
fn a_later_pass_is_named_and_one_too_many_is_the_judges_failure() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("multipass");
    let judged = judge(&desk, "submissions/wrong_answer/never_back.c", 1);
    assert!(
        judged["reason"]
            .as_str()
            .unwrap()
            .starts_with("in pass 2, given `find 8`"),
        "{judged:#}"
    );
    edit(
        &desk,
        "p/output_validator/validator.c",
        "if (kept)",
        "if (0)",
    );
    assert_eq!(
        judge(&desk, "submissions/accepted/shifts.c", 3)["verdict"],
        "JE"
    );
}

#[test]
fn a_score_with_no_maximum_is_the_mark_as_it_is() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}",
        ),
        ("p/data/secret/test_group.yaml", "max_score: unbounded"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", ""),
        (
            "p/output_validator/v.c",
            "#include <stdio.h>\nint main(void) { fputs(\"37.5\", fopen(\"feedback/score.txt\", \"w\")); return 42; }",
        ),
        ("class/a.c", "int main(void) {}"),
    ]);
    desk.run(&["grade", "class", "-p", "p", "--out", "marks"], 0)
        .says("no maximum");
    assert!(desk.read("marks/grades.csv").contains(",AC,37.5,"));
}

#[test]
fn a_validator_in_python_2_is_never_run_as_python_3() {
    if !has(&["c", "python"]) {
        return;
    }
    let validator = "#!/usr/bin/env python2\nimport os\nexit(42 if 'OLD' in os.environ else 43)";
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "validation: custom\nlimits: {time_limit: 5}",
        ),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", ""),
        ("p/output_validators/v.py", validator),
        ("a.c", "int main(void) {}"),
    ]);
    desk.run(&["test", "a.c", "-p", "p"], 2).says("Python 2");
    desk.write(
        "judge.toml",
        "[languages.python2]\nlike = 'python'\nenv = { OLD = '1' }",
    );
    desk.run(&["test", "a.c", "-p", "p"], 0);
}
