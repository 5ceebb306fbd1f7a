//! Random edits, biased toward the values and patterns at which programs break or slow down.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Change, Cut, Edited, FlatInput, Links, Scalar, SlotKind};
use crate::input::Value;

/// The source of every random choice in shrinking and editing.
pub(crate) type EditRng = rand_pcg::Pcg64Mcg;

/// A length up to `most`, each order of magnitude as likely as the next.
fn some_length(most: usize, random: &mut EditRng) -> usize {
    let halvings = random.random_range(0..=most.ilog2());
    random.random_range(1..=most >> halvings)
}

/// A segment of a sequence that is not empty.
fn some_segment(length: usize, random: &mut EditRng) -> std::ops::Range<usize> {
    let count = if random.random_ratio(1, 4) {
        length
    } else {
        some_length(length, random)
    };
    let start = random.random_range(0..=length - count);
    start..start + count
}

/// How the new values of a whole segment are drawn.
#[derive(Clone, Copy)]
enum Spread {
    /// Within this distance of zero.
    Small(i128),
    /// Within this distance of the upper bound.
    High(i128),
    Bounds,
    Uniform,
    Special,
}

impl Spread {
    fn pick(random: &mut EditRng) -> Self {
        match random.random_range(0..10) {
            0..=3 => Self::Small([1, 2, 4, 9][random.random_range(0..4)]),
            4 => Self::High(random.random_range(1..4)),
            5 => Self::Bounds,
            6 | 7 => Self::Uniform,
            _ => Self::Special,
        }
    }
}

impl<'f> FlatInput<'f> {
    /// One scalar that `is_wanted`. Each variable is as likely as the next, so that a lone `k` is not
    /// lost beside a long array.
    pub(crate) fn some_scalar(
        &self,
        is_wanted: impl Fn(&Scalar) -> bool,
        random: &mut EditRng,
    ) -> Option<usize> {
        self.variables(is_wanted)
            .choose(random)?
            .choose(random)
            .copied()
    }

    /// A cut, most often of one element.
    pub(crate) fn some_cut(&self, random: &mut EditRng) -> Option<Cut> {
        let scalar = self.some_scalar(|scalar| scalar.spare() > 0, random)?;
        let (length, spare) = (
            self.scalars[scalar].value as usize,
            self.scalars[scalar].spare(),
        );
        let count = if random.random() {
            1
        } else {
            some_length(spare, random)
        };
        let links = match random.random_range(0..4) {
            0 => Links::Keep,
            1 => Links::Into(random.random_range(0..length)),
            _ => Links::Follow,
        };
        Some(Cut {
            scalar,
            start: random.random_range(0..=length - count),
            count,
            links,
        })
    }

