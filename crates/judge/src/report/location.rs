//! Where an error is, for an editor to jump to.
//!
//! A compiler's words are read for *mentions*: a file and a line, in one of the usual spellings. A
//! mention counts only if the file is the user's and is there, since compilers also name their own
//! headers. The first error's place is the mention on its line; or else the one that follows it
//! after an arrow, as in Rust; or else the nearest before it, as in Python and in C++ templates.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_engine::Error;
use judge_engine::role::ProgramError;
use judge_grading::GradeError;
use judge_problem::{ProblemError, files};
use regex::Regex;
use serde::Serialize;

use super::inline;
use crate::status::Stop;

static MENTIONS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^(?:In file included from | +from | *--> )?(?<file>[^\s:][^:]*):(?<line>\d+)(?::(?<column>\d+))?(?:[:,] *(?<rest>.*))?$",
        r#"^ *File "(?<file>[^"]+)", line (?<line>\d+)"#,
        r"^(?<file>[^:]+?), line (?<line>\d+): (?<rest>.*)",
        r"^(?<rest>.*?) at (?<file>.+?) line (?<line>\d+)",
    ]
    .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

/// The source that a compiler quotes is indented, or comes after the error.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:\S.*?: )?(?:fatal )?error(?:\[\w+\])?: (?<words>.*)|\w*Error: .*)")
        .expect("the pattern is valid")
});

#[derive(Debug, Serialize)]
pub(crate) struct Location {
    /// As seen from the current folder.
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    /// What is wrong there, without the place.
    message: String,
}

impl Location {
    pub(crate) fn of_stop(stop: &Stop) -> Option<Self> {
        let Stop::Engine(error) = stop else {
            return None;
        };
        match error {
            Error::Problem(ProblemError::Mistake(mistake)) => {
                let (line, column) = mistake.position();
                // The text may have come from a flag.
                let file = &*mistake.document.origin;
                Path::new(file).is_file().then(|| Self {
                    file: file.to_owned(),
                    line: Some(line),
                    column: Some(column),
                    message: match &mistake.help {
                        Some(help) => format!("{} ({help})", mistake.message),
                        None => mistake.message.clone(),
                    },
                })
            }
            Error::Program(ProgramError::Build { name, message, .. }) => {
                Self::of_compile_error(Path::new(name), message)
            }
            _ => match error.of_job()? {
                GradeError::Sheet { place, message } => Some(Self {
                    file: place.path.to_string_lossy().into_owned(),
                    line: place.line,
                    column: None,
                    message: message.clone(),
                }),
                _ => None,
            },
        }
    }

    /// The first error in what a compiler `said` of a source file, or of a folder of them.
    pub(crate) fn of_compile_error(source: &Path, said: &str) -> Option<Self> {
        let lines = Vec::from_iter(said.lines());
        let mention = |at: usize| Self::mentioned(source, lines.get(at)?);
        let mut errors = lines.iter().enumerate();
        let error = errors.find_map(|(at, line)| Some((at, ERROR.captures(line)?)));
        let first_line = lines.first()?.trim();
        let (found, words) = match error {
            Some((at, error)) => {
                let has_arrow = lines.get(at + 1).is_some_and(|it| it.contains("--> "));
                let after = || mention(at + 1).filter(|_| has_arrow);
                let before = || (0..at).rev().find_map(mention);
                let words = error.name("words").map_or(lines[at], |it| it.as_str());
                (mention(at).or_else(after).or_else(before), Some(words))
            }
            None => {
                let is_error = |it: &Self| {
                    !it.message.is_empty()
                        && !it.message.starts_with("warning:")
                        && !it.message.starts_with("note:")
                };
                ((0..lines.len()).filter_map(mention).find(is_error), None)
            }
        };
        // A linker names no line.
        let mut found = found.or_else(|| {
            source.is_file().then(|| Self {
                file: source.to_string_lossy().into_owned(),
                line: None,
                column: None,
                message: lines
                    .iter()
                    .find_map(|line| line.find("undefined reference").map(|at| &line[at..]))
                    .unwrap_or(first_line)
                    .to_owned(),
            })
        })?;
        if let Some(words) = words.filter(|it| !it.starts_with("ld returned")) {
            found.message = words.to_owned();
        }
        Some(found)
    }

    fn mentioned(source: &Path, line: &str) -> Option<Self> {
        MENTIONS.iter().find_map(|pattern| {
            let parts = pattern.captures(line)?;
            let part = |name: &str| parts.name(name).map(|it| it.as_str());
            Some(Self {
                file: own_file(source, part("file")?)?
                    .to_string_lossy()
                    .into_owned(),
                line: Some(part("line")?.parse().ok()?),
                column: part("column").and_then(|it| it.parse().ok()),
                message: part("rest").unwrap_or_default().to_owned(),
            })
        })
    }
}

/// The user's file that a compiler calls `name`. It was compiled in a copy of the source's folder.
fn own_file(source: &Path, name: &str) -> Option<PathBuf> {
    let name = Path::new(name.trim_start_matches("./"));
    if name.is_absolute() {
        let here = files::folder_of(source).canonicalize().ok()?;
        return (name.starts_with(here) && name.is_file()).then(|| name.to_owned());
    }
    let folder = match source.is_dir() {
        true => source,
        false => source.parent()?,
    };
    // A source that uses `../lib/x.hpp` is copied with the folders above it.
    let above = folder.ancestors().map(|folder| folder.join(name));
    let itself = source.ends_with(name).then(|| source.to_owned());
    itself.into_iter().chain(above).find(|it| it.is_file())
}

/// The line that `--locations` prints.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (inline(&self.file), inline(&self.message));
        let (line, column) = (self.line.unwrap_or(1), self.column.unwrap_or(1));
        write!(out, "error at {file}:{line}:{column}: {message}")
    }
}
