//! What `harden` did, as text and as JSON.

mod new_tests;

use judge_analysis::mutant::LineDiff;
use judge_engine::jobs::harden::{
    Claim, HardenOptions, HardenReport, MutantReport, MutationScore, Standing, TargetResult,
};
use judge_engine::runner::Isolation;
use judge_problem::Problem;
use serde_json::{Value, json};

use super::style::{self, BAD, FAINT, GOOD, STRONG, WARY, paint};
use super::words::{count, number, time};
use super::{Align, Table, inline, json};

/// The most of a line that is shown on either side of a change.
const SHOWN_CONTEXT: usize = 40;

pub(crate) fn screen(
    problem: &Problem,
    report: &HardenReport,
    options: &HardenOptions,
    isolation: Isolation,
) -> String {
    let added = match (report.added.len(), options.dry_run) {
        (0, _) => paint(GOOD, "no test to add"),
        (tests, true) => paint(WARY, format_args!("would add {}", count(tests, "test"))),
        (tests, false) => paint(GOOD, format_args!("added {}", count(tests, "test"))),
    };
    let ending = if report.interrupted {
        "interrupted after"
    } else {
        "in"
    };
    let (name, old, elapsed) = (
        paint(STRONG, inline(&problem.name)),
        report.tests,
        time(report.elapsed),
    );
    let parts = [
        programs(report),
        survivors(report),
        scores(report),
        new_tests::screen(problem, report),
    ];
    let summary = format!(
        "{name}: {added} to {old}, {ending} {elapsed}. Seed: {}. Sandbox: {isolation}.",
        options.seed
    );
    parts
        .into_iter()
        .flatten()
        .chain([summary])
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// The programs that the suite still treats wrongly.
pub(crate) fn faults(report: &HardenReport) -> impl Iterator<Item = String> {
    report.programs.iter().filter(|program| program.contradicts_its_claim()).map(|program| {
        let fault = match program.claim {
            Claim::Right => format!("should be accepted, but {}. Mend it or the reference.", standing(report, &program.result)),
            _ if program.result.standing == Standing::Untried => "should be rejected, and the budget ended before it was tried.".to_owned(),
            _ => "should be rejected, and no test was found that does it. Give a longer --budget, or add one by hand.".to_owned(),
        };
        format!("{} {fault}", paint(BAD.bold(), inline(&program.name)))
    })
}

fn standing(report: &HardenReport, result: &TargetResult) -> String {
    match &result.standing {
        Standing::Untried => "not tried".to_owned(),
        Standing::Unbuilt(reason) => format!(
            "not run: {}",
            inline(reason.lines().next().unwrap_or_default())
        ),
        Standing::Rejected { test, verdict, .. } => {
            format!("gets {} on {}", style::verdict(*verdict), inline(test))
        }
        Standing::Caught { test, verdict } => format!(
            "gets {} on the new {}",
            style::verdict(*verdict),
            report.added[*test].name
        ),
        Standing::Survived => format!("no difference found in {}", count(result.cases, "case")),
    }
}

fn programs(report: &HardenReport) -> Option<String> {
    let mut table = Table::new(&[("Program", Align::Left), ("Result", Align::Left)]);
    for program in &report.programs {
        table.row([inline(&program.name), standing(report, &program.result)]);
    }
    (!report.programs.is_empty()).then(|| table.to_string())
}

fn share(part: usize, score: &MutationScore) -> String {
    // Rounded down, so that 100% means all.
    (part * 1000)
        .checked_div(score.tried())
        .map_or("-".into(), |thousandths| {
            format!("{:.1}%", thousandths as f64 / 10.0)
        })
}

fn scores(report: &HardenReport) -> Option<String> {
    let unmutated = report.programs.iter().filter_map(|it| {
        Some(format!(
            "{} has no mutants: {}.",
            inline(&it.name),
            it.unmutated.as_ref()?
        ))
    });
    let mut lines: Vec<String> = unmutated.collect();
    if !report.mutants.is_empty() {
        let titles = [
            "Tried",
            "Killed before",
            "Killed after",
            "Survivors",
            "Not tried",
            "Not built",
        ];
        let mut table = Table::new(
            &[
                [("Mutants of", Align::Left)].as_slice(),
                &titles.map(|title| (title, Align::Right)),
            ]
            .concat(),
        );
        let mut row = |name: String, score: MutationScore| {
            let killed = |part| format!("{} ({})", number(part), share(part, &score));
            let (before, after) = (
                killed(score.rejected),
                killed(score.rejected + score.caught),
            );
            table.row([
                name,
                number(score.tried()),
                before,
                after,
                number(score.survived),
                number(score.untried),
                number(score.unbuilt),
            ]);
        };
        for (index, program) in report
            .programs
            .iter()
            .enumerate()
            .filter(|(index, _)| report.score(Some(*index)) != MutationScore::default())
        {
            row(inline(&program.name), report.score(Some(index)));
        }
        let score = report.score(None);
        row("all".into(), score);
        lines.push(table.to_string());
        let notes = [
            (
                score.untried,
                "not tried, and left out of the score: give a longer --budget",
            ),
            (
                score.stalled,
                "among the survivors ran very long on some input, and may be too slow: give a longer --budget",
            ),
            (
                score.unfinished,
                "not run on the slowest of the old tests, which may kill more",
            ),
            (
                score.stopped_early,
                "counted as killed on running over ten times as long as the original",
            ),
        ];
        let notes = notes.into_iter().filter(|(mutants, _)| *mutants > 0);
        lines.extend(notes.map(|(mutants, note)| {
            paint(FAINT, format_args!("{} {note}.", count(mutants, "mutant")))
        }));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn survivors(report: &HardenReport) -> Option<String> {
    let mut table = Table::new(&[
        ("Surviving mutant", Align::Left),
        ("Cases", Align::Right),
        ("No difference found for", Align::Left),
    ]);
    let mut survivors = report
        .mutants
        .iter()
        .filter(|mutant| mutant.result.standing == Standing::Survived)
        .peekable();
    survivors.peek()?;
    for MutantReport {
        program,
        diff,
        result,
        ..
    } in survivors
    {
        let place = format!("{}:{}", inline(&report.programs[*program].name), diff.line);
        table.row([
            place,
            number(result.cases),
            one_line(diff, |style, text| paint(style, inline(text))),
        ]);
    }
    Some(table.to_string())
}

/// The change in the manner of `git diff --word-diff`.
fn one_line(diff: &LineDiff, show: impl Fn(anstyle::Style, &str) -> String) -> String {
    let start = diff
        .before
        .floor_char_boundary(diff.before.len().saturating_sub(SHOWN_CONTEXT));
    let end = diff.after.ceil_char_boundary(SHOWN_CONTEXT);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let marked = |open: &str, text: &str, close: &str| {
        if text.is_empty() || text == ";" {
            String::new()
        } else {
            [open, text, close].concat()
        }
    };
    let parts = [
        (
            anstyle::Style::new(),
            [dots(start > 0), &diff.before[start..]].concat(),
        ),
        (BAD, marked("[-", &diff.removed, "-]")),
        (GOOD, marked("{+", &diff.added, "+}")),
        (
            anstyle::Style::new(),
            [&diff.after[..end], dots(end < diff.after.len())].concat(),
        ),
    ];
    parts.map(|(style, text)| show(style, &text)).concat()
}

pub(crate) fn to_json(problem: &str, report: &HardenReport) -> Value {
    let result = |result: &TargetResult| {
        let (state, test, verdict, reason) = match &result.standing {
            Standing::Untried => ("untried", None, None, None),
            Standing::Unbuilt(reason) => ("unbuilt", None, None, Some(reason)),
            Standing::Rejected { test, verdict, .. } => {
                ("rejected", Some(test), Some(verdict), None)
            }
            Standing::Caught { test, verdict } => (
                "caught",
                Some(&report.added[*test].name),
                Some(verdict),
                None,
            ),
            Standing::Survived => ("survived", None, None, None),
        };
        json!({ "state": state, "test": test, "verdict": verdict, "reason": reason, "tests_passed": result.passed, "cases": result.cases })
    };
    let programs = report.programs.iter().map(|it| {
        json::merged(
            json!({ "name": it.name, "claim": it.claim, "unmutated": it.unmutated }),
            result(&it.result),
        )
    });
    let mutants = report.mutants.iter().map(|it| {
        let (program, diff) = (
            &report.programs[it.program].name,
            one_line(&it.diff, |_, text| text.to_owned()),
        );
        json::merged(
            json!({ "program": program, "line": it.diff.line, "kind": it.mistake, "diff": diff }),
            result(&it.result),
        )
    });
    let score = report.score(None);
    json!({
        "problem": problem,
        "seconds": report.elapsed.as_secs_f64(),
        "old_tests": report.tests,
        "added": new_tests::to_json(report),
        "score": {
            "tried": score.tried(),
            "killed_before": score.rejected,
            "killed_after": score.rejected + score.caught,
            "survived": score.survived,
            "untried": score.untried,
            "unbuilt": score.unbuilt,
            "leashed": score.stopped_early,
            "stalled": score.stalled,
            "unfinished": score.unfinished,
        },
        "programs": programs.collect::<Vec<_>>(),
        "mutants": mutants.collect::<Vec<_>>(),
    })
}
