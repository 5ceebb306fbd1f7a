//! The tests that `harden` added, and why each is kept.

use std::time::Duration;

use judge_engine::jobs::harden::{Behaviour, HardenReport, Hardness, Standing, TargetResult};
use judge_engine::runner::Bytes;
use judge_engine::search::Metric;
use judge_problem::Problem;
use serde_json::{Value, json};

use crate::report::style::{FAINT, STRONG, paint};
use crate::report::words::{count, memory, some_of, time};
use crate::report::{inline, json};

/// The most of a new test's input that is shown, and that the JSON holds.
const SHOWN_INPUT: usize = 60;
const KEPT_INPUT: usize = 4096;
/// How many of a test's behaviours are shown.
const SHOWN_BEHAVIOURS: usize = 2;

fn behaviour(report: &HardenReport, behaviour: &Behaviour) -> String {
    let program = behaviour.program.map(|it| &report.programs[it].name);
    inline(match (program, behaviour.line) {
        (Some(program), Some(line)) => format!("{} at {program}:{line}", behaviour.words),
        (Some(program), None) => format!("{} in {program}", behaviour.words),
        (None, _) => behaviour.words.clone(),
    })
}

fn record(report: &HardenReport, hardness: &Hardness) -> String {
    let whose = hardness
        .program
        .map(|program| inline(&report.programs[program].name))
        .unwrap_or_default();
    let amount = |value: f64| match hardness.metric {
        Metric::Time => time(Duration::from_secs_f64(value)),
        Metric::Memory => memory(Bytes::new(value as u64)),
        Metric::LongestAnswer | Metric::LongestWord => count(value as u64, "byte"),
        Metric::GreatestNumber | Metric::LeastNumber => value.to_string(),
    };
    let what = match hardness.metric {
        Metric::Time => format!("slowest for {whose}"),
        Metric::Memory => format!("most memory for {whose}"),
        Metric::LongestAnswer => "longest answer".into(),
        Metric::LongestWord => "longest word in an answer".into(),
        Metric::GreatestNumber => "greatest number in an answer".into(),
        Metric::LeastNumber => "least number in an answer".into(),
    };
    format!(
        "{what} ({}, was {})",
        amount(hardness.after),
        hardness.before.map_or("none".into(), amount)
    )
}

/// The programs that a new test is credited with, and how many mutants.
fn rejected_by(report: &HardenReport, index: usize) -> (Vec<String>, usize) {
    let is_its = |result: &TargetResult| matches!(result.standing, Standing::Caught { test, .. } if test == index);
    let programs = report
        .programs
        .iter()
        .filter(|program| is_its(&program.result))
        .map(|program| program.name.clone());
    (
        programs.collect(),
        report
            .mutants
            .iter()
            .filter(|mutant| is_its(&mutant.result))
            .count(),
    )
}

pub(super) fn screen(problem: &Problem, report: &HardenReport) -> Option<String> {
    let mut lines = vec![paint(STRONG, "New tests")];
    for (index, test) in report.added.iter().enumerate() {
        let input = match test.input.len() {
            ..=SHOWN_INPUT => test
                .input
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(inline)
                .collect::<Vec<_>>()
                .join(" / "),
            bytes => paint(FAINT, format_args!("({})", count(bytes, "byte"))),
        };
        let (programs, mutants) = rejected_by(report, index);
        let mut reasons: Vec<String> = test
            .records
            .iter()
            .map(|hardness| record(report, hardness))
            .collect();
        reasons.extend(
            (!programs.is_empty()).then(|| format!("rejects {}", inline(some_of(&programs, 4)))),
        );
        reasons.extend((mutants > 0).then(|| format!("kills {}", count(mutants, "mutant"))));
        let shown = test.behaviours.iter().take(SHOWN_BEHAVIOURS);
        reasons.extend(shown.map(|it| behaviour(report, it)));
        reasons.extend((test.pairs > 0).then(|| count(test.pairs, "new combination")));
        lines.push(format!("{}: {input}\n  {}", test.name, reasons.join("; ")));
    }
    if problem.is_package() {
        let note =
            "They count toward the verdict, and toward the score only if it is all or nothing.";
        lines.push(paint(FAINT, note));
    } else if !problem
        .groups
        .iter()
        .any(|group| group.include.iter().any(|name| name == "regression"))
    {
        lines.push(paint(FAINT, "They count toward the verdict, and toward points only in a group with include = [\"regression\"]."));
    }
    (!report.added.is_empty()).then(|| lines.join("\n"))
}

pub(super) fn to_json(report: &HardenReport) -> Vec<Value> {
    let added = report.added.iter().enumerate().map(|(index, test)| {
        let (programs, mutants) = rejected_by(report, index);
        let records = test.records.iter().map(|it| {
            json!({ "gauge": it.metric, "program": it.program.map(|program| &report.programs[program].name), "before": it.before, "after": it.after })
        });
        let behaviours = test.behaviours.iter().map(|it| {
            let program = it.program.map(|program| &report.programs[program].name);
            json!({ "kind": it.kind, "description": it.words, "program": program, "line": it.line })
        });
        json!({
            "name": test.name,
            "file": test.file.as_deref().map(json::path),
            "input": json::text(&test.input[..test.input.len().min(KEPT_INPUT)]),
            "truncated": test.input.len() > KEPT_INPUT,
            "programs": programs,
            "mutants": mutants,
            "records": records.collect::<Vec<_>>(),
            "behaviours": behaviours.collect::<Vec<_>>(),
            "combinations": test.pairs,
        })
    });
    added.collect()
}
