//! Is this output right? By comparison, by a checker of `core`, or by a checker program.

mod calling;
mod compare;
mod difference;
mod icpc;
mod key;
mod loose;
mod objective;
mod prompts;
mod tolerance;
mod values;
mod worth;

pub use calling::{Calling, Protocol};
pub use compare::{Comparison, Unit};
pub use difference::SoleDifference;
pub use icpc::IcpcRules;
pub use objective::{CostRuling, Objective};
pub use prompts::{Prompted, without_saved_prompts};
pub use tolerance::{Tolerance, decimal};
pub use worth::{Award, Worth};

use std::path::PathBuf;

use judge_runner::Key;

/// How a problem's outputs are checked.
#[derive(Clone, Debug)]
pub enum Check {
    /// Against the answer.
    Compare(Comparison),
    /// By a checker of `core`.
    Builtin(&'static judge_core::Checker),
    /// By a program.
    Program(PathBuf, Calling),
}

impl Check {
    /// A hash of all that bears on a ruling. `program` stands for a checker program.
    pub fn fingerprint(&self, program: impl FnOnce(&PathBuf) -> String) -> String {
        let mut key = Key::stable("check");
        if let Self::Program(checker, _) = self {
            key.add(program(checker));
        }
        key.add(self).finish().to_string()
    }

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
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    /// It earns the whole test.
    Right,
    /// A checker gave points. With less than full marks the output may count as not `right`.
    Scored {
        /// The points, on the test's own scale.
        points: f64,
        /// Whether the output is accepted.
        right: bool,
        /// Why it is not.
        reason: String,
    },
    /// It earns nothing.
    Wrong {
        /// Why, in words.
        reason: String,
        /// Where it first goes wrong, if that is known.
        place: Option<Place>,
    },
    /// The checker failed, so nothing is known of the output.
    Broken(String),
}

impl Ruling {
    /// Whether the output is accepted.
    pub fn is_right(&self) -> bool {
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
