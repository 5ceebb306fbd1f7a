//! Where the things made from a package are kept, since nothing is written into the package itself:
//! its unpacked zip, its generated tests, its derived time limit.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::config::cache_folder;
use crate::files::{self, FileError};

/// What has not been used for this long is removed when something new is stored.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// A folder that is named by all that its contents depend on. It is either whole or absent.
#[derive(Debug)]
pub struct Place {
    path: PathBuf,
    /// Holds the folder when the cache cannot.
    _temporary: Option<TempDir>,
}

/// What a [`Place`] depends on.
pub struct Key(blake3::Hasher);

impl Key {
    /// Starts the key of one kind of folder.
    pub fn new(purpose: &str) -> Self {
        let mut key = Self(blake3::Hasher::new());
        key.text(env!("CARGO_PKG_VERSION")).text(purpose);
        key
    }

    /// Adds a text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.update(blake3::hash(text.as_bytes()).as_bytes());
        self
    }

    /// Adds a file's bytes.
    pub fn file(&mut self, path: &Path) -> Result<&mut Self, FileError> {
        self.0.update(files::hash(path)?.as_bytes());
        Ok(self)
    }

    /// The folder with this key, which may be absent.
    pub fn place(&self) -> Result<Place, FileError> {
        let usable = |root: &PathBuf| {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(root)
                .is_ok()
                && tempfile::tempfile_in(root).is_ok()
        };
        let (root, temporary) = match cache_folder()
            .map(|cache| cache.join("packages"))
            .filter(usable)
        {
            Some(root) => (root, None),
            None => {
                let folder = TempDir::with_prefix("judge-")
                    .map_err(FileError::writing(&std::env::temp_dir()))?;
                (folder.path().to_owned(), Some(folder))
            }
        };
        Ok(Place {
            path: root.join(&self.0.finalize().to_hex()[..24]),
            _temporary: temporary,
        })
    }
}

impl Place {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the folder is there. Asking counts as a use of it.
    pub fn is_filled(&self) -> bool {
        // Its age only decides when it is removed.
        File::open(&self.path)
            .map(|folder| drop(folder.set_modified(SystemTime::now())))
            .is_ok()
    }

    /// Removes the folder, if it is there.
    pub fn empty(&self) -> Result<(), FileError> {
        match remove(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(FileError::writing(&self.path)),
        }
    }

    /// Has `write` fill the folder, unless it is there already.
    pub fn fill<E: From<FileError>>(
        &self,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.is_filled() {
            return Ok(());
        }
        let root = self.path.parent().unwrap_or(&self.path);
        remove_unused(root);
        let draft = TempDir::with_prefix_in("draft-", root).map_err(FileError::writing(root))?;
        write(draft.path())?;
        match fs::rename(draft.path(), &self.path) {
            // Another judge was quicker.
            Err(_) if self.path.is_dir() => Ok(()),
            renamed => Ok(renamed.map_err(FileError::writing(&self.path))?),
        }
    }
}

fn remove_unused(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|status| status.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = remove(&entry.path());
        }
    }
}

/// The folder is moved away first, so that nobody finds half of it.
fn remove(folder: &Path) -> io::Result<()> {
    let bin = TempDir::with_prefix_in("draft-", folder.parent().unwrap_or(folder))?;
    fs::rename(folder, bin.path().join("old"))
}
