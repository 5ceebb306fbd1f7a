//! How a name's numbers depart from uniform. A name keeps its distribution through an input, so that
//! many rounds of one value are biased as an array would be.
//!
//! A *window* is the part of a name's domain that this input draws from: every number drawn lies in it.

use super::{Biases, DrawState, Random, mix};
use crate::domain::{Domain, Pin};
use crate::syntax::{NameId, Notation};

/// A range of no more numbers than this is rarely narrowed to make an input small.
const SHORT_RANGE: u128 = 32;

/// Where integer types and doubles end, where squares outgrow them, and the usual moduli.
const MACHINE_LIMITS: [i128; 13] = [
    1 << 7,
    1 << 8,
    1 << 15,
    46_341,
    1 << 16,
    1 << 24,
    998_244_353,
    1_000_000_007,
    1 << 31,
    3_037_000_500,
    1 << 32,
    1 << 53,
    1 << 63,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Distribution {
    Uniform,
    Low,
    High,
    EitherEnd,
    NearLow,
    NearHigh,
    /// A special number once in so many draws.
    Special(u8),
    /// A number related to a recent one once in so many draws.
    Related(u8),
    /// One of so many fixed values.
    Few(u8),
    /// Close to the value before it, and never below it if this is set.
    Walk(bool),
    Scaled,
}

const DISTRIBUTIONS: [(Biases, Distribution); 19] = [
    (Biases::CORNERS, Distribution::Low),
    (Biases::CORNERS, Distribution::High),
    (Biases::CORNERS, Distribution::High),
    (Biases::CORNERS, Distribution::EitherEnd),
    (Biases::ENDS, Distribution::NearLow),
    (Biases::ENDS, Distribution::NearHigh),
    (Biases::ENDS, Distribution::Special(3)),
    (Biases::ROUND, Distribution::Special(1)),
    (Biases::ROUND, Distribution::Special(1)),
    (Biases::ROUND, Distribution::Special(2)),
    (Biases::RELATED, Distribution::Related(1)),
    (Biases::RELATED, Distribution::Related(3)),
    (Biases::FEW, Distribution::Few(1)),
    (Biases::FEW, Distribution::Few(2)),
    (Biases::FEW, Distribution::Few(4)),
    (Biases::ORDER, Distribution::Walk(true)),
    (Biases::ORDER, Distribution::Walk(false)),
    (Biases::SCALE, Distribution::Scaled),
    (Biases::SCALE, Distribution::Scaled),
];

/// What is remembered of a name while one input is drawn.
#[derive(Clone, Debug, Default)]
pub(super) struct NameState {
    distribution: Option<Distribution>,
    last: Option<i128>,
    /// The largest size that last fitted.
    pub last_size: i128,
    was_pinned: bool,
}

impl DrawState<'_, '_> {
    /// Whether this choice should be biased at all.
    pub(super) fn applies_any(&mut self) -> bool {
        self.random.below(16) < self.plan.bias_rate && (self.retries == 0 || self.random.one_in(3))
    }

    pub(super) fn applies(&mut self, bias: Biases) -> bool {
        self.plan.biases.has(bias) && self.applies_any()
    }

    pub(super) fn is_extreme(&self) -> bool {
        self.plan.is_extreme && self.retries == 0
    }

    pub(super) fn new_distribution(&mut self) -> Distribution {
        if self.is_extreme() {
            return Distribution::High;
        }
        if self.applies_any() {
            let tries = if self.plan.biases.is_single() { 64 } else { 3 };
            for _ in 0..tries {
                let (bias, distribution) = self.random.pick(&DISTRIBUTIONS);
                if self.plan.biases.has(bias) {
                    return distribution;
                }
            }
        }
        Distribution::Uniform
    }

    pub(super) fn distribution(&mut self, name: NameId) -> Distribution {
        match self.names[name].distribution {
            _ if self.retries > 0 => self.new_distribution(),
            Some(distribution) => distribution,
            None => {
                let distribution = self.new_distribution();
                *self.names[name].distribution.insert(distribution)
            }
        }
    }

    /// The name's pin, the first time that it is asked for.
    pub(super) fn take_pin(&mut self, name: NameId) -> Option<Pin> {
        let &(_, pin) = self.plan.pins.iter().find(|pin| pin.0 == name)?;
        (!std::mem::replace(&mut self.names[name].was_pinned, true)).then_some(pin)
    }

    pub(super) fn radius(&self) -> u128 {
        match self.retries {
            0 => self.plan.radius,
            retries => self
                .plan
                .radius
                .max(1)
                .saturating_mul(1 << retries.min(127)),
        }
    }

    /// The part of a domain within the plan's radius of its smallest number, with at least `needed`
    /// members if the domain has them.
    pub(super) fn window(&self, name: NameId, domain: &Domain, needed: usize) -> Domain {
        // In most inputs, what is small already is left alone.
        let floor = if self.salt.is_multiple_of(4) {
            0
        } else {
            self.largest_size.max(SHORT_RANGE)
        };
        let mut radius = self.radius();
        if domain.high.abs_diff(domain.low) <= floor {
            return domain.clone();
        }
        match self.syntax.names[name].notation {
            Notation::Integer if self.facts.names[name].letters.is_some() => return domain.clone(),
            Notation::Integer | Notation::Mixed(..) => {}
            Notation::Decimal(places) => radius = radius.saturating_mul(10u128.pow(places)),
            Notation::Words(_) => return domain.clone(),
        }
        let (anchor, radius) = (domain.nearest(0), radius.max(needed as u128));
        let window = domain.within(
            anchor.saturating_sub_unsigned(radius),
            anchor.saturating_add_unsigned(radius),
        );
        if needed > 1 && window.len() < needed as u128 {
            domain.clone()
        } else {
            window
        }
    }

    #[inline]
    pub(super) fn uniform(&mut self, window: &Domain) -> i128 {
        window.nth(self.random.up_to(window.rank(window.high)))
    }

    /// A member of the window, which is not empty.
    pub(super) fn number(
        &mut self,
        name: NameId,
        distribution: Distribution,
        window: &Domain,
    ) -> i128 {
        let span = window.high.abs_diff(window.low);
        let wanted = match distribution {
            Distribution::Low => window.low,
            Distribution::High => window.high,
            Distribution::EitherEnd => self.random.pick(&[window.low, window.high]),
            Distribution::NearLow => window.low.wrapping_add_unsigned(self.nearby(span)),
            Distribution::NearHigh => window.high.wrapping_sub_unsigned(self.nearby(span)),
            Distribution::Special(odds) if self.random.one_in(odds.into()) => self.special(window),
            Distribution::Related(odds) if self.random.one_in(odds.into()) => self.related(window),
            Distribution::Few(count) => {
                let mut fixed = Random::new(
                    self.salt,
                    (name as u64) << 8 | self.random.below(count.into()),
                );
                let anywhere = window.low.wrapping_add_unsigned(fixed.up_to(span));
                fixed.pick(&[anywhere, anywhere, anywhere, window.low, window.high, 0])
            }
            Distribution::Walk(rises) => match self.names[name].last {
                Some(last) => last.saturating_add(self.random.pick(if rises {
                    &[0, 1, 1, 2]
                } else {
                    &[-1, -1, 0, 1, 1]
                })),
                None => self.uniform(window),
            },
            Distribution::Scaled => {
                let anchor = window.nearest(0);
                match self.random.pick(&[window.low, window.high]) {
                    end if end < anchor || anchor == window.high => anchor
                        .wrapping_sub_unsigned(self.random.scaled(anchor.abs_diff(window.low))),
                    _ => anchor
                        .wrapping_add_unsigned(self.random.scaled(anchor.abs_diff(window.high))),
                }
            }
            _ => self.uniform(window),
        };
        let value = window.nearest(self.rounded(name, distribution, wanted));
        self.names[name].last = Some(value);
        self.remember(value);
        value
    }

    /// Where a value may be a number or a word, words take a share that varies from input to input.
    /// Among a billion numbers they would otherwise never come.
    pub(super) fn or_word(&mut self, name: NameId, domain: &Domain, number: i128) -> i128 {
        let Notation::Mixed(first, words) = &self.syntax.names[name].notation else {
            return number;
        };
        let word = first + self.random.index(words.len()) as i128;
        let sixteenths = [0, 1, 4, 8, 8, 15][(mix(self.salt ^ name as u64) % 6) as usize];
        let is_word = self.random.below(16) < sixteenths && !self.is_extreme();
        if is_word && domain.contains(word) {
            word
        } else {
            number
        }
    }

    /// Biased decimals are often whole or halves, where ties and rounding show.
    #[inline]
    fn rounded(&mut self, name: NameId, distribution: Distribution, value: i128) -> i128 {
        match (&self.syntax.names[name].notation, distribution) {
            (
                Notation::Decimal(places @ 1..),
                Distribution::Special(_) | Distribution::Scaled | Distribution::Few(_),
            ) => {
                let step = 10i128.pow(*places) / self.random.pick(&[1, 1, 2, 10]);
                value - value % step
            }
            _ => value,
        }
    }

    #[inline]
    pub(super) fn remember(&mut self, value: i128) {
        self.recent = [value, self.recent[0], self.recent[1], self.recent[2]];
    }

    /// A short distance, at most `span`.
    fn nearby(&mut self, span: u128) -> u128 {
        let most = self.random.pick(&[1, 2, 4, 16]);
        self.random.up_to(span.min(most))
    }

    fn nudged(&mut self, value: i128) -> i128 {
        value.saturating_add(self.random.pick(&[0, 0, 0, -1, -1, 1, 1]))
    }

    /// A number of the window at or next to one where programs tend to change their behaviour.
    pub(super) fn special(&mut self, window: &Domain) -> i128 {
        let size = window
            .low
            .unsigned_abs()
            .max(window.high.unsigned_abs())
            .clamp(1, i128::MAX as u128 / 10);
        for _ in 0..3 {
            let digits = self.random.below(u64::from(size.ilog10()) + 1) as u32;
            let mark = match self.random.below(16) {
                0 => window.low,
                1 => window.high,
                2 => 0,
                3..=5 => 1 << self.random.below(u64::from(size.ilog2()) + 2),
                6..=8 => 10i128.pow(digits),
                9 => 10i128.pow(digits) * self.random.between(1, 9),
                10 => (10i128.pow(digits + 1) - 1) / 9 * self.random.between(1, 9),
                11 => (self.random.up_to(size.isqrt()) as i128).pow(2),
                12 => window.low.midpoint(window.high),
                13 | 14 => {
                    let within =
                        MACHINE_LIMITS.partition_point(|limit| limit.unsigned_abs() <= size + 1);
                    self.random.pick(&MACHINE_LIMITS[..within.max(1)])
                }
                _ if self.facts.constants.is_empty() => 1,
                _ => self.random.pick(&self.facts.constants),
            };
            let is_negated = window.low < 0 && (window.high <= 0 || self.random.one_in(2));
            let mark = self.nudged(if is_negated && mark > 0 { -mark } else { mark });
            if window.contains(mark) {
                return mark;
            }
        }
        self.uniform(window)
    }

    /// A number of the window that is equal, next, or simply related to recent ones.
    fn related(&mut self, window: &Domain) -> i128 {
        let (one, other) = (
            self.random.pick(&self.recent),
            self.random.pick(&self.recent),
        );
        let related = match self.random.below(10) {
            0..=2 => self.recent[0],
            3..=5 => self.nudged(one),
            6 => one.saturating_neg(),
            7 => one.saturating_add(other),
            8 => one.saturating_mul(2),
            _ => one.saturating_sub(other),
        };
        if window.contains(related) && (related != 0 || self.random.one_in(4)) {
            related
        } else {
            self.uniform(window)
        }
    }
}
