//! From a ruling, or from the way that a run ended, to a verdict.

use std::time::Duration;

use judge_problem::Verdict;
use judge_problem::check::{Place, Ruling};
use judge_runner::{Blob, Ending, Run};

use crate::exec::{Excerpt, Given};

/// A verdict with its grounds.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in words. Empty for an accepted run, unless its cost is better than the answer's.
    pub reason: String,
    /// Where the output first goes wrong, if that is known.
    pub place: Option<Place>,
    /// The points that a checker gave, on the test's own scale.
    pub points: Option<f64>,
    /// What the solution and the interactor said.
    pub transcript: Option<Excerpt>,
    /// The arguments and files of a run that failed.
    pub(super) given: Given,
    /// What `place` points into, if not the case's answer and the run's output.
    pub(super) shown: Option<Box<Shown>>,
}

/// Two texts that should have agreed.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    /// What they are, unless they are the output.
    pub(super) what: Option<String>,
    pub(super) expected: Blob,
    pub(super) actual: Blob,
}

impl Decision {
    pub(crate) fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            place: None,
            points: None,
            transcript: None,
            given: Given::default(),
            shown: None,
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
