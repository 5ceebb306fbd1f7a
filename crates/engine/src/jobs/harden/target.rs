//! A *target* is a program or a mutant that the suite may have to reject. It works a turn at a
//! time: on the old suite, smallest test first; then on what has been found against others; then on
//! the pool's cases, which is its *search*.
//!
//! A right program and its mutants mostly pass, so running each of them on the slowest tests could
//! take the whole budget. What must hold: such a target spends no longer on slow tests than it has
//! on its search, and a little more.
//!
//! The tiers share a search by time. In a search for a number of cases, one pause or one build would
//! then leave all the cases to the other tiers, so the tiers that find the most are *owed* a part.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use judge_problem::Verdict;

use super::baseline::RunSummary;
use super::findings::Findings;
use super::guided_cases::GuidedCases;
use super::pool::Tier;
use super::program_under_test::ProgramUnderTest;
use super::traced_builds::TracedBuilds;
use super::worker::HardenWorker;
use super::{Claim, HardenOptions, Standing, TargetResult};
use crate::Result;
use crate::exec::Case;
use crate::jobs::stress::guided_cases;

/// What a target may spend on slow tests before it has searched at all.
const HEAD_START: Duration = Duration::from_millis(50);
/// One part in this many of a program's search runs cold, in case warm runs hide its mistake.
const COLD_SHARE: u32 = 10;
/// A batch must be short, or one tier would use up the others' time.
const BATCH_TIME: Duration = Duration::from_millis(20);
/// Nor may a batch use up their cases: it has at most one in this many.
const FEWEST_BATCHES: u64 = 8;
/// Small inputs are owed one in this many of the cases.
const SMALL_SHARE: u64 = 4;

/// A program gets a guided search of its own after this long in the search, or this many cases. Most
/// are caught before, and a traced build of each would take the budget of a large class.
const UNGUIDED_TIME: Duration = Duration::from_millis(700);
const UNGUIDED_CASES: u64 = 3000;

/// What a target needs after a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// More turns on the old suite.
    OldTests,
    /// More turns in the search.
    Search,
    /// It is caught, and needs turns to learn which other finds reject it too.
    OtherFinds,
    /// Nothing, until there is a new find.
    NewFinds,
    Nothing,
}

/// How far a target is in one tier.
#[derive(Clone, Copy, Default)]
struct Cursor {
    position: usize,
    spent: Duration,
    dry: bool,
}

pub(super) struct Target<'a> {
    pub(super) program: ProgramUnderTest,
    /// How many of the finds it has been tried on.
    pub(super) finds_tried: usize,
    /// The finds that it was tried on out of turn, because another program times out on them.
    timeouts_tried: BTreeSet<usize>,
    findings: &'a Findings<'a>,
    /// A mutant has none: it is close to a right program, whose novel cases it gets.
    traced_builds: Option<&'a TracedBuilds<'a>>,
    guided_cases: Option<Box<GuidedCases<'a>>>,
    options: HardenOptions,
    result: TargetResult,
    cursors: [Cursor; Tier::ALL.len()],
    /// The time that slow tests and finds have taken.
    slow_time: Duration,
    /// The part of the search that ran cold.
    cold_time: Duration,
}

impl<'a> Target<'a> {
    pub(super) fn new(
        program: ProgramUnderTest,
        findings: &'a Findings<'a>,
        traced_builds: Option<&'a TracedBuilds<'a>>,
        options: HardenOptions,
    ) -> Self {
        Self {
            traced_builds: traced_builds.filter(|_| !program.is_mutant()),
            guided_cases: None,
            program,
            finds_tried: 0,
            timeouts_tried: BTreeSet::new(),
            findings,
            options,
            result: TargetResult::default(),
            cursors: Default::default(),
            slow_time: Duration::ZERO,
            cold_time: Duration::ZERO,
        }
    }

