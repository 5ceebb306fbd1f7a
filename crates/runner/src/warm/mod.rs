//! Warm runs: a program's start-up is paid once, and its cases travel in batches.
//!
//! ```text
//! Host ── Resident ── board and bell ── host process ── the program, once for each case
//!   └──── Session (cold): whatever the host process cannot vouch for
//! ```
//!
//! The host processes are in `hosts/`, one for each kind of language. Each shares its address space
//! with the program, so nothing that it says is trusted: records are parsed with bounds, and the
//! sandbox enforces the limits. A host that is in doubt about a case says so, and the case runs cold.

mod board;
mod host;
mod launch;
mod resident;
mod warmed;

pub use host::Host;
pub use warmed::{Mode, Warmed};
