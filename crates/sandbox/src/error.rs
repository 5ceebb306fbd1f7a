//! Failures of the sandbox itself.

use std::io;
use std::path::PathBuf;

use crate::Unavailable;

/// The sandbox could not do its work. This is never a program's doing, and never a verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Cancel`](crate::Cancel) flag was raised.
    #[error("the run was cancelled")]
    Cancelled,
    /// This machine does not offer the level of isolation.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// A command is already running in this sandbox.
    #[error("the sandbox is already running a program")]
    Busy,
    /// The executable is missing, not shown in the layout, or not executable.
    #[error("cannot start {} in the sandbox: {source}", program.display())]
    Start {
        /// The executable.
        program: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The layout or the command cannot be used as given.
    #[error("{0}")]
    Invalid(String),
    /// The helper failed or is gone.
    #[error("the sandbox failed: {0}")]
    Failed(String),
    /// A system call failed in the judge.
    #[error("the sandbox cannot {action}: {source}")]
    Io {
        /// What was being done.
        action: &'static str,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn io(action: &'static str) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { action, source }
    }
}
