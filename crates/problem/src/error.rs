//! What can be wrong with a problem as a whole.

use std::path::PathBuf;

use judge_runner::RunnerError;

use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::files::FileError;

pub(crate) type Result<T, E = ProblemError> = std::result::Result<T, E>;

/// A problem that cannot be found or read, or that lacks a part that the job needs.
#[derive(Debug, thiserror::Error)]
pub enum ProblemError {
    /// A mistake at a known place in a file or an argument.
    #[error(transparent)]
    Mistake(#[from] Diagnostic),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The cache, which holds what is made from a package, cannot be used.
    #[error(transparent)]
    Cache(#[from] RunnerError),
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
    /// Several problems' names start alike.
    #[error("`{start}` could mean {}: give -p with more of the name", problems.join(" or "))]
    AmbiguousStart {
        /// What they start with.
        start: String,
        /// Their folders.
        problems: Vec<String>,
    },
    /// An archive or a folder holds several problems, and none was chosen.
    #[error("{} holds several problems: give {choices}", path.display())]
    Several {
        /// The archive or the folder.
        path: PathBuf,
        /// The flag that chooses each.
        choices: String,
    },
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
    /// Nothing makes inputs.
    #[error(
        "nothing makes inputs: give --format TEXT or --generator FILE, or write input.format in the problem's folder; a format is inferred if -p names tests or a statement"
    )]
    NoInputs,
    /// An input alone is not a whole test.
    #[error(
        "this problem's tests give the solution arguments or files, which judge cannot generate"
    )]
    SideInputs,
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
    /// Results from before and after a change would be those of no one suite.
    #[error("{0} was changed during this run, so nothing is decided: run it again")]
    Changed(String),
    /// A package needs something that we cannot do.
    #[error("{package} cannot be judged: judge lacks {feature}")]
    Unsupported {
        /// The package's name.
        package: String,
        /// What it needs.
        feature: String,
    },
    /// A package breaks the rules of its own format.
    #[error("{package} cannot be read: {fault}")]
    Malformed {
        /// The package's name.
        package: String,
        /// What is wrong.
        fault: String,
    },
    /// The job is for our own problems only.
    #[error("{0} is a package, whose tests are its own: there is no suite to generate")]
    Packaged(String),
    /// The job writes into the problem.
    #[error("nothing can be saved in {}: unpack it, and give its folder", .0.display())]
    Archived(PathBuf),
    /// The problem says that it is interactive, and no more.
    #[error(
        "this problem is interactive: give --interactor FILE, or set `interactor` in problem.toml"
    )]
    NoInteractor,
    /// A pack for students would give a secret away, or would not give the teacher's verdicts.
    #[error("there can be no pack of {problem} for students: {reason}")]
    Unpackable {
        /// The problem's name.
        problem: String,
        /// Why not, and what to do.
        reason: String,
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

impl ProblemError {
    /// Whose fault this is.
    pub fn fault(&self) -> Fault {
        match self {
            Self::File(error) => error.fault(),
            Self::Cache(_) | Self::Changed(_) => Fault::Judge,
            _ => Fault::User,
        }
    }
}
