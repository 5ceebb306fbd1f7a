//! One program or mutant, and what it takes for an input to reject it.
//!
//! What must hold: an input *rejects* a program only if a cold run under the true limits fails
//! clearly, and a mutant only if its baseline also passes.

use std::sync::Arc;
use std::time::Duration;

use judge_analysis::mutant::PYTHON_REFUSAL;
use judge_problem::Verdict;
use judge_runner::{Blob, Ending, Mode, Source};

use super::baseline::{Baseline, RunSummary};
use super::findings::{Findings, TargetId};
use super::worker::{HardenWorker, was_stopped};
use crate::Result;
use crate::exec::{Attempt, Built, Case, Start, Worker};
use crate::role::{Role, describe_input};
use crate::search::{Counterexample, Shrinker, Subject};

/// How long a mutant's failure is shrunk, and a program's.
const MUTANT_SHRINK: Duration = Duration::from_millis(700);
const PROGRAM_SHRINK: Duration = Duration::from_secs(3);
/// Mutants that run out the true limits may take one part in this many of the budget. After that,
/// a run on a long input gets one part in the second number, and shows no timeout.
const TIMEOUTS_SHARE: u32 = 3;
const LONG_RUN_SHARE: u32 = 30;
const MOST_FALSE_ALARMS: u32 = 3;

#[derive(Clone)]
pub(super) struct ProgramUnderTest {
    pub(super) id: TargetId,
    pub(super) built: Built,
    /// A program is its own baseline.
    pub(super) baseline: Arc<Baseline>,
    /// Whether it was stopped on a short input, because the budget could not wait for the limit.
    pub(super) stalled: bool,
    /// Its source, while it is built only for cold runs. Most never get as far as a search.
    cold_source: Option<Source>,
    false_alarms: u32,
}

impl ProgramUnderTest {
    pub(super) fn new(
        id: TargetId,
        built: Built,
        baseline: &Arc<Baseline>,
        cold_source: Option<Source>,
    ) -> Self {
        Self {
            id,
            built,
            baseline: Arc::clone(baseline),
            stalled: false,
            cold_source,
            false_alarms: 0,
        }
    }

    pub(super) fn is_mutant(&self) -> bool {
        self.id.mutant.is_some()
    }

    pub(super) fn build_warm(&mut self, worker: &HardenWorker<'_>) -> Result<()> {
        if let Some(source) = self.cold_source.take()
            && let Ok(built) = worker.build(&source, Start::Warm)?
        {
            self.built = built;
        }
        Ok(())
    }

    /// A mutant may corrupt its host, which says nothing of the others that share its build. So
    /// it is not demoted: it alone goes cold.
    pub(super) fn note_false_alarm(&mut self) {
        self.false_alarms += 1;
        if self.false_alarms == MOST_FALSE_ALARMS {
            tracing::debug!(id = ?self.id, "a target now runs cold: its warm runs raise false alarms");
        }
    }

    pub(super) fn is_warm(&self) -> bool {
        self.false_alarms < MOST_FALSE_ALARMS && self.built.mode() != Mode::Cold
    }

    pub(super) fn runs_warm_on(&self, input: &Blob) -> bool {
        self.is_warm() && self.baseline.may_run_warm(input)
    }

    /// A warm run, which is only a reason to look closer.
    pub(super) fn screen(&self, worker: &mut HardenWorker<'_>, case: &Case) -> Result<Attempt> {
        worker.screen(&self.built, case, self.baseline.warm_timeout())
    }

    /// A cold run of a mutant; `None` if the budget ended first.
    pub(super) fn judge_within(
        &self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
        timeout: Duration,
    ) -> Result<Option<Attempt>> {
        let mut attempt = worker.judge(&self.built, case, timeout)?;
        if let Some(Attempt { run, decision, .. }) = &mut attempt {
            if run.stderr.starts_with(PYTHON_REFUSAL) {
                decision.verdict = Verdict::CompileError;
            } else if decision.verdict == Verdict::JudgeError {
                worker.search.report_once("checker-fails", &case.input, |_| {
format!("the checker fails on some wrong outputs, which therefore reject nothing: {}", decision.reason)
});
            }
        }
        Ok(attempt)
    }

    /// A cold run under the true limits; `None` if the budget cannot pay for its end.
    pub(super) fn judge(
        &mut self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
    ) -> Result<Option<Attempt>> {
        if !self.is_mutant() {
            return self.baseline.on_case(worker, case);
        }
        let (full, least) = (self.baseline.full_timeout(), self.baseline.warm_timeout());
        let (budget, is_short) = (worker.budget, self.baseline.may_run_warm(&case.input));
        let is_spent =
            |total: &Duration| *budget.spent_on_timeouts.lock() + full > *total / TIMEOUTS_SHARE;
        let timeout = match budget.total.filter(is_spent) {
            Some(_) if is_short => least,
            Some(total) => (total / LONG_RUN_SHARE).clamp(least, full),
            None => full,
        };
        let attempt = self.judge_within(worker, case, timeout)?;
        if attempt
            .as_ref()
            .is_some_and(|it| was_stopped(it.run.ending))
        {
            if timeout < full {
                if is_short && !std::mem::replace(&mut self.stalled, true) {
                    tracing::debug!(id = ?self.id, ?timeout, "a mutant was stopped: the budget cannot wait for the limit");
                }
                return Ok(None);
            }
            *budget.spent_on_timeouts.lock() += full;
        }
        Ok(attempt)
    }

