//! Single numbers to plant: those of the sources, and those of the well-known sequences.

use judge_generator::Slot;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Change, Planter};

/// How many slots of one input get a large special number.
const MOST_SPECIAL: usize = 32;

/// The kinds of [`Planter::special_near`] that a root or a logarithm would undo.
const POWERS: [i32; 5] = [0, 2, 3, 3, 6];

impl Planter<'_, '_> {
    /// One constant, in one slot or in several of one name.
    pub(super) fn one_constant(&mut self) -> Option<Vec<Change>> {
        let (index, value) = (0..6).find_map(|_| {
            let index = self.some_slot(|_| true)?;
            Some((index, self.constant_for(index)?))
        })?;
        let siblings = self.names.iter().find(|it| it.contains(&index))?;
        let mut changes = vec![(index, value)];
        match self.random.random_range(0..8) {
            0 => changes.extend(siblings.iter().map(|&it| (it, value))),
            1 => changes.extend(siblings.choose(self.random).map(|&it| (it, value))),
            2 => changes.extend(self.numbers.choose(self.random).map(|&it| (it, value))),
            _ => {}
        }
        Some(changes)
    }

    /// Constants in neighbouring slots, for a condition with several parts. The sources often have them
    /// in the order of the input.
    pub(super) fn many_constants(&mut self) -> Option<Vec<Change>> {
        let start = self
            .random
            .random_range(0..self.numbers.len().max(1))
            .saturating_sub(self.random.random_range(0..3));
        let count = self.random.random_range(2..=8);
        let chosen: Vec<_> = self
            .numbers
            .iter()
            .skip(start)
            .take(count)
            .copied()
            .collect();
        if self.random.random() {
            return Some(
                chosen
                    .into_iter()
                    .filter_map(|it| Some((it, (0..6).find_map(|_| self.constant_for(it))?)))
                    .collect(),
            );
        }
        let numbers = self.constants.numbers();
        let mut following = numbers
            .iter()
            .skip(self.random.random_range(0..numbers.len().max(1)));
        Some(
            chosen
                .into_iter()
                .filter_map(|it| Some((it, *following.find(|&&value| self.fits(it, value))?)))
                .collect(),
        )
    }

    /// A constant in the units of a slot, if it is within its range.
    fn constant_for(&mut self, index: usize) -> Option<i128> {
        let Slot { places, low, .. } = self.slots[index];
        let unit = 10i128.checked_pow(places)?;
        let decimal = self
            .constants
            .decimals()
            .choose(self.random)
            .filter(|_| places > 0 && self.random.random());
        let value = match decimal {
            Some(decimal) if low < 0 && self.random.random() => {
                (-decimal * unit as f64).round() as i128
            }
            Some(decimal) => (decimal * unit as f64).round() as i128,
            None => self.constant()?.checked_mul(unit)?,
        };
        self.fits(index, value).then_some(value)
    }

    /// A power, a triangular or Fibonacci number, a factorial, a palindrome, a product of two primes or a
    /// multiple of a constant, or a neighbour of one. Roots and logarithms in floating point go wrong there.
    pub(super) fn special_number(&mut self) -> Option<Vec<Change>> {
        let index = self.some_number()?;
        let bits = self.bits(&[index]);
        let bits = if self.random.random() {
            bits
        } else {
            self.random.random_range(0..=bits)
        };
        let near = self.draw(index, bits).checked_abs()?.max(2);
        let kind = self.random.random_range(0..12);
        Some(vec![(index, self.special_near(near, kind)?)])
    }

    /// Squares, cubes and the like in the slots that are too wide for floating point. Each of the tests in
    /// an input gets its own, since few of these numbers show any one mistake.
    pub(super) fn large_special_numbers(&mut self) -> Option<Vec<Change>> {
        let wide = self.wide.choose_multiple(self.random, MOST_SPECIAL);
        let wide = Vec::from_iter(wide.copied());
        let change = |index: usize| {
            let near = self.draw(index, u128::BITS).checked_abs()?.max(2);
            let kind = *POWERS.choose(self.random)?;
            let value = self.special_near(near, kind)?;
            self.fits(index, value).then_some((index, value))
        };
        Some(wide.into_iter().filter_map(change).collect())
    }

    fn special_near(&mut self, near: i128, kind: i32) -> Option<i128> {
        let last_below = |next: &dyn Fn(i128, i128, i128) -> Option<i128>| {
            let (mut before, mut value) = (1, 1);
            for step in 2.. {
                match next(before, value, step) {
                    Some(larger) if larger <= near => (before, value) = (value, larger),
                    _ => break,
                }
            }
            value
        };
        let value = match kind {
            0 | 1 => near.isqrt().pow(2),
            2 => ((near as f64).cbrt() as i128).checked_pow(3)?,
            3 => near.isqrt().checked_mul(near.isqrt() + 1)? / self.random.random_range(1..=2),
            4 => last_below(&|before, value, _| value.checked_add(before)),
            5 => last_below(&|_, value, step| value.checked_mul(step)),
            6 => {
                let base = self.random.random_range(2..20);
                last_below(&|_, value, _| value.checked_mul(base))
            }
            7 => {
                let mut digits = near.to_string().into_bytes();
                super::texts::mirror(&mut digits);
                str::from_utf8(&digits).ok()?.parse().ok()?
            }
            8 => prime_below(near.isqrt())?.pow(2),
            9 => {
                let bits = self.random.random_range(0..=near.ilog2() / 4);
                let first = prime_below(near.isqrt() >> bits)?;
                first * prime_below(near / first)?
            }
            _ => near - near.checked_rem(self.constant()?)?,
        };
        value.checked_add(*[0, 0, -1, 1].choose(self.random)?)
    }
}

/// The greatest prime up to `most`, if trial division finds it quickly.
pub(super) fn prime_below(most: i128) -> Option<i128> {
    let is_prime =
        |number: &u32| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (2..=u32::try_from(most).ok()?)
        .rev()
        .find(is_prime)
        .map(i128::from)
}
