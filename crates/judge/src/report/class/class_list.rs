//! The students as the teacher's pages list them, with all that they can be sorted and filtered by.
//!
//! The class page and the review pages' script get this same list, so that "next" on a review page
//! is the row below in the grid.

use std::collections::{BTreeMap, HashMap, HashSet};

use judge_grading::{ClassReport, FailureGroup, Student, SubmissionResult};
use judge_problem::Verdict;
use minijinja::Value;
use serde::Serialize;
use serde_json::json;

use super::phrases::notes;

/// Ten equal ranges of scores. Full marks have a bar of their own after them.
pub(super) const RANGES: usize = 10;

/// What the "Show" list can pick students by. Its order is that of the list.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    NotFull,
    Full,
    NoMark,
    Late,
    Caught,
    Similar,
    NoInput,
    Noted,
    /// A verdict or a state, and the words for it.
    Outcome(String, &'static str),
}

impl Category {
    /// Its name in an address, and the words for it.
    fn names(&self) -> (&str, &'static str) {
        match self {
            Self::NotFull => ("not-full", "not full marks"),
            Self::Full => ("full", "full marks"),
            Self::NoMark => ("no-mark", "no mark"),
            Self::Late => ("late", "late"),
            Self::Caught => ("audited", "caught by the audit"),
            Self::Similar => ("similar", "in a suspect pair"),
            Self::NoInput => ("no-input", "shown no failing input"),
            Self::Noted => ("noted", "to look at"),
            Self::Outcome(outcome, words) => (outcome, words),
        }
    }

    fn of_outcome(submission: &SubmissionResult) -> Self {
        let (outcome, state) = (submission.outcome(), submission.state.word());
        let verdict = submission.verdict.filter(|_| outcome != state);
        Self::Outcome(outcome, verdict.map_or(state, Verdict::words))
    }
}

/// An entry of the "Show" list.
#[derive(Serialize)]
pub(super) struct Choice {
    key: String,
    words: &'static str,
    count: usize,
}

/// One student. What is serialized is the `Row` of `view.js`.
#[derive(Serialize)]
pub(super) struct Row<'a> {
    #[serde(skip)]
    pub(super) student: &'a Student,
    #[serde(skip)]
    pub(super) submissions: &'a [SubmissionResult],
    #[serde(skip)]
    pub(super) notes: String,
    #[serde(skip)]
    pub(super) is_similar: bool,
    pub(super) page: &'a str,
    pub(super) name: String,
    /// Everything that the search finds them by.
    names: String,
    score: Option<f64>,
    /// Their bar of the histogram.
    pub(super) bar: Option<usize>,
    /// The failure groups that they are in, counted from 1.
    pub(super) groups: Vec<usize>,
    categories: Vec<String>,
    /// The mark and the outcome on each problem.
    results: Vec<(Option<f64>, String)>,
    /// A letter for each test of each problem: its verdict's first, or a space if it did not run.
    cells: String,
}

pub(super) struct ClassList<'a> {
    pub(super) report: &'a ClassReport,
    /// In the order of the names. Students whose full name is not known come last.
    pub(super) rows: Vec<Row<'a>>,
    pub(super) groups: Vec<FailureGroup<'a>>,
    pub(super) choices: Vec<Choice>,
}

