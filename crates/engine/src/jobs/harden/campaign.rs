//! What all workers of one `harden` share: the suite, the clock and the finds.

use std::collections::BTreeMap;
use std::env;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use judge_generator::Format;
use judge_problem::files::FileError;
use judge_problem::{Problem, Test, Verdict};
use judge_runner::{Blob, Ending};
use parking_lot::Mutex;
use tempfile::TempDir;

use super::findings::{Findings, TargetId};
use super::mutant_set::MutantSet;
use super::pool::CasePool;
use super::program_under_test::ProgramUnderTest;
use super::rig::{Case, Given, Rig, Tools, Variant};
use super::{Claim, ClaimedProgram, HardenOptions, Standing};
use crate::exec::Ruled;
use crate::judging::Shelf;
use crate::{Engine, Result};

/// The most that is kept back from the search, to confirm the choice of tests.
const RESERVE: Duration = Duration::from_secs(4);

/// A test of the old suite.
pub(super) struct OldTest {
    test: Test,
    pub(super) bytes: u64,
    /// A program that fails only such tests keeps full marks, so it is still pursued.
    pub(super) is_scoreless: bool,
}

pub(super) struct Campaign<'a> {
    pub(super) engine: &'a Engine,
    pub(super) problem: &'a Problem,
    pub(super) options: HardenOptions,
    pub(super) entrants: Vec<ClaimedProgram>,
    /// Each entrant's mutants.
    pub(super) broods: Vec<Option<MutantSet>>,
    /// Smallest first.
    pub(super) suite: Vec<OldTest>,
    pub(super) tools: Tools,
    pub(super) stock: CasePool,
    pub(super) findings: Mutex<Findings<'a>>,
    /// The targets that are caught, for the last confirmations.
    pub(super) quarries: Mutex<BTreeMap<TargetId, ProgramUnderTest>>,
    pub(super) scratch: TempDir,
    pub(super) began: Instant,
    /// How long mutants have taken to run out of time under the true limits.
    pub(super) waited: Mutex<Duration>,
    shelf: Shelf<'a>,
    has_warned: AtomicBool,
}

/// The tests that have answers, smallest first. A suite that was never generated has only examples.
pub(super) fn old_suite(engine: &Engine, problem: &Problem) -> Result<Vec<Test>> {
    let mut tests = problem.tests_on_disk()?;
    if let Some(test) = tests.iter().find(|test| !test.answer.exists()) {
        engine.warn(format!(
            "tests with no answer, such as {}, are left out: run `judge gen`",
            test.name
        ));
    }
    tests.retain(|test| test.answer.exists());
    tests.sort_by_cached_key(length);
    Ok(tests)
}

fn length(test: &Test) -> u64 {
    test.input.metadata().map_or(0, |file| file.len())
}

impl<'a> Campaign<'a> {
    pub(super) fn new(
        engine: &'a Engine,
        problem: &'a Problem,
        tests: &'a [Test],
        entrants: Vec<ClaimedProgram>,
        options: HardenOptions,
    ) -> Result<Self> {
        let began = Instant::now();
        let mut campaign = Self {
            engine,
            problem,
            options,
            entrants,
            broods: Vec::new(),
            suite: tests
                .iter()
                .zip(problem.scoreless(tests))
                .map(|(test, is_scoreless)| OldTest {
                    test: test.clone(),
                    bytes: length(test),
                    is_scoreless,
                })
                .collect(),
            tools: Tools::build(engine, problem)?,
            stock: CasePool::default(),
            findings: Mutex::new(Findings::new((!options.dry_run).then_some(problem))),
            quarries: Mutex::default(),
            scratch: tempfile::Builder::new()
                .prefix("judge-mutants-")
                .tempdir()
                .map_err(FileError::writing(&env::temp_dir()))?,
            began,
            waited: Mutex::default(),
            shelf: Shelf::new(tests),
            has_warned: AtomicBool::new(false),
        };
        for program in 0..campaign.entrants.len() {
            let is_mutated = options.mutate && campaign.entrants[program].claim == Claim::Right;
            let brood = is_mutated
                .then(|| MutantSet::of(&campaign, program))
                .transpose()?;
            let brood = brood.and_then(|brood| {
                brood
                    .map_err(|reason| campaign.findings.lock().unmutated.insert(program, reason))
                    .ok()
            });
            campaign.broods.push(brood);
        }
        if let Some(format) = campaign.format() {
            for test in (0..tests.len()).filter(|&test| campaign.suite[test].bytes <= 4 << 10) {
                campaign
                    .stock
                    .add_landmark(format, &campaign.test(test)?.input);
            }
        }
        Ok(campaign)
    }

