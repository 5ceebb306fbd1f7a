//! How alike the programs of a class are.
//!
//! - A *token* is a name, literal, keyword or operator of the code that is not [dead](dead_code).
//!   Comments, layout, brackets and the spelling of the program's own names leave no trace in
//!   the [`tokens`].
//! - A *unit* is the tokens of one function, or of what lies outside the functions.
//! - A [*fingerprint*](fingerprint) is a hash of a few tokens in a row, within a unit. So the order of the
//!   functions and of the files changes no fingerprint.
//!
//! A [`Comparison`] weighs each fingerprint by how few programs have it, and scores a pair by the
//! weight that the two share. A score does not depend on the order of the programs.

mod comparison;
mod dead_code;
mod fingerprint;
mod matches;
mod overlap;
mod program;
mod rings;
mod source;
mod tokens;

pub use comparison::{Comparison, Score};
pub use matches::{Mark, Marks};
pub use program::{Program, SourceText};
