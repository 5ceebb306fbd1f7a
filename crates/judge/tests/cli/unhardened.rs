//! What `gen` and `verify` say of a suite that `harden` has never run on.

use serde_json::Value;

use crate::setting::{named, problem};
use crate::support::{Desk, has};

const GROUP: &str = "[[groups]]\nname = \"all\"\ncount = 12\n";
const BRIEF: [&str; 4] = ["--cases", "300", "--no-mutants", "--no-climb"];

fn is_warned(report: &Value) -> bool {
    let mut warnings = report["warnings"].as_array().unwrap().iter();
    warnings.any(|warning| warning["kind"] == "never-hardened")
}

/// Whether `gen` warns, and whether `verify` does. Neither fails for it.
fn warnings(desk: &Desk) -> [bool; 2] {
    [
        &["gen", "-p", "p"][..],
        &["verify", "--strict", "-p", "p"][..],
    ]
    .map(|command| is_warned(&desk.json(command, 0)))
}

#[test]
fn the_warning_ends_with_a_run_that_adds_no_test() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(GROUP, &[("accepted", "sum.c")]);
    let harden = [&["harden", "-p", "p"], &BRIEF[..]].concat();
    assert_eq!(warnings(&desk), [true; 2]);
    let lock = desk.read("p/suite.lock");
    desk.run(&[&harden[..], &["--dry-run"]].concat(), 0);
    assert_eq!(warnings(&desk), [true; 2]);
    desk.run(&harden, 0).says("no test to add");
    assert_eq!(warnings(&desk), [false; 2]);
    assert_eq!(desk.read("p/suite.lock"), lock);
}

#[test]
fn a_test_that_harden_added_is_enough_and_a_saved_one_is_not() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(GROUP, &[("accepted", "sum.c")]);
    desk.write("p/data/regression/stress-0123456789.in", "1\n5\n");
    assert_eq!(warnings(&desk), [true; 2]);
    desk.write("p/data/regression/harden-0123456789.in", "1\n6\n");
    assert_eq!(warnings(&desk), [false; 2]);
}

#[test]
fn listed_tests_beside_a_format_need_neither_hardening_nor_every_bound() {
    if !has(&["c"]) {
        return;
    }
    let listed = "[[tests]]\nname = \"one\"\ninput = \"1\\n4\\n\"\noutput = \"4\\n\"\n";
    let desk = problem(listed, &[("accepted", "sum.c")]);
    let report = desk.json(&["verify", "--strict", "-p", "p"], 0);
    let bounds = named(&report["problems"][0]["checks"], "bounds");
    assert_eq!(bounds["status"], "skipped");
    assert!(!is_warned(&report));
}
