//! The order in which one input is smaller than another.

use crate::draft::{Atom, Candidate};

/// How much of an input there is to read. It outranks the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub tokens: usize,
    /// A string counts its length here.
    pub size: u64,
}

impl Shape {
    pub(super) fn of(candidate: &Candidate) -> Self {
        let tokens = candidate
            .text
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty());
        Self {
            tokens: tokens.count(),
            size: candidate.input.extent().size,
        }
    }
}

/// Orders values as 0, 1, -1, 2, -2 and so on.
pub(super) fn weight(value: i128) -> u128 {
    value
        .unsigned_abs()
        .saturating_mul(2)
        .saturating_sub((value > 0).into())
}

/// Between inputs of one shape the smaller total weight wins, then the lighter beginning.
pub(super) fn is_lighter(atoms: &[Atom], than: &[Atom]) -> bool {
    fn weights(atoms: &[Atom]) -> impl Iterator<Item = u128> {
        atoms.iter().map(|atom| weight(atom.value))
    }
    let total = |atoms| weights(atoms).fold(0, u128::saturating_add);
    total(atoms)
        .cmp(&total(than))
        .then_with(|| weights(atoms).cmp(weights(than)))
        .is_lt()
}
