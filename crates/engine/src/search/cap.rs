//! Learns how large an input the reference can answer, since it may be a brute force.
//!
//! - An input's *extent* has two *measures*: its size (how many values) and its magnitude (the
//!   largest of them). A brute force may be slow in either: every pair of n values, or a loop up to n.
//! - The *cap* is the largest extent that is still drawn.
//! - A run is *costly* if it takes twice as long as the quickest one, and a margin more. An input
//!   whose run was not costly is *easy*.
//!
//! The cap on one measure is lowered when the reference passes its timeout, and also when costly
//! runs have had their share of the time. The second rule lets a quick enough reference answer some
//! of the largest inputs without letting them crowd out the rest. What must hold: the cap never
//! rises, and the input that lowered it no longer fits. `probe.rs` makes the runs that decide where.

use std::time::Duration;

use judge_generator::Extent;

use crate::exec::Case;

/// One of the two sides of an extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Size,
    Magnitude,
}

impl Measure {
    pub(super) fn of(self, extent: Extent) -> u128 {
        match self {
            Self::Size => extent.size.into(),
            Self::Magnitude => extent.magnitude,
        }
    }

    /// `cap`, with this side of it no higher than `most`.
    pub(super) fn lower(self, mut cap: Extent, most: u128) -> Extent {
        match self {
            Self::Size => cap.size = u128::from(cap.size).min(most) as u64,
            Self::Magnitude => cap.magnitude = cap.magnitude.min(most),
        }
        cap
    }
}

pub(crate) struct SizeCap {
    pub(crate) most: Extent,
    /// Whether the cap was learned, rather than only given.
    pub(crate) is_lowered: bool,
    /// The CPU time after which the reference is stopped.
    pub(crate) reference_timeout: Duration,
    margin: Duration,
    /// The quickest run so far, with its case.
    pub(super) quickest: Option<(Duration, Case)>,
    /// How much longer a cold run takes than one in the reference's own mode, once that is measured.
    pub(super) start_up: Option<Duration>,
    /// The largest size, and apart from it the largest magnitude, of the easy inputs.
    pub(super) easy: Extent,
    least_size: Option<u64>,
    costly_time: Duration,
}

impl SizeCap {
    pub(crate) fn new(most: Extent, reference_timeout: Duration, margin: Duration) -> Self {
        Self {
            most,
            is_lowered: false,
            reference_timeout,
            margin,
            quickest: None,
            start_up: None,
            easy: Extent::default(),
            least_size: None,
            costly_time: Duration::ZERO,
        }
    }

    pub(crate) fn has_answers(&self) -> bool {
        self.quickest.is_some()
    }

    pub(super) fn is_costly(&self, cpu: Duration) -> bool {
        match &self.quickest {
            Some((quickest, _)) => cpu > *quickest * 2 + self.margin,
            None => cpu > self.reference_timeout,
        }
    }

    /// Notes an answered case, and says whether costly runs have now passed their share of `spent`,
    /// the time of all workers together.
    pub(crate) fn record(
        &mut self,
        case: &Case,
        extent: Extent,
        cpu: Duration,
        spent: Duration,
    ) -> bool {
        if self.quickest.as_ref().is_none_or(|(least, _)| cpu < *least) {
            self.quickest = Some((cpu, case.clone()));
        }
        self.least_size = Some(
            self.least_size
                .map_or(extent.size, |it| it.min(extent.size)),
        );
        if self.is_costly(cpu) {
            self.costly_time += cpu;
            let share = self.reference_timeout * 2 + spent * 3 / 10;
            return self.costly_time > share && !is_tiny(extent);
        }
        self.easy.size = self.easy.size.max(extent.size);
        self.easy.magnitude = self.easy.magnitude.max(extent.magnitude);
        false
    }

