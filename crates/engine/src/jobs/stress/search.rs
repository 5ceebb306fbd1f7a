//! What the workers of a search share, and what their work adds up to.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use judge_generator::Coverage;
use judge_problem::Problem;
use parking_lot::{Mutex, RwLock};

use super::confirm::Found;
use super::pace::Pace;
use super::panel::Panel;
use super::queue::{CaseQueue, QueueState};
use super::supply::Supply;
use super::worker::Worker;
use super::{End, StressError, StressOptions, StressReport, WarmMismatch};
use crate::role::Role;
use crate::{Engine, Error, Result};

/// What the workers share.
pub(super) struct Search<'a> {
    pub(super) engine: &'a Engine,
    pub(super) panel: &'a Panel,
    pub(super) options: &'a StressOptions,
    pub(super) supply: Supply<'a>,
    pub(super) pace: Mutex<Pace>,
    /// Held for reading while programs run, and for writing to time one alone. Taken before `pace`.
    pub(super) machine: RwLock<()>,
    pub(super) disagreements: Mutex<Vec<WarmMismatch>>,
    pub(super) queue: CaseQueue,
    found: Mutex<Option<Found>>,
    /// The position of `found`, for a look that takes no lock.
    lowest_failure: AtomicU64,
    pub(super) workers: usize,
    pub(super) started: Instant,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        panel: &'a Panel,
        options: &'a StressOptions,
    ) -> Result<Self> {
        let most_fruitless = match (&problem.generator, &problem.validator) {
            _ if options.exhaustive => None,
            (Some(_), _) => Some(2_000),
            (None, Some(_)) => Some(20_000),
            (None, None) => Some(200_000),
        };
        let workers = options.workers.min(engine.jobs());
        Ok(Self {
            engine,
            panel,
            options,
            supply: Supply::new(problem, options, &mut panel.rig())?,
            pace: Mutex::new(Pace::new(options.cap, options.budget)),
            machine: RwLock::new(()),
            disagreements: Mutex::default(),
            queue: CaseQueue::new(options.cases, most_fruitless),
            found: Mutex::default(),
            lowest_failure: AtomicU64::new(u64::MAX),
            workers: options
                .cases
                .map_or(workers, |cases| workers.min(cases as usize)),
            started: Instant::now(),
        })
    }

    pub(super) fn run(&self) -> Result<(StressReport, Option<Found>)> {
        let mut workers = self.engine.lanes(self.workers, || {
            let mut worker = Worker::new(self);
            let outcome = worker.work();
            if outcome.is_err() {
                self.queue.close(End::Interrupted);
            }
            (worker, outcome)
        });
        let mut report = StressReport::empty(End::Cases);
        let mut coverage = self.supply.format().map(Coverage::new);
        let mut unfinished = false;
        for (mut worker, outcome) in workers.drain(..) {
            // The budget may have cut this worker short of a failure lower than the one found.
            match outcome.and_then(|()| worker.drain()) {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            unfinished |= !worker.pending.is_empty();
            report.cases += worker.cases;
            report.cold_cases += worker.cold_cases;
            report.largest = report.largest.max(worker.largest);
            if let (Some(all), Some(own)) = (&mut coverage, &worker.coverage) {
                all.merge(own);
            }
        }
        let goals = coverage.iter().flat_map(Coverage::goals);
        report.unreached = goals
            .filter(|goal| !goal.reached())
            .map(|goal| goal.to_string())
            .collect();
        let found = self.found.lock().take();
        self.close(
            &mut report,
            self.queue.take_state(),
            found.as_ref(),
            unfinished,
        )?;
        Ok((report, found))
    }

    /// Says how the search ended. One that checked nothing is no pass.
    fn close(
        &self,
        report: &mut StressReport,
        state: QueueState,
        found: Option<&Found>,
        unfinished: bool,
    ) -> Result<()> {
        let pace = self.pace.lock();
        report.held = pace.is_held.then_some(pace.cap);
        report.runs_alone = pace.runs_alone;
        if self.panel.modes().contains_key(&Role::Validator) {
            (report.validated, report.discarded) = (state.validated, state.discarded);
        }
        if let Some(found) = found {
            // Cases past the failure ran only because other workers had them in hand.
            report.cases = report.cases.min(found.ordinal + 1);
            report.cold_cases = report.cold_cases.min(report.cases);
            report.end = End::Failure;
            return Ok(());
        }
        if self.engine.cancel.is_raised() {
            report.end = End::Interrupted;
            return Ok(());
        }
        report.end = match state.end.transpose()? {
            _ if unfinished => End::Budget,
            end => end.unwrap_or(End::Cases),
        };
        let why = match state.gave_up {
            Some(error) if state.validated == 0 => return Err(error),
            _ if state.drawn == 0 && state.discarded > 0 => "the validator refused every input",
            _ if report.cases > 0 => return Ok(()),
            _ if pace.is_held => {
                "the reference is too slow for every input; narrow them with --narrow"
            }
            _ if report.end == End::Budget => "the budget ran out first",
            _ => "there is no input within the given bounds",
        };
        Err(StressError::NothingChecked(why.into()).into())
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.options
            .budget
            .is_some_and(|budget| self.started.elapsed() >= budget)
    }

    pub(super) fn take_disagreements(&self) -> Vec<WarmMismatch> {
        std::mem::take(&mut self.disagreements.lock())
    }

    /// Whether a failure at `position` would be the one reported.
    pub(super) fn would_win(&self, position: u64) -> bool {
        position < self.lowest_failure.load(Ordering::Relaxed)
    }

    pub(super) fn offer(&self, failure: Found) {
        let mut found = self.found.lock();
        if self.would_win(failure.case.position) {
            self.lowest_failure
                .store(failure.case.position, Ordering::Relaxed);
            *found = Some(failure);
        }
        self.queue.close(End::Failure);
    }
}
