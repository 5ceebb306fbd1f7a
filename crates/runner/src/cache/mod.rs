//! The build cache, which any number of judges may share.
//!
//! ```text
//! v1/entries/KEY/    what one build made. It appears whole, by a rename, and never changes
//! v1/judges/ID/      a running judge: its drafts, a file that it keeps locked, and its pins
//! v1/notes/KEY       small facts, such as where a toolchain is
//! v1/gate            locked shared to pin an entry, and alone to evict
//! ```
//!
//! The lock of a judge that is killed goes with it, which frees its pins and drafts for the next
//! sweep.

mod evict;
mod inventory;
mod key;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use judge_sandbox::Bytes;
use tempfile::TempDir;

use crate::RunnerError;
pub(crate) use key::{Key, KeyBuilder, Stamp};

/// The size that the cache is kept under unless the user says otherwise.
pub const DEFAULT_CACHE_CAP: Bytes = Bytes::mib(2048);

const ENTRIES: &str = "entries";
const JUDGES: &str = "judges";
const NOTES: &str = "notes";
const ALIVE: &str = "alive";

/// Locks a mutex whose data stays sound even if a holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug)]
pub(crate) struct Cache {
    root: PathBuf,
    cap: u64,
    own: TempDir,
    _alive: File,
    pins: Mutex<HashMap<Key, usize>>,
    turns: Mutex<HashMap<Key, Weak<Mutex<()>>>>,
    growth: Mutex<evict::Growth>,
    /// Holds the whole cache when the user's folder cannot.
    stand_in: Option<TempDir>,
}

impl Cache {
    pub(crate) fn open(folder: &Path, cap: Bytes) -> io::Result<Self> {
        let root = folder.join("v1");
        fs::create_dir_all(folder)?;
        for part in [ENTRIES, JUDGES, NOTES] {
            // Entries hold other people's sources.
            let mut private = DirBuilder::new();
            private
                .recursive(true)
                .mode(0o700)
                .create(root.join(part))?;
        }
        let root = root.canonicalize()?;
        let gate = open_gate(&root)?;
        gate.lock_shared()?;
        let own = tempfile::Builder::new()
            .prefix("judge-")
            .tempdir_in(root.join(JUDGES))?;
        let alive = File::create(own.path().join(ALIVE))?;
        alive.lock()?;
        Ok(Self {
            root,
            cap: cap.get(),
            own,
            _alive: alive,
            pins: Mutex::default(),
            turns: Mutex::default(),
            growth: Mutex::default(),
            stand_in: None,
        })
    }

