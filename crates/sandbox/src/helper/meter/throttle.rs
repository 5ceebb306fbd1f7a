//! Spaces out the measurements whose cost grows with the program, so that they take a small share
//! of one core.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A measurement waits this many times the CPU time that it last took.
const SPACING: u32 = 15;

#[derive(Debug, Default)]
pub(crate) struct Throttle {
    due: Option<Instant>,
}

impl Throttle {
    pub(crate) fn when_due<T>(&mut self, measure: impl FnOnce() -> T) -> Option<T> {
        if self.due.is_some_and(|due| Instant::now() < due) {
            return None;
        }
        let before = own_cpu();
        let measured = measure();
        self.due = Some(Instant::now() + own_cpu().saturating_sub(before) * SPACING);
        Some(measured)
    }
}

fn own_cpu() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime)
        .try_into()
        .unwrap_or_default()
}
