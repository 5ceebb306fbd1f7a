//! Sources as people save them: from a file or folder on disk to a [`Bundle`] that a compiler
//! accepts.
//!
//! - A file's *origin* is where it was read from, and its *place* is its path in the copy that the
//!   compiler sees. The *base* is the place of the submission's folder.
//! - A *unit* is a file that could be named on the compiler's command line, as a header is not.
//! - An *import* is any mention of another file: an include, a module or a class.
//!
//! Imports and `main` are found from tokens, not by parsing, so they are guesses. A wrong guess may
//! copy a file too many, but must never show a student's program a file that it has no right to.

mod build_command;
mod bundle;
mod code_tokens;
mod driver;
mod function;
mod gather;
mod imports;
mod lex;
mod listing;
mod main_file;
mod names;
mod outline;
mod paths;
mod pitfalls;
pub(crate) mod processor;
mod python_2;
mod recipe;
mod redact;
mod rules;
mod submission;
mod supplied;
mod text;
mod tree;
mod unbuffered;

use std::path::PathBuf;

use crate::error::SourceError;
use crate::language::{Language, Languages};
pub(crate) use build_command::BUILD_TOOLS;
pub use build_command::{BuildCommand, has_makefile, is_makefile};
pub(crate) use bundle::Bundle;
pub use code_tokens::CodeToken;
pub(crate) use driver::UnrunDriver;
pub use function::Parameters;
pub(crate) use function::{PYTHON_SOURCE, SECOND_TRY};
pub(crate) use gather::gather;
pub(crate) use names::FileNames;
pub(crate) use pitfalls::Pitfalls;
pub use python_2::reads_as_python_2;
pub(crate) use recipe::Recipe;
pub(crate) use redact::SecretCode;
pub use supplied::unsupplied_imports;
pub use text::decode_source;
pub use tree::notebook_code;
pub(crate) use unbuffered::UNBUFFER_STDIO;

/// A program to build.
#[derive(Clone, Debug)]
pub struct Source {
    /// A source file, or a folder that holds one program.
    pub path: PathBuf,
    /// The language's name, when the files' names are not to decide.
    pub language: Option<String>,
    /// Flags for the compiler or interpreter, after the language's own.
    pub flags: Vec<String>,
    /// The standard that a package says it is written to: a value for `-std=` in C and C++, such
    /// as `gnu++14`, or an edition of Rust. It is tried first, and then the usual ones.
    pub standard: Option<String>,
    /// Folders of headers, modules, classes or jars that the program may use.
    pub include: Vec<PathBuf>,
    /// The problem's files, which are built with the program.
    pub supplied: Vec<PathBuf>,
    /// The functions that its runs call. With none it is a whole program.
    pub functions: Vec<String>,
    /// What its own files may not use.
    pub forbid: Vec<String>,
    /// Whether a run of C or C++ fails if it loses memory.
    pub forbid_leaks: bool,
    /// What builds it in place of its language's commands, if that language makes an executable.
    pub build: Option<BuildCommand>,
    /// The languages to choose from, in place of the runner's.
    pub languages: Option<Languages>,
    /// Whether C and C++ are built with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// Whether C and C++ write their output at once, as they would on a terminal.
    pub unbuffered: bool,
    /// Whether this is the user's own program, whose includes, sibling modules, links and virtual
    /// environment are followed wherever they lead. Never set it for a student's.
    pub own: bool,
    /// Whether it gives the answers. It may then be a whole program, which no driver starts.
    pub is_reference: bool,
}

impl Source {
    /// A student's program, with no flags.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            language: None,
            flags: Vec::new(),
            standard: None,
            include: Vec::new(),
            supplied: Vec::new(),
            functions: Vec::new(),
            forbid: Vec::new(),
            forbid_leaks: false,
            build: None,
            languages: None,
            sanitize: false,
            unbuffered: false,
            own: false,
            is_reference: false,
        }
    }

    /// The parameters of the first of its functions, if that can be found. No toolchain is needed.
    pub fn parameters(&self, languages: &Languages) -> Option<Parameters> {
        let (_, bundle) = gather(self, languages, &|_, _| false).ok()?;
        Parameters::of(&bundle.callable?)
    }

    /// A guess from the names of its files alone.
    pub(crate) fn likely_language<'a>(&'a self, languages: &'a Languages) -> Option<&'a Language> {
        let languages = self.languages.as_ref().unwrap_or(languages);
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
