//! The verdicts, which a problem's scores and expectations are written in.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What became of a program on one test, or on a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// The output is right, and came within the limits.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Out of CPU time, or idle for too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Out of memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Too much output.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// A crash, or an exit code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// The source does not build.
    #[serde(rename = "CE")]
    CompileError,
    /// The judge's own failure, which says nothing of the program.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// The verdict in words.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.names().0)
    }
}
