//! Times a package's submissions, and says whether the times can be trusted.
//!
//! A busy machine errs both ways: most programs use more CPU time there, and one that works until
//! an alarm rings uses less. So all runs are made side by side, and those that could decide the
//! limit are made again alone, where a run that had to wait for a core shows itself.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use judge_problem::check::Check;
use judge_problem::config::Seconds;
use judge_problem::package::TimeRule;
use judge_problem::{Problem, Submission, Test, TestSet, Verdict};
use judge_runner::Usage;

use super::timing::Round;
use crate::judging::Outcome;
use crate::{Engine, Result, Warning};

/// The limit under which the submissions are timed.
const AMPLE: Duration = Duration::from_secs(20);
/// The wall-clock time that starting and ending a run may add to it.
const START_UP: Duration = Duration::from_millis(20);

/// The CPU time of the slowest run.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) cpu: Duration,
    /// Whether other work on the machine may have changed it.
    pub(super) is_doubtful: bool,
}

/// One submission on one test.
struct TimedRun<'a> {
    submission: &'a Submission,
    test: &'a Test,
    usage: Usage,
    timed_out: bool,
}

pub(super) struct Stopwatch<'a> {
    engine: &'a Engine,
    with_ample_limit: Problem,
}

impl<'a> Stopwatch<'a> {
    pub(super) fn new(engine: &'a Engine, problem: &Problem) -> Self {
        let mut with_ample_limit = problem.clone();
        with_ample_limit.limits.time = Some(Seconds(AMPLE));
        // Only the times matter, so a checker runs only where it has a part in what is run.
        if problem.passes == 1 && problem.interactor.is_none() {
            with_ample_limit.check = Check::default();
        }
        Self {
            engine,
            with_ample_limit,
        }
    }

    /// The slowest time, as exactly as the limit that `timing` makes of it needs.
    pub(super) fn slowest(&self, rounds: &[Round<'_>], timing: TimeRule) -> Result<Reading> {
        let mut runs = Vec::new();
        for round in rounds {
            runs.extend(self.run(&round.submissions, &round.tests)?);
        }
        let (mut endless, mut runs): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| run.timed_out);
        endless.dedup_by_key(|run| &run.submission.name);
        for run in &endless {
            self.engine.report(Warning::new(
                "not-timed",
                format!(
                    "{} does not finish in {} s, and has no say in the time limit",
                    run.submission.name,
                    AMPLE.as_secs()
                ),
            ));
        }
        let mut slowest = Reading {
            cpu: Duration::ZERO,
            is_doubtful: !endless.is_empty() && !has_free_core(),
        };
        runs.sort_by_key(|run| Reverse(self.at_most(run)));
        // Those that used no more time alone do not work to an alarm, so their waiting means nothing.
        let mut steady = HashSet::new();
        for run in &runs {
            let mut cpu = run.usage.cpu;
            let is_steady = steady.contains(&run.submission.name);
            let at_most = if is_steady { cpu } else { self.at_most(run) };
            if !slowest.is_doubtful && timing.limit(at_most) > timing.limit(slowest.cpu) {
                let alone = self.alone(run)?;
                if has_waited(run.usage) && alone.cpu <= cpu + cpu / 16 {
                    steady.insert(&run.submission.name);
                }
                let (program, test) = (&run.submission.name, &run.test.name);
                tracing::debug!(program, test, ?alone.cpu, alone.is_doubtful, "a run that could decide the limit was timed alone");
                (cpu, slowest.is_doubtful) = (alone.cpu, alone.is_doubtful);
            }
            slowest.cpu = slowest.cpu.max(cpu);
        }
        Ok(slowest)
    }

    /// The most CPU time that the run could take alone. Against an interactor, most of its
    /// wall-clock time is the other side's.
    fn at_most(&self, run: &TimedRun<'_>) -> Duration {
        match self.with_ample_limit.interactor {
            Some(_) => run.usage.cpu,
            None => run.usage.cpu.max(run.usage.wall),
        }
    }

    fn alone(&self, run: &TimedRun<'_>) -> Result<Reading> {
        let again = || -> Result<Usage> {
            let runs = self.run(&[run.submission], &[run.test])?;
            Ok(runs.first().unwrap_or(run).usage)
        };
        let (mut usage, mut is_doubtful) = (again()?, false);
        if has_waited(usage) {
            // If it waits again while a core is free, it sleeps, or waits for its interactor.
            let was_free = has_free_core();
            usage = again()?;
            is_doubtful = has_waited(usage) && !(was_free && has_free_core());
        }
        let cpu = usage.cpu;
        Ok(Reading { cpu, is_doubtful })
    }

    fn run<'b>(
        &self,
        submissions: &[&'b Submission],
        tests: &[&'b Test],
    ) -> Result<Vec<TimedRun<'b>>> {
        let copies = tests.iter().copied().cloned().collect();
        let set = TestSet::unscored(self.with_ample_limit.answered(copies)?);
        let sources: Vec<_> = submissions.iter().map(|it| it.source.clone()).collect();
        let outcomes = self.engine.judge(&self.with_ample_limit, &set, &sources)?;
        let mut runs = Vec::new();
        for (&submission, outcome) in submissions.iter().zip(outcomes) {
            let results = match outcome {
                Outcome::Judged(judged) => judged.tests,
                Outcome::Unbuilt(_) => continue,
                Outcome::Undecided(error) => return Err(error),
            };
            runs.extend(tests.iter().zip(results).filter_map(|(&test, result)| {
                result.map(|result| TimedRun {
                    submission,
                    test,
                    usage: result.usage,
                    timed_out: result.verdict == Verdict::TimeLimit,
                })
            }));
        }
        Ok(runs)
    }
}

fn has_waited(usage: Usage) -> bool {
    usage.wall > usage.cpu + usage.cpu / 8 + START_UP
}

/// Whether a thread that spins for a moment is left to run for nearly all of it.
fn has_free_core() -> bool {
    const MOMENT: Duration = Duration::from_millis(100);
    /// Two readings of the clock are this far apart only if something else ran between them.
    const GAP: Duration = Duration::from_micros(200);
    let began = Instant::now();
    let (mut last, mut lost) = (began, Duration::ZERO);
    while last - began < MOMENT {
        let now = Instant::now();
        if now - last > GAP {
            lost += now - last;
        }
        last = now;
    }
    lost < MOMENT / 8
}