    /// The cold run on a case, unless it is a failure that does not reject this program.
    fn judge_fairly(
        &mut self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
    ) -> Result<Option<Attempt>> {
        let Some(attempt) = self.judge(worker, case)? else {
            return Ok(None);
        };
        let run = RunSummary::of(&attempt);
        if run.fails_clearly && run.verdict != Verdict::CompileError {
            return Ok(self.is_to_blame(worker, case)?.then_some(attempt));
        }
        if !self.baseline.is_light(run.usage.cpu) {
            self.baseline.note_heavy(&case.input);
        }
        Ok((run.verdict == Verdict::Accepted).then_some(attempt))
    }

    /// The verdict with which a case rejects it, if it does.
    pub(super) fn rejection(
        &mut self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
    ) -> Result<Option<Verdict>> {
        let verdict = self
            .judge_fairly(worker, case)?
            .map(|it| it.decision.verdict);
        Ok(verdict.filter(|&verdict| verdict != Verdict::Accepted))
    }

    /// Whether a failure on `case` is its own, and not one that its baseline shares.
    fn is_to_blame(&self, worker: &mut HardenWorker<'_>, case: &Case) -> Result<bool> {
        let passes = |attempt: Attempt| attempt.decision.verdict == Verdict::Accepted;
        Ok(!self.is_mutant() || self.baseline.on_case(worker, case)?.is_some_and(passes))
    }

    /// Follows up a cold run with the full timeout that failed with `ending`. If it used up the
    /// time, a second run would cost as much again and show no more.
    pub(super) fn catch_cold(
        &mut self,
        worker: &mut HardenWorker<'_>,
        findings: &Findings<'_>,
        input: &Blob,
        ending: Ending,
    ) -> Result<()> {
        if ending != Ending::OutOfTime {
            self.catch(worker, findings, input)?;
        } else if let Some(case) = worker.answered(input, Start::Cold)?
            && self.is_to_blame(worker, &case)?
        {
            findings.add_rejection(&case, self.id, Verdict::TimeLimit)?;
        }
        Ok(())
    }

    /// Confirms a suspect input, shrinks it, and adds it to the findings. Says whether it held.
    pub(super) fn catch(
        &mut self,
        worker: &mut HardenWorker<'_>,
        findings: &Findings<'_>,
        input: &Blob,
    ) -> Result<bool> {
        let (search, budget, id) = (worker.search, worker.budget, self.id);
        let time = if self.is_mutant() {
            MUTANT_SHRINK
        } else {
            PROGRAM_SHRINK
        };
        let mut subject = OnWorker {
            program: self,
            worker,
        };
        let Some(found) = search.confirm(&mut subject, Case::new(input.clone()))? else {
            return Ok(false);
        };
        let Some((Role::Solution, verdict)) = found.result.kind() else {
            let (run, fault) = (found.result.reference, found.result.fault.map(|it| it.1));
            return Err(subject.worker().reference_failed(
                &describe_input(input),
                run.as_ref(),
                fault.as_ref(),
            ));
        };
        let answered = |found: &Counterexample| found.case.with_answer(found.result.answer.clone());
        let (mut case, mut shrunk) = (answered(&found), Ok(()));
        // Each candidate for a smaller timeout would cost the whole limit, and bring the time nearer to it.
        if verdict != Verdict::TimeLimit
            && let Some(format) = search.inputs.format()
            && let Ok(values) = format.read(input)
        {
            let deadline = budget.total.map(|_| budget.deadline_in(time));
            let mut shrinker = Shrinker::new(search, &mut subject, found, deadline);
            (shrinker.confirm_gap, shrinker.tries_other_shapes) = (Duration::MAX, false);
            shrunk = shrinker.shrink(format, &values).map(drop);
            // An example that costs no points cannot be added again.
            if findings
                .suite
                .position(&shrinker.best.case.input)?
                .is_none()
            {
                case = answered(&shrinker.best);
            }
        }
        findings.add_rejection(&case, id, verdict)?;
        shrunk.map(|()| true)
    }
}

/// A program under test, as confirming and shrinking see it.
struct OnWorker<'r, 'a> {
    program: &'r mut ProgramUnderTest,
    worker: &'r mut HardenWorker<'a>,
}

impl Subject for OnWorker<'_, '_> {
    fn worker(&mut self) -> &mut Worker {
        &mut self.worker.own
    }

    fn built(&self) -> &Built {
        &self.program.built
    }

    /// An input with no answer cannot become a test.
    fn judge(&mut self, case: &Case) -> Result<Option<Attempt>> {
        match case.answer {
            Some(_) => self.program.judge_fairly(self.worker, case),
            None => Ok(None),
        }
    }

    /// The timeouts are the program's own, since a new one would close a host that others share.
    fn screen(&mut self, case: &Case, _: Duration) -> Result<Option<Attempt>> {
        let program = &*self.program;
        match program.runs_warm_on(&case.input) {
            true => program.screen(self.worker, case).map(Some),
            false => program.judge_within(self.worker, case, program.built.limits.cpu),
        }
    }

    fn demote(&mut self, _: Mode) {
        self.program.note_false_alarm();
    }
}
