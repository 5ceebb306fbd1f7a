//! The search loop that each worker runs.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_generator::Coverage;
use judge_runner::{Ending, Job};
use parking_lot::{Mutex, RwLock};

use super::confirm::Found;
use super::dealer::{Dealer, Dealt, Tally};
use super::pace::{self, Cause, Pace};
use super::panel::{Panel, Rig};
use super::supply::{Case, Draw, Supply};
use super::trial::{Trial, is_outgrown};
use super::{Disagreement, End, Origin, StressError, StressOptions, StressReport};
use crate::problem::Problem;
use crate::program::{Role, Start};
use crate::verdict::{Decision, Verdict};
use crate::{Engine, Error, Result};

/// Batches grow until one takes about this long: long enough to hide the round trips to the hosts,
/// and short enough that little is wasted past a failure.
const BATCH_TIME: Duration = Duration::from_millis(20);
const LARGEST_BATCH: u64 = 1024;
/// A host hands back what it has after this long, so that the budget and the cap take effect.
const SLICE: Duration = Duration::from_millis(100);

/// What the workers share.
pub(super) struct Search<'a> {
    pub(super) engine: &'a Engine,
    pub(super) panel: &'a Panel,
    pub(super) options: &'a StressOptions,
    pub(super) supply: Supply<'a>,
    pub(super) pace: Mutex<Pace>,
    /// Held for reading while programs run, and for writing to time one alone.
    pub(super) machine: RwLock<()>,
    pub(super) disagreements: Mutex<Vec<Disagreement>>,
    dealer: Dealer,
    found: Mutex<Option<Found>>,
    /// The position of `found`, for a look that takes no lock.
    lowest_failure: AtomicU64,
    workers: usize,
    pub(super) started: Instant,
}

