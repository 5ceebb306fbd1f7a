//! A language for input formats: generate, validate, shrink and enumerate test inputs.
//!
//! A [`Format`] reads like the Input section of a problem statement, one line for each line of the
//! input. The crate is pure: it opens no file and starts no process.
//!
//! ```
//! use judge_generator::Format;
//!
//! let format = Format::parse("n: 1..2e5; a[n]: -1e9..1e9")?;
//! let input = format.read(b"3  1 -2\r\n3")?;
//! assert_eq!(format.write(&input), b"3\n1 -2 3\n");
//!
//! let error = format.validate(b"0\n\n").unwrap_err();
//! assert_eq!(error.to_string(), "n = 0 is below its lower bound 1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod backtrack;
mod boundary;
mod coverage;
mod draw;
mod edit;
mod enumerate;
mod env;
mod error;
mod format;
mod graph;
mod input;
mod lookahead;
mod read;
mod sampler;
mod search;
mod shrink;
mod write;

use judge_syntax::{domain, interrupt, prime, syntax};

pub use arguments::Signature;
pub use coverage::{Coverage, Goal};
pub use edit::{Editor, Slot, SlotKind};
pub use enumerate::{EnumerateError, Enumerator};
pub use error::{GenerateError, InputError};
pub use format::Format;
pub use input::{Extent, Input};
pub use judge_syntax::FormatError;
pub use sampler::{Group, Sampler};
pub use shrink::Trial;
