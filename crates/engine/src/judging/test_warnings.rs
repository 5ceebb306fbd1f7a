//! What a user should know of how a suite's files are read.

use judge_problem::{Problem, Test, TestSet, text};

use crate::{Engine, Warning};

impl Engine {
    /// Says where programs get other bytes than those that were saved, if that can change a verdict.
    pub fn warn_of_tests(&self, problem: &Problem, set: &TestSet) {
        let name = &problem.name;
        if let Some(guess) = problem.listed.as_ref().and_then(|it| it.guess) {
            let message = format!("{name}: problem.toml {guess}");
            self.report(Warning::new("encoding-guessed", message));
        }
        self.warn_of_unused_tests(problem);
        // A package's format demands the newline, and a function never sees it.
        if problem.verbatim || problem.is_package() || !problem.functions.is_empty() {
            return;
        }
        let on_disk = set.tests.iter().filter(|test| test.points.is_none());
        let unended = on_disk.filter(|test| text::lacks_final_newline(&test.input));
        if let Some(tests) = first_and_count(unended) {
            let message = format!(
                "{name}: a final newline is added to the input of {tests}; if programs must cope without one, give --verbatim or set `verbatim = true`"
            );
            self.report(Warning::new("final-newline", message));
        }
    }

    /// Says which tests in the problem's folder are left out of its suite.
    pub(crate) fn warn_of_unused_tests(&self, problem: &Problem) {
        // A folder outside `data` that cannot be read is no reason to refuse the suite.
        let unused = problem.unused_tests().unwrap_or_default();
        if let Some(tests) = first_and_count(unused.iter()) {
            let message = format!(
                "{}: only the tests under data/ are used, and not {tests}; to use a test, move its files to data/sample or data/regression",
                problem.name
            );
            self.report(Warning::new("tests-not-used", message));
        }
    }
}

fn first_and_count<'t>(mut tests: impl Iterator<Item = &'t Test>) -> Option<String> {
    let first = &tests.next()?.name;
    Some(match tests.count() {
        0 => format!("`{first}`"),
        more => format!("`{first}` and {more} more"),
    })
}