    /// A cache that ends with this judge.
    pub(crate) fn open_temporary(cap: Bytes) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("judge-cache-").tempdir()?;
        let mut cache = Self::open(folder.path(), cap)?;
        cache.stand_in = Some(folder);
        Ok(cache)
    }

    /// The entry with this key, if it is there and whole.
    pub(crate) fn get(self: &Arc<Self>, key: &Key) -> Result<Option<Entry>, RunnerError> {
        let entry = self.pin(key).map_err(|cause| self.failure(cause))?;
        Ok(inventory::check(entry.path()).then_some(entry))
    }

    /// The entry with this key, made by `make` in an empty folder if need be. Threads that want the
    /// same entry wait for the first. When `make` gives the inner error, nothing is stored.
    pub(crate) fn obtain<E>(
        self: &Arc<Self>,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<Result<(), E>, RunnerError>,
    ) -> Result<Result<Entry, E>, RunnerError> {
        let turn = self.turn(key);
        let _turn = lock(&turn);
        if let Some(entry) = self.get(key)? {
            return Ok(Ok(entry));
        }
        let draft = self.draft()?;
        if let Err(refusal) = make(draft.path())? {
            return Ok(Err(refusal));
        }
        let entry = self.store(key, draft.path());
        entry.map(Ok).map_err(|cause| self.failure(cause))
    }

    /// Whether a thread of this judge is making the entry now.
    pub(crate) fn is_in_hand(&self, key: &Key) -> bool {
        let turns = lock(&self.turns);
        turns.get(key).is_some_and(|turn| turn.strong_count() > 0)
    }

    /// Whether an entry of this size would last long enough to be of use.
    pub(crate) fn has_room_for(&self, size: Bytes) -> bool {
        size.get() <= self.cap
    }

    /// An empty folder on the cache's file system, removed when dropped or after this judge's
    /// death.
    pub(crate) fn draft(&self) -> Result<TempDir, RunnerError> {
        self.temporary().map_err(|cause| self.failure(cause))
    }

    pub(crate) fn read_note(&self, key: &Key) -> Option<Vec<u8>> {
        fs::read(self.root.join(NOTES).join(key.as_str())).ok()
    }

    /// A note only saves time, so one that cannot be written is dropped.
    pub(crate) fn write_note(&self, key: &Key, note: &[u8]) {
        let _ = self.temporary().and_then(|folder| {
            let draft = folder.path().join(key.as_str());
            fs::write(&draft, note)?;
            fs::rename(draft, self.root.join(NOTES).join(key.as_str()))
        });
    }

    pub(crate) fn failure(&self, cause: io::Error) -> RunnerError {
        RunnerError::io(format!("use the cache in {}", self.root.display()), cause)
    }

    fn store(self: &Arc<Self>, key: &Key, draft: &Path) -> io::Result<Entry> {
        let size = inventory::write(draft)?;
        let entry = self.pin(key)?;
        if fs::rename(draft, entry.path()).is_err() {
            // Another judge was quicker, or what is there is damaged.
            let bin = self.temporary()?;
            let gate = self.gate()?;
            gate.lock()?;
            if !inventory::check(entry.path()) {
                let _ = fs::rename(entry.path(), bin.path().join(key.as_str()));
                fs::rename(draft, entry.path())?;
            }
        }
        self.note_growth(size);
        Ok(entry)
    }

    fn pin(self: &Arc<Self>, key: &Key) -> io::Result<Entry> {
        let mut pins = lock(&self.pins);
        if !pins.contains_key(key) {
            let gate = self.gate()?;
            gate.lock_shared()?;
            File::create(self.own.path().join(key.as_str()))?;
        }
        *pins.entry(key.clone()).or_default() += 1;
        Ok(Entry(Arc::new(Pin {
            cache: Arc::clone(self),
            key: key.clone(),
            path: self.root.join(ENTRIES).join(key.as_str()),
        })))
    }

    fn turn(&self, key: &Key) -> Arc<Mutex<()>> {
        let mut turns = lock(&self.turns);
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(key).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(key.clone(), Arc::downgrade(&turn));
        turn
    }

    fn temporary(&self) -> io::Result<TempDir> {
        tempfile::Builder::new()
            .prefix("draft-")
            .tempdir_in(self.own.path())
    }

    fn gate(&self) -> io::Result<File> {
        open_gate(&self.root)
    }
}

/// A lock belongs to an open file, so each use opens the gate anew.
fn open_gate(root: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).append(true).create(true);
    options.open(root.join("gate"))
}

/// A folder in the cache that no judge evicts while a clone of this lives.
#[derive(Clone, Debug)]
pub(crate) struct Entry(Arc<Pin>);

impl Entry {
    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    pub(crate) fn key(&self) -> &Key {
        &self.0.key
    }
}

#[derive(Debug)]
struct Pin {
    cache: Arc<Cache>,
    key: Key,
    path: PathBuf,
}

impl Drop for Pin {
    fn drop(&mut self) {
        let mut pins = lock(&self.cache.pins);
        let Some(count) = pins.get_mut(&self.key) else {
            return;
        };
        *count -= 1;
        if *count == 0 {
            pins.remove(&self.key);
            // A pin that stays only keeps its entry until this judge ends.
            let _ = fs::remove_file(self.cache.own.path().join(self.key.as_str()));
        }
    }
}
