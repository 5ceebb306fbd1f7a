//! Words that the terminal, the tables and the pages all use.

use judge_grading::{ClassReport, Correction, Student, SubmissionResult, SubmissionState};

use crate::report::words::count;

/// The assignment's name.
pub(super) fn title(report: &ClassReport) -> String {
    let titles = report.problems.iter().map(|task| {
        if task.title.is_empty() {
            &task.name
        } else {
            &task.title
        }
    });
    titles.map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// All that the teacher should know of a student, on one line.
pub(super) fn notes(student: &Student, submissions: &[SubmissionResult]) -> String {
    let is_absent = submissions
        .iter()
        .all(|submission| submission.state == SubmissionState::Missing);
    let mut reasons: Vec<String> = Vec::new();
    for submission in submissions {
        let Some(reason) = submission
            .reason
            .as_deref()
            .and_then(|reason| reason.lines().next())
        else {
            continue;
        };
        let is_shared = is_absent
            || submissions
                .iter()
                .all(|other| other.reason == submission.reason);
        reasons.push(if is_shared {
            reason.to_owned()
        } else {
            format!("{}: {reason}", submission.problem)
        });
    }
    reasons.dedup();
    reasons.extend(correction_note(student, submissions).map(String::from));
    for submission in submissions {
        let thin = submission.audit.as_ref().filter(|audit| audit.is_thin());
        reasons.extend(thin.map(|audit| {
            format!(
                "the audit of {} tried only {}",
                submission.problem,
                count(audit.cases, "case")
            )
        }));
    }
    reasons.extend(student.notes.iter().cloned());
    reasons.join("; ")
}

fn correction_note(student: &Student, submissions: &[SubmissionResult]) -> Option<&'static str> {
    let mark = |correction: &Correction| match &correction.problem {
        Some(problem) => submissions.iter().find(|it| it.problem == *problem)?.mark,
        None => student.score,
    };
    let corrections = student.corrections.iter();
    let mut changes = corrections.filter(|it| it.score.or(it.adjust).is_some());
    if changes.clone().any(|change| mark(change).is_none()) {
        return Some("there is no mark to `adjust`: give a `score` in the corrections");
    }
    changes.next().map(|_| "corrected by the teacher")
}

/// The start of a text, on one line, with `⏎` for each line end.
pub(super) fn one_line(text: &str) -> String {
    const MOST: usize = 60;
    let line = text
        .trim_end()
        .lines()
        .take(MOST)
        .collect::<Vec<_>>()
        .join(" ⏎ ");
    match line.char_indices().nth(MOST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
