//! The checkers of problems that have several right answers, by name.

use crate::{CheckError, Judgement, dslr};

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
