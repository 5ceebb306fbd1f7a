//! The checks of `verify`, as text and as JSON.

use judge_engine::runner::Isolation;
use judge_problem::Problem;
use judge_setting::verify::{Checked, Concern, Health, SlowestRun, Soundness};
use serde_json::{Value, json};

use super::style::{BAD, FAINT, GOOD, STRONG, WARY, paint};
use super::words::count;
use super::{block, inline, json};

/// How many concerns with one remedy are shown.
const SHOWN: usize = 8;
const INDENT: &str = "            ";

pub(crate) fn screen(
    problem: &str,
    checks: &[Checked],
    is_sound: bool,
    isolation: Isolation,
) -> String {
    let with = |health| {
        checks
            .iter()
            .filter(|check| check.health() == health)
            .count()
    };
    let state = match (with(Health::Undecided), is_sound, with(Health::Warning)) {
        (1.., ..) => paint(WARY, "undecided"),
        (0, false, _) => paint(BAD, "unsound"),
        (0, true, 0) => paint(GOOD, "sound"),
        (0, true, warnings) => format!(
            "{}, with {}",
            paint(GOOD, "sound"),
            count(warnings, "warning")
        ),
    };
    let mut lines = vec![format!(
        "{}: {state}. Sandbox: {isolation}.",
        paint(STRONG, inline(problem))
    )];
    for check in checks {
        let (style, word) = match check.health() {
            Health::Skipped => (FAINT, "skipped"),
            Health::Passed => (GOOD, "ok"),
            Health::Warning => (WARY, "warning"),
            Health::Failed => (BAD.bold(), "FAILED"),
            Health::Undecided => (WARY.bold(), "undecided"),
        };
        lines.push(format!(
            "  {} {}: {}",
            paint(style, format_args!("{word:<9}")),
            paint(STRONG, check.topic.name()),
            inline(&check.summary)
        ));
        let mut concerns: Vec<_> = check.concerns.iter().collect();
        concerns.sort_by_key(|concern| (std::cmp::Reverse(concern.health), concern.remedy));
        for alike in concerns.chunk_by(|one, next| one.remedy == next.remedy) {
            let messages = alike.iter().take(SHOWN).map(|concern| {
                block(concern.message.trim_end()).replace('\n', &format!("\n{INDENT}  "))
            });
            lines.extend(messages.map(|message| format!("{INDENT}- {message}")));
            lines.extend(
                (alike.len() > SHOWN)
                    .then(|| format!("{INDENT}- and {} more", alike.len() - SHOWN)),
            );
            lines.push(format!(
                "{INDENT}{} {}",
                paint(WARY, "Remedy:"),
                alike[0].remedy
            ));
        }
    }
    lines.join("\n")
}

pub(crate) fn to_json(problem: &Problem, soundness: &Soundness) -> Value {
    let concern = |concern: &Concern| json!({ "status": concern.health, "message": concern.message, "remedy": concern.remedy });
    let checks = soundness.checks.iter().map(|check| {
        json!({
            "name": check.topic.name(),
            "status": check.health(),
            "summary": check.summary,
            "concerns": check.concerns.iter().map(concern).collect::<Vec<_>>(),
        })
    });
    let submissions = soundness.submissions.iter().map(|held| {
        let (own, set) = (&held.submission, &soundness.set);
        json::merged(
            json!({ "name": own.name, "expected": own.expectation.to_string() }),
            json::submission(&own.source.path, &problem.name, set, &held.outcome),
        )
    });
    let slowest_run = |slowest_run: &SlowestRun| {
        json!({
            "name": slowest_run.name,
            "cpu_ms": slowest_run.cpu.as_millis(),
            "stopped": slowest_run.stopped,
            "limit_ms": slowest_run.limit.as_millis(),
        })
    };
    let timing = &soundness.timing;
    json!({
        "checks": checks.collect::<Vec<_>>(),
        "time_limit": {
            "seconds": problem.limits().cpu.as_secs_f64(),
            "suggested_seconds": timing.suggested.map(|limit| limit.as_secs_f64()),
            "slowest_accepted": timing.slowest_accepted.as_ref().map(slowest_run),
            "fastest_too_slow": timing.fastest_too_slow.as_ref().map(slowest_run),
        },
        "submissions": submissions.collect::<Vec<_>>(),
    })
}
