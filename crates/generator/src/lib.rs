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

mod backtrack;
mod boundary;
mod coverage;
mod domain;
mod draw;
mod edit;
mod enumerate;
mod env;
mod error;
mod format;
mod graph;
mod input;
mod interrupt;
mod lookahead;
mod parse;
mod prime;
mod read;
mod resolve;
mod sampler;
mod search;
mod shrink;
mod syntax;
mod write;

pub use coverage::{Coverage, Goal};
pub use enumerate::{EnumerateError, Enumerator};
pub use error::{FormatError, GenerateError, InputError};
pub use format::Format;
pub use input::{Extent, Input};
pub use sampler::{Group, Sampler};
pub use shrink::Trial;
