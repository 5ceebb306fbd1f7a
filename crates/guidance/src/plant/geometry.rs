//! Relations among several values at once: points on a line, equal ratios and right triangles.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Change, Planter};

/// How many small solutions of an identity are tried for one that can be scaled into the ranges.
const TRIES: usize = 40;

/// What takes the place of one unknown of an identity.
#[derive(Clone, Copy)]
enum Member {
    Value(usize),
    Sum(usize, usize),
    /// The second less the first, as between two points.
    Difference(usize, usize),
}

impl Planter<'_, '_> {
    /// Plants `a² + b² = c²`, `a × c = b²` or `a × b = c × d` in neighbouring values. All three still
    /// hold when they are scaled, so a small solution is drawn and then scaled to fit.
    pub(super) fn identity(&mut self) -> Option<Vec<Change>> {
        let count = *[3, 3, 3, 4, 4, 4, 5, 6]
            .choose(self.random)?
            .min(&self.numbers.len());
        let start = self.random.random_range(0..=self.numbers.len() - count);
        let mut members: Vec<_> = self.numbers[start..start + count]
            .iter()
            .map(|&it| Member::Value(it))
            .collect();
        let unknowns = if count > 3 && self.random.random() {
            4
        } else {
            3
        };
        while members.len() > unknowns {
            // Radii stand side by side, and like coordinates two or three apart.
            let apart = self.random.random_range(1..=3.min(members.len() - 1));
            let first = self.random.random_range(0..members.len() - apart);
            let [Member::Value(one), Member::Value(other)] =
                [members[first], members.remove(first + apart)]
            else {
                return None;
            };
            members[first] = if apart == 1 {
                Member::Sum(one, other)
            } else {
                Member::Difference(one, other)
            };
        }
        let ranges: Vec<_> = members
            .iter()
            .map(|&it| self.range(it))
            .collect::<Option<_>>()?;
        let is_triangle = self.random.random_ratio(3, 4);
        let values = (0..TRIES).find_map(|_| {
            let bits = self.random.random_range(2..10);
            let [p, q, r, s] = [(); 4].map(|()| self.random.random_range(1..=1i128 << bits));
            let mut values = match members.len() {
                3 if is_triangle => vec![p * p + q * q, (p * p - q * q).abs(), 2 * p * q],
                3 => vec![p * p, p * q, q * q],
                4 => vec![p * q, r * s, p * r, q * s],
                _ => return None,
            };
            values.shuffle(self.random);
            let (mut least, mut most) = (1, i128::MAX);
            for (&value, &(low, high)) in values.iter().zip(&ranges) {
                least = least.max(low.saturating_add(value - 1).checked_div(value)?);
                most = most.min(high / value);
            }
            let scale = (least <= most).then(|| self.random.random_range(least..=most))?;
            Some(Vec::from_iter(
                values.into_iter().map(|value| value * scale),
            ))
        })?;
        let mut changes = Vec::new();
        for (member, value) in members.into_iter().zip(values) {
            match member {
                Member::Value(index) => changes.push((index, value)),
                Member::Sum(one, other) => changes.extend(self.split_sum(value, &[one, other])?),
                Member::Difference(one, other) => {
                    let (from, to) = (self.slots[one], self.slots[other]);
                    let low = from.low.max(to.low.checked_sub(value)?);
                    let high = from.high.min(to.high.checked_sub(value)?);
                    let start = (low <= high).then(|| self.random.random_range(low..=high))?;
                    changes.extend([(one, start), (other, start + value)]);
                }
            }
        }
        Some(changes)
    }

    fn range(&self, member: Member) -> Option<(i128, i128)> {
        let ends = |index: usize| (self.slots[index].low, self.slots[index].high);
        Some(match member {
            Member::Value(index) => ends(index),
            Member::Sum(one, other) => (
                ends(one).0.checked_add(ends(other).0)?,
                ends(one).1.checked_add(ends(other).1)?,
            ),
            Member::Difference(one, other) => (
                ends(other).0.checked_sub(ends(one).1)?,
                ends(other).1.checked_sub(ends(one).0)?,
            ),
        })
    }

    /// Puts three or more rounds, or values, on one line: each value is a start plus a multiple of a step.
    /// The step may be a constant, or another value of the input.
    pub(super) fn progression(&mut self) -> Option<Vec<Change>> {
        let width = *[1, 1, 1, 2, 2, 3].choose(self.random)?;
        let spare = (self.numbers.len() / width).checked_sub(3)?;
        let count = 3 + if self.random.random_ratio(1, 3) {
            0
        } else {
            self.random.random_range(0..=spare)
        };
        let start =
            self.numbers.len() - width * (count + self.random.random_range(0..=spare + 3 - count));
        let chosen = self.numbers[start..start + width * count].to_vec();
        let given = match self.random.random_range(0..if width == 1 { 4 } else { 16 }) {
            0 => self.constant(),
            1 | 2 => self.some_number().map(|it| self.slots[it].value),
            _ => None,
        };
        let reach = if given.is_some() {
            1
        } else {
            *[1, 1, 4, 1000].choose(self.random)?
        };
        let mut multiples = vec![0];
        for _ in 1..count {
            multiples.push(multiples.last()? + self.random.random_range(1..=reach));
        }
        let mut changes = Vec::new();
        for column in 0..width {
            let [first, last] = [column, chosen.len() - width + column].map(|place| {
                let slot = self.slots[chosen[place]];
                self.random.random_range(slot.low..=slot.high)
            });
            let step = given.or(last.checked_sub(first)?.checked_div(*multiples.last()?))?;
            for (&index, times) in chosen[column..].iter().step_by(width).zip(&multiples) {
                changes.push((index, first.checked_add(step.checked_mul(*times)?)?));
            }
        }
        Some(changes)
    }
}
