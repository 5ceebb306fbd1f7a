//! The union of the modules' errors, and whose fault each one is.

use judge_runner::RunnerError;

use crate::diagnostic::Diagnostic;
use crate::engine::SetupError;
use crate::files::FileError;
use crate::grading::GradeError;
use crate::problem::ProblemError;
use crate::program::ProgramError;
use crate::stress::StressError;
use crate::suite::SuiteError;

/// The result of anything that the engine does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. A program that fails its tests is a result, never an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A mistake at a known place in a file or an argument.
    #[error(transparent)]
    Mistake(#[from] Diagnostic),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The engine could not start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The problem cannot be found, or lacks a part that the job needs.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// One of the problem's own programs failed.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// A stress test could not go on.
    #[error(transparent)]
    Stress(#[from] StressError),
    /// A suite could not be generated.
    #[error(transparent)]
    Suite(#[from] SuiteError),
    /// A class could not be graded.
    #[error(transparent)]
    Grade(#[from] GradeError),
    /// A source was refused, or a toolchain or the sandbox failed.
    #[error(transparent)]
    Runner(RunnerError),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// Whose fault an [`Error`] is. The exit code follows from this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An input is invalid, or a suite is unsound.
    Unsound,
    /// A mistake in the arguments or in a file that configures the run.
    User,
    /// The judge could not decide.
    Judge,
    /// The user asked to stop.
    Interrupted,
}

impl Error {
    /// Whose fault this is.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Mistake(_) | Self::Problem(_) | Self::Runner(RunnerError::Source(_)) => {
                Fault::User
            }
            Self::Grade(_) => Fault::User,
            Self::File(error) => error.fault(),
            Self::Stress(error) => error.fault(),
            Self::Suite(error) => error.fault(),
            Self::Setup(_) | Self::Program(_) | Self::Runner(_) => Fault::Judge,
            Self::Interrupted => Fault::Interrupted,
        }
    }
}

impl From<RunnerError> for Error {
    fn from(error: RunnerError) -> Self {
        match error {
            RunnerError::Cancelled => Self::Interrupted,
            other => Self::Runner(other),
        }
    }
}
