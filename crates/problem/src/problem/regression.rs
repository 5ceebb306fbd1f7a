//! The inputs that are saved in a problem because some program failed on them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Problem;
use crate::error::Result;
use crate::files::{self, FileError, relative_name};
use crate::lock::{LOCK, Lock, hash_file};
use crate::test::{REGRESSION, find_tests};
use crate::text;

impl Problem {
    /// Adds an input to `data/regression`, unless it is there already, and gives its file. The
    /// name is `prefix` and a hash of the input, so that two people's finds never collide.
    pub fn save_regression(&self, prefix: &str, input: &[u8], answer: &[u8]) -> Result<PathBuf> {
        let folder = self.writable_folder()?.join("data").join(REGRESSION);
        for test in find_tests(&folder, &folder)? {
            if text::read_test(&test.input)?[..] == *input {
                return Ok(test.input);
            }
        }
        let path = folder.join(regression_name(prefix, input) + ".in");
        // The answer goes first: an input with none would stop `test` and `grade`.
        files::replace(&path.with_extension("ans"), answer)?;
        files::replace(&path, input)?;
        relock_regression(self.require_folder()?, &path)?;
        Ok(path)
    }

    /// Takes away a test that [`Problem::save_regression`] has just added.
    pub fn remove_regression(&self, input: &Path) -> Result<()> {
        for file in [input, &input.with_extension("ans")] {
            fs::remove_file(file).map_err(FileError::writing(file))?;
        }
        relock_regression(self.require_folder()?, input)
    }
}

/// What a saved input is called, with no extension.
pub fn regression_name(prefix: &str, input: &[u8]) -> String {
    format!("{prefix}-{}", &blake3::hash(input).to_hex()[..10])
}

/// Makes the lock, if there is one, say what is now on disk of the test with this input. Its answer
/// is the reference's, so `gen` may write it again.
fn relock_regression(folder: &Path, input: &Path) -> Result<()> {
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
