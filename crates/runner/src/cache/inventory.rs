//! The list of an entry's files, which shows whether the entry is whole, how large it is and when
//! it was last used.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::SystemTime;

use super::Stamp;

const NAME: &str = "inventory.json";
const BLOCK: u64 = 4096;

/// Makes a finished draft fit to be an entry, and returns its size.
pub(super) fn write(folder: &Path) -> io::Result<u64> {
    let mut stamps = Vec::new();
    let judge = fs::metadata(folder.join(".."))?;
    settle(folder, Path::new(""), &judge, &mut stamps)?;
    fs::write(folder.join(NAME), serde_json::to_vec(&stamps)?)?;
    Ok(size(&stamps))
}

/// A compiler may have run a stranger's code, as another user and without leave to change modes. So
/// only plain files and folders are kept, and they become the judge's own.
fn settle(
    folder: &Path,
    inner: &Path,
    judge: &fs::Metadata,
    stamps: &mut Vec<Stamp>,
) -> io::Result<()> {
    let path = folder.join(inner);
    let found = fs::symlink_metadata(&path)?;
    if !(found.is_dir() || found.is_file()) || inner.to_str().is_none() {
        return remove(&path);
    }
    if found.uid() != judge.uid() {
        std::os::unix::fs::lchown(&path, Some(judge.uid()), Some(judge.gid()))?;
    }
    fs::set_permissions(&path, Permissions::from_mode(0o755))?;
    if found.is_file() {
        stamps.push(Stamp::within(folder, inner.to_owned()));
        return Ok(());
    }
    for child in fs::read_dir(&path)? {
        settle(folder, &inner.join(child?.file_name()), judge, stamps)?;
    }
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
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
pub(super) fn weigh(folder: &Path) -> (SystemTime, u64) {
    let used = fs::metadata(folder.join(NAME)).and_then(|file| file.modified());
    match (used, read(folder)) {
        (Ok(used), Some(stamps)) => (used, size(&stamps)),
        _ => (SystemTime::UNIX_EPOCH, BLOCK),
    }
}

fn read(folder: &Path) -> Option<Vec<Stamp>> {
    serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?).ok()
}

fn size(stamps: &[Stamp]) -> u64 {
    let files = stamps
        .iter()
        .map(|file| file.size().next_multiple_of(BLOCK));
    files.sum::<u64>() + 4 * BLOCK
}
