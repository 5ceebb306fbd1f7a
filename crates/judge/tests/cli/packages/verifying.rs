//! `verify` holds a package to what it says of itself.

use super::{desk, edit, zip_up};
use crate::setting::named;
use crate::support::has;

#[test]
fn every_fixture_package_is_sound_and_is_left_untouched() {
    if !has(&["c"]) {
        return;
    }
    for package in ["legacy", "modern", "multipass", "polygon"] {
        let desk = desk(package);
        let before = desk.snapshot("p");
        desk.run(&["verify", "-p", "p"], 0);
        assert!(before == desk.snapshot("p"), "{package} was changed");
        zip_up(&desk, "", &[]);
        desk.run(&["verify", "-p", "p.zip"], 0);
    }
}

#[test]
fn a_submission_that_misses_its_expectation_fails_verify() {
    if !has(&["c"]) {
        return;
    }
    let table = [
        (
            "legacy",
            "submissions/partially_accepted/shouts.c",
            "TWICE",
            "Twice",
            "got 100 of 100",
        ),
        (
            "legacy",
            "submissions/mixed/tagged.c",
            "RUN-ERROR",
            "TIMELIMIT",
            "got RE",
        ),
        (
            "legacy",
            "data/secret/a-small/10.in",
            "10",
            "11",
            "a-small/10",
        ),
        (
            "modern",
            "submissions/submissions.yaml",
            "[55, 65]",
            "[0, 50]",
            "expected 0 to 50 points in secret/2-*, got 60",
        ),
        (
            "modern",
            "data/invalid_input/zero.in",
            "0",
            "1",
            "invalid_input/zero",
        ),
        (
            "modern",
            "data/invalid_output/off.out",
            "7",
            "6",
            "invalid_output/off",
        ),
        (
            "polygon",
            "problem.xml",
            "wrong-answer",
            "time-limit-exceeded",
            "expected TLE, got WA",
        ),
        (
            "polygon",
            "files/tests/validator-tests/01",
            "11",
            "10",
            "validator test 1",
        ),
    ];
    for (package, file, old, new, complaint) in table {
        let desk = desk(package);
        edit(&desk, &format!("p/{file}"), old, new);
        desk.run(&["verify", "-p", "p"], 1).says(complaint);
    }
}

#[test]
fn a_submission_with_scripts_of_its_own_is_listed_and_not_run() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("multipass");
    desk.write("p/submissions/accepted/scripted/build", "cc -DRIGHT a.c");
    desk.write("p/submissions/accepted/scripted/a.c", "int main(void) {}");
    desk.run(&["verify", "-p", "p"], 0)
        .says("accepted/scripted was not run: judge lacks `build` and `run` scripts");
}

#[test]
fn no_remedy_sends_a_package_to_gen() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    desk.write("p/input.format", "n: 1..1000\n");
    desk.write("p/data/secret/a-small/9.ans", "Twice 0\n");
    desk.write("p/data/sample/1.in", "2\n");
    desk.write("p/data/secret/b-large/3.in", "500\n");
    let report = desk
        .run(&["verify", "-p", "p"], 1)
        .says("no test reaches")
        .says("has no answer");
    let mut remedies = report.stdout.lines().filter(|line| line.contains("Remedy"));
    assert!(
        !remedies.any(|line| line.contains("judge gen")) && !report.stdout.contains("0 of 0"),
        "{report:?}"
    );
}

#[test]
fn a_timeout_that_is_stopped_for_its_output_has_no_say_in_the_time_limit() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    let floods = "// @EXPECTED_SCORE@: TIMELIMIT
        #include <stdio.h>
        int main(void) { for (;;) printf(\"%4096d\", 0); }";
    desk.write("p/submissions/mixed/floods.c", floods);
    let report = &desk.json(&["verify", "-p", "p"], 0)["problems"][0];
    let floods = named(&report["submissions"], "mixed/floods.c");
    assert_eq!(floods["expected"], "TLE or OLE");
    assert!(report["time_limit"]["fastest_too_slow"].is_null());
}
