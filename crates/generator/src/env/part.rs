//! The piece of a value that subscripts select, and sums and counts over it.

use std::collections::HashSet;

use crate::input::Value;
use crate::syntax::{EvalError, Fold, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Summary {
    Fold(Fold),
    Count(i128),
}

/// What a place refers to.
#[derive(Clone, Copy)]
pub(super) enum Part<'p> {
    Number(i128),
    Text(&'p [u8]),
    Many(&'p Value),
}

impl Part<'_> {
    pub(super) fn at(self, position: usize) -> Option<Self> {
        Some(match self {
            Self::Text(text) => Self::Number((*text.get(position)?).into()),
            Self::Many(Value::Numbers(numbers)) => Self::Number(*numbers.get(position)?),
            Self::Many(Value::Texts(texts)) => Self::Text(texts.get(position)?),
            Self::Many(Value::Rows(rows)) => Self::Many(rows.get(position)?),
            _ => return None,
        })
    }

    pub(super) fn each_text(self, mut visit: impl FnMut(&[u8])) {
        match self {
            Self::Text(text) => visit(text),
            Self::Many(value) => {
                let texts = value.rows().iter().flat_map(Value::texts);
                texts.for_each(|text| visit(text));
            }
            Self::Number(_) => {}
        }
    }

    /// The summary, and how many values went into it.
    pub(super) fn summarise(self, summary: Summary) -> Result<(i128, usize), EvalError> {
        let rows = match self {
            Self::Many(value) => value.rows(),
            _ => &[],
        };
        let mut steps = rows.iter().map(|row| 1 + row.numbers().len()).sum();
        let mut numbers = rows.iter().flat_map(Value::numbers).copied();
        // A fold over one string takes its letters.
        let letters = if let (Self::Text(text), Summary::Fold(_)) = (self, summary) {
            text
        } else {
            &[]
        };
        steps += letters.len();
        let letters = letters.iter().map(|&letter| i128::from(letter));
        let value = match summary {
            Summary::Fold(Fold::Xor) => numbers.fold(0, |all, number| all ^ number),
            Summary::Fold(Fold::Gcd) => {
                numbers.try_fold(0, |all, number| Op::Gcd.apply(all, number))?
            }
            Summary::Fold(Fold::Distinct) => {
                numbers.chain(letters).collect::<HashSet<_>>().len() as i128
            }
            Summary::Fold(Fold::Sum) => {
                let sum = numbers.chain(letters).try_fold(0, i128::checked_add);
                sum.ok_or(EvalError::Overflow)?
            }
            Summary::Fold(Fold::Min) => numbers.min().ok_or(EvalError::NoElements)?,
            Summary::Fold(Fold::Max) => numbers.max().ok_or(EvalError::NoElements)?,
            Summary::Count(wanted) => {
                let mut found = numbers.filter(|&number| number == wanted).count();
                self.each_text(|text| {
                    found += text.iter().filter(|&&it| wanted == it.into()).count();
                    steps += text.len();
                });
                found as i128
            }
        };
        Ok((value, steps))
    }
}
