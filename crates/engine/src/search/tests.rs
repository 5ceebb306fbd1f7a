//! Confirming, shrinking and capping, on fake programs that add up their input.

use std::path::Path;
use std::time::Duration;

use judge_generator::Extent;
use judge_problem::{Problem, Validator, Verdict, check::Protocol};
use judge_runner::Source;

use super::*;
use crate::exec::fake::{self, Call, Reply};
use crate::exec::{Case, Start};
use crate::role::Role;

const ARRAY: &str = "n: 1..500; a[n]: 0..1000";
const SECOND: Duration = Duration::from_secs(1);

fn search<'a>(problem: &'a Problem, solution: &Path) -> (Search<'a>, Solution) {
    let engine = Engine::for_tests(1);
    let roles = [Role::Reference, Role::Validator];
    let programs = engine.build_programs(problem, &roles, Start::Warm).unwrap();
    let built = engine.build_solution(problem, &Source::new(solution), Start::Warm);
    let search = Search::new(&engine, programs, InputSource::new(problem, 1));
    let mut solution = Solution::new(&search, &built.unwrap().unwrap());
    solution.worker.set_reference_timeout(SECOND);
    (search, solution)
}

fn case(input: &str) -> Case {
    Case::new(input.as_bytes().to_vec())
}

/// Screens one input and reconciles the result. Gives what was found, and who was demoted.
fn reconcile(
    reference: fn(&Call) -> Reply,
    solution: fn(&Call) -> Reply,
) -> (Option<Counterexample>, Vec<Role>) {
    let problem = fake::problem(ARRAY, reference);
    let (search, mut solution) = search(&problem, &fake::program(solution));
    let case = case("1\n5\n");
    let first = CaseResult::screen(&mut solution, &case, SECOND).unwrap();
    let found = search.reconcile(&mut solution, case, first, &|| true);
    let demoted = search.mismatches.lock().iter().map(|it| it.role).collect();
    (found.unwrap(), demoted)
}

fn shrink(problem: &Problem, solution: &Path, input: &str) -> (String, Shrinking) {
    let (search, mut solution) = search(problem, solution);
    let found = search.confirm(&mut solution, case(input)).unwrap().unwrap();
    let format = search.inputs.format().unwrap();
    let mut shrinker = Shrinker::new(&search, &mut solution, found, None);
    let end = shrinker.shrink(format, &format.read(input.as_bytes()).unwrap());
    let smallest = String::from_utf8(shrinker.best.case.input.to_vec());
    (smallest.unwrap(), end.unwrap())
}

#[test]
fn a_failure_of_warm_runs_alone_demotes_the_program_that_differs() {
    let (found, demoted) = reconcile(Call::right, |call| call.wrong_if(call.is_warm));
    assert!(found.is_none() && demoted == [Role::Solution]);
    let (found, demoted) = reconcile(|call| call.wrong_if(call.is_warm), Call::right);
    assert!(found.is_none() && demoted == [Role::Reference]);
}

#[test]
fn a_failure_that_warm_runs_hide_is_reported() {
    let (found, demoted) = reconcile(Call::right, |call| call.wrong_if(!call.is_warm));
    assert_eq!(
        found.unwrap().result.kind(),
        Some((Role::Solution, Verdict::WrongAnswer))
    );
    assert_eq!(demoted, [Role::Solution]);
}

#[test]
fn a_failure_that_comes_back_on_the_third_try_is_flaky() {
    let (found, _) = reconcile(Call::right, |call| {
        call.wrong_if(call.earlier_runs % 3 == 0)
    });
    let flakiness = found.unwrap().flakiness.unwrap();
    assert_eq!((flakiness.runs, flakiness.failures), (3, 1));
}

#[test]
fn a_timeout_counts_only_if_it_comes_again() {
    let once = |call: &Call| {
        if call.earlier_runs == 0 {
            Reply::Spins
        } else {
            call.right()
        }
    };
    assert!(reconcile(Call::right, once).0.is_none());
    assert!(
        reconcile(Call::right, |_| Reply::Spins)
            .0
            .unwrap()
            .result
            .is_timeout()
    );
}

