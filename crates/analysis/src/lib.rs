//! Source code as a syntax tree: its functions, its uses of forbidden names, and its mutants.
//!
//! This crate is internal to `judge`: its items may change in any release. It is pure: it opens no
//! file and starts no process. No other crate uses tree-sitter.

pub mod forbid;
pub mod function;
pub mod mutant;
mod names;
pub mod notebook;
mod syntax;

pub use syntax::Dialect;
