//! Writes an export's zip.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use judge_problem::files::{self, FileError};
use judge_problem::pack::Member;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::status::Result;

/// Writes it whole or not at all. The members named in `programs` can be run.
pub(super) fn write(
    out: &Path,
    members: &BTreeMap<String, Member>,
    programs: &[&str],
) -> Result<()> {
    let failed = FileError::writing(out);
    files::remove_drafts(files::folder_of(out));
    let draft = files::draft_for(out).map_err(&failed)?;
    let mut zip = ZipWriter::new(BufWriter::new(draft.as_file()));
    for (name, member) in members {
        let is_program = programs.contains(&name.as_str());
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(2))
            .unix_permissions(if is_program { 0o755 } else { 0o644 });
        zip.start_file(name, options)
            .map_err(|error| failed(error.into()))?;
        match member {
            Member::Text(text) => zip.write_all(text.as_bytes()),
            Member::File(path) => io::copy(
                &mut File::open(path).map_err(FileError::reading(path))?,
                &mut zip,
            )
            .map(drop),
        }
        .map_err(&failed)?;
    }
    zip.finish()
        .map_err(io::Error::from)
        .and_then(|mut file| file.flush())
        .map_err(&failed)?;
    draft
        .persist(out)
        .map_err(|refused| failed(refused.error))?;
    Ok(())
}
