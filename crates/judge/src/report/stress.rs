//! The results of `judge stress`, in words and as JSON.

use judge_engine::Warning;
use judge_engine::exec::Excerpt;
use judge_engine::generator::Extent;
use judge_engine::jobs::stress::{
    AnswerVariety, CheckedBy, End, Finding, MOST_DISTINCT, Origin, StressReport,
};
use judge_engine::role::Role;
use judge_engine::runner::Isolation;
use judge_engine::search::Shrinking;
use judge_problem::text::count_tokens;
use serde_json::{Value, json};

use super::style::{GOOD, WARY, paint};
use super::words::{count, number, some_of, time};
use super::{failure, inline, inspection, json};

/// The most of an answer that the summary shows.
const SHOWN_ANSWER: usize = 40;
/// From this many cases on, it is a warning that all had one answer.
const ALIKE: u64 = 10;

pub(crate) fn to_json(report: &StressReport) -> Value {
    let finding = report.finding.as_ref();
    let disagreements = report.disagreements.iter().map(|disagreement| {
        json!({
            "program": disagreement.role,
            "mode": disagreement.mode,
            "input": json::text(&disagreement.input.bytes),
        })
    });
    let capped = report.capped.map(|cap| {
        let (size, magnitude) = bounds(cap);
        json!({ "size": size, "magnitude": magnitude.map(|it| it.to_string()) })
    });
    let answers = report.answers.as_ref().map(|answers| {
        let commonest = json::text(&answers.commonest.bytes);
        json!({ "distinct": answers.distinct, "commonest": commonest, "share": answers.share })
    });
    json!({
        "checked_by": report.checked_by,
        "answers": answers,
        "cases": report.cases,
        "guided_cases": report.guided_cases,
        "guided": finding.is_some_and(|finding| finding.origin == Origin::Guided),
        "unreached_answers": Vec::from_iter(report.unreached_answers.iter().map(|it| json::text(it))),
        "cold_cases": report.cold_cases,
        "seconds": report.elapsed.as_secs_f64(),
        "failure": finding.map(|finding| json::failure(&finding.failure)),
        "culprit": finding.map(|finding| finding.culprit),
        "flaky": finding.is_some_and(|finding| finding.flakiness.is_some()),
        "shrinking": finding.map(|finding| finding.shrinking),
        "shrink_runs": finding.map_or(0, |finding| finding.shrink_runs),
        "end": report.end,
        "proved": report.end == End::Proved,
        "largest": report.largest,
        "unreached": report.unreached,
        "unreached_lines": inspection::main_lines(report),
        "unreached_files": inspection::lines_by_file(report),
        "traced_cases": report.lines.as_ref().map_or(0, |lines| lines.cases.min(report.cases)),
        "ub_check": report.undefined.as_ref().map(inspection::undefined_json),
        "held": capped,
        "runs_alone": report.runs_alone,
        "validated": report.validated,
        "discarded": report.discarded,
        "modes": report.modes,
        "disagreements": disagreements.collect::<Vec<_>>(),
    })
}

/// The sides of a cap that bind.
pub(crate) fn bounds(cap: Extent) -> (Option<u64>, Option<u128>) {
    (
        Some(cap.size).filter(|&size| size < u64::MAX),
        Some(cap.magnitude).filter(|&magnitude| magnitude < u128::MAX),
    )
}

/// What was searched, and how.
pub(crate) fn summary(
    report: &StressReport,
    seed: u64,
    exhaustive: bool,
    isolation: Isolation,
) -> String {
    let cases = count(report.cases, "case");
    let took = time(report.elapsed);
    let mut lines = vec![match report.end {
        End::Proved => format!(
            "{} all {} of this format {} ({took}).",
            paint(GOOD.bold(), "Proved:"),
            count(report.cases, "input"),
            if report.checked_by == CheckedBy::Nothing {
                "end with no crash or timeout"
            } else {
                "pass"
            }
        ),
        _ if report.finding.is_some() => {
            format!("Found a failure after {cases} in {took} (seed {seed}).")
        }
        End::Interrupted => {
            format!("Interrupted after {cases} in {took}, with no failure so far (seed {seed}).")
        }
        _ => {
            let found = match report.checked_by {
                CheckedBy::Nothing => "No crash or timeout",
                _ => "No failure",
            };
            let rate = number((report.cases as f64 / report.elapsed.as_secs_f64()) as u64);
            format!(
                "{} in {cases} ({took}, {rate} a second, seed {seed}).",
                paint(GOOD.bold(), found)
            )
        }
    }];
    if report.finding.is_none() {
        lines.extend(coverage(report, exhaustive));
        lines.extend(report.answers.as_ref().map(variety));
        lines.extend(unreached_answers(report));
        if report.guided_cases > 0 {
            lines.push(format!(
                "Guidance made {} of the cases.",
                number(report.guided_cases)
            ));
        }
        lines.extend(inspection::summary(report));
    }
    if let Some((size, magnitude)) = report.capped.map(bounds) {
        let size = size.map(|size| count(size, "value"));
        let magnitude = magnitude.map(|magnitude| format!("numbers up to {}", number(magnitude)));
        let capped: Vec<String> = size.into_iter().chain(magnitude).collect();
        lines.push(format!(
            "The reference is slow on larger inputs, so they were limited to {}.",
            capped.join(" and ")
        ));
    }
    if report.runs_alone > 0 {
        lines.push(format!(
            "The solution also ran alone on {}, for crashes and time.",
            count(report.runs_alone, "largest input")
        ));
    }
    if report.validated > 0 {
        let share = 100.0 * report.discarded as f64 / report.validated as f64;
        lines.push(format!(
            "The validator discarded {share:.1}% of {}.",
            count(report.validated, "input")
        ));
    }
    let modes: Vec<String> = report
        .modes
        .iter()
        .map(|(role, mode)| format!("{role} {mode}"))
        .collect();
    lines.push(format!(
        "Modes: {}; {} run cold. Sandbox: {isolation}.",
        modes.join(", "),
        count(report.cold_cases, "case")
    ));
    lines.join("\n")
}

