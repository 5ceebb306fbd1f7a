//! A graded class on the terminal.

use judge_engine::Warning;
use judge_grading::{
    ClassReport, FailureGroup, NoInput, SubmissionResult, SubmissionState, show_mark,
};
use judge_problem::Verdict;

use super::phrases::{notes, one_line};
use super::statistics::MarkStatistics;
use crate::report::style::{self, STRONG, WARY, paint};
use crate::report::{Align, Console, Table, inline, words};

const MOST_GROUPS: usize = 8;
const MOST_HARD_TESTS: usize = 3;

pub(super) fn print(console: &Console, report: &ClassReport, runs: Option<&str>) {
    console.say(format_args!("{}\n", students(report)));
    let groups = report.failure_groups();
    if !groups.is_empty() {
        let lines: Vec<String> = groups
            .iter()
            .take(MOST_GROUPS)
            .map(|group| failure_group(report, group, &groups))
            .collect();
        let more = groups
            .get(MOST_GROUPS..)
            .filter(|rest| !rest.is_empty())
            .map(|rest| {
                format!(
                    "\n  and {} in the report",
                    words::count(rest.len(), "smaller group")
                )
            });
        console.say(format_args!(
            "{}\n{}{}\n",
            paint(STRONG, "How they fail"),
            lines.join("\n"),
            more.unwrap_or_default()
        ));
    }
    warn_of_missing_inputs(console, report);
    if report.basis.audit {
        audit(console, report);
    }
    for task in &report.problems {
        let mut tests: Vec<_> = task
            .tests
            .iter()
            .filter(|test| test.passed < test.ran)
            .collect();
        tests.sort_by(|one, other| (one.passed * other.ran).cmp(&(other.passed * one.ran)));
        let rates: Vec<String> = tests
            .iter()
            .take(MOST_HARD_TESTS)
            .map(|test| format!("{} {}%", inline(&test.name), 100 * test.passed / test.ran))
            .collect();
        if !rates.is_empty() {
            console.say(format_args!(
                "Lowest pass rates in {}: {}.",
                inline(&task.name),
                rates.join(", ")
            ));
        }
    }
    console.say(totals(report));
    console.say(format_args!(
        "{}Sandbox: {}.",
        runs.map(|runs| format!("{runs}. ")).unwrap_or_default(),
        inline(&report.sandbox)
    ));
}

fn students(report: &ClassReport) -> Table {
    let is_split = report.problems.len() > 1;
    let names: Vec<String> = report
        .problems
        .iter()
        .map(|task| {
            if is_split {
                inline(&task.name)
            } else {
                "verdict".into()
            }
        })
        .collect();
    let has_names = report
        .students
        .iter()
        .any(|student| student.shown_name() != student.student);
    let mut columns = vec![("student", Align::Left)];
    columns.extend(has_names.then_some(("name", Align::Left)));
    columns.push(("score", Align::Right));
    columns.extend(names.iter().map(|name| (name.as_str(), Align::Left)));
    columns.push(("note", Align::Left));
    let mut table = Table::new(&columns);
    for (student, submissions) in report.rows() {
        let score = student.score.map_or("-".into(), |score| {
            format!("{}/{}", show_mark(score), show_mark(report.max_score()))
        });
        let mut row = vec![inline(&student.student)];
        row.extend(has_names.then(|| inline(student.name.as_deref().unwrap_or_default())));
        row.push(score);
        row.extend(submissions.iter().map(outcome));
        let remarks = [
            student.team.clone().unwrap_or_default(),
            student.lateness_label().unwrap_or_default(),
            notes(student, submissions),
        ];
        row.push(inline(
            remarks
                .into_iter()
                .filter(|remark| !remark.is_empty())
                .collect::<Vec<_>>()
                .join("; "),
        ));
        table.row(row);
    }
    table
}

fn outcome(submission: &SubmissionResult) -> String {
    match submission
        .verdict
        .filter(|_| submission.state == SubmissionState::Graded)
    {
        Some(verdict) => style::verdict(verdict),
        None => paint(WARY, submission.state.word()),
    }
}

