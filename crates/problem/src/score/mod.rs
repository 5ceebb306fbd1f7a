//! How verdicts on tests become points.

mod marking;
mod rubric;
mod test_set;

pub(crate) use marking::Marking;
pub use marking::{ScoredGroup, Scoring, round_points};
pub use rubric::Results;
pub(crate) use rubric::{Aggregation, GroupPolicy, Rubric, RubricPart, ScoredTest, VerdictRule};
pub use test_set::{GroupScore, TestSet};
