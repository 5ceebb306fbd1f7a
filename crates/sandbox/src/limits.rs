//! What a run may use, and what it used.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An amount of memory or of file content.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Bytes(u64);

impl Bytes {
    /// That many bytes.
    pub const fn new(bytes: u64) -> Self {
        Self(bytes)
    }

    /// That many KiB, or the largest amount if it does not fit.
    pub const fn kib(kib: u64) -> Self {
        Self(kib.saturating_mul(1 << 10))
    }

    /// That many MiB, or the largest amount if it does not fit.
    pub const fn mib(mib: u64) -> Self {
        Self(mib.saturating_mul(1 << 20))
    }

    /// The number of bytes.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The sum, or the largest amount if it does not fit.
    #[must_use]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// The difference, or zero if `other` is larger.
    #[must_use]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
        let text = match units.into_iter().find(|&(_, size)| self.0 >= size) {
            Some((unit, size)) if self.0.is_multiple_of(size) => {
                format!("{} {unit}", self.0 / size)
            }
            Some((unit, size)) => format!("{:.1} {unit}", self.0 as f64 / size as f64),
            None => format!("{} B", self.0),
        };
        f.pad(&text)
    }
}

/// The limits of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, user and system, of all threads and processes.
    pub cpu: Duration,
    /// Elapsed time, less the time spent waiting for a free core.
    pub wall: Duration,
    /// Real memory, the scratch folder included. The stack may use all of it.
    pub memory: Bytes,
    /// The size of standard output, and of standard error.
    pub output: Bytes,
}

/// What one run used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// CPU time, user and system, of all threads and processes.
    pub cpu: Duration,
    /// Elapsed time.
    pub wall: Duration,
    /// Peak memory.
    pub memory: Bytes,
}

#[cfg(test)]
mod tests {
    use super::Bytes;

    #[test]
    fn amounts_print_in_the_largest_unit() {
        let amounts = [0, 1023, 1024, 1536, 256 << 20, 2 << 30].map(|n| Bytes::new(n).to_string());
        assert_eq!(
            amounts,
            ["0 B", "1023 B", "1 KiB", "1.5 KiB", "256 MiB", "2 GiB"]
        );
        assert_eq!(Bytes::mib(u64::MAX).get(), u64::MAX);
    }
}
