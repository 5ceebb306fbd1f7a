//! What `grade` is asked to do.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use judge_runner::Source;

use crate::SiteTime;
use crate::report::{LatePenalty, Shard};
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
    /// The folders of `--include`.
    pub include: Vec<PathBuf>,
    /// Who should have handed in.
    pub roster: Option<Roster>,
    /// Whom the gradebook lists, and whether it calls them late.
    pub listed: Option<Roster>,
    /// The teacher's changes to marks.
    pub corrections: Option<Corrections>,
    /// What a late student loses.
    pub late_penalty: LatePenalty,
    /// The deadline, for a site that gives times.
    pub due: Option<SiteTime>,
    /// The CPU time of each search for a counterexample.
    pub feedback_budget: Duration,
    /// Whether students may see secret tests.
    pub reveal_secret: bool,
    /// The CPU time of each accepted program's stress test, if there is to be one.
    pub audit: Option<Duration>,
    /// The students to grade; everyone if there are none.
    pub only: Vec<String>,
    /// The share of the class to grade.
    pub shard: Option<Shard>,
    /// Whether to forget the kept results.
    pub fresh: bool,
    /// When every run must have ended. The tests that are left then earn nothing.
    pub deadline: Option<Instant>,
}

impl GradeOptions {
    /// The teacher's folders that students' builds can see, from `--include` and from the flags.
    pub(crate) fn included_folders(&self) -> Vec<PathBuf> {
        let named = self.build.flags.iter().map(|flag| {
            let options = ["-I", "-isystem", "-iquote"].iter();
            options
                .filter_map(|it| flag.strip_prefix(it))
                .next()
                .unwrap_or(flag)
        });
        let named = named
            .filter(|it| !it.starts_with("/usr/"))
            .map(PathBuf::from);
        self.include
            .iter()
            .cloned()
            .chain(named.filter(|it| it.is_dir()))
            .collect()
    }
}
