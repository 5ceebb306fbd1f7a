//! What a program does on one input, and how it is made to tell.
//!
//! A *traced* build of a program writes a [`Trace`] as it exits. A *site* is one branch or one
//! comparison of the user's own code, and a *probe* is a mark that a run sets as it reaches a line.
//! [`Sites`] says where each of them is.
//!
//! This crate is internal to `judge`: its items may change in any release. It is pure: it opens no
//! file and starts no process.

mod assembly;
mod record;
mod sites;
mod trace;

pub use assembly::Instrumenter;
pub use record::{Record, TRACE_FILE};
pub use sites::{Place, Sites};
pub use trace::{Branch, Comparison, Operands, Trace};
