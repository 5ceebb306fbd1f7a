//! Learns how large an input the reference can take.
//!
//! A brute force may be slow in a size (every pair of n values) or in a value (a loop up to it).
//! The cap on one of the two is lowered when a run passes the reference's patience, and also when
//! costly runs have had their share of the time. The second rule lets a quick enough reference
//! answer some of the largest inputs without letting them crowd out the rest.

use std::time::Duration;

use judge_generator::Extent;

/// A run that takes this much longer than twice the quickest one is costly.
const COSTLY: Duration = Duration::from_millis(50);
/// The least time between two runs of the solution alone.
const ALONE_GAP: Duration = Duration::from_millis(200);
/// The reference gets this many times its patience for an answer that cannot be done without.
pub(super) const INDULGENCE: u32 = 8;

/// What makes an input slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Size,
    Magnitude,
}

impl Cause {
    fn measure(self, extent: Extent) -> u128 {
        match self {
            Self::Size => extent.size.into(),
            Self::Magnitude => extent.magnitude,
        }
    }

    /// `cap`, with this side of it no higher than `most`.
    fn lower(self, cap: Extent, most: u128) -> Extent {
        match self {
            Self::Size => Extent {
                size: u128::from(cap.size).min(most) as u64,
                ..cap
            },
            Self::Magnitude => Extent {
                magnitude: cap.magnitude.min(most),
                ..cap
            },
        }
    }

    pub(super) fn cap_below(self, slow: Extent, cap: Extent) -> Extent {
        self.lower(cap, self.measure(slow).saturating_sub(1))
    }

    /// A step on the way up: every number counts while an exponential cost could bite, and then
    /// every half of an octave.
    pub(super) fn rung(self, extent: Extent) -> u128 {
        match self.measure(extent) {
            small @ 0..32 => small,
            large => large >> (large.ilog2() - 1) << (large.ilog2() - 1),
        }
    }
}

#[derive(Debug)]
pub(super) struct Pace {
    pub(super) cap: Extent,
    /// Whether the cap was learned, rather than only given.
    pub(super) is_held: bool,
    /// How long the reference may run.
    pub(super) patience: Duration,
    quickest: Option<Duration>,
    quickest_cold: Option<Duration>,
    /// The largest size, and apart from it the largest magnitude, of the runs that were not costly.
    easy: Extent,
    least_size: u64,
    costly_time: Duration,
    pub(super) runs_alone: u64,
    next_alone: Duration,
}

impl Pace {
    pub(super) fn new(cap: Extent, budget: Option<Duration>) -> Self {
        let patience = budget.map_or(Duration::from_secs(2), |budget| budget / 8);
        Self {
            cap,
            is_held: false,
            patience: patience.clamp(Duration::from_secs(1), Duration::from_secs(10)),
            quickest: None,
            quickest_cold: None,
            easy: Extent {
                size: 0,
                magnitude: 0,
            },
            least_size: u64::MAX,
            costly_time: Duration::ZERO,
            runs_alone: 0,
            next_alone: Duration::ZERO,
        }
    }

    pub(super) fn has_answers(&self) -> bool {
        self.quickest.is_some()
    }

    pub(super) fn is_costly(&self, cpu: Duration) -> bool {
        self.quickest
            .is_some_and(|quickest| cpu > quickest * 2 + COSTLY)
    }

    /// Notes a cold run of the reference. The quickest one is nearly all start-up.
    pub(super) fn record_cold(&mut self, cpu: Duration) {
        self.quickest_cold = Some(self.quickest_cold.map_or(cpu, |least| least.min(cpu)));
    }

    /// What a cold run would have taken in the reference's own mode.
    pub(super) fn without_start_up(&self, cold: Duration) -> Duration {
        let own = self.quickest.unwrap_or_default();
        cold.saturating_sub(self.quickest_cold.unwrap_or_default().saturating_sub(own))
    }

    /// Notes an answered case, and says whether costly runs have now passed their share of `spent`,
    /// the time of all workers together.
    pub(super) fn record(&mut self, extent: Extent, cpu: Duration, spent: Duration) -> bool {
        self.quickest = Some(self.quickest.map_or(cpu, |quickest| quickest.min(cpu)));
        self.least_size = self.least_size.min(extent.size);
        if self.is_costly(cpu) {
            self.costly_time += cpu;
            return self.costly_time > self.patience * 2 + spent * 3 / 10 && !is_tiny(extent);
        }
        self.easy.size = self.easy.size.max(extent.size);
        self.easy.magnitude = self.easy.magnitude.max(extent.magnitude);
        false
    }

