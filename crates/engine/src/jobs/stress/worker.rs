//! The loop that each worker runs: claim a batch, draw its cases, and run them warm.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use judge_generator::Coverage;
use judge_guidance::UnseenAnswers;

use super::answers::AnswerCounts;
use super::guided::GuidedSearch;
use super::inspection::PassedCases;
use super::run::StressRun;
use super::stream::{Draw, StreamCase};
use super::{CheckedBy, End};
use crate::Result;
use crate::exec::{Start, is_too_large};
use crate::search::{CaseResult, Solution};

/// Batches grow until one takes about this long: long enough to hide the round trips to the hosts,
/// and short enough that little is wasted past a failure.
const BATCH_TIME: Duration = Duration::from_millis(20);
const LARGEST_BATCH: u64 = 1024;
/// A host hands back what it has after this long, so that the budget and the cap take effect.
const SLICE: Duration = Duration::from_millis(100);

/// One worker, and what it has checked.
pub(super) struct StressWorker<'r, 'a> {
    pub(super) run: &'r StressRun<'a>,
    pub(super) solution: Solution,
    pub(super) pending: VecDeque<StreamCase>,
    pub(super) coverage: Option<Coverage>,
    pub(super) answers: AnswerCounts,
    pub(super) unseen: UnseenAnswers,
    /// Whether this is the worker that guides, and its state once it has begun.
    pub(super) guides: bool,
    pub(super) guidance: Option<GuidedSearch<'a>>,
    pub(super) passed: PassedCases,
    pub(super) cases: u64,
    pub(super) guided_cases: u64,
    pub(super) cold_cases: u64,
    pub(super) largest: u64,
    pub(super) has_done_better: bool,
}

impl<'r, 'a> StressWorker<'r, 'a> {
    pub(super) fn new(run: &'r StressRun<'a>) -> Self {
        Self {
            run,
            solution: run.open_solution(),
            pending: VecDeque::new(),
            coverage: run.search.inputs.format().map(Coverage::new),
            answers: AnswerCounts::default(),
            unseen: run.unseen.clone(),
            guides: run.needs_guide.swap(false, Ordering::Relaxed),
            guidance: None,
            passed: PassedCases::default(),
            cases: 0,
            guided_cases: 0,
            cold_cases: 0,
            largest: 0,
            has_done_better: false,
        }
    }

    pub(super) fn work(&mut self) -> Result<()> {
        let StressRun { search, queue, .. } = self.run;
        let mut batch = 1;
        while self.pending.is_empty() {
            search.engine.check_cancelled()?;
            self.run_largest_if_due()?;
            if self.run.is_out_of_time() && queue.front().0 >= self.run.stream.known() {
                queue.close(End::Budget);
            }
            if self.guide_if_due()? {
                self.run.inspection.catch_up(self.run)?;
                continue;
            }
            let Some(claim) = queue.claim(batch) else {
                break;
            };
            let began = Instant::now();
            let draws = self.draw(claim.clone());
            self.pending = queue.admit(claim, draws).into();
            self.run_pending()?;
            batch = match began.elapsed() {
                took if took < BATCH_TIME => LARGEST_BATCH.min(batch * 2),
                took if took > BATCH_TIME * 4 => (batch / 2).max(1),
                _ => batch,
            };
            self.run.inspection.catch_up(self.run)?;
        }
        Ok(())
    }

    fn draw(&mut self, claim: Range<u64>) -> Vec<Result<Draw>> {
        let run = self.run;
        if run.stream.is_serial() {
            drop(run.queue.await_turn(claim.start));
        }
        let _running = run.search.machine.read();
        let cap = run.cap.lock().most;
        let mut draws = Vec::with_capacity(claim.clone().count());
        for position in claim {
            draws.push(run.stream.draw(position, cap, &mut self.solution.worker));
            if matches!(draws.last(), Some(Err(_) | Ok(Draw::End))) {
                break;
            }
        }
        draws
    }

    /// Runs its cases, except for those that the budget leaves no time for while nothing has failed.
    pub(super) fn run_pending(&mut self) -> Result<()> {
        let run = self.run;
        loop {
            let (cap, timeout) = {
                let cap = run.cap.lock();
                (cap.most, cap.reference_timeout)
            };
            let before = self.pending.len();
            self.pending
                .retain(|it| it.fits(cap) && run.would_win(it.position));
            run.queue.refund(before - self.pending.len());
            let has_failed = !run.would_win(u64::MAX - 1);
            let is_over = |next: &StreamCase| {
                next.is_drawn() && run.is_out_of_time() && !has_failed && self.cases > 0
            };
            if self.pending.front().is_none_or(is_over) {
                return Ok(());
            }
            self.solution.worker.set_reference_timeout(timeout);
            let before = self.cases;
            for result in self.run_slice()? {
                if let Some(streamed) = self.pending.pop_front() {
                    self.finish_case(streamed, result)?;
                }
            }
            run.inspection.collect(&mut self.passed);
            run.search.engine.advance(self.cases - before);
        }
    }

    /// The results of the first few pending cases.
    pub(super) fn run_slice(&mut self) -> Result<Vec<CaseResult>> {
        let _running = self.run.search.machine.read();
        let cases = self.pending.iter().map(|streamed| &streamed.case);
        let Solution {
            worker, executor, ..
        } = &mut self.solution;
        if !worker.is_plain {
            return cases
                .take(1)
                .map(|case| CaseResult::judge(&mut self.solution, case))
                .collect();
        }
        let mut jobs = Vec::with_capacity(cases.len());
        for case in cases.clone() {
            jobs.push(worker.job(&executor.built, case)?);
        }
        let outputs = executor.run_batch(&jobs, Instant::now() + SLICE)?;
        let mut answers = Vec::with_capacity(outputs.len());
        let is_answered = self.run.checked_by == CheckedBy::Reference;
        // An input that is too large lowers the cap, which may spare the reference the cases after.
        while is_answered
            && answers.len() < outputs.len()
            && !answers.last().is_some_and(is_too_large)
        {
            let rest = &jobs[answers.len()..outputs.len()];
            answers.extend(worker.run_reference_batch(rest, Instant::now() + SLICE)?);
            if self.run.is_out_of_time() {
                break;
            }
        }
        let count = if is_answered {
            answers.len()
        } else {
            outputs.len()
        };
        let (mut results, mut answers) = (Vec::with_capacity(count), answers.into_iter());
        for (case, output) in cases.zip(outputs).take(count) {
            let runs = (Some(output), answers.next());
            results.push(CaseResult::of_runs(
                &mut self.solution,
                case,
                runs,
                Start::Warm,
            )?);
        }
        Ok(results)
    }
}
