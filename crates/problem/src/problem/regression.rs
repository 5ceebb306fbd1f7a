//! The inputs that are saved in a problem because some program failed on them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Problem;
use crate::error::Result;
use crate::files::{self, FileError, relative_name};
use crate::lock::{LOCK, Lock, hash_file};
use crate::suite_guard::SuiteGuard;
use crate::test::{REGRESSION, find_tests};
use crate::text;

impl Problem {
    /// Adds an input to `data/regression`, unless it is there already, and gives its file. The
    /// name is `prefix` and a hash of the input, so that two people's finds never collide.
    pub fn save_regression(&self, prefix: &str, input: &[u8], answer: &[u8]) -> Result<PathBuf> {
        let root = self.writable_folder()?;
        let folder = root.join("data").join(REGRESSION);
        let _turn = take_turn(root, &folder)?;
        files::remove_drafts(&folder);
        let path = folder.join(regression_name(prefix, input) + ".in");
        for test in find_tests(&folder, &folder)? {
            if text::read_test(&test.input)?[..] == *input {
                // An earlier save may have been killed before it reached the lock.
                let is_listed = |lock: Lock| lock.kept.contains_key(&relative_name(&path, root));
                if test.input == path && !Lock::read(&root.join(LOCK))?.is_none_or(is_listed) {
                    relock_regression(root, &path)?;
                }
                return Ok(test.input);
            }
        }
        // The answer goes first: an input with none would stop `test` and `grade`.
        files::replace(&path.with_extension("ans"), answer)?;
        files::replace(&path, input)?;
        relock_regression(root, &path)?;
        Ok(path)
    }

    /// Takes away a test that [`Problem::save_regression`] has just added.
    pub fn remove_regression(&self, input: &Path) -> Result<()> {
        let _turn = take_turn(self.require_folder()?, files::folder_of(input))?;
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

/// Waits until no `gen` is putting a suite in place, and nobody else is saving into `regression`.
fn take_turn(root: &Path, regression: &Path) -> Result<(SuiteGuard, File)> {
    let open = || fs::create_dir_all(regression).and_then(|()| File::open(regression));
    let turn = open().map_err(FileError::writing(regression))?;
    let guard = SuiteGuard::shared(root);
    // Some network file systems have no locks; that is no reason to lose the input.
    let _ = turn.lock();
    Ok((guard, turn))
}

/// Makes the lock, if there is one, say what is now on disk of the test with this input. Its answer
/// is the reference's, so `gen` may write it again.
fn relock_regression(folder: &Path, input: &Path) -> Result<()> {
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
