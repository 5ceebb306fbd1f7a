//! The two phases of the scheduler, on fake programs.

use std::fs;
use std::time::Duration;

use judge_problem::{Test, TestSet, Verdict};
use judge_runner::Source;

use super::Outcome;
use crate::Engine;
use crate::exec::fake::{self, Call, Reply};

/// The verdicts on tests whose input and answer are 0, 1, 2 and 3, and the number of runs.
fn judge(workers: usize, solution: fn(&Call) -> Reply) -> (Vec<Option<Verdict>>, usize) {
    let folder = tempfile::tempdir().unwrap();
    let test = |number: u32| {
        let file = folder.path().join(number.to_string());
        fs::write(&file, format!("{number}\n")).unwrap();
        Test::new(number.to_string(), file.clone(), file)
    };
    let set = TestSet::unscored((0..4).map(test).collect());
    let (problem, path) = (
        fake::problem("n: 0..3", Call::right),
        fake::program(solution),
    );
    let outcomes = Engine::for_tests(workers).judge(&problem, &set, &[Source::new(&path)]);
    let [Outcome::Judged(judged)] = &outcomes.unwrap()[..] else {
        panic!("it was not judged")
    };
    let verdicts = judged.tests.iter().map(|it| Some(it.as_ref()?.verdict));
    (verdicts.collect(), fake::runs_of(&path))
}

#[test]
fn a_timeout_that_passes_alone_is_forgiven_and_the_tests_after_it_run() {
    let slow_once = |call: &Call| match call.earlier_runs {
        1 => Reply::Spins,
        _ => Reply::PrintsAfter(call.sum(), Duration::from_millis(5)),
    };
    assert_eq!(judge(1, slow_once), (vec![Some(Verdict::Accepted); 4], 5));
}

#[test]
fn the_results_after_a_timeout_are_the_same_for_any_number_of_workers() {
    let spins = |call: &Call| {
        if call.sum() > 0 {
            Reply::Spins
        } else {
            call.right()
        }
    };
    let expected = vec![
        Some(Verdict::Accepted),
        Some(Verdict::TimeLimit),
        None,
        None,
    ];
    assert_eq!(judge(1, spins), (expected.clone(), 3));
    assert_eq!(judge(4, spins).0, expected);
}
