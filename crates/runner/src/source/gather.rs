//! Collects everything that a program is built from, and nothing that it has no right to.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::listing::{self, unreadable};
use super::tree::{Role, Root, Tree};
use super::{Bundle, Source, SourceError, entry, place};
use crate::RunnerError;
use crate::language::{Family, Language, Languages};

/// Where a stranger's files are taken to be, so that their real place plays no part in the build.
const ANONYMOUS_BASE: &str = "/source";

pub(crate) fn gather<'a>(
    source: &Source,
    languages: &'a Languages,
) -> Result<(&'a Language, Bundle), RunnerError> {
    let chosen = source.language.as_deref().map(|name| {
        languages
            .find(name)
            .ok_or_else(|| SourceError::NoSuchLanguage {
                name: name.to_owned(),
                known: languages
                    .iter()
                    .map(|known| known.name().to_owned())
                    .collect(),
            })
    });
    let chosen = chosen.transpose()?;
    let path = &source.path;
    if !source.own && path.components().as_path().is_symlink() {
        return Err(SourceError::Link { path: path.clone() }.into());
    }
    let is_folder = fs::metadata(path).map_err(unreadable(path))?.is_dir();
    let folder = if is_folder { path } else { place::folder(path) };
    let folder = Path::new(".")
        .join(folder)
        .canonicalize()
        .map_err(unreadable(path))?;
    let base = if source.own {
        place::tidy(&folder)
    } else {
        ANONYMOUS_BASE.into()
    };
    let (mut tree, mut submitted) = if is_folder {
        take_folder(source, &folder, &base, chosen, languages)?
    } else {
        take_file(path, &folder, base, chosen, languages)?
    };

    // A supplied file replaces a copy of itself in a folder, but never a file that is the whole submission.
    let lone = if is_folder {
        None
    } else {
        tree.files.remove(&submitted)
    };
    supply(&mut tree, &source.supplied, languages)?;
    if let Some(file) = lone {
        if tree.files.contains_key(&submitted) {
            submitted.set_file_name(format!("submitted_{}", place::name(&submitted)));
        }
        tree.files.insert(submitted.clone(), file);
    }
    let main = entry::driver(&tree, &submitted).unwrap_or(submitted);
    let (flags, include) = split_flags(source, tree.language.family);
    let libraries = libraries(&mut tree, &include, source.own)?;
    let mut roots = own_roots(&tree, &main);
    // These languages look for modules beside the program, so that is where a library's files go.
    let moved = matches!(
        tree.language.family,
        Family::Python | Family::Rust | Family::Node
    );
    roots.extend(libraries.iter().map(|library| Root {
        origin: library.origin.clone(),
        place: if moved {
            place::folder(&main).to_owned()
        } else {
            library.place.clone()
        },
    }));
    let mut open: Vec<&Path> = libraries
        .iter()
        .map(|library| library.origin.as_path())
        .collect();
    open.extend(is_folder.then_some(folder.as_path()));
    tree.follow(&roots, |path| {
        let is_open = |real: PathBuf| open.iter().any(|folder| real.starts_with(folder));
        source.own || path.canonicalize().is_ok_and(is_open)
    })?;
    let libraries: Vec<_> = libraries.into_iter().map(|library| library.place).collect();
    Ok((
        tree.language,
        Bundle::new(tree, &main, &libraries, flags, source.sanitize),
    ))
}

fn take_file<'a>(
    path: &Path,
    folder: &Path,
    base: PathBuf,
    chosen: Option<&'a Language>,
    languages: &'a Languages,
) -> Result<(Tree<'a>, PathBuf), SourceError> {
    let language = chosen.or_else(|| detect(path, languages));
    let language = language.ok_or_else(|| SourceError::UnknownLanguage {
        path: path.to_owned(),
    })?;
    let name = path.file_name().unwrap_or_default();
    let place = place::tidy(&base.join(name));
    let mut tree = Tree::new(language, base);
    tree.add_code(&folder.join(name), place.clone(), Role::Submitted, true)?;
    Ok((tree, place))
}

/// `A.C` is C++ by Unix custom, and C to someone whose system ignores case, so its text decides.
fn detect<'a>(path: &Path, languages: &'a Languages) -> Option<&'a Language> {
    let is_cpp = path.extension().is_some_and(|ending| ending == "C") && {
        let bytes = listing::Reader::default().read(path).unwrap_or_default();
        let text = super::encoding::decode(&bytes);
        ["std::", "namespace std", "<iostream>", "<cstdio>", "stdc++"]
            .iter()
            .any(|sign| text.contains(sign))
    };
    languages.detect(if is_cpp { Path::new("a.cpp") } else { path })
}

