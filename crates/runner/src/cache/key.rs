//! The names of cache entries, and the cheap test of whether a file has changed.

use std::fmt::{self, Debug};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Raised whenever the same inputs would be built or stored in another way.
const RECIPE_VERSION: u32 = 3;

/// A hash of everything that an entry was made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key(String);

impl Key {
    /// Starts the key of one kind of entry.
    pub(crate) fn of(kind: &str) -> KeyBuilder {
        KeyBuilder(blake3::Hasher::new()).fact((kind, env!("CARGO_PKG_VERSION"), RECIPE_VERSION))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(crate) struct KeyBuilder(blake3::Hasher);

impl KeyBuilder {
    pub(crate) fn bytes(mut self, bytes: &[u8]) -> Self {
        // The length keeps one field from running into the next.
        self.0.update(&(bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub(crate) fn fact(self, fact: impl Debug) -> Self {
        self.bytes(format!("{fact:?}").as_bytes())
    }

    pub(crate) fn finish(self) -> Key {
        Key(self.0.finalize().to_hex()[..32].to_owned())
    }
}

/// A file's size and time of change, or its absence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    path: PathBuf,
    state: Option<(u64, i64, i64)>,
}

impl Stamp {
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

fn state(path: &Path) -> Option<(u64, i64, i64)> {
    let file = fs::metadata(path).ok()?;
    Some((file.len(), file.mtime(), file.mtime_nsec()))
}
