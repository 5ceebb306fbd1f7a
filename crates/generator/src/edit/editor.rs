//! Chosen edits of an input, for a search that knows which value it wants where.

use rand::SeedableRng;

use super::neighbour::neighbour;
use super::random::EditRng;
use super::{Change, Edited, FlatInput, GROWTH, Scalar};
use crate::syntax::{Block, Item, NameId, Statement};
use crate::{Format, Input};

/// One decision of an input: a number, a letter, a length, an end of an edge or an alternative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// What its value means.
    pub kind: SlotKind,
    /// Shared by the slots that come from one name of the format.
    pub name: usize,
    /// Shared by the elements of one array or row, and by a string's length and letters.
    pub row: usize,
    /// Its value. A decimal counts units of its last place.
    pub value: i128,
    /// The least value that its range allows, given the values before it.
    pub low: i128,
    /// The greatest.
    pub high: i128,
    /// For a decimal, its places.
    pub places: u32,
}

/// What the value of a [`Slot`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SlotKind {
    /// A number from which a length is computed.
    Size,
    /// The unprinted length of a `repeat … until`, or of a string, whose letters are the next slots.
    Length,
    /// Which alternative of a `one of` is taken.
    Branch,
    /// Any other number, or a position in [`Editor::words`].
    Number,
    /// A position in [`Editor::alphabet`].
    Letter,
    /// One end of an edge, from 0.
    Vertex,
}

/// An input as a list of [`Slot`]s, from which valid inputs with other values are made.
///
/// ```
/// use judge_generator::Format;
///
/// let format = Format::parse("n: 1..9; a[n]: 0..99")?;
/// let editor = format.editor(&format.read(b"2\n5 6\n")?).unwrap();
/// let edited = editor.with(&[(0, 3), (2, 1000)]).unwrap();
/// assert_eq!(format.write(&edited), b"3\n5 99 5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Editor<'f> {
    flat: FlatInput<'f>,
    slots: Vec<Slot>,
    text: Vec<u8>,
    room: usize,
}

impl Format {
    /// An editor for an input of this format. None if the input is of another.
    pub fn editor(&self, input: &Input) -> Option<Editor<'_>> {
        let flat = FlatInput::new(self, input)?;
        Some(Editor {
            slots: flat.scalars.iter().map(Slot::of).collect(),
            text: self.write(input),
            room: 2 * flat.scalars.len() + GROWTH,
            flat,
        })
    }
}

impl Slot {
    fn of(scalar: &Scalar) -> Self {
        Self {
            kind: scalar.variable.kind,
            name: scalar.variable.name,
            row: scalar.row,
            value: scalar.value,
            low: scalar.low,
            high: scalar.high,
            places: scalar.places,
        }
    }
}

impl<'f> Editor<'f> {
    /// Gives up early on an edit that would add more than about `elements` elements.
    #[must_use]
    pub fn growing_by(mut self, elements: usize) -> Self {
        self.room = (2 * self.slots.len()).saturating_add(elements.min(GROWTH));
        self
    }