    /// What makes `slow` slow, where the runs so far tell.
    pub(super) fn cause(&self, slow: Extent) -> Option<Measure> {
        let longer = slow.size > self.easy.size;
        let larger = slow.magnitude > self.easy.magnitude;
        let least_size = self.least_size.unwrap_or(TINY.size);
        if slow.magnitude <= with_small_numbers(slow).magnitude
            && slow.size > least_size.min(slow.size / 2 + 2)
        {
            Some(Measure::Size)
        } else if slow.magnitude > 0 && (slow.size <= least_size || (larger && !longer)) {
            Some(Measure::Magnitude)
        } else if slow.magnitude == 0 || (longer && !larger) {
            Some(Measure::Size)
        } else {
            None
        }
    }

    /// Leaves `slow` out from now on. After a timeout nobody knows by how much it was too large,
    /// so the cap falls to the largest input known to be easy, or else by a long step.
    pub(super) fn exclude(&mut self, slow: Extent, cause: Measure, timed_out: bool) {
        let easy = cause.of(self.easy);
        let most = match cause.of(slow) {
            slow if timed_out && (1..slow).contains(&easy) => easy,
            slow @ 0..256 => slow * 3 / 4,
            slow if timed_out => slow >> (slow.ilog2() / 4),
            slow => slow / 2,
        };
        tracing::debug!(
            ?cause,
            most,
            ?slow,
            timed_out,
            "inputs are capped: the reference is slow"
        );
        self.most = cause.lower(self.most, most);
        self.is_lowered = true;
    }
}

const TINY: Extent = Extent {
    size: 4,
    magnitude: 8,
};

pub(crate) fn is_within(extent: Extent, cap: Extent) -> bool {
    extent.size <= cap.size && extent.magnitude <= cap.magnitude
}

/// No brute force is slow on such an input, so a reference that is has a bug.
pub(crate) fn is_tiny(extent: Extent) -> bool {
    extent.magnitude > 0 && is_within(extent, TINY)
}

/// The bounds of an input as long as `slow` whose numbers are no larger than its counts must be.
pub(super) fn with_small_numbers(slow: Extent) -> Extent {
    let size = slow.size.saturating_mul(2);
    let magnitude = u128::from(size).max(16);
    Extent { size, magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn extent(size: u64, magnitude: u128) -> Extent {
        Extent { size, magnitude }
    }

    fn after(easy: &[Extent]) -> SizeCap {
        let mut cap = SizeCap::new(Extent::MAX, SECOND, SECOND / 20);
        for &extent in easy {
            assert!(!cap.record(&Case::default(), extent, SECOND / 1000, Duration::ZERO));
        }
        cap
    }

    #[test]
    fn the_measure_that_grew_is_blamed() {
        let cap = after(&[extent(2, 1_000_000), extent(500, 600)]);
        assert_eq!(cap.cause(extent(9000, 900_000)), Some(Measure::Size));
        assert_eq!(cap.cause(extent(30, 1 << 40)), Some(Measure::Magnitude));
        assert_eq!(cap.cause(extent(400, 900_000)), None);
        for (easy, slow, cause) in [
            (extent(1, 9), extent(1, 14), Measure::Magnitude),
            (extent(2, 1 << 10), extent(2, 1 << 30), Measure::Magnitude),
            (extent(20, 1 << 30), extent(40, 1 << 30), Measure::Size),
        ] {
            assert_eq!(after(&[easy]).cause(slow), Some(cause));
        }
    }

    #[test]
    fn with_no_answer_yet_a_timeout_is_costly_and_its_cause_is_open() {
        assert!(after(&[]).is_costly(Duration::MAX));
        assert_eq!(after(&[]).cause(extent(9000, 900_000)), None);
    }

    #[test]
    fn a_timeout_drops_the_cap_to_the_largest_easy_input() {
        let mut cap = after(&[extent(500, 600)]);
        cap.exclude(extent(200_000, 5), Measure::Size, true);
        assert_eq!(cap.most, extent(500, u128::MAX));
        cap.exclude(extent(20, 5), Measure::Size, true);
        assert_eq!(cap.most.size, 15);
    }

    #[test]
    fn costly_runs_get_a_share_of_the_time_before_they_lower_the_cap() {
        let mut cap = after(&[extent(5, 5)]);
        let overdrawn = (0..8)
            .position(|_| cap.record(&Case::default(), extent(200_000, 5), SECOND / 2, SECOND));
        assert_eq!(overdrawn, Some(4));
    }
}
