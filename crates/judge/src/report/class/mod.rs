//! A graded class, in every form that it is handed out in. Each is made from the report alone.

mod class_list;
mod class_page;
mod feedback;
mod grades;
pub(crate) mod gradescope;
mod junit;
mod phrases;
mod results;
mod review;
pub(crate) mod similarity;
mod statistics;
mod student_page;
mod summary;
mod templates;
mod writer;

pub(crate) use self::results::judge_failure;
pub(crate) use self::writer::ReportWriter;
use crate::status::Stop;

fn unwritable<E: std::fmt::Display>(name: &str) -> impl Fn(E) -> Stop {
    move |cause| Stop::undecided(format!("cannot make {name}: {cause}"))
}
