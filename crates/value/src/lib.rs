//! The values that functions take and return: reading them as JSON or Python literals, writing
//! them, and comparing them.
//!
//! This crate is internal to `judge`: its items may change in any release. It is pure.
//!
//! ```
//! use judge_value::{Call, Equality, Value};
//!
//! let call = Call::parse("rank([3], 3)")?;
//! assert_eq!(call.arguments, Call::parse("[3]\n3\n")?.arguments);
//! let (expected, actual) = (Value::parse("{2, 1.0}")?, Value::parse("{1, 2}")?);
//! assert!(Equality::default().difference(&expected, &actual).is_none());
//! # Ok::<(), judge_value::LiteralError>(())
//! ```

mod call;
mod equality;
mod parse;
mod value;
mod write;

pub use call::{Call, is_function_name};
pub use equality::{Difference, Equality};
pub use parse::LiteralError;
pub use value::{Types, Value};
