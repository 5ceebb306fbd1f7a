//! Nothing runs twice, and nothing old is taken for new.

use std::fs;

use serde_json::Value;

use super::{
    HOLDABLE, RIGHT, SMALL_ONLY, TINY_ONLY, args, await_hold, desk, entry, grade, held_after,
    release, rows,
};
use crate::support::has;

fn runs(report: &Value) -> [u64; 2] {
    ["new_runs", "kept_runs"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn only_what_is_new_runs() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", SMALL_ONLY),
        ("check.py", "pass\n"),
    ]);
    let again = |flags: &[&str]| runs(&grade(&desk, "class", flags));
    assert_eq!(again(&[]), [8, 0]);
    let first = desk.read("out/results.json");
    assert_eq!(again(&[]), [0, 8]);
    assert_eq!(desk.read("out/results.json"), first);
    desk.write("class/cy.py", TINY_ONLY);
    assert_eq!(again(&[]), [4, 8]);
    desk.write("add/data/secret/small/0.in", "5 5\n");
    desk.write("add/data/secret/small/0.ans", "10\n");
    assert_eq!(again(&[]), [3, 12]);
    desk.write("add/data/secret/small/0.ans", "11\n");
    let report = grade(&desk, "class", &[]);
    assert_eq!(
        (
            runs(&report),
            &entry(&report, "submissions", "ann")["verdict"]
        ),
        ([3, 12], &"WA".into())
    );

    fs::remove_file(desk.path("class/bob.py")).unwrap();
    fs::remove_file(desk.path("class/cy.py")).unwrap();
    let changes: [&[&str]; 6] = [
        &["--fresh"],
        &["--time-limit", "3"],
        &["--memory-limit", "300"],
        &["--flags", "-O"],
        &["--compare", "exact"],
        &["--checker", "check.py"],
    ];
    for flags in changes {
        assert_eq!(again(flags), [5, 0], "{flags:?}");
    }
    desk.write("check.py", "pass  # edited\n");
    assert_eq!(again(changes[5]), [5, 0]);
    assert!(!desk.path("out/students/bob.html").exists());
}

#[test]
fn a_run_that_is_killed_goes_on_to_the_same_marks() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[]);
    let held = held_after(&desk, 6);
    for (number, program) in [RIGHT, SMALL_ONLY, TINY_ONLY]
        .iter()
        .cycle()
        .take(6)
        .enumerate()
    {
        desk.write(
            &format!("class/s{number}.py"),
            format!("{held}# {number}\n{program}"),
        );
    }
    let mut child = desk.command(&args("class", &HOLDABLE)).spawn().unwrap();
    await_hold(&desk);
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    release(&desk);
    // As if the kill had come in the middle of a write.
    let journal = fs::read_dir(desk.path("out/.judge/results"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let lines = fs::read(&journal).unwrap();
    fs::write(&journal, &lines[..lines.len().saturating_sub(9)]).unwrap();

    assert_eq!(runs(&grade(&desk, "class", &HOLDABLE)), [19, 5]);
    grade(
        &desk,
        "class",
        &[&HOLDABLE[..], &["--out", "whole"]].concat(),
    );
    assert_eq!(desk.read("out/grades.csv"), desk.read("whole/grades.csv"));
}

#[test]
fn only_regrades_one_student_and_keeps_the_others_rows() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", SMALL_ONLY), ("class/bob.py", TINY_ONLY)]);
    assert_eq!(
        rows(&grade(&desk, "class", &["--only", "BOB"])),
        ["bob: graded 20"]
    );
    grade(&desk, "class", &[]);
    desk.write("class/ann.py", RIGHT);
    desk.write("class/bob.py", RIGHT);
    assert_eq!(
        rows(&grade(&desk, "class", &["--only", "ann"])),
        ["ann: graded 100"]
    );
    assert_eq!(
        rows(&serde_json::from_str(&desk.read("out/results.json")).unwrap()),
        ["ann: graded 100", "bob: graded 20"]
    );
    desk.run(&args("class", &["--only", "bobb"]), 2)
        .says("did you mean `bob`?");
}
