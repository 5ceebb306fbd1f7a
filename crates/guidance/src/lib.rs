//! Choosing the next inputs of a search from what earlier ones made the programs do (internal).
//!
//! The crate is pure: it opens no file, starts no process and reads no clock.

mod observation;

pub use observation::{Comparison, Observation, Operands, Trace};
