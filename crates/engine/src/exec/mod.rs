//! The one way to run a problem's programs.
//!
//! [`Programs`] builds them once, and gives each thread a [`Worker`], which keeps its own sandboxes.
//! A worker does four things, each in a file of that name: `validate` an input, `generate` one,
//! `answer` a [`Case`] with the reference, and `judge` a solution on it. Solutions are built apart,
//! since a job may have any number of them, and each is run through an [`Executor`].

mod agreement;
mod answer;
mod background;
mod build;
mod built;
mod call;
mod case;
mod check;
mod decision;
mod executor;
mod expectation;
mod failure;
#[cfg(test)]
pub(crate) mod fake;
mod generate;
mod interaction;
mod judge;
mod programs;
mod protocol;
mod trace;
mod validate;

pub(crate) use answer::{Answer, is_too_large};
pub(crate) use background::Background;
pub(crate) use built::Built;
pub(crate) use case::Case;
pub use decision::Decision;
pub(crate) use decision::decide_ending;
pub(crate) use executor::{Executor, Start};
pub use failure::{Excerpt, Failure, Given};
pub(crate) use generate::seed_argument;
pub(crate) use judge::Attempt;
pub(crate) use programs::{ANSWERING, JUDGING, Programs, Worker};
pub(crate) use trace::{Traced, Tracer};
pub use validate::Invalid;
