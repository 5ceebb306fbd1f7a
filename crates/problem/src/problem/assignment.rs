//! Tests that are more than an input and an answer: those of `problem.toml`, what the reference adds
//! to them, and the arguments and files that a search takes from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_runner::{CacheEntry, Guess, Key};

use super::Problem;
use crate::check::{Check, Comparison, Unit};
use crate::diagnostic::Diagnostic;
use crate::error::{ProblemError, Result};
use crate::test::{Expected, Test, TestSettings};

/// The `[[tests]]` of `problem.toml`.
#[derive(Debug)]
pub struct ListedTests {
    pub(crate) tests: Vec<Test>,
    /// The first that cannot do without a reference, which a flag may yet give.
    pub(crate) needs_reference: Option<Diagnostic>,
    /// The encoding that their texts were read in, if it was guessed.
    pub guess: Option<Guess>,
    /// Keeps their files in the cache.
    pub(crate) texts: CacheEntry,
}

impl ListedTests {
    /// The user's own files that the tests put in the working folder.
    pub fn given_files(&self) -> impl Iterator<Item = PathBuf> {
        let given = self.tests.iter().flat_map(|test| &test.settings.files);
        given
            .map(|(_, file)| file.clone())
            .filter(|file| !file.starts_with(self.texts.path()))
    }
}

/// Where, below `folder`, the reference's output on a test is kept, or the file that it wrote.
pub fn reference_result(folder: &Path, test: &Test, written: Option<&str>) -> PathBuf {
    let key = Key::stable("result").add(&test.name).add(written).finish();
    folder.join(key.as_str())
}

impl Problem {
    /// Adds the listed tests to those found on disk, and to each what the problem says of all.
    pub(super) fn complete_tests(&self, mut found: Vec<Test>) -> Result<Vec<Test>> {
        if self.package.is_none() {
            found.iter_mut().try_for_each(Test::read_side_files)?;
        }
        if let Some(listed) = &self.listed {
            if let (Some(mistake), None) = (&listed.needs_reference, &self.reference) {
                return Err(mistake.clone().into());
            }
            let given = listed.tests.iter().flat_map(|test| &test.settings.files);
            found.retain(|test| !given.clone().any(|(_, file)| *file == test.input));
            found.splice(..0, listed.tests.iter().cloned());
        }
        for test in &mut found {
            test.settings.verbatim = self.verbatim;
            if let Some(entry) = &self.reference_results {
                let path = |written| reference_result(entry.path(), test, written);
                let writes = test.settings.expected.writes.iter();
                let writes = writes
                    .map(|(name, text)| (name.clone(), text.clone().or(Some(path(Some(name))))));
                let (answer, writes) = (path(None), writes.collect());
                test.settings.expected.writes = writes;
                if answer.is_file() {
                    (test.answer, test.settings.expected.any_output) = (answer, false);
                }
            }
        }
        Ok(found)
    }

    /// How outputs are compared, unless a checker rules on them.
    pub fn comparison(&self, settings: &TestSettings) -> Option<Comparison> {
        settings.comparison.or(match self.check {
            Check::Compare(usual) => Some(usual),
            _ => None,
        })
    }

    /// Whether a run's prompts are left out of its output.
    pub fn ignores_prompts(&self, settings: &TestSettings) -> bool {
        settings.ignore_prompts.unwrap_or(self.ignore_prompts) && self.interactor.is_none()
    }

    /// Whether that holds for any test.
    pub fn ever_ignores_prompts(&self) -> bool {
        let mut listed = self.listed.iter().flat_map(|it| &it.tests);
        self.ignore_prompts || listed.any(|test| self.ignores_prompts(&test.settings))
    }

    /// Whether an answer is only a part of the right output, or a pattern for it.
    pub fn seeks_answer_in_output(&self) -> bool {
        matches!(self.check, Check::Compare(it) if matches!(it.unit, Unit::Contains | Unit::Regex))
    }

    /// This problem, with the arguments, files and comparison of `test` on every input that is not
    /// a test. `None` if the test's demands are tied to its own input.
    pub fn like_test(&self, test: &Test) -> Option<Self> {
        let own = &test.settings;
        // The reference's whole output is no pattern, and may hold more than a test asks for.
        let is_partial = self
            .comparison(own)
            .is_some_and(|it| matches!(it.unit, Unit::Contains | Unit::Regex));
        if is_partial || !own.expected.suits_other_inputs() || own.expected.any_output {
            return None;
        }
        let settings = TestSettings {
            expected: Expected {
                exit: own.expected.exit,
                ..Expected::default()
            },
            worth: None,
            ..own.clone()
        };
        let is_special = self.package.is_none() || own.has_side_inputs();
        Some(Self {
            usual_settings: is_special.then(|| Arc::new(settings)),
            ..self.clone()
        })
    }

    /// Refuses a problem in which an input alone is no test, for a job that brings its own inputs.
    pub fn refuse_side_inputs(&self) -> Result<()> {
        match self.usual_settings.is_none() && self.test_with_side_inputs().is_some() {
            true => Err(ProblemError::SideInputs),
            false => Ok(()),
        }
    }

    /// A test that gives the solution arguments or files, if there is one; where it can be had, one
    /// that suits other inputs.
    pub fn test_with_side_inputs(&self) -> Option<Test> {
        // Tests that cannot be listed are reported by the job that needs them.
        let tests = self.tests_on_disk().unwrap_or_default().into_iter();
        tests
            .filter(|test| test.settings.has_side_inputs())
            .min_by_key(|test| !test.settings.expected.suits_other_inputs())
    }
}
