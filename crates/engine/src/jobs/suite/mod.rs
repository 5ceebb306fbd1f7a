//! Regenerating a suite, exactly and atomically, and telling when one is stale.

mod agreement;
mod answers;
mod draw;
mod generate;
mod staging;
mod survey;
mod unhardened;

use std::path::PathBuf;

use judge_problem::Fault;

use crate::Error;
use crate::exec::Invalid;

pub(crate) use draw::{MOST_REDRAWS, derive_seed};
pub use generate::{GenOptions, Generated, GeneratedGroup};

/// Why a suite could not be generated. The old one is untouched.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// An input that a person wrote, or that a generator printed, is not one of the problem's.
    #[error("{name} is not a valid input: {reason}")]
    InvalidInput {
        /// The input.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// An example is a check on the reference, so the reference cannot answer it.
    #[error("the example {} has no answer: write its .ans file", .0.display())]
    UnansweredExample(PathBuf),
    /// The validator refuses all that is drawn.
    #[error("no valid input could be drawn; for the last one, {0}")]
    NoValidInput(String),
    /// The reference contradicts an answer that a person wrote.
    #[error("the reference disagrees with {}: {reason}\nMend the one that is wrong.", answer.display())]
    Contradicted {
        /// The person's answer.
        answer: PathBuf,
        /// What the check says of the reference's output.
        reason: String,
    },
    /// The checker failed, or refused the reference's own answer.
    #[error("on {test}, the reference's answer does not pass the check: {reason}")]
    Unchecked {
        /// The test.
        test: String,
        /// What the checker said.
        reason: String,
    },
    /// An accepted submission and the reference disagree.
    #[error("{} should be accepted, but {reason}\nMend it or the reference, or give --skip-submissions.", submission.display())]
    Rejected {
        /// The submission.
        submission: PathBuf,
        /// How it fails.
        reason: String,
    },
    /// A file that `gen` did not write stands where one of its own belongs.
    #[error("{} was not written by `judge gen`, and a generated test needs its name: move it away", .0.display())]
    InTheWay(PathBuf),
    /// A group has nothing to draw from.
    #[error(
        "the group `{0}` has a count, but there is no input.format and no generator to draw from"
    )]
    NoSource(String),
    /// Another `gen` has the problem.
    #[error("another `judge gen` is writing {}", .0.display())]
    Busy(PathBuf),
}

impl SuiteError {
    fn invalid(name: impl ToString, invalid: &Invalid) -> Error {
        let (name, reason) = (name.to_string(), invalid.to_string());
        Self::InvalidInput { name, reason }.into()
    }
}

impl crate::JobError for SuiteError {
    fn fault(&self) -> Fault {
        match self {
            Self::InvalidInput { .. } | Self::Contradicted { .. } | Self::Rejected { .. } => {
                Fault::Unsound
            }
            Self::InTheWay(_) | Self::NoSource(_) | Self::UnansweredExample(_) => Fault::User,
            Self::NoValidInput(_) | Self::Unchecked { .. } | Self::Busy(_) => Fault::Judge,
        }
    }
}
