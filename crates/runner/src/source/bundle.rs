//! A self-contained copy of a program's sources. The compiler sees this alone, so its hash covers
//! the whole build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::tree::{Provenance, SourceTree};
use super::{
    BuildCommand, FileNames, Pitfalls, Recipe, SecretCode, Source, UnrunDriver, main_file, paths,
    processor,
};
use crate::cache::FileStamp;
use crate::call::Callable;
use crate::key::Key;
use crate::language::{Family, Language};

/// Where people put headers of their own among the system's.
const LOCAL_HEADERS: &str = "/usr/local/include";

/// Every path here but the keys of `files` is relative to `base`, where the compiler starts.
#[derive(Debug, Default)]
pub(crate) struct Bundle {
    files: BTreeMap<PathBuf, Vec<u8>>,
    pub(crate) base: PathBuf,
    pub(crate) main: String,
    pub(crate) units: Vec<String>,
    /// Classes that lie nearby and may be needed. They are compiled only when the program fails
    /// without them.
    pub(crate) optional_units: Vec<String>,
    pub(crate) jars: Vec<String>,
    /// The user's flags, without search folders.
    pub(crate) flags: Vec<String>,
    pub(crate) standard_flag: Option<String>,
    pub(crate) search_flags: Vec<String>,
    pub(crate) sanitize: bool,
    pub(crate) forbid_leaks: bool,
    pub(crate) build: Option<BuildCommand>,
    /// Whether buffering is turned off as it is loaded, since no unit can be added to its build.
    pub(crate) preloads_unbuffer: bool,
    /// Whether a Makefile came with it that plays no part in its build.
    pub(crate) ignores_makefile: bool,
    /// See [`Source::own`](super::Source::own).
    pub(crate) own: bool,
    /// The top-level classes of the main file, the likeliest main class first.
    pub(crate) classes: Vec<String>,
    pub(crate) names: FileNames,
    pub(crate) pitfalls: Pitfalls,
    /// The user's files that all this was read from.
    pub(crate) origins: Vec<PathBuf>,
    /// Says which file's encoding was guessed. It is in no key, as the text is.
    pub(crate) guess: Option<String>,
    local_headers: Vec<FileStamp>,
    /// The supplied files that a run finds in its working folder.
    pub(crate) data_files: Vec<String>,
    pub(crate) unrun_driver: Option<UnrunDriver>,
    /// Whether a JVM must be told to check assertions, for the driver's sake.
    pub(crate) enables_assertions: bool,
    pub(crate) secret: SecretCode,
    /// Set if its runs call a function.
    pub(crate) callable: Option<Callable>,
    pub(crate) recipe: Recipe,
    /// Why it is not to be compiled at all.
    pub(crate) refusal: Option<String>,
}

