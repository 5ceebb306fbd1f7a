//! The loop that each worker runs: claim a batch, run it warm, and take each case to its end.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use judge_generator::Coverage;
use judge_guidance::UnseenAnswers;
use judge_problem::Verdict;
use judge_problem::check::CostRuling;
use judge_runner::Ending;

use super::answers::AnswerCounts;
use super::guided::Guidance;
use super::inspection::PassedCases;
use super::run::StressRun;
use super::stream::{Draw, StreamCase};
use super::{CheckedBy, End, Origin};
use crate::Result;
use crate::exec::{Decision, Start, is_too_large};
use crate::role::Role;
use crate::search::{CaseResult, Counterexample, LONGER_WAIT, Solution, is_tiny};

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
    pub(super) guidance: Option<Guidance<'a>>,
    pub(super) passed: PassedCases,
    pub(super) cases: u64,
    pub(super) guided_cases: u64,
    pub(super) cold_cases: u64,
    pub(super) largest: u64,
    has_done_better: bool,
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

    /// Takes a case from its warm result to its end: checked, failed, or too large for the reference.
    fn finish_case(&mut self, streamed: StreamCase, mut result: CaseResult) -> Result<()> {
        let run = self.run;
        if !run.would_win(streamed.position) {
            return Ok(());
        }
        if result.is_unchecked() && result.reference.is_some() {
            result = self.retry_or_cap(&streamed, result)?;
        } else if let Some(answered) = &result.reference
            && answered.ending == Ending::Exited(0)
        {
            let (cpu, spent) = (
                answered.usage.cpu,
                run.started.elapsed() * run.workers as u32,
            );
            if run
                .cap
                .lock()
                .record(&streamed.case, streamed.extent, cpu, spent)
            {
                self.lower_cap(&streamed, false)?;
            }
        }
        if self.skips_unanswerable(&streamed, &result) {
            run.queue.refund(1);
            return Ok(());
        }
        let answered = self.is_answered(&result);
        run.queue.refund(usize::from(!answered));
        self.count_and_confirm(streamed, result, answered)
    }

    /// Whether the reference failed on an input that only an inferred format vouches for.
    pub(super) fn skips_unanswerable(&self, streamed: &StreamCase, result: &CaseResult) -> bool {
        let run = self.run;
        let Some((Role::Reference, decision)) = &result.fault else {
            return false;
        };
        let skips =
            streamed.is_generated() && run.search.inputs.is_inferred() && !run.options.exhaustive;
        if skips {
            run.search.report_once("reference-fails-on-inferred-input", &streamed.case.input, |input| {
                let skipped = "inputs that the reference fails on are skipped, since the inferred format may allow too much";
                format!("{skipped}; the first was {input}: {}", decision.reason)
            });
        }
        skips
    }

    /// With no reference, no case can be too large for it.
    pub(super) fn is_answered(&self, result: &CaseResult) -> bool {
        result.answer.is_some() || self.run.checked_by.needs_no_answer()
    }

    /// Adds a case to those checked if it is `counted`, and runs it cold if it failed or is due to.
    pub(super) fn count_and_confirm(
        &mut self,
        streamed: StreamCase,
        result: CaseResult,
        counted: bool,
    ) -> Result<()> {
        let mut cold = result.is_cold();
        if counted {
            self.cases += 1;
            if self.run.inspection.is_on() {
                let passed = (&streamed.case, &result);
                (self.passed).add(&self.solution.worker, passed, !streamed.is_generated());
            }
            if let Some(answer) = &result.answer {
                self.answers.add(answer);
            }
            if let Some((answer, run)) = result
                .answer
                .as_ref()
                .zip(result.solution.as_ref())
                .filter(|_| streamed.is_generated())
            {
                self.unseen.add(answer);
                // It may spell the answer otherwise, or print prompts.
                if run.stdout[..] != answer[..] {
                    self.unseen.add(&run.stdout);
                }
            }
            self.largest = self.largest.max(streamed.extent.size);
            if let (Some(coverage), Some(values)) = (&mut self.coverage, &streamed.values) {
                coverage.add(values);
            }
        }
        self.report_if_better(&streamed, &result)?;
        if result.fault.is_some() || (streamed.also_cold && counted && !cold) {
            cold = true;
            self.confirm(streamed, result)?;
        }
        self.cold_cases += u64::from(cold && counted);
        Ok(())
    }

    /// Reports the first input on which the solution's cost is better than the reference's, cold too.
    fn report_if_better(&mut self, streamed: &StreamCase, result: &CaseResult) -> Result<()> {
        let search = self.run.search;
        let better = |result: &CaseResult| {
            let (answer, run) = (result.answer.as_ref()?, result.solution.as_ref()?);
            match search.programs.problem.rule_on_cost(answer, &run.stdout)? {
                CostRuling::Better(words) if result.fault.is_none() => Some(words),
                _ => None,
            }
        };
        if self.has_done_better || better(result).is_none() {
            return Ok(());
        }
        let _running = search.machine.read();
        if let Some(words) = better(&CaseResult::judge(&mut self.solution, &streamed.case)?) {
            self.has_done_better = true;
            search.report_once("better-than-reference", &streamed.case.input, |input| {
                format!("the solution does better than the reference on {input}: {words}; either the reference is not the best, or the output is not valid")
            });
        }
        Ok(())
    }

    /// Deals with an input that was too large for the reference. One that must be answered, or that
    /// is the first, gets more time; any other lowers the cap.
    fn retry_or_cap(
        &mut self,
        streamed: &StreamCase,
        mut result: CaseResult,
    ) -> Result<CaseResult> {
        let (run, search) = (self.run, self.run.search);
        let is_given = streamed.origin == Origin::Given;
        let must_answer = is_given || run.options.exhaustive || is_tiny(streamed.extent);
        let (timeout, is_first) = {
            let cap = run.cap.lock();
            (cap.reference_timeout, !cap.has_answers())
        };
        if must_answer || is_first {
            let timeout = if is_given {
                Duration::MAX
            } else {
                timeout * LONGER_WAIT
            };
            let _running = search.machine.read();
            result = search.rerun_waiting(&mut self.solution, &streamed.case, timeout)?;
        }
        match &result.reference {
            None => {}
            Some(answered) if !is_too_large(answered) => {
                let (cpu, mut cap) = (answered.usage.cpu, run.cap.lock());
                cap.reference_timeout = cap.reference_timeout.max(cpu * 3);
                tracing::debug!(?cpu, timeout = ?cap.reference_timeout, "the reference answered in more time");
                cap.record(&streamed.case, streamed.extent, cpu, Duration::ZERO);
            }
            Some(stopped) if must_answer && result.fault.is_none() => {
                let reason = stopped.reason.as_deref().unwrap_or("it does not finish");
                result.fault = Some((Role::Reference, Decision::new(Verdict::TimeLimit, reason)));
            }
            Some(_) => self.lower_cap(streamed, true)?,
        }
        Ok(result)
    }

    /// The cap stays locked meanwhile, so that the other workers wait and try no more slow inputs.
    fn lower_cap(&mut self, slow: &StreamCase, timed_out: bool) -> Result<()> {
        let StressRun {
            search,
            options,
            cap,
            ..
        } = self.run;
        if !slow.is_drawn() || options.exhaustive {
            tracing::debug!(origin = ?slow.origin, timed_out, "the reference is slow on an input that no cap leaves out");
            return Ok(());
        }
        let _running = search.machine.read();
        let slow = (&slow.case, slow.extent);
        cap.lock()
            .lower_below(&search.inputs, &mut self.solution.worker, slow, timed_out)
    }

    /// Runs a case again, cold, and offers it as the failure if it is one.
    pub(super) fn confirm(&mut self, streamed: StreamCase, first: CaseResult) -> Result<()> {
        let (run, search, solution) = (self.run, self.run.search, &mut self.solution);
        // Only these were let in by a warm validator.
        let is_doubtful = streamed.is_generated() || streamed.origin == Origin::Largest;
        let (case, has_failed) = (streamed.case.clone(), first.fault.is_some());
        if is_doubtful && has_failed && !search.confirm_valid(solution, &case)? {
            return Ok(());
        }
        let found = match first.kind() {
            // That the reference does not finish was already seen in a long, cold run.
            Some((role, Verdict::TimeLimit))
                if (role == Role::Reference && first.is_too_large())
                    || run.options.total_budget.is_some() =>
            {
                Some(Counterexample::new(case, first))
            }
            _ => search.reconcile(solution, case, first, &|| run.would_win(streamed.position))?,
        };
        if let Some(found) = found
            && (has_failed || !is_doubtful || search.confirm_valid(solution, &found.case)?)
        {
            run.offer((streamed, found));
        }
        Ok(())
    }
}
