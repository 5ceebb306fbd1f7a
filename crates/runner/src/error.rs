//! Why the runner has no answer.

use std::io;

use crate::SourceError;

/// The runner could not build or run a program. All but [`Self::Source`] are the judge's own
/// failure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunnerError {
    /// The submission cannot be taken.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The runner's [`Cancel`](crate::Cancel) was raised.
    #[error("interrupted")]
    Cancelled,
    /// The language's compiler or interpreter is not installed, or does not start.
    #[error("cannot run {language} programs: {advice}")]
    ToolchainMissing {
        /// The language's name.
        language: String,
        /// What is wrong, and what to install.
        advice: String,
    },
    /// The compiler fails for a reason that is not in the source.
    #[error("the {language} toolchain does not work: {message}")]
    ToolchainBroken {
        /// The language's name.
        language: String,
        /// What was tried, and what the compiler said.
        message: String,
    },
    /// The sandbox failed.
    #[error(transparent)]
    Sandbox(judge_sandbox::Error),
    /// A file of the judge's own could not be read or written.
    #[error("cannot {doing}: {cause}")]
    Io {
        /// What was being done, such as "write to the cache".
        doing: String,
        /// What the system said.
        cause: io::Error,
    },
}

impl RunnerError {
    pub(crate) fn io(doing: impl Into<String>, cause: io::Error) -> Self {
        Self::Io {
            doing: doing.into(),
            cause,
        }
    }
}

impl From<judge_sandbox::Error> for RunnerError {
    fn from(error: judge_sandbox::Error) -> Self {
        match error {
            judge_sandbox::Error::Cancelled => Self::Cancelled,
            other => Self::Sandbox(other),
        }
    }
}
