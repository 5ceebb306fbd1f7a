//! From the values that were seen to the bounds that their author probably had in mind.
//!
//! Authors choose round bounds, and test them. So a value that several tests reach and none passes
//! is a bound, and otherwise a bound is looked for only as far out as the values' spacing suggests.

use std::collections::BTreeMap;

/// How many of each example's least values are kept, and of its greatest.
const KEPT: usize = 16;
/// The spacing at an end is judged from this many values.
const NEAREST: usize = 6;
/// With fewer tests than this, it is likely that no test reaches a bound.
pub(super) const FEW_TESTS: usize = 8;
/// A lower bound is moved down only to where it is this likely to be valid.
const CONFIDENCE: f64 = 0.85;

#[derive(Clone, Default)]
pub(super) struct Seen {
    /// Each value, with the number of tests that hold it. Those in the middle may be missing.
    pub values: BTreeMap<i128, usize>,
    pub is_partial: bool,
    pub tests: usize,
    pub total: usize,
}

impl Seen {
    /// Adds the values of one test.
    pub(super) fn add(&mut self, values: &[i128]) {
        let mut distinct = values.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() > 2 * KEPT {
            distinct.drain(KEPT..distinct.len() - KEPT);
            self.is_partial = true;
        }
        distinct
            .into_iter()
            .for_each(|value| *self.values.entry(value).or_default() += 1);
        self.tests += usize::from(!values.is_empty());
        self.total += values.len();
    }

    pub(super) fn of(tests: impl IntoIterator<Item = i128>) -> Self {
        let mut seen = Self::default();
        tests.into_iter().for_each(|value| seen.add(&[value]));
        seen
    }

    pub(super) fn least(&self) -> i128 {
        self.values.keys().next().copied().unwrap_or(1)
    }

    pub(super) fn greatest(&self) -> i128 {
        self.values.keys().next_back().copied().unwrap_or(1)
    }

    pub(super) fn tests_with(&self, value: i128) -> usize {
        self.values.get(&value).copied().unwrap_or(0)
    }

    fn mirrored(&self) -> Self {
        let values = self
            .values
            .iter()
            .map(|(value, tests)| (-value, *tests))
            .collect();
        Self { values, ..*self }
    }

    /// `is_size` is for counts and lengths, which often start at 2 or 3.
    pub(super) fn bounds(&self, is_size: bool) -> (i128, i128) {
        let (least, greatest) = (self.least(), self.greatest());
        if least >= 0 {
            return (self.low(is_size), self.high());
        }
        let mirrored = self.mirrored();
        if greatest <= 0 {
            return (-mirrored.high(), -mirrored.low(false));
        }
        let (below, above) = (mirrored.high(), self.high());
        let is_open = |seen: &Self| seen.tests_with(seen.greatest()) < 2;
        let smaller = if below < above { &mirrored } else { self };
        let ratio = if self.tests < FEW_TESTS { 10 } else { 2 };
        match below.max(above) {
            most if is_open(smaller) && most / ratio <= below.min(above) => (-most, most),
            _ => (-below, above),
        }
    }

