//! What a worker does when the reference cannot keep up: finds where to hold the inputs, and runs
//! the solution alone beyond there.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_generator::Extent;
use judge_problem::Verdict;
use judge_runner::Blob;

use super::Origin;
use super::pace::{self, Cause, Pace};
use super::supply::Case;
use super::trial::{Trial, is_outgrown};
use super::worker::Worker;
use crate::Result;
use crate::exec::{Decision, Start};
use crate::role::Role;

/// How many cases are drawn in the search for a twin, and for the rungs of a climb.
const TWIN_DRAWS: u64 = 3000;
const RUNG_DRAWS: u64 = 1000;

impl Worker<'_, '_> {
    pub(super) fn may_hold(&self, case: &Case) -> bool {
        matches!(case.origin, Origin::Drawn(_)) && !self.search.options.exhaustive
    }

    /// Deals with an input that outgrew the reference. One that must be answered, or that is the
    /// first, gets more time; any other lowers the cap.
    pub(super) fn try_patiently(&mut self, case: &Case, mut trial: Trial) -> Result<Trial> {
        let search = self.search;
        let is_owed =
            case.origin == Origin::Given || search.options.exhaustive || pace::is_tiny(case.extent);
        let (patience, is_first) = {
            let pace = search.pace.lock();
            (pace.patience, !pace.has_answers())
        };
        if is_owed || is_first {
            let time = match case.origin {
                Origin::Given => Duration::MAX,
                _ => patience * pace::INDULGENCE,
            };
            let _running = search.machine.read();
            trial = search.trial_within(&mut self.rig, &case.question, time)?;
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

    /// Lowers the cap below a case that the reference is slow on. The pace stays locked meanwhile,
    /// so that the other workers wait rather than run into the same wall.
    pub(super) fn hold_below(&mut self, slow: &Case, timed_out: bool) -> Result<()> {
        let _running = self.search.machine.read();
        let mut pace = self.search.pace.lock();
        if !slow.fits(pace.cap) {
            return Ok(());
        }
        if !timed_out {
            let cpu = self.time_cold(&pace, &slow.question.input)?;
            if !pace.is_costly(cpu) {
                pace.record(slow.extent, cpu, Duration::ZERO);
                return Ok(());
            }
        }
        let cause = match pace.cause(slow.extent) {
            Some(cause) => cause,
            None => self.try_twin(&pace, slow.extent)?,
        };
        if timed_out {
            self.climb(&mut pace, slow.extent, cause)?;
        }
        pace.hold_below(slow.extent, cause, timed_out);
        Ok(())
    }

    /// Tries an input about as long as `slow` whose numbers are small. If that is easy, it is the
    /// numbers that slow the reference down.
    fn try_twin(&mut self, pace: &Pace, slow: Extent) -> Result<Cause> {
        let twins = self.search.supply.probes(pace::twin_cap(slow), TWIN_DRAWS);
        for (_, twin) in twins
            .filter(|(extent, _)| extent.size >= slow.size)
            .take(20)
        {
            if let Some(cpu) = self.time_reference(pace, &twin)? {
                return Ok(if pace.is_costly(cpu) {
                    Cause::Size
                } else {
                    Cause::Magnitude
                });
            }
        }
        Ok(Cause::Size)
    }

    /// The stream may have leapt from a tiny input to `slow`. This goes up the rungs between them
    /// until the reference begins to labour, so that the cap falls no lower than it must.
    fn climb(&mut self, pace: &mut Pace, slow: Extent, cause: Cause) -> Result<()> {
        let mut rungs = BTreeMap::new();
        for (extent, input) in self
            .search
            .supply
            .probes(cause.cap_below(slow, pace.cap), RUNG_DRAWS)
        {
            if pace.is_untried(extent, cause) {
                rungs.entry(cause.rung(extent)).or_insert((extent, input));
            }
        }
        for (extent, input) in rungs.into_values() {
            match self.time_reference(pace, &input)? {
                Some(cpu) if pace.is_costly(cpu) => break,
                Some(cpu) => drop(pace.record(extent, cpu, Duration::ZERO)),
                None => {}
            }
        }
        Ok(())
    }

    /// The reference's time on an input, if it is valid. One that outgrows it takes for ever.
    fn time_reference(&mut self, pace: &Pace, input: &Blob) -> Result<Option<Duration>> {
        if !self.rig.admits(input, Start::Warm)? {
            return Ok(None);
        }
        let Some(reference) = self.rig.plain_reference() else {
            return Ok(None);
        };
        Ok(Some(match reference.run_on(input, Start::Warm)? {
            run if is_outgrown(&run) => Duration::MAX,
            run if pace.is_costly(run.usage.cpu) => self.time_cold(pace, input)?,
            run => run.usage.cpu,
        }))
    }

    /// A warm run is timed by the clock, which a busy machine inflates. So the cap is lowered only
    /// on the CPU time of a cold run, less the start-up.
    fn time_cold(&mut self, pace: &Pace, input: &Blob) -> Result<Duration> {
        let Some(reference) = self.rig.plain_reference() else {
            return Ok(Duration::MAX);
        };
        Ok(match reference.run_on(input, Start::Cold)? {
            run if is_outgrown(&run) => Duration::MAX,
            run => pace.without_start_up(run.usage.cpu),
        })
    }

    /// While inputs are held back, the solution now and then meets a largest one.
    pub(super) fn run_alone_if_due(&mut self) -> Result<()> {
        let search = self.search;
        let began = search.started.elapsed();
        let (position, ordinal) = search.queue.front();
        let due = search
            .would_win(position)
            .then(|| search.pace.lock().begin_alone(began));
        let Some(index) = due.flatten() else {
            return Ok(());
        };
        let running = search.machine.read();
        let case = search.supply.largest(index, position, &mut self.rig)?;
        let ran = case.is_some();
        if let Some(case) = case {
            let trial = self.rig.trial(&case.question, Start::Cold)?;
            drop(running);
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
