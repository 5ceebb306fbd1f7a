//! The pursuit of one program or mutant, a turn at a time: the old suite first, smallest test
//! first, then what has been found against others, then the search.
//!
//! A right program and its mutants mostly pass, so running each of them on the slowest tests could
//! take the whole budget. They run such a test only when they have had as long in the search.

use std::time::{Duration, Instant};

use judge_problem::Verdict;

use super::campaign::Campaign;
use super::pool::Tier;
use super::program_under_test::ProgramUnderTest;
use super::rig::{Case, Rig};
use super::{Claim, Standing, TargetResult};
use crate::Result;

/// What a target may spend on slow tests before it has searched at all.
const CREDIT: Duration = Duration::from_millis(50);

/// One part in this many of a program's search runs cold, in case warm runs hide its mistake.
const COLD_SHARE: u32 = 10;

/// What a target needs after a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// More turns on the old suite.
    Screening,
    /// More turns in the search.
    Searching,
    /// Turns to learn which other tests reject it too.
    Sorting,
    /// Nothing, until there is a new find.
    Finds,
    Nothing,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    position: usize,
    spent: Duration,
    dry: bool,
}

pub(super) struct Target {
    pub(super) quarry: ProgramUnderTest,
    claim: Claim,
    result: TargetResult,
    /// How many of the finds it has been tried on.
    pub(super) finds_tried: usize,
    cursors: [Cursor; Tier::ALL.len()],
    /// The time that slow tests and finds have taken.
    debt: Duration,
    /// The part of the search that ran cold.
    cold: Duration,
}

impl Target {
    pub(super) fn new(quarry: ProgramUnderTest, claim: Claim) -> Self {
        Self {
            quarry,
            claim,
            result: TargetResult::default(),
            finds_tried: 0,
            cursors: Default::default(),
            debt: Duration::ZERO,
            cold: Duration::ZERO,
        }
    }

    /// Works until `deadline` or a little past it.
    pub(super) fn turn(
        &mut self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        deadline: Instant,
    ) -> Result<Need> {
        let mut need = self.step(campaign, rig, deadline);
        while matches!(need, Ok(Need::Screening | Need::Searching | Need::Sorting))
            && Instant::now() < deadline
        {
            need = campaign
                .engine
                .carry_on()
                .and_then(|()| self.step(campaign, rig, deadline));
        }
        let mut findings = campaign.findings.lock();
        if !findings.is_rejected(self.quarry.id) {
            findings.tallies.insert(self.quarry.id, self.result.clone());
        }
        need
    }

    /// How long it has been in the search.
    pub(super) fn searched(&self) -> Duration {
        self.cursors.iter().map(|cursor| cursor.spent).sum()
    }

    fn step(&mut self, campaign: &Campaign<'_>, rig: &mut Rig, deadline: Instant) -> Result<Need> {
        if campaign.findings.lock().is_rejected(self.quarry.id) {
            return Ok(Need::Nothing);
        }
        let caught = campaign.findings.lock().caught(self.quarry.id);
        let tier = self.next_tier(campaign).filter(|_| caught.is_none());
        let allowance = if tier.is_some() && self.claim == Claim::Right {
            (self.searched() + CREDIT).saturating_sub(self.debt)
        } else {
            Duration::MAX
        };
        if let Some(test) = self.next_test(campaign) {
            let cost = self.quarry.baseline.estimate(campaign, test);
            if cost <= allowance || self.quarry.baseline.is_light(cost * 5) {
                return self.run_test(campaign, rig, test);
            }
        }
        self.result.standing = Standing::Survived;
        self.quarry.warm_up(campaign)?;
        if let Some((index, case)) = campaign.next_find(&mut self.finds_tried) {
            let is_heavy = !self.quarry.baseline.may_run_warm(&case.input);
            if !is_heavy || self.quarry.baseline.cost_of(Tier::Large) <= allowance {
                if !is_heavy {
                    self.try_find(campaign, rig, index, &case, caught)?;
                } else if caught.is_none() {
                    let began = Instant::now();
                    self.try_cold(campaign, rig, &case)?;
                    self.quarry.baseline.note_cost(Tier::Large, began.elapsed());
                    self.debt += began.elapsed();
                }
                self.finds_tried += 1;
                return Ok(if caught.is_some() {
                    Need::Sorting
                } else {
                    Need::Searching
                });
            }
        }
        let Some(tier) = tier else {
            return Ok(Need::Finds);
        };
        self.search(campaign, rig, tier, deadline)?;
        Ok(Need::Searching)
    }

