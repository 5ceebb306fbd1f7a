//! Does the time limit have room above the right submissions, and below the slow ones?
//!
//! Times depend on the machine, so too little room is a warning. A wrong verdict is a failure of
//! the check of the submissions.

use std::time::Duration;

use judge_problem::{TestSet, Verdict};
use judge_runner::{Ending, Limits};

use super::{Checked, Health, JudgedSubmission, Topic, Verification};
use judge_engine::exec::{Built, Case, Executor, JUDGING, Start};
use judge_engine::judging::{Judged, Outcome};
use judge_engine::{Phase, Result};

/// The limit should be this many times the slowest right run.
const ROOM_ABOVE: f64 = 2.0;
/// A slow submission should need this many times the limit.
const ROOM_BELOW: f64 = 1.5;
/// No shorter limit is suggested if there is a choice: start-up and noise would decide verdicts.
const SHORTEST: f64 = 1.0;

/// One submission's slowest run.
#[derive(Clone, Debug)]
pub struct SlowestRun {
    /// The submission's name.
    pub name: String,
    /// Its CPU time.
    pub cpu: Duration,
    /// Whether it was stopped, so that it needs at least that.
    pub stopped: bool,
    /// Its limit, with its language's allowance.
    pub limit: Duration,
    /// The base limit, in seconds, at which it would have just the room that it should.
    edge: f64,
}

/// The times on either side of the limit.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The right submission with the least room.
    pub slowest_accepted: Option<SlowestRun>,
    /// The slow submission with the least room.
    pub fastest_too_slow: Option<SlowestRun>,
    /// A base limit with room on both sides, if there is one.
    pub suggested: Option<Duration>,
}

impl SlowestRun {
    fn share(&self) -> f64 {
        self.cpu.div_duration_f64(self.limit)
    }

    fn words(&self) -> String {
        let over = if self.stopped { "over " } else { "" };
        format!(
            "{} takes {over}{:.2} s of {} s",
            self.name,
            self.cpu.as_secs_f64(),
            self.limit.as_millis() as f64 / 1e3
        )
    }
}

