//! The time that one `harden` has.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// The most that is kept back from the search, to confirm the choice of tests.
const RESERVE: Duration = Duration::from_secs(4);

pub(super) struct Budget {
    pub(super) total: Option<Duration>,
    pub(super) began: Instant,
    /// How long mutants have taken to run out of time under the true limits.
    pub(super) spent_on_timeouts: Mutex<Duration>,
}

impl Budget {
    pub(super) fn start(total: Option<Duration>) -> Self {
        Self {
            total,
            began: Instant::now(),
            spent_on_timeouts: Mutex::default(),
        }
    }

    pub(super) fn left(&self) -> Duration {
        let left = |total: Duration| total.saturating_sub(self.began.elapsed());
        self.total.map_or(Duration::MAX, left)
    }

    fn left_for_search(&self) -> Duration {
        let reserve = self.total.map_or(RESERVE, |total| RESERVE.min(total / 20));
        self.left().saturating_sub(reserve)
    }

    pub(super) fn is_search_over(&self) -> bool {
        self.left_for_search().is_zero()
    }

    /// The moment `time` from now, or the end of the search if that is sooner.
    pub(super) fn deadline_in(&self, time: Duration) -> Instant {
        Instant::now() + time.min(self.left_for_search())
    }
}
