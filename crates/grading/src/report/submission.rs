//! The record of one student's work on one problem.

use judge_problem::Verdict;
use serde::{Deserialize, Serialize};

use super::{Evidence, NoInput, UndefinedHint, WrongOutput};

/// How far a submission got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SubmissionState {
    /// Nothing was handed in.
    #[default]
    Missing,
    /// It has a verdict and a score.
    Graded,
    /// What was handed in is not a program.
    Unreadable,
    /// It is not clear which program is meant.
    Ambiguous,
    /// The judge failed.
    Undecided,
}

impl SubmissionState {
    /// The state in a word.
    pub fn word(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Graded => "graded",
            Self::Unreadable => "unreadable",
            Self::Ambiguous => "ambiguous",
            Self::Undecided => "undecided",
        }
    }
}

/// One student's work on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionResult {
    /// Whose it is.
    pub student: String,
    /// What it is for.
    pub problem: String,
    /// How far it got.
    pub state: SubmissionState,
    /// Where it lies.
    pub path: Option<String>,
    /// Its language.
    pub language: Option<String>,
    /// The verdict of its first failing test.
    pub verdict: Option<Verdict>,
    /// What the tests gave it.
    pub score: Option<f64>,
    /// What the tests can give.
    pub max_score: f64,
    /// Its score after the weight and the corrections, before any late penalty.
    pub mark: Option<f64>,
    /// Why it is not graded.
    pub reason: Option<String>,
    /// What the compiler said, if it does not build.
    pub compiler: Option<String>,
    /// What it earned in each group.
    pub groups: Vec<GroupMark>,
    /// Its result on each test, if it ran.
    pub tests: Vec<TestMark>,
    /// How many tests the deadline left no time for.
    #[serde(default)]
    pub unrun: usize,
    /// The test that gave the verdict. It may be secret, so it is for the teacher.
    pub failure: Option<Evidence>,
    /// A failing input that the student may see.
    pub counterexample: Option<Evidence>,
    /// The first test that it fails among those that the student may see.
    #[serde(default)]
    pub failed_example: Option<Evidence>,
    /// Why it has no counterexample, although it fails a test.
    #[serde(default)]
    pub no_input: Option<NoInput>,
    /// What a sanitizer found on a test that it fails.
    #[serde(default)]
    pub undefined_behaviour: Option<UndefinedHint>,
    /// What a stress test found, if the submission was accepted and audited.
    pub audit: Option<AuditResult>,
    /// If it has wrong answers, the odd ones among them. They are for the teacher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_outputs: Option<Vec<WrongOutput>>,
    /// The program's text.
    pub files: Vec<SourceFile>,
}

impl SubmissionResult {
    /// The input on which the audit found it wrong, if it did.
    pub fn caught(&self) -> Option<&Evidence> {
        self.audit.as_ref()?.failure.as_ref()
    }

    /// The verdict if there is one, and otherwise the state.
    pub fn outcome(&self) -> String {
        match self.verdict {
            Some(verdict) if self.state == SubmissionState::Graded => verdict.to_string(),
            _ => self.state.word().to_owned(),
        }
    }
}

/// What a submission earned in one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupMark {
    /// The group's name.
    pub name: String,
    /// The points.
    pub score: f64,
    /// What the group is worth.
    pub max_score: f64,
    /// How many of its tests passed.
    pub passed: usize,
    /// How many of them ran. Earlier releases did not count them.
    #[serde(default)]
    pub ran: Option<usize>,
    /// Whether its weakest test decides its points.
    #[serde(default)]
    pub needs_all: bool,
    /// The groups that had to pass whole for this one to score, and did not.
    #[serde(default)]
    pub waits_for: Vec<String>,
}

/// One cold run. A skipped test has only its name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestMark {
    /// The test's name.
    pub name: String,
    /// The verdict.
    pub verdict: Option<Verdict>,
    /// CPU time.
    pub cpu_ms: Option<u64>,
    /// Wall-clock time.
    pub wall_ms: Option<u64>,
    /// Peak memory.
    pub memory_kib: Option<u64>,
    /// Why it failed. It can quote the test.
    pub reason: Option<String>,
    /// The teacher's words for a student who fails it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// A stress test of an accepted submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditResult {
    /// How many inputs were tried.
    pub cases: u64,
    /// Whether the format has no other input to try.
    #[serde(default)]
    pub exhausted: bool,
    /// An input on which it is wrong all the same.
    pub failure: Option<Evidence>,
    /// Whether that input is too like a secret test for the student to see.
    #[serde(default)]
    pub secret: bool,
}

impl AuditResult {
    /// Whether it found nothing, on too few inputs for that to say much.
    pub fn is_thin(&self) -> bool {
        self.failure.is_none() && !self.exhausted && self.cases < 100
    }
}

/// A file of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path within the submission.
    pub name: String,
    /// Its text.
    pub text: String,
    /// Whether the text was cut.
    pub truncated: bool,
}