impl Verification<'_> {
    pub(super) fn time_limit(
        &self,
        set: &TestSet,
        ran: &[JudgedSubmission],
        timing: &mut Timing,
    ) -> Result<Checked> {
        let timed = |ran: &&JudgedSubmission| {
            ran.submission.expectation.is_correct() || ran.submission.expectation.is_too_slow()
        };
        let ran: Vec<&JudgedSubmission> = ran.iter().filter(timed).collect();
        self.engine.begin(Phase::Verifying, Some(ran.len() as u64));
        let slowest_runs =
            self.engine
                .map_in_order(&ran, || (), |(), ran| self.slowest_run(set, ran))?;
        let side = |right: bool| {
            ran.iter()
                .zip(&slowest_runs)
                .filter(move |(ran, _)| ran.submission.expectation.is_correct() == right)
                .filter_map(|(_, slowest_run)| slowest_run.as_ref())
        };
        let by_share =
            |one: &&SlowestRun, other: &&SlowestRun| one.share().total_cmp(&other.share());
        timing.slowest_accepted = side(true).max_by(by_share).cloned();
        timing.fastest_too_slow = side(false).min_by(by_share).cloned();
        let Some(slowest) = &timing.slowest_accepted else {
            return Ok(Checked::skipped(
                Topic::TimeLimit,
                "no right submission was timed",
            ));
        };
        let least = side(true)
            .map(|slowest_run| slowest_run.edge)
            .fold(0.0, f64::max);
        let most = side(false)
            .map(|slowest_run| slowest_run.edge)
            .fold(f64::INFINITY, f64::min);
        timing.suggested = suggest(least, most)
            .filter(|_| side(true).all(|slowest_run| !slowest_run.stopped))
            .map(Duration::from_secs_f64);
        let mut facts: Vec<String> = [slowest]
            .into_iter()
            .chain(&timing.fastest_too_slow)
            .map(SlowestRun::words)
            .collect();
        facts.extend(
            timing
                .suggested
                .map(|limit| format!("suggested limit: {} s", limit.as_millis() as f64 / 1e3)),
        );
        let mut checked = Checked::new(Topic::TimeLimit, facts.join("; "));
        let remedy = match timing.suggested {
            Some(_) if self.problem.is_package() => {
                "set the package's time limit to the suggested one"
            }
            Some(_) => "set `limits.time` in problem.toml to the suggested limit",
            None => {
                "no limit has room on both sides: `judge harden` may find harder tests, or change the bounds"
            }
        };
        for slowest_run in side(true).filter(|slowest_run| slowest_run.share() * ROOM_ABOVE > 1.0) {
            checked.add(
                Health::Warning,
                format!(
                    "{}: the limit should be {ROOM_ABOVE} times what a right submission takes",
                    slowest_run.words()
                ),
                remedy,
            );
        }
        for slowest_run in side(false)
            .filter(|slowest_run| !slowest_run.stopped && slowest_run.share() < ROOM_BELOW)
        {
            checked.add(
                Health::Warning,
                format!(
                    "{}: a slow submission should need {ROOM_BELOW} times the limit",
                    slowest_run.words()
                ),
                remedy,
            );
        }
        Ok(checked)
    }

    fn slowest_run(&self, set: &TestSet, ran: &JudgedSubmission) -> Result<Option<SlowestRun>> {
        let Outcome::Judged(judged) = &ran.outcome else {
            return Ok(None);
        };
        // A package may call a program too slow that is stopped here for printing without end.
        if judged.verdict == Verdict::OutputLimit {
            return Ok(None);
        }
        let Ok(built) =
            self.engine
                .build_solution(self.problem, &ran.submission.source, Start::Cold)?
        else {
            return Ok(None);
        };
        let (limit, is_right) = (judged.limits.cpu, ran.submission.expectation.is_correct());
        let (mut cpu, mut stopped) = (judged.peak().cpu, has_timed_out(judged));
        if stopped {
            // Judging ends a run at the limit and skips tests after it, so those run again with more time.
            let (mut executor, mut worker) = (Executor::new(&built), self.build(JUDGING)?.worker());
            let timeout = limit.mul_f64(if is_right { 4.0 } else { ROOM_BELOW });
            executor.set_timeout(timeout);
            tracing::debug!(
                built.name,
                ?timeout,
                "timeouts are run again, to learn how much time they need"
            );
            stopped = false;
            for (test, result) in set.tests.iter().zip(&judged.tests) {
                if !stopped
                    && result
                        .as_ref()
                        .is_none_or(|result| result.verdict == Verdict::TimeLimit)
                {
                    let run = worker
                        .judge(&mut executor, &Case::read(test)?, Start::Cold)?
                        .run;
                    stopped = matches!(run.ending, Ending::OutOfTime | Ending::Idle);
                    cpu = cpu.max(if stopped { timeout } else { run.usage.cpu });
                }
            }
        }
        let room = if is_right {
            ROOM_ABOVE
        } else {
            1.0 / ROOM_BELOW
        };
        let edge = match cpu.as_secs_f64() * room {
            // A package gives no language an allowance.
            seconds if self.problem.is_package() => seconds,
            seconds => base_for(&built, self.problem.limits(), seconds),
        };
        Ok(Some(SlowestRun {
            name: ran.submission.name.clone(),
            cpu,
            stopped,
            limit,
            edge,
        }))
    }
}

fn has_timed_out(judged: &Judged) -> bool {
    judged
        .tests
        .iter()
        .flatten()
        .any(|result| result.verdict == Verdict::TimeLimit)
}

/// The base limit under which `program` is allowed `seconds`. An allowance is a factor and an extra.
fn base_for(program: &Built, base: Limits, seconds: f64) -> f64 {
    let allowed = |seconds| {
        let cpu = Duration::from_secs(seconds);
        program.allowed(Limits { cpu, ..base }).cpu.as_secs_f64()
    };
    1.0 + (seconds - allowed(1)) / (allowed(2) - allowed(1)).max(1e-9)
}

/// The roundest limit from `least` to `most` seconds, as near the least as that allows.
fn suggest(least: f64, most: f64) -> Option<f64> {
    let candidates = [
        (SHORTEST, 1.0),
        (SHORTEST, 2.0),
        (0.5, 2.0),
        (0.1, 10.0),
        (0.01, 100.0),
    ];
    let rounded = candidates
        .into_iter()
        .map(|(floor, parts)| (least.max(floor) * parts).ceil() / parts);
    rounded
        .filter(|&limit| limit < 1e6)
        .find(|&limit| limit <= most + 1e-6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_suggestion_is_round_and_has_room_on_both_sides() {
        assert_eq!(suggest(0.004, f64::INFINITY), Some(1.0));
        assert_eq!(suggest(2.2, 6.0), Some(3.0));
        assert_eq!(suggest(2.2, 2.9), Some(2.5));
        assert_eq!(suggest(0.12, 0.3), Some(0.2));
        assert_eq!(suggest(3.0, 2.0), None);
    }
}
