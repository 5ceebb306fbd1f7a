//! What `grade` is asked to do.

use std::path::PathBuf;
use std::time::Duration;

use judge_runner::Source;

use crate::intake::SiteTime;
use crate::report::Shard;
use crate::sheets::{Corrections, Roster};

/// What to grade, and how.
pub struct GradeOptions {
    /// The folder or archive.
    pub class: PathBuf,
    /// Whether it is all one student's, and not a class.
    pub single: bool,
    /// The teacher's own files, which are no submissions if they lie in the class's folder.
    pub not_submissions: Vec<PathBuf>,
    /// How students' programs are built. Its path and its trust do not count.
    pub build: Source,
    /// Who should have handed in.
    pub roster: Option<Roster>,
    /// Whom the gradebook lists, and whether it calls them late.
    pub listed: Option<Roster>,
    /// The teacher's changes to marks.
    pub corrections: Option<Corrections>,
    /// The percentage that a late student loses.
    pub late_penalty: f64,
    /// The deadline, for a site that gives times.
    pub due: Option<SiteTime>,
    /// How long to look for each counterexample.
    pub feedback_budget: Duration,
    /// Whether students may see secret tests.
    pub reveal_secret: bool,
    /// How long to stress-test each accepted program, if at all.
    pub audit: Option<Duration>,
    /// The students to grade; everyone if there are none.
    pub only: Vec<String>,
    /// The share of the class to grade.
    pub shard: Option<Shard>,
    /// Whether to forget the kept results.
    pub fresh: bool,
}
