//! A problem: its limits, its programs, its format and its tests.

mod folder;
mod format;
mod group;
mod locate;
mod manifest;
mod test_set;

use std::path::{Path, PathBuf};

use judge_runner::Limits;

pub use format::InputFormat;
pub use group::{FixedInput, Group, Scoring};
pub(crate) use test_set::{REGRESSION, SAMPLE, SECRET, find_tests};
pub use test_set::{ScoredGroup, Test, TestSet};

use crate::check::Check;
use crate::config::{LimitSettings, Workspace};
use crate::program::{GeneratorProgram, Reference, Validator};

/// Everything that is known of a problem before any program runs. The flags of a command are laid
/// over it by changing its fields.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its folder.
    pub name: String,
    /// Its title, for people.
    pub title: String,
    /// Its folder. A problem given by flags alone has none.
    pub folder: Option<PathBuf>,
    /// Its limits, before a language's allowance.
    pub limits: LimitSettings,
    /// How outputs are checked.
    pub check: Check,
    /// What gives the right answers.
    pub reference: Option<Reference>,
    /// What its inputs look like.
    pub format: Option<InputFormat>,
    /// What rules on inputs beyond the format.
    pub validator: Option<Validator>,
    /// What makes inputs in place of the format.
    pub generator: Option<GeneratorProgram>,
    /// Files that are built with each submission and with the reference.
    pub supplied: Vec<PathBuf>,
    /// Its test groups, in test order.
    pub groups: Vec<Group>,
}

/// A problem that cannot be found, or that lacks a part that the job needs.
#[derive(Debug, thiserror::Error)]
pub enum ProblemError {
    /// Nothing goes by this name.
    #[error("there is no problem `{name}`: {help}")]
    Unknown {
        /// What was asked for.
        name: String,
        /// What there is.
        help: String,
    },
    /// Two problems go by this alias.
    #[error("`{0}` names both {1} and {2}: give the folder")]
    Ambiguous(String, String, String),
    /// No problem was named, and none is implied.
    #[error("which problem? Give -p with its name or folder, or run judge inside its folder")]
    Unnamed,
    /// The job needs right answers.
    #[error("there is no reference: give --reference FILE, or set `reference` in problem.toml")]
    NoReference,
    /// The job needs to make or read inputs.
    #[error(
        "there is no input format: give --format TEXT, or write input.format in the problem's folder"
    )]
    NoFormat,
    /// The job needs a place to keep files.
    #[error("this needs a problem's folder: give -p")]
    NoFolder,
    /// There is nothing to run.
    #[error("{0} has no tests: add x.in with x.ans, or run `judge gen`")]
    NoTests(String),
    /// An input has no answer.
    #[error("{} has no answer: put a .ans file beside it, or run `judge gen`", .0.display())]
    NoAnswer(PathBuf),
    /// Marks on part of a suite would be wrong marks.
    #[error("the suite of {problem} is not whole: {missing}; run `judge gen`")]
    Incomplete {
        /// The problem's name.
        problem: String,
        /// What is missing.
        missing: String,
    },
    /// `--only` matches nothing.
    #[error("no test is named `{name}`: {help}")]
    UnknownTest {
        /// What was asked for.
        name: String,
        /// What there is.
        help: String,
    },
}

impl Problem {
    /// A problem with no folder, for the flags to fill in.
    pub fn blank(workspace: &Workspace) -> Self {
        Self {
            name: String::new(),
            title: String::new(),
            folder: None,
            limits: workspace.limits,
            check: Check::default(),
            reference: None,
            format: None,
            validator: None,
            generator: None,
            supplied: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// The base limits.
    pub fn limits(&self) -> Limits {
        self.limits.resolve()
    }

    /// The reference, for a job that needs one.
    pub fn require_reference(&self) -> Result<&Reference, ProblemError> {
        self.reference.as_ref().ok_or(ProblemError::NoReference)
    }

    /// The format, for a job that needs one.
    pub fn require_format(&self) -> Result<&InputFormat, ProblemError> {
        self.format.as_ref().ok_or(ProblemError::NoFormat)
    }

    /// The folder, for a job that needs one.
    pub fn require_folder(&self) -> Result<&Path, ProblemError> {
        self.folder.as_deref().ok_or(ProblemError::NoFolder)
    }
}
