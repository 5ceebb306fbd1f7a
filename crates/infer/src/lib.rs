//! From example inputs and a statement to the text of a format.
//!
//! The crate is pure and deterministic. A format that it returns parses, can be drawn, and accepts
//! every input that is not named as left out.
//!
//! ```
//! use judge_infer::{Input, infer};
//!
//! let tests = ["1\n7\n", "3\n10 2 5\n", "5\n1 9 4 4 8\n"];
//! let inputs = tests.map(|text| Input { name: text, bytes: text.as_bytes() });
//! let inference = infer(&inputs, None)?;
//! assert!(inference.format.contains("a[n]: 1..10"));
//! # Ok::<(), judge_infer::InferError>(())
//! ```

mod calls;
mod describe;
mod example;
mod expr;
mod finish;
mod fit;
mod inputs;
mod model;
mod print;
mod search;
mod statement;

pub use statement::{Sample, has_stated_shape, samples};

pub use calls::infer_calls;
pub use inputs::has_same_shape;

/// An example of a problem's input.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What warnings call it.
    pub name: &'a str,
    /// As it was saved.
    pub bytes: &'a [u8],
}

/// A format that nobody wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inference {
    /// Its text, with a comment on each guess.
    pub format: String,
    /// The inputs that it need not accept, in the order given. A warning names them too.
    pub left_out: Vec<LeftOut>,
    /// All that the user should be told.
    pub warnings: Vec<Warning>,
}

/// An input that is cut, malformed or unlike the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// The input's name.
    pub name: String,
    /// What is wrong with it.
    pub reason: String,
}

/// Something that was skipped or is in doubt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// A word for scripts: `left-out`, `spacing`, `free-text` and so on.
    pub kind: &'static str,
    /// A sentence for people.
    pub message: String,
}

/// Why there is no format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InferError {
    /// There was no input, or each was empty or cut.
    #[error("there is no whole input to infer a format from")]
    NoInput,
    /// There was no input, and the statement does not tell enough by itself.
    #[error("the statement shows no example, and its description of the input was not understood")]
    Statement,
    /// The inputs cannot be described, for this reason.
    #[error("no format describes these inputs: {0}")]
    NoFormat(String),
}

/// Infers the format of these inputs. What the statement says comes first, if there is one.
///
/// # Errors
/// When there is nothing to go on, or the inputs are not text that a format can describe.
pub fn infer(inputs: &[Input], statement: Option<&str>) -> Result<Inference, InferError> {
    match statement {
        Some(statement) => statement::infer(statement, inputs),
        None => inputs::infer(inputs),
    }
}
