//! The time limit of a package that states none. It is derived once and kept, so that marks do not
//! move from one run to the next; one that was measured on a busy machine serves a single run.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use judge_problem::config::Seconds;
use judge_problem::package::{Package, TimeRule};
use judge_problem::{Problem, Submission, Test, files};
use judge_runner::{CacheEntry, Key, RunnerError, Source};
use rayon::prelude::*;

use super::stopwatch::Stopwatch;
use crate::exec::Start;
use crate::{Engine, Error, Phase, Result};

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

    /// `None` if no submission that sets the limit can be run.
    pub(super) fn derive_limit(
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
        if entry.is_filled() {
            tracing::debug!(
                problem.name,
                "the time limit that was derived before is reused"
            );
            return Ok(kept());
        }
        let slowest = Stopwatch::new(self, problem).slowest(&rounds, timing)?;
        let limit = timing.limit(slowest.cpu);
        let seconds = limit.as_secs_f64().to_string();
        if slowest.is_doubtful {
            self.warn(format!(
                "{}: the time limit of {seconds} s was derived on a busy machine, so it may be wrong \
                 and is not kept; run again when the machine is quiet, or give --time-limit",
                problem.name
            ));
        } else {
            entry.fill(|draft| -> Result<()> {
                Ok(files::replace(&draft.join(KEPT), seconds.as_bytes())?)
            })?;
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