impl Bundle {
    pub(super) fn new(
        tree: &SourceTree<'_>,
        main: &Path,
        libraries: &[PathBuf],
        flags: Vec<String>,
        source: &Source,
    ) -> Self {
        let family = tree.language.family;
        let units = main_file::units(tree, main);
        let optional = tree.files.iter().filter(|(_, file)| {
            family.is_jvm() && file.is_unit && file.provenance == Provenance::Referenced
        });
        let optional: Vec<PathBuf> = optional.map(|(place, _)| place.clone()).collect();
        let renamed = renamings(tree, &[&units[..], &optional].concat(), main);
        let staged = |place: &Path| {
            renamed
                .get(place)
                .map_or(place, PathBuf::as_path)
                .to_owned()
        };
        let relative = |place: &PathBuf| paths::relative(&tree.base, &staged(place));
        let searched = searched_folders(tree, libraries);
        let searchable = searched.iter().flat_map(|folder| {
            tree.files
                .keys()
                .filter_map(move |place| place.strip_prefix(folder).ok())
        });
        let jars = tree
            .files
            .keys()
            .filter(|place| family.is_jvm() && tree.language.is_header(place));
        let given = || {
            tree.files
                .iter()
                .filter(|(_, file)| file.provenance != Provenance::Generated)
        };
        let code = given().filter(|(_, file)| file.is_unit || family == Family::C);
        let mut top = tree.base.as_path();
        for place in tree.files.keys() {
            while !paths::folder(place).starts_with(top) {
                top = paths::folder(top);
            }
        }
        let inner = |place: &Path| place.strip_prefix(top).unwrap_or(place).to_owned();
        Self {
            base: inner(&tree.base),
            main: relative(&main.to_owned()),
            units: units.iter().map(relative).collect(),
            optional_units: optional.iter().map(relative).collect(),
            jars: jars.map(relative).collect(),
            flags,
            standard_flag: source.standard.as_ref().and_then(|standard| match family {
                Family::C => Some(format!("-std={standard}")),
                Family::Rust => Some(format!("--edition={standard}")),
                _ => None,
            }),
            search_flags: search_flags(tree, &searched),
            sanitize: source.sanitize && family == Family::C,
            forbid_leaks: source.forbid_leaks && family == Family::C,
            own: source.own,
            classes: likely_classes(tree, main),
            names: FileNames {
                files: code
                    .map(|(place, file)| (paths::name(&staged(place)), file.name.clone()))
                    .collect(),
                notebooks: given()
                    .filter(|(_, file)| !file.cells.0.is_empty())
                    .map(|(_, file)| (file.name.clone(), file.cells.clone()))
                    .collect(),
            },
            pitfalls: Pitfalls::of_files(
                given().map(|(_, file)| (file.is_unit, &file.outline.pitfalls)),
            ),
            origins: given()
                .map(|(_, file)| file.origin.canonicalize().unwrap_or(file.origin.clone()))
                .collect(),
            recipe: Recipe {
                searchable: searchable.map(Path::to_owned).collect(),
                ..Recipe::of(tree, main, relative)
            },
            guess: tree.guess.clone(),
            local_headers: local_headers(tree),
            files: tree
                .files
                .iter()
                .map(|(place, file)| {
                    let bytes = match family {
                        Family::C => processor::portable(&file.bytes),
                        _ => file.bytes.clone(),
                    };
                    (inner(&staged(place)), bytes)
                })
                .collect(),
            ..Self::default()
        }
    }

    /// A program of one file that is known to be right.
    pub(crate) fn sample(
        language: &Language,
        text: &str,
        flags: &[String],
        sanitize: bool,
    ) -> Self {
        let name = format!("sample.{}", language.extensions[0]);
        Self {
            main: format!("./{name}"),
            units: vec![format!("./{name}")],
            files: BTreeMap::from([(name.into(), text.into())]),
            flags: flags.to_vec(),
            sanitize,
            ..Self::default()
        }
    }

    pub(crate) fn key(&self) -> Key {
        let mut key = Key::of("bundle");
        key.add(self.files.len());
        for (path, bytes) in &self.files {
            key.add(path).bytes(bytes);
        }
        key.add(&self.base).add(&self.main).add(&self.names.files);
        key.add(&self.units).add(&self.optional_units);
        key.add(&self.flags)
            .add(&self.search_flags)
            .add(&self.standard_flag);
        key.add(self.secret.is_empty()).add(&self.data_files);
        key.add(self.enables_assertions);
        key.add(self.unrun_driver.as_ref().map(|driver| &driver.reason));
        let functions = self.callable.iter().flat_map(|it| &it.wanted);
        key.add(Vec::from_iter(functions.map(|it| &it.name)));
        key.add(Vec::from_iter(
            self.names.notebooks.iter().map(|(_, cells)| &cells.0),
        ));
        key.add(self.forbid_leaks).add(&self.build);
        key.add(self.sanitize).add(&self.local_headers).finish()
    }

    pub(super) fn mentions(&self, word: &[u8]) -> bool {
        let has = |text: &Vec<u8>| text.windows(word.len()).any(|it| it == word);
        self.files.values().any(has)
    }

    pub(super) fn add_unit(&mut self, name: &str, text: String) {
        self.files.insert(self.base.join(name), text.into());
        self.units.push(format!("./{name}"));
    }

    /// The text of a unit.
    pub(crate) fn text(&self, unit: &str) -> &[u8] {
        self.files
            .get(&paths::normalize(&self.base.join(unit)))
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn write_to(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder.join(&self.base))?;
        for (path, bytes) in &self.files {
            let path = folder.join(path);
            fs::create_dir_all(paths::folder(&path))?;
            fs::write(&path, bytes)?;
            // A build may start a script, whose mode a zip file has lost.
            if self.build.is_some() && bytes.starts_with(b"#!") {
                fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
            }
        }
        Ok(())
    }
}

