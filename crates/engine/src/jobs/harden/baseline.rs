//! The unchanged program that mutants are held against. It shows that a failure is the mutant's
//! own, and how long a mutant may fairly take.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::{Blob, Ending, Usage};
use parking_lot::Mutex;

use super::campaign::Campaign;
use super::pool::Tier;
use super::rig::{Case, Given, Rig, Variant};
use crate::Result;
use crate::exec::Ruled;
use crate::judging::with_grace;
use crate::role::{ProgramError, Role, first_lines};

/// The least time that a mutant gets.
const SLACK: Duration = Duration::from_millis(100);
/// A mutant is stopped when its own work takes this many times as long as the original's.
const SLOWDOWN: u32 = 10;

/// A cold run, decided.
#[derive(Clone, Copy)]
pub(super) struct RunSummary {
    pub(super) verdict: Verdict,
    pub(super) ending: Ending,
    pub(super) usage: Usage,
}

impl RunSummary {
    /// Whether it failed so clearly that a quieter or faster machine would agree.
    pub(super) fn fails_clearly(&self) -> bool {
        match self.verdict {
            Verdict::Accepted | Verdict::JudgeError => false,
            Verdict::TimeLimit => matches!(self.ending, Ending::OutOfTime | Ending::Idle),
            _ => true,
        }
    }
}

pub(super) struct Baseline {
    pub(super) variant: Variant,
    /// Its run on each test of the suite, made when it is first needed.
    attempts: Vec<Mutex<Option<RunSummary>>>,
    /// The time of its first run, which is on one of the smallest inputs.
    start_up: OnceLock<Duration>,
    /// The length of input from which runs are too slow for the warm leash.
    heavy_from: AtomicUsize,
    /// What an input of each tier has lately cost, at the most.
    costs: Mutex<[Duration; Tier::ALL.len()]>,
}

impl Baseline {
    pub(super) fn new(variant: Variant, tests: usize) -> Self {
        Self {
            variant,
            attempts: (0..tests).map(|_| Mutex::default()).collect(),
            start_up: OnceLock::new(),
            heavy_from: AtomicUsize::new(32 << 10),
            costs: Mutex::new(Tier::ALL.map(Tier::head_start)),
        }
    }

    /// Its run on a test of the suite; `None` if the budget ended first.
    pub(super) fn on_test(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        test: usize,
    ) -> Result<Option<RunSummary>> {
        let mut known = self.attempts[test].lock();
        if known.is_none() {
            *known = self.on_case(campaign, rig, &campaign.test(test)?)?;
            if let Some(attempt) =
                known.filter(|attempt| test == 0 && attempt.verdict == Verdict::Accepted)
            {
                self.start_up.get_or_init(|| attempt.usage.cpu);
            }
        }
        Ok(*known)
    }

    /// Its run on any case; `None` if the budget ended first.
    pub(super) fn on_case(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        case: &Case,
    ) -> Result<Option<RunSummary>> {
        let Some(Ruled { run, decision, .. }) =
            campaign.run_cold(rig, &self.variant, Given::Case(case), self.full_timeout())?
        else {
            return Ok(None);
        };
        if decision.verdict == Verdict::JudgeError {
            let subject = format!(
                "the output of {} for `{}`",
                self.variant.built.name,
                first_lines(&case.input)
            );
            let name = format!("of {}", campaign.problem.name);
            return Err(ProgramError::Run {
                role: Role::Checker,
                name,
                subject,
                reason: decision.reason,
            }
            .into());
        }
        Ok(Some(RunSummary {
            verdict: decision.verdict,
            ending: run.ending,
            usage: run.usage,
        }))
    }

    /// What a test costs, or is likely to from the one before it.
    pub(super) fn estimate(&self, campaign: &Campaign<'_>, test: usize) -> Duration {
        let cost = |test: usize| {
            self.attempts[test]
                .try_lock()?
                .map(|attempt| attempt.usage.cpu.saturating_sub(self.start_up()))
        };
        let scaled = || {
            let before = test.checked_sub(1)?;
            Some(cost(before)?.mul_f64(
                campaign.suite[test].bytes as f64 / campaign.suite[before].bytes.max(1) as f64,
            ))
        };
        cost(test)
            .or_else(scaled)
            .unwrap_or_default()
            .min(self.full_timeout())
    }

    pub(super) fn cost_of(&self, tier: Tier) -> Duration {
        self.costs.lock()[tier as usize]
    }

    pub(super) fn note_cost(&self, tier: Tier, took: Duration) {
        let cost = &mut self.costs.lock()[tier as usize];
        *cost = took.max(*cost - *cost / 8);
    }

    fn start_up(&self) -> Duration {
        self.start_up.get().copied().unwrap_or(SLACK)
    }

    /// The time limit, and enough more to tell a near miss from a runaway.
    pub(super) fn full_timeout(&self) -> Duration {
        with_grace(self.variant.built.limits.cpu)
    }

    /// The leash on an input that takes this program `cost`.
    pub(super) fn timeout(&self, cost: Duration) -> Duration {
        (self.warm_timeout() + cost.saturating_sub(self.start_up()) * SLOWDOWN)
            .min(self.full_timeout())
    }

    /// One leash serves all warm runs, since a host lives only as long as its limits.
    pub(super) fn warm_timeout(&self) -> Duration {
        (SLACK + self.start_up() * 3).min(self.full_timeout())
    }

    /// Whether a run that takes this program `cost` is well within the warm leash.
    pub(super) fn is_light(&self, cost: Duration) -> bool {
        cost < self.warm_timeout() / 2
    }

    pub(super) fn may_run_warm(&self, input: &Blob) -> bool {
        input.len() < self.heavy_from.load(Ordering::Relaxed)
    }

    pub(super) fn note_heavy(&self, input: &Blob) {
        self.heavy_from.fetch_min(input.len(), Ordering::Relaxed);
    }
}
