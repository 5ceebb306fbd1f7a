//! A class's programs, for a job other than grading them.

use std::path::Path;

use judge_engine::{Engine, Result};
use judge_problem::Problem;
use judge_problem::files::FileError;
use judge_runner::Source;

use super::enrolment::enrol;
use super::intake::{Intake, ProblemNames};

/// Each student in a class, with their program for `problem` or the reason why there is none.
/// The programs are built as `build` says, and lie in the empty folder `work`.
pub fn gather(
    engine: &Engine,
    problem: &Problem,
    class: &Path,
    build: &Source,
    work: &Path,
) -> Result<Vec<(String, Result<Source, String>)>> {
    let intake = Intake {
        engine,
        build,
        problems: &ProblemNames::of([problem]),
        tables: &[],
        known_ids: Default::default(),
        work: &work.canonicalize().map_err(FileError::writing(work))?,
    };
    let hand_ins = intake.read_class(class, &[])?;
    let mut programs = Vec::new();
    for (number, student) in enrol(&hand_ins, None, None).0.into_iter().enumerate() {
        engine.check_cancelled()?;
        for program in intake
            .sort_files(number, &hand_ins[number], &[None])?
            .programs
        {
            let program = program.map(|it| it.source).map_err(|it| it.reason);
            programs.push((student.student.clone(), program));
        }
    }
    Ok(programs)
}
