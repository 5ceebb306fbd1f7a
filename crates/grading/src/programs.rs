//! From hand-ins to programs, and from programs to their results.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use judge_engine::judging::{Judged, Outcome, Store};
use judge_engine::{Engine, Phase, Result, Warning};
use judge_problem::Fault;
use judge_runner::Source;
use rayon::prelude::*;

use crate::GradeOptions;
use crate::assignment::{AssignedProblem, Assignment};
use crate::intake::{HandIn, Intake, StagedProgram, shared_folder};
use crate::report::{ClassReport, Student, SubmissionResult, SubmissionState};

/// A program to judge.
#[derive(Clone)]
pub(super) struct StudentProgram {
    /// Its place among the report's submissions.
    pub(super) row: usize,
    pub(super) source: Source,
}

/// A program that ran and has a mark.
pub(super) type JudgedProgram = (StudentProgram, Box<Judged>);

/// Gives every student a row for each problem, and returns each problem's programs.
/// `hand_ins` has one entry for each student.
pub(super) fn stage(
    intake: &Intake,
    assignment: &Assignment,
    class: &Path,
    report: &mut ClassReport,
    hand_ins: &[Option<&HandIn>],
) -> Result<Vec<Vec<StudentProgram>>> {
    let (engine, parts) = (intake.engine, &assignment.problems);
    engine.begin(Phase::Unpacking, Some(hand_ins.len() as u64));
    let sort = |(number, student): (usize, &Student)| {
        engine.check_cancelled()?;
        let names = parts.iter().map(|part| &part.problem.name);
        let chosen: Vec<_> = names.map(|name| student.chosen_file(name)).collect();
        let sorted = hand_ins[number].map(|hand_in| intake.sort_files(number, hand_in, &chosen));
        engine.advance(1);
        sorted.transpose()
    };
    let sorting = report.students.par_iter().enumerate().map(sort);
    let sorted = engine
        .pool
        .install(|| sorting.collect::<Result<Vec<_>>>())?;
    let makefiles = sorted
        .iter()
        .flatten()
        .filter(|it| it.ignores_makefile)
        .count();
    if makefiles > 0 {
        engine.report(Warning::new(
            "makefile-ignored",
            format!("the Makefile in {makefiles} of the hand-ins is not used; `build = {{ command = \"make\", program = \"NAME\" }}` in problem.toml builds with it"),
        ));
    }
    let mut programs = vec![Vec::new(); parts.len()];
    for ((student, hand_in), sorted) in report.students.iter_mut().zip(hand_ins).zip(sorted) {
        let first = report.submissions.len();
        let missing = |part| SubmissionResult::missing(&student.student, part);
        report.submissions.extend(parts.iter().map(missing));
        let Some((hand_in, sorted)) = hand_in.zip(sorted) else {
            continue;
        };
        student.notes.extend(sorted.notes);
        for (problem, program) in sorted.programs.into_iter().enumerate() {
            let row = first + problem;
            let submission = &mut report.submissions[row];
            if !program
                .as_ref()
                .is_err_and(|it| it.state == SubmissionState::Missing)
            {
                let place = place_in(class, hand_in, program.as_ref().ok());
                submission.path = Some(place.display().to_string());
            }
            match program {
                Ok(StagedProgram { source, files, .. }) => {
                    tracing::debug!(
                        student = student.student,
                        problem = submission.problem,
                        path = submission.path,
                        "found a program"
                    );
                    submission.files = files;
                    programs[problem].push(StudentProgram { row, source });
                }
                Err(refusal) => submission.refuse(refusal),
            }
        }
    }
    Ok(programs)
}

/// Takes away each program that is built from a secret test, which an included folder can lead to.
/// A compiler's message or the program's output would show the test.
pub(super) fn refuse_readers_of_secrets(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    staged: &mut [Vec<StudentProgram>],
    rows: &mut [SubmissionResult],
) {
    if options.included_folders().is_empty() {
        return;
    }
    let tests = assignment.problems.iter().flat_map(|it| &it.set.tests);
    let files = tests
        .filter(|it| !it.is_visible())
        .flat_map(|it| [&it.input, &it.answer]);
    let secrets: HashSet<PathBuf> = files.flat_map(|file| file.canonicalize()).collect();
    for programs in staged {
        programs.retain(|program| {
            let source = Source {
                include: options.include.clone(),
                ..program.source.clone()
            };
            let files = engine.runner().dependencies(&source).unwrap_or_default();
            let reads_one = files.iter().any(|file| secrets.contains(file));
            if reads_one {
                let row = &mut rows[program.row];
                (row.state, row.reason) = (
                    SubmissionState::Unreadable,
                    Some("it includes a file of the secret tests".into()),
                );
            }
            !reads_one
        });
    }
}

/// Fills in the rows, and returns for each problem the programs that ran and have a mark.
///
/// Under a deadline each problem first gets an equal share of the time that is left, so that an
/// endless loop in one costs the others nothing. Those that ran out then share what remains,
/// for as long as any does.
pub(super) fn judge(
    engine: &Engine,
    assignment: &Assignment,
    store: &Store,
    deadline: Option<Instant>,
    staged: &[Vec<StudentProgram>],
    rows: &mut [SubmissionResult],
) -> Result<Vec<Vec<JudgedProgram>>> {
    let mut judged = vec![Vec::new(); staged.len()];
    let mut open = Vec::from_iter(0..staged.len());
    while let Some(&last) = open.last() {
        for (done, &at) in open.iter().enumerate() {
            let (now, shares) = (Instant::now(), (open.len() - done) as u32);
            let end = deadline.map(|end| now + end.saturating_duration_since(now) / shares);
            judged[at] = judge_one(
                engine,
                &assignment.problems[at],
                store,
                end,
                &staged[at],
                rows,
            )?;
        }
        open.retain(|&at| judged[at].iter().any(|(_, it)| it.unrun > 0));
        // The last problem had all the time that there was, and without kept results none can go on.
        if open.contains(&last) || !store.reads_back() {
            break;
        }
    }
    Ok(judged)
}

fn judge_one(
    engine: &Engine,
    part: &AssignedProblem,
    store: &Store,
    deadline: Option<Instant>,
    programs: &[StudentProgram],
    rows: &mut [SubmissionResult],
) -> Result<Vec<JudgedProgram>> {
    let sources: Vec<Source> = programs.iter().map(|it| it.source.clone()).collect();
    let outcomes =
        match engine.judge_keeping(&part.problem, &part.set, &sources, Some(store), deadline) {
            Err(error) if error.fault() == Fault::Judge => {
                programs
                    .iter()
                    .for_each(|it| rows[it.row].mark_undecided(error.to_string()));
                return Ok(Vec::new());
            }
            outcomes => outcomes?,
        };
    let mut marked = Vec::new();
    for (program, outcome) in programs.iter().zip(outcomes) {
        let row = &mut rows[program.row];
        row.record(part, &outcome);
        if let (Outcome::Judged(judged), SubmissionState::Graded) = (outcome, row.state) {
            marked.push((program.clone(), judged));
        }
    }
    Ok(marked)
}

/// Where the teacher finds a submission: its one file, or the folder of its files.
fn place_in(class: &Path, hand_in: &HandIn, program: Option<&StagedProgram>) -> PathBuf {
    let place = match program.map_or(&[][..], |program| &program.origins) {
        [file] => file,
        files => match shared_folder(files.iter().map(String::as_str)) {
            "" => &hand_in.origin,
            folder => folder,
        },
    };
    class.join(place).components().collect()
}
