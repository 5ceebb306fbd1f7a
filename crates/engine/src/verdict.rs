//! The one function that turns a run into a verdict.

use std::fmt;
use std::time::Duration;

use judge_runner::{Blob, Ending, Run};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::check::{Place, Ruling};
use crate::failure::Excerpt;

/// What became of a program on one test, or on a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// The output is right, and came within the limits.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Out of CPU time, or idle for too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Out of memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Too much output.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// A crash, or an exit code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// The source does not build.
    #[serde(rename = "CE")]
    CompileError,
    /// The judge's own failure, which says nothing of the program.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// The verdict in words.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.names().0)
    }
}

/// A verdict with its grounds.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in words. Empty for an accepted run.
    pub reason: String,
    /// Where the output first goes wrong, if that is known.
    pub place: Option<Place>,
    /// The points that a checker gave, on the test's own scale.
    pub points: Option<f64>,
    /// What the solution and the interactor said.
    pub transcript: Option<Excerpt>,
}

impl Decision {
    pub(crate) fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            place: None,
            points: None,
            transcript: None,
        }
    }
}

impl From<Ruling> for Decision {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Right => Self::new(Verdict::Accepted, ""),
            Ruling::Scored {
                points,
                right,
                reason,
            } => Self {
                points: Some(points),
                ..Self::new(
                    if right {
                        Verdict::Accepted
                    } else {
                        Verdict::WrongAnswer
                    },
                    reason,
                )
            },
            Ruling::Wrong { reason, place } => Self {
                place,
                ..Self::new(Verdict::WrongAnswer, reason)
            },
            Ruling::Broken(reason) => Self::new(Verdict::JudgeError, reason),
        }
    }
}

/// Decides a run. The way that it ended comes first, so a right output never excuses a crash.
pub(crate) fn decide(
    run: &Run,
    time_limit: Duration,
    check: impl FnOnce(&Blob) -> Result<Ruling>,
) -> Result<Decision> {
    if let Some(decision) = decide_ending(run, time_limit) {
        return Ok(decision);
    }
    Ok(check(&run.stdout)?.into())
}

/// The verdict of a run that fails whatever it printed. The run may have been given more time than
/// `time_limit`, to learn by how much it misses.
pub(crate) fn decide_ending(run: &Run, time_limit: Duration) -> Option<Decision> {
    if run.ending == Ending::OutOfTime || run.usage.cpu > time_limit {
        let reason = format!(
            "out of CPU time: the limit is {} s",
            time_limit.as_millis() as f64 / 1e3
        );
        return Some(Decision::new(Verdict::TimeLimit, reason));
    }
    let verdict = match run.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(_) | Ending::Signalled(_) | Ending::Forbidden => Verdict::RuntimeError,
        Ending::OutOfTime | Ending::Idle => Verdict::TimeLimit,
        Ending::OutOfMemory => Verdict::MemoryLimit,
        Ending::OutOfOutput => Verdict::OutputLimit,
    };
    Some(Decision::new(
        verdict,
        run.reason.as_deref().unwrap_or(verdict.words()),
    ))
}
