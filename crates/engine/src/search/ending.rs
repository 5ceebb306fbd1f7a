//! How the inputs that are made for a problem end.
//!
//! Under `verbatim` a program gets the tests as they were saved. If those have no final newline, a
//! right program may take one for data, so drawn and shrunk inputs must not have it either.

use judge_problem::{Problem, REGRESSION, text};
use judge_runner::Blob;

/// Whether an input keeps its final newline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputEnding {
    Newline,
    Bare,
}

impl InputEnding {
    /// That of most of the tests, as programs receive them. Saved counterexamples have no say.
    pub(crate) fn of(problem: &Problem) -> Self {
        if !problem.verbatim || problem.folder.is_none() || !problem.functions.is_empty() {
            return Self::Newline;
        }
        // Whoever runs the tests reports that they cannot be listed.
        let mut tests = problem.tests_on_disk().unwrap_or_default();
        tests.retain(|test| !test.is_in(REGRESSION));
        let bare = tests
            .iter()
            .filter(|test| text::lacks_final_newline(&test.input));
        if 2 * bare.count() > tests.len() {
            Self::Bare
        } else {
            Self::Newline
        }
    }

    /// A whole text, as it is to be run, shown and saved.
    pub(crate) fn apply(self, input: impl Into<Blob>) -> Blob {
        let input = input.into();
        match input.strip_suffix(b"\n") {
            Some(bare) if self == Self::Bare => bare.to_vec().into(),
            _ => input,
        }
    }
}
