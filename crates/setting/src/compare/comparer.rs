//! The timed runs of a comparison.

use std::time::Instant;

use judge_problem::{Problem, Verdict};
use judge_runner::CompileError;

use super::agreement::is_excess;

use super::timed_solution::{NamedCase, TimedSolution, conclude};
use super::{CompareOptions, Disagreement, Measurements};
use judge_engine::exec::{Attempt, Case, JUDGING, Start, Worker};
use judge_engine::role::Role;
use judge_engine::search::{SearchError, likely_cause};
use judge_engine::{Engine, Error, Phase, Result};

/// A spread needs this many runs, whatever the budget.
const FEWEST_RUNS: usize = 5;

/// Why a comparison ends early.
pub(super) enum Halt {
    Unbuilt(usize, CompileError),
    Disagreed(Box<Disagreement>),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub(super) struct Comparer<'a> {
    pub(super) engine: &'a Engine,
    pub(super) problem: &'a Problem,
    pub(super) options: &'a CompareOptions,
    pub(super) worker: Worker,
    pub(super) solutions: Vec<TimedSolution>,
    pub(super) results: Measurements,
    /// Whether any solution has printed anything, and why not if none has.
    pub(super) has_printed: bool,
    pub(super) silence: Option<String>,
    /// Whether the user has been told that an inferred input was skipped.
    pub(super) has_skipped: bool,
}

impl<'a> Comparer<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        options: &'a CompareOptions,
        solutions: Vec<TimedSolution>,
    ) -> Result<Self> {
        let roles = [JUDGING, &[Role::Validator]].concat();
        Ok(Self {
            engine,
            problem,
            options,
            worker: engine
                .build_programs(problem, &roles, Start::Cold)?
                .worker(),
            solutions,
            results: Measurements::default(),
            has_printed: problem.interactor.is_some(),
            silence: None,
            has_skipped: false,
        })
    }

    /// Times the solutions in turns, on the input that is `given` or else on each one's slowest.
    pub(super) fn time(mut self, given: Option<NamedCase>) -> Result<Measurements, Halt> {
        self.engine.begin(Phase::Measuring, None);
        if let Some(named) = given {
            self.solutions
                .iter_mut()
                .for_each(|timed| timed.slowest = None);
            self.compare_on(&named, None)?;
        }
        if self.results.agreed_on == 0
            && self
                .solutions
                .iter()
                .all(|timed| timed.measured.exceeded.is_none())
        {
            return Err(SearchError::NothingChecked("no valid input was drawn").into());
        }
        if let Some(cause) = self
            .silence
            .take()
            .filter(|_| !self.has_printed && self.solutions.len() > 1)
        {
            return Err(SearchError::NoOutput("each solution", cause).into());
        }
        let mut workload: Vec<NamedCase> = Vec::new();
        for (_, named) in self
            .solutions
            .iter()
            .filter_map(|timed| timed.slowest.clone())
        {
            if workload
                .iter()
                .all(|other| other.case.input != named.case.input)
            {
                workload.push(named);
            }
        }
        let began = Instant::now();
        for round in 0..self.options.runs {
            if workload.is_empty()
                || (round >= FEWEST_RUNS && began.elapsed() > self.options.budget / 2)
            {
                break;
            }
            for solution in 0..self.solutions.len() {
                self.time_round(solution, &workload)?;
            }
        }
        self.results.workload = workload.into_iter().map(|named| named.name).collect();
        Ok(conclude(self.solutions, self.results))
    }

    /// A crash here is a disagreement like any other, and would pass for a quick run.
    fn time_round(&mut self, solution: usize, workload: &[NamedCase]) -> Result<(), Halt> {
        let mut usages = Vec::new();
        for named in workload {
            let Attempt { run, decision, .. } = self.run(solution, &named.case)?;
            if is_excess(decision.verdict) {
                self.solutions[solution].note_excess(&named.name, decision.verdict);
            }
            self.require_no_fault(solution, None, named, decision, &run)?;
            usages.push(run.usage);
        }
        Ok(self.solutions[solution].note_round(&usages)?)
    }

    pub(super) fn run(&mut self, solution: usize, case: &Case) -> Result<Attempt> {
        self.engine.advance(1);
        let executor = &mut self.solutions[solution].executor;
        let attempt = self.worker.judge(executor, case, Start::Cold)?;
        if !attempt.output.trim_ascii().is_empty() {
            self.has_printed = true;
        } else if attempt.decision.verdict == Verdict::Accepted && self.silence.is_none() {
            self.silence = Some(likely_cause(Some(&attempt.run)));
        }
        Ok(attempt)
    }
}
