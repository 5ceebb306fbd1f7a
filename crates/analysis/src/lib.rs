//! Source code as a syntax tree.
//!
//! This crate is internal to `judge`: its items may change in any release. It is pure: it opens no
//! file and starts no process. No other crate uses tree-sitter.

pub mod mutant;
mod syntax;

pub use syntax::Dialect;
