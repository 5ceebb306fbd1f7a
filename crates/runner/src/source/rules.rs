//! Holds a submission's own files against what its assignment forbids.

use std::path::PathBuf;

use judge_analysis::forbid::{File, offences};

use super::paths;
use super::tree::{Provenance, SearchRoot, SourceTree};
use crate::language::Family;

/// A syntax tree takes about a hundred times the room of its source.
pub(super) const MAX_PARSED: usize = 1 << 20;
const MAX_SHOWN: usize = 10;

/// The code that the student wrote, as supplied files and libraries are not.
pub(super) fn own_files(tree: &SourceTree<'_>, libraries: &[SearchRoot]) -> Vec<PathBuf> {
    let is_own = |place: &&PathBuf| {
        let file = &tree.files[*place];
        let origin = || file.origin.canonicalize().unwrap_or_default();
        let is_code = file.is_unit || tree.is_code(place);
        match file.provenance {
            Provenance::Submitted => is_code,
            // C includes a file of any name.
            Provenance::Referenced => {
                (is_code || tree.language.family == Family::C)
                    && !libraries.iter().any(|it| origin().starts_with(&it.origin))
            }
            Provenance::Supplied | Provenance::Generated => false,
        }
    };
    tree.files.keys().filter(is_own).cloned().collect()
}

pub(super) fn refuse_large(tree: &SourceTree<'_>, places: &[PathBuf]) -> Result<(), String> {
    let total: usize = places
        .iter()
        .map(|place| tree.files[place].bytes.len())
        .sum();
    match total > MAX_PARSED {
        true => Err(format!(
            "its sources are larger than {} MiB, the limit for reading their syntax",
            MAX_PARSED >> 20
        )),
        false => Ok(()),
    }
}

/// An error lists the offences. A language whose syntax is not known has none.
pub(super) fn check(
    tree: &SourceTree<'_>,
    own: &[PathBuf],
    forbidden: &[String],
) -> Result<(), String> {
    let Some(dialect) = tree.language.dialect().filter(|_| !forbidden.is_empty()) else {
        return Ok(());
    };
    refuse_large(tree, own)?;
    let read = |place: &PathBuf| {
        (
            paths::stem(place),
            String::from_utf8_lossy(&tree.files[place].bytes),
        )
    };
    let texts = Vec::from_iter(own.iter().map(read));
    let files = Vec::from_iter(texts.iter().map(|(stem, text)| File { stem, text }));
    let found = offences(dialect, &files, forbidden);
    let lines = found.iter().take(MAX_SHOWN).map(|offence| {
        let file = &tree.files[&own[offence.file]];
        let place = file
            .cells
            .place(offence.line)
            .unwrap_or(format!("line {}", offence.line));
        let code = files[offence.file]
            .text
            .lines()
            .nth(offence.line - 1)
            .unwrap_or_default();
        format!(
            "{}, {place}: {}\n    {:.120}",
            file.name,
            offence.reason,
            code.trim()
        )
    });
    match found.is_empty() {
        true => Ok(()),
        false => Err(Vec::from_iter(lines).join("\n")),
    }
}
