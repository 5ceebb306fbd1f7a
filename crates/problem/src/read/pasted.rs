//! A statement, or a file of pasted Input and Output sections, as a set of tests.

use std::fs;
use std::path::Path;

use judge_runner::Key;

use super::unpack::{Archive, TREE, malformed};
use crate::config::Workspace;
use crate::diagnostic::Document;
use crate::error::Result;
use crate::files::FileError;

/// Lays the tests out in the cache, as an archive's are.
pub(super) fn unpack(workspace: &Workspace, file: &Path) -> Result<Archive> {
    let samples = judge_infer::samples(&Document::read(file)?.text);
    if samples.is_empty() {
        return Err(malformed(
            file,
            "it is no archive, and has no Input and Output sections",
        ));
    }
    // Another version may part the same file differently, so the key is of the tests themselves.
    let mut key = Key::of("pasted tests");
    for sample in &samples {
        key.add(&sample.input).add(&sample.output);
    }
    let entry = workspace.cache_entry(&key.finish())?;
    entry.fill(|draft| -> Result<()> {
        let tree = draft.join(TREE);
        fs::create_dir_all(&tree).map_err(FileError::writing(&tree))?;
        for (number, sample) in (1..).zip(&samples) {
            for (ending, text) in [("in", Some(&sample.input)), ("ans", sample.output.as_ref())] {
                let path = tree.join(format!("{number}.{ending}"));
                text.map_or(Ok(()), |it| fs::write(&path, it))
                    .map_err(FileError::writing(&path))?;
            }
        }
        Ok(())
    })?;
    Ok(Archive {
        file: file.to_owned(),
        entry,
    })
}
