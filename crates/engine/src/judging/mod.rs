//! Submissions on a suite: the scheduler that every command shares, and the scores that follow.

mod journal;
mod outcome;
mod partial_results;
mod suite_run;
mod test_cache;
mod test_warnings;
#[cfg(test)]
mod tests;
mod timeouts;

pub use journal::{EVIDENCE, Store};
pub use outcome::{Judged, Outcome, TestResult};
pub(crate) use test_cache::TestCache;
pub(crate) use timeouts::with_grace;
