//! One program or mutant: whether an input rejects it, and the smallest input that does.

use std::slice;
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_analysis::mutant::PYTHON_REFUSAL;
use judge_generator::Trial;
use judge_problem::Verdict;
use judge_runner::{Blob, Ending, Mode, Source};

use super::baseline::{Baseline, RunSummary};
use super::campaign::Campaign;
use super::findings::TargetId;
use super::rig::{Case, Given, Rig, Variant, start_for};
use crate::Result;
use crate::exec::{Ruled, Start};

/// How long a mutant's failure is shrunk, and a program's.
const MUTANT_SHRINK: Duration = Duration::from_millis(700);
const PROGRAM_SHRINK: Duration = Duration::from_secs(3);
/// Mutants that run out the true limits may take one part in this many of the budget. After that,
/// a run on a long input gets one part in the second number, and shows no timeout.
const RUNAWAY_SHARE: u32 = 3;
const GLANCE_SHARE: u32 = 30;

#[derive(Clone)]
pub(super) struct ProgramUnderTest {
    pub(super) id: TargetId,
    pub(super) variant: Variant,
    /// A program is its own control.
    pub(super) baseline: Arc<Baseline>,
    /// Its source, while it is built only for cold runs. Most never get as far as a search.
    pub(super) unwarmed: Option<Source>,
    /// How often a warm run has raised a false alarm.
    pub(super) false_alarms: u32,
}

impl ProgramUnderTest {
    pub(super) fn warm_up(&mut self, campaign: &Campaign<'_>) -> Result<()> {
        if let Some(source) = self.unwarmed.take()
            && let Ok(built) = campaign.engine.build_solution(
                campaign.problem,
                &source,
                start_for(campaign.problem),
            )?
        {
            self.variant.built = built;
        }
        Ok(())
    }

    /// A mutant may corrupt its host, which says nothing of the others that share its build, so it
    /// goes cold alone.
    pub(super) fn is_warm(&self) -> bool {
        self.false_alarms < 3 && self.variant.built.mode() != Mode::Cold
    }

    pub(super) fn runs_warm_on(&self, input: &Blob) -> bool {
        self.is_warm() && self.baseline.may_run_warm(input)
    }

    /// The verdict of a warm run, which is only a reason to look closer.
    pub(super) fn screen(&self, rig: &mut Rig, case: &Case) -> Result<Verdict> {
        let runs = rig.run_some(
            &self.variant,
            slice::from_ref(case),
            self.baseline.warm_timeout(),
            Instant::now(),
        )?;
        runs.first().map_or(Ok(Verdict::JudgeError), |run| {
            rig.screen(&self.variant, run, case)
        })
    }

    /// The verdict of a cold run under the true limits, if it is a clear failure and, for a mutant,
    /// its original passes.
    pub(super) fn rejection(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        case: &Case,
    ) -> Result<Option<Verdict>> {
        let Some(attempt) = self.full_attempt(campaign, rig, case)? else {
            return Ok(None);
        };
        if !attempt.fails_clearly() || attempt.verdict == Verdict::CompileError {
            if !self.baseline.is_light(attempt.usage.cpu) {
                self.baseline.note_heavy(&case.input);
            }
            return Ok(None);
        }
        Ok(self
            .is_to_blame(campaign, rig, case)?
            .then_some(attempt.verdict))
    }

    /// Whether a failure on `case` is its own, and not one that its original shares.
    fn is_to_blame(&self, campaign: &Campaign<'_>, rig: &mut Rig, case: &Case) -> Result<bool> {
        let passes = |attempt: RunSummary| attempt.verdict == Verdict::Accepted;
        Ok(self.id.mutant.is_none()
            || self
                .baseline
                .on_case(campaign, rig, case)?
                .is_some_and(passes))
    }

    /// A cold run under the true limits; `None` if the budget cannot pay for its end.
    pub(super) fn full_attempt(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        case: &Case,
    ) -> Result<Option<RunSummary>> {
        if self.id.mutant.is_none() {
            return self.baseline.on_case(campaign, rig, case);
        }
        let (full, least) = (self.baseline.full_timeout(), self.baseline.warm_timeout());
        let timeout = match campaign.options.budget {
            Some(budget) if *campaign.waited.lock() + full > budget / RUNAWAY_SHARE => {
                if self.baseline.may_run_warm(&case.input) {
                    least
                } else {
                    (budget / GLANCE_SHARE).clamp(least, full)
                }
            }
            _ => full,
        };
        let attempt = self.attempt(campaign, rig, case, timeout)?;
        if attempt.is_some_and(|run| matches!(run.ending, Ending::OutOfTime | Ending::Idle)) {
            if timeout < full {
                if self.baseline.may_run_warm(&case.input) {
                    campaign.findings.lock().stalled.insert(self.id);
                }
                return Ok(None);
            }
            *campaign.waited.lock() += full;
        }
        Ok(attempt)
    }

