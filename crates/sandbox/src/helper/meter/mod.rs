//! Measuring a running program from outside, where it has no say.

mod clock;
mod hidden_memory;
mod memory;
mod procfs;
mod throttle;
mod waiting;

pub(super) use clock::Clock;
pub(super) use hidden_memory::HiddenMemory;
pub(super) use memory::MemoryMeter;
pub(super) use procfs::has_proc;
pub(super) use throttle::Throttle;
pub(super) use waiting::is_waiting;
