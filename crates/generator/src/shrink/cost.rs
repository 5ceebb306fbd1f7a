//! The order in which one input is smaller than another.

use crate::edit::{Scalar, ValidInput};

/// How much of an input there is to read. It outranks the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    pub tokens: usize,
    /// A string counts its length here.
    pub size: u64,
}

impl Size {
    pub(super) fn of(candidate: &ValidInput) -> Self {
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
pub(super) fn complexity(value: i128) -> u128 {
    value
        .unsigned_abs()
        .saturating_mul(2)
        .saturating_sub((value > 0).into())
}

/// Between inputs of one size the fewer decimal places win, then the smaller total complexity, then
/// the simpler beginning.
pub(super) fn is_simpler(scalars: &[Scalar], than: &[Scalar]) -> bool {
    fn complexities(scalars: &[Scalar]) -> impl Iterator<Item = u128> {
        scalars.iter().map(|scalar| complexity(scalar.value))
    }
    let total = |scalars| complexities(scalars).fold(0, u128::saturating_add);
    let places = |scalars: &[Scalar]| scalars.iter().map(Scalar::used_places).sum::<u32>();
    (places(scalars), total(scalars))
        .cmp(&(places(than), total(than)))
        .then_with(|| complexities(scalars).cmp(complexities(than)))
        .is_lt()
}
