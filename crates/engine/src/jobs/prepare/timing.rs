//! The time limit of a package that states none. It is derived once and kept, so that marks do not
//! move from one run to the next; one that was measured on a busy machine serves a single run.
//!
//! Deriving it runs every accepted submission on every test, which can take minutes. A job may
//! therefore start with a *provisional* limit, which no derived one is below: a run that is in time
//! under that gets the verdict that it would get under any.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_problem::config::Seconds;
use judge_problem::package::{Package, TimeRule};
use judge_problem::{Problem, Submission, Test, files};
use judge_runner::{CacheEntry, Key, RunnerError, Source};
use rayon::prelude::*;

use super::stopwatch::Stopwatch;
use crate::exec::Start;
use crate::{Engine, Error, Phase, Result, Warning};

/// The file that holds a kept limit.
const KEPT: &str = "seconds";

/// Submissions that build here, and the tests on which they must all be in time.
pub(super) struct Round<'a> {
    pub(super) tests: Vec<&'a Test>,
    pub(super) submissions: Vec<&'a Submission>,
}

impl Engine {
    /// Drops the time limit that is kept for a package, so that it is derived again.
    pub fn forget_time_limit(&self, problem: &Problem) -> Result<()> {
        if let Some(package) = &problem.package
            && let Some(timing) = package.timing
        {
            self.plan_timing(problem, package, timing)?.1.clear()?;
        }
        Ok(())
    }

    /// The provisional limit, if the problem's own is yet to be derived.
    pub fn provisional_limit(&self, problem: &Problem) -> Result<Option<Seconds>> {
        let package = problem
            .package
            .as_ref()
            .filter(|_| problem.limits.time.is_none());
        let Some(timing) = package.and_then(|package| package.timing) else {
            return Ok(None);
        };
        // The usual limit holds if no submission can be timed.
        let least = timing.limit(Duration::ZERO).min(problem.limits().cpu);
        Ok((!self.derived_before(problem)?.is_filled()).then_some(Seconds(least)))
    }

    /// Gives a package that has no time limit the one that is kept for it, or derives that.
    pub fn set_derived_limit(&self, problem: &mut Problem) -> Result<()> {
        if let Some(package) = problem.package.clone()
            && let Some(timing) = package.timing.filter(|_| problem.limits.time.is_none())
        {
            problem.limits.time = self.derive_limit(problem, &package, timing)?;
            if problem.limits.time.is_none() {
                let (name, seconds) = (&problem.name, problem.limits().cpu.as_secs_f64());
                let message = format!(
                    "{name}: no submission that sets the time limit can be run, so it is {seconds} s; give --time-limit"
                );
                self.report(Warning::new("time-limit-not-derived", message));
            }
        }
        Ok(())
    }

    /// An entry that is filled once a limit is kept. It is found without building or reading
    /// anything, so it may be wrong either way, which costs only time.
    fn derived_before(&self, problem: &Problem) -> Result<CacheEntry> {
        let mut key = Key::of("derived before");
        for test in problem.package.iter().flat_map(|package| &package.tests) {
            let size = test.input.metadata().ok().map(|file| file.len());
            key.add(std::path::absolute(&test.input).ok()).add(size);
        }
        Ok(self.runner.cache().entry(&key.finish())?)
    }

