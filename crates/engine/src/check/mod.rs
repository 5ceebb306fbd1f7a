//! Is this output right? By comparison, by a checker of `core`, or by a checker program.

mod checker;
mod compare;
mod icpc;
mod protocol;
mod tolerance;
mod worth;

pub(crate) use checker::Checker;
pub use compare::{Comparison, Unit};
pub use icpc::IcpcRules;
pub(crate) use protocol::FEEDBACK;
pub use protocol::{Calling, Protocol};
pub use tolerance::Tolerance;
pub(crate) use worth::Worth;

use std::path::PathBuf;

/// How a problem's outputs are checked. `P` is a checker program: its path, and later its build.
#[derive(Clone, Debug)]
pub enum Check<P = PathBuf> {
    /// Against the answer.
    Compare(Comparison),
    /// By a checker of `core`.
    Builtin(&'static judge_core::Checker),
    /// By a program.
    Program(P, Calling),
}

impl<P> Check<P> {
    /// All that bears on a ruling, as text to hash. `program` stands for a checker program.
    pub(crate) fn fingerprint(&self, program: impl FnOnce(&P) -> String) -> String {
        match self {
            Self::Compare(comparison) => format!("{comparison:?}"),
            Self::Builtin(checker) => checker.name().to_owned(),
            Self::Program(checker, calling) => format!("{} {calling:?}", program(checker)),
        }
    }

    /// Whether the answer may be only one of several right outputs.
    pub(crate) fn allows_many(&self) -> bool {
        !matches!(self, Self::Compare(_))
    }
}

impl Default for Check {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

/// What a check says of one output.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ruling {
    Right,
    /// A checker gave points. With less than full marks the output may count as not `right`.
    Scored {
        points: f64,
        right: bool,
        reason: String,
    },
    Wrong {
        reason: String,
        place: Option<Place>,
    },
    /// The checker failed, so nothing is known of the output.
    Broken(String),
}

impl Ruling {
    pub(crate) fn is_right(&self) -> bool {
        matches!(self, Self::Right | Self::Scored { right: true, .. })
    }
}

/// Where two texts first differ, as a byte offset in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The offset in the answer.
    pub expected: usize,
    /// The offset in the output.
    pub actual: usize,
}
