//! `results.json`: the keys that every JSON document has, the record, and what follows from it.

use judge_grading::{FailureGroup, Report, State};
use serde::Serialize;

use crate::report::json::SCHEMA;
use crate::report::words;
use crate::status::Status;

#[derive(Serialize)]
struct Results<'a> {
    schema: u32,
    status: &'static str,
    error: Option<String>,
    #[serde(flatten)]
    report: &'a Report,
    failure_groups: Vec<FailureGroup<'a>>,
}

pub(super) fn render(report: &Report) -> serde_json::Result<Vec<u8>> {
    let error = trouble(report);
    let status = match error {
        Some(_) => Status::Undecided,
        None => Status::Passed,
    };
    serde_json::to_vec_pretty(&Results {
        schema: SCHEMA,
        status: status.name(),
        error,
        report,
        failure_groups: report.failure_groups(),
    })
}

/// What the judge itself failed at, if anything.
pub(crate) fn trouble(report: &Report) -> Option<String> {
    let mut undecided = report
        .submissions
        .iter()
        .filter(|submission| submission.state == State::Undecided);
    let first = undecided.next()?;
    let count = words::count(1 + undecided.count(), "submission");
    Some(format!(
        "the judge could not grade {count}, and gave no mark; for {}: {}",
        first.student,
        first.reason.as_deref()?
    ))
}
