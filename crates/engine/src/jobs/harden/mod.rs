//! `judge harden`: attacks a suite, and mends it.
//!
//! Every program and every mutant is a [`target`]: it runs on the suite, and if it passes, on drawn
//! inputs ([`stock`]) until one rejects it. Beside them, [`ascent`]s climb toward hard inputs. The
//! [`scheduler`] shares the budget among all of these in short turns. What they find goes into the
//! [`findings`], and to disk at once; at the end all but the fewest tests that do the job ([`cover`])
//! are taken away again.

mod baseline;
mod campaign;
mod climb;
mod conclude;
mod cover;
mod findings;
mod metric;
mod mutant_set;
mod pool;
mod program_under_test;
mod reach;
mod record_search;
mod report;
mod rig;
mod scheduler;
mod slowest;
mod target;
mod tasks;

use std::time::Duration;

use judge_problem::{Problem, Reference};
use judge_runner::Source;

use crate::{Engine, Error, Phase, Result};
use campaign::Campaign;

pub use metric::{Hardness, Metric};
pub use report::{
    HardenReport, MutantReport, MutationScore, NewTest, ProgramReport, Standing, TargetResult,
};
pub use slowest::Slowest;

/// How to harden.
#[derive(Clone, Copy, Debug)]
pub struct HardenOptions {
    /// Decides the inputs and the order of the mutants.
    pub seed: u64,
    /// How long to take in all, builds included.
    pub budget: Option<Duration>,
    /// How many inputs each program, mutant and climb gets.
    pub cases: Option<u64>,
    /// Whether to make mutants.
    pub mutate: bool,
    /// Whether to climb toward hard inputs.
    pub climb: bool,
    /// Whether to leave the problem's folder as it is.
    pub dry_run: bool,
}

/// A program to hold against the suite.
#[derive(Clone, Debug)]
pub struct ClaimedProgram {
    /// What to call it.
    pub name: String,
    /// Its source.
    pub source: Source,
    /// What is said of it.
    pub claim: Claim,
}

/// What is said of a program before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// It is right, so it is mutated, and no test should reject it.
    Right,
    /// The suite should reject it.
    Wrong,
    /// The suite should make it run out of time.
    Slow,
    /// Nothing.
    Unknown,
}

impl Engine {
    /// Adds the fewest tests that reject whatever the suite lets through: the problem's own
    /// submissions, their mutants, and `extra_programs`. An interruption is no error: what was found is
    /// kept, and the report says so.
    pub fn harden(
        &self,
        problem: &Problem,
        extra_programs: Vec<ClaimedProgram>,
        options: HardenOptions,
    ) -> Result<HardenReport> {
        problem.require_reference()?;
        if problem.format.is_none()
            && problem.generator.is_none()
            && problem.groups.iter().all(|group| group.generator.is_none())
        {
            return Err(judge_problem::ProblemError::NoInputs.into());
        }
        problem.refuse_side_inputs()?;
        if !options.dry_run {
            problem.writable_folder()?;
        }
        let mut entrants = self.own_programs(problem)?;
        entrants.extend(extra_programs);
        self.begin(Phase::Building, None);
        let tests = campaign::old_suite(self, problem)?;
        let campaign = Campaign::new(self, problem, &tests, entrants, options)?;
        let ended = tasks::run(&campaign).and_then(|()| campaign.confirm_choice());
        let report = campaign.conclude()?;
        match ended {
            Ok(()) | Err(Error::Interrupted) => Ok(report),
            Err(error) => Err(error),
        }
    }

    /// The submissions, and the reference if it is a program that is not among them.
    fn own_programs(&self, problem: &Problem) -> Result<Vec<ClaimedProgram>> {
        let mut entrants = Vec::new();
        for submission in problem.submissions(self.runner.languages())? {
            let claim = match &submission.expectation {
                expected if expected.is_correct() => Claim::Right,
                expected if expected.is_too_slow() => Claim::Slow,
                expected if expected.is_wrong() => Claim::Wrong,
                _ => Claim::Unknown,
            };
            match submission.unrunnable {
                Some(reason) => self.warn(format!("{} was not run: {reason}", submission.name)),
                None => entrants.push(ClaimedProgram {
                    name: submission.name,
                    source: submission.source,
                    claim,
                }),
            }
        }
        // A reference beside accepted submissions may be a brute force that no limit binds.
        if let Some(Reference::Program(path)) = &problem.reference
            && entrants.iter().all(|entrant| entrant.claim != Claim::Right)
        {
            let name = judge_problem::files::relative_name(path, problem.require_folder()?);
            entrants.insert(
                0,
                ClaimedProgram {
                    name,
                    source: self.own_source(path, &[]),
                    claim: Claim::Right,
                },
            );
        }
        Ok(entrants)
    }
}
