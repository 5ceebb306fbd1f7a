//! Lowers a [`SizeCap`] no further than it must, by timing the reference on *probes*: drawn inputs
//! that serve no other purpose. `cap.rs` defines the other terms.
//!
//! A warm run is timed by the clock, which a busy machine inflates. So what must hold is that only a
//! timeout, or the CPU time of a cold run, shows an input to be costly.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_generator::Extent;

use super::cap::{Measure, with_small_numbers};
use super::{Candidate, InputSource, SizeCap, is_within};
use crate::Result;
use crate::exec::{Case, Start, Worker};

/// How many probes are drawn to learn which measure is to blame, and to learn where it begins to be.
const CAUSE_DRAWS: u64 = 3000;
const STEP_DRAWS: u64 = 1000;

impl SizeCap {
    /// Lowers the cap below a case that the reference timed out on, or was slow on.
    pub(crate) fn lower_below(
        &mut self,
        inputs: &InputSource<'_>,
        worker: &mut Worker,
        (case, slow): (&Case, Extent),
        timed_out: bool,
    ) -> Result<()> {
        if !is_within(slow, self.most) {
            return Ok(());
        }
        if !timed_out {
            let cpu = self.time_cold(worker, case)?;
            if !self.is_costly(cpu) {
                tracing::debug!(
                    ?slow,
                    ?cpu,
                    "the cap stays: a slow run of the reference was quick cold"
                );
                self.record(case, slow, cpu, Duration::ZERO);
                return Ok(());
            }
        }
        let cause = match self.cause(slow) {
            Some(cause) => cause,
            None => self.probe_cause(inputs, worker, slow)?,
        };
        if timed_out {
            self.probe_steps(inputs, worker, slow, cause)?;
        }
        self.exclude(slow, cause, timed_out);
        Ok(())
    }

    /// Tries an input about as long as `slow` whose numbers are small. If that is easy, it is the
    /// numbers that slow the reference down.
    fn probe_cause(
        &mut self,
        inputs: &InputSource<'_>,
        worker: &mut Worker,
        slow: Extent,
    ) -> Result<Measure> {
        let probes = inputs.probes(with_small_numbers(slow), CAUSE_DRAWS);
        for probe in probes.filter(|it| it.extent.size >= slow.size).take(20) {
            match self.time(inputs, worker, &probe)? {
                Some(cpu) if self.is_costly(cpu) => break,
                Some(_) => return Ok(Measure::Magnitude),
                None => {}
            }
        }
        Ok(Measure::Size)
    }

    /// The search may have leapt from a tiny input to `slow`. This tries ever larger ones between
    /// the two, up to the first that is costly.
    fn probe_steps(
        &mut self,
        inputs: &InputSource<'_>,
        worker: &mut Worker,
        slow: Extent,
        cause: Measure,
    ) -> Result<()> {
        let below = cause.lower(self.most, cause.of(slow).saturating_sub(1));
        let mut steps = BTreeMap::new();
        for probe in inputs.probes(below, STEP_DRAWS) {
            // Every number is a step while an exponential cost could bite, and then every half octave.
            let step = match cause.of(probe.extent) {
                known if known <= cause.of(self.easy) => continue,
                small @ 0..32 => small,
                large => large >> (large.ilog2() - 1) << (large.ilog2() - 1),
            };
            steps.entry(step).or_insert(probe);
        }
        for probe in steps.into_values() {
            match self.time(inputs, worker, &probe)? {
                Some(cpu) if self.is_costly(cpu) => break,
                Some(cpu) => drop(self.record(&probe.case, probe.extent, cpu, Duration::ZERO)),
                None => {}
            }
        }
        Ok(())
    }

    /// The reference's time on a probe, if that is valid.
    fn time(
        &mut self,
        inputs: &InputSource<'_>,
        worker: &mut Worker,
        probe: &Candidate,
    ) -> Result<Option<Duration>> {
        if !inputs.admits(worker, &probe.case, Start::Warm)? {
            return Ok(None);
        }
        Ok(Some(
            match time_reference(worker, &probe.case, Start::Warm)? {
                Some(cpu) if self.is_costly(cpu) => self.time_cold(worker, &probe.case)?,
                cpu => cpu.unwrap_or(Duration::MAX),
            },
        ))
    }

    /// The CPU time of a cold run, less the start-up that warm runs are spared.
    fn time_cold(&mut self, worker: &mut Worker, case: &Case) -> Result<Duration> {
        if let (None, Some((warm, quickest))) = (self.start_up, &self.quickest) {
            let cold = time_reference(worker, quickest, Start::Cold)?;
            self.start_up = Some(cold.unwrap_or_default().saturating_sub(*warm));
        }
        let cold = time_reference(worker, case, Start::Cold)?.unwrap_or(Duration::MAX);
        Ok(cold.saturating_sub(self.start_up.unwrap_or_default()))
    }
}

/// `None` if the case is too large for the reference.
fn time_reference(worker: &mut Worker, case: &Case, start: Start) -> Result<Option<Duration>> {
    let answer = worker.answer(case, start)?;
    let run = answer.run.as_ref().filter(|_| !answer.is_too_large());
    Ok(run.map(|run| run.usage.cpu))
}
