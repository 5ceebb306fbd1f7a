//! Strings to plant: those of the sources, and strings that are related to others of the input.

use judge_generator::Input;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Planter;

/// Words that a language takes for a value, or that every object of JavaScript has as a key.
const RESERVED: [&str; 10] = [
    "constructor",
    "toString",
    "__proto__",
    "length",
    "null",
    "None",
    "true",
    "nan",
    "inf",
    "infinity",
];

impl Planter<'_, '_> {
    pub(super) fn plant_text(&mut self) -> Option<Input> {
        match self.random.random_range(0..16) {
            6 if self.texts.len() > 2 => self.text_down(),
            0..=6 => {
                let text = self.text_constant()?;
                self.place_text(&text)
            }
            7 | 8 => self.many_texts(),
            9..=12 => self.related_text(),
            13 => {
                let word = RESERVED.choose(self.random)?.as_bytes().to_vec();
                self.editor
                    .with_texts(&[(*self.texts.choose(self.random)?, word)])
            }
            _ => self.colliding_texts(),
        }
    }

    /// A string of the sources, two of them, a near miss of one, or a number's digits.
    fn text_constant(&mut self) -> Option<Vec<u8>> {
        let texts = self.constants.texts();
        let mut text = match texts.choose(self.random) {
            Some(text) if self.random.random_ratio(7, 8) => text.clone(),
            _ => self.constant()?.to_string().into_bytes(),
        };
        let cut = self.random.random_range(0..=text.len());
        match self.random.random_range(0..16) {
            0 | 1 => text.extend(texts.choose(self.random)?),
            2 => text = text.repeat(self.random.random_range(2..4)),
            // A false start, or one occurrence inside another, is where matching goes wrong.
            3 | 4 => text = [&text[..cut], &text].concat(),
            5 => text = [&text[..cut], &text, &text[cut..]].concat(),
            6 => text.truncate(cut),
            7 => text.reverse(),
            8 => text.make_ascii_uppercase(),
            _ => {}
        }
        Some(text)
    }

    /// Puts `text` in place of a string, or at its start or its end, or within it.
    pub(crate) fn place_text(&mut self, text: &[u8]) -> Option<Input> {
        let has_letters = |index: &usize| {
            let alphabet = self.editor.alphabet(*index);
            text.iter()
                .all(|letter| alphabet.iter().any(|it| it.eq_ignore_ascii_case(letter)))
        };
        let index =
            (0..4).find_map(|_| self.texts.choose(self.random).copied().filter(has_letters))?;
        let (mut whole, slot) = (self.editor.text(index), self.slots[index]);
        let anywhere = self.random.random_range(0..=whole.len());
        let place = match self.random.random_range(0..8) {
            0..=2 => 0..whole.len(),
            3 => 0..0,
            4 => whole.len()..whole.len(),
            5 => anywhere..anywhere,
            _ => anywhere..whole.len().min(anywhere + text.len()),
        };
        let start = place.start;
        whole.splice(place, text.iter().copied());
        // A string that would be too long loses its start, and not what was planted.
        if self.random.random() || slot.low < slot.high {
            let surplus = whole
                .len()
                .saturating_sub(usize::try_from(slot.high).unwrap_or(usize::MAX));
            whole.drain(..surplus.min(start));
        }
        self.editor.with_texts(&[(index, whole)])
    }

    /// A constant that runs down or up through neighbouring strings, as through the rows of a grid.
    fn text_down(&mut self) -> Option<Input> {
        let constants = self.constants.texts();
        let fits = |text: &&Vec<u8>| (2..=self.texts.len()).contains(&text.len());
        let mut word = (0..6)
            .find_map(|_| constants.choose(self.random).filter(fits))?
            .clone();
        if self.random.random() {
            word.reverse();
        }
        let rows = &self.texts[self.random.random_range(0..=self.texts.len() - word.len())..];
        let width = self.slots[rows[0]].value as isize;
        let slant = *[0, 0, 1, -1].choose(self.random)?;
        let reach = slant * (word.len() as isize - 1);
        let (first, last) = ((-reach).max(0), width - 1 - reach.max(0));
        let start =
            (first <= last).then(|| self.random.random_range(first as i64..=last as i64))? as isize;
        let mut texts = Vec::new();
        for ((down, &row), letter) in (0..).zip(rows).zip(word) {
            let mut text = self.editor.text(row);
            *text.get_mut((start + slant * down) as usize)? = letter;
            texts.push((row, text));
        }
        self.editor.with_texts(&texts)
    }

