//! What the workers of a stress test share, and what their work adds up to.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_generator::Coverage;
use judge_guidance::UnseenAnswers;
use judge_problem::Problem;
use judge_runner::{Source, Timer};
use parking_lot::Mutex;

use super::answers::AnswerCounts;
use super::inspection::Inspection;
use super::largest::LargestRuns;
use super::queue::{CaseQueue, QueueState};
use super::share;
use super::stream::{CaseStream, StreamCase};
use super::worker::StressWorker;
use super::{CheckedBy, End, StressOptions, StressReport};
use crate::exec::Built;
use crate::role::Role;
use crate::search::{Counterexample, Search, SearchError, SizeCap, Solution};
use crate::{Error, Result};

/// The margin from which a run of the reference is costly.
const COSTLY: Duration = Duration::from_millis(50);

/// A failure, and the case of the stream that it came from.
pub(super) type Found = (StreamCase, Counterexample);

pub(super) struct StressRun<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) options: &'a StressOptions,
    pub(super) stream: CaseStream<'a>,
    pub(super) queue: CaseQueue,
    pub(super) cap: Mutex<SizeCap>,
    pub(super) largest_runs: Mutex<LargestRuns>,
    pub(super) inspection: Inspection,
    pub(super) checked_by: CheckedBy,
    pub(super) workers: usize,
    pub(super) started: Timer,
    pub(super) source: &'a Source,
    solution: &'a Built,
    /// The answers to look out for.
    pub(super) unseen: UnseenAnswers,
    /// Whether there is guidance that no worker has taken on yet.
    pub(super) needs_guide: AtomicBool,
    /// In a search for a number of cases, how many of them are left to guidance.
    guided_quota: u64,
    found: Mutex<Option<Found>>,
    /// The position of `found`, for a look that takes no lock.
    lowest_failure: AtomicU64,
}

impl<'a> StressRun<'a> {
    pub(super) fn new(
        search: &'a Search<'a>,
        problem: &Problem,
        (source, solution): (&'a Source, &'a Built),
        options: &'a StressOptions,
    ) -> Result<Self> {
        let most_fruitless = match (&problem.generator, &problem.validator) {
            _ if options.exhaustive => None,
            _ if !options.agreeing.is_empty() => Some(2_000),
            (Some(_), _) => Some(2_000),
            (None, Some(_)) => Some(20_000),
            (None, None) => Some(200_000),
        };
        let second = Duration::from_secs(1);
        let timeout = options.budget.map_or(second * 2, |budget| budget / 8);
        let stream = CaseStream::new(problem, options, search)?;
        // A generator may keep promises that the format cannot state, and that an edit would break.
        let can_edit = problem.format.is_some()
            && (problem.generator.is_none() || problem.validator.is_some());
        let is_guided = options.guidance && can_edit && !options.exhaustive;
        let guided_quota = options
            .cases
            .filter(|_| is_guided)
            .map_or(0, share::guided_cases);
        let quota = options
            .cases
            .map(|cases| (cases - guided_quota).max(stream.known()));
        let checked_by = CheckedBy::of(problem);
        let unseen = match (checked_by, options.total_budget) {
            (CheckedBy::Reference, None) => {
                let printable = search.engine.printable_answers(problem, source);
                UnseenAnswers::new(&printable, stream.known_answers())
            }
            _ => UnseenAnswers::default(),
        };
        let cases = quota.map_or(usize::MAX, |cases| cases as usize);
        Ok(Self {
            search,
            options,
            stream,
            checked_by,
            queue: CaseQueue::new(quota, most_fruitless),
            cap: Mutex::new(SizeCap::new(
                options.cap,
                timeout.clamp(second, second * 10),
                COSTLY,
            )),
            largest_runs: Mutex::default(),
            inspection: Inspection::new(&search.engine, solution, options),
            workers: options.workers.min(search.engine.jobs()).min(cases),
            started: search.engine.clock.timer(),
            source,
            solution,
            unseen,
            needs_guide: is_guided.into(),
            guided_quota,
            found: Mutex::default(),
            lowest_failure: AtomicU64::new(u64::MAX),
        })
    }

    /// Sandboxes for one worker.
    pub(super) fn open_solution(&self) -> Solution {
        let mut solution = Solution::new(self.search, self.solution);
        solution.worker.checks_alone = self.checked_by == CheckedBy::Checker;
        solution
            .worker
            .set_reference_timeout(self.cap.lock().reference_timeout);
        solution
    }