    fn next_test(&self, campaign: &Campaign<'_>) -> Option<usize> {
        let left = campaign.suite.len().checked_sub(self.result.passed + 1)?;
        Some(if self.claim == Claim::Slow {
            left
        } else {
            self.result.passed
        })
    }

    fn run_test(&mut self, campaign: &Campaign<'_>, rig: &mut Rig, test: usize) -> Result<Need> {
        let (began, quarry) = (Instant::now(), &self.quarry);
        let is_final = !campaign.suite[test].is_scoreless
            || (self.claim == Claim::Right && quarry.id.mutant.is_none());
        if !is_final
            && campaign
                .findings
                .lock()
                .near_misses
                .contains_key(&quarry.id)
        {
            self.result.passed += 1;
            return Ok(Need::Screening);
        }
        let Some(original) = quarry.baseline.on_test(campaign, rig, test)? else {
            return Ok(Need::Nothing);
        };
        let is_light = quarry.baseline.is_light(original.usage.cpu);
        let timeout = quarry.baseline.timeout(original.usage.cpu);
        let attempt = match quarry.id.mutant {
            None => Some(original),
            // A test that the original fails says nothing of the change.
            Some(_) if original.verdict != Verdict::Accepted => None,
            Some(_) => match campaign.test(test)? {
                case if is_light
                    && quarry.is_warm()
                    && quarry.screen(rig, &case)? == Verdict::Accepted =>
                {
                    None
                }
                case => match quarry.attempt(campaign, rig, &case, timeout)? {
                    None => return Ok(Need::Nothing),
                    attempt => attempt,
                },
            },
        };
        if let Some(attempt) = attempt.filter(|attempt| attempt.fails_clearly()) {
            let stopped_early = quarry.id.mutant.is_some()
                && attempt.verdict == Verdict::TimeLimit
                && timeout < quarry.variant.built.limits.cpu;
            let standing = match attempt.verdict {
                Verdict::CompileError => Standing::Unbuilt("it does not compile".into()),
                verdict => campaign.rejected(test, verdict, stopped_early),
            };
            if is_final || attempt.verdict == Verdict::CompileError {
                self.result.standing = standing;
                return Ok(Need::Nothing);
            }
            campaign
                .findings
                .lock()
                .near_misses
                .insert(quarry.id, standing);
        } else if attempt.is_some_and(|attempt| attempt.verdict == Verdict::TimeLimit)
            // On a busy machine a near miss is no proof against a program that is said to be right.
            && self.claim != Claim::Right
        {
            campaign.findings.lock().near_misses.insert(
                quarry.id,
                campaign.rejected(test, Verdict::TimeLimit, false),
            );
        }
        self.result.passed += 1;
        self.debt += if is_light {
            Duration::ZERO
        } else {
            began.elapsed()
        };
        Ok(Need::Screening)
    }

