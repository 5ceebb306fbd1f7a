//! Strings, big numbers and bracket sequences.

use std::collections::HashSet;

use super::field::{element_count, rows_of};
use super::{Biases, DrawState, Drawn};
use crate::domain::Domain;
use crate::input::Value;
use crate::lookahead::Conflict;
use crate::syntax::{Distinct, Field, Order, Text, TextKind};

/// The longest string that is kept for later ones to reuse.
const MAX_RECENT_TEXT: usize = 1 << 20;

/// The letters that a field's strings favour.
struct Letters {
    letters: Vec<u8>,
    /// The first letter is used for all but one in so many.
    skew: u64,
}

impl<'f> DrawState<'f, '_> {
    /// All the field's strings, with its rows end to end.
    pub(super) fn texts(
        &mut self,
        field: &'f Field,
        text: &Text,
        lengths: &[usize],
    ) -> Drawn<'f, Value> {
        let (name, count) = (field.name, element_count(lengths));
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
        let is_uneven = count > 1 && self.plan.priority.is_none() && !self.random.one_in(4);
        let favoured = self.favoured(text);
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
                        domain.at(pin).min(longest.max(self.plan.budget.into()))
                    }
                    _ if is_uneven => self.random.between(domain.low.min(longest), longest),
                    _ => longest,
                };
                let length = length_within(text, &domain, wanted).ok_or(Conflict::Field(name))?;
                self.spend(length, 1, origin)?;
                let mut letters = self.letters(text, &favoured, length);
                if field.distinct != Distinct::No {
                    let other = self.unseen_text(text, &domain, letters, &seen, &mut spare);
                    letters = other.ok_or(Conflict::Field(name))?;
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
            && self.applies(Biases::ORDER)
            && self.random.one_in(2)
        {
            self.arrange(&mut texts, false);
        }
        if field.positional && field.order != Order::Any {
            // Sorting may have moved a string to a position that wants another length.
            for (row, texts) in rows_of(&mut texts, lengths).enumerate() {
                for (position, text) in texts.iter().enumerate() {
                    let lengths = self.domain_at(field, row, position)?;
                    if !lengths.contains(text.len() as i128) {
                        return Err(Conflict::Field(name).into());
                    }
                }
            }
        }
        Ok(Value::Texts(texts))
    }

    fn favoured(&mut self, text: &Text) -> Letters {
        let mut letters = text.alphabet.clone();
        let (first, last) = (letters[0], letters[letters.len() - 1]);
        if self.is_extreme() {
            letters = vec![if text.kind == TextKind::Digits {
                last
            } else {
                first
            }];
        } else if self.applies(Biases::CORNERS) && self.random.one_in(2) {
            letters = self
                .random
                .pick::<&[u8]>(&[&[first], &[last], &[first, last], &[last, first]])
                .to_vec();
        } else if self.applies(Biases::FEW) || self.radius() < 8 && self.salt & 16 == 0 {
            // Strings of one input share their letters, more often than not, so that they match.
            if self.salt & 96 == 0 {
                self.random.shuffle(&mut letters);
            }
            letters.truncate(self.random.pick(&[1, 2, 2, 2, 2, 3, 3, 4]));
        }
        let mut skew = 1;
        if self.applies(Biases::ENDS) {
            skew = self.random.pick(&[2, 3, 4, 8, 64]);
            let favourite = self.random_position(letters.len());
            letters.swap(0, favourite);
        }
        Letters { letters, skew }
    }

    fn letters(&mut self, text: &Text, favoured: &Letters, length: usize) -> Vec<u8> {
        if text.kind == TextKind::Brackets {
            return self.brackets(&text.alphabet, length);
        }
        let Letters {
            letters: favoured,
            skew,
        } = favoured;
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
            && self.applies(Biases::RELATED)
            && self.random.one_in(2)
        {
            self.copy_recent(text, &mut letters);
        } else if length > 1 && self.applies(Biases::ORDER) {
            self.pattern(&mut letters);
        }
        if length > 0 && self.applies_any() && self.random.one_in(6) {
            let position = self.random_position(length);
            letters[position] = self.random.pick(&text.alphabet);
        }
        if text.kind == TextKind::Digits && length > 1 && letters[0] == b'0' {
            letters[0] = b'1';
        }
        if length <= MAX_RECENT_TEXT && self.plan.biases.has(Biases::RELATED) {
            self.recent_text.clone_from(&letters);
        }
        letters
    }

    /// Copies the latest string, or a part of it, over the letters.
    fn copy_recent(&mut self, text: &Text, letters: &mut [u8]) {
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
        let open_rate = if self.is_extreme() {
            16
        } else if self.applies_any() {
            self.random.pick(&[0, 4, 8, 12, 16])
        } else {
            8
        };
        let (mut letters, mut open) = (Vec::with_capacity(length), Vec::new());
        while letters.len() < length {
            let may_open = open.len() < length - letters.len();
            match open.pop_if(|_| !may_open || self.random.below(16) >= open_rate) {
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
        let favoured = Letters {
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
            letters = self.letters(text, &favoured, length);
            self.lookahead.work += length as u64;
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
            self.lookahead.work += spare.len() as u64;
            if spare.len() as i128 > lengths.high || !seen.contains(spare) {
                return (spare.len() as i128 <= lengths.high).then(|| spare.clone());
            }
            if !text.advance(spare) {
                spare.push(text.alphabet[0]);
            }
        }
    }
}

/// The possible length nearest to `wanted`.
fn length_within(text: &Text, lengths: &Domain, wanted: i128) -> Option<usize> {
    let nearest = lengths.nearest(wanted);
    let is_possible = |length: &i128| {
        lengths.contains(*length) && (text.kind != TextKind::Brackets || length % 2 == 0)
    };
    let nearby = [0, -1, 1].map(|step| nearest.saturating_add(step));
    let length = nearby.into_iter().find(is_possible)?;
    Some(usize::try_from(length).unwrap_or(usize::MAX))
}
