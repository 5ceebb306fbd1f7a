//! Problems in other systems' formats, judged where they lie: ICPC (Kattis, DOMjudge) and Polygon.
//!
//! A package is read into an ordinary [`Problem`], so no job knows where its problem came from.
//! What it asks for and we lack is never passed over: if a verdict could depend on it the package
//! is refused, and otherwise it becomes one of the package's gaps, which every run repeats.

mod admission;
mod archive;
mod icpc;
mod origin;
mod polygon;
mod position;
mod prepare;
mod probe;
mod stopwatch;
mod store;
mod timing;

use std::path::{Path, PathBuf};

use judge_runner::{Bytes, Languages};

use admission::Admission;
pub(crate) use archive::Archive;
pub use icpc::TIME_LIMIT_FILE;
use origin::Origin;
pub(crate) use probe::Probe;

use crate::Result;
use crate::check::{Check, Comparison};
use crate::config::{Mebibytes, Workspace};
use crate::judging::Marking;
use crate::problem::{Problem, Submission, Test, is_python_2, language_of};
use crate::stress::StressError;

/// What a package holds beyond the fields of a [`Problem`].
#[derive(Debug, Default)]
pub(crate) struct Package {
    tests: Vec<Test>,
    pub(crate) marking: Marking,
    pub(crate) submissions: Vec<Submission>,
    /// The comparison that the tests' own comparisons are variations of.
    comparison: Option<Comparison>,
    pub(crate) admission: Admission,
    pub(crate) probes: Vec<Probe>,
    /// What it asks for that is not done, in words.
    gaps: Vec<String>,
    /// How to derive the time limit, if it states none.
    timing: Option<timing::TimeRule>,
    /// The tests that it describes but does not hold.
    recipes: Option<polygon::Recipes>,
    /// Its folder, as a whole path, and the copy of its programs that has its constants filled in.
    filled_in: Option<(PathBuf, store::Place)>,
}

impl Package {
    /// Whether it states no time limit, so that one is derived from its submissions.
    pub(crate) fn derives_time_limit(&self) -> bool {
        self.timing.is_some()
    }

    /// Whether some test gives the solution arguments or files.
    pub(crate) fn has_side_inputs(&self) -> bool {
        self.tests
            .iter()
            .any(|test| !test.settings.args.is_empty() || !test.settings.files.is_empty())
    }

    /// Whether `test` is checked as an input from a format is.
    pub(crate) fn checks_as_usual(&self, test: &Test) -> bool {
        let (own, last) = (&test.settings, self.tests.last());
        let usual_args = last.and_then(|last| last.settings.checker_args.as_ref());
        own.comparison.is_none_or(|it| Some(it) == self.comparison)
            && (own.checker_args.is_none() || own.checker_args.as_ref() == usual_args)
    }

    /// The copy of one of its own programs that has its constants filled in, if there is one.
    pub(crate) fn filled_copy(&self, program: &Path) -> Option<PathBuf> {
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

impl Problem {
    /// Refuses a problem in which an input alone is no test, for a job that brings its own inputs.
    pub(crate) fn refuse_side_inputs(&self) -> Result<(), StressError> {
        match self
            .package
            .as_deref()
            .is_some_and(Package::has_side_inputs)
        {
            true => Err(StressError::SideInputs),
            false => Ok(()),
        }
    }
}

/// Whether a folder says that it is a package.
pub(crate) fn is_package(folder: &Path) -> bool {
    icpc::is_package(folder) || polygon::is_package(folder)
}

/// Reads the package in `folder` into `problem`, which has its name and its format already.
pub(crate) fn read(workspace: &Workspace, folder: &Path, problem: &mut Problem) -> Result<()> {
    let origin = Origin {
        folder,
        name: &problem.name.clone(),
        languages: &workspace.languages,
    };
    let package = match polygon::is_package(folder) {
        true => polygon::read(&origin, problem)?,
        false => icpc::read(&origin, problem)?,
    };
    if package.tests.is_empty() {
        return Err(origin.malformed("it has no tests").into());
    }
    problem.package = Some(package.into());
    Ok(())
}

/// The output limit of a package that states none: the usual one, unless its answers need more.
fn room_for_answers(tests: &[Test], usual: Bytes) -> Mebibytes {
    let sizes = tests
        .iter()
        .filter_map(|test| Some(test.answer.metadata().ok()?.len()));
    Mebibytes(usual.max(Bytes::new(sizes.max().unwrap_or(0).saturating_mul(2))))
}

/// The accepted submission that makes the best reference: the first in C or C++, or else the first.
fn best_reference(submissions: &[Submission], languages: &Languages) -> Option<PathBuf> {
    let right = submissions
        .iter()
        .filter(|it| it.expectation.is_correct() && it.unrunnable.is_none());
    let right = right
        .map(|submission| &submission.source.path)
        .filter(|path| !is_python_2(path));
    right
        .min_by_key(|path| !matches!(language_of(path, languages), Some("c" | "cpp")))
        .cloned()
}
