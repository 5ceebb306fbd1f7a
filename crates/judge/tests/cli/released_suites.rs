//! Suites that the first release locked. Together they use every form of its format language.
//!
//! That release wrote each `suite.lock`, whose hashes stand for the data, and each `random.txt`.
//! If a test here fails, undo the change: never write the fixtures again.

use crate::support::{Desk, fixture};

fn check(problem: &str) {
    let desk = Desk::new();
    desk.copy(fixture("release-1/suites"), ".");
    let lock = format!("{problem}/suite.lock");
    let released = desk.read(&lock);
    desk.run(&["gen", "-p", problem, "--check"], 1);
    desk.run(&["gen", "-p", problem], 0);
    assert_eq!(desk.read(&lock), released);
    desk.run(&["gen", "-p", problem, "--check"], 0);

    let random =
        format!("for s in $(seq 12); do judge random -p {problem} --seed $s | cksum; done");
    assert_eq!(
        desk.shell(&random, 0).stdout,
        desk.read(&format!("{problem}/random.txt"))
    );
}

#[test]
fn values() {
    check("values");
}

#[test]
fn strings() {
    check("strings");
}

#[test]
fn arrays() {
    check("arrays");
}

#[test]
fn graphs() {
    check("graphs");
}

#[test]
fn blocks() {
    check("blocks");
}

#[test]
fn conditions() {
    check("conditions");
}

#[test]
fn large_inputs_under_a_total() {
    check("large");
}

#[test]
fn generators_a_validator_and_fixed_inputs() {
    check("programs");
}

#[test]
fn a_problem_without_groups() {
    check("ungrouped");
}
