//! The words, names and formulas of a sentence.

mod gloss;
mod relation;
mod sentence;
mod term;
mod token;

pub(super) use relation::{Chain, Relation, chain};
pub(super) use sentence::{Sentence, Words, sentences};
pub(super) use term::{Term, parse_term};
pub(super) use token::{Class, Name, Token, tokens};