/// One worker, and what it has checked.
struct Worker<'s, 'a> {
    search: &'s Search<'a>,
    rig: Rig,
    queue: VecDeque<Dealt>,
    coverage: Option<Coverage>,
    cases: u64,
    cold_cases: u64,
    largest: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        panel: &'a Panel,
        options: &'a StressOptions,
    ) -> Result<Self> {
        let most_dry = match (&problem.generator, &problem.validator) {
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
            dealer: Dealer::new(options.cases, most_dry),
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
                self.dealer.close(End::Interrupted);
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
            unfinished |= !worker.queue.is_empty();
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
            self.dealer.take_tally(),
            found.as_ref(),
            unfinished,
        )?;
        Ok((report, found))
    }

    /// Says how the search ended. One that checked nothing is no pass.
    fn close(
        &self,
        report: &mut StressReport,
        tally: Tally,
        found: Option<&Found>,
        unfinished: bool,
    ) -> Result<()> {
        let pace = self.pace.lock();
        report.held = pace.is_held.then_some(pace.cap);
        report.runs_alone = pace.runs_alone;
        if self.panel.modes().contains_key(&Role::Validator) {
            (report.validated, report.discarded) = (tally.validated, tally.discarded);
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
        report.end = match tally.end.transpose()? {
            _ if unfinished => End::Budget,
            Some(End::Proved) if pace.is_held || pace.cap != judge_generator::Extent::MAX => {
                End::Dry
            }
            end => end.unwrap_or(End::Cases),
        };
        let why = match tally.gave_up {
            Some(error) if tally.validated == 0 => return Err(error),
            _ if tally.drawn == 0 && tally.discarded > 0 => "the validator refused every input",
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

    pub(super) fn take_disagreements(&self) -> Vec<Disagreement> {
        std::mem::take(&mut self.disagreements.lock())
    }

    /// Whether a failure at `position` would be the one reported.
    pub(super) fn would_win(&self, position: u64) -> bool {
        position < self.lowest_failure.load(Ordering::Relaxed)
    }

    fn offer(&self, failure: Found) {
        let mut found = self.found.lock();
        if self.would_win(failure.case.position) {
            self.lowest_failure
                .store(failure.case.position, Ordering::Relaxed);
            *found = Some(failure);
        }
        self.dealer.close(End::Failure);
    }
}

impl<'s, 'a> Worker<'s, 'a> {
    fn new(search: &'s Search<'a>) -> Self {
        Self {
            search,
            rig: search.panel.rig(),
            queue: VecDeque::new(),
            coverage: search.supply.format().map(Coverage::new),
            cases: 0,
            cold_cases: 0,
            largest: 0,
        }
    }

    fn work(&mut self) -> Result<()> {
        let Search { engine, dealer, .. } = self.search;
        let mut batch = 1;
        while self.queue.is_empty() {
            engine.carry_on()?;
            self.run_alone_if_due()?;
            if self.search.is_out_of_time() {
                dealer.close(End::Budget);
            }
            let Some(claim) = dealer.claim(batch) else {
                break;
            };
            let began = Instant::now();
            let draws = self.draw(claim.clone());
            self.queue = dealer.admit(claim, draws).into();
            self.drain()?;
            batch = match began.elapsed() {
                took if took < BATCH_TIME => LARGEST_BATCH.min(batch * 2),
                took if took > BATCH_TIME * 4 => (batch / 2).max(1),
                _ => batch,
            };
        }
        Ok(())
    }

    fn draw(&mut self, claim: std::ops::Range<u64>) -> Vec<Result<Draw>> {
        let Search {
            supply,
            dealer,
            pace,
            machine,
            ..
        } = self.search;
        if supply.is_serial() {
            drop(dealer.await_turn(claim.start));
        }
        let _running = machine.read();
        let cap = pace.lock().cap;
        let mut draws = Vec::with_capacity(claim.clone().count());
        for position in claim {
            draws.push(supply.draw(position, cap, &mut self.rig));
            if matches!(draws.last(), Some(Err(_) | Ok(Draw::End))) {
                break;
            }
        }
        draws
    }

    /// Runs the queue, except for what the budget leaves no time for while nothing has failed.
    fn drain(&mut self) -> Result<()> {
        let search = self.search;
        loop {
            let (cap, patience) = {
                let pace = search.pace.lock();
                (pace.cap, pace.patience)
            };
            let before = self.queue.len();
            self.queue
                .retain(|dealt| dealt.case.fits(cap) && search.would_win(dealt.case.position));
            search.dealer.refund(before - self.queue.len());
            let has_failed = !search.would_win(u64::MAX - 1);
            if self.queue.is_empty() || (search.is_out_of_time() && !has_failed && self.cases > 0) {
                return Ok(());
            }
            self.rig.stop_reference_after(patience);
            let trials = self.run_slice()?;
            let before = self.cases;
            for trial in trials {
                if let Some(dealt) = self.queue.pop_front() {
                    self.settle(dealt, trial)?;
                }
            }
            search.engine.advance(self.cases - before);
        }
    }

    /// The trials of the first few cases of the queue.
    fn run_slice(&mut self) -> Result<Vec<Trial>> {
        let _running = self.search.machine.read();
        let (Some(reference), true) = (&mut self.rig.reference, self.rig.plain) else {
            let first = self.queue.iter().take(1);
            return first
                .map(|dealt| self.rig.trial(&dealt.case.question, Start::Cold))
                .collect();
        };
        let job = |dealt: &Dealt| Job {
            input: dealt.case.question.input.clone(),
            ..Job::default()
        };
        let jobs: Vec<Job> = self.queue.iter().map(job).collect();
        let outputs = self.rig.solution.run_some(&jobs, Instant::now() + SLICE)?;
        let mut answers = Vec::with_capacity(outputs.len());
        // A reference that is outgrown lowers the cap, which may spare it the cases after.
        while answers.len() < outputs.len() && !answers.last().is_some_and(is_outgrown) {
            let rest = &jobs[answers.len()..outputs.len()];
            answers.extend(reference.run_some(rest, Instant::now() + SLICE)?);
            if self.search.is_out_of_time() {
                break;
            }
        }
        let runs = self.queue.iter().zip(outputs.into_iter().zip(answers));
        runs.map(|(dealt, (output, answer))| {
            self.rig
                .assess(&dealt.case.question, output, Some(answer), Start::Warm)
        })
        .collect()
    }

    /// Takes a case from its warm trial to its end: checked, failed, or too large for the reference.
    fn settle(&mut self, Dealt { case, ordinal }: Dealt, mut trial: Trial) -> Result<()> {
        let search = self.search;
        if !search.would_win(case.position) {
            return Ok(());
        }
        let mut cold = self.rig.ran_cold();
        if trial.fault.is_none() && trial.answer.is_none() {
            trial = self.try_patiently(&case, trial)?;
        } else if let Some(run) = trial
            .reference
            .as_ref()
            .filter(|run| run.ending == Ending::Exited(0))
        {
            let spent = search.started.elapsed() * search.workers as u32;
            if search.pace.lock().record(case.extent, run.usage.cpu, spent) && self.may_hold(&case)
            {
                self.hold_below(&case, false)?;
            }
        }
        let answered = trial.answer.is_some();
        if answered {
            self.cases += 1;
            self.largest = self.largest.max(case.extent.size);
            if let (Some(coverage), Some(tree)) = (&mut self.coverage, &case.tree) {
                coverage.add(tree);
            }
        } else {
            search.dealer.refund(1);
        }
        if trial.fault.is_some() || (case.also_cold && answered && !cold) {
            cold = true;
            if let Some(found) = search.confirm(&mut self.rig, case, ordinal, trial)? {
                search.offer(found);
            }
        }
        self.cold_cases += u64::from(cold && answered);
        Ok(())
    }

    fn may_hold(&self, case: &Case) -> bool {
        matches!(case.origin, Origin::Drawn(_)) && !self.search.options.exhaustive
    }

    /// Deals with an input that outgrew the reference. One that must be answered, or that is the
    /// first, gets more time; any other lowers the cap.
    fn try_patiently(&mut self, case: &Case, mut trial: Trial) -> Result<Trial> {
        let search = self.search;
        let is_owed =
            case.origin == Origin::Given || search.options.exhaustive || pace::is_tiny(case.extent);
        let (patience, is_first) = {
            let pace = search.pace.lock();
            (pace.patience, !pace.has_answers())
        };
        if is_owed || is_first {
            self.rig
                .stop_reference_after(if case.origin == Origin::Given {
                    Duration::MAX
                } else {
                    patience * 8
                });
            trial = self.rig.trial(&case.question, Start::Cold)?;
            self.rig.stop_reference_after(patience);
        }
        let Some(run) = &trial.reference else {
            return Ok(trial);
        };
        if !is_outgrown(run) {
            let mut pace = search.pace.lock();
            pace.patience = pace.patience.max(run.usage.cpu * 3);
            pace.record(case.extent, run.usage.cpu, Duration::ZERO);
        } else if is_owed && trial.fault.is_none() {
            let reason = run.reason.as_deref().unwrap_or("it does not finish");
            trial.fault = Some((Role::Reference, Decision::new(Verdict::TimeLimit, reason)));
        } else if self.may_hold(case) {
            self.hold_below(case, true)?;
        }
        Ok(trial)
    }

    fn hold_below(&mut self, slow: &Case, timed_out: bool) -> Result<()> {
        let Search { pace, supply, .. } = self.search;
        let (cap, known) = {
            let pace = pace.lock();
            (pace.cap, pace.cause(slow.extent))
        };
        if !slow.fits(cap) {
            return Ok(());
        }
        let mut cause = known.unwrap_or(Cause::Size);
        if known.is_none()
            && let Some(twin) =
                supply.twin(slow.extent, pace::twin_cap(slow.extent), &mut self.rig)?
            && let Some(reference) = self.rig.plain_reference()
        {
            let run = reference.run_on(&twin, Start::Warm)?;
            if !is_outgrown(&run) && !pace.lock().is_costly(run.usage.cpu) {
                cause = Cause::Magnitude;
            }
        }
        pace.lock().hold_below(slow.extent, cause, timed_out);
        Ok(())
    }

    fn run_alone_if_due(&mut self) -> Result<()> {
        let search = self.search;
        let began = search.started.elapsed();
        let (position, ordinal) = search.dealer.front();
        let due = search
            .would_win(position)
            .then(|| search.pace.lock().begin_alone(began));
        let Some(index) = due.flatten() else {
            return Ok(());
        };
        let case = search.supply.largest(index, position, &mut self.rig)?;
        let ran = case.is_some();
        if let Some(case) = case {
            let trial = {
                let _running = search.machine.read();
                self.rig.trial(&case.question, Start::Cold)?
            };
            if trial.fault.is_some()
                && let Some(found) = search.confirm(&mut self.rig, case, ordinal, trial)?
            {
                search.offer(found);
            }
        }
        let now = search.started.elapsed();
        search.pace.lock().end_alone(now, now - began, ran);
        Ok(())
    }
}