    /// A cold run of a mutant; `None` if the budget ended first.
    pub(super) fn attempt(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        case: &Case,
        timeout: Duration,
    ) -> Result<Option<RunSummary>> {
        let Some(Ruled { run, decision, .. }) =
            campaign.run_cold(rig, &self.variant, Given::Case(case), timeout)?
        else {
            return Ok(None);
        };
        let verdict = match decision.verdict {
            _ if run.stderr.starts_with(PYTHON_REFUSAL) => Verdict::CompileError,
            Verdict::JudgeError => {
                campaign.warn_of_checker(&decision.reason);
                Verdict::JudgeError
            }
            verdict => verdict,
        };
        Ok(Some(RunSummary {
            verdict,
            ending: run.ending,
            usage: run.usage,
        }))
    }

    /// Follows up a cold run on the full leash that failed with `ending`. If it used up the leash,
    /// a second run would cost as much again and show no more.
    pub(super) fn catch_cold(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        input: &Blob,
        ending: Ending,
    ) -> Result<()> {
        if ending != Ending::OutOfTime {
            self.catch(campaign, rig, input)?;
        } else if let Some(case) = rig.answer(input, Start::Cold)?.case()
            && self.is_to_blame(campaign, rig, &case)?
        {
            campaign.enter(&case, self.id, Verdict::TimeLimit)?;
        }
        Ok(())
    }

    /// Confirms a suspect input cold, shrinks it, and enters it in the ledger. Says whether it held.
    pub(super) fn catch(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        input: &Blob,
    ) -> Result<bool> {
        let Some((case, verdict)) = self.confirm(campaign, rig, input)? else {
            return Ok(false);
        };
        // Each candidate for a smaller timeout would cost the whole limit, and bring the time nearer to it.
        let shrunk = match verdict {
            Verdict::TimeLimit => Ok(None),
            _ => self.shrink(campaign, rig, input, verdict),
        };
        let (best, verdict) = shrunk
            .as_ref()
            .ok()
            .and_then(Option::as_ref)
            .map_or((&case, verdict), |(case, verdict)| (case, *verdict));
        campaign.enter(best, self.id, verdict)?;
        shrunk.map(|_| true)
    }

    fn confirm(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        input: &Blob,
    ) -> Result<Option<(Case, Verdict)>> {
        let Some(case) = rig.answer(input, Start::Cold)?.case() else {
            return Ok(None);
        };
        Ok(self
            .rejection(campaign, rig, &case)?
            .map(|verdict| (case, verdict)))
    }

    fn shrink(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        input: &Blob,
        verdict: Verdict,
    ) -> Result<Option<(Case, Verdict)>> {
        let Some((format, Ok(tree))) = campaign.format().map(|format| (format, format.read(input)))
        else {
            return Ok(None);
        };
        let deadline = campaign.within(if self.id.mutant.is_some() {
            MUTANT_SHRINK
        } else {
            PROGRAM_SHRINK
        });
        let mut failure = None;
        let smallest = format.shrink(tree, campaign.options.seed, &mut |candidate| {
            if campaign.options.budget.is_some() && Instant::now() >= deadline {
                return Trial::Stop;
            }
            match self.fails_alike(campaign, rig, &candidate.to_vec().into(), verdict) {
                Ok(true) => Trial::Fails,
                Ok(false) => Trial::Passes,
                Err(error) => {
                    failure = Some(error);
                    Trial::Stop
                }
            }
        });
        let smallest = Blob::from(format.write(&smallest));
        match failure {
            Some(error) => Err(error),
            None if smallest[..] == input[..] => Ok(None),
            // An example that costs no points cannot be added again.
            None if campaign.old_test_of(&smallest)?.is_some() => Ok(None),
            None => self.confirm(campaign, rig, &smallest),
        }
    }

    fn fails_alike(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        input: &Blob,
        verdict: Verdict,
    ) -> Result<bool> {
        campaign.engine.carry_on()?;
        let Some(case) = rig.answer(input, Start::Warm)?.case() else {
            return Ok(false);
        };
        if self.runs_warm_on(input) {
            return Ok(self.screen(rig, &case)? == verdict);
        }
        let attempt = self.attempt(campaign, rig, &case, self.variant.built.limits.cpu)?;
        Ok(attempt.is_some_and(|attempt| {
            attempt.verdict == verdict && attempt.ending != Ending::OutOfTime
        }))
    }
}
