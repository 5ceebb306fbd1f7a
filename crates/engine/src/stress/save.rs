//! Keeps a counterexample: in the problem for good, or in a temporary file to be looked at.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use crate::files::{self, FileError};
use crate::problem::{Problem, REGRESSION, find_tests};
use crate::{Result, text};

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
        let path = folder.join(format!(
            "{prefix}-{}.in",
            &blake3::hash(input).to_hex()[..10]
        ));
        // The answer goes first: an input with none would stop `test` and `grade`.
        files::replace(&path.with_extension("ans"), answer)?;
        files::replace(&path, input)?;
        Ok(path)
    }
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
