//! Spacing for measurements whose cost grows with the program.

use std::time::{Duration, Instant};

/// A measurement waits this many times as long as it last took.
const SPACING: u32 = 15;

/// On a busy machine the time that it took may have been mostly waiting.
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

#[derive(Debug, Default)]
pub(crate) struct Pacer {
    due: Option<Instant>,
}

impl Pacer {
    pub(crate) fn when_due<T>(&mut self, measure: impl FnOnce() -> T) -> Option<T> {
        let began = Instant::now();
        if self.due.is_some_and(|due| began < due) {
            return None;
        }
        let measured = measure();
        self.due = Some(Instant::now() + (began.elapsed() * SPACING).min(LONGEST_PAUSE));
        Some(measured)
    }
}