    /// `None` if no submission that sets the limit can be run.
    fn derive_limit(
        &self,
        problem: &Problem,
        package: &Package,
        timing: TimeRule,
    ) -> Result<Option<Seconds>> {
        let (rounds, entry) = self.plan_timing(problem, package, timing)?;
        if rounds.is_empty() {
            return Ok(None);
        }
        let kept = || {
            fs::read_to_string(entry.path().join(KEPT))
                .ok()?
                .parse()
                .ok()
        };
        let remember = || {
            let note =
                |draft: &Path| -> Result<()> { Ok(files::replace(&draft.join("done"), b"")?) };
            self.derived_before(problem)?.fill(note)
        };
        if entry.is_filled() {
            remember()?;
            tracing::debug!(
                problem.name,
                "the time limit that was derived before is reused"
            );
            return Ok(kept());
        }
        let runs = rounds
            .iter()
            .map(|round| round.submissions.len() * round.tests.len());
        let message = format!(
            "{} states no time limit, so one is derived, once, by timing its submissions (runs to make: {}). --time-limit skips this.",
            problem.name,
            runs.sum::<usize>()
        );
        self.report(Warning::new("deriving-time-limit", message));
        let slowest = Stopwatch::new(self, problem).slowest(&rounds, timing)?;
        let limit = timing.limit(slowest.cpu);
        let seconds = limit.as_secs_f64().to_string();
        if slowest.is_doubtful {
            self.report(Warning::new("busy-machine", format!(
                "{}: the time limit of {seconds} s was derived on a busy machine, so it may be wrong \
                 and is not kept; run again when the machine is quiet, or give --time-limit",
                problem.name
            )));
        } else {
            entry.fill(|draft| -> Result<()> {
                Ok(files::replace(&draft.join(KEPT), seconds.as_bytes())?)
            })?;
            remember()?;
        }
        // Another judge may have been quicker, and all must use one limit.
        Ok(kept().or(Some(Seconds(limit))))
    }

    /// The runs that set the limit, and the entry in which it is kept.
    fn plan_timing<'a>(
        &self,
        problem: &Problem,
        package: &'a Package,
        timing: TimeRule,
    ) -> Result<(Vec<Round<'a>>, CacheEntry)> {
        let timed_tests = |submission: &Submission| -> Vec<usize> {
            let is_timed = |&test: &usize| {
                let Test { name, answer, .. } = &package.tests[test];
                // A test that lacks its answer is reported by the job.
                (answer.is_file() || problem.interactor.is_some())
                    && submission.expectation.must_be_in_time(name)
            };
            (0..package.tests.len()).filter(is_timed).collect()
        };
        let mut timed: Vec<&Submission> = package.submissions.iter().collect();
        timed.retain(|submission| {
            submission.unrunnable.is_none() && !timed_tests(submission).is_empty()
        });
        self.begin(Phase::Building, None);
        let builds: Vec<_> = self.pool.install(|| {
            let sources = timed.par_iter().with_max_len(1);
            sources
                .map(|submission| self.key_of(problem, &submission.source))
                .collect()
        });
        let mut key = Key::of("time limit");
        key.add(timing.multiplier)
            .add(timing.resolution)
            .add(self.conditions(problem));
        for test in &package.tests {
            key.add(files::hash(&test.input)?)
                .add(test.settings.fingerprint()?);
        }
        let mut rounds: BTreeMap<Vec<usize>, Vec<&Submission>> = BTreeMap::new();
        for (submission, build) in timed.into_iter().zip(builds) {
            if let Some(build) = build? {
                let tests = timed_tests(submission);
                key.add(build).add(&tests);
                rounds.entry(tests).or_default().push(submission);
            }
        }
        let rounds = rounds.into_iter().map(|(tests, submissions)| Round {
            tests: tests.iter().map(|&test| &package.tests[test]).collect(),
            submissions,
        });
        Ok((rounds.collect(), self.runner.cache().entry(&key.finish())?))
    }

    /// All that can cut a run short. A flag may change these, and the time that is measured then
    /// must not hold for runs without that flag.
    fn conditions(&self, problem: &Problem) -> Key {
        // A program that cannot be read is reported when it is built.
        let hash = |program: &PathBuf| self.hash_program(program).unwrap_or_default();
        let interactor = problem.interactor.as_ref().map(|it| hash(&it.program));
        let later_passes = (problem.passes > 1).then(|| problem.check.fingerprint(hash));
        let limits = problem.limits();
        Key::of("conditions")
            .add(limits.memory)
            .add(limits.output)
            .add(interactor)
            .add(later_passes)
            .finish()
    }

    /// What identifies a submission's build, if it builds here.
    fn key_of(&self, problem: &Problem, source: &Source) -> Result<Option<String>> {
        match self.build_solution(problem, source, Start::Cold) {
            Ok(built) => Ok(built.ok().map(|built| built.key().to_owned())),
            Err(Error::Runner(RunnerError::Source(_) | RunnerError::ToolchainMissing { .. })) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
