//! `index.html`: the whole class on one page, for the teacher.

use std::collections::HashSet;

use judge_grading::{ClassReport, ProblemSummary, SubmissionResult, TestSummary, WithoutInput};
use judge_problem::Verdict;
use minijinja::{Value, context};

use super::class_list::{ClassList, RANGES, Row, test_key, verdicts};
use super::phrases::title;
use super::statistics::MarkStatistics;
use super::templates::Templates;
use crate::status::Result;

pub(super) fn render(templates: &Templates, list: &ClassList<'_>) -> Result<String> {
    let report = list.report;
    let values = context! {
        title => title(report),
        shard => report.shard.map(|shard| shard.to_string()),
        sandbox => report.sandbox,
        max_score => report.max_score(),
        spread => MarkStatistics::of(report),
        bars => bars(list),
        problems => Vec::from_iter(report.problems.iter().map(|it| problem(report, it))),
        audit => report.basis.audit.then(|| audit(report)),
        caught => report.submissions.iter().any(|it| it.caught().is_some()),
        guesses => report.guesses,
        choices => list.choices,
        groups => list.groups,
        members => members(list),
        rows => Vec::from_iter(list.rows.iter().map(|it| row(report, it))),
        without_input => without_input(list),
        suspect_groups => report.similarity.as_ref().map(|it| it.groups.len()),
        has_common_code => report.similarity.as_ref().is_some_and(|it| !it.notes.is_empty()),
        class_list => list.for_script(),
    };
    templates.render("class.html", values)
}

/// How many accepted programs were audited, and how many were not.
fn audit(report: &ClassReport) -> Value {
    let is_accepted = |it: &&SubmissionResult| it.verdict == Some(Verdict::Accepted);
    let accepted = report.submissions.iter().filter(is_accepted);
    let done = accepted.clone().filter(|it| it.audit.is_some()).count();
    context! { done, left => accepted.count() - done }
}

/// The names in each failure group, for paper, where a group cannot be clicked.
fn members<'a>(list: &'a ClassList<'_>) -> Vec<Vec<&'a str>> {
    let mut members = vec![Vec::new(); list.groups.len()];
    for row in &list.rows {
        for number in &row.groups {
            members[number - 1].push(row.name.as_str());
        }
    }
    members
}

fn bars(list: &ClassList<'_>) -> Vec<Value> {
    let mut counts = [0_usize; RANGES + 1];
    for bar in list.rows.iter().filter_map(|row| row.bar) {
        counts[bar] += 1;
    }
    let tallest = counts.into_iter().fold(1, usize::max);
    let bar = |(bar, count): (usize, usize)| {
        context! {
            from => list.report.max_score() * bar as f64 / RANGES as f64,
            count,
            share => count as f64 / tallest as f64,
        }
    };
    counts.into_iter().enumerate().map(bar).collect()
}

/// The failing students who were shown no input, with what would help.
fn without_input(list: &ClassList<'_>) -> Vec<Value> {
    let entry = |entry: WithoutInput<'_>| {
        let students: HashSet<&str> = entry.students.into_iter().collect();
        let rows = list
            .rows
            .iter()
            .filter(|row| students.contains(&*row.student.student));
        let links = rows.map(|row| context! { name => row.name, link => row.page });
        context! { problem => entry.problem, remedy => entry.remedy, students => Vec::from_iter(links) }
    };
    list.report.without_input().into_iter().map(entry).collect()
}

fn row(report: &ClassReport, row: &Row<'_>) -> Value {
    context! {
        student => row.student.student,
        name => row.name,
        link => row.page,
        score => row.student.score,
        late => row.student.lateness_label(),
        notes => row.notes,
        similar => row.is_similar,
        parts => Vec::from_iter(row.submissions.iter().zip(&report.problems).map(part)),
    }
}

fn part((submission, task): (&SubmissionResult, &ProblemSummary)) -> Value {
    let caught = submission.caught().map(
        |found| context! { problem => task.name, verdict => found.verdict, input => found.input },
    );
    context! {
        outcome => submission.outcome(),
        mark => submission.mark.filter(|_| submission.verdict.is_some()),
        cells => Vec::from_iter(verdicts(submission, task.tests.len())),
        caught,
    }
}

/// A problem's tests, and the runs of them that share a folder.
fn problem(report: &ClassReport, task: &ProblemSummary) -> Value {
    let folder = |name: &str| name.rsplit('/').nth(1).unwrap_or_default().to_owned();
    let runs = task
        .tests
        .chunk_by(|one, next| folder(&one.name) == folder(&next.name));
    let test = |test: &TestSummary| {
        context! {
            name => test.name,
            key => test_key(report, &task.name, &test.name),
            folder => folder(&test.name),
            ran => test.ran,
            passed => test.passed,
        }
    };
    context! {
        name => task.name,
        tests => Vec::from_iter(task.tests.iter().map(test)),
        folders => Vec::from_iter(runs.map(|run| (folder(&run[0].name), run.len()))),
    }
}
