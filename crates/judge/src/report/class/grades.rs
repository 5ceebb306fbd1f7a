//! `grades.csv`: a header, and a row for each student.

use judge_grading::{ClassReport, SubmissionResult, SubmissionState, as_text, show_mark};
use judge_problem::Verdict;

use super::phrases::notes;

pub(super) fn render(report: &ClassReport) -> csv::Result<Vec<u8>> {
    let text = |cell: &str| as_text(&cell.replace(char::is_control, " ")).into_owned();
    let mark = |mark: Option<f64>| mark.map(show_mark).unwrap_or_default();
    let is_split = report.problems.len() > 1;
    let has_teams = report.students.iter().any(|it| it.team.is_some());
    let has_days = report.counts_days_late();
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut header = [
        "student",
        "name",
        "id",
        "state",
        "verdict",
        "score",
        "max_score",
        "late",
        "penalty",
    ]
    .map(String::from)
    .to_vec();
    for task in report.problems.iter().filter(|_| is_split) {
        header.extend(["score", "verdict"].map(|what| text(&format!("{} {what}", task.name))));
    }
    table.write_record(
        header
            .iter()
            .map(String::as_str)
            .chain(["page", "note"])
            .chain(has_teams.then_some("team"))
            .chain(has_days.then_some("days_late")),
    )?;
    for (student, submissions) in report.rows() {
        let mut row = vec![
            text(&student.student),
            text(student.name.as_deref().unwrap_or_default()),
            text(student.shown_id().unwrap_or_default()),
            submissions
                .iter()
                .map(|submission| submission.state)
                .max()
                .unwrap_or(SubmissionState::Missing)
                .word()
                .into(),
            verdict(submissions)
                .map(|verdict| verdict.to_string())
                .unwrap_or_default(),
            mark(student.score),
            show_mark(report.max_score()),
            if student.is_late() { "yes" } else { "no" }.into(),
            show_mark(student.penalty),
        ];
        let parts = submissions.iter().filter(|_| is_split);
        row.extend(parts.flat_map(|submission| [mark(submission.mark), submission.outcome()]));
        row.extend([
            format!("students/{}", student.page),
            text(&notes(student, submissions)),
        ]);
        row.extend(has_teams.then(|| text(student.team.as_deref().unwrap_or_default())));
        row.extend(has_days.then(|| {
            student
                .days_late
                .map(|it| it.to_string())
                .unwrap_or_default()
        }));
        table.write_record(row)?;
    }
    let bytes = table
        .into_inner()
        .map_err(csv::IntoInnerError::into_error)?;
    // Without the mark, Excel reads names that are not ASCII in the machine's legacy encoding.
    Ok(if bytes.is_ascii() {
        bytes
    } else {
        ["\u{feff}".as_bytes(), &bytes].concat()
    })
}

/// The first failure. `AC` is for a student whose every problem is accepted.
fn verdict(submissions: &[SubmissionResult]) -> Option<Verdict> {
    let mut verdicts = submissions.iter().map(|submission| submission.verdict);
    let mut failures = verdicts.clone().flatten();
    failures
        .find(|&verdict| verdict != Verdict::Accepted)
        .or_else(|| verdicts.all(|it| it.is_some()).then_some(Verdict::Accepted))
}
