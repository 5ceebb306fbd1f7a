//! Keeps the lock current when a regression test comes or goes, with no program run.

use std::fs::File;
use std::path::Path;

use super::lock::{LOCK, Lock, hash_file};
use crate::Result;
use crate::files::{self, FileError, relative_name};

/// Makes the lock, if there is one, say what is now on disk of the test with this input. Its answer
/// is the reference's, so `gen` may write it again.
pub(crate) fn relock_regression(folder: &Path, input: &Path) -> Result<()> {
    // `gen` holds the same lock while it works.
    let exclusive = File::open(folder).map_err(FileError::reading(folder))?;
    let _ = exclusive.lock();
    let path = folder.join(LOCK);
    let Some(mut lock) = Lock::read(&path)? else {
        return Ok(());
    };
    let answer = input.with_extension("ans");
    for (hashes, file) in [(&mut lock.kept, input), (&mut lock.written, &answer)] {
        let name = relative_name(file, folder);
        match file.is_file() {
            true => hashes.insert(name, hash_file(file)?),
            false => hashes.remove(&name),
        };
    }
    Ok(files::replace(&path, lock.to_text().as_bytes())?)
}
