//! While inputs are capped for a slow reference, the solution now and then runs on one of the
//! format's largest inputs by itself, which can show a crash or a timeout.

use std::time::Duration;

use super::Origin;
use super::stream::StreamCase;
use super::worker::StressWorker;
use crate::Result;
use crate::search::CaseResult;

/// The least time between two such runs.
const LEAST_GAP: Duration = Duration::from_millis(200);

/// So many of them go ahead of other cases in the inspection.
const NOTABLE: u64 = 4;

#[derive(Default)]
pub(super) struct LargestRuns {
    pub(super) count: u64,
    /// When the next one is due, from the start of the search.
    due: Duration,
}

impl StressWorker<'_, '_> {
    pub(super) fn run_largest_if_due(&mut self) -> Result<()> {
        let (run, search) = (self.run, self.run.search);
        let (began, (position, ordinal)) = (run.started.elapsed(), run.queue.front());
        if !run.would_win(position) || !run.cap.lock().is_lowered {
            return Ok(());
        }
        let mut runs = run.largest_runs.lock();
        if began < runs.due {
            return Ok(());
        }
        runs.due = Duration::MAX;
        let index = runs.count;
        drop(runs);
        let running = search.machine.read();
        let mut ran = false;
        if let Some(mut largest) = search.inputs.largest(index)
            && search.inputs.admits(
                &mut self.solution.worker,
                &largest.case,
                run.options.start(),
            )?
        {
            largest.case.skips_reference = true;
            let result = CaseResult::judge(&mut self.solution, &largest.case)?;
            drop(running);
            ran = true;
            if run.inspection.is_on() {
                let passed = (&largest.case, &result);
                self.passed
                    .add(&self.solution.worker, passed, index < NOTABLE);
                run.inspection.collect(&mut self.passed);
            }
            if result.fault.is_some() {
                let largest = StreamCase::new(position, Origin::Largest, largest);
                self.confirm(StreamCase { ordinal, ..largest }, result)?;
            }
        }
        // The gap leaves these runs about a tenth of one worker's time.
        let (now, mut runs) = (run.started.elapsed(), run.largest_runs.lock());
        runs.count += u64::from(ran);
        runs.due = now + LEAST_GAP.max((now - began) * 9);
        Ok(())
    }
}
