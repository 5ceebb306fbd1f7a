//! Sources as people save them: from a file or folder on disk to a [`Bundle`] that a compiler
//! accepts.

mod bundle;
mod encoding;
mod entry;
mod gather;
mod lex;
mod listing;
mod names;
mod outline;
mod place;
mod references;
mod submission;
mod tree;

use std::io;
use std::path::PathBuf;

use crate::{Language, Languages};
pub(crate) use bundle::Bundle;
pub use encoding::decode as decode_source;
pub(crate) use gather::gather;
pub(crate) use names::Names;
pub(crate) use outline::Habits;

/// A program to build.
#[derive(Clone, Debug)]
pub struct Source {
    /// A source file, or a folder that holds one program.
    pub path: PathBuf,
    /// The language's name, when the files' names are not to decide.
    pub language: Option<String>,
    /// Flags for the compiler or interpreter, after the language's own.
    pub flags: Vec<String>,
    /// Folders of headers, modules, classes or jars that the program may use.
    pub include: Vec<PathBuf>,
    /// The problem's files, which are built with the program.
    pub supplied: Vec<PathBuf>,
    /// Whether C and C++ are built with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// Whether this is the user's own program, whose includes, sibling modules, links and virtual
    /// environment are followed wherever they lead. Never set it for a student's.
    pub own: bool,
}

impl Source {
    /// A stranger's program, with no flags.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            language: None,
            flags: Vec::new(),
            include: Vec::new(),
            supplied: Vec::new(),
            sanitize: false,
            own: false,
        }
    }

    /// A guess from the names of its files alone.
    pub(crate) fn likely_language<'a>(&self, languages: &'a Languages) -> Option<&'a Language> {
        match &self.language {
            Some(name) => languages.find(name),
            None if self.path.is_dir() => {
                let files = listing::list(&self.path.canonicalize().ok()?, false).ok()?;
                files.iter().find_map(|file| languages.detect(file))
            }
            None => languages.detect(&self.path),
        }
    }
}

/// A submission cannot be taken.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// No language has the ending of the file's name.
    #[error("cannot tell the language of {} from its name; rename it, or give --language", path.display())]
    UnknownLanguage {
        /// The file.
        path: PathBuf,
    },
    /// The language that was asked for does not exist.
    #[error("there is no language {name:?}; choose one of {}, or add it to judge.toml", known.join(", "))]
    NoSuchLanguage {
        /// What was asked for.
        name: String,
        /// The languages that there are.
        known: Vec<String>,
    },
    /// The sources pass a limit on their size or number.
    #[error("{} {excess}", path.display())]
    TooLarge {
        /// The file or folder that passes the limit.
        path: PathBuf,
        /// Which limit, in words.
        excess: String,
    },
    /// A folder holds no source file.
    #[error("{} holds no source file in a known language", path.display())]
    NoProgram {
        /// The folder.
        path: PathBuf,
    },
    /// A folder holds several programs.
    #[error("{} holds more than one program ({}); name one file, or remove the others", path.display(), list(candidates))]
    Ambiguous {
        /// The folder.
        path: PathBuf,
        /// The main file of each program, relative to the folder.
        candidates: Vec<PathBuf>,
    },
    /// A stranger's submission is a link, which could lead to anyone's work.
    #[error("{} is a symbolic link; a submission must be the file or folder itself", path.display())]
    Link {
        /// The link.
        path: PathBuf,
    },
}

fn list(paths: &[PathBuf]) -> String {
    const SHOWN: usize = 5;
    let mut names: Vec<_> = paths
        .iter()
        .take(SHOWN)
        .map(|path| path.display().to_string())
        .collect();
    if paths.len() > SHOWN {
        names.push(format!("and {} more", paths.len() - SHOWN));
    }
    names.join(", ")
}
