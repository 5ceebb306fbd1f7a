//! Starts Python drivers that are files of unit tests. Left to itself, such a file may define its
//! tests and exit with 0, or run them and exit with 0 whatever they found.

use std::path::{Path, PathBuf};

use crate::language::{Family, PYTHON_2};
use crate::source::paths;
use crate::source::tree::SourceTree;

pub(super) fn needs_runner(tree: &SourceTree<'_>, driver: &Path) -> bool {
    let (language, code) = (tree.language, tree.code(driver));
    // One that prints its findings, or calls its own test functions, has its own way to report.
    // A line such as `print("testing")` is no finding, if nothing looks at what the tests found.
    let ignores_findings = code.has_any(&["TestCase"])
        && code.has_any(&["main", "TextTestRunner"])
        && !code.has_any(&[
            "wasSuccessful",
            "failures",
            "errors",
            "addSuccess",
            "stream",
        ]);
    let prints_findings = code.has_any(&["print", "stdout"]) && !ignores_findings;
    let reports = prints_findings || !code.has_any(&["unittest", "pytest"]);
    language.family == Family::Python
        && language.name() != PYTHON_2
        && code.is_test_suite()
        && !(code.runs_by_itself() && reports)
}

/// Adds the file that runs `suites`, and gives its place.
pub(super) fn add_runner(tree: &mut SourceTree<'_>, suites: &[PathBuf]) -> PathBuf {
    let folder = paths::folder(&suites[0]);
    let names = Vec::from_iter(suites.iter().map(|suite| paths::relative(folder, suite)));
    let list = serde_json::Value::from(names.clone());
    let text = format!("{}\nmain({list})\n", include_str!("run_tests.py"));
    let place = folder.join("judge-run-tests.py");
    tree.add_generated(place.clone(), &text, &names);
    place
}
