//! Problems in other systems' formats, judged where they lie: ICPC (Kattis, DOMjudge) and Polygon.
//!
//! A package is read into an ordinary [`Problem`], so no job knows where its problem came from.
//! What it asks for and we lack is never passed over: if a verdict could depend on it the package
//! is refused, and otherwise it becomes a warning, which every run repeats.

use std::path::{Path, PathBuf};

use judge_runner::{Bytes, Languages};

use super::package_folder::PackageFolder;
use super::{icpc, polygon};
use crate::config::{Mebibytes, Workspace};
use crate::error::Result;
use crate::problem::Problem;
use crate::submission::{Submission, is_python_2, language_of};
use crate::test::Test;

/// Whether a folder says that it is a package.
pub(crate) fn is_package(folder: &Path) -> bool {
    icpc::is_package(folder) || polygon::is_package(folder)
}

/// Reads the package in `folder` into `problem`, which has its name and its format already.
pub(crate) fn read(workspace: &Workspace, folder: &Path, problem: &mut Problem) -> Result<()> {
    let origin = PackageFolder {
        folder,
        name: &problem.name.clone(),
        workspace,
    };
    let package = match polygon::is_package(folder) {
        true => polygon::read(&origin, problem)?,
        false => icpc::read(&origin, problem)?,
    };
    if package.tests.is_empty() {
        return Err(origin.malformed("it has no tests"));
    }
    problem.package = Some(package.into());
    Ok(())
}

/// The output limit of a package that states none: the usual one, unless its answers need more.
pub(super) fn output_limit_for(tests: &[Test], usual: Bytes) -> Mebibytes {
    let sizes = tests
        .iter()
        .filter_map(|test| Some(test.answer.metadata().ok()?.len()));
    Mebibytes(usual.max(Bytes::new(sizes.max().unwrap_or(0).saturating_mul(2))))
}

/// The accepted submission that makes the best reference: the first in C or C++, or else the first.
pub(super) fn best_reference(submissions: &[Submission], languages: &Languages) -> Option<PathBuf> {
    let right = submissions
        .iter()
        .filter(|it| it.expectation.is_correct() && it.unrunnable.is_none());
    let rank = |path: &&PathBuf| {
        let is_native = matches!(language_of(path, languages), Some("c" | "cpp"));
        (!is_native, is_python_2(path))
    };
    right
        .map(|submission| &submission.source.path)
        .min_by_key(rank)
        .cloned()
}
