//! One student's page: their own copy, and the teacher's.

use judge_engine::judging::EVIDENCE;
use judge_grading::{ClassReport, Evidence, ProblemSummary, Student, SubmissionResult};
use judge_problem::Verdict;
use minijinja::{Value, context};

use super::phrases::title;
use super::templates::Templates;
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
            Audience::Student => part(task, &report.for_student(task, submission)),
            Audience::Teacher => part(task, submission),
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
        teacher,
        review,
    };
    templates.render("student.html", values)
}

fn part(task: &ProblemSummary, submission: &SubmissionResult) -> Value {
    let example = submission.counterexample.as_ref();
    let failure = submission
        .failure
        .as_ref()
        .filter(|failure| example.is_none_or(|example| example.test != failure.test));
    context! {
        task => context! {
            name => task.name,
            title => task.title,
            weight => task.weight,
            groups => task.groups,
        },
        counterexample => example.map(evidence),
        failure => failure.map(evidence),
        caught => submission.caught().map(evidence),
        withheld => withheld(submission),
        submission,
    }
}

/// Why a failing program comes with no input, if it does.
pub(super) fn withheld(submission: &SubmissionResult) -> Option<&'static str> {
    match submission
        .verdict
        .filter(|_| submission.counterexample.is_none() && submission.failure.is_none())?
    {
        Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError => None,
        Verdict::TimeLimit
            if !submission
                .tests
                .iter()
                .any(|it| it.verdict == Some(Verdict::TimeLimit)) =>
        {
            Some("The program failed no test, but the time for grading ran out before all had run.")
        }
        Verdict::TimeLimit => Some(
            "The program runs out of time on a secret test. Try it on inputs at the limits of the statement.",
        ),
        _ => {
            Some("The program fails on a secret test, and there is no other failing input to show.")
        }
    }
}

fn evidence(run: &Evidence) -> Value {
    let (lines, is_cut) = side_by_side(run);
    context! { lines, truncated => run.truncated || is_cut, ..Value::from_serialize(run) }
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
