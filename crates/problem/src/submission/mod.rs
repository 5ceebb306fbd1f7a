//! The programs that come with a problem, each with the results that it must get.

mod expectation;
mod pattern;

use std::path::{Path, PathBuf};

pub use judge_runner::PYTHON_2;
use judge_runner::{Languages, Source, reads_as_python_2};

use crate::error::Result;
use crate::files::{self, relative_name};
use crate::text;

pub use expectation::Expectation;
pub(crate) use expectation::{FAILURES, Requirement};
pub(crate) use pattern::Glob;

/// One of a problem's own submissions.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path below `submissions`, such as `accepted/a.cpp`.
    pub name: String,
    /// What to build.
    pub source: Source,
    /// What it must get.
    pub expectation: Expectation,
    /// Why it cannot be run here, as when it is in a language that we lack.
    pub unrunnable: Option<String>,
}

impl Submission {
    /// `language` is what the problem says that it is written in, if it says so.
    pub fn new(
        name: String,
        path: &Path,
        language: Option<&str>,
        expectation: Expectation,
        languages: &Languages,
    ) -> Self {
        let mut source = Source::new(path);
        source.own = true;
        let language = language.or_else(|| is_python_2(path).then_some(PYTHON_2));
        let unrunnable = match language {
            Some(name) => languages.find(name).is_none().then(|| match name {
                PYTHON_2 => "it is in Python 2, and `python2` is not installed".to_owned(),
                _ => format!("`{name}` is not a language here"),
            }),
            None => language_of(path, languages)
                .is_none()
                .then(|| match path.extension() {
                    Some(ending) if !path.is_dir() => {
                        format!("no language here takes .{} files", ending.display())
                    }
                    _ => "no language here takes its files".to_owned(),
                }),
        };
        source.language = language.map(String::from);
        Self {
            name,
            source,
            expectation,
            unrunnable,
        }
    }
}

/// Each entry of each folder in `root`: the folder's name, its name below `root`, and its path.
pub(crate) fn find_submissions(root: &Path) -> Result<Vec<(String, String, PathBuf)>> {
    let mut found = Vec::new();
    for folder in files::list(root)?
        .into_iter()
        .filter(|folder| folder.is_dir())
    {
        let entries = files::list(&folder)?
            .into_iter()
            .filter(|path| !path.ends_with("__pycache__"));
        found.extend(entries.map(|path| {
            (
                relative_name(&folder, root),
                relative_name(&path, root),
                path,
            )
        }));
    }
    Ok(found)
}

/// The files of a program that is a file or a folder.
pub fn program_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        files::walk(path).unwrap_or_default()
    } else {
        vec![path.to_owned()]
    }
}

/// The name of the language of a file, or of the first source in a folder.
pub fn language_of<'a>(path: &Path, languages: &'a Languages) -> Option<&'a str> {
    program_files(path)
        .iter()
        .find_map(|file| Some(languages.detect(file)?.name()))
}

/// Packages tell Python 2 from Python 3 by its ending or by its first line. Many old ones do not
/// tell at all, and then the source itself does.
pub fn is_python_2(path: &Path) -> bool {
    program_files(path).iter().any(|file| {
        match file.extension().and_then(|ending| ending.to_str()) {
            Some("py2") => true,
            Some("py") => {
                let bytes = text::read_raw(file).unwrap_or_default();
                let source = String::from_utf8_lossy(&bytes);
                let shebang = source.lines().next().filter(|line| line.starts_with("#!"));
                let names = |names: [&str; 2]| {
                    names
                        .iter()
                        .any(|name| shebang.is_some_and(|line| line.contains(name)))
                };
                names([PYTHON_2, "pypy2"])
                    || !names(["python3", "pypy3"]) && reads_as_python_2(&source)
            }
            _ => false,
        }
    })
}
