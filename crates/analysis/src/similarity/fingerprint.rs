//! Hashes of tokens in a row, at three scales. Each outlasts a disguise that the next does not, and
//! the next is less often shared by chance.
//!
//! | Scale | Tokens | Outlasts |
//! |---|---|---|
//! | Word | One: a literal, an operator, a library's name | Any rearrangement |
//! | Phrase | Two or three, within a statement | Statements that are moved or put in |
//! | Passage | [`PASSAGE`], with any string or number standing for another | Reworded messages |

use super::tokens::{Kind, Token};

/// How many tokens a passage has: about two short statements.
pub(super) const PASSAGE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Word,
    Phrase,
    Passage,
}

/// Its two lowest bits are its scale.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    /// Those of one unit.
    pub(super) fn all(unit: &[Token]) -> impl Iterator<Item = Self> {
        let statements = unit.chunk_by(|_, next| !next.starts_statement);
        let phrases = statements.flat_map(|it| it.windows(2).chain(it.windows(3)));
        let words = unit.windows(1).map(|it| Self::of(it, Scale::Word));
        words
            .chain(phrases.map(|it| Self::of(it, Scale::Phrase)))
            .chain(Self::passages(unit))
    }

    /// The passage that starts at each token of a unit.
    pub(super) fn passages(unit: &[Token]) -> impl Iterator<Item = Self> {
        unit.windows(PASSAGE).map(|it| Self::of(it, Scale::Passage))
    }

    /// Its [`Scale`], as a number.
    pub(super) fn scale(self) -> usize {
        (self.0 & 3) as usize
    }

    /// An own name counts as the place where it first stands among these tokens. So `a = b * a` is
    /// `x = y * x`, and is not `x = y * z`.
    fn of(tokens: &[Token], scale: Scale) -> Self {
        let mut hash = tokens.len() as u64;
        for token in tokens {
            let is_same = |it: &Token| it.kind == token.kind && it.spelling == token.spelling;
            let detail = match token.kind {
                Kind::OwnName => tokens.iter().position(is_same).unwrap_or_default() as u32,
                Kind::Text | Kind::Number if scale == Scale::Passage => 0,
                _ => token.spelling,
            };
            hash ^= u64::from(detail) << 8 | (token.kind as u64) << 4;
            hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
        Self(hash << 2 | scale as u64)
    }
}