    /// Gives one value, letter, end of an edge or alternative a new value.
    pub(crate) fn change_one(&self, random: &mut EditRng) -> Option<Edited<'f>> {
        let is_free =
            |scalar: &Scalar| scalar.is_content() || scalar.variable.kind == SlotKind::Branch;
        let index = self.some_scalar(is_free, random)?;
        Some(self.with(&[(index, self.special_value(&self.scalars[index], random))]))
    }

    /// Draws every value anew, keeping the shape.
    pub(crate) fn redraw(&self, random: &mut EditRng) -> Edited<'f> {
        let mut changes = Vec::new();
        let mut spread = Spread::pick(random);
        for variable in self.variables(Scalar::is_content) {
            changes.extend(
                variable
                    .iter()
                    .map(|&index| (index, self.draw(index, spread, random))),
            );
            if random.random() {
                spread = Spread::pick(random);
            }
        }
        self.with(&changes)
    }

    /// Sorts, reverses, fills, redraws, shifts or relabels a segment of one name's values, or swaps its ends.
    pub(crate) fn rearrange(&self, random: &mut EditRng) -> Option<Edited<'f>> {
        let variables = self.variables(Scalar::is_content);
        let variable = variables.choose(random)?;
        let segment = &variable[some_segment(variable.len(), random)];
        let mut values: Vec<_> = segment
            .iter()
            .map(|&index| self.scalars[index].value)
            .collect();
        match random.random_range(0..9) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|left, right| right.cmp(left)),
            2 => values.reverse(),
            3 => values.swap(0, segment.len() - 1),
            4 => values.fill(self.special_value(&self.scalars[segment[0]], random)),
            5 => {
                let period = some_length(values.len(), random);
                values = values[..period]
                    .iter()
                    .cycle()
                    .take(values.len())
                    .copied()
                    .collect();
            }
            6 => {
                let step = if random.random() { 1 } else { -1 };
                values
                    .iter_mut()
                    .for_each(|value| *value = value.saturating_add(step));
            }
            8 => {
                // Two labels, such as vertices or letters, trade places.
                let [first, second] =
                    [(); 2].map(|()| values[random.random_range(0..values.len())]);
                for value in values
                    .iter_mut()
                    .filter(|value| [first, second].contains(value))
                {
                    *value = if *value == first { second } else { first };
                }
            }
            _ => {
                let spread = Spread::pick(random);
                values = segment
                    .iter()
                    .map(|&index| self.draw(index, spread, random))
                    .collect();
            }
        }
        Some(self.with(&segment.iter().copied().zip(values).collect::<Vec<Change>>()))
    }

    /// Raises a count by one, or if `may_jump` by much more. The new elements repeat the old ones.
    pub(crate) fn grow(&self, may_jump: bool, random: &mut EditRng) -> Option<Edited<'f>> {
        let index = self.some_scalar(Scalar::can_grow, random)?;
        let scalar = &self.scalars[index];
        let value = match random.random_range(0..4) {
            0 if may_jump => scalar.high,
            1 | 2 if may_jump => scalar.value.saturating_mul(2).saturating_add(2),
            _ => scalar.value + 1,
        };
        Some(self.with(&[(index, value)]))
    }

    /// Copies one round, row or string over a segment of the others.
    pub(crate) fn duplicate(&self, random: &mut EditRng) -> Option<Edited<'f>> {
        let mut edited = self.with(&[]);
        duplicate_within(&mut edited.values, random).then_some(edited)
    }

    fn draw(&self, index: usize, spread: Spread, random: &mut EditRng) -> i128 {
        let scalar = &self.scalars[index];
        let mut around = |centre: i128, reach: i128| {
            let [low, high] = [-reach, reach].map(|step| scalar.clamp(centre.saturating_add(step)));
            random.random_range(low..=high)
        };
        match spread {
            // A handful of values are codes, such as directions, and none is smaller than another.
            Spread::Small(_) | Spread::High(_) if scalar.high.abs_diff(scalar.low) < 4 => {
                random.random_range(scalar.low..=scalar.high)
            }
            Spread::Small(reach) => around(scalar.simplest(), reach),
            Spread::High(reach) => around(scalar.high, reach),
            Spread::Bounds => [scalar.low, scalar.high][random.random_range(0..2)],
            Spread::Uniform => random.random_range(scalar.low..=scalar.high),
            Spread::Special => self.special_value(scalar, random),
        }
    }

    /// A bound, a neighbour, another value of the input, a sum, or a number such as 99 or 128.
    fn special_value(&self, scalar: &Scalar, random: &mut EditRng) -> i128 {
        if scalar.high.abs_diff(scalar.low) < 8 {
            return random.random_range(scalar.low..=scalar.high);
        }
        let other = self.scalars.choose(random).map_or(0, |other| other.value);
        let magnitude = scalar.low.unsigned_abs().max(scalar.high.unsigned_abs());
        let sign = if scalar.low < 0 && random.random() {
            -1
        } else {
            1
        };
        let nudge = [0, 0, -1, 1][random.random_range(0..4)];
        let value = match random.random_range(0..14) {
            0 => scalar.low,
            1 => scalar.high,
            2 | 3 => scalar
                .simplest()
                .saturating_add(sign * random.random_range(0..8)),
            4 | 5 => scalar.value.saturating_add(random.random_range(-2..=2)),
            6 | 7 => other.saturating_mul(sign),
            8 => scalar
                .value
                .saturating_add(other.saturating_mul([1, -1][random.random_range(0..2)])),
            9 => {
                [scalar.value / 2, scalar.value.saturating_mul(2 * sign)][random.random_range(0..2)]
            }
            10 => sign * 10i128.pow(random.random_range(0..=magnitude.ilog10())),
            11 => sign << random.random_range(0..=magnitude.ilog2().min(126)),
            _ => random.random_range(scalar.low..=scalar.high),
        };
        scalar.clamp(value.saturating_add(nudge))
    }
}

/// Goes down one random path of the tree, and says whether it found something to copy.
fn duplicate_within(values: &mut [Value], random: &mut EditRng) -> bool {
    fn copy_over<T: Clone>(items: &mut [T], random: &mut EditRng) -> bool {
        let Some(model) = items.choose(random).filter(|_| items.len() > 1).cloned() else {
            return false;
        };
        let segment = some_segment(items.len(), random);
        items[segment].fill(model);
        true
    }
    let first = random.random_range(0..values.len().max(1));
    (first..values.len())
        .chain(0..first)
        .any(|position| match &mut values[position] {
            Value::Texts(texts) => copy_over(texts, random),
            Value::Rows(rows) => copy_over(rows, random),
            Value::Branch(_, values) => duplicate_within(values, random),
            Value::Rounds(rounds) if !rounds.is_empty() => {
                let round = random.random_range(0..rounds.len());
                let goes_deeper = rounds.len() == 1 || random.random_ratio(1, 3);
                (goes_deeper && duplicate_within(&mut rounds[round], random))
                    || copy_over(rounds, random)
            }
            _ => false,
        })
}
