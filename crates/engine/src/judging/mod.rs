//! Submissions on a suite: the scheduler that every command shares, and the scores that follow.

mod attempt;
mod contest;
mod outcome;
mod score;
mod sheet;
mod shelf;
mod timeouts;

pub use outcome::{GroupScore, Judged, Outcome, TestResult};
pub(crate) use score::round_points;
