//! The cache of builds, unpacked packages and the like, which any number of judges may share.
//!
//! ```text
//! v1/entries/KEY/    an entry. It appears whole, by a rename, and never changes
//! v1/judges/ID/      a running judge: its drafts, a file that it keeps locked, and its pins
//! v1/notes/KEY       small facts, such as where a toolchain is
//! v1/gate            locked shared to pin an entry, and exclusively to evict
//! ```
//!
//! A *draft* is an entry that is still being written. A *pin* is an empty file, named by a key,
//! that keeps every judge from evicting that entry. The lock of a judge that is killed goes with
//! it, which frees its pins and drafts for the next eviction.

mod entry;
mod evict;
mod inventory;
mod stamp;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{env, io};

use judge_sandbox::Bytes;
use rustix::fs::StatVfsMountFlags;
use tempfile::TempDir;

use crate::error::RunnerError;
use crate::key::Key;
pub use entry::CacheEntry;
pub(crate) use stamp::FileStamp;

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

/// One judge's access to the cache. Opening it starts no process.
#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    cap: u64,
    own: TempDir,
    _alive: File,
    pins: Mutex<HashMap<Key, usize>>,
    /// A lock for each entry that a thread is filling.
    filling: Mutex<HashMap<Key, Weak<Mutex<()>>>>,
    /// How much more may be stored before the cache is measured again. It starts at 0.
    headroom: Mutex<u64>,
    /// The folder that holds the whole cache when the user's cannot, and what to tell the user.
    fallback: Option<(TempDir, String)>,
}

impl Cache {
    /// `$XDG_CACHE_HOME/judge` or `~/.cache/judge`.
    pub fn user_folder() -> Option<PathBuf> {
        let base = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
            .or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(base.join("judge"))
    }

    /// The cache in `folder` or, if that cannot be used, a temporary one that ends with this judge.
    pub fn open(folder: Option<&Path>, cap: Bytes) -> Result<Arc<Self>, RunnerError> {
        let opened = folder.map_or(Err(io::Error::other("HOME is not set")), |it| {
            Self::open_in(it, cap)
        });
        let cause = match opened {
            Ok(cache) => return Ok(Arc::new(cache)),
            Err(cause) => cause,
        };
        let folder = folder.unwrap_or("~/.cache/judge".as_ref());
        let doing = format!("use the cache in {}", folder.display());
        let warning = format!(
            "cannot {doing} ({cause}), so builds will not be kept; set XDG_CACHE_HOME to a folder \
             that you can write to"
        );
        tracing::debug!("{warning}");
        let temporary = TempDir::with_prefix("judge-cache-").and_then(|folder| {
            let mut cache = Self::open_in(folder.path(), cap)?;
            cache.fallback = Some((folder, warning));
            Ok(Arc::new(cache))
        });
        temporary.map_err(|_| RunnerError::io(doing, cause))
    }

    fn open_in(folder: &Path, cap: Bytes) -> io::Result<Self> {
        let root = folder.join("v1");
        fs::create_dir_all(folder)?;
        for part in [ENTRIES, JUDGES, NOTES] {
            // Entries hold other people's sources.
            let mut private = DirBuilder::new();
            private.recursive(true).mode(0o700);
            private.create(root.join(part))?;
        }
        let root = root.canonicalize()?;
        // A class path is split at colons, and runtimes misread the others.
        let is_awkward = |letter: char| letter == ':' || letter == '\\' || letter.is_control();
        if root.to_str().is_none_or(|name| name.contains(is_awkward)) {
            return Err(io::Error::other(
                "its path holds a colon, a backslash or a byte that is not printable text",
            ));
        }
        if rustix::fs::statvfs(&root)?
            .f_flag
            .contains(StatVfsMountFlags::NOEXEC)
        {
            return Err(io::Error::other("its disk is mounted with noexec"));
        }
        let pin_lock = open_pin_lock(&root)?;
        pin_lock.lock_shared()?;
        let own = TempDir::with_prefix_in("judge-", root.join(JUDGES))?;
        let alive = File::create(own.path().join(ALIVE))?;
        alive.lock()?;
        Ok(Self {
            root,
            cap: cap.get(),
            own,
            _alive: alive,
            pins: Mutex::default(),
            filling: Mutex::default(),
            headroom: Mutex::default(),
            fallback: None,
        })
    }

    /// What to tell the user when a temporary folder stands in for the cache.
    pub(crate) fn warning(&self) -> Option<&str> {
        self.fallback.as_ref().map(|(_, warning)| warning.as_str())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn cap(&self) -> Bytes {
        Bytes::new(self.cap)
    }

    /// Whether a thread of this judge is filling the entry now.
    pub(crate) fn is_being_filled(&self, key: &Key) -> bool {
        let filling = lock(&self.filling);
        filling.get(key).is_some_and(|lock| lock.strong_count() > 0)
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

    fn temporary(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in("draft-", self.own.path())
    }

    /// While the file lives, no judge pins an entry.
    fn stop_pinning(&self) -> io::Result<File> {
        let pin_lock = open_pin_lock(&self.root)?;
        pin_lock.lock().map(|()| pin_lock)
    }
}

/// A lock belongs to an open file, so each use opens it anew.
fn open_pin_lock(root: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).append(true).create(true);
    options.open(root.join("gate"))
}
