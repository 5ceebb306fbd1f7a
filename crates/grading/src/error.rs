//! Why a class could not be graded.

use std::fmt;
use std::path::PathBuf;

/// A place in a roster, a gradebook or the corrections.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SheetPlace {
    /// The file.
    pub path: PathBuf,
    /// Its line, or a workbook's row, unless the whole table is meant.
    pub line: Option<usize>,
}

impl fmt::Display for SheetPlace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

/// A mistake in what `grade` or `merge` was given.
#[derive(Debug, thiserror::Error)]
pub enum GradeError {
    /// The class cannot be taken.
    #[error("{} {reason}", path.display())]
    Class {
        /// Its folder or archive.
        path: PathBuf,
        /// Words that follow its name.
        reason: String,
    },
    /// A roster, a gradebook or the corrections cannot be trusted.
    #[error("{place}: {message}")]
    Sheet {
        /// Where it is.
        place: SheetPlace,
        /// What is wrong, and what to do.
        message: String,
    },
    /// A flag names what is not there.
    #[error("{0}")]
    Argument(String),
    /// The shards do not make a class.
    #[error("{0}")]
    Merge(String),
    /// A file of the teacher's stands where one of the report's belongs.
    #[error(
        "{} was not written by judge, and the report needs its name: move it away, or choose another --out",
        .0.display()
    )]
    ForeignFile(PathBuf),
    /// Another judge has the output folder.
    #[error(
        "another judge is writing to {}: wait for it, or give each run and each shard its own --out",
        .0.display()
    )]
    Busy(PathBuf),
}

impl judge_engine::JobError for GradeError {
    fn fault(&self) -> judge_problem::Fault {
        judge_problem::Fault::User
    }
}
