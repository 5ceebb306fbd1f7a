//! One student's page: their own copy, and the teacher's.

use judge_grading::{ClassReport, Evidence, ProblemSummary, Student, SubmissionResult};
use judge_problem::Verdict;
use minijinja::{Value, context};

use super::phrases::title;
use super::templates::Templates;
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

/// The two outputs, lined up on the first wrong line, and whether some lines were left out. Past
/// that line a differing one is marked too, though a checker might have accepted it.
fn side_by_side(run: &Evidence) -> (Vec<Value>, bool) {
    let texts = [&run.expected, &run.actual].map(|text| text.lines().collect::<Vec<_>>());
    let line = |side: usize, number: usize| {
        texts[side]
            .get(number.checked_sub(run.first_lines[side])?)
            .copied()
    };
    let differ = |numbers: [usize; 2]| {
        let [expected, actual] = [0, 1].map(|side| {
            line(side, numbers[side])
                .unwrap_or_default()
                .split_whitespace()
        });
        !expected.eq(actual)
    };
    let is_known = run.wrong_lines.iter().all(Option::is_some);
    let wrong = [0, 1].map(|side| run.wrong_lines[side].unwrap_or(run.first_lines[side]));
    let before = [0, 1].map(|side| wrong[side].saturating_sub(run.first_lines[side]));
    let after = [0, 1].map(|side| texts[side].len().saturating_sub(before[side]));
    let shown_before = before[0].min(before[1]).min(LINES_BEFORE);
    let length = shown_before + after[0].max(after[1]).max(1);
    let rows = (0..length.min(LINES)).map(|row| {
        let numbers = wrong.map(|number| number - shown_before + row);
        context! {
            number => numbers[1],
            expected => line(0, numbers[0]),
            actual => line(1, numbers[1]),
            wrong => (is_known && row == shown_before) || (run.answered && row >= shown_before && differ(numbers)),
        }
    });
    (
        rows.collect(),
        length > LINES || before != [shown_before; 2],
    )
}
