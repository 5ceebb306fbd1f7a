//! How a name's numbers depart from uniform. A name keeps its habit through an input, so that many
//! rounds of one value lean as an array would.

use super::{Drawer, Leanings, Pin, Random};
use crate::domain::Domain;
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
pub(super) enum Habit {
    Uniform,
    Low,
    High,
    EitherEnd,
    NearLow,
    NearHigh,
    /// A landmark once in so many draws.
    Landmarks(u8),
    /// An echo of a recent number once in so many draws.
    Echoes(u8),
    /// One of so many fixed values.
    Few(u8),
    /// Close to the value before it, and never below it if this is set.
    Drift(bool),
    Scaled,
}

const HABITS: [(Leanings, Habit); 19] = [
    (Leanings::CORNERS, Habit::Low),
    (Leanings::CORNERS, Habit::High),
    (Leanings::CORNERS, Habit::High),
    (Leanings::CORNERS, Habit::EitherEnd),
    (Leanings::ENDS, Habit::NearLow),
    (Leanings::ENDS, Habit::NearHigh),
    (Leanings::ENDS, Habit::Landmarks(3)),
    (Leanings::ROUND, Habit::Landmarks(1)),
    (Leanings::ROUND, Habit::Landmarks(1)),
    (Leanings::ROUND, Habit::Landmarks(2)),
    (Leanings::ECHOES, Habit::Echoes(1)),
    (Leanings::ECHOES, Habit::Echoes(3)),
    (Leanings::FEW, Habit::Few(1)),
    (Leanings::FEW, Habit::Few(2)),
    (Leanings::FEW, Habit::Few(4)),
    (Leanings::ORDER, Habit::Drift(true)),
    (Leanings::ORDER, Habit::Drift(false)),
    (Leanings::SCALE, Habit::Scaled),
    (Leanings::SCALE, Habit::Scaled),
];

/// What is remembered of a name while one input is drawn.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    habit: Option<Habit>,
    last: Option<i128>,
    /// The largest size that last fitted.
    pub fit: i128,
    was_pinned: bool,
}

impl Drawer<'_, '_> {
    /// Whether this choice should lean at all.
    pub(super) fn leans(&mut self) -> bool {
        self.random.below(16) < self.plan.temper && (self.strain == 0 || self.random.one_in(3))
    }

    pub(super) fn leans_to(&mut self, leaning: Leanings) -> bool {
        self.plan.leanings.has(leaning) && self.leans()
    }

    pub(super) fn is_extreme(&self) -> bool {
        self.plan.is_extreme && self.strain == 0
    }

    pub(super) fn new_habit(&mut self) -> Habit {
        if self.is_extreme() {
            return Habit::High;
        }
        if self.leans() {
            for _ in 0..if self.plan.leanings.is_single() {
                64
            } else {
                3
            } {
                let (leaning, habit) = self.random.pick(&HABITS);
                if self.plan.leanings.has(leaning) {
                    return habit;
                }
            }
        }
        Habit::Uniform
    }

    pub(super) fn habit(&mut self, name: NameId) -> Habit {
        match self.memories[name].habit {
            _ if self.strain > 0 => self.new_habit(),
            Some(habit) => habit,
            None => {
                let habit = self.new_habit();
                *self.memories[name].habit.insert(habit)
            }
        }
    }

    /// The name's pin, the first time that it is asked for.
    pub(super) fn take_pin(&mut self, name: NameId) -> Option<Pin> {
        let &(_, pin) = self.plan.pins.iter().find(|pin| pin.0 == name)?;
        (!std::mem::replace(&mut self.memories[name].was_pinned, true)).then_some(pin)
    }

    pub(super) fn reach(&self) -> u128 {
        match self.strain {
            0 => self.plan.reach,
            strain => self.plan.reach.max(1).saturating_mul(1 << strain.min(127)),
        }
    }

    /// The part of a domain within the plan's reach of its smallest number, with at least `needed`
    /// members if the domain has them.
    pub(super) fn window(&self, name: NameId, domain: &Domain, needed: usize) -> Domain {
        // In most inputs, what is small already is left alone.
        let floor = if self.salt.is_multiple_of(4) {
            0
        } else {
            self.largest_size.max(SHORT_RANGE)
        };
        let mut reach = self.reach();
        if domain.high.abs_diff(domain.low) <= floor {
            return domain.clone();
        }
        match self.syntax.names[name].notation {
            Notation::Integer if self.facts.names[name].letters.is_some() => return domain.clone(),
            Notation::Integer => {}
            Notation::Decimal(places) => reach = reach.saturating_mul(10u128.pow(places)),
            Notation::Words(_) => return domain.clone(),
        }
        let (anchor, reach) = (domain.nearest(0), reach.max(needed as u128));
        let window = domain.within(
            anchor.saturating_sub_unsigned(reach),
            anchor.saturating_add_unsigned(reach),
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
    pub(super) fn number(&mut self, name: NameId, habit: Habit, window: &Domain) -> i128 {
        let span = window.high.abs_diff(window.low);
        let wanted = match habit {
            Habit::Low => window.low,
            Habit::High => window.high,
            Habit::EitherEnd => self.random.pick(&[window.low, window.high]),
            Habit::NearLow => window.low.wrapping_add_unsigned(self.nearby(span)),
            Habit::NearHigh => window.high.wrapping_sub_unsigned(self.nearby(span)),
            Habit::Landmarks(odds) if self.random.one_in(odds.into()) => self.landmark(window),
            Habit::Echoes(odds) if self.random.one_in(odds.into()) => self.echo(window),
            Habit::Few(count) => {
                let mut fixed = Random::new(
                    self.salt,
                    (name as u64) << 8 | self.random.below(count.into()),
                );
                let anywhere = window.low.wrapping_add_unsigned(fixed.up_to(span));
                fixed.pick(&[anywhere, anywhere, anywhere, window.low, window.high, 0])
            }
            Habit::Drift(rises) if let Some(last) = self.memories[name].last => last
                .saturating_add(self.random.pick(if rises {
                    &[0, 1, 1, 2]
                } else {
                    &[-1, -1, 0, 1, 1]
                })),
            Habit::Scaled => {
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
        let value = window.nearest(self.rounded(name, habit, wanted));
        self.memories[name].last = Some(value);
        self.remember(value);
        value
    }

    /// Decimals that lean are often whole or halves, where ties and rounding show.
    #[inline]
    fn rounded(&mut self, name: NameId, habit: Habit, value: i128) -> i128 {
        match (&self.syntax.names[name].notation, habit) {
            (
                Notation::Decimal(places @ 1..),
                Habit::Landmarks(_) | Habit::Scaled | Habit::Few(_),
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
    pub(super) fn landmark(&mut self, window: &Domain) -> i128 {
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
    fn echo(&mut self, window: &Domain) -> i128 {
        let (one, other) = (
            self.random.pick(&self.recent),
            self.random.pick(&self.recent),
        );
        let echo = match self.random.below(10) {
            0..=2 => self.recent[0],
            3..=5 => self.nudged(one),
            6 => one.saturating_neg(),
            7 => one.saturating_add(other),
            8 => one.saturating_mul(2),
            _ => one.saturating_sub(other),
        };
        if window.contains(echo) && (echo != 0 || self.random.one_in(4)) {
            echo
        } else {
            self.uniform(window)
        }
    }
}
