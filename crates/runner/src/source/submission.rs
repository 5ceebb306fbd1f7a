//! Takes the submitted file or folder itself, and settles its language.

use std::fs;
use std::path::{Path, PathBuf};

use super::tree::{Provenance, SourceTree};
use super::{Source, SourceError, listing, main_file, paths};
use crate::language::{Family, Language, Languages, is_notebook};

/// The tree of a submission that is one file.
pub(super) fn take_file<'a>(
    path: &Path,
    folder: &Path,
    base: PathBuf,
    chosen: Option<&'a Language>,
    languages: &'a Languages,
) -> Result<SourceTree<'a>, SourceError> {
    let language = chosen.or_else(|| detect(path, languages));
    let language = language.ok_or_else(|| SourceError::UnknownLanguage {
        path: path.to_owned(),
    })?;
    let name = path.file_name().unwrap_or_default();
    let place = paths::normalize(&base.join(name));
    let mut tree = SourceTree::new(language, base);
    tree.add_code(&folder.join(name), place, Provenance::Submitted, true)?;
    Ok(tree)
}

/// `A.C` is C++ by Unix custom, and C to someone whose system ignores case, so its text decides.
fn detect<'a>(path: &Path, languages: &'a Languages) -> Option<&'a Language> {
    let is_cpp = path.extension().is_some_and(|ending| ending == "C") && {
        let bytes = listing::LimitedReader::default()
            .read(path)
            .unwrap_or_default();
        let (text, _) = super::decode_source(&bytes);
        ["std::", "namespace std", "<iostream>", "<cstdio>", "stdc++"]
            .iter()
            .any(|sign| text.contains(sign))
    };
    languages.detect(if is_cpp { Path::new("a.cpp") } else { path })
}

/// A tree for each language in a submission that is a folder.
pub(super) fn take_folder<'a>(
    source: &Source,
    folder: &Path,
    base: &Path,
    chosen: Option<&'a Language>,
    languages: &'a Languages,
) -> Result<Vec<SourceTree<'a>>, SourceError> {
    let mut files = listing::list(folder, source.own)?;
    // An editor's project file: with it, the classes could not be run from a class path.
    files.retain(|file| !file.ends_with("module-info.java"));
    let mut present: Vec<&Language> = match chosen {
        Some(language) => vec![language],
        None => files
            .iter()
            .filter_map(|file| detect(&folder.join(file), languages))
            .collect(),
    };
    present.sort_by_key(|language| language.name());
    present.dedup_by_key(|language| language.name());
    if present
        .iter()
        .filter(|language| language.family == Family::C)
        .count()
        > 1
    {
        present.retain(|language| !language.is_source(Path::new("a.c")));
    }

    let has_plain_source = files
        .iter()
        .any(|it| !is_notebook(it) && languages.detect(it).is_some());
    let mut trees = Vec::new();
    for language in present {
        let mut tree = SourceTree::new(language, base.to_owned());
        for file in &files {
            let place = paths::normalize(&base.join(file));
            if tree.takes(file)
                || language.family == Family::C && file.extension().is_some_and(|end| end == "C")
            {
                match tree.add_code(&folder.join(file), place, Provenance::Submitted, true) {
                    // Beside a program, a notebook may be a report or a draft.
                    Err(_) if is_notebook(file) && has_plain_source => {}
                    added => added?,
                }
            } else if language.is_header(file) {
                tree.add(&folder.join(file), place, Provenance::Submitted)?;
            }
        }
        add_named_data(&mut tree, folder, &files)?;
        trees.push(tree);
    }
    Ok(trees)
}

/// The tree that holds the one program of a folder, and the place of the file that starts it.
pub(super) fn choose_program<'a>(
    source: &Source,
    base: &Path,
    mut trees: Vec<SourceTree<'a>>,
) -> Result<(SourceTree<'a>, PathBuf), SourceError> {
    let mut programs = Vec::new();
    for (index, tree) in trees.iter_mut().enumerate() {
        main_file::drop_tests(tree);
        programs.extend(
            main_file::programs(tree)
                .into_iter()
                .map(|main| (index, main)),
        );
    }
    if programs.iter().any(|(_, main)| !is_notebook(main)) {
        programs.retain(|(_, main)| !is_notebook(main));
    }
    if programs.len() > 1 {
        let inner =
            |(_, main): &(usize, PathBuf)| main.strip_prefix(base).unwrap_or(main).to_owned();
        return Err(SourceError::Ambiguous {
            path: source.path.clone(),
            candidates: programs.iter().map(inner).collect(),
        });
    }
    // With no `main` anywhere, the compiler says what is missing.
    let any_unit = trees.iter().enumerate().find_map(|(index, tree)| {
        let (place, _) = tree.files.iter().find(|(_, file)| file.is_unit)?;
        Some((index, place.clone()))
    });
    let (index, main) = programs
        .pop()
        .or(any_unit)
        .ok_or_else(|| SourceError::NoProgram {
            path: source.path.clone(),
        })?;
    Ok((trees.swap_remove(index), main))
}

/// Adds the folder's other files that a source names in a string.
fn add_named_data(
    tree: &mut SourceTree<'_>,
    folder: &Path,
    files: &[PathBuf],
) -> Result<(), SourceError> {
    for file in files {
        let (name, place) = (paths::name(file), paths::normalize(&tree.base.join(file)));
        let is_named = name == "package.json"
            || tree
                .files
                .values()
                .any(|user| user.outline.mentions.contains(&name));
        let is_included = || {
            tree.files.values().any(|user| {
                user.outline
                    .imports
                    .iter()
                    .any(|import| !import.data && import.paths[0].ends_with(&name))
            })
        };
        // A local test input is named too, and may be of any size.
        let is_small = || fs::metadata(folder.join(file)).is_ok_and(|file| file.len() < 1 << 20);
        if is_named && !tree.files.contains_key(&place) && !is_included() && is_small() {
            tree.add_data(&folder.join(file), place, Provenance::Submitted)?;
        }
    }
    Ok(())
}
