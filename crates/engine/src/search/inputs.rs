//! Where the inputs of a search come from: a file, the format, or a generator.
//!
//! An input that fits the format is written out again by it, so all have the same spacing. The same
//! seed and index always give the same input.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_generator::{Extent, Format, Input};
use judge_problem::diagnostic::Diagnostic;
use judge_problem::{InputFormat, Problem, text};
use judge_runner::{Blob, BudgetClock};

use super::{InputEnding, InputSet, SearchError};
use crate::exec::{Case, Invalid, Start, Worker, seed_argument};
use crate::{Error, Result};

/// An input that a search may try. No validator has seen it yet.
pub struct Candidate {
    /// The input as it is run.
    pub case: Case,
    /// Its values, if there is a format.
    pub(crate) values: Option<Input>,
    pub(crate) extent: Extent,
}

impl Candidate {
    fn of_case(case: Case) -> Self {
        let size = text::count_tokens(&case.input) as u64;
        Self {
            case,
            values: None,
            extent: Extent { size, magnitude: 0 },
        }
    }

    pub(crate) fn of_values(format: &Format, values: Input, ending: InputEnding) -> Self {
        Self {
            case: Case::new(ending.apply(format.write(&values))),
            extent: values.extent(),
            values: Some(values),
        }
    }
}

/// Where the inputs of a search come from.
pub struct InputSource<'a> {
    format: Option<&'a InputFormat>,
    /// The same format, which gives up a draw once the budget is spent.
    timed: Option<Format>,
    /// A problem's generator takes the place of the format's own draws.
    pub has_generator: bool,
    pub(crate) seed: u64,
    pub(crate) ending: InputEnding,
    /// Inputs that are never admitted.
    pub(crate) excluded: Arc<InputSet>,
}

