//! Measuring a running program from outside, where it has no say.

mod clock;
mod gauge;
mod holdings;
mod procfs;

pub(super) use clock::Clock;
pub(super) use gauge::Gauge;
pub(super) use holdings::Holdings;
