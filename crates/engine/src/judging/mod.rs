//! Submissions on a suite: the scheduler that every command shares, and the scores that follow.

mod attempt;
mod contest;
mod journal;
mod outcome;
mod sheet;
mod shelf;
mod timeouts;

pub use journal::{EVIDENCE, Store};
pub use outcome::{Judged, Outcome, TestResult};
pub(crate) use shelf::Shelf;
pub(crate) use timeouts::with_grace;