impl<'a> InputSource<'a> {
    /// The problem's inputs, in an order that `seed` decides.
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        Self {
            format: problem.format.as_ref(),
            timed: None,
            has_generator: problem.generator.is_some(),
            seed,
            ending: InputEnding::of(problem),
            excluded: Arc::default(),
        }
    }

    /// Costly conditions can make one draw outlast the whole budget, which starts now.
    pub(crate) fn within(self, budget: Option<Duration>) -> Self {
        self.within_on(&BudgetClock::default(), budget)
    }

    pub(crate) fn within_on(mut self, clock: &BudgetClock, budget: Option<Duration>) -> Self {
        let deadline = budget.and_then(|budget| clock.now().checked_add(budget));
        self.timed = self.format().map(|format| until(format, clock, deadline));
        self
    }

    pub(crate) fn format(&self) -> Option<&'a Format> {
        self.format.map(|format| &format.format)
    }

    /// The format, if it is what draws inputs.
    pub(crate) fn drawing_format(&self) -> Option<&'a Format> {
        self.format().filter(|_| !self.has_generator)
    }

    /// An input from anywhere else, if it fits the format.
    pub(crate) fn read(&self, input: Blob) -> Result<Candidate, Invalid> {
        if let Some(format) = self.format() {
            return Ok(Candidate::of_values(
                format,
                format.read(&input)?,
                self.ending,
            ));
        }
        Ok(Candidate::of_case(Case::new(self.ending.apply(input))))
    }

    /// A case that runs byte for byte. It has values to shrink only if it fits the format.
    pub(crate) fn as_it_is(&self, case: Case) -> Candidate {
        match self.read(case.input.clone()) {
            Ok(read) => Candidate { case, ..read },
            Err(_) => Candidate::of_case(case),
        }
    }

    /// Whether the format is a guess, which may both allow invalid inputs and refuse valid ones.
    pub fn is_inferred(&self) -> bool {
        self.format.is_some_and(|format| format.is_inferred)
    }

    /// The input that the user gave. It must fit a written format, and pass any validator of `worker`.
    pub fn given(&self, path: &Path, worker: Option<&mut Worker>) -> Result<Candidate> {
        let refuse = |invalid: Invalid| {
            let (path, reason) = (path.to_owned(), invalid.to_string());
            Error::from(SearchError::InvalidInput { path, reason })
        };
        let input = text::read_test(path)?;
        let given = match self.read(input.clone()) {
            Err(_) if self.is_inferred() => Candidate::of_case(Case::new(self.ending.apply(input))),
            read => read.map_err(refuse)?,
        };
        let validated = worker.map(|worker| worker.run_validators(&given.case, Start::Cold));
        let refusal = validated.transpose()?.flatten();
        refusal.map_or(Ok(given), |invalid| Err(refuse(invalid)))
    }

    /// The format's input at `index`, unless that is past `cap` or the budget. If the format gives up on this one,
    /// it may still make others.
    pub fn draw(&self, index: u64, cap: Extent) -> Result<Option<Candidate>, Diagnostic> {
        let Some(format) = self.format.filter(|_| !self.has_generator) else {
            return Ok(None);
        };
        let values = match self
            .timed
            .as_ref()
            .unwrap_or(&format.format)
            .case(self.seed, index, cap)
        {
            Err(error) if error.is_interrupted() => None,
            values => values.map_err(|error| format.gave_up(&error))?,
        };
        Ok(values.map(|values| Candidate::of_values(&format.format, values, self.ending)))
    }

    /// One of the format's largest inputs.
    pub(crate) fn largest(&self, index: u64) -> Option<Candidate> {
        let format = self.drawing_format()?;
        let values = self
            .timed
            .as_ref()
            .unwrap_or(format)
            .largest(self.seed, index)
            .ok()?;
        Some(Candidate::of_values(format, values, self.ending))
    }

    /// The input at `index` of the worker's generators, which take turns; `None` if it has none. One
    /// that does not fit the format is a bug of the generator or of the format, and so an error.
    pub fn generate(
        &self,
        worker: &mut Worker,
        index: u64,
        start: Start,
    ) -> Result<Option<Candidate>> {
        let Some(generator) = (index as usize).checked_rem(worker.generator_count()) else {
            return Ok(None);
        };
        let seed = mix(self.seed, index);
        let read = self.read(worker.generate(generator, seed, start)?);
        Ok(Some(read.map_err(|invalid| SearchError::Misfit {
            seed: seed_argument(seed),
            reason: invalid.to_string(),
        })?))
    }

    /// Inputs for timing the reference, apart from those that are searched: those of `draws` that
    /// are within `cap`.
    pub(super) fn probes(&self, cap: Extent, draws: u64) -> impl Iterator<Item = Candidate> {
        (0..draws).filter_map(move |index| {
            let format = self.drawing_format()?;
            let values = self
                .timed
                .as_ref()
                .unwrap_or(format)
                .case(!self.seed, index, cap)
                .ok()??;
            Some(Candidate::of_values(format, values, self.ending))
        })
    }

    /// Whether a case that fits the format is not excluded, passes the validators, and is agreed.
    pub fn admits(&self, worker: &mut Worker, case: &Case, start: Start) -> Result<bool> {
        Ok(self.allows(worker, case, start)? && worker.is_agreed(case, start)?)
    }

    /// The same, without asking whether it is agreed.
    pub(crate) fn allows(&self, worker: &mut Worker, case: &Case, start: Start) -> Result<bool> {
        Ok(!self.excluded.contains(&case.input) && worker.run_validators(case, start)?.is_none())
    }
}

/// The format, interrupted at the deadline.
pub(super) fn until(format: &Format, clock: &BudgetClock, deadline: Option<Instant>) -> Format {
    let clock = clock.clone();
    format.interrupted_by(move || deadline.is_some_and(|end| clock.now() >= end))
}

/// The `index`th output of SplitMix64, started from a scrambled `seed`.
pub(crate) fn mix(seed: u64, index: u64) -> u64 {
    let scramble = |mut state: u64| {
        state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    scramble(scramble(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}
