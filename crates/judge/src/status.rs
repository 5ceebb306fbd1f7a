//! How a command ends. This is the one place where results and errors become exit codes.

use std::process::ExitCode;

use judge_problem::diagnostic::Diagnostic;
use judge_problem::files::FileError;
use judge_problem::{Fault, ProblemError};

/// What a command gives back.
pub(crate) type Result<T = Status, E = Stop> = std::result::Result<T, E>;

/// The exit code, and the `status` of the JSON. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Passed,
    Failed,
    Mistake,
    Undecided,
    Interrupted,
}

impl Status {
    pub(crate) fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }

    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Mistake => 2,
            Self::Undecided => 3,
            Self::Interrupted => 130,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Mistake | Self::Undecided => "error",
            Self::Interrupted => "interrupted",
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status.code())
    }
}

impl From<Fault> for Status {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unsound => Self::Failed,
            Fault::User => Self::Mistake,
            Fault::Judge => Self::Undecided,
            Fault::Interrupted => Self::Interrupted,
        }
    }
}

/// Why a command stopped short of a plain pass or fail.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error(transparent)]
    Engine(#[from] judge_engine::Error),
    /// A message of the command's own, with the status that it stands for.
    #[error("{1}")]
    Said(Status, String),
}

impl Stop {
    pub(crate) fn mistake(message: impl Into<String>) -> Self {
        Self::Said(Status::Mistake, message.into())
    }

    pub(crate) fn undecided(message: impl Into<String>) -> Self {
        Self::Said(Status::Undecided, message.into())
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Engine(error) => error.fault().into(),
            Self::Said(status, _) => *status,
        }
    }
}

macro_rules! stop_from_engine {
    ($($error:ty),*) => {$(
        impl From<$error> for Stop {
            fn from(error: $error) -> Self {
                Self::Engine(error.into())
            }
        }
    )*};
}

stop_from_engine!(Diagnostic, FileError, ProblemError);
