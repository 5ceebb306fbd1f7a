//! Random edits, leaning to the values and patterns at which programs break or slow down.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::{Atom, Change, Cut, Draft, Kind, Links, Specimen};
use crate::input::Value;

/// The source of every random choice in shrinking and editing.
pub(crate) type Chance = rand_pcg::Pcg64Mcg;

/// A length up to `most`, each order of magnitude as likely as the next.
fn some_length(most: usize, random: &mut Chance) -> usize {
    let halvings = random.random_range(0..=most.ilog2());
    random.random_range(1..=most >> halvings)
}

/// A stretch of a sequence that is not empty.
fn some_stretch(length: usize, random: &mut Chance) -> std::ops::Range<usize> {
    let count = if random.random_ratio(1, 4) {
        length
    } else {
        some_length(length, random)
    };
    let start = random.random_range(0..=length - count);
    start..start + count
}

/// How the new values of a whole stretch are drawn.
#[derive(Clone, Copy)]
enum Palette {
    /// Within this distance of zero.
    Small(i128),
    /// Within this distance of the upper bound.
    High(i128),
    Bounds,
    Uniform,
    Notable,
}

impl Palette {
    fn pick(random: &mut Chance) -> Self {
        match random.random_range(0..10) {
            0..=3 => Self::Small([1, 2, 4, 9][random.random_range(0..4)]),
            4 => Self::High(random.random_range(1..4)),
            5 => Self::Bounds,
            6 | 7 => Self::Uniform,
            _ => Self::Notable,
        }
    }
}

impl<'f> Specimen<'f> {
    /// One atom that `is_wanted`. Each family is as likely as the next, so that a lone `k` is not
    /// lost beside a long array.
    pub(crate) fn some_atom(
        &self,
        is_wanted: impl Fn(&Atom) -> bool,
        random: &mut Chance,
    ) -> Option<usize> {
        self.families(is_wanted)
            .choose(random)?
            .choose(random)
            .copied()
    }

