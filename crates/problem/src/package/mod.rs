//! What an ICPC or a Polygon package holds that our own problems do not.

mod admission;
mod probe;
mod recipes;
mod time_rule;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_runner::{CacheEntry, Source};

use crate::check::{Check, Comparison};
use crate::score::Marking;
use crate::submission::Submission;
use crate::test::Test;

pub use admission::Admission;
pub(crate) use admission::language_named;
pub use probe::Probe;
pub use recipes::{Command, Recipes};
pub use time_rule::TimeRule;

/// What a package holds beyond the fields of a problem.
#[derive(Debug, Default)]
pub struct Package {
    /// Its own tests, in order.
    pub tests: Vec<Test>,
    pub(crate) marking: Marking,
    /// Its own submissions.
    pub submissions: Vec<Submission>,
    /// The comparison that the tests' own comparisons are variations of.
    pub comparison: Option<Comparison>,
    /// What it asks of a submission's source.
    pub admission: Admission,
    /// Its tests of its validators and its checker.
    pub probes: Vec<Probe>,
    /// What it asks for that is not done, in words.
    pub warnings: Vec<String>,
    /// How to derive the time limit, if it states none.
    pub timing: Option<TimeRule>,
    /// The tests that it describes but does not hold.
    pub recipes: Option<Recipes>,
    /// What it says of its own programs, by their whole paths.
    pub(crate) source_types: BTreeMap<PathBuf, SourceType>,
    /// Its folder, as a whole path, and the copy of its programs that has its constants filled in.
    pub(crate) filled_in: Option<(PathBuf, CacheEntry)>,
}

/// What a package says of a source, beyond its ending.
#[derive(Debug)]
pub(crate) struct SourceType {
    pub(crate) language: Option<&'static str>,
    pub(crate) standard: Option<String>,
}

impl Package {
    /// `source` with the language and the standard that the package gives it, if it is one of its
    /// own programs. A language that is stated already stands.
    pub fn typed(&self, source: &Source) -> Option<Source> {
        let stated = self.source_types.get(&source.path.canonicalize().ok()?)?;
        let is_overruled = source
            .language
            .as_deref()
            .is_some_and(|it| Some(it) != stated.language);
        (!is_overruled).then(|| Source {
            language: stated.language.map(String::from),
            standard: stated.standard.clone(),
            ..source.clone()
        })
    }

    /// Whether it states no time limit, so that one is derived from its submissions.
    pub fn derives_time_limit(&self) -> bool {
        self.timing.is_some()
    }

    /// Whether some test gives the solution arguments or files.
    pub(crate) fn has_side_inputs(&self) -> bool {
        self.tests
            .iter()
            .any(|test| test.settings.has_side_inputs())
    }

    /// Whether `test` is checked as an input from a format is.
    pub fn checks_as_usual(&self, test: &Test) -> bool {
        let (own, last) = (&test.settings, self.tests.last());
        let usual_args = last.and_then(|last| last.settings.checker_args.as_ref());
        own.comparison.is_none_or(|it| Some(it) == self.comparison)
            && (own.checker_args.is_none() || own.checker_args.as_ref() == usual_args)
    }

    /// The copy of one of its own programs that has its constants filled in, if there is one.
    pub fn filled_copy(&self, program: &Path) -> Option<PathBuf> {
        let (folder, copy) = self.filled_in.as_ref()?;
        let whole = program.canonicalize().ok()?;
        Some(copy.path().join(whole.strip_prefix(folder).ok()?)).filter(|copy| copy.exists())
    }

    /// Its tests. Once a flag has replaced its check, their own comparisons have no say.
    pub(crate) fn tests_under(&self, check: &Check) -> Vec<Test> {
        let mut tests = self.tests.clone();
        if !matches!(check, Check::Compare(comparison) if Some(*comparison) == self.comparison) {
            tests
                .iter_mut()
                .for_each(|test| test.settings.comparison = None);
        }
        tests
    }
}
