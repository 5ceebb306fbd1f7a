//! The references, by name, from input text to output text.

use crate::{InputError, dice, dslr, remote};

/// The reference solution of a bundled problem.
#[derive(Debug)]
pub struct Solver {
    name: &'static str,
    solve: fn(&[u8]) -> Result<Vec<u8>, InputError>,
}

impl Solver {
    /// The name that `reference = { builtin = "…" }` gives in `problem.toml`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The answer to `input`, however it is spaced.
    ///
    /// # Errors
    ///
    /// The input breaks the problem's constraints.
    pub fn solve(&self, input: &[u8]) -> Result<Vec<u8>, InputError> {
        (self.solve)(input)
    }
}

/// Every built-in reference, in order of name.
pub fn solvers() -> &'static [Solver] {
    &[
        Solver {
            name: "dice",
            solve: dice::answer,
        },
        Solver {
            name: "dslr",
            solve: dslr::answer,
        },
        Solver {
            name: "remote",
            solve: remote::answer,
        },
    ]
}
