//! Numbers and amounts, as people read them.

use std::time::Duration;

use judge_engine::runner::Bytes;

/// `12,345`.
pub(crate) fn number(value: impl TryInto<u128>) -> String {
    let digits = value.try_into().unwrap_or(0).to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// `1 test`, `2 tests`.
pub(crate) fn count(value: impl TryInto<u128>, noun: &str) -> String {
    match value.try_into().unwrap_or(0) {
        1 => format!("1 {noun}"),
        value => format!("{} {noun}s", number(value)),
    }
}

/// `0.4 ms`, `35 ms`, `1.25 s`.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs_f64() * 1e3 {
        millis @ ..9.95 => format!("{millis:.1} ms"),
        millis @ ..999.5 => format!("{millis:.0} ms"),
        millis => format!("{:.2} s", millis / 1e3),
    }
}

/// `1.2 MiB`.
pub(crate) fn memory(bytes: Bytes) -> String {
    format!("{:.1} MiB", bytes.get() as f64 / 1_048_576.0)
}

/// The first few of `items`, and how many more there are.
pub(crate) fn some_of(items: &[String], most: usize) -> String {
    let shown = items[..most.min(items.len())].join("; ");
    match items.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown}; and {more} more"),
    }
}