    /// Works until `deadline` or a little past it.
    pub(super) fn turn(
        &mut self,
        worker: &mut HardenWorker<'_>,
        deadline: Instant,
    ) -> Result<Need> {
        let mut need = self.step(worker, deadline);
        while matches!(need, Ok(Need::OldTests | Need::Search | Need::OtherFinds))
            && Instant::now() < deadline
        {
            need = self.step(worker, deadline);
        }
        self.result.stalled = self.program.stalled;
        let mut known = self.findings.lock();
        if !known.is_rejected(self.program.id) {
            known.results.insert(self.program.id, self.result.clone());
        }
        need
    }

    /// How long it has been in the search.
    pub(super) fn searched(&self) -> Duration {
        self.cursors.iter().map(|cursor| cursor.spent).sum()
    }

    fn step(&mut self, worker: &mut HardenWorker<'_>, deadline: Instant) -> Result<Need> {
        let (claim, findings) = (self.program.baseline.claim, self.findings);
        worker.search.engine.check_cancelled()?;
        if findings.lock().is_rejected(self.program.id) {
            return Ok(Need::Nothing);
        }
        let caught = findings.lock().caught(self.program.id);
        let tier = self.next_tier().filter(|_| caught.is_none());
        let allowance = match (tier, claim) {
            (Some(_), Claim::Right) => {
                (self.searched() + HEAD_START).saturating_sub(self.slow_time)
            }
            _ => Duration::MAX,
        };
        if let Some(left) = findings.suite.len().checked_sub(self.result.passed + 1) {
            let test = if claim == Claim::Slow {
                left
            } else {
                self.result.passed
            };
            let cost = self.program.baseline.estimate(test);
            if cost <= allowance || self.program.baseline.is_light(cost * 5) {
                return self.run_test(worker, test);
            }
        }
        self.result.standing = Standing::Survived;
        // Each of the other finds may cost a slow program most of the limit, and show nothing.
        if claim == Claim::Slow
            && caught.is_none()
            && let Some(case) = findings.next_timeout(&mut self.timeouts_tried)
        {
            self.try_cold(worker, &case)?;
            return Ok(Need::Search);
        }
        self.program.build_warm(worker)?;
        let find = findings.lock().next_find(&mut self.finds_tried);
        if let Some(case) = find {
            let is_heavy = !self.program.baseline.may_run_warm(&case.input);
            if !is_heavy || self.program.baseline.cost_of(Tier::Large) <= allowance {
                if !is_heavy {
                    self.try_find(worker, &case, caught)?;
                } else if caught.is_none() && !self.timeouts_tried.contains(&self.finds_tried) {
                    let took = self.try_cold(worker, &case)?;
                    self.program.baseline.note_cost(Tier::Large, took);
                    self.slow_time += took;
                }
                self.finds_tried += 1;
                return Ok(caught.map_or(Need::Search, |_| Need::OtherFinds));
            }
        }
        let Some(tier) = tier else {
            return Ok(Need::NewFinds);
        };
        self.search(worker, tier, deadline)?;
        Ok(Need::Search)
    }

