//! `results.json`: the keys that every JSON document has, the record, and what follows from it.

use judge_grading::{ClassReport, FailureGroup, SubmissionState};
use serde::Serialize;

use super::similarity;
use crate::report::json::SCHEMA;
use crate::report::words;
use crate::status::Status;

#[derive(Serialize)]
struct ResultsFile<'a> {
    schema: u32,
    status: &'static str,
    error: Option<String>,
    #[serde(flatten)]
    report: &'a ClassReport,
    failure_groups: Vec<FailureGroup<'a>>,
    /// That of the first problem that has one; `guesses` has them all.
    inferred_format: Option<&'a str>,
    #[serde(flatten)]
    similarity: Option<similarity::Keys<'a>>,
}

pub(super) fn render(report: &ClassReport) -> serde_json::Result<Vec<u8>> {
    let error = judge_failure(report);
    let status = match error {
        Some(_) => Status::Undecided,
        None => Status::Passed,
    };
    serde_json::to_vec_pretty(&ResultsFile {
        schema: SCHEMA,
        status: status.name(),
        error,
        report,
        failure_groups: report.failure_groups(),
        similarity: report.similarity.as_ref().map(similarity::Keys::of),
        inferred_format: report.guesses.iter().find_map(|it| it.format.as_deref()),
    })
}

/// What the judge itself failed at, if anything.
pub(crate) fn judge_failure(report: &ClassReport) -> Option<String> {
    let mut undecided = report
        .submissions
        .iter()
        .filter(|submission| submission.state == SubmissionState::Undecided);
    let first = undecided.next()?;
    let count = words::count(1 + undecided.count(), "submission");
    Some(format!(
        "the judge could not grade {count}, and gave no mark; for {}: {}",
        first.student,
        first.reason.as_deref()?
    ))
}
