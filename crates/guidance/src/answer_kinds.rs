//! Sorts answers into a few kinds, so that a rare kind can be told from one more number.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Constants;

/// How many of an answer's tokens are looked at.
const TOKENS: usize = 32;
/// How many words, besides those of the sources, are each a kind. Later ones go by their length.
const WORDS: usize = 24;
/// A number up to this is a kind of its own: it is likely to be a count.
const SMALL: u128 = 40;

/// The kinds of the answers of one search.
#[derive(Clone, Debug)]
pub struct AnswerKinds {
    numbers: FxHashSet<i128>,
    words: FxHashSet<Vec<u8>>,
    most_words: usize,
    small: u128,
    /// Numbers are alike if their counts of bits fall in one stretch this long.
    stretch: u32,
    /// Lengths with at least this many bits are alike.
    most_bits: u32,
}

#[derive(Hash)]
enum Kind<'a> {
    /// The bits of the number of tokens.
    Tokens(u32),
    Number(i128),
    /// A number's sign, and the stretch of its bits.
    Magnitude(bool, u32),
    Word(&'a [u8]),
    /// The bits of a word's length.
    Length(u32),
}

impl AnswerKinds {
    /// Each of the constants is a kind.
    pub fn new(constants: &Constants) -> Self {
        Self {
            numbers: constants.numbers().iter().copied().collect(),
            words: constants.texts().iter().cloned().collect(),
            most_words: constants.texts().len() + WORDS,
            small: SMALL,
            stretch: 2,
            most_bits: u32::MAX,
        }
    }

    /// So few kinds that a suite can have a test of each.
    pub(crate) fn coarse(constants: &Constants) -> Self {
        Self {
            numbers: constants.numbers().iter().copied().take(8).collect(),
            most_words: constants.texts().len() + 4,
            small: 2,
            stretch: 16,
            most_bits: 2,
            ..Self::new(constants)
        }
    }

    /// The kinds that an answer is of, as hashes: one for its length, and those of its tokens.
    pub fn of(&mut self, answer: &[u8]) -> Vec<u64> {
        let bits = |count: u128| u128::BITS - count.leading_zeros();
        let length = |count: usize| bits(count as u128).min(self.most_bits);
        let mut kinds = vec![FxBuildHasher.hash_one(Kind::Tokens(length(tokens(answer).count())))];
        for token in tokens(answer).take(TOKENS) {
            let kind = match whole_part(token) {
                Some(number)
                    if number.unsigned_abs() <= self.small || self.numbers.contains(&number) =>
                {
                    Kind::Number(number)
                }
                Some(number) => {
                    Kind::Magnitude(number < 0, bits(number.unsigned_abs()) / self.stretch)
                }
                None if self.words.contains(token) => Kind::Word(token),
                None if self.words.len() < self.most_words => {
                    self.words.insert(token.to_vec());
                    Kind::Word(token)
                }
                None => Kind::Length(length(token.len())),
            };
            kinds.push(FxBuildHasher.hash_one(kind));
        }
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }
}

/// The first number of an answer.
pub(crate) fn first_number(answer: &[u8]) -> Option<i128> {
    tokens(answer).take(TOKENS).find_map(whole_part)
}

/// The marks are those of a function's result.
fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    let tokens = answer.split(|byte| byte.is_ascii_whitespace() || b"[],\"".contains(byte));
    tokens.filter(|token| !token.is_empty())
}

fn whole_part(token: &[u8]) -> Option<i128> {
    str::from_utf8(token.split(|&byte| byte == b'.').next()?)
        .ok()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens;

    #[test]
    fn numbers_of_one_size_are_alike_unless_a_source_names_one() {
        let mut kinds = AnswerKinds::new(&Constants::of(&[tokens("INF = 5001")]));
        let usual = kinds.of(b"5000\n");
        assert_eq!(kinds.of(b"5002.5"), usual);
        for other in ["5001", "-5000", "50", "5000 5000", "YES", ""] {
            assert_ne!(kinds.of(other.as_bytes()), usual, "{other}");
        }
    }
}