    /// What makes `slow` slow, where the runs so far tell.
    pub(super) fn cause(&self, slow: Extent) -> Option<Cause> {
        let (longer, larger) = (
            slow.size > self.easy.size,
            slow.magnitude > self.easy.magnitude,
        );
        if slow.magnitude <= twin_cap(slow).magnitude
            && slow.size > self.least_size.min(slow.size / 2 + 2)
        {
            Some(Cause::Size)
        } else if slow.magnitude > 0 && (slow.size <= self.least_size || (larger && !longer)) {
            Some(Cause::Magnitude)
        } else if slow.magnitude == 0 || (longer && !larger) {
            Some(Cause::Size)
        } else {
            None
        }
    }

    /// Whether `extent` is past every easy input, on this side.
    pub(super) fn is_untried(&self, extent: Extent, cause: Cause) -> bool {
        cause.measure(extent) > cause.measure(self.easy)
    }

    /// Leaves `slow` out from now on. After a timeout nobody knows by how much it was too large,
    /// so the cap falls to the largest input known to be easy, or else by a long step.
    pub(super) fn hold_below(&mut self, slow: Extent, cause: Cause, timed_out: bool) {
        let easy = cause.measure(self.easy);
        let most = match cause.measure(slow) {
            slow if timed_out && (1..slow).contains(&easy) => easy,
            slow @ 0..256 => slow * 3 / 4,
            slow if timed_out => slow >> (slow.ilog2() / 4),
            slow => slow / 2,
        };
        self.cap = cause.lower(self.cap, most);
        self.is_held = true;
    }

    /// While inputs are held back, the solution is due a largest one now and then. Gives its index.
    pub(super) fn begin_alone(&mut self, elapsed: Duration) -> Option<u64> {
        if !self.is_held || elapsed < self.next_alone {
            return None;
        }
        self.next_alone = Duration::MAX;
        Some(self.runs_alone)
    }

    /// Spaces those runs so that they take about a tenth of one worker's time.
    pub(super) fn end_alone(&mut self, elapsed: Duration, took: Duration, ran: bool) {
        self.runs_alone += u64::from(ran);
        self.next_alone = elapsed + ALONE_GAP.max(took * 9);
    }
}

/// No brute force is slow on such an input, so a reference that is has a bug.
pub(super) fn is_tiny(extent: Extent) -> bool {
    extent.size <= 4 && (1..=8).contains(&extent.magnitude)
}

/// The bounds of an input as long as `slow` whose numbers are no larger than its counts must be.
pub(super) fn twin_cap(slow: Extent) -> Extent {
    let size = slow.size.saturating_mul(2);
    Extent {
        size,
        magnitude: u128::from(size).max(16),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Duration = Duration::from_millis(1);

    fn extent(size: u64, magnitude: u128) -> Extent {
        Extent { size, magnitude }
    }

    fn after(easy: &[Extent]) -> Pace {
        let mut pace = Pace::new(Extent::MAX, Some(Duration::from_secs(8)));
        for &extent in easy {
            assert!(!pace.record(extent, QUICK, Duration::ZERO));
        }
        pace
    }

    #[test]
    fn the_side_that_grew_is_blamed() {
        let pace = after(&[extent(2, 1_000_000), extent(500, 600)]);
        assert_eq!(pace.cause(extent(9000, 900_000)), Some(Cause::Size));
        assert_eq!(pace.cause(extent(30, 1 << 40)), Some(Cause::Magnitude));
        assert_eq!(pace.cause(extent(400, 900_000)), None);
        assert_eq!(
            after(&[extent(1, 9)]).cause(extent(1, 14)),
            Some(Cause::Magnitude)
        );
    }

    #[test]
    fn a_timeout_drops_the_cap_to_the_largest_easy_input() {
        let mut pace = after(&[extent(500, 600)]);
        pace.hold_below(extent(200_000, 5), Cause::Size, true);
        assert_eq!((pace.cap.size, pace.cap.magnitude), (500, u128::MAX));
        pace.hold_below(extent(20, 5), Cause::Size, true);
        assert_eq!(pace.cap.size, 15);
    }

    #[test]
    fn costly_runs_get_a_share_of_the_time_before_they_are_held_back() {
        let mut pace = after(&[extent(5, 5)]);
        let half_second = Duration::from_millis(500);
        let overdrawn = (0..8)
            .position(|_| pace.record(extent(200_000, 5), half_second, Duration::from_secs(1)));
        assert_eq!(overdrawn, Some(4));
    }
}
