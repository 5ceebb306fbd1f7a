//! The tests that the problem had before.

use judge_problem::{HARDEN_PREFIX, Problem, REGRESSION, Test, Verdict};
use judge_runner::Blob;

use super::Standing;
use crate::exec::Case;
use crate::judging::TestCache;
use crate::{Engine, Result, Warning};

/// The tests that have answers, smallest first. A suite that was never generated has only examples.
pub(super) struct OldSuite {
    tests: Vec<Test>,
    /// The length of each input's file.
    pub(super) bytes: Vec<u64>,
    /// A program that fails only such tests keeps full marks, so it still needs a new test.
    pub(super) is_scoreless: Vec<bool>,
    cache: TestCache,
}

impl OldSuite {
    pub(super) fn read(engine: &Engine, problem: &Problem) -> Result<Self> {
        let mut tests = problem.tests_on_disk()?;
        if problem.interactor.is_some() && !tests.is_empty() {
            tests = problem.answered(tests)?;
        }
        if let Some(test) = tests.iter().find(|test| !test.answer.exists()) {
            engine.report(Warning::new(
                "unanswered-tests",
                format!(
                    "tests with no answer, such as {}, are left out: run `judge gen`",
                    test.name
                ),
            ));
        }
        let length = |test: &Test| test.input.metadata().map_or(0, |file| file.len());
        tests.retain(|test| test.answer.exists());
        tests.sort_by_cached_key(length);
        Ok(Self {
            bytes: tests.iter().map(length).collect(),
            is_scoreless: problem.scoreless(&tests),
            cache: TestCache::new(tests.len()),
            tests,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.tests.len()
    }

    /// How many of the tests an earlier `harden` added.
    pub(super) fn count_hardening(&self) -> usize {
        let prefix = format!("{REGRESSION}/{HARDEN_PREFIX}-");
        let is_added = |test: &&Test| test.name.starts_with(&prefix);
        self.tests.iter().filter(is_added).count()
    }

    pub(super) fn case(&self, test: usize) -> Result<Case> {
        self.cache.get(&self.tests, test)
    }

    /// The standing of a target that fails `test`.
    pub(super) fn rejection(&self, test: usize, verdict: Verdict, stopped_early: bool) -> Standing {
        Standing::Rejected {
            test: self.tests[test].name.clone(),
            verdict,
            stopped_early,
        }
    }

    /// The test that has this input.
    pub(super) fn position(&self, input: &Blob) -> Result<Option<usize>> {
        // A file may be longer by its line ends, or shorter by the last one.
        let lengths = input.len() as u64..=input.len() as u64 * 2 + 4;
        for test in (0..self.len()).filter(|&test| lengths.contains(&(self.bytes[test] + 1))) {
            if self.case(test)?.input == *input {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }
}
