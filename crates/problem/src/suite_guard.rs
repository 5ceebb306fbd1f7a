//! Lets a run see one suite from start to end.
//!
//! Whoever reads or adds tests shares a lock on the problem's `data` folder, and `gen` waits to have
//! it alone before it puts a new suite in place. An editor or git knows nothing of that lock, so a
//! test also remembers its files as they were listed, and a changed one is an error. Where a file
//! system has no locks, that check is all there is.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{ProblemError, Result};

/// A hold on the suite of one problem, which lasts until its last clone is dropped.
#[derive(Clone, Debug, Default)]
pub struct SuiteGuard {
    _data: Option<Arc<File>>,
}

impl SuiteGuard {
    /// Keeps `gen` from replacing the suite in a problem's folder. It waits only for a replacement
    /// that is under way.
    pub fn shared(folder: &Path) -> Self {
        let data = File::open(folder.join("data")).ok();
        let _data = data.filter(|data| data.lock_shared().is_ok()).map(Arc::new);
        Self { _data }
    }

    /// Keeps everybody else out, or gives nothing while somebody is in.
    pub fn try_exclusive(folder: &Path) -> Option<Self> {
        let data = File::open(folder.join("data")).ok();
        let is_busy = |data: &File| matches!(data.try_lock(), Err(TryLockError::WouldBlock));
        (!data.as_ref().is_some_and(is_busy)).then(|| Self {
            _data: data.map(Arc::new),
        })
    }
}

/// A file's inode, length and time of change.
type FileState = Option<(u64, u64, i64, i64)>;

/// A test's files as they were when it was listed.
#[derive(Clone, Debug, Default)]
pub(crate) struct AsListed {
    files: Vec<(PathBuf, FileState)>,
    _guard: SuiteGuard,
}

impl AsListed {
    pub(crate) fn new(files: [&Path; 2], guard: &SuiteGuard) -> Self {
        Self {
            files: files.map(|file| (file.to_owned(), state(file))).into(),
            _guard: guard.clone(),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let changed = self
            .files
            .iter()
            .find(|(file, listed)| listed.is_some() && state(file) != *listed);
        changed.map_or(Ok(()), |(file, _)| {
            Err(ProblemError::Changed(file.display().to_string()))
        })
    }
}

fn state(file: &Path) -> FileState {
    let file = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
    Some((file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}
