//! Why the engine stopped. It names no job: each has an error type of its own, which travels as [`Error::Job`].

use std::any::Any;

use judge_problem::diagnostic::Diagnostic;
use judge_problem::files::FileError;
use judge_problem::{Fault, ProblemError};
use judge_runner::{Isolation, RunnerError};

use crate::role::ProgramError;

/// The result of anything that the engine does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. A program that fails its tests is a result, never an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The engine could not start.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The problem or another file cannot be read, or lacks a part that the job needs.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// One of the problem's own programs failed.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// A source was refused, or a toolchain or the sandbox failed.
    #[error(transparent)]
    Runner(RunnerError),
    /// A reason that only one job has.
    #[error("{0}")]
    Job(Box<dyn JobError>),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The error type of one job.
pub trait JobError: std::error::Error + Any + Send + Sync {
    /// Whose fault this is.
    fn fault(&self) -> Fault;
}

/// Why the engine could not start.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("the `{isolation}` sandbox does not work here: {cause}\n{remedy}")]
    Isolation {
        isolation: Isolation,
        cause: String,
        remedy: String,
    },
    #[error("there is no place for the build cache: set XDG_CACHE_HOME or HOME")]
    NoCache,
    #[error("cannot start the worker threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    /// Whose fault this is.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Problem(error) => error.fault(),
            Self::Job(error) => error.fault(),
            Self::Runner(RunnerError::Source(_) | RunnerError::NotACall(_)) => Fault::User,
            Self::Setup(_) | Self::Program(_) | Self::Runner(_) => Fault::Judge,
            Self::Interrupted => Fault::Interrupted,
        }
    }

    /// The job's own error, if this is one of the type `E`.
    pub fn of_job<E: JobError>(&self) -> Option<&E> {
        match self {
            Self::Job(error) => (&**error as &dyn Any).downcast_ref(),
            _ => None,
        }
    }
}

impl<E: JobError> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Job(Box::new(error))
    }
}

impl From<Diagnostic> for Error {
    fn from(mistake: Diagnostic) -> Self {
        Self::Problem(mistake.into())
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Problem(error.into())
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