fn failure_group(report: &ClassReport, group: &FailureGroup, all: &[FailureGroup]) -> String {
    let verb = if group.students.len() == 1 {
        "fails"
    } else {
        "fail"
    };
    let problem = if report.problems.len() > 1 {
        format!(" {}", group.problem)
    } else {
        String::new()
    };
    let how = match (group.input, group.test) {
        (Some(input), _) => format!("on this input: {}", one_line(input)),
        (None, Some(test)) => format!("first on {test}"),
        (None, None) if group.verdict == Verdict::TimeLimit => "to end before the deadline".into(),
        (None, None) => "to compile".into(),
    };
    let students = words::count(group.students.len(), "student");
    let symptom = match (&group.error, group.printed.map(str::trim)) {
        (Some(error), _) => format!(": {error}"),
        (None, Some("")) => ", with no output".into(),
        (None, Some(printed)) => format!(", with the output {}", one_line(printed)),
        (None, None) => String::new(),
    };
    let is_told_apart_by_test = |other: &FailureGroup| {
        (other.problem, other.input) == (group.problem, group.input)
            && other.first_test != group.first_test
    };
    let first = group
        .first_test
        .filter(|_| group.input.is_some() && all.iter().any(is_told_apart_by_test))
        .map(|test| format!("; first on {test}"));
    format!(
        "  {} ({}){}",
        inline(format!("{students} {verb}{problem} {how}")),
        style::verdict(group.verdict),
        inline(symptom + &first.unwrap_or_default())
    )
}

/// A teacher who turned the search off knows that it finds nothing.
fn warn_of_missing_inputs(console: &Console, report: &ClassReport) {
    let lacking = report.without_input();
    for lack in lacking.iter().filter(|it| it.why != NoInput::NotSought) {
        let names = Vec::from_iter(lack.students.iter().map(|name| format!("`{name}`")));
        let message = format!(
            "there is no failing input to show to {} on {}: {}. {}",
            words::count(names.len(), "student"),
            lack.problem,
            words::some_of(&names, 10),
            lack.remedy
        );
        console.report(Warning::new("no-failing-input", inline(message)));
    }
}

fn audit(console: &Console, report: &ClassReport) {
    let audits = || {
        report
            .submissions
            .iter()
            .filter_map(|it| Some((it, it.audit.as_ref()?)))
    };
    let thin = audits().filter(|(_, audit)| audit.is_thin());
    let thin =
        Vec::from_iter(thin.map(|(it, audit)| {
            format!("`{}` got {}", it.student, words::count(audit.cases, "case"))
        }));
    if !thin.is_empty() {
        let who = inline(words::some_of(&thin, 10));
        let message =
            format!("the audit says little of some programs: {who}; raise --audit-budget");
        console.report(Warning::new("few-cases", message));
    }
    let cases = audits().map(|(_, audit)| audit.cases);
    let extent = match (cases.clone().min(), cases.max()) {
        (Some(least), Some(most)) if least < most => format!(
            ", on {} to {} each",
            words::number(least),
            words::count(most, "case")
        ),
        (Some(all), _) => format!(", on {} each", words::count(all, "case")),
        (None, _) => String::new(),
    };
    let describe = |submission: &SubmissionResult| {
        let found = submission.caught()?;
        let line = format!(
            "{} fails {} on this input: {}",
            submission.student,
            submission.problem,
            one_line(&found.input)
        );
        Some(format!(
            "  {} ({})",
            inline(line),
            style::verdict(found.verdict)
        ))
    };
    match report
        .submissions
        .iter()
        .filter_map(describe)
        .collect::<Vec<_>>()
    {
        lines if lines.is_empty() => console.say(format_args!(
            "The audit found no fault in {}{extent}.",
            words::count(audits().count(), "accepted program")
        )),
        lines => console.insist(format_args!(
            "{}\n{}\n",
            paint(
                STRONG,
                "Accepted, but wrong all the same (no mark was changed)"
            ),
            lines.join("\n")
        )),
    }
}

fn totals(report: &ClassReport) -> String {
    let MarkStatistics {
        mean,
        median,
        full,
        blank,
    } = MarkStatistics::of(report);
    let shard = report
        .shard
        .map(|shard| format!(" in shard {shard}"))
        .unwrap_or_default();
    let mut figures = Vec::new();
    if let Some((mean, median)) = mean.zip(median) {
        figures.push(format!(
            "mean {}, median {}, {} with full marks",
            show_mark(mean),
            show_mark(median),
            words::number(full)
        ));
    }
    figures.extend((blank > 0).then(|| format!("{} with no mark", words::number(blank))));
    let colon = if figures.is_empty() { "" } else { ": " };
    format!(
        "{}{shard}{colon}{}.",
        words::count(report.students.len(), "student"),
        figures.join(", ")
    )
}
