//! What a stress test yields.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_generator::Extent;
use judge_problem::Problem;
use judge_runner::{Blob, CompileError, Mode};
use serde::Serialize;

use super::{AnswerVariety, LineCoverage, UndefinedSearch};
use crate::exec::Failure;
use crate::role::Role;
use crate::search::{Flakiness, Shrinking, WarmMismatch};

/// What was searched, and what was found.
#[derive(Debug, Default)]
pub struct StressReport {
    /// Why the search stopped.
    pub end: End,
    /// What ruled on the outputs.
    pub checked_by: CheckedBy,
    /// How varied the answers were, if any output was checked against one.
    pub answers: Option<AnswerVariety>,
    /// Distinct inputs on which the solution ran and was decided.
    pub cases: u64,
    /// How many of those ran in processes of their own.
    pub cold_cases: u64,
    /// How many of them guidance made.
    pub guided_cases: u64,
    /// The answers that the sources or the examples have, and that no generated case gave.
    pub unreached_answers: Vec<Vec<u8>>,
    /// The time of the search, without the builds and the shrinking.
    pub elapsed: Duration,
    /// The time of the search and the shrinking.
    pub total: Duration,
    /// The size of the largest checked input.
    pub largest: u64,
    /// The bounds and branches of the format that no checked input reached.
    pub unreached: Vec<String>,
    /// The lines of the solution that never ran, if that was measured.
    pub lines: Option<LineCoverage>,
    /// Why they were not measured, in a language and a problem that allow it.
    pub lines_obstacle: Option<&'static str>,
    /// How far the search for undefined behaviour got, if there was one.
    pub undefined: Option<UndefinedSearch>,
    /// Where the inputs were capped because the reference is slow beyond it.
    pub capped: Option<Extent>,
    /// How often the solution ran alone on a largest input, for crashes and time.
    pub runs_alone: u64,
    /// How many inputs the validator was shown.
    pub validated: u64,
    /// How many of those it refused.
    pub discarded: u64,
    /// The mode that each program ended in.
    pub modes: BTreeMap<Role, Mode>,
    /// The warm runs that a cold run contradicted.
    pub disagreements: Vec<WarmMismatch>,
    /// The failure, if there is one.
    pub finding: Option<Finding>,
}

impl StressReport {
    pub(super) fn unbuilt(error: &CompileError) -> Self {
        let finding = Finding {
            culprit: Role::Solution,
            failure: Failure::unbuilt(error),
            input: Blob::default(),
            answer: None,
            origin: Origin::Build,
            repeatable: true,
            original_tokens: 0,
            shrinking: Shrinking::Impossible,
            shrink_runs: 0,
            flakiness: None,
        };
        Self {
            finding: Some(finding),
            end: End::Failure,
            ..Self::default()
        }
    }
}

/// What rules on the outputs for drawn inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckedBy {
    /// The problem's check, against the reference's answer.
    #[default]
    Reference,
    /// The interactor.
    Interactor,
    /// A checker, with no answer.
    Checker,
    /// Nothing: only crashes and limits are looked for.
    Nothing,
}

impl CheckedBy {
    pub(super) fn needs_no_answer(self) -> bool {
        matches!(self, Self::Checker | Self::Nothing)
    }

    pub(super) fn of(problem: &Problem) -> Self {
        match (&problem.interactor, &problem.reference) {
            (Some(_), _) => Self::Interactor,
            (None, Some(_)) => Self::Reference,
            (None, None) if problem.check.allows_many() => Self::Checker,
            (None, None) => Self::Nothing,
        }
    }
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// A program failed.
    Failure,
    /// The time ran out.
    Budget,
    /// The number of cases was reached.
    #[default]
    Cases,
    /// Nothing but repeats came any more.
    Dry,
    /// Every input of the format was checked.
    Proved,
    /// The user asked to stop.
    Interrupted,
}

/// A failure, confirmed by a cold run.
#[derive(Debug)]
pub struct Finding {
    /// The program that failed. For any but the solution, nothing is known of the solution.
    pub culprit: Role,
    /// The evidence.
    pub failure: Failure,
    /// The whole input.
    pub input: Blob,
    /// The reference's whole answer, if it gave one.
    pub answer: Option<Blob>,
    /// Where the input came from, before it was shrunk.
    pub origin: Origin,
    /// Whether a search with the same seed, and the same cap, comes to this input.
    pub repeatable: bool,
    /// How many tokens it had then.
    pub original_tokens: usize,
    /// How far the shrinking got.
    pub shrinking: Shrinking,
    /// How many smaller inputs were run.
    pub shrink_runs: u64,
    /// Set if the same input also passes.
    pub flakiness: Option<Flakiness>,
}

/// Where a case came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nowhere: the solution does not build.
    Build,
    /// The user gave it.
    Given,
    /// The problem's test of this name.
    Test(String),
    /// The format or the generator, at this index.
    Drawn(u64),
    /// Guidance, by editing an earlier input.
    Guided,
    /// One of the format's largest inputs, on which the solution ran alone.
    Largest,
}