    pub(super) fn run(&self) -> Result<(StressReport, Option<Found>)> {
        let mut workers = self.search.engine.run_workers(self.workers, || {
            let mut worker = StressWorker::new(self);
            let outcome = worker.work();
            if outcome.is_err() {
                self.queue.close(End::Interrupted);
            }
            (worker, outcome)
        });
        let is_clean = workers
            .iter()
            .all(|(worker, outcome)| outcome.is_ok() && worker.pending.is_empty());
        if let Some((worker, outcome)) = workers.first_mut()
            && self.guided_quota > 0
            && is_clean
            && self.queue.is_open()
        {
            *outcome = worker.guide_for(self.guided_quota).and_then(|()| {
                self.queue.extend(self.guided_quota - worker.guided_cases);
                worker.work()
            });
        }
        let (mut report, mut unseen) = (StressReport::default(), self.unseen.clone());
        let mut coverage = self.search.inputs.format().map(Coverage::new);
        let (mut unfinished, mut answers) = (false, AnswerCounts::default());
        for (mut worker, outcome) in workers {
            // The budget may have cut this worker short of a failure lower than the one found.
            match outcome.and_then(|()| worker.run_pending()) {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            unfinished |= !worker.pending.is_empty();
            answers.merge(worker.answers);
            unseen.merge(&worker.unseen);
            report.cases += worker.cases;
            report.guided_cases += worker.guided_cases;
            report.cold_cases += worker.cold_cases;
            report.largest = report.largest.max(worker.largest);
            if let (Some(all), Some(own)) = (&mut coverage, &worker.coverage) {
                all.merge(own);
            }
        }
        report.checked_by = self.checked_by;
        report.answers = answers
            .variety()
            .filter(|_| self.checked_by == CheckedBy::Reference);
        let goals = coverage.iter().flat_map(Coverage::goals);
        let unreached = goals.filter(|goal| !goal.reached());
        report.unreached = unreached.map(|goal| goal.to_string()).collect();
        let (found, state) = (self.found.lock().take(), self.queue.take_state());
        let cap = self.cap.lock();
        report.capped = cap.is_lowered.then_some(cap.most);
        report.runs_alone = self.largest_runs.lock().count;
        if self.search.programs.in_role(Role::Validator).count() > 0 {
            (report.validated, report.discarded) = (state.validated, state.discarded);
        }
        if found.is_none() && state.drawn > 0 {
            report.unreached_answers = unseen.texts().map(<[u8]>::to_vec).collect();
        }
        report.end = match &found {
            Some((failed, _)) => {
                // Cases past the failure ran only because other workers had them in hand.
                report.cases = report
                    .cases
                    .min((failed.ordinal + 1).saturating_add(report.guided_cases));
                report.cold_cases = report.cold_cases.min(report.cases);
                End::Failure
            }
            None if self.search.engine.cancel.is_raised() => End::Interrupted,
            None => clean_end(
                &report,
                state,
                unfinished,
                match self.options.agreeing.is_empty() {
                    true => "the validator refused every input",
                    false => "the programs with full marks agreed on no valid input",
                },
            )?,
        };
        tracing::debug!(end = ?report.end, report.cases, report.discarded, "the search has ended");
        Ok((report, found))
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        let budget = self.options.budget;
        budget.is_some_and(|budget| self.started.elapsed() >= budget)
    }

    /// When `time` or the budget is over, whichever is first.
    pub(super) fn deadline_in(&self, time: Duration) -> Instant {
        let left = |budget: Duration| budget.saturating_sub(self.started.elapsed());
        Instant::now() + self.options.budget.map_or(time, left).min(time)
    }

    /// Whether a failure at `position` would be the one reported.
    pub(super) fn would_win(&self, position: u64) -> bool {
        position < self.lowest_failure.load(Ordering::Relaxed)
    }

    pub(super) fn offer(&self, failure: Found) {
        let (mut found, position) = (self.found.lock(), failure.0.position);
        if self.would_win(position) {
            self.lowest_failure.store(position, Ordering::Relaxed);
            *found = Some(failure);
        }
        self.queue.close(End::Failure);
    }
}

/// How a search that found nothing ended. One that checked nothing is no pass.
fn clean_end(
    report: &StressReport,
    state: QueueState,
    unfinished: bool,
    refused: &'static str,
) -> Result<End> {
    let end = match state.end.transpose()? {
        _ if unfinished => End::Budget,
        end => end.unwrap_or(End::Cases),
    };
    let why = match state.gave_up {
        Some(error) if state.validated == 0 => return Err(error),
        _ if state.drawn == 0 && state.discarded > 0 => refused,
        _ if report.cases > 0 => return Ok(end),
        _ if report.capped.is_some() => {
            "the reference is too slow for every input; narrow them with --narrow"
        }
        _ if end == End::Budget => "the budget ran out first",
        _ => "there is no input within the given bounds",
    };
    Err(SearchError::NothingChecked(why).into())
}
