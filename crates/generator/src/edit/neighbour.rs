//! Valid neighbours of an input, for climbing toward slow or extreme ones.

use rand::{Rng, SeedableRng};

use super::random::EditRng;
use super::{Edited, FlatInput, GROWTH};
use crate::{Format, Input};

/// How many edits are tried before giving up.
const TRIES: usize = 40;

impl Format {
    /// A valid input that differs from `input` by one random edit: a value changed, nudged or
    /// copied; a segment swapped, sorted, filled or removed; a size grown; a round or row copied
    /// over others. None when no such input was found, as in a format that has just one.
    ///
    /// The same seed gives the same edit within one release.
    pub fn edit(&self, input: &Input, seed: u64) -> Option<Input> {
        let flat = FlatInput::new(self, input)?;
        let room = 2 * flat.scalars.len() + GROWTH;
        let mut random = EditRng::seed_from_u64(seed);
        neighbour(&flat, &self.write(input), room, &mut random)
    }
}

/// A valid input, one edit away from `flat`, whose text is not `text`.
pub(super) fn neighbour(
    flat: &FlatInput<'_>,
    text: &[u8],
    room: usize,
    random: &mut EditRng,
) -> Option<Input> {
    let neighbour = (0..TRIES).find_map(|_| {
        some_edit(flat, room, random)?.into_valid(room, &|edited| edited.text != text)
    });
    neighbour.map(|neighbour| neighbour.input)
}

fn some_edit<'f>(flat: &FlatInput<'f>, room: usize, random: &mut EditRng) -> Option<Edited<'f>> {
    match random.random_range(0..20) {
        0..=7 => flat.change_one(random),
        8..=12 => flat.rearrange(random),
        13 | 14 => flat.duplicate(random),
        15 | 16 => flat.grow(true, random),
        // Growth repeats old elements, which distinct rounds do not allow.
        17 => flat.grow(false, random)?.into_flat(room)?.rearrange(random),
        18 => Some(flat.redraw(random)),
        _ => Some(flat.without(flat.some_cut(random)?)),
    }
}
