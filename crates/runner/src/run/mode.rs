//! The ways to start a program for a case.

use std::fmt;

use serde::Serialize;

/// How a program is started for each case, from the slowest way to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A new process image.
    Cold,
    /// A copy of a process that has already started.
    Fork,
    /// One process, put back as it was.
    Reset,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Cold => "cold",
            Self::Fork => "fork",
            Self::Reset => "reset",
        })
    }
}
