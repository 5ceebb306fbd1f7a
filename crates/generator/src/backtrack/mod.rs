//! Depth-first search over the decisions that make up an input.

mod analysis;
mod decisions;
mod fields;
mod hidden;
mod walk;

pub(crate) use analysis::Analysis;
pub(crate) use decisions::{Causes, Decisions};
pub(crate) use hidden::HiddenSearch;
pub(crate) use walk::{DeadEnd, Walk};
