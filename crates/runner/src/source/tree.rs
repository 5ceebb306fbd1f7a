//! The files of one program while they are being gathered, and the imports between them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use judge_analysis::notebook::{Cells, Notebook};

use super::driver::Code;
use super::imports::Import;
use super::listing::LimitedReader;
use super::outline::Outline;
use super::{SourceError, paths, text};
use crate::language::{Family, Language, is_notebook};

/// Why a file is in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    Submitted,
    Supplied,
    Referenced,
    /// The judge wrote it, to fit the submission to a driver.
    Generated,
}

/// A span of a file's text, and what replaces it.
pub(super) type Edit = (Range<usize>, String);

#[derive(Clone, Debug)]
pub(super) struct TreeFile {
    /// What messages call it, wherever it is moved.
    pub(super) name: String,
    /// Where it was read from.
    pub(super) origin: PathBuf,
    pub(super) provenance: Provenance,
    pub(super) bytes: Vec<u8>,
    pub(super) outline: Outline,
    /// Whether it is code that could be given to the compiler, as a header or data is not.
    pub(super) is_unit: bool,
    /// If it is the code of a notebook, where each cell starts.
    pub(super) cells: Cells,
}

/// The Python of a notebook's code cells, if it has any that can be read.
pub fn notebook_code(saved: &[u8]) -> Option<String> {
    Some(Notebook::parse(&text::decode_source(saved).0).ok()?.source)
}

/// A real folder that imports are looked up in, and the place that its files take.
#[derive(Clone, Debug)]
pub(super) struct SearchRoot {
    pub(super) origin: PathBuf,
    pub(super) place: PathBuf,
}

#[derive(Clone)]
pub(super) struct SourceTree<'a> {
    pub(super) language: &'a Language,
    /// The place of the submission's folder.
    pub(super) base: PathBuf,
    /// By their places, which are absolute.
    pub(super) files: BTreeMap<PathBuf, TreeFile>,
    /// Says which file's encoding was guessed, and as what.
    pub(super) guess: Option<String>,
    reader: LimitedReader,
}

impl<'a> SourceTree<'a> {
    pub(super) fn new(language: &'a Language, base: PathBuf) -> Self {
        Self {
            language,
            base,
            files: BTreeMap::new(),
            guess: None,
            reader: LimitedReader::default(),
        }
    }

    /// Whether a file is a source of this language. A C++ program may have parts in C.
    pub(super) fn takes(&self, path: &Path) -> bool {
        self.language.is_source(path)
            || self.language.family == Family::C && path.extension().is_some_and(|end| end == "c")
    }

    pub(super) fn add_code(
        &mut self,
        origin: &Path,
        place: PathBuf,
        provenance: Provenance,
        is_unit: bool,
    ) -> Result<(), SourceError> {
        let family = self.language.family;
        let saved = self.reader.read(origin)?;
        let mut cells = Cells::default();
        let (bytes, guess) = match family {
            Family::Python if is_notebook(&place) => {
                let (json, guess) = text::decode_source(&saved);
                let path = origin.to_owned();
                let notebook = Notebook::parse(&json)
                    .map_err(|reason| SourceError::Notebook { path, reason })?;
                cells = notebook.cells;
                (notebook.source.into_bytes(), guess)
            }
            Family::Python => text::decode_python(&saved),
            _ => {
                let (text, guess) = text::decode_source(&saved);
                (text.into_bytes(), guess)
            }
        };
        if let Some(guess) = guess {
            self.guess
                .get_or_insert(format!("{} {guess}", paths::name(&place)));
        }
        let file = TreeFile {
            name: paths::name(&place),
            origin: origin.to_owned(),
            provenance,
            outline: Outline::of(family, &place, &String::from_utf8_lossy(&bytes)),
            bytes,
            is_unit,
            cells,
        };
        self.files.insert(place, file);
        Ok(())
    }

    pub(super) fn add_data(
        &mut self,
        origin: &Path,
        place: PathBuf,
        provenance: Provenance,
    ) -> Result<(), SourceError> {
        let file = TreeFile {
            name: paths::name(&place),
            origin: origin.to_owned(),
            provenance,
            bytes: self.reader.read(origin)?,
            outline: Outline::default(),
            is_unit: false,
            cells: Cells::default(),
        };
        self.files.insert(place, file);
        Ok(())
    }

    /// Adds a file as what its name says it is.
    pub(super) fn add(
        &mut self,
        origin: &Path,
        place: PathBuf,
        provenance: Provenance,
    ) -> Result<(), SourceError> {
        let is_unit = self.takes(&place);
        if self.is_code(&place) {
            self.add_code(origin, place, provenance, is_unit)
        } else {
            self.add_data(origin, place, provenance)
        }
    }

    /// Adds a unit of the judge's own, which loads the files beside it that `loads` names.
    pub(super) fn add_generated(&mut self, place: PathBuf, text: &str, loads: &[String]) {
        let imports = loads.iter().map(|name| Import::beside(vec![name.clone()]));
        let file = TreeFile {
            name: paths::name(&place),
            origin: PathBuf::new(),
            provenance: Provenance::Generated,
            bytes: text.into(),
            outline: Outline {
                imports: imports.collect(),
                ..Outline::default()
            },
            is_unit: true,
            cells: Cells::default(),
        };
        self.files.insert(place, file);
    }

    pub(super) fn is_code(&self, place: &Path) -> bool {
        self.takes(place) || self.language.is_header(place) && self.language.family == Family::C
    }