impl<'a> ClassList<'a> {
    pub(super) fn of(report: &'a ClassReport) -> Self {
        let groups = report.failure_groups();
        let mut memberships: HashMap<&str, Vec<usize>> = HashMap::new();
        for (number, group) in (1..).zip(&groups) {
            for &student in &group.students {
                memberships.entry(student).or_default().push(number);
            }
        }
        let suspects = report.similarity.iter().flat_map(|it| &it.groups);
        let suspects: HashSet<&String> = suspects.flat_map(|it| &it.students).collect();
        let most = report.max_score();
        let mut counts: BTreeMap<Category, usize> = BTreeMap::new();
        let mut rows = Vec::new();
        for ((student, submissions), name) in report.rows().zip(distinct_names(report)) {
            let notes = notes(student, submissions);
            let is_full = student.score.is_some_and(|score| score >= most);
            let is_caught = submissions.iter().any(|it| it.caught().is_some());
            let is_similar = suspects.contains(&student.student);
            let mut categories = Vec::from_iter(submissions.iter().map(Category::of_outcome));
            categories.extend(
                [
                    (Category::NotFull, !is_full),
                    (Category::Full, is_full),
                    (Category::NoMark, student.score.is_none()),
                    (Category::Late, student.is_late()),
                    (Category::Caught, is_caught),
                    (Category::Similar, is_similar),
                    (
                        Category::NoInput,
                        submissions.iter().any(|it| it.no_input.is_some()),
                    ),
                    (Category::Noted, !notes.is_empty()),
                ]
                .into_iter()
                .filter_map(|(category, holds)| holds.then_some(category)),
            );
            categories.sort();
            categories.dedup();
            for category in &categories {
                *counts.entry(category.clone()).or_default() += 1;
            }
            let names = student.known_as().chain(student.team.as_deref());
            let results = submissions.iter().map(|it| (it.mark, it.outcome()));
            rows.push(Row {
                student,
                submissions,
                notes,
                is_similar,
                page: &student.page,
                name,
                names: Vec::from_iter(names).join(" "),
                score: student.score,
                bar: student.score.map(|score| match is_full {
                    true => RANGES,
                    false => ((score * RANGES as f64 / most + 1e-9) as usize).min(RANGES - 1),
                }),
                groups: memberships
                    .remove(student.student.as_str())
                    .unwrap_or_default(),
                categories: categories.iter().map(|it| it.names().0.into()).collect(),
                results: results.collect(),
                cells: cells(report, submissions),
            });
        }
        rows.sort_by_cached_key(|row| {
            let name = row.student.name.as_deref().map(str::to_lowercase);
            (name.is_none(), name)
        });
        let choice = |(category, count): (Category, usize)| {
            let (key, words) = category.names();
            let key = key.to_owned();
            Choice { key, words, count }
        };
        Self {
            report,
            rows,
            groups,
            choices: counts.into_iter().map(choice).collect(),
        }
    }

    /// The `ClassList` of `view.js`, as JSON that can stand inside a `<script>`.
    pub(super) fn for_script(&self) -> Value {
        let problems = &self.report.problems;
        let tests = (1..).zip(problems).flat_map(|(at, problem)| {
            (1..).zip(&problem.tests).map(move |(number, test)| {
                let key = test_key(self.report, &problem.name, &test.name);
                json!({ "key": key, "anchor": format!("p{at}t{number}") })
            })
        });
        let list = json!({
            "most": self.report.max_score(),
            "ranges": RANGES,
            "problems": Vec::from_iter(problems.iter().map(|it| &it.name)),
            "tests": Vec::from_iter(tests),
            "groups": self.groups.len(),
            "choices": self.choices,
            "rows": self.rows,
        });
        Value::from_safe_string(list.to_string().replace('<', "\\u003c"))
    }
}

/// What a test is called in an address.
pub(super) fn test_key(report: &ClassReport, problem: &str, test: &str) -> String {
    match report.problems.len() {
        1 => test.to_owned(),
        _ => format!("{problem}/{test}"),
    }
}

/// Each student's name, with an ID beside each namesake's.
fn distinct_names(report: &ClassReport) -> impl Iterator<Item = String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for student in &report.students {
        *counts.entry(student.shown_name()).or_default() += 1;
    }
    let label = move |student: &Student| match student.shown_name() {
        name if counts[name] == 1 => name.to_owned(),
        name => {
            let id = student.shown_id().unwrap_or(&student.student);
            format!("{name} ({id})")
        }
    };
    report.students.iter().map(label)
}

/// The verdict on each of a problem's tests.
pub(super) fn verdicts(
    submission: &SubmissionResult,
    tests: usize,
) -> impl Iterator<Item = Option<Verdict>> {
    (0..tests).map(|test| submission.tests.get(test)?.verdict)
}

fn cells(report: &ClassReport, submissions: &[SubmissionResult]) -> String {
    let parts = submissions.iter().zip(&report.problems);
    parts
        .flat_map(|(submission, problem)| verdicts(submission, problem.tests.len()))
        .map(|verdict| verdict.and_then(|it| it.to_string().chars().next()))
        .map(|letter| letter.unwrap_or(' '))
        .collect()
}
