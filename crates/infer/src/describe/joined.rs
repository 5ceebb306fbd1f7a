//! Words that are always built the same way from numbers, letters and signs: `12:05`, `e4`, `+name`.

use super::values::Values;
use crate::example::{integer, is_numeric};
use crate::expr::Expr;
use crate::fit::{Column, Observed};
use crate::model::{Entry, Field, FieldId, Kind, Shape};

const MAX_PARTS: usize = 11;
/// Runs of digits longer than this are not taken for numbers.
const MAX_DIGITS: usize = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Digits,
    Letters,
    Sign,
}

/// What one part is made of, and its text in each word.
type Part<'a> = (Class, Vec<&'a [u8]>);

/// Gives each such single value its parts, as new fields with columns of their own.
pub(super) fn split(shape: &mut Shape, observed: &mut Observed) {
    for id in 0..shape.fields.len() {
        let field = &shape[id];
        if field.kind.is_some() || field.count.is_some() || field.name.is_some() {
            continue;
        }
        let Some(parts) = parts(&observed.columns[id].words) else {
            if shape
                .block_around(id, 0)
                .is_some_and(|(block, at)| block[at].fields().last() == Some(&id))
            {
                split_list(&mut shape[id], &mut observed.columns[id]);
            }
            continue;
        };
        let mut entries: Vec<Entry> = Vec::new();
        for (class, mut words) in parts {
            if class == Class::Sign && words.iter().all(|it| *it == words[0]) {
                let sign = char::from(words[0][0]);
                match entries.last_mut() {
                    Some(Entry::Literal(text)) => text.push(sign),
                    _ => entries.push(Entry::Literal(sign.into())),
                }
                continue;
            }
            let mut part = Field::default();
            let width = words[0].len();
            let is_plain = words.iter().all(|it| integer(it).is_some());
            let is_even = words.iter().all(|it| it.len() == width && it[0] != b'-');
            let is_on_clock = width == 2 && entries.last() == Some(&Entry::Literal(":".to_owned()));
            if class == Class::Digits && is_even && (!is_plain || is_on_clock) {
                part.padded = width;
                for word in &mut words {
                    let zeros = word.iter().take_while(|&&digit| digit == b'0').count();
                    *word = &word[zeros.min(width - 1)..];
                }
            }
            entries.push(Entry::Field(shape.add(part)));
            let occurrences = observed.columns[id].occurrences.clone();
            observed.columns.push(Column { words, occurrences });
        }
        shape[id].kind = Some(Kind::Joined(entries));
    }
}

/// Makes an array of words such as `4,8,15`, whose numbers are not always as many.
fn split_list<'a>(field: &mut Field, column: &mut Column<'a>) {
    let is_list = |sign: &&u8| {
        let is_number = |part: &[u8]| is_numeric(part);
        column.words.iter().any(|word| word.contains(sign))
            && column
                .words
                .iter()
                .all(|word| word.split(|it| it == *sign).all(is_number))
    };
    let Some(&sign) = b",;".iter().find(is_list) else {
        return;
    };
    let mut numbers: Vec<&'a [u8]> = Vec::new();
    for (word, occurrence) in column.words.iter().zip(&mut column.occurrences) {
        numbers.extend(word.split(|&it| it == sign));
        occurrence.end = numbers.len() as u32;
    }
    column.words = numbers;
    (field.count, field.joined) = (Some(Expr::Rest), Some(sign.into()));
}

/// Gives each such array the earlier value that always equals its length, if there is one.
pub(super) fn count_lists(shape: &mut Shape, values: &mut Values) {
    for id in 0..shape.fields.len() {
        let counts_it = |&count: &FieldId| {
            let (expr, column) = (Expr::Field(count), &values.columns[id]);
            let mut join = values.join(id, &expr);
            let mut whole =
                (0..column.occurrences.len()).filter(|&at| column.occurrences[at].is_whole);
            whole.all(|at| join.at(at, 0) == Some(column.span(at).len() as i128))
        };
        if shape[id].joined.is_some()
            && let Some(count) = values
                .earlier_integers(shape, id)
                .into_iter()
                .find(counts_it)
        {
            shape[id].count = Some(Expr::Field(count));
            values.counts.push(count);
        }
    }
}

/// The words of each part, if all the words have the same parts and that is no accident.
fn parts<'a>(words: &[&'a [u8]]) -> Option<Vec<Part<'a>>> {
    let has_plus = words.iter().any(|word| word.starts_with(b"+"));
    let first = pieces(words.first()?, has_plus)?;
    let mut parts: Vec<_> = first.iter().map(|piece| (piece.0, Vec::new())).collect();
    if parts.len() < 2 {
        return None;
    }
    for word in words {
        let pieces = pieces(word, has_plus).filter(|it| it.len() == parts.len())?;
        for ((class, words), piece) in parts.iter_mut().zip(pieces) {
            words.push((*class == piece.0).then_some(piece.1)?);
        }
    }
    let has = |class| parts.iter().any(|part| part.0 == class);
    let is_varied = words.iter().any(|word| *word != words[0]);
    let is_telling = match (has(Class::Digits), has(Class::Letters), has(Class::Sign)) {
        (true, false, true) => true,
        (true, true, _) => is_varied,
        (false, true, true) => is_varied && words.len() >= 3,
        _ => false,
    };
    is_telling.then_some(parts)
}

/// Runs of digits, runs of letters, and single signs. A minus belongs to its number, unless it
/// follows a digit or a letter, or a plus may stand in its place.
fn pieces(mut word: &[u8], has_plus: bool) -> Option<Vec<(Class, &[u8])>> {
    let mut pieces: Vec<(Class, &[u8])> = Vec::new();
    while let Some(&first) = word.first() {
        let may_be_minus = !has_plus && pieces.last().is_none_or(|it| it.0 == Class::Sign);
        let minus = usize::from(first == b'-' && may_be_minus);
        let digits = word[minus..]
            .iter()
            .take_while(|it| it.is_ascii_digit())
            .count();
        let letters = word
            .iter()
            .take_while(|it| it.is_ascii_alphabetic())
            .count();
        let (class, length) = match (digits, letters) {
            (1..=MAX_DIGITS, _) => (Class::Digits, minus + digits),
            (0, 1..) => (Class::Letters, letters),
            (0, 0) if first.is_ascii_punctuation() => (Class::Sign, 1),
            _ => return None,
        };
        pieces.push((class, &word[..length]));
        word = &word[length..];
        if pieces.len() > MAX_PARTS {
            return None;
        }
    }
    Some(pieces)
}
