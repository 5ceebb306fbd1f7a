//! Adds the problem's own files to a submission.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::driver::{self, UnrunDriver};
use super::tree::{Provenance, SourceTree, TreeFile};
use super::{listing, paths};
use crate::error::{RunnerError, SourceError};
use crate::language::Languages;

/// A sandbox passes only so many files to a run.
const MAX_DATA_FILES: usize = 200;

/// The supplied files: where each is, and its name beside the submission.
pub(super) struct Supplied<'a> {
    files: Vec<(PathBuf, PathBuf)>,
    languages: &'a Languages,
}

fn failure(error: SourceError) -> RunnerError {
    RunnerError::io("take the problem's supplied files", io::Error::other(error))
}

impl<'a> Supplied<'a> {
    pub(super) fn list(
        supplied: &[PathBuf],
        languages: &'a Languages,
    ) -> Result<Self, RunnerError> {
        let mut files = Vec::new();
        for path in supplied {
            if path.is_dir() {
                let inner = listing::list(path, true).map_err(failure)?;
                files.extend(inner.into_iter().map(|file| (path.join(&file), file)));
            } else {
                files.push((path.clone(), paths::name(path).into()));
            }
        }
        Ok(Self { files, languages })
    }

    pub(super) fn has_source_for(&self, tree: &SourceTree<'_>) -> bool {
        self.files
            .iter()
            .any(|(_, name)| tree.language.is_source(name))
    }

    /// Adds all but the sources of other languages. A submitted file of the same name is taken for
    /// a copy, and is replaced, unless it is the whole submission or alone defines something that
    /// the supplied code uses. Then it is renamed.
    pub(super) fn add_to(
        &self,
        tree: &mut SourceTree<'_>,
        is_one_file: bool,
    ) -> Result<(), RunnerError> {
        let mut replaced: Vec<(PathBuf, TreeFile)> = Vec::new();
        for (origin, name) in &self.files {
            if tree.language.is_source(name) || self.languages.detect(name).is_none() {
                let place = paths::normalize(&tree.base.join(name));
                replaced.extend(
                    tree.files
                        .remove_entry(&place)
                        .filter(|(_, it)| it.provenance == Provenance::Submitted),
                );
                tree.add(origin, place, Provenance::Supplied)
                    .map_err(failure)?;
            }
        }
        for (place, mut file) in replaced {
            if is_one_file || file.is_unit && is_needed(tree, &file) {
                file.name = format!("submitted_{}", file.name);
                tree.files.insert(place.with_file_name(&file.name), file);
            }
        }
        Ok(())
    }

    /// Why the problem's driver does not run, for a tree that has none.
    pub(super) fn unrun_driver(&self, tree: &SourceTree<'_>) -> Option<UnrunDriver> {
        let in_other_language = |(origin, name): &(PathBuf, PathBuf)| {
            let language = self
                .languages
                .detect(name)
                .filter(|_| !tree.language.is_source(name))?;
            let bytes = listing::LimitedReader::default().read(origin).ok()?;
            driver::in_other_language(name, language, &driver::Code::new(language.family, &bytes))
        };
        // With supplied code in its own language too, the submission is one that was provided for.
        match self.has_source_for(tree) {
            true => driver::unstarted_tests(tree),
            false => self
                .files
                .iter()
                .filter_map(in_other_language)
                .max_by_key(|it| it.holds_tests),
        }
    }

    /// The names of the files that are no code, which a run finds in its working folder.
    pub(super) fn data_files(&self, tree: &SourceTree<'_>) -> Vec<String> {
        let is_code = |name: &Path| {
            self.languages
                .iter()
                .any(|it| it.is_source(name) || it.is_header(name))
        };
        let names = self
            .files
            .iter()
            .map(|(_, name)| name)
            .filter(|name| !is_code(name) && !tree.is_code(name));
        let mut names = Vec::from_iter(
            names
                .map(|name| paths::normalize(name))
                .collect::<BTreeSet<_>>(),
        );
        if names.len() > MAX_DATA_FILES {
            let mentions = |name: &PathBuf| {
                tree.files
                    .values()
                    .any(|it| it.outline.mentions.contains(&paths::name(name)))
            };
            names.sort_by_cached_key(|name| !mentions(name));
            names.truncate(MAX_DATA_FILES);
        }
        names
            .iter()
            .map(|name| name.display().to_string())
            .collect()
    }
}

/// The files beside the `supplied` ones that these include or import, each with one that does.
pub fn unsupplied_imports(
    supplied: &[PathBuf],
    languages: &Languages,
) -> Result<BTreeMap<PathBuf, PathBuf>, RunnerError> {
    let (supplied, mut found) = (Supplied::list(supplied, languages)?, BTreeMap::new());
    for language in languages.iter() {
        let mut tree = SourceTree::new(language, "/source".into());
        if supplied.files.iter().any(|(_, name)| tree.is_code(name)) {
            supplied.add_to(&mut tree, false)?;
            tree.follow(&[], |_| true).map_err(failure)?;
        }
        for (place, user) in &tree.files {
            for used in tree.uses(place).into_iter().map(|it| &tree.files[it]) {
                if (user.provenance, used.provenance)
                    == (Provenance::Supplied, Provenance::Referenced)
                {
                    found.insert(used.origin.clone(), user.origin.clone());
                }
            }
        }
    }
    Ok(found)
}

fn is_needed(tree: &SourceTree<'_>, file: &TreeFile) -> bool {
    let mut alone = driver::Code::new(tree.language.family, &file.bytes).definitions();
    for place in tree.files.keys().filter(|place| tree.is_code(place)) {
        alone = &alone - &tree.code(place).definitions();
    }
    let mut supplied = tree.units_of(Provenance::Supplied).into_iter();
    supplied.any(|place| !tree.code(&place).words().is_disjoint(&alone))
}
