//! What it takes to build a program again from its copy of the sources, in another way.

use std::path::{Path, PathBuf};

use super::tree::{Provenance, SourceTree};
use crate::language::Family;

/// Paths are relative to the folder that the compiler starts in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    pub(crate) units: Vec<String>,
    pub(crate) search_flags: Vec<String>,
    /// Files on the search path for `<...>`, by the names that would find them.
    pub(crate) searchable: Vec<PathBuf>,
    /// The code that is not the judge's. The solution's main file comes first.
    pub(crate) files: Vec<CodeFile>,
    /// Whether some file includes `bits/stdc++.h`.
    pub(crate) includes_everything: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct CodeFile {
    pub(crate) path: String,
    /// What messages call it.
    pub(crate) name: String,
    /// Whether it is the solution's, as a driver or a library is not.
    pub(crate) is_submitted: bool,
    /// Whether its lines have the numbers that its author sees, as a notebook's do not.
    pub(crate) has_true_lines: bool,
}

impl Recipe {
    /// Without the units and the search path, which the bundle has. `path_of` gives a place's path.
    pub(super) fn of(
        tree: &SourceTree<'_>,
        main: &Path,
        path_of: impl Fn(&PathBuf) -> String,
    ) -> Self {
        let has = |text: &[u8], word: &[u8]| memchr::memmem::find(text, word).is_some();
        let is_native = tree.language.family == Family::C;
        let mut files = Vec::from_iter(tree.files.iter().filter(|(place, file)| {
            let is_included = is_native && file.provenance == Provenance::Referenced;
            let is_code = file.is_unit || tree.is_code(place) || is_included;
            is_code && file.provenance != Provenance::Generated
        }));
        let used = tree.used();
        files.sort_by_key(|(place, file)| {
            let is_submitted = file.provenance == Provenance::Submitted;
            let is_used = used.contains(place.as_path());
            (!is_submitted, *place != main, !file.is_unit, !is_used)
        });
        Self {
            includes_everything: tree.files.values().any(|it| has(&it.bytes, b"stdc++.h")),
            files: Vec::from_iter(files.into_iter().map(|(place, file)| CodeFile {
                path: path_of(place),
                name: file.name.clone(),
                is_submitted: file.provenance == Provenance::Submitted,
                has_true_lines: file.cells.0.is_empty()
                    && !(is_native && has(&file.bytes, b"#line ")),
            })),
            ..Self::default()
        }
    }
}
