//! Warm runs: a program's start-up is paid once, and its cases travel in batches.
//!
//! ```text
//! Host ── HostProcess ── batch buffer and socket ── host process ── the program, for each case
//!   └──── Session (cold): each case whose result the host process cannot be sure of
//! ```
//!
//! A *host process* starts once and runs case after case. Its code is in `hosts/`, one for each
//! kind of language. A [`Mode`](crate::Mode) is *sound* for a program while its cases end as cold
//! runs would, and to *demote* a program is to give up a mode that has proved unsound or slow. A
//! warm run must never pass a case that a cold run fails.
//!
//! A host process shares its address space with the program, so nothing that it says is trusted:
//! records are parsed with bounds, and the sandbox enforces the limits.

mod batch;
mod host;
mod host_build;
mod process;
mod program;

pub use host::Host;
pub use program::WarmProgram;
