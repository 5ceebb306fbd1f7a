//! Isolation, limits and accounting for `judge`. Internal: its interface may change in any release.
//!
//! Open a [`Sandbox`] once for a [`SandboxLayout`], then run any number of [`Command`]s in it. What
//! a program did is a [`FinishedRun`]; what went wrong with the sandbox is an [`Error`]; neither is
//! ever reported as the other.
//!
//! # Processes
//!
//! ```text
//! judge ── supervisor ── helper ── program
//!   └────── socket ────────┘
//! ```
//!
//! The *supervisor* is this executable started again (see [`serve_if_helper`]). It creates the
//! namespaces or the scratch folder, forks the helper, and tidies up after it. The *helper* builds
//! the mounts and filters once, then starts, measures, kills and cleans up after one program at a
//! time. It is small and has one thread, so a program inherits nothing of the judge: no memory
//! peak, descriptor, variable or terminal. When the socket closes, which happens however the judge
//! ends, the helper kills what is running and exits.

#![allow(unsafe_code)]

mod budget_clock;
mod cancel;
mod command;
mod confine;
mod connection;
mod error;
mod helper;
mod inherited;
mod isolation;
mod layout;
mod limits;
mod memory;
mod outcome;
mod process;
mod sandbox;
mod transfer;
mod unavailable;
mod wire;

pub use budget_clock::{BudgetClock, Timer};
pub use cancel::Cancel;
pub use command::{Command, Streams};
pub use confine::filter::no_processes_filter;
pub use error::Error;
pub use helper::serve_if_helper;
pub use inherited::{is_ignored, reset_inherited_state};
pub use isolation::Isolation;
pub use layout::SandboxLayout;
pub use limits::{Bytes, Limits, Usage};
pub use memory::{Blob, BlobWriter, SharedMemory, memory_file};
pub use outcome::{Ending, FinishedRun};
pub use process::{Process, Wakeup};
pub use sandbox::{Sandbox, probe};
pub use unavailable::Unavailable;
