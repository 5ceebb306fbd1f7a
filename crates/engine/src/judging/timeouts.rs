//! Which timeouts stand at once, and which are run again on a quiet machine.
//!
//! Programs that run side by side share caches and memory bandwidth, so each uses more CPU time
//! than it would alone. That can only make a time worse, so a pass stands and a timeout is in
//! doubt. In the parallel phase a program gets half as much time again as its limit, which tells
//! a *near miss*, which ends by itself in that time, from a *runaway*, which has to be stopped.
//!
//! What must hold: no submission gets `TLE` unless one of its runs has timed out alone.

use std::time::Duration;

use judge_runner::Ending;
use serde::{Deserialize, Serialize};

/// The time after which a run in the parallel phase is ended.
pub(crate) fn with_grace(limit: Duration) -> Duration {
    limit + limit / 2
}

/// How far a timeout from the parallel phase is to be doubted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Doubt {
    /// It ended by itself, within the grace. It is always run again.
    NearMiss,
    /// It had to be ended. It is run again until one such run of the same submission has failed
    /// alone too, which shows that the machine was not to blame.
    Runaway,
}

impl Doubt {
    pub(super) fn of_timeout(ending: Ending) -> Self {
        match ending {
            Ending::OutOfTime | Ending::Idle => Self::Runaway,
            _ => Self::NearMiss,
        }
    }
}
