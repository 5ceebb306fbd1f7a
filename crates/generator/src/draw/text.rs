//! Strings, big numbers and bracket sequences.

use std::collections::HashSet;

use super::field::{pinned, population, rows_of};
use super::forecast::Obstacle;
use super::{Drawer, Drawn, Leanings};
use crate::domain::Domain;
use crate::input::Value;
use crate::syntax::{Distinct, Field, Order, Text, TextKind};

/// The longest string that is kept for later ones to echo.
const ECHOED: usize = 1 << 20;

/// The letters that a field's strings favour.
struct Palette {
    letters: Vec<u8>,
    /// The first letter is used for all but one in so many.
    skew: u64,
}

impl<'f> Drawer<'f, '_> {
    /// All the field's strings, with its rows end to end.
    pub(super) fn texts(
        &mut self,
        field: &'f Field,
        text: &Text,
        lengths: &[usize],
    ) -> Drawn<'f, Value> {
        let (name, count) = (field.name, population(lengths));
        let origin = &self.syntax.names[name].origin;
        if count == 0 {
            return Ok(Value::Texts(Vec::new()));
        }
        let pin = if field.axes.is_empty() {
            None
        } else {
            self.take_pin(name)
        };
        let longest = if field.positional {
            self.room(0).map_or(0, |room| room.2) / count as i128
        } else {
            let domain = self.domain(field)?;
            self.size(name, &domain.within(0, i128::MAX))?
        };
        let used = self.used;
        self.spend(0, count, origin)?;
        self.used = used;
        let is_ragged = count > 1 && self.plan.fill.is_none() && !self.random.one_in(4);
        let palette = self.palette(text);
        let mut texts = Vec::with_capacity(count);
        let (mut seen, mut spare) = (HashSet::new(), None);
        for (row, &length) in lengths.iter().enumerate() {
            if field.distinct == Distinct::Rows {
                (seen, spare) = (HashSet::new(), None);
            }
            for position in 0..length {
                let domain = self.domain_at(field, row, position)?.within(0, i128::MAX);
                let wanted = match pin {
                    Some(pin) if texts.is_empty() => {
                        pinned(pin, &domain).min(longest.max(self.plan.budget.into()))
                    }
                    _ if is_ragged => self.random.between(domain.low.min(longest), longest),
                    _ => longest,
                };
                let length = length_within(text, &domain, wanted).ok_or(Obstacle::Field(name))?;
                self.spend(length, 1, origin)?;
                let mut letters = self.letters(text, &palette, length);
                if field.distinct != Distinct::No {
                    let other = self.unseen_text(text, &domain, letters, &seen, &mut spare);
                    letters = other.ok_or(Obstacle::Field(name))?;
                    self.size -= length as u64;
                    self.size += letters.len() as u64;
                    seen.insert(letters.clone());
                }
                texts.push(letters);
            }
        }
        if field.order != Order::Any {
            rows_of(&mut texts, lengths).for_each(|row| field.order.sort_texts(text.kind, row));
        } else if !field.positional
            && field.distinct != Distinct::Rows
            && self.leans_to(Leanings::ORDER)
            && self.random.one_in(2)
        {
            self.arrange(&mut texts, false);
        }
        if field.positional && field.order != Order::Any {
            self.check_lengths(field, &mut texts, lengths)?;
        }
        Ok(Value::Texts(texts))
    }

    /// Sorting may have moved a string to a position that wants another length.
    fn check_lengths(
        &mut self,
        field: &'f Field,
        texts: &mut [Vec<u8>],
        lengths: &[usize],
    ) -> Drawn<'f, ()> {
        for (row, texts) in rows_of(texts, lengths).enumerate() {
            for (position, text) in texts.iter().enumerate() {
                if !self
                    .domain_at(field, row, position)?
                    .contains(text.len() as i128)
                {
                    return Err(Obstacle::Field(field.name).into());
                }
            }
        }
        Ok(())
    }

    fn palette(&mut self, text: &Text) -> Palette {
        let mut letters = text.alphabet.clone();
        let (first, last) = (letters[0], letters[letters.len() - 1]);
        if self.is_extreme() {
            letters = vec![if text.kind == TextKind::Digits {
                last
            } else {
                first
            }];
        } else if self.leans_to(Leanings::CORNERS) && self.random.one_in(2) {
            letters = self
                .random
                .pick::<&[u8]>(&[&[first], &[last], &[first, last], &[last, first]])
                .to_vec();
        } else if self.leans_to(Leanings::FEW) || self.reach() < 8 && self.salt & 16 == 0 {
            // Strings of one input share their letters, more often than not, so that they match.
            if self.salt & 96 == 0 {
                self.random.shuffle(&mut letters);
            }
            letters.truncate(self.random.pick(&[1, 2, 2, 2, 2, 3, 3, 4]));
        }
        let mut skew = 1;
        if self.leans_to(Leanings::ENDS) {
            skew = self.random.pick(&[2, 3, 4, 8, 64]);
            let favourite = self.random_position(letters.len());
            letters.swap(0, favourite);
        }
        Palette { letters, skew }
    }

    fn letters(&mut self, text: &Text, palette: &Palette, length: usize) -> Vec<u8> {
        if text.kind == TextKind::Brackets {
            return self.brackets(&text.alphabet, length);
        }
        let Palette {
            letters: favoured,
            skew,
        } = palette;
        let letter = |_| {
            if *skew == 1 || self.random.one_in(*skew) {
                self.random.pick(favoured)
            } else {
                favoured[0]
            }
        };
        let mut letters: Vec<u8> = (0..length).map(letter).collect();
        if length > 0
            && !self.recent_text.is_empty()
            && self.leans_to(Leanings::ECHOES)
            && self.random.one_in(2)
        {
            self.echo_text(text, &mut letters);
        } else if length > 1 && self.leans_to(Leanings::ORDER) {
            self.pattern(&mut letters);
        }
        if length > 0 && self.leans() && self.random.one_in(6) {
            let position = self.random_position(length);
            letters[position] = self.random.pick(&text.alphabet);
        }
        if text.kind == TextKind::Digits && length > 1 && letters[0] == b'0' {
            letters[0] = b'1';
        }
        if length <= ECHOED && self.plan.leanings.has(Leanings::ECHOES) {
            self.recent_text.clone_from(&letters);
        }
        letters
    }

    /// Lays the latest string, or a part of it, over the letters.
    fn echo_text(&mut self, text: &Text, letters: &mut [u8]) {
        let shared = letters.len().min(self.recent_text.len());
        let from = self.random_position(self.recent_text.len() - shared + 1);
        let to = self.random_position(letters.len() - shared + 1);
        let earlier = &self.recent_text[from..from + shared];
        if earlier.iter().all(|letter| text.alphabet.contains(letter)) {
            letters[to..to + shared].copy_from_slice(earlier);
            if self.random.one_in(6) {
                letters.reverse();
            }
        }
    }

    fn pattern(&mut self, letters: &mut [u8]) {
        let (count, pair) = (letters.len(), [letters[0], letters[letters.len() - 1]]);
        match self.random.below(8) {
            // The Thue-Morse word, which collides polynomial hashes modulo a power of two.
            0 => (0..count).for_each(|at| letters[at] = pair[at.count_ones() as usize % 2]),
            1 => (1..count).for_each(|at| {
                letters[at] = if self.random.one_in(4) {
                    letters[at]
                } else {
                    letters[at - 1]
                }
            }),
            2 | 3 => (0..count / 2).for_each(|at| letters[count - 1 - at] = letters[at]),
            4 | 5 => {
                let period = 1 + self.random.scaled(count as u128 / 2) as usize;
                (period..count).for_each(|at| letters[at] = letters[at - period]);
            }
            _ => self.arrange(letters, true),
        }
    }

    fn brackets(&mut self, pairs: &[u8], length: usize) -> Vec<u8> {
        // Out of 16, the odds of opening when either would do: flat, even, deep or one nest.
        let eagerness = if self.is_extreme() {
            16
        } else if self.leans() {
            self.random.pick(&[0, 4, 8, 12, 16])
        } else {
            8
        };
        let (mut letters, mut open) = (Vec::with_capacity(length), Vec::new());
        while letters.len() < length {
            let may_open = open.len() < length - letters.len();
            match open.pop_if(|_| !may_open || self.random.below(16) >= eagerness) {
                Some(closer) => letters.push(closer),
                None => {
                    let pair = 2 * self.random.index(pairs.len() / 2);
                    letters.push(pairs[pair]);
                    open.push(pairs[pair + 1]);
                }
            }
        }
        letters
    }

    /// The letters if they are new, else others that are. `spare` counts through every string,
    /// shortest first, for when nearly all are taken.
    fn unseen_text(
        &mut self,
        text: &Text,
        lengths: &Domain,
        mut letters: Vec<u8>,
        seen: &HashSet<Vec<u8>>,
        spare: &mut Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        let palette = Palette {
            letters: text.alphabet.clone(),
            skew: 1,
        };
        let tries = if text.kind == TextKind::Brackets {
            40
        } else {
            3
        };
        for attempt in 0..tries {
            if !seen.contains(&letters) {
                return Some(letters);
            }
            let length = length_within(
                text,
                lengths,
                letters.len() as i128 + attempt.min(2) * i128::from(attempt % 4 == 2),
            )?;
            letters = self.letters(text, &palette, length);
            self.forecast.work += length as u64;
        }
        if text.kind == TextKind::Brackets {
            return None;
        }
        let spare = spare.get_or_insert_default();
        loop {
            if (spare.len() as i128) < lengths.low {
                *spare = vec![text.alphabet[0]; lengths.low as usize];
            }
            if text.kind == TextKind::Digits && spare.len() > 1 && spare[0] == b'0' {
                spare[0] = b'1';
            }
            self.forecast.work += spare.len() as u64;
            if spare.len() as i128 > lengths.high || !seen.contains(spare) {
                return (spare.len() as i128 <= lengths.high).then(|| spare.clone());
            }
            advance(spare, &text.alphabet);
        }
    }
}

/// The next string, by length and then by the order of the alphabet.
fn advance(letters: &mut Vec<u8>, alphabet: &[u8]) {
    for letter in letters.iter_mut().rev() {
        let next = alphabet.iter().skip_while(|it| *it != letter).nth(1);
        *letter = *next.unwrap_or(&alphabet[0]);
        if next.is_some() {
            return;
        }
    }
    letters.push(alphabet[0]);
}

/// The possible length nearest to `wanted`.
fn length_within(text: &Text, lengths: &Domain, wanted: i128) -> Option<usize> {
    let nearest = lengths.nearest(wanted);
    let is_possible = |length: &i128| {
        lengths.contains(*length) && (text.kind != TextKind::Brackets || length % 2 == 0)
    };
    let length = [
        nearest,
        nearest.saturating_sub(1),
        nearest.saturating_add(1),
    ]
    .into_iter()
    .find(is_possible)?;
    Some(usize::try_from(length).unwrap_or(usize::MAX))
}
