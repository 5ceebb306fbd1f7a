//! `junit.xml`: a suite for each student, and a case for each test.

use judge_grading::{ClassReport, SubmissionResult, SubmissionState, show_mark};
use judge_problem::Verdict;
use minijinja::context;
use serde::Serialize;

use super::phrases::title;
use super::templates::Templates;
use crate::status::Result;

#[derive(Default, Serialize)]
struct TestCase<'a> {
    problem: &'a str,
    name: &'a str,
    seconds: f64,
    /// The element that marks it: `failure` for the student's, `error` for what kept it from being
    /// judged, or `skipped`.
    trouble: Option<&'static str>,
    kind: String,
    message: &'a str,
    detail: &'a str,
}

#[derive(Default, Serialize)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

impl Counts {
    fn add(&mut self, case: &TestCase) {
        self.tests += 1;
        self.failures += usize::from(case.trouble == Some("failure"));
        self.errors += usize::from(case.trouble == Some("error"));
        self.skipped += usize::from(case.trouble == Some("skipped"));
        self.seconds = ((self.seconds + case.seconds) * 1e3).round() / 1e3;
    }
}

pub(super) fn render(templates: &Templates, report: &ClassReport) -> Result<String> {
    let mut total = Counts::default();
    let mut suites = Vec::new();
    for (student, submissions) in report.rows() {
        let cases: Vec<TestCase> = submissions.iter().flat_map(cases).collect();
        let mut counts = Counts::default();
        for case in &cases {
            counts.add(case);
            total.add(case);
        }
        suites.push(context! {
            name => student.student,
            score => student.score.map(show_mark).unwrap_or_default(),
            counts,
            cases,
        });
    }
    templates.render(
        "junit.xml",
        context! {
            title => title(report),
            max_score => show_mark(report.max_score()),
            total,
            suites,
        },
    )
}

fn cases(submission: &SubmissionResult) -> Vec<TestCase<'_>> {
    let problem = &submission.problem;
    if submission.state != SubmissionState::Graded || submission.tests.is_empty() {
        let detail = submission
            .compiler
            .as_ref()
            .or(submission.reason.as_ref())
            .map_or("", String::as_str);
        return vec![TestCase {
            problem,
            name: "submission",
            trouble: Some(
                if matches!(
                    submission.state,
                    SubmissionState::Graded | SubmissionState::Missing
                ) {
                    "failure"
                } else {
                    "error"
                },
            ),
            kind: submission.outcome(),
            message: detail.lines().next().unwrap_or_default(),
            detail,
            ..TestCase::default()
        }];
    }
    let cases = submission.tests.iter().map(|test| TestCase {
        problem,
        name: &test.name,
        seconds: test.cpu_ms.unwrap_or(0) as f64 / 1e3,
        trouble: test.verdict.map_or(Some("skipped"), |verdict| {
            (verdict != Verdict::Accepted).then_some("failure")
        }),
        kind: test
            .verdict
            .map(|verdict| verdict.to_string())
            .unwrap_or_default(),
        message: test.reason.as_deref().unwrap_or_default(),
        ..TestCase::default()
    });
    cases.collect()
}
