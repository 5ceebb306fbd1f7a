//! What judging a submission yields.

use judge_problem::{Expectation, GroupScore, TestSet, Verdict};
use judge_runner::{CompileError, Limits, Usage};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::exec::Failure;

/// What became of one submission.
#[derive(Debug)]
pub enum Outcome {
    /// It ran on the tests.
    Judged(Box<Judged>),
    /// It does not build, and earns nothing.
    Unbuilt(CompileError),
    /// It has no verdict of its own: [`Error::fault`] says whether its source was refused or the
    /// judge failed.
    Undecided(Error),
}

impl Outcome {
    /// The verdict, unless the source was refused.
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Judged(judged) => Some(judged.verdict),
            Self::Unbuilt(_) => Some(Verdict::CompileError),
            Self::Undecided(error) => {
                (error.fault() == judge_problem::Fault::Judge).then_some(Verdict::JudgeError)
            }
        }
    }

    /// The test that gave the verdict, by index, with the evidence.
    pub fn first_failure(&self) -> Option<(usize, &Failure)> {
        match self {
            Self::Judged(judged) => judged
                .failure
                .as_ref()
                .map(|(test, failure)| (*test, failure)),
            _ => None,
        }
    }

    /// Holds this against what a problem expects. The error says what was expected, and what came.
    pub fn meets(&self, expected: &Expectation, set: &TestSet) -> Result<(), String> {
        let may_not_build = expected.allows(Verdict::CompileError);
        match self {
            _ if !expected.is_known() => Ok(()),
            Self::Judged(judged) => {
                let failed = judged.failure.as_ref().map(|(test, _)| *test);
                expected.check(set, judged.verdict, failed, &for_scoring(&judged.tests))
            }
            // A source that cannot be taken is what other judges call a compile error.
            _ if may_not_build && self.verdict() != Some(Verdict::JudgeError) => Ok(()),
            Self::Unbuilt(_) => Err(format!("expected {expected}, got CE")),
            Self::Undecided(error) => Err(format!(
                "expected {expected}, but it has no verdict: {error}"
            )),
        }
    }

    /// The language, if it was found.
    pub fn language(&self) -> Option<&str> {
        match self {
            Self::Judged(judged) => Some(&judged.language),
            Self::Unbuilt(error) => Some(&error.language),
            Self::Undecided(_) => None,
        }
    }
}

/// A submission's results.
#[derive(Clone, Debug)]
pub struct Judged {
    /// Its language.
    pub language: String,
    /// A hash of all that it was built from.
    pub program: String,
    /// The limits that applied, with the language's allowance.
    pub limits: Limits,
    /// The verdict of its first failing test; `JE` if the judge failed on any.
    pub verdict: Verdict,
    /// Its points, unless the judge failed or the tests have no groups.
    pub score: Option<f64>,
    /// Its points in each group.
    pub groups: Vec<GroupScore>,
    /// One entry for each test of the set, in order: `None` for a skipped test.
    pub tests: Vec<Option<TestResult>>,
    /// The test that gave the verdict, by index, with the evidence.
    pub failure: Option<(usize, Failure)>,
    /// The first test that it fails among those that students may see, with the evidence.
    pub failed_example: Option<(usize, Failure)>,
    /// How many tests a deadline left no time for. They count as timeouts.
    pub unrun: usize,
}

impl Judged {
    /// The most CPU time, wall time and memory that any test took.
    pub fn peak(&self) -> Usage {
        self.tests
            .iter()
            .flatten()
            .fold(Usage::default(), |peak, test| Usage {
                cpu: peak.cpu.max(test.usage.cpu),
                wall: peak.wall.max(test.usage.wall),
                memory: peak.memory.max(test.usage.memory),
            })
    }
}

/// One cold run, decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, in words. Empty for an accepted run.
    pub reason: String,
    /// Time and memory.
    pub usage: Usage,
    /// The points that a checker gave, on the test's own scale.
    pub points: Option<f64>,
    /// For a wrong answer: a little of the input, the answer and the output.
    #[serde(skip)]
    pub wrong_output: Option<Box<[crate::exec::Excerpt; 3]>>,
}

/// Each test's verdict and points, as a rubric asks for them.
pub(super) fn for_scoring(
    results: &[Option<TestResult>],
) -> impl Fn(usize) -> Option<(Verdict, Option<f64>)> {
    |test| results[test].as_ref().map(|it| (it.verdict, it.points))
}
