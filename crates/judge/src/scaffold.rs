//! The files that the binary carries, and new folders made from files.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use judge_problem::files::{self, FileError};

static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The embedded files below `folder`, by their paths from there.
pub(crate) fn embedded(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    EMBEDDED.iter().filter_map(move |&(name, bytes)| {
        Some((name.strip_prefix(folder)?.strip_prefix('/')?, bytes))
    })
}

/// The names of the bundled problems.
pub(crate) fn bundled_problems() -> BTreeSet<&'static str> {
    embedded("bundled")
        .filter_map(|(name, _)| Some(name.split_once('/')?.0))
        .collect()
}

/// Whether anything is there, even a link to nothing.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Makes the folder `name` in `parent`, whole or not at all.
pub(crate) fn create_folder(
    parent: &Path,
    name: &str,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<(), FileError> {
    let mut draft = tempfile::Builder::new();
    draft
        .prefix(".draft-")
        .permissions(fs::Permissions::from_mode(0o777));
    let draft = fs::create_dir_all(parent)
        .and_then(|()| draft.tempdir_in(parent))
        .map_err(FileError::writing(parent))?;
    for (name, bytes) in files {
        files::replace(&draft.path().join(name), bytes.as_ref())?;
    }
    fs::rename(draft.path(), parent.join(name)).map_err(FileError::writing(&parent.join(name)))
}
