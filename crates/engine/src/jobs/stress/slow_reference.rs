//! What a worker does when the reference is slow on a case: waits longer, or lowers the cap.

use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::Ending;

use super::Origin;
use super::run::StressRun;
use super::stream::StreamCase;
use super::worker::StressWorker;
use crate::Result;
use crate::exec::{Decision, is_too_large};
use crate::role::Role;
use crate::search::{CaseResult, LONGER_WAIT, is_tiny};

impl StressWorker<'_, '_> {
    /// Tells the cap how the reference fared. The result is a new one if the case was run again.
    pub(super) fn adjust_cap(
        &mut self,
        streamed: &StreamCase,
        mut result: CaseResult,
    ) -> Result<CaseResult> {
        let run = self.run;
        if result.is_unchecked() && result.reference.is_some() {
            result = self.retry_or_cap(streamed, result)?;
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
                self.lower_cap(streamed, false)?;
            }
        }
        Ok(result)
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
}
