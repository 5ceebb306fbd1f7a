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

pub use answer::Answer;
pub(crate) use answer::is_too_large;
pub(crate) use background::Background;
pub use built::Built;
pub use case::Case;
pub use decision::Decision;
pub(crate) use decision::decide_ending;
pub use executor::Executor;
pub use executor::Start;
pub use failure::{Excerpt, Failure, Given};
pub(crate) use generate::seed_argument;
pub use judge::Attempt;
pub use programs::ANSWERING;
pub use programs::JUDGING;
pub use programs::Programs;
pub use programs::Worker;
pub(crate) use trace::{Traced, Tracer};
pub use validate::Invalid;
