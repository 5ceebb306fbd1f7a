//! The search for an input that is harder, by one metric, than any test of the suite.
//!
//! The *record* is the greatest height of an old test. It is measured first, and the climb starts
//! from there. What must hold: an input becomes a find only if it breaks the record by the metric's
//! margin, and a cold run of the reference has answered it.

use std::collections::BTreeSet;
use std::time::Instant;

use judge_generator::Format;
use judge_runner::Blob;

use super::findings::Findings;
use super::program_under_test::ProgramUnderTest;
use super::worker::HardenWorker;
use super::{Claim, HardenOptions, Hardness};
use crate::Result;
use crate::exec::{Attempt, Case, Start, decide_ending};
use crate::search::{Climber, InputEnding, Metric, mix};

/// A climb that has measured nothing in this many steps is on a metric that the problem lacks.
const MOST_UNMEASURED_STEPS: u64 = 100;
/// A step on time or memory takes a cold run, and counts as this many cases.
const COLD_STEP: u64 = 10;

pub(super) struct RecordSearch<'a> {
    metric: Metric,
    /// The program whose runs are measured, unless it is the answers.
    program: Option<ProgramUnderTest>,
    findings: &'a Findings<'a>,
    climber: Climber<'a>,
    most_steps: u64,
    /// How many tests of the suite have been measured.
    tests_measured: usize,
    /// The finds that were measured because another program times out on them.
    timeouts_tried: BTreeSet<usize>,
    record: Option<f64>,
    /// The height of the last input that was offered as a find.
    offered: Option<f64>,
}

impl<'a> RecordSearch<'a> {
    pub(super) fn new(
        (format, ending): (&'a Format, InputEnding),
        metric: Metric,
        program: Option<ProgramUnderTest>,
        findings: &'a Findings<'a>,
        options: HardenOptions,
    ) -> Self {
        let (number, step) = program
            .as_ref()
            .map_or((0, 1), |it| (it.id.program as u64 + 1, COLD_STEP));
        let seed = mix(mix(options.seed, number), metric as u64);
        Self {
            metric,
            program,
            findings,
            climber: Climber::new(format, metric, seed).ending(ending),
            most_steps: options.cases.map_or(u64::MAX, |cases| cases.div_ceil(step)),
            tests_measured: 0,
            timeouts_tried: BTreeSet::new(),
            record: None,
            offered: None,
        }
    }

    /// Works until `deadline` or a little past it, and says whether there is more to do.
    pub(super) fn turn(
        &mut self,
        worker: &mut HardenWorker<'_>,
        deadline: Instant,
    ) -> Result<bool> {
        let (metric, findings) = (self.metric, self.findings);
        loop {
            worker.search.engine.check_cancelled()?;
            let steps = self.climber.steps;
            let is_unmeasurable = self.climber.best.is_none() && steps >= MOST_UNMEASURED_STEPS;
            if is_unmeasurable || steps >= self.most_steps || self.is_settled() {
                tracing::debug!(?metric, steps, is_unmeasurable, "a climb has ended");
                return Ok(false);
            }
            let mut measure =
                |input: &Blob| height_of(worker, findings, metric, &mut self.program, input);
            if self.tests_measured < findings.suite.len() {
                self.measure_test(worker)?;
            } else if metric == Metric::Time
                && let Some(Case { input, .. }) = findings.next_timeout(&mut self.timeouts_tried)
            {
                if let Some(height) = measure(&input)? {
                    self.climber.offer(&input, height);
                }
            } else {
                self.climber.step(&mut measure)?;
                self.offer_best(worker)?;
            }
            if Instant::now() >= deadline {
                return Ok(true);
            }
        }
    }

    fn measure_test(&mut self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let metric = self.metric;
        let case = self.findings.suite.case(self.tests_measured)?;
        let height = match &self.program {
            None => metric.of_answer(&case),
            Some(program) => match program.baseline.on_test(worker, self.tests_measured)? {
                Some(run) => Some(metric.of_run(run.usage)),
                None => return Ok(()),
            },
        };
        if let Some(height) = height {
            self.record = Some(self.record.map_or(height, |record| record.max(height)));
            self.climber.offer(&case.input, height);
        }
        self.tests_measured += 1;
        Ok(())
    }

    fn offer_best(&mut self, worker: &mut HardenWorker<'_>) -> Result<()> {
        let (metric, findings) = (self.metric, self.findings);
        let Some(height) = self.climber.best.as_ref().map(|best| best.height) else {
            return Ok(());
        };
        // The hardest input for a program that may be wrong matters only if it rejects that program.
        let is_right = |it: &ProgramUnderTest| it.baseline.claim == Claim::Right;
        let is_wanted = self.program.as_ref().is_none_or(is_right) && !self.is_settled();
        // Each find costs a file, and a run of every target.
        let is_news = self
            .offered
            .is_none_or(|last| height - last > last.abs() / 50.0);
        if !is_wanted || !is_news || !metric.breaks(self.record, height) {
            return Ok(());
        }
        self.offered = Some(height);
        let program = self.program.as_ref().map(|it| it.id.program);
        let mut measure =
            |input: &Blob| height_of(worker, findings, metric, &mut self.program, input);
        if let Some(best) = self.climber.trimmed_best(&mut measure)?
            && findings.suite.position(&best.input)?.is_none()
            && let Some(case) = worker.answered(&best.input, Start::Cold)?
            // The climb trusted warm runs of the reference.
            && (program.is_some() || metric.of_answer(&case) == Some(best.height))
        {
            let record = Hardness {
                metric,
                program,
                before: self.record.map(|record| metric.signed(record)),
                after: metric.signed(best.height),
            };
            findings.add_record(&case, record)?;
        }
        Ok(())
    }

    fn is_settled(&self) -> bool {
        let program = self.program.as_ref();
        program.is_some_and(|it| self.findings.lock().is_settled(it.id))
    }
}

/// An input on which the program fails has no height, and goes to the findings.
fn height_of(
    worker: &mut HardenWorker<'_>,
    findings: &Findings<'_>,
    metric: Metric,
    program: &mut Option<ProgramUnderTest>,
    input: &Blob,
) -> Result<Option<f64>> {
    let Some(program) = program else {
        let answered = worker.answered(input, Start::Warm)?;
        return Ok(answered.and_then(|case| metric.of_answer(&case)));
    };
    let (case, timeout) = (Case::new(input.clone()), program.baseline.full_timeout());
    if findings.lock().is_settled(program.id) || !worker.admits(&case, Start::Warm)? {
        return Ok(None);
    }
    let Some(Attempt { run, .. }) = worker.judge(&program.built, &case, timeout)? else {
        return Ok(None);
    };
    if decide_ending(&run, timeout).is_some() {
        program.catch_cold(worker, findings, input, run.ending)?;
        return Ok(None);
    }
    Ok(Some(metric.of_run(run.usage)))
}
