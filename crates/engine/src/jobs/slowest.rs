//! `judge stress --slowest`: the input on which one program takes longest.
//!
//! Each worker climbs by itself. What must hold: a time counts as the lesser of two runs in a row,
//! a timeout ends the climb only if it comes again with no other program running, and the time that
//! is reported comes from such a quiet run.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_problem::{Problem, Verdict};
use judge_runner::{Blob, CompileError, Limits, Run, Source, Usage};
use parking_lot::Mutex;

use super::stress::StressOptions;
use crate::exec::{ANSWERING, Built, Case, Executor, Failure, Start, decide_ending};
use crate::role::Role;
use crate::search::{CaseResult, Climber, InputSource, Metric, Search, SearchError, Solution, mix};
use crate::{Engine, Error, Phase, Result, Warning};

/// The slowest input that a climb found.
pub struct Slowest {
    /// The input.
    pub input: Blob,
    /// The reference's answer, if there is a reference and it gave one in time.
    pub answer: Option<Blob>,
    /// What a cold run on it used.
    pub usage: Usage,
    /// The limits that applied, with the language's allowance.
    pub limits: Limits,
    /// How the program fails on it, if it does.
    pub failure: Option<Failure>,
    /// How many inputs were tried.
    pub cases: u64,
    /// How long that took.
    pub elapsed: Duration,
    /// Whether the user cut the climb short.
    pub interrupted: bool,
}

/// The highest run of any climber.
#[derive(Default)]
struct Peak {
    best: Option<(Blob, f64, Run)>,
    /// Whether the program failed there, which ends the climb.
    failed: bool,
    cases: u64,
}

