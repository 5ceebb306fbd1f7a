//! One climb within a campaign: it learns the suite's record, climbs, and enters what breaks it.

use std::time::Instant;

use judge_generator::Format;
use judge_runner::Blob;

use super::campaign::Campaign;
use super::climb::Climber;
use super::program_under_test::ProgramUnderTest;
use super::rig::{Given, Rig};
use super::{Claim, Hardness, Metric};
use crate::Result;
use crate::exec::{Ruled, Start, decide_ending};
use crate::jobs::stress::mix;

/// A climb that has measured nothing in this many steps is on a gauge that the problem lacks.
const BARREN: u64 = 100;

/// A step on time or memory takes a cold run, and counts as this many cases.
const COLD_STEP: u64 = 10;

pub(super) struct RecordSearch<'a> {
    metric: Metric,
    /// The program that is measured, unless it is the answers.
    quarry: Option<ProgramUnderTest>,
    climber: Climber<'a>,
    /// How many tests of the suite have been measured.
    surveyed: usize,
    /// How many finds have been looked at.
    finds_seen: usize,
    record: Option<f64>,
    /// The height of the last input that was entered.
    entered: Option<f64>,
}

impl<'a> RecordSearch<'a> {
    pub(super) fn new(
        format: &'a Format,
        metric: Metric,
        quarry: Option<ProgramUnderTest>,
        seed: u64,
    ) -> Self {
        let program = quarry
            .as_ref()
            .map_or(0, |quarry| quarry.id.program as u64 + 1);
        let climber = Climber::new(format, metric, mix(mix(seed, program), metric as u64));
        Self {
            metric,
            quarry,
            climber,
            surveyed: 0,
            finds_seen: 0,
            record: None,
            entered: None,
        }
    }

    /// Works until `deadline` or a little past it, and says whether there is more to do.
    pub(super) fn turn(
        &mut self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        deadline: Instant,
    ) -> Result<bool> {
        loop {
            campaign.engine.carry_on()?;
            let is_barren = self.climber.best.is_none() && self.climber.steps >= BARREN;
            let steps = self.climber.steps * if self.quarry.is_some() { COLD_STEP } else { 1 };
            let is_spent = campaign.options.cases.is_some_and(|cases| steps >= cases);
            if is_barren
                || is_spent
                || self
                    .quarry
                    .as_ref()
                    .is_some_and(|quarry| campaign.is_settled(quarry.id))
            {
                return Ok(false);
            }
            let (metric, quarry) = (self.metric, self.quarry.as_ref());
            if self.surveyed < campaign.suite.len() {
                self.survey(campaign, rig)?;
            } else if metric == Metric::Time
                && let Some(input) = campaign.next_timeout(&mut self.finds_seen)
            {
                // What is too much for one program is the best guess for another, and spares a test.
                if let Some(height) = measure(campaign, rig, metric, quarry, &input)? {
                    self.climber.offer(&input, height);
                }
            } else {
                self.climber
                    .step(&mut |input| measure(campaign, rig, metric, quarry, input))?;
                self.enter(campaign, rig)?;
            }
            if Instant::now() >= deadline {
                return Ok(true);
            }
        }
    }

    fn survey(&mut self, campaign: &Campaign<'_>, rig: &mut Rig) -> Result<()> {
        let case = campaign.test(self.surveyed)?;
        let height = match &self.quarry {
            None => self.metric.of_answer(&case.answer),
            Some(quarry) => match quarry.baseline.on_test(campaign, rig, self.surveyed)? {
                Some(attempt) => Some(self.metric.of_run(attempt.usage)),
                None => return Ok(()),
            },
        };
        if let Some(height) = height {
            self.record = Some(self.record.map_or(height, |record| record.max(height)));
            self.climber.offer(&case.input, height);
        }
        self.surveyed += 1;
        Ok(())
    }

    fn enter(&mut self, campaign: &Campaign<'_>, rig: &mut Rig) -> Result<()> {
        let (metric, quarry) = (self.metric, self.quarry.as_ref());
        let Some(height) = self.climber.best.as_ref().map(|best| best.height) else {
            return Ok(());
        };
        // A guest's or a wrong program's hardest input matters only if it rejects that program.
        let is_wanted = quarry.is_none_or(|quarry| {
            campaign.entrants[quarry.id.program].claim == Claim::Right
                && !campaign.is_settled(quarry.id)
        });
        // Each entry costs a file, and a run of every target.
        let is_news = self
            .entered
            .is_none_or(|entered| height - entered > entered.abs() / 50.0);
        if !is_wanted || !is_news || !metric.breaks(self.record, height) {
            return Ok(());
        }
        self.entered = Some(height);
        let trimmed_best = self
            .climber
            .trimmed_best(&mut |input| measure(campaign, rig, metric, quarry, input))?;
        let Some(trimmed_best) = trimmed_best else {
            return Ok(());
        };
        if campaign.old_test_of(&trimmed_best.input)?.is_some() {
            return Ok(());
        }
        let Some(case) = rig.answer(&trimmed_best.input, Start::Cold)?.case() else {
            return Ok(());
        };
        // The climb trusted warm runs of the reference.
        if quarry.is_none() && metric.of_answer(&case.answer) != Some(trimmed_best.height) {
            return Ok(());
        }
        let record = Hardness {
            metric,
            program: quarry.map(|quarry| quarry.id.program),
            before: self.record.map(|record| metric.signed(record)),
            after: metric.signed(trimmed_best.height),
        };
        campaign.findings.lock().add_record(&case, record)
    }
}

fn measure(
    campaign: &Campaign<'_>,
    rig: &mut Rig,
    metric: Metric,
    quarry: Option<&ProgramUnderTest>,
    input: &Blob,
) -> Result<Option<f64>> {
    let Some(quarry) = quarry else {
        return Ok(rig
            .answer(input, Start::Warm)?
            .case()
            .and_then(|case| metric.of_answer(&case.answer)));
    };
    if campaign.is_settled(quarry.id) || !rig.admits(input, Start::Warm)? {
        return Ok(None);
    }
    let timeout = quarry.baseline.full_timeout();
    let Some(Ruled { run, .. }) =
        campaign.run_cold(rig, &quarry.variant, Given::Input(input), timeout)?
    else {
        return Ok(None);
    };
    if decide_ending(&run, timeout).is_some() {
        quarry.catch_cold(campaign, rig, input, run.ending)?;
        return Ok(None);
    }
    Ok(Some(metric.of_run(run.usage)))
}
