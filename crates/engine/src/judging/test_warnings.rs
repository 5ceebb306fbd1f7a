//! What a user should know of how a suite's files are read.

use judge_problem::{Problem, TestSet, text};

use crate::{Engine, Warning};

impl Engine {
    /// Says where programs get other bytes than those that were saved, if that can change a verdict.
    pub fn warn_of_tests(&self, problem: &Problem, set: &TestSet) {
        let name = &problem.name;
        if let Some(guess) = problem.listed.as_ref().and_then(|it| it.guess) {
            let message = format!("{name}: problem.toml {guess}");
            self.report(Warning::new("encoding-guessed", message));
        }
        // A package's format demands the newline, and a function never sees it.
        if problem.verbatim || problem.is_package() || !problem.functions.is_empty() {
            return;
        }
        let on_disk = set.tests.iter().filter(|test| test.points.is_none());
        let mut unended = on_disk.filter(|test| text::lacks_final_newline(&test.input));
        if let Some(first) = unended.next() {
            let more = match unended.count() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let message = format!(
                "{name}: a final newline is added to the input of `{}`{more}; if programs must cope without one, give --verbatim or set `verbatim = true`",
                first.name
            );
            self.report(Warning::new("final-newline", message));
        }
    }
}
