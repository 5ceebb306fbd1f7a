//! How a language widens a problem's limits, and how a runtime's heap is sized from them.

use std::time::Duration;

use judge_sandbox::{Bytes, Limits};
use serde::Deserialize;

use super::Values;

const MIB: u64 = 1 << 20;
/// These keep every sum and product of limits far from overflowing.
const MOST_FACTOR: f64 = 1000.0;
pub(super) const MOST_EXTRA: f64 = 1e6;

/// `{ factor = 2, extra = 1.0 }` as written: a key that is left out keeps its value.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AllowanceSettings {
    factor: Option<f64>,
    extra: Option<f64>,
}

/// A limit becomes `limit × factor + extra`, with `extra` in seconds or MiB.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub(crate) factor: f64,
    pub(crate) extra: f64,
}

impl Allowance {
    pub(super) const NONE: Self = Self {
        factor: 1.0,
        extra: 0.0,
    };

    pub(super) fn with(self, settings: AllowanceSettings) -> Result<Self, String> {
        let factor = settings.factor.unwrap_or(self.factor);
        let extra = settings.extra.unwrap_or(self.extra);
        if !(factor > 0.0 && factor <= MOST_FACTOR) {
            return Err(format!(
                "`factor` must be above 0 and at most {MOST_FACTOR}"
            ));
        }
        if !(0.0..=MOST_EXTRA).contains(&extra) {
            return Err(format!("`extra` must be from 0 to {MOST_EXTRA}"));
        }
        Ok(Self { factor, extra })
    }
}

/// The wall limit gets twice the extra time, so that it stays clear of the CPU limit.
pub(crate) fn widen(base: Limits, time: Allowance, memory: Allowance) -> Limits {
    let seconds = |limit: Duration, extra: f64| {
        Duration::try_from_secs_f64(limit.as_secs_f64() * time.factor + extra)
            .unwrap_or(Duration::MAX)
    };
    let bytes = base.memory.get() as f64 * memory.factor + memory.extra * MIB as f64;
    Limits {
        cpu: seconds(base.cpu, time.extra),
        wall: seconds(base.wall, 2.0 * time.extra),
        memory: Bytes::new(bytes as u64),
        output: base.output,
    }
}

/// Sets the placeholders that size a garbage-collected heap.
///
/// A full heap plus the runtime's own `overhead` stays under `limit`, so the collector runs before
/// the sandbox would stop the program. The young generation is small, because one large array must
/// fit in the rest.
pub(crate) fn size_heap(values: &mut Values, limit: Bytes, overhead: Bytes) {
    // Past 1 TiB a runtime may fail to reserve its heap, and the JVM refuses a stack above 1 GiB.
    let memory = (limit.get() / MIB).min(1 << 20);
    let collector_tables = memory / 64;
    let heap = memory
        .saturating_sub(overhead.get() / MIB + collector_tables)
        .max(8);
    let young = (heap / 16).clamp(2, 64);
    let nursery = (heap / 32).clamp(1, 16);
    let stack = heap.min(1024);
    for (name, value) in [
        ("memory", memory),
        ("heap", heap),
        ("start_heap", (heap / 4).clamp(2 * young, 512)),
        ("young", young),
        ("nursery", nursery),
        // V8 keeps three spaces of the nursery's size.
        ("old", heap - 3 * nursery),
        ("slack", heap / 8),
        ("stack", stack),
        ("stack_kib", stack * 1024),
    ] {
        values.set(name, value.to_string());
    }
}
