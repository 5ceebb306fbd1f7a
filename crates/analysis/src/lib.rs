//! Source code as a syntax tree: its functions, its uses of forbidden names, its mutants, and what
//! it shares with others.
//!
//! This crate is internal to `judge`: its items may change in any release. It is pure: it opens no
//! file and starts no process. No other crate uses tree-sitter.

pub mod forbid;
pub mod function;
pub mod mutant;
mod names;
pub mod notebook;
pub mod similarity;
mod syntax;

pub use syntax::Dialect;
