//! The checkers of problems that have several right answers, by name.

use std::fmt;

use crate::{InputError, dslr};

/// Decides whether an output is right.
#[derive(Debug)]
pub struct Checker {
    name: &'static str,
    check: Check,
}

type Check = fn(input: &[u8], output: &[u8], answer: &[u8]) -> Result<Judgement, CheckError>;

impl Checker {
    /// The name that `check = { builtin = "…" }` gives in `problem.toml`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Judges `output`, which may be any bytes. Line ends, trailing spaces, trailing blank lines
    /// and a leading byte order mark do not matter.
    ///
    /// # Errors
    ///
    /// `input` or `answer` is bad, which is never the fault of the program being judged.
    pub fn check(
        &self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
    ) -> Result<Judgement, CheckError> {
        (self.check)(input, output, answer)
    }
}

/// Every built-in checker, in order of name.
pub fn checkers() -> &'static [Checker] {
    &[Checker {
        name: "dslr",
        check: dslr::check,
    }]
}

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
