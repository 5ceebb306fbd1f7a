//! `judge verify`.

use serde_json::Value;

use crate::setting::{named, problem, program};
use crate::support::{Desk, has};

const GROUP: &str = "[[groups]]\nname = \"all\"\ncount = 8\n";

fn generated(manifest: &str, submissions: &[(&str, &str)]) -> Desk {
    let desk = problem(manifest, &[&[("accepted", "sum.c")], submissions].concat());
    desk.run(&["gen", "-p", "p"], 0);
    desk
}

fn verify(desk: &Desk, code: i32) -> Value {
    desk.json(&["verify", "-p", "p"], code)["problems"][0].take()
}

/// Asserts how a check came out, and that it says `words` and gives a remedy.
#[track_caller]
fn assert_concern(report: &Value, check: &str, status: &str, words: &str) {
    let check = named(&report["checks"], check);
    let says = |concern: &Value| {
        concern["message"].as_str().unwrap().contains(words) && concern["remedy"] != ""
    };
    assert!(
        check["status"] == status && check["concerns"].as_array().unwrap().iter().any(says),
        "{check:#}"
    );
}

#[test]
fn a_sound_problem_passes_every_check() {
    if !has(&["c"]) {
        return;
    }
    let desk = generated(GROUP, &[("wrong_answer", "overflows.c")]);
    let report = verify(&desk, 0);
    for check in [
        "inputs",
        "answers",
        "examples",
        "bounds",
        "submissions",
        "checker",
        "time-limit",
    ] {
        assert_eq!(
            named(&report["checks"], check)["status"],
            "passed",
            "{report:#}"
        );
    }
    assert_eq!(report["time_limit"]["suggested_seconds"], 1.0);
    desk.run(&["verify", "-p", "p", "--strict"], 0)
        .says("p: sound");
}

#[test]
fn each_fault_in_the_data_is_named_by_its_own_check() {
    if !has(&["c"]) {
        return;
    }
    let desk = generated(
        &format!("{GROUP}narrow = \"n: 1..5\"\ninclude = [\"regression\"]\n"),
        &[],
    );
    assert_concern(&verify(&desk, 1), "bounds", "failed", "n = 50");
    desk.write("p/data/sample/1.ans", "7\n");
    desk.write("p/data/secret/all/02.ans", "-1\n");
    desk.write("p/data/secret/all/03.in", "1\n1000000001\n");
    desk.write("p/data/regression/long.in", "6\n1 1 1 1 1 1\n");
    desk.write("p/data/regression/long.ans", "6\n");
    let report = verify(&desk, 1);
    assert_concern(&report, "inputs", "failed", "secret/all/03: line 2");
    assert_concern(
        &report,
        "inputs",
        "failed",
        "regression/long counts in the group `all`",
    );
    assert_concern(
        &report,
        "answers",
        "failed",
        "secret/all/02: the reference's output",
    );
    assert_concern(&report, "answers", "failed", "stale");
    assert_concern(&report, "examples", "failed", "sample/1");
}

#[test]
fn a_suite_that_was_never_generated_is_unsound() {
    if has(&["c"]) {
        assert_concern(
            &verify(&problem(GROUP, &[]), 1),
            "answers",
            "failed",
            "judge gen",
        );
    }
}

#[test]
fn a_submission_must_get_its_folders_verdict() {
    if !has(&["c"]) {
        return;
    }
    let desk = generated(GROUP, &[("wrong_answer", "sum.c")]);
    desk.copy(program("overflows.c"), "p/submissions/accepted/overflows.c");
    let report = verify(&desk, 1);
    assert_concern(&report, "submissions", "failed", "wrong_answer/sum.c");
    assert_concern(&report, "submissions", "failed", "accepted/overflows.c");
}

#[test]
fn a_wrong_submission_that_keeps_full_points_is_a_warning() {
    if !has(&["c"]) {
        return;
    }
    let desk = generated(GROUP, &[]);
    let misses_the_example = r#"#include <stdio.h>
        int main(void) {
            long long n, value, sum = 0;
            for (scanf("%lld", &n); scanf("%lld", &value) == 1;) sum += value > 0 ? value : 0;
            printf("%lld\n", n == 3 && sum == 6 ? 0 : sum);
        }"#;
    desk.write("p/submissions/wrong_answer/a.c", misses_the_example);
    let words = "a.c keeps full points: failing sample/1";
    assert_concern(&verify(&desk, 0), "submissions", "warning", words);
    desk.write(
        "p/problem.toml",
        desk.read("p/problem.toml") + "include = ['sample']",
    );
    desk.run(&["verify", "-p", "p", "--strict"], 0);
}

#[test]
fn a_lax_checker_is_caught_and_a_broken_reference_decides_nothing() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(
        &format!("check = {{ program = \"check.c\" }}\n{GROUP}"),
        &[("accepted", "sum.c")],
    );
    desk.copy(program("lax_checker.c"), "p/check.c");
    desk.run(&["gen", "-p", "p"], 0);
    let report = verify(&desk, 1);
    for probe in ["accepts empty", "accepts padded", "accepts garbage"] {
        assert_concern(&report, "checker", "failed", probe);
    }
    desk.write("p/sum.c", "int main() { return 9; }");
    assert_concern(&verify(&desk, 3), "examples", "undecided", "the reference");
}

#[test]
fn a_limit_needs_room_on_both_sides() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/problem.toml", "limits = { time = 0.5 }"),
        ("p/data/sample/1.in", "1\n1\n"),
        ("p/data/sample/1.ans", "1\n"),
    ]);
    let burning = |millis: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main() {{ while (clock() < {millis}000); puts(\"1\"); }}"
        )
    };
    desk.write("p/submissions/accepted/slow.c", burning(300));
    desk.write("p/submissions/time_limit_exceeded/near.c", burning(600));
    let report = verify(&desk, 0);
    assert_concern(
        &report,
        "time-limit",
        "warning",
        "accepted/slow.c takes 0.3",
    );
    assert_concern(&report, "time-limit", "warning", "near.c takes 0.6");
    assert!(report["time_limit"]["suggested_seconds"].is_null());
    std::fs::remove_dir_all(desk.path("p/submissions/time_limit_exceeded")).unwrap();
    desk.run(&["verify", "-p", "p", "--strict"], 1)
        .says("suggested limit: 1 s");
}