    /// Constants in neighbouring strings, or several of them in one string, as words.
    fn many_texts(&mut self) -> Option<Input> {
        let (texts, count) = (self.constants.texts(), self.random.random_range(2..=5));
        let first = self.random.random_range(0..texts.len().max(1));
        let words: Vec<_> = match self.random.random() {
            true => texts.iter().skip(first).take(count).cloned().collect(),
            false => (0..count)
                .filter_map(|_| texts.choose(self.random).cloned())
                .collect(),
        };
        let start = self.random.random_range(0..self.texts.len());
        if self.texts.len() > 1 && self.random.random_ratio(3, 4) {
            let slots = self
                .texts
                .iter()
                .copied()
                .skip(start.min(self.texts.len() - 2));
            return self
                .editor
                .with_texts(&slots.zip(words).collect::<Vec<_>>());
        }
        let has_spaces = self.editor.alphabet(self.texts[start]).contains(&b' ');
        self.place_text(&words.join(if has_spaces { &b" "[..] } else { b"" }))
    }

    /// Makes a string a copy, a rotation, an anagram or a part of another or of itself, or a palindrome,
    /// or periodic; and now and then changes one letter of that.
    fn related_text(&mut self) -> Option<Input> {
        let (target, other) = (
            *self.texts.choose(self.random)?,
            *self.texts.choose(self.random)?,
        );
        let (mut model, alphabet) = (self.editor.text(other), self.editor.alphabet(target));
        if self.random.random_ratio(1, 3) {
            let length = self.slots[other]
                .high
                .min(self.random.random_range(4..64))
                .max(self.slots[other].low);
            model = (0..length)
                .filter_map(|_| self.editor.alphabet(other).choose(self.random).copied())
                .collect();
        }
        let (mut text, cut) = (model.clone(), self.random.random_range(0..=model.len()));
        match self.random.random_range(0..10) {
            0 => text.reverse(),
            1 => text.rotate_left(cut),
            2 => text.shuffle(self.random),
            3 => text.truncate(cut),
            4 => text = text[cut / 2..cut].to_vec(),
            5 => text.retain(|_| self.random.random_ratio(3, 4)),
            6 => mirror(&mut text),
            7 => {
                text = model[..cut / 2]
                    .iter()
                    .copied()
                    .cycle()
                    .take(model.len())
                    .collect()
            }
            8 => text.extend(&model),
            _ => {}
        }
        if !text.is_empty() && self.random.random_ratio(1, 4) {
            let place = self.random.random_range(0..text.len());
            text[place] = *alphabet.choose(self.random)?;
        }
        self.editor
            .with_texts(&[(target, text), (other, model)][..1 + usize::from(target != other)])
    }

    /// Two different strings with one polynomial hash, as two strings of the input or side by side in one.
    fn colliding_texts(&mut self) -> Option<Input> {
        let (first, second) = (
            *self.texts.choose(self.random)?,
            *self.texts.choose(self.random)?,
        );
        let alphabet = self.editor.alphabet(first);
        let [mut one, mut other] =
            self.collisions
                .pair(self.constants.numbers(), alphabet, self.random)?;
        // The same letters after both keep the collision.
        while first != second && (one.len() as i128) < self.slots[first].low {
            let letter = *alphabet.choose(self.random)?;
            one.push(letter);
            other.push(letter);
        }
        let is_fixed = self.slots[first].low == self.slots[first].high;
        match first == second {
            _ if !is_fixed && one.len() as i128 > self.slots[first].high => None,
            true => self.editor.with_texts(&[(first, [one, other].concat())]),
            false => self.editor.with_texts(&[(first, one), (second, other)]),
        }
    }
}

/// Makes a palindrome of the first half.
pub(super) fn mirror(text: &mut [u8]) {
    for index in 0..text.len() / 2 {
        text[text.len() - 1 - index] = text[index];
    }
}
