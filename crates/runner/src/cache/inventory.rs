//! The list of an entry's files, which shows whether the entry is whole, how large it is and when
//! it was last used.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::process::{getegid, geteuid};

use super::FileStamp;

const NAME: &str = "inventory.json";
const BLOCK: u64 = 4096;

/// Lists the files of a finished draft, and returns its size.
pub(super) fn write(draft: &Path) -> io::Result<u64> {
    let (mut stamps, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for child in fs::read_dir(draft.join(&folder))? {
            let child = child?;
            let (kind, inner) = (child.file_type()?, folder.join(child.file_name()));
            if kind.is_dir() {
                folders.push(inner);
            } else if kind.is_file() && inner.to_str().is_some() {
                stamps.push(FileStamp::within(draft, inner));
            }
        }
    }
    fs::write(draft.join(NAME), serde_json::to_vec(&stamps)?)?;
    Ok(size(&stamps))
}

/// A compiler may have run a student's code, as another user and unable to change modes. So only
/// plain files and folders are kept, and they become the judge's own.
pub(super) fn take_ownership(path: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(path)?;
    if !(found.is_dir() || found.is_file()) {
        return fs::remove_file(path);
    }
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    if found.uid() != user {
        std::os::unix::fs::lchown(path, Some(user), Some(group))?;
    }
    fs::set_permissions(path, Permissions::from_mode(0o755))?;
    if found.is_dir() {
        for child in fs::read_dir(path)? {
            take_ownership(&child?.path())?;
        }
    }
    Ok(())
}

/// Whether every file is as it was stored. If so, the entry counts as just used.
pub(super) fn check(folder: &Path) -> bool {
    let whole = read(folder).is_some_and(|all| all.iter().all(|file| file.holds_within(folder)));
    if whole {
        // A failure only makes the entry look older than it is.
        let _ = File::open(folder.join(NAME)).and_then(|file| file.set_modified(SystemTime::now()));
    }
    whole
}

/// When an entry was last used, and its size. A damaged one is the oldest.
pub(super) fn last_use_and_size(folder: &Path) -> (SystemTime, u64) {
    let used = fs::metadata(folder.join(NAME)).and_then(|file| file.modified());
    match (used, read(folder)) {
        (Ok(used), Some(stamps)) => (used, size(&stamps)),
        _ => (SystemTime::UNIX_EPOCH, BLOCK),
    }
}

fn read(folder: &Path) -> Option<Vec<FileStamp>> {
    serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?).ok()
}

fn size(stamps: &[FileStamp]) -> u64 {
    let files = stamps
        .iter()
        .map(|file| file.size().next_multiple_of(BLOCK));
    files.sum::<u64>() + 4 * BLOCK
}