    /// The slots, in the order of the text.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The name that the format gives a slot's value. Empty if it gives none.
    pub fn name(&self, slot: usize) -> &'f str {
        let names = &self.flat.format.syntax().names;
        let name = self.slots.get(slot).and_then(|slot| names.get(slot.name));
        name.map_or("", |name| &name.text)
    }

    /// The letters that a string may have, given the slot of its length or of a letter. Empty for
    /// any other slot.
    pub fn alphabet(&self, slot: usize) -> &'f [u8] {
        let root = &self.flat.format.syntax().root;
        let name = self.slots.get(slot).map(|slot| slot.name);
        name.and_then(|name| alphabet(root, name)).unwrap_or(&[])
    }

    /// The words that a slot may hold, and the value that stands for the first of them.
    pub fn words(&self, slot: usize) -> (i128, &'f [String]) {
        let names = &self.flat.format.syntax().names;
        let name = self.slots.get(slot).and_then(|slot| names.get(slot.name));
        name.map_or((0, &[]), |name| name.notation.words())
    }

    /// The string whose length is at `slot`. Empty for any other slot.
    pub fn text(&self, slot: usize) -> Vec<u8> {
        let Some(length) = self
            .slots
            .get(slot)
            .filter(|it| it.kind == SlotKind::Length)
        else {
            return Vec::new();
        };
        let alphabet = self.alphabet(slot);
        let letters = self.slots[slot + 1..].iter().take(length.value as usize);
        letters
            .filter_map(|letter| alphabet.get(letter.value as usize).copied())
            .collect()
    }

    /// A valid input as near as can be found to this one with new values in these slots. Values are
    /// clamped, sequences follow their lengths, and other values may move to keep the conditions.
    /// Of two changes to a slot the first counts. None if no input but this one is found.
    pub fn with(&self, changes: &[(usize, i128)]) -> Option<Input> {
        self.valid(self.flat.with(changes))
    }

    /// The same for whole strings, each named by the slot of its length. A size that fixes a
    /// string's length moves with it. A letter that the alphabet has only in the other case gets that
    /// case, and one that it lacks is not set.
    pub fn with_texts(&self, texts: &[(usize, Vec<u8>)]) -> Option<Input> {
        let mut lengths = Vec::new();
        for (slot, text) in texts {
            let (own, length) = (self.slots.get(*slot)?, text.len() as i128);
            let is_tied = |size: &Slot| size.kind == SlotKind::Size && size.value == own.value;
            let size = self.slots[..*slot].iter().rposition(is_tied);
            lengths.push((
                size.filter(|_| own.low == own.high).unwrap_or(*slot),
                length,
            ));
        }
        let resized = self.flat.with(&lengths).into_flat(self.room)?;
        let mut letters: Vec<Change> = Vec::new();
        for (slot, text) in texts {
            let (name, alphabet) = (self.slots[*slot].name, self.alphabet(*slot));
            let is_sibling =
                |it: &Scalar| it.variable.name == name && it.variable.kind == SlotKind::Length;
            let ordinal = self.flat.scalars[..*slot]
                .iter()
                .filter(|it| is_sibling(it));
            let moved = *resized.select(is_sibling).get(ordinal.count())?;
            let rank = |letter: u8| {
                let exact = alphabet.iter().position(|&it| it == letter);
                exact.or_else(|| {
                    alphabet
                        .iter()
                        .position(|it| it.eq_ignore_ascii_case(&letter))
                })
            };
            let fitting = text.iter().take(resized.scalars[moved].value as usize);
            letters.extend(
                (moved + 1..)
                    .zip(fitting)
                    .filter_map(|(slot, &letter)| Some((slot, rank(letter)? as i128))),
            );
        }
        self.valid(resized.with(&letters))
    }

    /// One random edit, as [`Format::edit`] makes.
    pub fn edit(&self, seed: u64) -> Option<Input> {
        let mut random = EditRng::seed_from_u64(seed);
        neighbour(&self.flat, &self.text, self.room, &mut random)
    }

    fn valid(&self, edited: Edited<'f>) -> Option<Input> {
        let valid = edited.into_valid(self.room, &|edited| edited.text != self.text)?;
        Some(valid.input)
    }
}

fn alphabet(block: &Block, name: NameId) -> Option<&[u8]> {
    block
        .statements
        .iter()
        .find_map(|statement| match statement {
            Statement::Field(field) => match &field.item {
                Item::Text(text) if field.name == name => Some(&text.alphabet[..]),
                _ => None,
            },
            Statement::Repeat(repeat) => alphabet(&repeat.body, name),
            Statement::Choice(choice) => choice.branches.iter().find_map(|it| alphabet(it, name)),
            _ => None,
        })
}
