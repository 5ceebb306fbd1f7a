//! Stress testing: tries inputs against the reference until one fails, then shrinks it.
//!
//! The cases form one stream: the given input, the saved counterexamples, the examples, and then
//! whatever the format or the generator makes ([`supply`]). Workers take consecutive stretches of
//! it ([`queue`]), run them warm ([`worker`]), and confirm what looks wrong cold ([`confirm`]).
//! The failure at the lowest position wins, so the result does not depend on the number of workers.

mod confirm;
mod holding;
mod input_set;
mod pace;
mod panel;
mod queue;
mod report;
mod save;
mod search;
mod seen;
mod shrink;
mod supply;
mod trial;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_generator::Extent;
use judge_problem::{Fault, Problem};
use judge_runner::Source;

use crate::exec::Start;
use crate::{Engine, Phase, Result};
use panel::Panel;
use search::Search;

pub use input_set::InputSet;
pub use report::{End, Finding, Flakiness, Origin, Shrinking, StressReport, WarmMismatch};
pub use save::keep_input;
pub(crate) use supply::mix;
pub(crate) use trial::is_outgrown;

/// How to search.
#[derive(Clone, Debug)]
pub struct StressOptions {
    /// Decides every case.
    pub seed: u64,
    /// How long to search, not counting the builds and the shrinking.
    pub budget: Option<Duration>,
    /// How many distinct cases to check.
    pub cases: Option<u64>,
    /// How long to shrink a failure.
    pub shrink_budget: Duration,
    /// An input to try before any other.
    pub input: Option<PathBuf>,
    /// Whether the problem's saved counterexamples and examples run before the drawn cases.
    pub examples: bool,
    /// Drawn cases past this are skipped.
    pub cap: Extent,
    /// Whether every run gets a process of its own.
    pub cold: bool,
    /// Whether to try every input of the format, smallest first, in place of drawing them.
    pub exhaustive: bool,
    /// How many workers to use, at most.
    pub workers: usize,
    /// Inputs that are never drawn, and that nothing is shrunk to.
    pub shunned: Arc<InputSet>,
    /// The time for the search and the shrinking together. With it no run may take long, a timeout
    /// is neither confirmed nor shrunk, and flakiness is not looked for.
    pub hurry: Option<Duration>,
}

impl StressOptions {
    /// The usual search: ten seconds, on every worker.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            budget: Some(Duration::from_secs(10)),
            cases: None,
            shrink_budget: Duration::from_secs(60),
            input: None,
            examples: true,
            cap: Extent::MAX,
            cold: false,
            exhaustive: false,
            workers: usize::MAX,
            shunned: Arc::default(),
            hurry: None,
        }
    }

    /// No search: only shrinks the failure on this input.
    pub fn shrinking(input: PathBuf) -> Self {
        Self {
            budget: None,
            cases: Some(1),
            input: Some(input),
            examples: false,
            ..Self::new(0)
        }
    }

    fn start(&self) -> Start {
        if self.cold || self.exhaustive {
            Start::Cold
        } else {
            Start::Warm
        }
    }
}

/// Why a stress test could not go on.
#[derive(Debug, thiserror::Error)]
pub enum StressError {
    /// The input given is not one of the problem's.
    #[error("{} is not a valid input: {reason}", path.display())]
    InvalidInput {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The format has inputs that cannot be listed.
    #[error("cannot try every input: {0}")]
    Enumeration(#[from] judge_generator::EnumerateError),
    /// The generator and the format disagree.
    #[error(
        "given the seed {seed}, the generator printed an input that does not fit the format: {reason}"
    )]
    Misfit {
        /// The generator's argument.
        seed: u64,
        /// Where it does not fit.
        reason: String,
    },
    /// Nothing was checked, so nothing can be said.
    #[error("no case was checked: {0}")]
    NothingChecked(String),
}

impl crate::JobError for StressError {
    fn fault(&self) -> Fault {
        match self {
            Self::InvalidInput { .. } | Self::Enumeration(_) => Fault::User,
            Self::Misfit { .. } | Self::NothingChecked(_) => Fault::Judge,
        }
    }
}

impl Engine {
    /// Searches for an input on which `source` fails, and shrinks it. An interruption during the
    /// search or the shrinking is no error: the report holds the best so far.
    pub fn stress(
        &self,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<StressReport> {
        if problem.interactor.is_none() {
            problem.require_reference()?;
        }
        problem.refuse_side_inputs()?;
        if options.exhaustive {
            problem.require_format()?;
        } else if problem.format.is_none() && problem.generator.is_none() && options.input.is_none()
        {
            return Err(judge_problem::ProblemError::NoInputs.into());
        }
        self.begin(Phase::Building, None);
        let panel = match Panel::build(self, problem, source, options)? {
            Ok(panel) => panel,
            Err(error) => return Ok(StressReport::unbuilt(&error)),
        };
        self.begin(Phase::Searching, options.cases);
        let search = Search::new(self, problem, &panel, options)?;
        let started = Instant::now();
        let (mut report, found) = search.run()?;
        report.elapsed = started.elapsed();
        if let Some(found) = found {
            report.finding = Some(shrink::conclude(&search, found)?);
        }
        if self.cancel.is_raised() {
            report.end = End::Interrupted;
        }
        report.total = started.elapsed();
        report.modes = panel.modes();
        report.disagreements = search.take_disagreements();
        Ok(report)
    }
}
