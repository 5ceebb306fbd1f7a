//! The time limit of a package that states none, from the times of its own submissions.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use judge_runner::{Build, RunnerError, Source};
use rayon::prelude::*;

use super::Package;
use super::store::Key;
use crate::config::Seconds;
use crate::files::{self, FileError};
use crate::judging::Outcome;
use crate::problem::{Problem, Submission, TestSet};
use crate::verdict::Verdict;
use crate::{Engine, Phase, Result};

/// The limit under which the submissions are timed.
const AMPLE: Duration = Duration::from_secs(20);
const SLOWEST: &str = "slowest-microseconds";

/// The limit is the slowest time times `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub(super) multiplier: f64,
    pub(super) resolution: Duration,
}

impl Timing {
    fn limit(self, slowest: Duration) -> Duration {
        let steps =
            (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution * (steps as u32).max(1)
    }
}

impl Engine {
    /// `None` if no submission that sets the limit can be run. The measurement is kept, so that
    /// marks do not move from one run to the next.
    pub(super) fn derive_limit(
        &self,
        problem: &Problem,
        package: &Package,
        timing: Timing,
    ) -> Result<Option<Seconds>> {
        let timed_tests = |submission: &Submission| -> Vec<usize> {
            let tests = 0..package.tests.len();
            tests
                .filter(|&test| {
                    submission
                        .expectation
                        .must_be_in_time(&package.tests[test].name)
                })
                .collect()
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
        let mut key = Key::new("time");
        let mut rounds: BTreeMap<Vec<usize>, Vec<&Submission>> = BTreeMap::new();
        for (submission, build) in timed.into_iter().zip(builds) {
            if let Some(build) = build? {
                key.text(&format!("{build} {:?}", timed_tests(submission)));
                rounds
                    .entry(timed_tests(submission))
                    .or_default()
                    .push(submission);
            }
        }
        if rounds.is_empty() {
            return Ok(None);
        }
        for test in &package.tests {
            key.file(&test.input)?.text(&test.settings.fingerprint()?);
        }
        let place = key.place()?;
        place.fill(|draft| {
            let slowest = self.slowest(problem, package, &rounds)?;
            Ok(files::replace(
                &draft.join(SLOWEST),
                slowest.as_micros().to_string().as_bytes(),
            )?)
        })?;
        let file = place.path().join(SLOWEST);
        let micros =
            fs::read_to_string(&file).and_then(|text| text.parse().map_err(std::io::Error::other));
        Ok(Some(Seconds(timing.limit(Duration::from_micros(
            micros.map_err(FileError::reading(&file))?,
        )))))
    }

    /// What identifies a submission's build, if it builds here.
    fn key_of(&self, problem: &Problem, source: &Source) -> Result<Option<String>> {
        let Ok(source) = self.solution_source(problem, source) else {
            return Ok(None);
        };
        match self.runner.build(&source) {
            Ok(Build::Ready(program)) => Ok(Some(program.key().to_owned())),
            Ok(Build::Failed(_))
            | Err(RunnerError::Source(_) | RunnerError::ToolchainMissing { .. }) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn slowest(
        &self,
        problem: &Problem,
        package: &Package,
        rounds: &BTreeMap<Vec<usize>, Vec<&Submission>>,
    ) -> Result<Duration> {
        let mut unhurried = problem.clone();
        unhurried.limits.time = Some(Seconds(AMPLE));
        let mut slowest = Duration::ZERO;
        for (tests, submissions) in rounds {
            let set = TestSet::unscored(
                tests
                    .iter()
                    .map(|&test| package.tests[test].clone())
                    .collect(),
            );
            let sources: Vec<Source> = submissions
                .iter()
                .map(|submission| submission.source.clone())
                .collect();
            for (submission, outcome) in submissions
                .iter()
                .zip(self.judge(&unhurried, &set, &sources)?)
            {
                let judged = match outcome {
                    Outcome::Judged(judged) => judged,
                    Outcome::Unbuilt(_) => continue,
                    Outcome::Undecided(error) => return Err(error),
                };
                for result in judged.tests.iter().flatten() {
                    match result.verdict {
                        Verdict::TimeLimit => self.warn(format!(
                            "{} does not finish in {} s, and has no say in the time limit",
                            submission.name,
                            AMPLE.as_secs()
                        )),
                        _ => slowest = slowest.max(result.usage.cpu),
                    }
                }
            }
        }
        Ok(slowest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_whole_number_of_steps_that_leaves_the_margin() {
        let limit = |multiplier, resolution, slowest| {
            let timing = Timing {
                multiplier,
                resolution: Duration::from_millis(resolution),
            };
            timing.limit(Duration::from_millis(slowest)).as_millis()
        };
        assert_eq!(limit(5.0, 1000, 0), 1000);
        assert_eq!(limit(5.0, 1000, 200), 1000);
        assert_eq!(limit(5.0, 1000, 201), 2000);
        assert_eq!(limit(2.0, 250, 260), 750);
    }
}
