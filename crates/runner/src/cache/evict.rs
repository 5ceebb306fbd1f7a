//! Keeps the cache under its cap, and clears what dead judges left.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;

use super::{ALIVE, Cache, ENTRIES, JUDGES, inventory};

impl Cache {
    /// Evicts if that is due. Measuring the cache for every entry would be slow.
    pub(super) fn note_growth(&self, bytes: u64) {
        let mut headroom = super::lock(&self.headroom);
        if let Some(left) = headroom.checked_sub(bytes) {
            *headroom = left;
            return;
        }
        // A failure leaves the cache too large, which is no reason to fail a build.
        let size = self.evict().unwrap_or(0);
        // Other judges store entries too, so it is due after a share of the cap at the latest.
        let share = self.cap / 16;
        *headroom = self.cap.checked_sub(size).unwrap_or(share).min(share);
    }

    /// Removes the entries that were used longest ago and are not pinned. Returns the size that is
    /// left.
    fn evict(&self) -> io::Result<u64> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.root.join(ENTRIES))? {
            let entry = entry?;
            let (used, size) = inventory::last_use_and_size(&entry.path());
            entries.push((used, size, entry));
        }
        entries.sort_by_key(|(used, ..)| *used);
        // No eviction makes room for an entry that is larger than the cap, such as a huge package.
        // So it pushes out no other, and goes once it is no longer pinned.
        let counted = |size: u64| if size > self.cap { 0 } else { size };
        let mut total: u64 = entries.iter().map(|(_, size, _)| counted(*size)).sum();
        let target = if total > self.cap {
            self.cap - self.cap / 8
        } else {
            total
        };

        // Declared before the lock, so that the slow removal happens after it is released.
        let trash = self.temporary()?;
        let _no_pinning = self.stop_pinning()?;
        let mut pinned = HashSet::<OsString>::new();
        for judge in fs::read_dir(self.root.join(JUDGES))? {
            let judge = judge?;
            let alive = File::open(judge.path().join(ALIVE));
            let dead = match alive {
                Ok(file) => file.try_lock().is_ok(),
                Err(error) => error.kind() == io::ErrorKind::NotFound,
            };
            if dead {
                let _ = fs::rename(judge.path(), trash.path().join(judge.file_name()));
            } else if let Ok(pins) = fs::read_dir(judge.path()) {
                pinned.extend(pins.flatten().map(|pin| pin.file_name()));
            }
        }
        for (_, size, entry) in entries {
            let name = entry.file_name();
            if (total > target || size > self.cap)
                && !pinned.contains(&name)
                && fs::rename(entry.path(), trash.path().join(&name)).is_ok()
            {
                let reason = "the cache is past its cap, and this entry is the oldest or too large";
                tracing::debug!(key = %name.display(), size, cap = self.cap, reason, "cache eviction");
                total -= counted(size);
            }
        }
        Ok(total)
    }
}
