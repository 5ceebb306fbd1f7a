//! Gathers a submission that is built by a command of the problem's, such as `make`.
//!
//! Only that command knows which files matter, so all are taken. What was compiled before it was
//! handed in is left out, or `make` would find nothing to do and the sources would go unjudged.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::supplied::Supplied;
use super::tree::{Provenance, SourceTree};
use super::{Source, listing, paths};
use crate::RunnerError;
use crate::key::{KeyBuilder, KeyPart};

/// The names that `make` looks for.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// How executables, objects and libraries begin on Linux, macOS and Windows, and GCC's precompiled
/// headers.
const COMPILED: [&[u8]; 6] = [
    b"\x7fELF",
    b"!<arch>\n",
    b"\xcf\xfa\xed\xfe",
    b"MZ\x90\0",
    b"\x64\x86",
    b"gpch",
];
/// Tools whose absence is the machine's fault, where any other missing command is the build's.
pub(crate) const BUILD_TOOLS: [&str; 10] = [
    "make", "cmake", "ninja", "meson", "cargo", "cc", "gcc", "g++", "clang", "clang++",
];

/// A way to build that replaces the language's own.
#[derive(Clone, Debug)]
pub struct BuildCommand {
    /// A line for `sh`, which runs in a copy of the submission's folder.
    pub command: String,
    /// The executable that it makes, relative to that folder.
    pub program: PathBuf,
}

impl BuildCommand {
    /// The well-known build tools that the command names.
    pub fn tools(&self) -> impl Iterator<Item = &'static str> {
        let words = || self.command.split([' ', '\t', '\n', ';', '&', '|', '=']);
        BUILD_TOOLS
            .into_iter()
            .filter(move |tool| words().any(|word| word == *tool))
    }
}

impl KeyPart for BuildCommand {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(&self.command).add(&self.program);
    }
}

/// Whether `make` would read a file of this name.
pub fn is_makefile(path: &Path) -> bool {
    MAKEFILES.iter().any(|name| path.ends_with(name))
}

/// Whether a path is a Makefile, or a folder with one at its top.
pub fn has_makefile(path: &Path) -> bool {
    is_makefile(path) || MAKEFILES.iter().any(|name| path.join(name).is_file())
}

/// Of the trees of a submission's languages, the one that the command is for. A language that makes
/// no executable is built in its usual way.
pub(super) fn position(trees: &[SourceTree<'_>]) -> Option<usize> {
    trees.iter().position(|tree| {
        let mut run = tree.language.run.iter();
        run.any(|run| run.has("program")) && !tree.units_of(Provenance::Submitted).is_empty()
    })
}

/// Adds the rest of the folder and the supplied files to `tree`, and gives one of its units.
pub(super) fn complete(
    tree: &mut SourceTree<'_>,
    source: &Source,
    folder: Option<&Path>,
    supplied: &Supplied<'_>,
    build: &BuildCommand,
) -> Result<PathBuf, RunnerError> {
    if let Some(folder) = folder {
        for file in listing::list(folder, source.own)? {
            let (origin, place) = (folder.join(&file), paths::normalize(&tree.base.join(file)));
            if is_compiled(&origin) {
                tree.files.remove(&place);
            } else if !tree.files.contains_key(&place) && !listing::is_too_large(&origin) {
                tree.add(&origin, place, Provenance::Submitted)?;
            }
        }
        let makefiles = tree.files.keys().filter(|place| is_makefile(place));
        if let Some(top) = makefiles.min_by_key(|place| place.components().count())
            && !build.command.contains('/')
            && !build.command.contains("-C")
            && !build.command.contains("cd ")
        {
            // The project lies in a folder of its own, beside a report or the like.
            let (top, base) = (top.clone(), tree.base.clone());
            tree.move_up(&top, &base);
        }
        tree.files
            .remove(&paths::normalize(&tree.base.join(&build.program)));
    }
    supplied.add_to(tree, folder.is_none())?;
    if folder.is_none() {
        rename_lone_file(tree, build);
    }
    let units = [Provenance::Submitted, Provenance::Supplied].map(|it| tree.units_of(it));
    let unit = units.concat().into_iter().next();
    unit.ok_or_else(|| {
        let path = source.path.clone();
        super::SourceError::NoProgram { path }.into()
    })
}

fn is_compiled(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(8).read_to_end(&mut head));
    read.is_ok() && COMPILED.iter().any(|start| head.starts_with(start))
}

/// A submission of one file becomes the one source that the build names and nobody supplies.
fn rename_lone_file(tree: &mut SourceTree<'_>, build: &BuildCommand) {
    let Some(lone) = tree.units_of(Provenance::Submitted).pop() else {
        return;
    };
    let makefiles = tree.files.iter().filter(|(place, _)| is_makefile(place));
    let mut text = build.command.clone();
    text.extend(makefiles.map(|(_, file)| format!("\n{}", String::from_utf8_lossy(&file.bytes))));
    let names = text.split(|c: char| c.is_whitespace() || ":=;".contains(c));
    let is_plain =
        |name: &&str| !name.contains(['%', '*', '$', '(', ')']) && !name.starts_with('.');
    let mut wanted: Vec<PathBuf> = names
        .filter(is_plain)
        .map(|name| paths::normalize(&tree.base.join(name)))
        .filter(|place| tree.language.is_source(place))
        .filter(|place| *place == lone || !tree.files.contains_key(place))
        .collect();
    wanted.sort();
    wanted.dedup();
    if let [place] = &wanted[..]
        && place.starts_with(&tree.base)
        && let Some(file) = tree.files.remove(&lone)
    {
        tree.files.insert(place.clone(), file);
    }
}
