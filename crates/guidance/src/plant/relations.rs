//! Relations to plant among the numbers of an input, such as `c = a × b`, or a subset with a given sum.
//!
//! The *operands* are the slots that are combined, and the *target* is the slot or the constant that
//! the result must equal. Where the result would not fit the target, the operands are drawn anew.

use judge_generator::{Slot, SlotKind};
use num_integer::Integer;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::constants::prime_below;
use super::{Change, Planter};

const MOST_OPERANDS: usize = 200;
/// Constants are factored by trial division up to this.
const LARGEST_FACTOR: u64 = 1 << 15;

#[derive(Clone, Copy)]
enum Operation {
    Sum,
    /// Each operand is added, or subtracted if its bit is set: two parts then have equal sums.
    SignedSum(u64),
    Product,
    /// `a × b + c`.
    ProductSum,
    Xor,
    Or,
    Mean,
    Squares,
    Gcd,
    Lcm,
    Quotient,
    Remainder,
}

impl Operation {
    fn apply(self, values: &[i128]) -> Option<i128> {
        let (&first, rest) = values.split_first()?;
        let fold =
            |apply: fn(i128, i128) -> Option<i128>| rest.iter().copied().try_fold(first, apply);
        match self {
            Self::Sum => fold(i128::checked_add),
            Self::SignedSum(signs) => (0..).zip(rest).try_fold(first, |sum, (bit, &value)| {
                match signs.rotate_right(bit) & 1 {
                    0 => sum.checked_add(value),
                    _ => sum.checked_sub(value),
                }
            }),
            Self::Product => fold(i128::checked_mul),
            Self::ProductSum => Self::Sum
                .apply(&rest[1.min(rest.len())..])
                .unwrap_or(0)
                .checked_add(first.checked_mul(*rest.first()?)?),
            Self::Xor => fold(|left, right| Some(left ^ right)),
            Self::Or => fold(|left, right| Some(left | right)),
            Self::Mean => Some(Self::Sum.apply(values)? / values.len() as i128),
            Self::Squares => values
                .iter()
                .try_fold(0i128, |sum, it| sum.checked_add(it.checked_pow(2)?)),
            Self::Gcd => fold(|left, right| Some(left.checked_abs()?.gcd(&right.checked_abs()?))),
            Self::Lcm => fold(|left, right| {
                left.checked_div(left.checked_abs()?.gcd(&right.checked_abs()?))?
                    .checked_mul(right)
            }),
            Self::Quotient => fold(i128::checked_div),
            Self::Remainder => fold(i128::checked_rem),
        }
    }
}

impl Planter<'_, '_> {
    /// Makes one value a function of others.
    pub(super) fn relation(&mut self) -> Option<Vec<Change>> {
        use Operation::*;
        let target = self.some_number()?;
        let mut operands = self.operands(Some(target))?;
        let signed = SignedSum(self.random.random());
        let of_any = [Sum, Sum, Sum, Sum, signed, signed, Product, Xor, Xor, Mean];
        let of_few = [
            Product, Product, Product, ProductSum, Or, Squares, Gcd, Lcm, Quotient, Remainder,
        ];
        let operations = if operands.len() <= 3 && self.random.random() {
            of_few
        } else {
            of_any
        };
        let operation = *operations.choose(self.random)?;
        if operands.len() <= 3 {
            operands.shuffle(self.random);
        }
        let miss = *[0, 0, 0, 0, 0, 0, 1, -1].choose(self.random)?;
        self.fit(target, &operands, &|values| {
            operation.apply(values)?.checked_add(miss)
        })
    }

    /// Tries ever smaller operands until `relate` gives a value that fits the target.
    fn fit(
        &mut self,
        target: usize,
        operands: &[usize],
        relate: &dyn Fn(&[i128]) -> Option<i128>,
    ) -> Option<Vec<Change>> {
        let (bits, keeps) = (self.bits(operands), self.random.random::<bool>());
        let tries = (0..=bits).rev().flat_map(|bits| [Some(bits); 2]);
        keeps
            .then_some(None)
            .into_iter()
            .chain(tries)
            .find_map(|bits| {
                let value = |&index: &usize| match bits {
                    Some(bits) if self.slots[index].kind == SlotKind::Number => {
                        self.draw(index, bits)
                    }
                    _ => self.slots[index].value,
                };
                let values: Vec<_> = operands.iter().map(value).collect();
                let result = relate(&values)?;
                let changes = [(target, result)]
                    .into_iter()
                    .chain(operands.iter().copied().zip(values));
                self.fits(target, result).then(|| changes.collect())
            })
    }

    /// Slots that a program might combine: a few anywhere, a few in a row, or much of one name.
    fn operands(&mut self, target: Option<usize>) -> Option<Vec<usize>> {
        let mut operands: Vec<usize> = match self.random.random_range(0..8) {
            0 | 1 => (0..self.random.random_range(2..=4))
                .filter_map(|_| self.some_slot(|it| it.kind != SlotKind::Length))
                .collect(),
            2..=4 => {
                let near = target.or_else(|| self.some_number())?;
                let (place, count) = (
                    self.numbers.binary_search(&near).ok()?,
                    self.random.random_range(2..=4usize),
                );
                let start = place
                    .saturating_sub(self.random.random_range(0..count))
                    .min(self.numbers.len().saturating_sub(count));
                self.numbers
                    .iter()
                    .skip(start)
                    .take(count)
                    .copied()
                    .collect()
            }
            way => {
                let member = (0..4)
                    .filter_map(|_| self.some_number())
                    .collect::<Vec<_>>();
                let family = |index: &usize| self.names.iter().find(|it| it.contains(index));
                let (member, family) = member
                    .iter()
                    .filter_map(|it| Some((*it, family(it)?)))
                    .max_by_key(|it| it.1.len() > 1)?;
                // In an input of several tests, an array is one row of its name.
                let row: Vec<_> = family
                    .iter()
                    .copied()
                    .filter(|&it| self.slots[it].row == self.slots[member].row)
                    .collect();
                let mut all = if row.len() > 1 { row } else { family.clone() };
                match way {
                    5 if self.random.random() => {
                        all.truncate(self.random.random_range(1..=all.len()));
                        all.drain(..self.random.random_range(0..all.len()) / 2);
                    }
                    5 => {}
                    _ => {
                        let share = self.random.random_range(0.2..0.9);
                        all.retain(|_| self.random.random_bool(share));
                    }
                }
                all
            }
        };
        operands.sort_unstable();
        operands.dedup();
        operands.retain(|&it| Some(it) != target);
        operands.truncate(MOST_OPERANDS);
        (!operands.is_empty()).then_some(operands)
    }