    fn run_test(&mut self, worker: &mut HardenWorker<'_>, test: usize) -> Result<Need> {
        let (began, program, findings) = (Instant::now(), &self.program, self.findings);
        let is_right = program.baseline.claim == Claim::Right;
        let is_final = !findings.suite.is_scoreless[test] || (is_right && !program.is_mutant());
        if !is_final && findings.lock().near_misses.contains_key(&program.id) {
            self.result.passed += 1;
            return Ok(Need::OldTests);
        }
        let Some(original) = program.baseline.on_test(worker, test)? else {
            return Ok(Need::Nothing);
        };
        let is_light = program.baseline.is_light(original.usage.cpu);
        let timeout = program.baseline.timeout_for(original.usage.cpu);
        let mut run = Some(original).filter(|_| !program.is_mutant());
        // A test that the original fails says nothing of the change.
        if program.is_mutant() && original.verdict == Verdict::Accepted {
            let case = findings.suite.case(test)?;
            let passes_warm = is_light
                && program.is_warm()
                && program.screen(worker, &case)?.decision.verdict == Verdict::Accepted;
            if !passes_warm {
                let Some(attempt) = program.judge_within(worker, &case, timeout)? else {
                    return Ok(Need::Nothing);
                };
                run = Some(RunSummary::of(&attempt));
            }
        }
        // On a busy machine a near miss is no proof against a program that is said to be right.
        let is_near_miss = |run: &RunSummary| run.verdict == Verdict::TimeLimit && !is_right;
        if let Some(run) = run.filter(|run| run.fails_clearly || is_near_miss(run)) {
            let stopped_early = program.is_mutant()
                && run.verdict == Verdict::TimeLimit
                && timeout < program.built.limits.cpu;
            let standing = match run.verdict {
                Verdict::CompileError => Standing::Unbuilt("it does not compile".into()),
                verdict => findings.suite.rejection(test, verdict, stopped_early),
            };
            if (is_final && run.fails_clearly) || run.verdict == Verdict::CompileError {
                self.result.standing = standing;
                return Ok(Need::Nothing);
            }
            findings.lock().near_misses.insert(program.id, standing);
        }
        self.result.passed += 1;
        if !is_light {
            self.slow_time += began.elapsed();
        }
        Ok(Need::OldTests)
    }

    /// Tries the next find, whose case this is.
    fn try_find(
        &mut self,
        worker: &mut HardenWorker<'_>,
        case: &Case,
        caught: Option<Verdict>,
    ) -> Result<()> {
        let (id, index, findings) = (self.program.id, self.finds_tried, self.findings);
        let program = &mut self.program;
        // Another test for a timeout would cost the whole limit to confirm.
        if caught == Some(Verdict::TimeLimit)
            || findings.lock().finds[index].rejects.contains_key(&id)
        {
            return Ok(());
        }
        let screened = program
            .runs_warm_on(&case.input)
            .then(|| program.screen(worker, case));
        let verdict = match (screened.transpose()?.map(|it| it.decision.verdict), caught) {
            (Some(Verdict::Accepted), _)
            | (Some(Verdict::TimeLimit | Verdict::JudgeError), Some(_)) => return Ok(()),
            (Some(_), Some(_)) => {
                findings
                    .lock()
                    .unconfirmed
                    .entry(id)
                    .or_insert_with(|| program.clone());
                None
            }
            _ => match program.rejection(worker, case)? {
                None => return Ok(()),
                verdict => verdict,
            },
        };
        let find = &mut findings.lock().finds[index];
        find.rejects.insert(id, verdict);
        findings.save(find)
    }

    fn most_cases(&self) -> u64 {
        self.options.cases.unwrap_or(u64::MAX)
    }

    fn is_owed(&self, tier: Tier) -> bool {
        let (had, cases) = (
            self.cursors[tier as usize].position as u64,
            self.result.cases,
        );
        match tier {
            Tier::Small => self.options.cases.is_some() && had <= cases / SMALL_SHARE,
            // Guided cases may be so slow that they would take the whole of a budget.
            Tier::Guided => self.options.budget.is_none() && had < guided_cases(cases),
            _ => false,
        }
    }

    /// A tier that is owed cases, or else the one that is furthest behind its share of the time,
    /// counting what its next input would cost.
    fn next_tier(&self) -> Option<Tier> {
        let is_open = |&tier: &Tier| {
            let (cursor, cases) = (self.cursors[tier as usize], self.result.cases);
            let is_ready = match tier {
                Tier::Novel => self.findings.pool.has_novel(cursor.position),
                Tier::Guided => {
                    self.traced_builds.is_some()
                        && (cases >= UNGUIDED_CASES || self.searched() >= UNGUIDED_TIME)
                }
                _ => true,
            };
            cases < self.most_cases() && !cursor.dry && is_ready
        };
        Tier::ALL.into_iter().filter(is_open).min_by_key(|&tier| {
            let time = self.cursors[tier as usize].spent + self.program.baseline.cost_of(tier);
            (!self.is_owed(tier), time / tier.share())
        })
    }

