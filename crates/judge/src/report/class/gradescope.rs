//! The `results.json` that Gradescope reads from an autograder. The student sees all of it.

use judge_grading::{ClassReport, ProblemSummary, QuotedLine, SubmissionResult};
use judge_problem::Verdict;
use serde_json::{Value, json};

use super::feedback::{Feedback, LEGEND, ShownRun};
use crate::report::block;

/// Gradescope shows an output as preformatted text, so paragraphs are wrapped at this many letters.
const WIDTH: usize = 80;

/// With no score, Gradescope shows that the autograder failed, and records no zero.
pub(crate) fn undecided(why: &str) -> Value {
    json!({
        "output": format!("{why} That says nothing of your program; please tell your teacher."),
        "output_format": "text",
    })
}

/// The results of the report's first student.
pub(crate) fn results(report: &ClassReport) -> Value {
    let Some((student, submissions)) = report.rows().next().filter(|_| report.undecided() == 0)
    else {
        return undecided("The judge could not grade this submission.");
    };
    let parts = report.problems.iter().zip(submissions);
    let tests = parts.flat_map(|(task, whole)| {
        let shown = report.for_student(task, whole);
        tests(task, &shown, &Feedback::new(task, whole, &shown))
    });
    let marks = submissions.iter().filter_map(|submission| submission.mark);
    let earned = marks.fold(0.0, |sum, mark| sum + mark);
    json!({
        // What cannot be read earns nothing here, where the student can at once send it again.
        "score": student.score.unwrap_or(earned),
        "output": report.remarks(student).join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
    })
}

/// The verdict with its evidence, and then each group's points.
fn tests(task: &ProblemSummary, submission: &SubmissionResult, feedback: &Feedback) -> Vec<Value> {
    let status = |passed: bool| if passed { "passed" } else { "failed" };
    let outcome = submission
        .verdict
        .map_or(submission.state.word(), Verdict::words);
    let mut tests = vec![json!({
        "name": format!("{}: {outcome}", task.name),
        "status": status(submission.verdict == Some(Verdict::Accepted)),
        "output": block(paragraphs(submission, feedback).join("\n\n")),
        "visibility": "visible",
    })];
    let weighted = |points: f64| {
        if task.max_score > 0.0 {
            (points * task.weight / task.max_score * 1e6).round() / 1e6
        } else {
            0.0
        }
    };
    for (index, group) in task.groups.iter().enumerate() {
        let earned = submission.groups.get(index);
        let (score, passed) = earned.map_or((0.0, 0), |it| (it.score, it.passed));
        let output = earned.map_or("No test ran.".into(), |earned| {
            let (tally, notes) = feedback.group(submission, group, earned);
            wrap(&format!("Tests passed: {tally}. {}", notes.join(" ")))
        });
        tests.push(json!({
            "name": format!("{}: group {}", task.name, group.name),
            "score": weighted(score),
            "max_score": weighted(group.points),
            "status": status(passed == group.tests && score >= group.points),
            "output": block(output),
            "visibility": "visible",
        }));
    }
    tests
}

fn paragraphs(submission: &SubmissionResult, feedback: &Feedback) -> Vec<String> {
    let mut parts = Vec::from_iter(submission.reason.clone());
    let meaning = LEGEND
        .iter()
        .find(|(verdict, _)| submission.verdict == Some(*verdict) && *verdict != Verdict::Accepted);
    parts.extend(meaning.map(|(_, meaning)| (*meaning).to_owned()));
    if let Some((messages, hint)) = feedback.compiler {
        parts.push(messages.into());
        parts.extend(hint.map(wrap_hint));
    }
    parts.extend(feedback.runs.iter().flat_map(describe));
    for failure in &feedback.secret_failures {
        parts.push(wrap(&failure.sentence));
        parts.extend(failure.diagnosis.place.as_ref().map(place));
        parts.push(wrap(failure.diagnosis.kind.advice));
    }
    parts.extend(feedback.withheld.map(wrap));
    if let Some((words, line)) = &feedback.undefined {
        parts.push(wrap_hint(words));
        parts.extend(line.map(place));
    }
    parts.extend(feedback.hints.iter().copied().map(wrap_hint));
    parts
}

fn describe(shown: &ShownRun) -> Vec<String> {
    let run = shown.run;
    let mut parts = vec![format!(
        "{}\n{}: {}",
        shown.heading,
        run.verdict.words(),
        run.reason
    )];
    parts.extend(shown.diagnosis.place.as_ref().map(place));
    parts.extend(run.hint.as_deref().map(wrap_hint));
    parts.extend(shown.advice.map(wrap));
    let command = run.command.clone().unwrap_or_default();
    let dialogue = run.transcript.clone().unwrap_or_default();
    let printed = run.compared.as_ref().map(|what| format!("In {what}"));
    let texts = [
        ("Command", &command, false),
        ("Files in its folder", &run.files.join(", "), false),
        ("Input", &run.input, true),
        ("Expected", &run.expected, run.answered),
        (
            printed.as_deref().unwrap_or("Printed"),
            &run.actual,
            dialogue.is_empty(),
        ),
        ("Dialogue", &dialogue, false),
        ("Standard error", &run.stderr, false),
    ];
    for (label, text, always) in texts {
        match text.trim_end() {
            "" if always => parts.push(format!("{label}: nothing")),
            "" => {}
            text => parts.push(format!("{label}:\n{text}")),
        }
    }
    parts.extend(run.truncated.then(|| "Long texts are cut.".into()));
    parts
}

fn place(place: &QuotedLine) -> String {
    let text = place.text.as_ref().map(|text| format!(":\n    {text}"));
    format!("At {place}{}", text.as_deref().unwrap_or("."))
}

fn wrap_hint(hint: &str) -> String {
    wrap(&format!("Hint: {hint}"))
}

/// Breaks long lines at spaces. A teacher's hint may hold code, so its other spacing stays.
fn wrap(text: &str) -> String {
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in text.trim_end().split_inclusive([' ', '\n']) {
        if column > 0 && column + word.trim_end().chars().count() > WIDTH {
            wrapped.truncate(wrapped.trim_end_matches(' ').len());
            wrapped.push('\n');
            column = 0;
        }
        wrapped.push_str(word);
        column = match word.ends_with('\n') {
            true => 0,
            false => column + word.chars().count(),
        };
    }
    wrapped
}
