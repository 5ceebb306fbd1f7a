//! Fitting strings: their lengths, alphabets, leading zeros and brackets.

use std::collections::HashSet;

use super::{CannotFit, Fitter, nearest_length};
use crate::edit::{SlotKind, Variable};
use crate::input::Value;
use crate::syntax::{Axis, Distinct, Field, Text, TextKind};

/// How many following strings are tried in the place of a repeated one.
const SUCCESSORS: usize = 64;

impl Fitter<'_> {
    pub(super) fn single_text(
        &mut self,
        field: &Field,
        spec: &Text,
        edited: Value,
    ) -> Result<Value, CannotFit> {
        let mut text = match edited {
            Value::Text(text) => text,
            _ => Vec::new(),
        };
        self.text(field, spec, &mut text)?;
        Ok(Value::Text(text))
    }

    pub(super) fn texts(
        &mut self,
        field: &Field,
        spec: &Text,
        axis: &Axis,
        edited: Value,
    ) -> Result<Value, CannotFit> {
        let mut texts = match edited {
            Value::Texts(texts) => texts,
            other => other.texts().to_vec(),
        };
        self.resize_along(axis, &mut texts, Vec::new())?;
        for (position, text) in texts.iter_mut().enumerate() {
            self.env.step(axis, position)?;
            self.text(field, spec, text)?;
        }
        if field.distinct != Distinct::No {
            self.report.needs_refit |= separate(&mut texts, spec);
        }
        if !texts
            .is_sorted_by(|left, right| field.order.compare_texts(spec.kind, left, right).is_le())
        {
            field.order.sort_texts(spec.kind, &mut texts);
            self.report.needs_refit = true;
        }
        Ok(Value::Texts(texts))
    }

    fn text(&mut self, field: &Field, spec: &Text, text: &mut Vec<u8>) -> Result<(), CannotFit> {
        let (low, high) = self.env.range(&spec.length)?;
        let (low, alphabet) = (low.max(0), &spec.alphabet[..]);
        self.cut_own_length(text);
        let mut length = nearest_length(text.len(), (low, high))?;
        if spec.kind == TextKind::Brackets && length % 2 == 1 {
            length = if length as i128 > low {
                length - 1
            } else {
                length + 1
            };
        }
        self.resize(text, length, alphabet[0])?;
        let rank = |letter: u8| {
            alphabet
                .iter()
                .position(|&known| known == letter)
                .unwrap_or(0)
        };
        match spec.kind {
            TextKind::Digits if length > 1 && text[0] == b'0' => text[0] = b'1',
            TextKind::Brackets => balance(text, alphabet, rank),
            _ => {}
        }
        self.row += 1;
        let variable = |kind| Variable::new(field.name, kind);
        self.note(variable(SlotKind::Length), length as i128, (low, high));
        for letter in text {
            let rank = rank(*letter);
            *letter = alphabet[rank];
            self.note(
                variable(SlotKind::Letter),
                rank as i128,
                (0, alphabet.len() as i128 - 1),
            );
        }
        Ok(())
    }
}

/// Keeps every bracket that can stay, from left to right.
fn balance(text: &mut [u8], alphabet: &[u8], rank: impl Fn(u8) -> usize) {
    let mut open = Vec::new();
    for (later, letter) in (0..text.len()).rev().zip(text) {
        let wanted = rank(*letter);
        let opens = open.is_empty() || (wanted.is_multiple_of(2) && open.len() < later);
        let fitted = if opens {
            open.push(wanted & !1);
            wanted & !1
        } else {
            open.pop().map_or(wanted, |opener| opener + 1)
        };
        *letter = alphabet[fitted];
    }
}

/// Replaces repeated strings by later ones of the same length, and says whether there were any.
fn separate(texts: &mut [Vec<u8>], spec: &Text) -> bool {
    let mut taken = HashSet::new();
    let mut has_changed = false;
    for text in texts {
        for _ in 0..SUCCESSORS {
            if taken.insert(text.clone()) {
                break;
            }
            has_changed = true;
            spec.advance(text);
        }
    }
    has_changed
}