    fn search(
        &mut self,
        worker: &mut HardenWorker<'_>,
        tier: Tier,
        deadline: Instant,
    ) -> Result<()> {
        let (began, mut cursor) = (Instant::now(), self.cursors[tier as usize]);
        let deadline = deadline.min(began + BATCH_TIME);
        let pool = &self.findings.pool;
        let cases = match tier {
            Tier::Guided => self.guided_cases(worker)?,
            _ => pool.cases(worker, tier, &mut cursor.position, deadline)?,
        };
        match cases {
            None => cursor.dry = true,
            Some(mut cases) => {
                let all = self.most_cases();
                let most = (all - self.result.cases).min(all.div_ceil(FEWEST_BATCHES));
                cases.truncate(usize::try_from(most).unwrap_or(usize::MAX));
                let running = Instant::now();
                let tried = self.try_cases(worker, &cases)?;
                cursor.position += tried;
                if let (Tier::Guided, Some(guide)) = (tier, &mut self.guided_cases) {
                    guide.waiting.drain(..tried);
                }
                self.result.cases += tried as u64;
                if let Some(each) = running.elapsed().checked_div(tried as u32) {
                    self.program.baseline.note_cost(tier, each);
                }
            }
        }
        cursor.spent += began.elapsed();
        self.cursors[tier as usize] = cursor;
        Ok(())
    }

    fn guided_cases(&mut self, worker: &mut HardenWorker<'_>) -> Result<Option<Vec<Case>>> {
        if let (None, Some(traced_builds)) = (&self.guided_cases, self.traced_builds) {
            let (pool, program) = (&self.findings.pool, self.program.id.program);
            self.guided_cases =
                GuidedCases::start(worker, traced_builds, pool, program)?.map(Box::new);
        }
        let guide = self.guided_cases.as_mut();
        guide.map_or(Ok(None), |guide| guide.cases(worker))
    }

    /// Tries one case cold, and says how long that took.
    fn try_cold(&mut self, worker: &mut HardenWorker<'_>, case: &Case) -> Result<Duration> {
        let began = Instant::now();
        if let Some(attempt) = self.program.judge(worker, case)?
            && RunSummary::of(&attempt).fails_clearly
        {
            self.program
                .catch_cold(worker, self.findings, &case.input, attempt.run.ending)?;
        }
        Ok(began.elapsed())
    }

    /// Tries a prefix of `cases`, and says how long it was.
    fn try_cases(&mut self, worker: &mut HardenWorker<'_>, cases: &[Case]) -> Result<usize> {
        let Some(first) = cases.first() else {
            return Ok(0);
        };
        let warm = cases
            .iter()
            .take_while(|case| self.program.runs_warm_on(&case.input))
            .count();
        if warm == 0 || (!self.program.is_mutant() && self.cold_time * COLD_SHARE < self.searched())
        {
            let took = self.try_cold(worker, first)?;
            self.cold_time += took;
            return Ok(1);
        }
        let (program, deadline) = (&mut self.program, Instant::now() + BATCH_TIME);
        let runs = worker.run_batch(
            &program.built,
            &cases[..warm],
            program.baseline.warm_timeout(),
            deadline,
        )?;
        for (index, (run, case)) in runs.iter().zip(cases).enumerate() {
            let verdict = worker.verdict(&program.built, case, run)?;
            if verdict != Verdict::Accepted {
                if !program.catch(worker, self.findings, &case.input)?
                    && verdict != Verdict::TimeLimit
                {
                    program.note_false_alarm();
                }
                return Ok(index + 1);
            }
        }
        Ok(runs.len())
    }
}
