//! The ordered queue and the cap, on fake programs that add up their input.

use judge_problem::Verdict;

use super::*;
use crate::exec::fake::{self, Call, Reply};
use crate::search::Shrinking;

const ARRAY: &str = "n: 1..200; a[n]: 0..1000";

fn stress(
    workers: usize,
    reference: fn(&Call) -> Reply,
    solution: fn(&Call) -> Reply,
) -> StressReport {
    let options = StressOptions {
        budget: None,
        cases: Some(2000),
        ..StressOptions::new(1)
    };
    let (problem, source) = (
        fake::problem(ARRAY, reference),
        Source::new(fake::program(solution)),
    );
    Engine::for_tests(workers)
        .stress(&problem, &source, &options)
        .unwrap()
}

#[test]
fn the_first_failure_and_the_count_are_the_same_for_any_number_of_workers() {
    let outcome = |workers| {
        let report = stress(workers, Call::right, |call| {
            call.wrong_if(call.sum() % 97 == 50)
        });
        let finding = report.finding.unwrap();
        (report.cases, finding.origin, finding.input.to_vec())
    };
    let alone = outcome(1);
    assert!(alone.0 > 3, "the failure must come after cases that pass");
    assert_eq!([outcome(2), outcome(5)], [alone.clone(), alone]);
    assert_eq!(stress(3, Call::right, Call::right).cases, 2000);
}

#[test]
fn past_the_cap_the_solution_runs_without_the_reference() {
    let brute = |call: &Call| {
        if call.numbers.len() > 30 {
            Reply::Spins
        } else {
            call.right()
        }
    };
    let crashes = |call: &Call| {
        if call.numbers[0] == 200 {
            Reply::Exits(1)
        } else {
            call.right()
        }
    };
    let report = stress(1, brute, crashes);
    assert!(
        report.capped.is_some_and(|cap| cap.size <= 30),
        "{report:?}"
    );
    let finding = report.finding.unwrap();
    assert_eq!(
        (finding.culprit, finding.failure.verdict),
        (Role::Solution, Verdict::RuntimeError)
    );
    assert!(finding.answer.is_none() && finding.input.starts_with(b"200\n"));
}

#[test]
fn a_reference_that_cannot_answer_a_tiny_input_is_at_fault() {
    let finding = stress(1, |_| Reply::Spins, Call::right).finding.unwrap();
    assert_eq!(
        (finding.culprit, finding.shrinking),
        (Role::Reference, Shrinking::Impossible)
    );
}
