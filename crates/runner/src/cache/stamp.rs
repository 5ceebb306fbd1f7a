//! The cheap test of whether a file has changed.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::key::{KeyBuilder, KeyPart};

/// A file's size and time of change, or its absence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    path: PathBuf,
    state: Option<(u64, i64, i64)>,
}

impl FileStamp {
    pub(crate) fn of(path: impl Into<PathBuf>) -> Self {
        Self::within(Path::new(""), path.into())
    }

    /// The stamp of a file in a folder that may move.
    pub(super) fn within(folder: &Path, path: PathBuf) -> Self {
        let state = state(&folder.join(&path));
        Self { path, state }
    }

    pub(crate) fn holds(&self) -> bool {
        self.holds_within(Path::new(""))
    }

    pub(super) fn holds_within(&self, folder: &Path) -> bool {
        state(&folder.join(&self.path)) == self.state
    }

    pub(super) fn size(&self) -> u64 {
        self.state.map_or(0, |(size, ..)| size)
    }
}

impl KeyPart for FileStamp {
    fn add_to(&self, key: &mut KeyBuilder) {
        let modified = self.state.map(|(_, seconds, nanos)| (seconds, nanos));
        key.add(&self.path).add(self.size()).add(modified);
    }
}

fn state(path: &Path) -> Option<(u64, i64, i64)> {
    let file = fs::metadata(path).ok()?;
    Some((file.len(), file.mtime(), file.mtime_nsec()))
}
