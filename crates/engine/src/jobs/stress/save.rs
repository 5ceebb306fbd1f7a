//! Keeps a counterexample in a temporary file, to be looked at.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use judge_problem::files::FileError;

use crate::Result;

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