    /// A cut, most often of one element.
    pub(crate) fn some_cut(&self, random: &mut Chance) -> Option<Cut> {
        let atom = self.some_atom(|atom| atom.spare() > 0, random)?;
        let (length, spare) = (self.atoms[atom].value as usize, self.atoms[atom].spare());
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
            atom,
            start: random.random_range(0..=length - count),
            count,
            links,
        })
    }

    /// Gives one value, letter, end of an edge or alternative a new value.
    pub(crate) fn change_one(&self, random: &mut Chance) -> Option<Draft<'f>> {
        let is_free = |atom: &Atom| atom.is_content() || atom.family.kind == Kind::Branch;
        let index = self.some_atom(is_free, random)?;
        Some(self.with(&[(index, self.notable_value(&self.atoms[index], random))]))
    }

    /// Draws every value anew, keeping the shape.
    pub(crate) fn redraw(&self, random: &mut Chance) -> Draft<'f> {
        let mut changes = Vec::new();
        let mut palette = Palette::pick(random);
        for family in self.families(Atom::is_content) {
            changes.extend(
                family
                    .iter()
                    .map(|&index| (index, self.draw(index, palette, random))),
            );
            if random.random() {
                palette = Palette::pick(random);
            }
        }
        self.with(&changes)
    }

    /// Sorts, reverses, fills, redraws, shifts or relabels a stretch of one name's values, or swaps its ends.
    pub(crate) fn rearrange(&self, random: &mut Chance) -> Option<Draft<'f>> {
        let families = self.families(Atom::is_content);
        let family = families.choose(random)?;
        let stretch = &family[some_stretch(family.len(), random)];
        let mut values: Vec<_> = stretch
            .iter()
            .map(|&index| self.atoms[index].value)
            .collect();
        match random.random_range(0..9) {
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|left, right| right.cmp(left)),
            2 => values.reverse(),
            3 => values.swap(0, stretch.len() - 1),
            4 => values.fill(self.notable_value(&self.atoms[stretch[0]], random)),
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
                let palette = Palette::pick(random);
                values = stretch
                    .iter()
                    .map(|&index| self.draw(index, palette, random))
                    .collect();
            }
        }
        Some(self.with(&stretch.iter().copied().zip(values).collect::<Vec<Change>>()))
    }

    /// Raises a count by one, or if `may_leap` by much more. The new elements repeat the old ones.
    pub(crate) fn grow(&self, may_leap: bool, random: &mut Chance) -> Option<Draft<'f>> {
        let index = self.some_atom(Atom::can_grow, random)?;
        let atom = &self.atoms[index];
        let value = match random.random_range(0..4) {
            0 if may_leap => atom.high,
            1 | 2 if may_leap => atom.value.saturating_mul(2).saturating_add(2),
            _ => atom.value + 1,
        };
        Some(self.with(&[(index, value)]))
    }

    /// Copies one round, row or string over a stretch of its fellows.
    pub(crate) fn duplicate(&self, random: &mut Chance) -> Option<Draft<'f>> {
        let mut draft = self.with(&[]);
        duplicate_within(&mut draft.values, random).then_some(draft)
    }

    fn draw(&self, index: usize, palette: Palette, random: &mut Chance) -> i128 {
        let atom = &self.atoms[index];
        let mut around = |centre: i128, reach: i128| {
            let [low, high] = [-reach, reach].map(|step| atom.clamp(centre.saturating_add(step)));
            random.random_range(low..=high)
        };
        match palette {
            // A handful of values are codes, such as directions, and none is smaller than another.
            Palette::Small(_) | Palette::High(_) if atom.high.abs_diff(atom.low) < 4 => {
                random.random_range(atom.low..=atom.high)
            }
            Palette::Small(reach) => around(atom.simplest(), reach),
            Palette::High(reach) => around(atom.high, reach),
            Palette::Bounds => [atom.low, atom.high][random.random_range(0..2)],
            Palette::Uniform => random.random_range(atom.low..=atom.high),
            Palette::Notable => self.notable_value(atom, random),
        }
    }

    /// A bound, a neighbour, another value of the input, a sum, or a number such as 99 or 128.
    fn notable_value(&self, atom: &Atom, random: &mut Chance) -> i128 {
        if atom.high.abs_diff(atom.low) < 8 {
            return random.random_range(atom.low..=atom.high);
        }
        let other = self.atoms.choose(random).map_or(0, |other| other.value);
        let magnitude = atom.low.unsigned_abs().max(atom.high.unsigned_abs());
        let sign = if atom.low < 0 && random.random() {
            -1
        } else {
            1
        };
        let nudge = [0, 0, -1, 1][random.random_range(0..4)];
        let value = match random.random_range(0..14) {
            0 => atom.low,
            1 => atom.high,
            2 | 3 => atom
                .simplest()
                .saturating_add(sign * random.random_range(0..8)),
            4 | 5 => atom.value.saturating_add(random.random_range(-2..=2)),
            6 | 7 => other.saturating_mul(sign),
            8 => atom
                .value
                .saturating_add(other.saturating_mul([1, -1][random.random_range(0..2)])),
            9 => [atom.value / 2, atom.value.saturating_mul(2 * sign)][random.random_range(0..2)],
            10 => sign * 10i128.pow(random.random_range(0..=magnitude.ilog10())),
            11 => sign << random.random_range(0..=magnitude.ilog2().min(126)),
            _ => random.random_range(atom.low..=atom.high),
        };
        atom.clamp(value.saturating_add(nudge))
    }
}

/// Goes down one random path of the tree, and says whether it found something to copy.
fn duplicate_within(values: &mut [Value], random: &mut Chance) -> bool {
    fn spread<T: Clone>(items: &mut [T], random: &mut Chance) -> bool {
        let Some(model) = items.choose(random).filter(|_| items.len() > 1).cloned() else {
            return false;
        };
        let stretch = some_stretch(items.len(), random);
        items[stretch].fill(model);
        true
    }
    let first = random.random_range(0..values.len().max(1));
    (first..values.len())
        .chain(0..first)
        .any(|position| match &mut values[position] {
            Value::Texts(texts) => spread(texts, random),
            Value::Rows(rows) => spread(rows, random),
            Value::Branch(_, values) => duplicate_within(values, random),
            Value::Rounds(rounds) if !rounds.is_empty() => {
                let round = random.random_range(0..rounds.len());
                let goes_deeper = rounds.len() == 1 || random.random_ratio(1, 3);
                (goes_deeper && duplicate_within(&mut rounds[round], random))
                    || spread(rounds, random)
            }
            _ => false,
        })
}