    pub(super) fn format(&self) -> Option<&'a Format> {
        self.problem.format.as_ref().map(|format| &format.format)
    }

    pub(super) fn test(&self, index: usize) -> Result<Case> {
        let data = self.shelf.get(index)?;
        Ok(Case {
            input: data.input,
            answer: data.answer,
            settings: Some(self.suite[index].test.settings.clone().into()),
        })
    }

    pub(super) fn rejected(&self, test: usize, verdict: Verdict, stopped_early: bool) -> Standing {
        Standing::Rejected {
            test: self.suite[test].test.name.clone(),
            verdict,
            stopped_early,
        }
    }

    /// What is left of the whole budget.
    pub(super) fn time_left(&self) -> Duration {
        self.options.budget.map_or(Duration::MAX, |budget| {
            budget.saturating_sub(self.began.elapsed())
        })
    }

    /// What is left for searching.
    fn search_time_left(&self) -> Duration {
        self.time_left().saturating_sub(
            self.options
                .budget
                .map_or(RESERVE, |budget| RESERVE.min(budget / 20)),
        )
    }

    pub(super) fn is_over(&self) -> bool {
        self.search_time_left().is_zero()
    }

    /// The moment `time` from now, or the end of the search if that is sooner.
    pub(super) fn within(&self, time: Duration) -> Instant {
        Instant::now() + time.min(self.search_time_left())
    }

    /// A cold run; `None` if the budget ended before it did.
    pub(super) fn run_cold(
        &self,
        rig: &mut Rig,
        variant: &Variant,
        given: Given<'_>,
        timeout: Duration,
    ) -> Result<Option<Ruled>> {
        // Whole tenths, so that the sandbox is not opened again for each run.
        let left = Duration::from_millis(
            self.time_left().min(timeout + timeout).as_millis() as u64 / 100 * 100 + 100,
        );
        let ruled = rig.rule(variant, given, timeout.min(left))?;
        Ok(
            (timeout <= left || !matches!(ruled.run.ending, Ending::OutOfTime | Ending::Idle))
                .then_some(ruled),
        )
    }

    /// Enters an input on which a cold run has failed.
    pub(super) fn enter(&self, case: &Case, id: TargetId, verdict: Verdict) -> Result<()> {
        // A flaky program may fail on an old test that it had passed, and that test is no new one.
        if let Some(test) = self.old_test_of(&case.input)? {
            let (mut findings, standing) =
                (self.findings.lock(), self.rejected(test, verdict, false));
            if self.suite[test].is_scoreless {
                findings.near_misses.insert(id, standing);
            } else {
                findings.tallies.entry(id).or_default().standing = standing;
            }
            return Ok(());
        }
        if let Some(format) = self.format() {
            self.stock.add_landmark(format, &case.input);
        }
        let mut findings = self.findings.lock();
        let index = findings.add(case)?;
        findings.finds[index].rejects.insert(id, Some(verdict));
        Ok(())
    }

    /// The test of the old suite that has this input.
    pub(super) fn old_test_of(&self, input: &Blob) -> Result<Option<usize>> {
        // A file may be longer by its line ends, or shorter by the last one.
        let lengths = input.len() as u64..=input.len() as u64 * 2 + 4;
        for test in
            (0..self.suite.len()).filter(|&test| lengths.contains(&(self.suite[test].bytes + 1)))
        {
            if self.test(test)?.input == *input {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// The first find from `position` on that is still wanted.
    pub(super) fn next_find(&self, position: &mut usize) -> Option<(usize, Case)> {
        let findings = self.findings.lock();
        *position += findings.finds[*position..]
            .iter()
            .take_while(|find| !find.is_wanted())
            .count();
        findings
            .finds
            .get(*position)
            .map(|find| (*position, find.case.clone()))
    }

    /// The first find from `position` on that is too much for some program, and moves past it.
    pub(super) fn next_timeout(&self, position: &mut usize) -> Option<Blob> {
        self.findings.lock().finds[*position..]
            .iter()
            .find_map(|find| {
                *position += 1;
                let mut programs = find.rejects.iter().filter(|(id, _)| id.mutant.is_none());
                programs
                    .any(|(_, verdict)| *verdict == Some(Verdict::TimeLimit))
                    .then(|| find.case.input.clone())
            })
    }

    /// Whether some test, old or new, is known to reject this target clearly.
    pub(super) fn is_settled(&self, id: TargetId) -> bool {
        let findings = self.findings.lock();
        findings.is_rejected(id) || findings.caught(id).is_some()
    }

    pub(super) fn warn_of_checker(&self, reason: &str) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            self.engine.warn(format!(
                "the checker fails on some wrong outputs, which therefore reject nothing: {reason}"
            ));
        }
    }
}