    /// Makes the sum, the product, the difference or the xor of some values equal to `target`.
    pub(super) fn combine_to(&mut self, target: i128) -> Option<Vec<Change>> {
        let mut operands = self.operands(None)?;
        operands.retain(|&it| self.slots[it].kind == SlotKind::Number);
        operands.shuffle(self.random);
        let (&last, others) = operands.split_last()?;
        match self.random.random_range(0..8) {
            0..=3 => self.split_sum(target, &operands),
            4 | 5 => self.split_product(target, &operands[..operands.len().min(4)]),
            6 => self.fit(last, others, &|values| {
                target.checked_add(Operation::Sum.apply(values)?)
            }),
            _ => self.fit(last, others, &|values| {
                Some(target ^ Operation::Xor.apply(values)?)
            }),
        }
    }

    pub(super) fn split_sum(&mut self, mut left: i128, operands: &[usize]) -> Option<Vec<Change>> {
        let total = |end: fn(&Slot) -> i128| {
            operands
                .iter()
                .try_fold(0i128, |sum, &it| sum.checked_add(end(&self.slots[it])))
        };
        let (mut least, mut most) = (total(|it| it.low)?, total(|it| it.high)?);
        let mut changes = Vec::new();
        for (done, &index) in operands.iter().enumerate() {
            let slot = self.slots[index];
            (least, most) = (least.checked_sub(slot.low)?, most.checked_sub(slot.high)?);
            let (low, high) = (
                slot.low.max(left.checked_sub(most)?),
                slot.high.min(left.checked_sub(least)?),
            );
            if low > high {
                return None;
            }
            // Near an even share, or the first few would take all.
            let share = (left / (operands.len() - done) as i128).saturating_mul(2);
            let value = self
                .random
                .random_range(share.min(0).clamp(low, high)..=share.max(0).clamp(low, high));
            left -= value;
            changes.push((index, value));
        }
        Some(changes)
    }

    fn split_product(&mut self, target: i128, operands: &[usize]) -> Option<Vec<Change>> {
        let (mut rest, mut factors) = (
            u64::try_from(target.unsigned_abs())
                .ok()
                .filter(|&it| it > 1)?,
            vec![target.signum()],
        );
        for divisor in 2..LARGEST_FACTOR {
            while rest % divisor == 0 {
                factors.push(divisor.into());
                rest /= divisor;
            }
            if divisor * divisor > rest {
                break;
            }
        }
        factors.push(rest.into());
        (0..24).find_map(|_| {
            let mut changes: Vec<Change> = operands.iter().map(|&it| (it, 1)).collect();
            for factor in &factors {
                changes[self.random.random_range(0..operands.len())].1 *= factor;
            }
            changes
                .iter()
                .all(|&(index, value)| self.fits(index, value))
                .then_some(changes)
        })
    }

    /// Moves some values to multiples of one number, which may be of any size and is often a prime.
    pub(super) fn common_factor(&mut self) -> Option<Vec<Change>> {
        let mut operands = self.operands(None)?;
        operands.retain(|&it| self.slots[it].kind == SlotKind::Number);
        let largest = operands.iter().map(|&it| self.slots[it].high).min()?;
        let bits = self.random.random_range(0..largest.checked_ilog2()?.max(1));
        let drawn = self.random.random_range(1 << bits..2 << bits);
        let factor = match self.random.random_range(0..4) {
            0 => self.constant()?.checked_abs()?.max(1),
            1 => drawn,
            _ => prime_below(drawn).unwrap_or(drawn),
        };
        let multiple = |index: usize| {
            let Slot { low, high, .. } = self.slots[index];
            let (least, most) = (
                Integer::div_ceil(&low, &factor),
                Integer::div_floor(&high, &factor),
            );
            (least <= most).then(|| (index, factor * self.random.random_range(least..=most)))
        };
        operands.into_iter().map(multiple).collect()
    }

    /// Puts one value at a constant's distance from another, or at a multiple of that, which makes them
    /// congruent; or makes it a multiple of the other.
    pub(super) fn offset(&mut self) -> Option<Vec<Change>> {
        let (target, other) = (self.some_number()?, self.some_number()?);
        let constant = self
            .constant()?
            .checked_mul(*[1, -1].choose(self.random)?)?;
        let bits = self.random.random_range(1..12);
        let (times, way) = (
            self.random.random_range(1..1 << bits),
            self.random.random_range(0..6),
        );
        let relate = |values: &[i128]| match way {
            0..=2 => values[0].checked_add(constant),
            3 => values[0].checked_add(constant.checked_mul(times)?),
            4 => values[0].checked_mul(constant),
            _ => values[0].checked_mul(times),
        };
        (target != other).then(|| self.fit(target, &[other], &relate))?
    }
}