fn take_folder<'a>(
    source: &Source,
    folder: &Path,
    base: &Path,
    chosen: Option<&'a Language>,
    languages: &'a Languages,
) -> Result<(Tree<'a>, PathBuf), SourceError> {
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

    let mut trees = Vec::new();
    let mut programs = Vec::new();
    for language in present {
        let mut tree = Tree::new(language, base.to_owned());
        for file in &files {
            let place = place::tidy(&base.join(file));
            if tree.takes(file)
                || language.family == Family::C && file.extension().is_some_and(|end| end == "C")
            {
                tree.add_code(&folder.join(file), place, Role::Submitted, true)?;
            } else if language.is_header(file) {
                tree.add(&folder.join(file), place, Role::Submitted)?;
            }
        }
        entry::drop_tests(&mut tree);
        programs.extend(
            entry::programs(&tree)
                .into_iter()
                .map(|main| (trees.len(), main)),
        );
        trees.push(tree);
    }
    if programs.len() > 1 {
        let inner =
            |(_, main): &(usize, PathBuf)| main.strip_prefix(base).unwrap_or(main).to_owned();
        return Err(SourceError::Ambiguous {
            path: source.path.clone(),
            candidates: programs.iter().map(inner).collect(),
        });
    }
    // With no `main` anywhere, a supplied file may have one, or else the compiler says what is missing.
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
    let mut tree = trees.swap_remove(index);
    for file in &files {
        let (name, place) = (place::name(file), place::tidy(&base.join(file)));
        let is_named = name == "package.json"
            || tree
                .files
                .values()
                .any(|user| user.outline.mentions.contains(&name));
        let is_included = || {
            tree.files.values().any(|user| {
                user.outline
                    .references
                    .iter()
                    .any(|reference| !reference.data && reference.paths[0].ends_with(&name))
            })
        };
        // A local test input is named too, and may be of any size.
        let is_small = || fs::metadata(folder.join(file)).is_ok_and(|file| file.len() < 1 << 20);
        if is_named && !tree.files.contains_key(&place) && !is_included() && is_small() {
            tree.add_data(&folder.join(file), place, Role::Submitted)?;
        }
    }
    Ok((tree, main))
}

/// Adds the problem's own files, which replace submitted ones of the same name. Those of other languages stay out.
fn supply(
    tree: &mut Tree<'_>,
    supplied: &[PathBuf],
    languages: &Languages,
) -> Result<(), RunnerError> {
    let failure = |error: SourceError| {
        RunnerError::io("take the problem's supplied files", io::Error::other(error))
    };
    for path in supplied {
        let files = if path.is_dir() {
            let inner = listing::list(path, true).map_err(failure)?;
            inner
                .into_iter()
                .map(|file| (path.join(&file), file))
                .collect()
        } else {
            vec![(path.clone(), place::name(path).into())]
        };
        for (origin, name) in files {
            if tree.language.is_source(&name) || languages.detect(&name).is_none() {
                let place = place::tidy(&tree.base.join(name));
                tree.add(&origin, place, Role::Supplied).map_err(failure)?;
            }
        }
    }
    Ok(())
}

/// Takes `-I` folders out of the flags: like `--include`, they must be copied and hashed.
fn split_flags(source: &Source, family: Family) -> (Vec<String>, Vec<PathBuf>) {
    let mut include = source.include.clone();
    if family != Family::C {
        return (source.flags.clone(), include);
    }
    let mut kept = Vec::new();
    let mut flags = source.flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let folder = ["-I", "-isystem", "-iquote"]
            .iter()
            .find_map(|option| flag.strip_prefix(option));
        match folder.map(|folder| {
            if folder.is_empty() {
                flags.next().unwrap_or(".")
            } else {
                folder
            }
        }) {
            Some(folder) if folder.starts_with("/usr/") => kept.push(format!("-I{folder}")),
            Some(folder) => {
                include.extend(Some(PathBuf::from(folder)).filter(|path| path.is_dir()))
            }
            None => kept.push(flag.to_owned()),
        }
    }
    for variable in ["CPATH", "CPLUS_INCLUDE_PATH"]
        .iter()
        .filter(|_| source.own)
    {
        let folders = env::var_os(variable).unwrap_or_default();
        include.extend(
            env::split_paths(&folders).filter(|path| path.is_dir() && !path.starts_with("/usr")),
        );
    }
    (kept, include)
}

/// The `--include` folders. Their jars are added at once; other files only when something refers to them.
fn libraries(
    tree: &mut Tree<'_>,
    include: &[PathBuf],
    own: bool,
) -> Result<Vec<Root>, RunnerError> {
    let mut roots = Vec::new();
    for (index, path) in include.iter().enumerate() {
        let failure =
            |cause| RunnerError::io(format!("read the library folder {}", path.display()), cause);
        let origin = path.canonicalize().map_err(failure)?;
        let place = if own {
            place::tidy(&origin)
        } else {
            format!("/library{index}").into()
        };
        for child in fs::read_dir(&origin).map_err(failure)?.flatten() {
            if tree.language.family.is_jvm() && tree.language.is_header(&child.path()) {
                let jar = place::tidy(&place.join(child.file_name()));
                let added = tree.add_data(&child.path(), jar, Role::Referenced);
                added.map_err(|error| failure(io::Error::other(error)))?;
            }
        }
        roots.push(Root { origin, place });
    }
    Ok(roots)
}

/// The folders that the program's own language searches.
fn own_roots(tree: &Tree<'_>, main: &Path) -> Vec<Root> {
    let file = &tree.files[main];
    let (origin, place) = (place::folder(&file.origin), place::folder(main));
    let root = |origin: PathBuf, place: &Path| Root {
        origin,
        place: place::tidy(place),
    };
    match tree.language.family {
        Family::Python => {
            let added = file
                .outline
                .folders
                .iter()
                .map(|folder| origin.join(folder));
            std::iter::once(origin.to_owned())
                .chain(added)
                .map(|origin| root(origin, place))
                .collect()
        }
        Family::Java | Family::Kotlin => {
            let top = "../".repeat(file.outline.package_depth);
            vec![root(origin.join(&top), &place.join(&top))]
        }
        _ => Vec::new(),
    }
}
