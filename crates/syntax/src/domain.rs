//! The set of numbers that a field may hold, once its bounds have been worked out.

/// The numbers from `low` to `high` outside the gaps; empty when `low > high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub low: i128,
    pub high: i128,
    /// Ascending, apart from each other and strictly inside the ends, each with both its ends.
    gaps: Vec<(i128, i128)>,
}

/// A value that a name is to take at least once, or come as near to as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pin {
    Low,
    High,
    At(i128),
}

impl Domain {
    pub fn new(low: i128, high: i128) -> Self {
        let gaps = Vec::new();
        Self { low, high, gaps }
    }

    pub fn union(mut ranges: Vec<(i128, i128)>) -> Self {
        ranges.retain(|(low, high)| low <= high);
        ranges.sort_unstable();
        let (low, high) = ranges.first().copied().unwrap_or((1, 0));
        let mut domain = Self::new(low, high);
        for (low, high) in ranges {
            if low > domain.high.saturating_add(1) {
                domain.gaps.push((domain.high + 1, low - 1));
            }
            domain.high = domain.high.max(high);
        }
        domain
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn contains(&self, value: i128) -> bool {
        self.low <= value && value <= self.high && self.gap_at(value).is_none()
    }

    #[inline]
    fn gap_at(&self, value: i128) -> Option<(i128, i128)> {
        let mut gaps = self.gaps.iter().copied();
        gaps.find(|&(low, high)| low <= value && value <= high)
    }

    /// How many numbers it holds, or `u128::MAX` if more.
    pub fn len(&self) -> u128 {
        if self.is_empty() {
            return 0;
        }
        self.rank(self.high).saturating_add(1)
    }

    /// How many of its numbers are below `member`.
    pub fn rank(&self, member: i128) -> u128 {
        let below = self.gaps.iter().filter(|gap| gap.1 < member);
        let missing: u128 = below.map(|&(low, high)| high.abs_diff(low) + 1).sum();
        member.abs_diff(self.low) - missing
    }

    /// The number with `rank` others below it; `rank` is less than [`Self::len`].
    #[inline]
    pub fn nth(&self, rank: u128) -> i128 {
        let mut value = self.low.wrapping_add_unsigned(rank);
        for &(low, high) in &self.gaps {
            if value >= low {
                value = value.wrapping_add_unsigned(high.abs_diff(low) + 1);
            }
        }
        value
    }

    /// The member closest to `value`, of a domain that is not empty.
    #[inline]
    pub fn nearest(&self, value: i128) -> i128 {
        let value = value.max(self.low).min(self.high);
        match self.gap_at(value) {
            Some((low, high)) if value.abs_diff(low) <= value.abs_diff(high) => low - 1,
            Some((_, high)) => high + 1,
            None => value,
        }
    }

    /// Where a pin falls in a domain that is not empty.
    pub fn at(&self, pin: Pin) -> i128 {
        match pin {
            Pin::Low => self.low,
            Pin::High => self.high,
            Pin::At(value) => self.nearest(value),
        }
    }

    /// Its members from `low` to `high`.
    pub fn within(&self, low: i128, high: i128) -> Self {
        let (low, high) = (low.max(self.low), high.min(self.high));
        let low = self.gap_at(low).map_or(low, |gap| gap.1 + 1);
        let high = self.gap_at(high).map_or(high, |gap| gap.0 - 1);
        let inside = self.gaps.iter().filter(|gap| low < gap.0 && gap.1 < high);
        let gaps = inside.copied().collect();
        Self { low, high, gaps }
    }
}

#[cfg(test)]
mod tests {
    use super::Domain;

    #[test]
    fn a_union_counts_and_ranks_its_members() {
        let domain = Domain::union(vec![(7, 8), (-1, -1), (2, 3), (3, 4), (9, 1)]);
        let members: Vec<_> = (0..domain.len()).map(|rank| domain.nth(rank)).collect();
        assert_eq!(members, [-1, 2, 3, 4, 7, 8]);
        assert_eq!(domain.rank(7), 4);
        assert_eq!([0, 1, 99].map(|value| domain.nearest(value)), [-1, 2, 8]);
        assert_eq!(domain.within(0, 6), Domain::new(2, 4));
        assert!(domain.within(5, 6).is_empty());
    }
}
