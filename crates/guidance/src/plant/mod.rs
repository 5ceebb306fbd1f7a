//! Puts into an input what chance would never draw: a constant of the sources, or a relation among its
//! values. This needs no trace, so it serves every language.

mod collisions;
mod constants;
mod geometry;
mod relations;
mod texts;

use std::collections::BTreeMap;

use judge_generator::{Editor, Input, Slot, SlotKind};
use rand::Rng;
use rand::seq::IndexedRandom;

pub(crate) use collisions::Collisions;

use crate::{Constants, Random};

/// A slot and its new value.
type Change = (usize, i128);

/// Numbers at which arithmetic wraps or rounds, which no source needs to name.
const ARITHMETIC_LIMITS: [i128; 8] = [
    1 << 7,
    1 << 8,
    1 << 15,
    1 << 16,
    1 << 31,
    1 << 32,
    1 << 53,
    1 << 63,
];

/// From about here on, a root or a logarithm in floating point may round to the wrong integer.
const WIDE: i128 = 1 << 46;

pub(crate) struct Planter<'a, 'f> {
    editor: &'a Editor<'f>,
    slots: &'a [Slot],
    constants: &'a Constants,
    collisions: &'a mut Collisions,
    random: &'a mut Random,
    /// The slots of the numbers that can change, name by name. Counts are among them.
    names: Vec<Vec<usize>>,
    /// Those that are no counts, in the order of the text.
    numbers: Vec<usize>,
    /// Those of them that may be above [`WIDE`].
    wide: Vec<usize>,
    /// The slots of the strings' lengths.
    texts: Vec<usize>,
}

impl<'a, 'f> Planter<'a, 'f> {
    pub(crate) fn new(
        editor: &'a Editor<'f>,
        constants: &'a Constants,
        collisions: &'a mut Collisions,
        random: &'a mut Random,
    ) -> Self {
        let (slots, mut names) = (editor.slots(), BTreeMap::<_, Vec<_>>::new());
        let (mut numbers, mut texts) = (Vec::new(), Vec::new());
        for (index, slot) in slots.iter().enumerate() {
            match slot.kind {
                SlotKind::Letter | SlotKind::Branch => continue,
                SlotKind::Length if !editor.alphabet(index).is_empty() => texts.push(index),
                SlotKind::Number if slot.low < slot.high => numbers.push(index),
                _ => {}
            }
            if slot.low < slot.high {
                names.entry(slot.name).or_default().push(index);
            }
        }
        let names = names.into_values().collect();
        let is_wide = |&index: &usize| slots[index].high > WIDE;
        Self {
            wide: numbers.iter().copied().filter(is_wide).collect(),
            editor,
            slots,
            constants,
            collisions,
            random,
            names,
            numbers,
            texts,
        }
    }

    /// The input with one thing planted, if anything fits.
    pub(crate) fn plant(&mut self) -> Option<Input> {
        (0..6).find_map(|_| {
            if !self.texts.is_empty()
                && self
                    .random
                    .random_ratio(if self.numbers.is_empty() { 7 } else { 4 }, 8)
            {
                return self.plant_text();
            }
            if !self.wide.is_empty() && self.random.random_ratio(1, 6) {
                let changes = self.large_special_numbers()?;
                return self.finish(changes);
            }
            let changes = match self.random.random_range(0..25) {
                0..=3 => self.one_constant(),
                4..=6 => self.many_constants(),
                7 => self.special_number(),
                8..=10 => self.constant().and_then(|target| self.combine_to(target)),
                11..=16 => self.relation(),
                17 | 18 => self.offset(),
                19 | 20 => self.identity(),
                21 | 22 => self.common_factor(),
                _ => self.progression(),
            };
            self.finish(changes?)
        })
    }

    /// The input with some values whose sum, product or the like is `target`.
    pub(crate) fn reach(&mut self, target: i128) -> Option<Input> {
        let changes = (0..4).find_map(|_| self.combine_to(target))?;
        self.editor.with(&changes)
    }

    /// Now and then sets the other numbers too, so that what is planted decides the answer: it is the
    /// least, the greatest, or the only coincidence.
    fn finish(&mut self, mut changes: Vec<Change>) -> Option<Input> {
        let (background, planted) = (self.random.random_range(0..16), changes.first()?.1);
        for &index in self.numbers.iter().filter(|_| background < 5) {
            let Slot { low, high, .. } = self.slots[index];
            changes.push((
                index,
                match background {
                    0 => 0,
                    1 => self.random.random_range(low..=planted.clamp(low, high)),
                    2 => self.random.random_range(planted.clamp(low, high)..=high),
                    _ => self.random.random_range(low..=high),
                },
            ));
        }
        self.editor.with(&changes)
    }

    /// A slot that `is_wanted`. Each name is as likely as the next.
    fn some_slot(&mut self, is_wanted: impl Fn(&Slot) -> bool) -> Option<usize> {
        (0..8).find_map(|_| {
            let index = *self.names.choose(self.random)?.choose(self.random)?;
            is_wanted(&self.slots[index]).then_some(index)
        })
    }

    /// A slot whose change keeps the input's shape.
    fn some_number(&mut self) -> Option<usize> {
        self.some_slot(|slot| slot.kind == SlotKind::Number)
    }

    /// A constant, or a neighbour of one. Drawn inputs have the small ones already.
    fn constant(&mut self) -> Option<i128> {
        let numbers = self.constants.numbers();
        let notable = (0..4).find_map(|_| {
            numbers
                .choose(self.random)
                .filter(|it| it.unsigned_abs() > 4)
        });
        let value = match notable {
            Some(&value) if self.random.random_ratio(7, 8) => value,
            _ => *ARITHMETIC_LIMITS.choose(self.random)?,
        };
        match self.random.random_range(0..16) {
            0 | 1 => value.checked_add(1),
            2 | 3 => value.checked_sub(1),
            4 => value.checked_neg(),
            5 => value.checked_mul(self.random.random_range(2..5)),
            _ => Some(value),
        }
    }

    fn fits(&self, index: usize, value: i128) -> bool {
        (self.slots[index].low..=self.slots[index].high).contains(&value)
    }

    /// A value of the slot's range that is at most about `bits` bits from the one nearest to zero.
    fn draw(&mut self, index: usize, bits: u32) -> i128 {
        let Slot { low, high, .. } = self.slots[index];
        let (centre, reach) = (0.clamp(low, high), 1 << bits.min(126));
        self.random.random_range(
            low.max(centre.saturating_sub(reach))..=high.min(centre.saturating_add(reach)),
        )
    }

    /// The bits of the widest of these slots' ranges.
    fn bits(&self, slots: &[usize]) -> u32 {
        let widths = slots
            .iter()
            .map(|&it| self.slots[it].high.abs_diff(self.slots[it].low));
        u128::BITS - widths.max().unwrap_or(0).leading_zeros()
    }
}
