//! Submissions on a suite: the scheduler that every command shares, and the scores that follow.

mod attempt;
mod contest;
mod journal;
mod outcome;
mod referee;
mod rubric;
mod score;
mod sheet;
mod shelf;
mod timeouts;

pub(crate) use journal::{EVIDENCE, Store, key_of, test_key};
pub use outcome::{GroupScore, Judged, Outcome, TestResult};
pub(crate) use referee::{Jury, Referee, Ruled};
pub(crate) use rubric::{Blame, Leaf, Part, Policy, Rubric, Total};
pub(crate) use score::{Marking, round_points};
pub(crate) use shelf::Shelf;
pub(crate) use timeouts::with_grace;