fn coverage(report: &StressReport, exhaustive: bool) -> Vec<String> {
    let mut lines = Vec::new();
    match report.end {
        End::Proved => return lines,
        _ if exhaustive => lines.push(format!(
            "{} the format has more inputs. Narrow it, or raise --budget.",
            paint(WARY.bold(), "Not proved:")
        )),
        End::Dry => lines.push("The search ended early, since no new inputs came.".into()),
        _ => {}
    }
    lines.push(format!("Sizes: up to {}.", count(report.largest, "value")));
    if !report.unreached.is_empty() {
        lines.push(format!(
            "Never reached: {}.",
            inline(some_of(&report.unreached, 8))
        ));
    }
    lines
}

fn quoted(answers: &AnswerVariety) -> String {
    let text = Excerpt::around(&answers.commonest.bytes, None, SHOWN_ANSWER);
    let lines: Vec<_> = text
        .bytes
        .split(|&byte| byte == b'\n')
        .map(inline)
        .collect();
    match (text.bytes.is_empty(), text.is_cut()) {
        (true, _) => "empty".into(),
        (false, is_cut) => format!("`{}{}`", lines.join(" / "), if is_cut { "…" } else { "" }),
    }
}

fn variety(answers: &AnswerVariety) -> String {
    let more = if answers.distinct == MOST_DISTINCT {
        " or more"
    } else {
        ""
    };
    // Rounded down, so that 100% means all.
    let (commonest, share) = (quoted(answers), (answers.share * 1000.0).floor() / 10.0);
    match answers.distinct {
        1 => format!("Answers: all {commonest}."),
        distinct => format!(
            "Answers: {}{more} different; the commonest is {commonest} ({share}%).",
            number(distinct)
        ),
    }
}

fn unreached_answers(report: &StressReport) -> Option<String> {
    let quoted = report
        .unreached_answers
        .iter()
        .map(|it| format!("`{}`", inline(it)));
    let quoted: Vec<_> = quoted.collect();
    (!quoted.is_empty()).then(|| format!("Answers that never came: {}.", some_of(&quoted, 8)))
}

/// What makes a clean run worth less than it seems.
pub(crate) fn doubt(report: &StressReport) -> Option<Warning> {
    let (kind, message) = match (report.checked_by, &report.answers) {
        _ if report.finding.is_some() => return None,
        (CheckedBy::Nothing, _) => (
            "no-reference",
            "with no reference, the outputs for drawn inputs were not checked; give --reference FILE or --checker FILE".into(),
        ),
        (CheckedBy::Checker, _) => (
            "no-reference",
            "with no reference, the checker had no answer, so it cannot have seen an output that is valid but not the best; give --reference FILE".into(),
        ),
        (_, Some(answers)) if answers.distinct == 1 && report.cases >= ALIKE && report.end != End::Proved => (
            "same-answer",
            format!("every answer was {}, so a program that always prints that passes too; use --narrow or --generator to reach others", quoted(answers)),
        ),
        _ => return None,
    };
    Some(Warning::new(kind, message))
}

/// Each warm run that a cold one contradicted, with its input.
pub(crate) fn disagreements(report: &StressReport) -> impl Iterator<Item = String> {
    report.disagreements.iter().map(|disagreement| {
        let (role, mode) = (disagreement.role, disagreement.mode);
        let title = format!(
            "A warm run ({mode}) of the {role} disagreed with a cold one, so it lost that mode. \
            The input"
        );
        failure::input_section(&title, &disagreement.input)
    })
}

/// Who failed, on what, and how far that was shrunk. `solution` must be escaped already.
pub(crate) fn subject(solution: &str, finding: &Finding) -> String {
    let who = match finding.culprit {
        Role::Solution => solution.to_owned(),
        role => format!("The {role}"),
    };
    let from = count(finding.original_tokens, "token");
    let what = match &finding.origin {
        Origin::Build => return who,
        Origin::Given => "the given input".to_owned(),
        Origin::Test(name) => inline(name),
        Origin::Drawn(_) => "a generated input".to_owned(),
        Origin::Guided => "a guided input".to_owned(),
        Origin::Largest => "a largest input".to_owned(),
    };
    if let Some(flakiness) = finding.flakiness {
        return format!(
            "{who} is flaky: it failed {} of {} runs on {what}",
            flakiness.failures, flakiness.runs
        );
    }
    let (tokens, runs) = (
        number(count_tokens(&finding.input)),
        count(finding.shrink_runs, "run"),
    );
    match finding.shrinking {
        Shrinking::Complete if count_tokens(&finding.input) == finding.original_tokens => {
            format!("{who} fails on {what}, shrunk in {runs}")
        }
        Shrinking::Complete => {
            format!("{who} fails on {what}, shrunk from {from} to {tokens} in {runs}")
        }
        Shrinking::Partial => {
            format!("{who} fails on {what}, shrunk from {from} to {tokens} so far")
        }
        Shrinking::Sifted => format!(
            "{who} fails on {what}, the smallest failure seen (with a format it would shrink)"
        ),
        Shrinking::Impossible => format!("{who} fails on {what}"),
    }
}
