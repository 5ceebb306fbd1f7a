//! What a clean stress test learned of the solution: its unreached lines, and how far undefined
//! behaviour was looked for.

use judge_engine::jobs::stress::{LineCoverage, StressReport, UndefinedSearch};
use serde_json::{Map, Value, json};

use super::inline;
use super::words::{count, number};

const SHOWN_RANGES: usize = 12;

/// A list that left out the slow cases may name lines that those ran, so scripts do not get it.
fn whole(report: &StressReport) -> Option<&LineCoverage> {
    report.lines.as_ref().filter(|it| !it.lacks_slow_cases)
}

pub(super) fn main_lines(report: &StressReport) -> Option<&[usize]> {
    Some(&whole(report)?.files.first()?.lines)
}

pub(super) fn lines_by_file(report: &StressReport) -> Option<Map<String, Value>> {
    let files = whole(report)?.files.iter();
    Some(files.map(|it| (it.file.clone(), json!(it.lines))).collect())
}

pub(super) fn undefined_json(search: &UndefinedSearch) -> Value {
    json!({
        "sanitized": search.sanitized,
        "unoptimised": search.unoptimised,
        "found": search.has_finding,
        "obstacle": search.obstacle,
    })
}

pub(super) fn summary(report: &StressReport) -> impl Iterator<Item = String> {
    let lines = report.lines.as_ref().map(lines);
    let unmeasured = |why| format!("Lines: not measured, since {why}.");
    lines
        .or(report.lines_obstacle.map(unmeasured))
        .into_iter()
        .chain(report.undefined.as_ref().map(undefined))
}

fn lines(coverage: &LineCoverage) -> String {
    let files = coverage.files.iter().filter(|it| !it.lines.is_empty());
    let lists = Vec::from_iter(files.map(|it| {
        let mut ranges = ranges(&it.lines);
        if ranges.len() > SHOWN_RANGES {
            ranges.splice(SHOWN_RANGES.., ["…".into()]);
        }
        let list = ranges.join(", ");
        match coverage.files.len() {
            1 => list,
            _ => format!("{list} of {}", inline(&it.file)),
        }
    }));
    let (list, traced) = (lists.join("; "), count(coverage.cases, "traced case"));
    match () {
        () if lists.is_empty() => "Lines: all of them ran.".into(),
        () if coverage.lacks_slow_cases => {
            format!("Lines that did not run in {traced}, which leave out the slowest: {list}.")
        }
        () if coverage.is_of_sample => format!("Lines that did not run in {traced}: {list}."),
        () => format!("Lines that never ran: {list}."),
    }
}

/// `3`, `7-9`.
fn ranges(lines: &[usize]) -> Vec<String> {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    lines.chunk_by(|a, b| a + 1 == *b).map(range).collect()
}

fn undefined(search: &UndefinedSearch) -> String {
    let mut cases = format!(
        "{} sanitized and {} unoptimised runs",
        number(search.sanitized),
        number(search.unoptimised)
    );
    if search.lacks_slow_cases {
        cases += ", which leave out the slowest cases";
    }
    match search.obstacle.as_ref().map(inline) {
        _ if search.has_finding => "Undefined behaviour: found; see the warning.".into(),
        None => format!("Undefined behaviour: none in {cases}."),
        Some(why) if search.sanitized + search.unoptimised == 0 => {
            format!("Undefined behaviour: not checked, since {why}.")
        }
        Some(why) => format!("Undefined behaviour: none in {cases}; {why}."),
    }
}
