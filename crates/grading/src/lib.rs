//! Grading a class: from a download to a [`ClassReport`].
//!
//! This crate is internal to `judge`: its items may change in any release.
//!
//! `grade` takes the steps in order. The `intake` finds each student's programs, and `enrolment`
//! joins the students with the roster, one of the teacher's `sheets`. The engine judges the
//! `programs`, keeping each result as it comes, and `feedback` looks for small failing inputs. The
//! `report` then applies weights, corrections and the late penalty. Marks rest on the fixed suite
//! alone: nothing that a search finds can change one.

mod assignment;
mod enrolment;
mod error;
mod feedback;
mod gather;
mod grade;
mod intake;
mod lateness;
mod names;
mod options;
mod output;
mod programs;
mod regrade;
mod report;
mod rows;
mod sheets;
mod similarity;
mod site_time;
mod teams;
mod wrong_output;

pub use assignment::{AssignedProblem, Assignment};
pub use error::{GradeError, SheetPlace};
pub use gather::gather;
pub use grade::{Graded, grade};
pub use options::GradeOptions;
pub use output::{NAVIGATION, OutputFolder};
pub use report::*;
pub use sheets::{Corrections, FilledGradebook, Gradebook, Roster, as_text, table_file};
pub use similarity::{Download, SimilarityOptions, read_given};
pub use site_time::SiteTime;
