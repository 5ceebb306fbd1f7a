//! The unchanged program that mutants are compared with. It shows that a failure is the mutant's
//! own, and how long a mutant may fairly take.
//!
//! There are three timeouts. The *full* one is the time limit with its grace. The *warm* one serves
//! all warm runs, and is a little over the program's start-up. On a test of the old suite a mutant
//! gets the warm one, and ten times the baseline's work there. A run is *light* if it is well within
//! the warm timeout. What must hold: no timeout is longer than the full one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::{Blob, Usage};
use parking_lot::Mutex;

use super::Claim;
use super::old_suite::OldSuite;
use super::pool::Tier;
use super::worker::{HardenWorker, was_stopped};
use crate::Result;
use crate::exec::{Attempt, Built, Case};
use crate::judging::with_grace;
use crate::role::first_lines;

/// The least time that a mutant gets.
const SLACK: Duration = Duration::from_millis(100);
/// A mutant is stopped when its own work takes this many times as long as the original's.
const SLOWDOWN: u32 = 10;

/// What is remembered of a cold run.
#[derive(Clone, Copy)]
pub(super) struct RunSummary {
    pub(super) verdict: Verdict,
    pub(super) usage: Usage,
    /// Whether it failed so clearly that a quieter or faster machine would agree.
    pub(super) fails_clearly: bool,
}

impl RunSummary {
    pub(super) fn of(attempt: &Attempt) -> Self {
        Self {
            verdict: attempt.decision.verdict,
            usage: attempt.run.usage,
            fails_clearly: match attempt.decision.verdict {
                Verdict::Accepted | Verdict::JudgeError => false,
                Verdict::TimeLimit => was_stopped(attempt.run.ending),
                _ => true,
            },
        }
    }
}

pub(super) struct Baseline {
    pub(super) built: Built,
    /// What is said of the program, and so of its mutants.
    pub(super) claim: Claim,
    suite: Arc<OldSuite>,
    /// Its run on each test of the suite, made when it is first needed.
    runs: Vec<Mutex<Option<RunSummary>>>,
    /// The time of its first run, which is on one of the smallest inputs.
    start_up: OnceLock<Duration>,
    /// The length of input from which runs are not light.
    heavy_from: AtomicUsize,
    /// What an input of each tier has lately cost, at the most.
    costs: Mutex<[Duration; Tier::ALL.len()]>,
}

impl Baseline {
    pub(super) fn new(built: Built, claim: Claim, suite: &Arc<OldSuite>) -> Arc<Self> {
        Arc::new(Self {
            built,
            claim,
            suite: Arc::clone(suite),
            runs: (0..suite.len()).map(|_| Mutex::default()).collect(),
            start_up: OnceLock::new(),
            heavy_from: AtomicUsize::new(32 << 10),
            costs: Mutex::new(Tier::ALL.map(Tier::assumed_cost)),
        })
    }

    /// Another build of the same program, if it works as well: it is not seen to fail the first test.
    pub(super) fn of_copy(
        &self,
        worker: &mut HardenWorker<'_>,
        built: Built,
    ) -> Result<Option<Arc<Self>>> {
        let copy = Self::new(built, self.claim, &self.suite);
        Ok(copy.passes_first_test(worker)?.then_some(copy))
    }

    /// This is also the run that times its start-up.
    pub(super) fn passes_first_test(&self, worker: &mut HardenWorker<'_>) -> Result<bool> {
        let passes = |run: RunSummary| run.verdict == Verdict::Accepted;
        Ok(self.runs.is_empty() || self.on_test(worker, 0)?.is_none_or(passes))
    }

    /// Its run on a test of the suite; `None` if the budget ended first.
    pub(super) fn on_test(
        &self,
        worker: &mut HardenWorker<'_>,
        test: usize,
    ) -> Result<Option<RunSummary>> {
        let mut known = self.runs[test].lock();
        if known.is_none() {
            let attempt = self.on_case(worker, &self.suite.case(test)?)?;
            *known = attempt.as_ref().map(RunSummary::of);
            if let Some(run) = known.filter(|run| test == 0 && run.verdict == Verdict::Accepted) {
                self.start_up.get_or_init(|| run.usage.cpu);
            }
        }
        Ok(*known)
    }

    /// Its run on any case; `None` if the budget ended first.
    pub(super) fn on_case(
        &self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
    ) -> Result<Option<Attempt>> {
        match worker.judge(&self.built, case, self.full_timeout())? {
            Some(Attempt { decision, .. }) if decision.verdict == Verdict::JudgeError => {
                let (name, input) = (&self.built.name, first_lines(&case.input));
                let subject = format!("the output of {name} for `{input}`");
                Err(worker.own.checker_failed(subject, decision.reason))
            }
            attempt => Ok(attempt),
        }
    }

    /// What a test costs, or is likely to from the one before it.
    pub(super) fn estimate(&self, test: usize) -> Duration {
        let cost = |test: usize| {
            let run = (*self.runs[test].try_lock()?)?;
            Some(run.usage.cpu.saturating_sub(self.start_up()))
        };
        let scaled = || {
            let (before, bytes) = (test.checked_sub(1)?, &self.suite.bytes);
            Some(cost(before)?.mul_f64(bytes[test] as f64 / bytes[before].max(1) as f64))
        };
        let cost = cost(test).or_else(scaled).unwrap_or_default();
        cost.min(self.full_timeout())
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

    pub(super) fn full_timeout(&self) -> Duration {
        with_grace(self.built.limits.cpu)
    }

    /// A mutant's timeout on an input that takes this program `cost`.
    pub(super) fn timeout_for(&self, cost: Duration) -> Duration {
        let work = cost.saturating_sub(self.start_up());
        (self.warm_timeout() + work * SLOWDOWN).min(self.full_timeout())
    }

    /// One timeout serves all warm runs, since a host lives only as long as its limits.
    pub(super) fn warm_timeout(&self) -> Duration {
        (SLACK + self.start_up() * 3).min(self.full_timeout())
    }

    pub(super) fn is_light(&self, cost: Duration) -> bool {
        cost < self.warm_timeout() / 2
    }

    pub(super) fn may_run_warm(&self, input: &Blob) -> bool {
        input.len() < self.heavy_from.load(Ordering::Relaxed)
    }

    pub(super) fn note_heavy(&self, input: &Blob) {
        let (program, bytes) = (&self.built.name, input.len());
        if self.heavy_from.fetch_min(bytes, Ordering::Relaxed) > bytes {
            tracing::debug!(
                program,
                bytes,
                "inputs this long now run cold: one was slow"
            );
        }
    }
}
