//! Is this output right? By comparison, by a checker of `core`, or by a checker program.

mod checker;
mod compare;
mod protocol;
mod tolerance;

pub(crate) use checker::Checker;
pub use compare::{Comparison, Unit};
pub use protocol::Protocol;
pub use tolerance::Tolerance;

use std::path::PathBuf;

/// How a problem's outputs are checked. `P` is a checker program: its path, and later its build.
#[derive(Clone, Debug)]
pub enum Check<P = PathBuf> {
    /// Against the answer.
    Compare(Comparison),
    /// By a checker of `core`.
    Builtin(&'static judge_core::Checker),
    /// By a program.
    Program(P, Protocol),
}

impl<P> Check<P> {
    /// Whether the answer may be only one of several right outputs.
    pub fn allows_many(&self) -> bool {
        !matches!(self, Self::Compare(_))
    }
}

impl Default for Check {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

/// What a check says of one output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Right,
    Wrong {
        reason: String,
        place: Option<Place>,
    },
    /// The checker failed, so nothing is known of the output.
    Broken(String),
}

/// Where two texts first differ, as a byte offset in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The offset in the answer.
    pub expected: usize,
    /// The offset in the output.
    pub actual: usize,
}
