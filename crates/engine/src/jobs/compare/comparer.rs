//! The timed runs of a comparison.

use std::time::Instant;

use judge_problem::Problem;
use judge_runner::CompileError;

use super::agreement::is_excess;
use super::axis::Axis;
use super::timed_solution::{NamedCase, TimedSolution, conclude};
use super::{CompareOptions, Disagreement, Measurements};
use crate::exec::{Attempt, Case, JUDGING, Start, Worker};
use crate::role::Role;
use crate::search::SearchError;
use crate::{Engine, Error, Phase, Result};

/// How many inputs of each size are measured, at most.
const SHAPES: u64 = 5;
/// The shape in which the earlier of two sizes wins, as in many small cases.
const EARLIER_WINS: u64 = 1;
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
        })
    }

    /// Each round takes one shape up through all sizes, so that every size has the same shapes.
    pub(super) fn grow(&mut self, axis: Axis) -> Result<(), Halt> {
        self.engine.begin(Phase::Measuring, None);
        let began = Instant::now();
        for shape in 0..SHAPES {
            for &size in &axis.sizes {
                if let Some(input) = axis.input(size, shape) {
                    let name = format!("{} = {size} (draw {})", axis.name, shape + 1);
                    self.compare_on_drawn(name, Case::new(input), Some(size))?;
                }
            }
            let next = began
                .elapsed()
                .mul_f64((shape + 2) as f64 / (shape + 1) as f64);
            if next > self.options.budget / 2 {
                break;
            }
        }
        // Holding a size leaves out the inputs that fail a solution which pays much for each case.
        let format = &self.problem.require_format()?.format;
        if let Some((held, _)) = axis.held.first()
            && let Ok(tree) = format.largest(self.options.seed, EARLIER_WINS)
        {
            let case = Case::new(format.write(&tree));
            self.compare_on_drawn(format!("a large input with {held} free"), case, None)?;
        }
        self.results.largest = axis.sizes.last().copied();
        (self.results.size, self.results.held) = (Some(axis.name), axis.held);
        Ok(())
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
        self.worker.judge(executor, case, Start::Cold)
    }
}