    pub(super) fn code(&self, place: &Path) -> Code<'_> {
        Code::new(self.language.family, &self.files[place].bytes)
    }

    pub(super) fn units_of(&self, provenance: Provenance) -> Vec<PathBuf> {
        let units = self
            .files
            .iter()
            .filter(|(_, file)| file.is_unit && file.provenance == provenance);
        units.map(|(place, _)| place.clone()).collect()
    }

    /// Changes a file's text. An edit that overlaps a later one is dropped.
    pub(super) fn edit(&mut self, place: &Path, mut edits: Vec<Edit>) {
        let Some(file) = self.files.get_mut(place) else {
            return;
        };
        let mut text = String::from_utf8_lossy(&file.bytes).into_owned();
        let mut untouched = text.len();
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        for (span, new) in edits.into_iter().rev() {
            if span.end <= untouched {
                untouched = span.start;
                text.replace_range(span, &new);
            }
        }
        file.outline = Outline::of(self.language.family, place, &text);
        file.bytes = text.into_bytes();
    }

    /// If a submitted file lies below `folder`, moves it there with what is beside and below it,
    /// as far as those places are free. Gives the file's place.
    pub(super) fn move_up(&mut self, place: &Path, folder: &Path) -> PathBuf {
        let (from, mut moved) = (paths::folder(place), place.to_owned());
        for old in Vec::from_iter(self.files.keys().cloned()) {
            if from.starts_with(folder)
                && self.files[&old].provenance == Provenance::Submitted
                && let Ok(new) = old.strip_prefix(from).map(|inner| folder.join(inner))
                && !self.files.contains_key(&new)
                && let Some(file) = self.files.remove(&old)
            {
                if old == place {
                    moved.clone_from(&new);
                }
                self.files.insert(new, file);
            }
        }
        moved
    }

    /// The other files of the tree that this one refers to.
    pub(super) fn uses(&self, user: &Path) -> BTreeSet<&Path> {
        let outline = &self.files[user].outline;
        let family = self.language.family;
        let mut used = BTreeSet::new();
        if family.is_jvm() || family == Family::Plain {
            // These find a class or a module by its name, wherever its file is.
            let paths = outline
                .imports
                .iter()
                .filter_map(|import| import.paths.first());
            let names: BTreeSet<String> = paths.map(|path| paths::stem(Path::new(path))).collect();
            let is_named = |place: &Path, file: &TreeFile| match family {
                Family::Plain => [paths::name(place), paths::stem(place)]
                    .iter()
                    .any(|name| outline.mentions.contains(name)),
                _ => file
                    .outline
                    .classes
                    .iter()
                    .any(|class| names.contains(class)),
            };
            let named = self
                .files
                .iter()
                .filter(|(place, file)| is_named(place, file));
            used.extend(named.map(|(place, _)| place.as_path()));
        } else {
            for import in &outline.imports {
                let folders = [paths::folder(user), &self.base];
                let mut places = folders.iter().flat_map(|folder| {
                    import
                        .paths
                        .iter()
                        .map(|path| paths::normalize(&folder.join(path)))
                });
                let found = places.find_map(|place| self.files.get_key_value(&place));
                used.extend(found.map(|(place, _)| place.as_path()));
            }
        }
        used.remove(user);
        used
    }

    /// The files that some other file refers to.
    pub(super) fn used(&self) -> BTreeSet<&Path> {
        self.files.keys().flat_map(|user| self.uses(user)).collect()
    }

    /// Adds what the files refer to, and what that refers to, as far as `may_read` allows.
    pub(super) fn follow(
        &mut self,
        roots: &[SearchRoot],
        may_read: impl Fn(&Path) -> bool,
    ) -> Result<(), SourceError> {
        let mut waiting: Vec<PathBuf> = self.files.keys().cloned().collect();
        while let Some(user) = waiting.pop() {
            let file = &self.files[&user];
            let beside = SearchRoot {
                origin: paths::folder(&file.origin).to_owned(),
                place: paths::folder(&user).to_owned(),
            };
            // Backwards, so that rewriting one path does not move those still to come.
            for import in file.outline.imports.clone().iter().rev() {
                let Some((origin, place)) = self.look_up(import, &beside, roots, &may_read) else {
                    continue;
                };
                if let (Some(span), true) = (&import.span, import.paths[0].starts_with('/'))
                    && let Some(file) = self.files.get_mut(&user)
                {
                    file.bytes.splice(
                        span.clone(),
                        paths::relative(&beside.place, &place).into_bytes(),
                    );
                }
                if self.files.contains_key(&place) {
                    continue;
                }
                if import.data {
                    self.add_data(&origin, place, Provenance::Referenced)?;
                } else {
                    self.add_code(
                        &origin,
                        place.clone(),
                        Provenance::Referenced,
                        self.takes(&place),
                    )?;
                    waiting.push(place);
                }
            }
        }
        Ok(())
    }

    /// The origin and the place of the file that an import means.
    fn look_up(
        &self,
        import: &Import,
        beside: &SearchRoot,
        roots: &[SearchRoot],
        may_read: impl Fn(&Path) -> bool,
    ) -> Option<(PathBuf, PathBuf)> {
        let beside = import.beside.then_some(beside);
        let roots = beside
            .into_iter()
            .chain(roots.iter().filter(|_| import.searched));
        let mut candidates = roots.flat_map(|root| {
            let both = |path| {
                (
                    root.origin.join(path),
                    paths::normalize(&root.place.join(path)),
                )
            };
            import.paths.iter().map(both)
        });
        candidates.find(|(origin, place)| {
            self.files.contains_key(place) || origin.is_file() && may_read(origin)
        })
    }
}
