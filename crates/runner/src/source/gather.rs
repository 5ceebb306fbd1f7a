//! Collects everything that a program is built from, and nothing that it has no right to.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::listing::unreadable;
use super::submission::{choose_program, take_file, take_folder};
use super::supplied::Supplied;
use super::tree::{Provenance, SearchRoot, SourceTree};
use super::{
    Bundle, SecretCode, Source, SourceError, build_command, driver, function, paths, rules,
};
use crate::RunnerError;
use crate::language::{Family, Language, Languages};

/// Where a student's files are taken to be, so that their real place plays no part in the build.
const ANONYMOUS_BASE: &str = "/source";

/// Whether a language's toolchain has the module of this name.
type IsInstalled<'a> = &'a dyn Fn(&Language, &str) -> bool;

pub(crate) fn gather<'a>(
    source: &'a Source,
    languages: &'a Languages,
    is_installed: IsInstalled<'_>,
) -> Result<(&'a Language, Bundle), RunnerError> {
    let languages = source.languages.as_ref().unwrap_or(languages);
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
    let folder = if is_folder { path } else { paths::folder(path) };
    let folder = Path::new(".")
        .join(folder)
        .canonicalize()
        .map_err(unreadable(path))?;
    let base = if source.own {
        paths::normalize(&folder)
    } else {
        ANONYMOUS_BASE.into()
    };
    let mut trees = match is_folder {
        true => take_folder(source, &folder, &base, chosen, languages)?,
        false => vec![take_file(path, &folder, base.clone(), chosen, languages)?],
    };
    let supplied = Supplied::list(&source.supplied, languages)?;
    let is_called = !source.functions.is_empty();
    let build = source.build.as_ref().filter(|_| !is_called);
    let build = build.zip(build_command::position(&trees));
    let driven = match build {
        Some((build, index)) => {
            let (mut tree, folder) = (trees.swap_remove(index), is_folder.then_some(&*folder));
            let unit = build_command::complete(&mut tree, source, folder, &supplied, build)?;
            Some((tree, unit))
        }
        None if is_called => None,
        None => with_driver(source, &trees, &supplied, is_installed)?,
    };
    let has_driver = driven.is_some();
    let (mut tree, main) = match driven {
        Some(driven) => driven,
        None => {
            let (mut tree, main) = match is_called {
                true => function::choose(source, trees)?,
                false => choose_program(source, &base, trees)?,
            };
            supplied.add_to(&mut tree, !is_folder)?;
            // A supplied file may have taken its place.
            let lone = tree
                .units_of(Provenance::Submitted)
                .pop()
                .filter(|_| !is_folder);
            (tree, lone.unwrap_or(main))
        }
    };
    let (flags, include) = split_flags(source, tree.language.family);
    let libraries = libraries(&mut tree, &include, source.own)?;
    let mut roots = own_roots(&tree, &main);
    // These languages look for modules beside the program, so that is where a library's files go.
    let moved = matches!(
        tree.language.family,
        Family::Python | Family::Rust | Family::Node
    );
    roots.extend(libraries.iter().map(|library| SearchRoot {
        origin: library.origin.clone(),
        place: if moved {
            paths::folder(&main).to_owned()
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
    let own = rules::own_files(&tree, &libraries);
    let joined = rules::check(&tree, &own, &source.forbid).and_then(|()| {
        let attach = || function::attach(&mut tree, &main, own, &source.functions);
        is_called.then(attach).transpose()
    });
    let (main, callable, refusal) = match joined {
        Ok(Some((caller, callable))) => (caller, Some(callable), None),
        other => (main, None, other.err()),
    };
    let libraries: Vec<_> = libraries.into_iter().map(|library| library.place).collect();
    let mut bundle = Bundle::new(&tree, &main, &libraries, flags, source);
    (bundle.callable, bundle.refusal) = (callable, refusal);
    bundle.build = build.map(|(build, _)| build.clone());
    // A Makefile beside a file of the user's own is likely to be for something else.
    bundle.ignores_makefile =
        build.is_none() && (is_folder || !source.own) && build_command::has_makefile(&folder);
    if source.unbuffered && !is_called {
        super::unbuffered::add_unit(&mut bundle, tree.language);
    }
    bundle.data_files = supplied.data_files(&tree);
    bundle.enables_assertions = has_driver && driver::need_enabling(&tree);
    if !has_driver && !is_called {
        bundle.unrun_driver = supplied.unrun_driver(&tree);
    } else if !source.own {
        bundle.secret = SecretCode::of(&tree);
    }
    Ok((tree.language, bundle))
}

/// The first of the trees that the problem has a driver for, fitted to it, and its main file.
fn with_driver<'a>(
    source: &Source,
    trees: &[SourceTree<'a>],
    supplied: &Supplied<'_>,
    is_installed: IsInstalled<'_>,
) -> Result<Option<(SourceTree<'a>, PathBuf)>, RunnerError> {
    let has_code = |tree: &&SourceTree<'_>| tree.files.keys().any(|place| tree.is_code(place));
    for tree in trees
        .iter()
        .filter(has_code)
        .filter(|tree| supplied.has_source_for(tree))
    {
        let (language, mut tree) = (tree.language, tree.clone());
        supplied.add_to(&mut tree, !source.path.is_dir())?;
        let (_, mut libraries) = split_flags(source, language.family);
        libraries.extend((language.family == Family::C).then(|| "/usr/include".into()));
        let is_available = |path: &str| {
            let module = path.split(['/', '.']).next().unwrap_or(path);
            let is_python = language.family == Family::Python;
            let has = |library: &PathBuf| {
                library.join(path).exists() || is_python && library.join(module).is_dir()
            };
            libraries.iter().any(has) || is_python && is_installed(language, module)
        };
        if let Some(main) = driver::attach(&mut tree, &is_available, source.is_reference)? {
            return Ok(Some((tree, main)));
        }
    }
    Ok(None)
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

/// The `--include` folders. Their jars are added at once; other files only when something refers to
/// them.
fn libraries(
    tree: &mut SourceTree<'_>,
    include: &[PathBuf],
    own: bool,
) -> Result<Vec<SearchRoot>, RunnerError> {
    let mut roots = Vec::new();
    for (index, path) in include.iter().enumerate() {
        let failure =
            |cause| RunnerError::io(format!("read the library folder {}", path.display()), cause);
        let origin = path.canonicalize().map_err(failure)?;
        let place = if own {
            paths::normalize(&origin)
        } else {
            format!("/library{index}").into()
        };
        for child in fs::read_dir(&origin).map_err(failure)?.flatten() {
            if tree.language.family.is_jvm() && tree.language.is_header(&child.path()) {
                let jar = paths::normalize(&place.join(child.file_name()));
                let added = tree.add_data(&child.path(), jar, Provenance::Referenced);
                added.map_err(|error| failure(io::Error::other(error)))?;
            }
        }
        roots.push(SearchRoot { origin, place });
    }
    Ok(roots)
}

/// The folders that the program's own language searches.
fn own_roots(tree: &SourceTree<'_>, main: &Path) -> Vec<SearchRoot> {
    // The judge's own runner of tests lies beside the first of them.
    let is_generated = tree.files[main].provenance == Provenance::Generated;
    let file = &tree.files[tree
        .uses(main)
        .first()
        .filter(|_| is_generated)
        .map_or(main, |tests| tests)];
    let (origin, place) = (paths::folder(&file.origin), paths::folder(main));
    let root = |origin: PathBuf, place: &Path| SearchRoot {
        origin,
        place: paths::normalize(place),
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
