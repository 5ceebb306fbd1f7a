//! Why the runner has no answer.

use std::io;
use std::path::PathBuf;

/// The runner could not build or run a program. All but [`Self::Source`] are the judge's own
/// failure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunnerError {
    /// The submission cannot be taken.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The input of a function is not its arguments.
    #[error("an input is neither a call nor an argument on each line: {0}")]
    NotACall(String),
    /// The runner's [`Cancel`](crate::Cancel) was raised.
    #[error("interrupted")]
    Cancelled,
    /// The language's compiler or interpreter is not installed, or does not start.
    #[error("cannot run {language} programs: {advice}")]
    ToolchainMissing {
        /// The language's name.
        language: String,
        /// What is wrong, and what to install.
        advice: String,
    },
    /// The compiler fails for a reason that is not in the source.
    #[error("the {language} toolchain does not work: {message}")]
    ToolchainBroken {
        /// The language's name.
        language: String,
        /// What was tried, and what the compiler said.
        message: String,
    },
    /// A program or a compiler failed in a way that a condition of the machine would explain.
    #[error("the machine may be at fault, and not the program: {0}")]
    Machine(String),
    /// The sandbox failed.
    #[error(transparent)]
    Sandbox(judge_sandbox::Error),
    /// A file of the judge's own could not be read or written.
    #[error("cannot {doing}: {cause}")]
    Io {
        /// What was being done, such as "write to the cache".
        doing: String,
        /// What the system said.
        cause: io::Error,
    },
}

impl RunnerError {
    pub(crate) fn io(doing: impl Into<String>, cause: io::Error) -> Self {
        Self::Io {
            doing: doing.into(),
            cause,
        }
    }
}

impl From<judge_sandbox::Error> for RunnerError {
    fn from(error: judge_sandbox::Error) -> Self {
        match error {
            judge_sandbox::Error::Cancelled => Self::Cancelled,
            other => Self::Sandbox(other),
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
    /// A notebook has no Python code that can be read.
    #[error("{} {reason}", path.display())]
    Notebook {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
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
    /// Several files could each be the one that the problem's driver needs.
    #[error(
        "the problem's driver needs {wanted}, which could come from any of {}; keep one of them",
        list(candidates)
    )]
    AmbiguousForDriver {
        /// The file that the driver imports, or the name that it uses.
        wanted: String,
        /// The files that fit equally well, relative to the submission's folder.
        candidates: Vec<PathBuf>,
    },
    /// A student's submission is a link, which could lead to anyone's work.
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
