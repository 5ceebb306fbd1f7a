//! Keeps the cache under its cap, and clears what dead judges left.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;

use super::{ALIVE, Cache, ENTRIES, JUDGES, inventory};

/// What this judge knows of the cache's size, so that it need not measure it for every build.
#[derive(Debug, Default)]
pub(super) struct Growth {
    /// How much more may be stored before the next sweep. The first entry always causes one.
    headroom: u64,
}

impl Cache {
    pub(super) fn note_growth(&self, bytes: u64) {
        let mut growth = super::lock(&self.growth);
        if let Some(left) = growth.headroom.checked_sub(bytes) {
            growth.headroom = left;
            return;
        }
        // A sweep that fails leaves the cache too large, which is no reason to fail a build.
        let size = self.sweep().unwrap_or(0);
        // Other judges store entries too, so a sweep is due after a share of the cap at the latest.
        let share = self.cap / 16;
        growth.headroom = self.cap.checked_sub(size).unwrap_or(share).min(share);
    }

    /// Removes the entries that were used longest ago and are in no judge's use. Returns the size
    /// that is left.
    fn sweep(&self) -> io::Result<u64> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(ENTRIES))? {
            let entry = entry?;
            let (used, size) = inventory::weigh(&entry.path());
            entries.push((used, size, entry));
        }
        entries.sort_by_key(|(used, ..)| *used);
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        let target = if total > self.cap {
            self.cap - self.cap / 8
        } else {
            total
        };

        // Declared before the gate, so that the slow removal happens after the gate opens again.
        let bin = self.temporary()?;
        let gate = self.gate()?;
        gate.lock()?;
        let mut in_use = HashSet::<OsString>::new();
        for judge in fs::read_dir(self.root.join(JUDGES))? {
            let judge = judge?;
            let alive = File::open(judge.path().join(ALIVE));
            let dead = match alive {
                Ok(file) => file.try_lock().is_ok(),
                Err(error) => error.kind() == io::ErrorKind::NotFound,
            };
            if dead {
                let _ = fs::rename(judge.path(), bin.path().join(judge.file_name()));
            } else if let Ok(pins) = fs::read_dir(judge.path()) {
                in_use.extend(pins.flatten().map(|pin| pin.file_name()));
            }
        }
        for (_, size, entry) in entries {
            if total <= target {
                break;
            }
            let name = entry.file_name();
            if !in_use.contains(&name) && fs::rename(entry.path(), bin.path().join(name)).is_ok() {
                total -= size;
            }
        }
        Ok(total)
    }
}