    /// The roundest number that the greatest values could have fallen short of.
    pub(super) fn high(&self) -> i128 {
        let greatest = self.greatest();
        let is_few = self.tests < FEW_TESTS;
        let is_nines = greatest >= 99 && is_power_of_ten(greatest + 1);
        let is_types = greatest >= 127 && (greatest + 1).count_ones() == 1;
        let is_reached =
            self.tests_with(greatest) >= if is_few { 3.min(self.tests).max(2) } else { 2 };
        if greatest <= 1
            || is_nines
            || is_types
            || is_reached
            || (greatest >= 10 && digits_that_count(greatest) == 1)
        {
            return greatest;
        }
        let top: Vec<_> = self.values.iter().rev().take(NEAREST).collect();
        let sightings = top.iter().map(|it| *it.1 as i128).sum::<i128>();
        let spread = top.last().map_or(0, |it| greatest - *it.0);
        let slack = match sightings {
            ..2 => greatest,
            _ => (spread / (sightings - 1))
                .max(i128::from(is_few))
                .saturating_mul(3),
        };
        let limit = greatest + slack.min(if is_few { greatest } else { greatest / 7 });
        let unit = 10i128.pow(greatest.ilog10());
        let up_to = |step: i128| (greatest + step - 1) / step * step;
        let mut rounder = vec![10 * unit, up_to(5 * unit), up_to(unit)];
        if is_few {
            rounder = vec![
                up_to(if greatest > 5 * unit {
                    10 * unit
                } else if greatest > 2 * unit {
                    5 * unit
                } else {
                    2 * unit
                }),
                up_to(unit),
            ];
        }
        rounder.extend((unit >= 100).then(|| up_to(unit / 10)));
        let type_limit = [
            i32::MAX.into(),
            u32::MAX.into(),
            i64::MAX.into(),
            u64::MAX.into(),
        ];
        let limit = type_limit
            .into_iter()
            .filter(|&it| it >= greatest)
            .fold(limit, i128::min);
        rounder
            .into_iter()
            .find(|&it| it <= limit)
            .unwrap_or(greatest)
    }

    /// Weighs each usual lower bound by how common it is, and by the chance that no test would have
    /// come between it and the least value.
    fn low(&self, is_size: bool) -> i128 {
        let least = self.least();
        if least <= 1 {
            return least;
        }
        let bottom: Vec<_> = self.values.iter().take(NEAREST).collect();
        let sightings = bottom.iter().map(|it| *it.1 as f64).sum::<f64>();
        let (first, end) = (
            least as f64,
            bottom.last().map_or(least, |it| *it.0) as f64 + 1.0,
        );
        let width = (end - first).max(1.0);
        // The more tests there are, the surer it is that one was aimed at the bound.
        let aimed = (0.06 * self.tests as f64).min(2.0);
        let weight = |bound: i128| {
            let prior = match bound {
                1 => 0.75,
                2 if is_size => 0.15,
                3 if is_size => 0.05,
                2 => 0.07,
                _ if bound >= 10 && digits_that_count(bound) == 1 => 0.003,
                _ if bound >= 100 && digits_that_count(bound) == 2 => 0.0003,
                _ => 0.25 / (bound as f64).powi(2),
            };
            if bound == least {
                let again = self.tests_with(least) as f64 - sightings / bottom.len() as f64;
                return prior
                    * (1.0 + aimed * (width / sightings).min(first))
                    * 4f64.powf(again.clamp(0.0, 6.0));
            }
            let evenly = (first - bound as f64) / width;
            let by_digits = (first / bound as f64).ln() / (width / first).ln_1p();
            prior * (-0.7 * (sightings - 1.0) * evenly.min(by_digits) - aimed).exp()
        };
        let unit = 10i128.pow(least.ilog10());
        let mut bounds = vec![1, 2, 3, 4, 5, unit, least / unit * unit, least];
        bounds.extend((unit >= 100).then(|| least / (unit / 10) * (unit / 10)));
        bounds.retain(|&bound| bound <= least);
        bounds.sort_unstable();
        bounds.dedup();
        let mut left = CONFIDENCE * bounds.iter().map(|&bound| weight(bound)).sum::<f64>();
        let is_enough = |bound: &i128| {
            left -= weight(*bound);
            left <= 0.0
        };
        bounds.into_iter().find(is_enough).unwrap_or(least)
    }
}

pub(super) fn is_power_of_ten(number: i128) -> bool {
    number > 0 && 10i128.pow(number.ilog10()) == number
}

/// The digits before a positive number's trailing zeros.
pub(super) fn digits_that_count(number: i128) -> usize {
    number.to_string().trim_end_matches('0').len()
}
