//! What a checker concludes.

use std::fmt;

use crate::InputError;

/// What a checker thinks of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// The output is right.
    Accepted,
    /// The output is wrong.
    Rejected(Rejection),
}

/// Where an output is wrong. It displays as the reason, without the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    line: usize,
    reason: String,
}

impl Rejection {
    pub(crate) fn new(line: usize, reason: String) -> Self {
        Self { line, reason }
    }

    /// The first wrong line of the output, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

/// The test itself is bad, so the output cannot be judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The input breaks the problem's constraints.
    #[error("line {line} of the input is invalid: {0}", line = .0.line())]
    Input(InputError),
    /// The stored answer would be rejected itself.
    #[error("line {line} of the expected answer is wrong: {0}", line = .0.line())]
    Answer(Rejection),
}
