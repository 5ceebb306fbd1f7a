//! Grading a class: from a download to a [`ClassReport`].
//!
//! The `intake` finds each student's programs, and `enrolment` joins the students with the roster.
//! The shared scheduler judges the programs, keeping each result as it comes. `feedback` then looks
//! for small failing inputs, and `marks` applies weights, corrections and the late penalty. Marks
//! rest on the fixed suite alone: nothing that a search finds can change one.

mod assignment;
mod enrolment;
mod evidence;
mod failure_groups;
mod feedback;
mod gather;
mod intake;
mod marks;
mod merge;
mod names;
mod order;
mod output;
mod programs;
mod redact;
mod report;
mod rows;
mod run;
mod shard;
mod sheets;
mod stored;

use std::path::PathBuf;

pub use assignment::{AssignedProblem, Assignment};
pub use evidence::Evidence;
pub use failure_groups::FailureGroup;
pub use gather::gather;
pub use intake::SiteTime;
pub use marks::show_mark;
pub use output::OutputFolder;
pub use report::{
    AuditResult, Basis, ClassReport, Correction, GroupMark, GroupSummary, ProblemSummary,
    SourceFile, Student, SubmissionResult, SubmissionState, TestMark, TestSummary,
};
pub use run::{GradeOptions, Graded, grade};
pub use shard::Shard;
pub use sheets::{CORRECTIONS, Corrections, FilledGradebook, Gradebook, Roster, as_text};
pub use stored::RESULTS;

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
        /// The file, and the line if there is one.
        place: String,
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
