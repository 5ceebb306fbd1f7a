//! What a stress test yields.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_generator::Extent;
use judge_runner::{Blob, CompileError, Mode};
use serde::Serialize;

use crate::exec::{Excerpt, Failure};
use crate::role::Role;

/// What was searched, and what was found.
#[derive(Debug)]
pub struct StressReport {
    /// Why the search stopped.
    pub end: End,
    /// Distinct inputs on which both programs ran and the outputs were checked.
    pub cases: u64,
    /// How many of those ran in processes of their own.
    pub cold_cases: u64,
    /// The time of the search, without the builds and the shrinking.
    pub elapsed: Duration,
    /// The time of the search and the shrinking.
    pub total: Duration,
    /// The size of the largest checked input.
    pub largest: u64,
    /// The bounds and branches of the format that no checked input reached.
    pub unreached: Vec<String>,
    /// Where the inputs were held because the reference is slow beyond it.
    pub held: Option<Extent>,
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
    pub(super) fn empty(end: End) -> Self {
        Self {
            end,
            cases: 0,
            cold_cases: 0,
            elapsed: Duration::ZERO,
            total: Duration::ZERO,
            largest: 0,
            unreached: Vec::new(),
            held: None,
            runs_alone: 0,
            validated: 0,
            discarded: 0,
            modes: BTreeMap::new(),
            disagreements: Vec::new(),
            finding: None,
        }
    }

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
            ..Self::empty(End::Failure)
        }
    }
}

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// A program failed.
    Failure,
    /// The time ran out.
    Budget,
    /// The number of cases was reached.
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
    /// Whether a search with the same seed, and held at the same cap, comes to this input.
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
    /// One of the format's largest inputs, on which the solution ran alone.
    Largest,
}

/// How far the shrinking got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shrinking {
    /// No smaller input that was tried fails in the same way.
    Complete,
    /// Its time ran out, or it was interrupted.
    Partial,
    /// There is no format, so this is the smallest failure that the generator made.
    Sifted,
    /// It was not tried.
    Impossible,
}

/// How often a flaky program failed on one input.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Flakiness {
    /// Cold runs.
    pub runs: u32,
    /// How many of them failed in the way shown.
    pub failures: u32,
}

/// A warm run that a cold run of the same input contradicted.
#[derive(Clone, Debug)]
pub struct WarmMismatch {
    /// The program whose runs differ.
    pub role: Role,
    /// The mode that it lost.
    pub mode: Mode,
    /// The input.
    pub input: Excerpt,
}