/// New places for the units whose own names their toolchain would refuse or misread.
fn renamings(tree: &SourceTree<'_>, units: &[PathBuf], main: &Path) -> BTreeMap<PathBuf, PathBuf> {
    let language = tree.language;
    let used = tree.used();
    let mut renamed = BTreeMap::new();
    let mut taken: BTreeSet<PathBuf> = tree.files.keys().cloned().collect();
    for (index, unit) in units.iter().enumerate() {
        let name = match (language.family, &tree.files[unit].outline.public_class) {
            (Family::Java, Some(class)) if class.len() < 240 => format!("{class}.java"),
            // A source with no class around its `main` makes a class of the file's name.
            (Family::Java, _) if !is_identifier(&paths::stem(unit)) => {
                format!("Source{index}.java")
            }
            // Go skips `_a.go`, `a_test.go` and `a_windows.go`.
            (Family::Go, _) => format!("source{index}.go"),
            // A script named `heapq.py` would import itself.
            (Family::Python, _) if unit == main && !used.contains(main) => "__main__.py".into(),
            (Family::C | Family::Rust | Family::Python, _) => continue,
            _ => {
                let ending = crate::language::extension(unit).filter(|_| language.is_source(unit));
                format!(
                    "{}.{}",
                    paths::stem(unit),
                    ending.as_ref().unwrap_or(&language.extensions[0])
                )
            }
        };
        let mut place = unit.with_file_name(&name);
        if place == *unit {
            continue;
        }
        if taken.contains(&place) {
            if language.family != Family::Java {
                continue;
            }
            place = unit.with_file_name(format!("copy{index}")).join(name);
        }
        taken.insert(place.clone());
        renamed.insert(unit.clone(), place);
    }
    renamed
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The folders that `#include <...>` looks in before the system's.
fn searched_folders(tree: &SourceTree<'_>, libraries: &[PathBuf]) -> Vec<PathBuf> {
    let has_supplied = tree
        .files
        .values()
        .any(|file| file.provenance == Provenance::Supplied);
    let is_used = |library: &&PathBuf| tree.files.keys().any(|place| place.starts_with(library));
    let base = has_supplied.then_some(&tree.base);
    base.into_iter()
        .chain(libraries.iter().filter(is_used))
        .cloned()
        .collect()
}

fn search_flags(tree: &SourceTree<'_>, searched: &[PathBuf]) -> Vec<String> {
    if tree.language.family != Family::C {
        return Vec::new();
    }
    let flag =
        |option: &str, folder: &Path| format!("{option}{}", paths::relative(&tree.base, folder));
    let headers = tree
        .files
        .iter()
        .filter(|(_, file)| file.provenance == Provenance::Submitted && !file.is_unit);
    // Only for quoted names: a student's own `math.h` must not stand in for the system's.
    let folders: BTreeSet<&Path> = headers
        .flat_map(|(place, _)| [paths::folder(place), &tree.base])
        .collect();
    let mut flags: Vec<_> = folders
        .into_iter()
        .map(|folder| flag("-iquote", folder))
        .collect();
    flags.extend(searched.iter().map(|folder| flag("-I", folder)));
    flags
}

fn likely_classes(tree: &SourceTree<'_>, main: &Path) -> Vec<String> {
    let outline = &tree.files[main].outline;
    let mut classes = outline.classes.clone();
    classes.sort_by_key(|class| {
        (
            Some(class) != outline.public_class.as_ref(),
            class != "Main",
            *class != paths::stem(main),
        )
    });
    classes
}

fn local_headers(tree: &SourceTree<'_>) -> Vec<FileStamp> {
    let files = tree
        .files
        .values()
        .filter(|_| tree.language.family == Family::C);
    let paths = files
        .flat_map(|file| &file.outline.imports)
        .flat_map(|import| &import.paths);
    let paths = paths.filter(|path| !path.starts_with('/') && !path.contains(".."));
    let local = paths.map(|path| Path::new(LOCAL_HEADERS).join(path));
    local
        .filter(|path| path.exists())
        .map(FileStamp::of)
        .collect()
}