#[test]
fn a_reference_that_is_slower_cold_is_waited_for() {
    let reference =
        |call: &Call| Reply::PrintsAfter(call.sum(), SECOND * if call.is_warm { 1 } else { 3 });
    let (found, demoted) = reconcile(reference, |call| call.wrong_if(true));
    assert!(found.is_some_and(|found| found.flakiness.is_none()) && demoted.is_empty());
}

#[test]
fn shrinking_keeps_the_kind_of_failure_and_takes_few_runs() {
    let solution = fake::program(|call| match call.numbers[..] {
        [n, ..] if n >= 3 && call.sum() > 100 => Reply::Exits(1),
        _ => call.wrong_if(true),
    });
    let (smallest, end) = shrink(
        &fake::problem(ARRAY, Call::right),
        &solution,
        "5\n9 700 31 2 850\n",
    );
    let sum: u32 = smallest
        .split_whitespace()
        .map(|it| it.parse::<u32>().unwrap())
        .sum();
    assert!(smallest.starts_with("3\n") && sum == 101, "{smallest}");
    assert_eq!(end, Shrinking::Complete);
    assert!(
        fake::runs_of(&solution) < 2000,
        "{}",
        fake::runs_of(&solution)
    );
}

#[test]
fn shrinking_recovers_from_false_alarms_and_keeps_to_valid_inputs() {
    let solution = fake::program(|call| call.wrong_if(call.is_warm || call.numbers.contains(&700)));
    let mut problem = fake::problem(ARRAY, Call::right);
    let validator = fake::program(|call| Reply::Exits(i32::from(call.numbers[0] == 1)));
    problem.validator = Some(Validator::new(validator, Protocol::Testlib));
    let (smallest, end) = shrink(&problem, &solution, "4\n9 700 31 2\n");
    assert!(
        ["2\n0 700\n", "2\n700 0\n"].contains(&smallest.as_str()),
        "{smallest}"
    );
    assert_eq!(end, Shrinking::Complete);
}

#[test]
fn an_endless_loop_shrinks() {
    let solution = fake::program(|call| {
        if call.sum() > 40 {
            Reply::Spins
        } else {
            call.right()
        }
    });
    let shrunk = shrink(
        &fake::problem(ARRAY, Call::right),
        &solution,
        "3\n9 700 31\n",
    );
    assert_eq!(shrunk, ("1\n40\n".into(), Shrinking::Complete));
}

#[test]
fn one_timeout_finds_which_measure_to_cap_and_where() {
    let capped = |reference: fn(&Call) -> Reply| {
        let problem = fake::problem("n: 1..500; a[n]: 0..1e9", reference);
        let (search, mut solution) = search(&problem, &fake::program(Call::right));
        let slow = case(&format!("300\n{}\n", ["999999999"; 300].join(" ")));
        let slow = search.inputs.read(slow.input).unwrap();
        let mut cap = SizeCap::new(Extent::MAX, SECOND, SECOND / 20);
        cap.lower_below(
            &search.inputs,
            &mut solution.worker,
            (&slow.case, slow.extent),
            true,
        )
        .unwrap();
        cap.most
    };
    let cap = capped(|call| {
        if call.numbers.len() > 40 {
            Reply::Spins
        } else {
            call.right()
        }
    });
    assert!(
        (24..=40).contains(&cap.size) && cap.magnitude == u128::MAX,
        "{cap:?}"
    );
    let cap = capped(|call| {
        if call.numbers.iter().any(|&it| it > 100_000) {
            Reply::Spins
        } else {
            call.right()
        }
    });
    assert!(
        (10_000..=100_000).contains(&cap.magnitude) && cap.size == u64::MAX,
        "{cap:?}"
    );
}
