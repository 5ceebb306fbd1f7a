//! `index.html`: the whole class on one page, for the teacher.

use std::collections::{BTreeMap, HashMap};

use judge_grading::{ClassReport, ProblemSummary, Student, SubmissionResult};
use minijinja::{Value, context};

use super::phrases::{notes, title};
use super::statistics::MarkStatistics;
use super::templates::Templates;
use crate::status::Result;

/// Ten equal ranges of scores. Full marks have a bar of their own after them.
const RANGES: usize = 10;

pub(super) fn render(templates: &Templates, report: &ClassReport) -> Result<String> {
    let groups = report.failure_groups();
    let mut memberships: HashMap<&str, Vec<String>> = HashMap::new();
    for (index, group) in groups.iter().enumerate() {
        group.students.iter().for_each(|student| {
            memberships
                .entry(student)
                .or_default()
                .push(format!("group{index}"))
        });
    }
    let most = report.max_score();
    let bin_of = |score: f64| {
        if score >= most {
            RANGES
        } else {
            (score * RANGES as f64 / most + 1e-9) as usize
        }
    };
    let mut bins = [0_usize; RANGES + 1];
    let mut choices: BTreeMap<String, usize> = BTreeMap::new();
    let mut rows = Vec::new();
    for (student, submissions, name) in by_name(report) {
        let mut tags = kinds(student, submissions);
        tags.iter()
            .for_each(|tag| *choices.entry(tag.clone()).or_default() += 1);
        if let Some(bin) = student.score.map(bin_of) {
            bins[bin] += 1;
            tags.push(format!("bin{bin}"));
        }
        tags.extend(
            memberships
                .remove(student.student.as_str())
                .unwrap_or_default(),
        );
        rows.push(context! {
            student => student.student,
            name,
            names => student.known_as().chain(student.team.as_deref()).collect::<Vec<_>>().join(" "),
            link => student.page,
            score => student.score,
            late => student.is_late(),
            notes => notes(student, submissions),
            parts => submissions.iter().zip(&report.problems).map(part).collect::<Vec<_>>(),
            tags,
        });
    }
    let tallest = bins.into_iter().fold(1, usize::max);
    let bar = |(bin, count): (usize, usize)| {
        context! {
            from => most * bin as f64 / RANGES as f64,
            count,
            share => count as f64 / tallest as f64,
        }
    };
    let values = context! {
        title => title(report),
        shard => report.shard.map(|shard| shard.to_string()),
        sandbox => report.sandbox,
        max_score => most,
        spread => MarkStatistics::of(report),
        bins => bins.into_iter().enumerate().map(bar).collect::<Vec<_>>(),
        problems => report.problems.iter().map(problem).collect::<Vec<_>>(),
        audited => report.basis.audit,
        guesses => report.guesses,
        caught => choices.contains_key("audited"),
        tags => Vec::from_iter(choices),
        groups,
        rows,
    };
    templates.render("class.html", values)
}

/// The rows in the order of the names that the page shows, with an ID beside each namesake's.
/// Students whose full name is not known come last.
fn by_name(report: &ClassReport) -> Vec<(&Student, &[SubmissionResult], String)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for student in &report.students {
        *counts.entry(student.shown_name()).or_default() += 1;
    }
    let label = |student: &Student| match student.shown_name() {
        name if counts[name] == 1 => name.to_owned(),
        name => format!(
            "{name} ({})",
            student.id.as_ref().unwrap_or(&student.student)
        ),
    };
    let mut rows: Vec<_> = report
        .rows()
        .map(|(student, submissions)| (student, submissions, label(student)))
        .collect();
    rows.sort_by_cached_key(|(student, ..)| {
        let name = student.name.as_deref().map(str::to_lowercase);
        (name.is_none(), name)
    });
    rows
}

/// What the "Show" list can pick a student by.
fn kinds(student: &Student, submissions: &[SubmissionResult]) -> Vec<String> {
    let mut kinds: Vec<String> = submissions.iter().map(SubmissionResult::outcome).collect();
    kinds.extend(student.is_late().then(|| "late".into()));
    kinds.extend(
        submissions
            .iter()
            .filter_map(SubmissionResult::caught)
            .map(|_| "audited".into()),
    );
    kinds.sort();
    kinds.dedup();
    kinds
}

fn part((submission, task): (&SubmissionResult, &ProblemSummary)) -> Value {
    let cells: Vec<_> = (0..task.tests.len())
        .map(|test| submission.tests.get(test).and_then(|result| result.verdict))
        .collect();
    let caught = submission.caught().map(
        |found| context! { problem => task.name, verdict => found.verdict, input => found.input },
    );
    context! { outcome => submission.outcome(), cells, caught }
}

/// A problem's tests, and the runs of them that share a folder.
fn problem(task: &ProblemSummary) -> Value {
    let folder = |name: &str| name.rsplit('/').nth(1).unwrap_or_default().to_owned();
    let runs = task
        .tests
        .chunk_by(|one, next| folder(&one.name) == folder(&next.name));
    context! {
        name => task.name,
        tests => task.tests,
        folders => runs.map(|run| (folder(&run[0].name), run.len())).collect::<Vec<_>>(),
    }
}
