//! Nothing like a secret test reaches a student, and an audit says how little it tried.

use super::people::warning_kinds;
use super::{RIGHT, args, assert_reason, desk, entry, grade};
use crate::support::{Desk, has};

#[test]
fn a_secret_test_that_hardly_shrinks_is_not_shown() {
    if !has(&["python"]) {
        return;
    }
    let values: Vec<String> = (1..=12_u64)
        .map(|at| (100_000 + at * at * 5_987).to_string())
        .collect();
    // It is wrong while the first eleven values stand as they are.
    let sum = values[..11]
        .iter()
        .map(|it| it.parse::<u64>().unwrap().pow(2))
        .sum::<u64>();
    let desk = Desk::with(&[
        ("add/input.format", "a[12]: 100000..999999\n"),
        ("add/reference.py", "print(1)\n"),
        ("add/data/secret/1.in", &values.join(" ")),
        ("add/data/secret/1.ans", "1\n"),
        (
            "class/ann.py",
            &format!(
                "a = list(map(int, input().split()))\nprint(int(sum(x * x for x in a[:11]) != {sum}))\n"
            ),
        ),
    ]);
    grade(&desk, "class", &["--feedback-budget", "2"]);
    let [page, review] = ["students", "review"].map(|it| desk.read(&format!("out/{it}/ann.html")));
    assert!(
        values
            .iter()
            .all(|it| review.contains(it) && !page.contains(it)),
        "{page}"
    );
}

#[test]
fn an_audit_s_input_that_is_like_a_secret_test_is_for_the_teacher_alone() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "add/input.format",
            "n: 7319065248041700..7319065248041799\n",
        ),
        ("add/reference.py", "print(0)\n"),
        ("add/data/secret/1.in", "7319065248041702\n"),
        ("add/data/secret/1.ans", "0\n"),
        ("class/ann.py", "print(int(input()) % 100 // 50)\n"),
    ]);
    // The second time, the audit is a kept one.
    for _ in 0..2 {
        let flags = ["--audit", "--audit-budget", "100"];
        desk.run(&args("class", &flags), 0)
            .says("ann fails add on this input: 7319065248041750");
        assert!(desk.read("out/review/ann.html").contains("is not shown it"));
        let page = desk.read("out/students/ann.html");
        assert!(
            !page.contains("7319") && !page.contains("no fault"),
            "{page}"
        );
    }
}

#[test]
fn an_included_folder_does_not_lead_a_student_to_the_tests() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk(&[
        (
            "class/ann.c",
            "#include <add/data/secret/large/1.in>\nint main(void) {}\n",
        ),
        ("class/bob.py", RIGHT),
    ]);
    let report = grade(&desk, "class", &["--include", "."]);
    assert_reason(&report, "ann", "a file of the secret tests");
    assert!(!desk.read("out/students/ann.html").contains("731906524"));
    assert_eq!(entry(&report, "students", "bob")["score"], 100.0);
    desk.write("add/problem.toml", "supplied = [\"data\"]\n");
    assert!(
        warning_kinds(&grade(&desk, "class", &["--only", "bob", "--out", "other"]))
            .contains(&"secret-supplied")
    );
}

#[test]
fn an_audit_says_how_few_cases_a_slow_program_got() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[(
        "class/ann.py",
        &format!("import time\ntime.sleep(0.1)\n{RIGHT}"),
    )]);
    let flags = ["--audit", "--audit-budget", "0.15", "-j", "1"];
    let report = grade(&desk, "class", &flags);
    let cases = &entry(&report, "submissions", "ann")["audit"]["cases"];
    assert_eq!(warning_kinds(&report), ["few-cases"]);
    desk.run(&args("class", &flags), 0)
        .says(&format!("`ann` got {cases} case"))
        .says(&format!("program, on {cases} case"));
    assert!(
        desk.read("out/index.html")
            .contains(&format!("tried only {cases} case"))
    );
}
