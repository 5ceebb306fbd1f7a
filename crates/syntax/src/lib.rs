//! From the text of an input format to a checked tree. This is the front end of `judge-generator`,
//! which is the crate to use: nothing here but [`FormatError`] is a stable interface.
//!
//! `parse` knows the grammar. `resolve` looks up names, checks types, spells out shorthands and
//! applies narrowings. The tests of `judge-generator` cover both.

#[doc(hidden)]
pub mod domain;
mod error;
#[doc(hidden)]
pub mod interrupt;
mod parse;
#[doc(hidden)]
pub mod prime;
mod resolve;
mod source;
#[doc(hidden)]
pub mod syntax;

pub use error::FormatError;
pub use source::Source;
