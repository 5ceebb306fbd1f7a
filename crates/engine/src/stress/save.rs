//! Keeps a counterexample: in the problem for good, or in a temporary file to be looked at.

use std::env;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::files::{self, FileError};
use crate::problem::{Problem, REGRESSION, find_tests};
use crate::{Result, suite, text};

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
        suite::relock_regression(self.require_folder()?, &path)?;
        Ok(path)
    }

    /// Takes away a test that [`Problem::save_regression`] has just added.
    pub(crate) fn remove_regression(&self, input: &Path) -> Result<()> {
        for file in [input, &input.with_extension("ans")] {
            fs::remove_file(file).map_err(FileError::writing(file))?;
        }
        suite::relock_regression(self.require_folder()?, input)
    }
}

/// What a saved input is called, with no extension.
pub(crate) fn regression_name(prefix: &str, input: &[u8]) -> String {
    format!("{prefix}-{}", &blake3::hash(input).to_hex()[..10])
}

/// Writes an input to a new file in the temporary folder, and gives its path.
pub fn keep_input(input: &[u8]) -> Result<PathBuf> {
    let write = || {
        let mut file = tempfile::Builder::new()
            .prefix("judge-")
            .suffix(".in")
            .tempfile()?;
        file.write_all(input)?;
        Ok(file.keep()?.1)
    };
    Ok(write().map_err(FileError::writing(&env::temp_dir()))?)
}