    fn try_find(
        &mut self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        index: usize,
        case: &Case,
        caught: Option<Verdict>,
    ) -> Result<()> {
        let (quarry, id) = (&self.quarry, self.quarry.id);
        let is_warm = quarry.runs_warm_on(&case.input);
        // Another test for a timeout would cost the whole limit to confirm.
        if caught == Some(Verdict::TimeLimit)
            || campaign.findings.lock().finds[index]
                .rejects
                .contains_key(&id)
        {
            return Ok(());
        }
        let screened = is_warm.then(|| quarry.screen(rig, case)).transpose()?;
        let verdict = match (screened, caught) {
            (Some(Verdict::Accepted), _)
            | (Some(Verdict::TimeLimit | Verdict::JudgeError), Some(_)) => return Ok(()),
            (Some(_), Some(_)) => {
                campaign
                    .quarries
                    .lock()
                    .entry(id)
                    .or_insert_with(|| quarry.clone());
                None
            }
            _ => match quarry.rejection(campaign, rig, case)? {
                None => return Ok(()),
                verdict => verdict,
            },
        };
        let mut findings = campaign.findings.lock();
        findings.finds[index].rejects.insert(id, verdict);
        findings.save(index)
    }

    /// The tier that is furthest behind its share, counting what its next input would cost.
    fn next_tier(&self, campaign: &Campaign<'_>) -> Option<Tier> {
        let has_cases_left = campaign
            .options
            .cases
            .is_none_or(|cases| self.result.cases < cases);
        let open = Tier::ALL
            .into_iter()
            .filter(|&tier| has_cases_left && !self.cursors[tier as usize].dry);
        open.min_by_key(|&tier| {
            (self.cursors[tier as usize].spent + self.quarry.baseline.cost_of(tier)) / tier.share()
        })
    }

    fn search(
        &mut self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        tier: Tier,
        deadline: Instant,
    ) -> Result<()> {
        let (began, mut cursor) = (Instant::now(), self.cursors[tier as usize]);
        // A batch must be short, or one tier would use up the others' time.
        let deadline = deadline.min(began + Duration::from_millis(20));
        match campaign
            .stock
            .cases(campaign, rig, tier, &mut cursor.position, deadline)?
        {
            None => cursor.dry = true,
            Some(mut cases) => {
                let left = campaign
                    .options
                    .cases
                    .map_or(u64::MAX, |most| most - self.result.cases);
                cases.truncate(usize::try_from(left).unwrap_or(usize::MAX));
                let running = Instant::now();
                let tried =
                    self.try_cases(campaign, rig, &cases, running + Duration::from_millis(20))?;
                cursor.position += tried;
                self.result.cases += tried as u64;
                if let Some(each) = running.elapsed().checked_div(tried as u32) {
                    self.quarry.baseline.note_cost(tier, each);
                }
            }
        }
        cursor.spent += began.elapsed();
        self.cursors[tier as usize] = cursor;
        Ok(())
    }

    fn try_cold(&self, campaign: &Campaign<'_>, rig: &mut Rig, case: &Case) -> Result<()> {
        let quarry = &self.quarry;
        match quarry.full_attempt(campaign, rig, case)? {
            Some(attempt) if attempt.fails_clearly() => {
                quarry.catch_cold(campaign, rig, &case.input, attempt.ending)
            }
            _ => Ok(()),
        }
    }

    /// Tries a prefix of `cases`, and says how long it was.
    fn try_cases(
        &mut self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<usize> {
        let Some(first) = cases.first() else {
            return Ok(0);
        };
        let warm = cases
            .iter()
            .take_while(|case| self.quarry.runs_warm_on(&case.input))
            .count();
        if warm == 0
            || (self.quarry.id.mutant.is_none() && self.cold * COLD_SHARE < self.searched())
        {
            let began = Instant::now();
            self.try_cold(campaign, rig, first)?;
            self.cold += began.elapsed();
            return Ok(1);
        }
        let quarry = &mut self.quarry;
        let runs = rig.run_some(
            &quarry.variant,
            &cases[..warm],
            quarry.baseline.warm_timeout(),
            deadline,
        )?;
        for (index, (run, case)) in runs.iter().zip(cases).enumerate() {
            let verdict = rig.screen(&quarry.variant, run, case)?;
            if verdict != Verdict::Accepted {
                let held = quarry.catch(campaign, rig, &case.input)?;
                quarry.false_alarms += u32::from(!held && verdict != Verdict::TimeLimit);
                return Ok(index + 1);
            }
        }
        Ok(runs.len())
    }
}
