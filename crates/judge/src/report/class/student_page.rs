//! One student's page: their own copy, and the teacher's.

use judge_engine::judging::EVIDENCE;
use judge_grading::{ClassReport, Evidence, ProblemSummary, Student, SubmissionResult};
use minijinja::{Value, context};

use super::feedback::{Feedback, LEGEND, ShownRun};
use super::phrases::title;
use super::templates::Templates;
use crate::report::block;
use crate::report::diff::{Lines, Pairing, Row};
use crate::status::Result;

/// How many lines of the outputs stand before the first wrong one, and how many in all.
const LINES_BEFORE: usize = 5;
const LINES: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Student,
    Teacher,
}

pub(super) fn render(
    templates: &Templates,
    report: &ClassReport,
    student: &Student,
    submissions: &[SubmissionResult],
    reader: Audience,
    review: &Value,
) -> Result<String> {
    let teacher = reader == Audience::Teacher;
    let parts = report
        .problems
        .iter()
        .zip(submissions)
        .map(|(task, submission)| match reader {
            Audience::Student => part(task, submission, &report.for_student(task, submission)),
            Audience::Teacher => part(task, submission, submission),
        });
    let mut remarks = report.remarks(student);
    remarks.extend(student.notes.iter().filter(|_| teacher).cloned());
    let values = context! {
        title => title(report),
        name => student.shown_name(),
        id => student.shown_id(),
        link => student.page,
        score => student.score,
        max_score => report.max_score(),
        parts => parts.collect::<Vec<_>>(),
        remarks,
        legend => LEGEND,
        teacher,
        review,
    };
    templates.render("student.html", values)
}

/// `shown` is what the reader may see of `whole`.
fn part(task: &ProblemSummary, whole: &SubmissionResult, shown: &SubmissionResult) -> Value {
    let feedback = Feedback::new(task, whole, shown);
    let groups = task.groups.iter().zip(&shown.groups).map(|(group, earned)| {
        let (tally, notes) = feedback.group(shown, group, earned);
        context! { name => group.name, score => earned.score, points => group.points, tally, notes }
    });
    let of_runs = feedback.runs.iter().map(|it| &it.diagnosis);
    let diagnoses = of_runs.chain(feedback.secret_failures.iter().map(|it| &it.diagnosis));
    let undefined = feedback.undefined.as_ref().and_then(|(_, place)| *place);
    let places = diagnoses
        .filter_map(|it| it.place.as_ref())
        .chain(undefined);
    let places = places.filter(|at| at.cell.is_none());
    context! {
        task => context! { name => task.name, title => task.title, weight => task.weight },
        compiler => feedback.compiler,
        runs => Vec::from_iter(feedback.runs.iter().map(evidence)),
        secret_failures => feedback.secret_failures,
        undefined => feedback.undefined,
        hints => feedback.hints,
        withheld => feedback.withheld,
        skipped_because => feedback.skipped_because,
        groups => Vec::from_iter(groups),
        blamed => Vec::from_iter(places.map(|at| format!("{}:{}", at.file, at.line))),
        submission => shown,
    }
}

fn evidence(shown: &ShownRun) -> Value {
    let run = shown.run;
    let (lines, is_cut) = side_by_side(run);
    // The page escapes what cannot be seen, and the Copy button must give the input itself.
    let bytes = run.input.bytes().map(|byte| format!("{byte:02x}"));
    let bytes = (block(&run.input) != run.input).then(|| String::from_iter(bytes));
    context! {
        heading => shown.heading,
        advice => shown.advice,
        place => shown.diagnosis.place,
        is_whole => !run.truncated || run.input.len() < EVIDENCE,
        bytes,
        lines,
        truncated => run.truncated || is_cut,
        ..Value::from_serialize(run)
    }
}

/// The rows of the two outputs, and whether some were left out. Past the first wrong line a
/// differing one is marked too, though a checker might have accepted it.
fn side_by_side(run: &Evidence) -> (Vec<Value>, bool) {
    let [expected, actual] = [(0, &run.expected), (1, &run.actual)].map(|(side, text)| Lines {
        lines: text.lines().map(str::as_bytes).collect(),
        first: run.first_lines[side],
        wrong: run.wrong_lines[side].unwrap_or(run.first_lines[side]),
        is_cut: run.truncated && text.len() > EVIDENCE / 2,
    });
    let Pairing { before, rest } = Pairing::of(&expected, &actual);
    let is_located = run.wrong_lines.iter().all(Option::is_some);
    let shown = |row: &Row<'_>, wrong: bool| {
        let [expected, actual] =
            [row.expected, row.actual].map(|line| Some(String::from_utf8_lossy(line?.1)));
        let number = row
            .actual
            .map_or(String::new(), |(number, _)| number.to_string());
        context! { number, expected, actual, wrong }
    };
    let hidden = before.len().saturating_sub(LINES_BEFORE);
    let right = before[hidden..].iter().map(|row| shown(row, false));
    let rest = rest.iter().enumerate().map(|(index, row)| {
        shown(
            row,
            is_located && index == 0 || run.answered && row.differs(),
        )
    });
    let mut rows: Vec<Value> = right.chain(rest).collect();
    let is_cut = hidden > 0 || rows.len() > LINES;
    rows.truncate(LINES);
    (rows, is_cut)
}
