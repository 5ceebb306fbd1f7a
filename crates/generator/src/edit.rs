//! Valid neighbours of an input, for climbing toward slow or extreme ones.

use rand::{Rng, SeedableRng};

use crate::draft::mutation::Chance;
use crate::draft::{Draft, GROWTH, Specimen};
use crate::{Format, Input};

/// How many edits are tried before giving up.
const TRIES: usize = 40;

impl Format {
    /// A valid input that differs from `input` by one random edit: a value changed, nudged or
    /// copied; a stretch swapped, sorted, filled or removed; a size grown; a round or row copied
    /// over others. None when no such input was found, as in a format that has just one.
    ///
    /// The same seed gives the same edit within one release.
    pub fn edit(&self, input: &Input, seed: u64) -> Option<Input> {
        let specimen = Specimen::new(self, input)?;
        let room = 2 * specimen.atoms.len() + GROWTH;
        let mut random = Chance::seed_from_u64(seed);
        let neighbour = (0..TRIES).find_map(|_| {
            some_edit(&specimen, room, &mut random)?.settle(room, &|edited| edited.input != *input)
        });
        neighbour.map(|neighbour| neighbour.input)
    }
}

fn some_edit<'f>(specimen: &Specimen<'f>, room: usize, random: &mut Chance) -> Option<Draft<'f>> {
    match random.random_range(0..20) {
        0..=7 => specimen.change_one(random),
        8..=12 => specimen.rearrange(random),
        13 | 14 => specimen.duplicate(random),
        15 | 16 => specimen.grow(true, random),
        // Growth repeats old elements, which distinct rounds do not allow.
        17 => specimen
            .grow(false, random)?
            .into_specimen(room)?
            .rearrange(random),
        18 => Some(specimen.redraw(random)),
        _ => Some(specimen.without(specimen.some_cut(random)?)),
    }
}