impl Engine {
    /// Climbs toward the input that takes `source` the most CPU time. It stops early at one on
    /// which the program passes a limit or crashes.
    pub fn climb_to_slowest(
        &self,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<Result<Slowest, CompileError>> {
        problem.refuse_side_inputs()?;
        let format = &problem.require_format()?.format;
        self.begin(Phase::Building, None);
        let built = match self.build_solution(problem, source, Start::Cold)? {
            Ok(built) => built,
            Err(error) => return Ok(Err(error)),
        };
        let roles = [Role::Checker, Role::Interactor, Role::Validator];
        let programs = self.build_programs(problem, &roles, Start::Warm)?;
        let inputs = InputSource::new(problem, options.seed).within(options.budget);
        let search = Search::new(self, programs, inputs);
        let read = |path| {
            search
                .inputs
                .given(path, Some(&mut search.programs.worker()))
        };
        let given = options.input.as_deref().map(read).transpose()?;
        self.begin(Phase::Searching, options.cases);
        let (began, peak, climbers) = (Instant::now(), Mutex::<Peak>::default(), AtomicU64::new(0));
        let ends = self.run_workers(options.workers, || {
            let seed = mix(options.seed, climbers.fetch_add(1, Ordering::Relaxed));
            let mut climber = Climber::new(format, Metric::Time, seed).ending(search.inputs.ending);
            let (mut solution, mut last) = (Solution::new(&search, &built), None);
            let mut measure = |input: &Blob| time(&search, &mut solution, &peak, &mut last, input);
            if let Some(input) = given.as_ref().map(|given| &given.case.input) {
                measure(input)?;
                if let Some(height) = measure(input)? {
                    climber.offer(input, height);
                }
            }
            loop {
                self.check_cancelled()?;
                climber.step(&mut measure)?;
                self.advance(1);
                let mut peak = peak.lock();
                peak.cases += 1;
                if peak.failed
                    || options.cases.is_some_and(|most| peak.cases >= most)
                    || options.budget.is_some_and(|most| began.elapsed() >= most)
                {
                    return Ok(());
                }
            }
        });
        let (elapsed, peak) = (began.elapsed(), peak.into_inner());
        let (interrupted, (input, _, run)) = match (ends.into_iter().collect(), peak.best) {
            (Ok(()), Some(best)) => (false, best),
            (Err(Error::Interrupted), Some(best)) => (true, best),
            (Ok(()), None) => {
                return Err(SearchError::NothingChecked("no valid input was drawn").into());
            }
            (Err(error), _) => return Err(error),
        };
        let ending = decide_ending(&run, built.limits.cpu);
        let mut slowest = Slowest {
            failure: ending.map(|decision| Failure::new(decision, &input, None, &run)),
            input,
            answer: None,
            usage: run.usage,
            limits: built.limits,
            cases: peak.cases,
            elapsed,
            interrupted,
        };
        if !interrupted {
            self.check_slowest(problem, &built, &mut slowest)?;
        }
        Ok(Ok(slowest))
    }

    /// Asks the reference for the answer, and runs the program once more, on a quiet machine.
    fn check_slowest(&self, problem: &Problem, built: &Built, slowest: &mut Slowest) -> Result<()> {
        self.begin(Phase::Rechecking, None);
        let mut worker = self
            .build_programs(problem, ANSWERING, Start::Cold)?
            .worker();
        let mut case = Case::new(slowest.input.clone());
        if problem.reference.is_some() {
            worker.set_reference_timeout(built.limits.cpu * 2);
            match worker.answer(&case, Start::Cold)? {
                answer if answer.is_too_large() => self.report(Warning::new(
                    "no-reference",
                    "the slowest input is too much for the reference, so the output is not checked",
                )),
                answer => case.answer = Some(worker.require(answer, "the slowest input")?),
            }
        }
        let attempt = worker.judge(&mut Executor::new(built), &case, Start::Cold)?;
        // A timeout has been confirmed, and stands even if this run is just in time.
        let timed_out = slowest
            .failure
            .as_ref()
            .is_some_and(|it| it.verdict == Verdict::TimeLimit);
        let fails = attempt.decision.verdict != Verdict::Accepted;
        if fails || !timed_out {
            let answer = case.answer.as_deref();
            slowest.failure =
                fails.then(|| Failure::new(attempt.decision, &case.input, answer, &attempt.run));
            slowest.usage = attempt.run.usage;
        }
        slowest.answer = case.answer;
        Ok(())
    }
}

/// The solution's time on an input, if that is valid. `last` is this worker's run before.
fn time(
    search: &Search<'_>,
    solution: &mut Solution,
    peak: &Mutex<Peak>,
    last: &mut Option<(Blob, f64)>,
    input: &Blob,
) -> Result<Option<f64>> {
    let mut case = Case::new(input.clone());
    case.skips_reference = true;
    let (is_wanted, running) = (|| !peak.lock().failed, search.machine.read());
    if !is_wanted()
        || !search
            .inputs
            .admits(&mut solution.worker, &case, Start::Warm)?
    {
        return Ok(None);
    }
    let mut result = Some(CaseResult::judge(solution, &case)?);
    drop(running);
    if result.as_ref().is_some_and(CaseResult::is_timeout) {
        result = search.rerun_alone(solution, &case, &is_wanted)?;
    }
    let Some(run) = result.and_then(|result| result.solution) else {
        return Ok(None);
    };
    let height = Metric::Time.of_run(run.usage);
    let before = last.replace((input.clone(), height));
    let twice = before.filter(|(before, _)| before[..] == input[..]);
    let proven = twice.map_or(0.0, |(_, before)| before.min(height));
    let fails = decide_ending(&run, solution.executor.built.limits.cpu).is_some();
    let mut peak = peak.lock();
    if !peak.failed && (fails || peak.best.as_ref().is_none_or(|(_, best, _)| proven > *best)) {
        (peak.best, peak.failed) = (Some((input.clone(), proven, run)), fails);
    }
    Ok(Some(height))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::fake::{self, Call, Reply};

    fn climb(solution: fn(&Call) -> Reply) -> Slowest {
        let options = StressOptions {
            budget: None,
            cases: Some(40),
            ..StressOptions::new(1)
        };
        let (problem, source) = (
            fake::problem("n: 0..500", Call::right),
            Source::new(fake::program(solution)),
        );
        let slowest = Engine::for_tests(1).climb_to_slowest(&problem, &source, &options);
        slowest.unwrap().unwrap()
    }

    #[test]
    fn a_timeout_that_does_not_come_again_does_not_end_the_climb() {
        let slowest = climb(|call| match call.earlier_runs {
            0 => Reply::Spins,
            _ => Reply::PrintsAfter(call.sum(), Duration::from_millis(call.sum() as u64)),
        });
        assert_eq!((slowest.cases, &slowest.input[..]), (40, &b"500\n"[..]));
        assert!(slowest.failure.is_none());
    }

    #[test]
    fn a_confirmed_timeout_ends_the_climb_and_stands() {
        let slowest = climb(|call| {
            if call.earlier_runs < 2 {
                Reply::Spins
            } else {
                call.right()
            }
        });
        assert_eq!(
            (slowest.cases, slowest.failure.unwrap().verdict),
            (1, Verdict::TimeLimit)
        );
    }
}
