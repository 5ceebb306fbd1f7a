//! Measuring a running program from outside, where it has no say.

mod clock;
mod gauge;
mod holdings;
mod pacer;
mod procfs;

pub(super) use clock::Clock;
pub(super) use gauge::Gauge;
pub(super) use holdings::Holdings;
pub(super) use pacer::Pacer;
pub(super) use procfs::has_proc;
