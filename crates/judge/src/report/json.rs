//! The JSON shapes that several commands share. They are a public contract: keys are only added.

use std::path::Path;
use std::time::Duration;

use judge_engine::exec::{Excerpt, Failure};
use judge_engine::judging::Outcome;
use judge_engine::runner::Usage;
use judge_problem::TestSet;
use serde_json::{Value, json};

/// The version of the keys that every document has.
pub(super) const SCHEMA: u32 = 1;

/// A document as text. The control codes that JSON allows raw are escaped too, for a terminal's sake.
pub(crate) fn to_text(document: &Value) -> String {
    without_control_codes(&format!("{document:#}\n"))
}

pub(super) fn without_control_codes(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        match letter {
            '\u{7f}'..='\u{9f}' => text.push_str(&format!("\\u{:04x}", u32::from(letter))),
            _ => text.push(letter),
        }
    }
    text
}

/// The keys of `object`, and then those of `more`.
pub(crate) fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(keys), Value::Object(more)) = (&mut object, more) {
        keys.extend(more);
    }
    object
}

pub(crate) fn path(path: &Path) -> Value {
    path.to_string_lossy().into()
}

pub(crate) fn text(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes).into()
}

/// `cpu_ms`, `wall_ms` and `memory_kib`, which are null for a run that did not take place.
pub(crate) fn usage(usage: Option<Usage>) -> Value {
    let millis = |time: Duration| (time.as_secs_f64() * 1e3).round() as u64;
    json!({
        "cpu_ms": usage.map(|usage| millis(usage.cpu)),
        "wall_ms": usage.map(|usage| millis(usage.wall)),
        "memory_kib": usage.map(|usage| usage.memory.get() / 1024),
    })
}

pub(crate) fn failure(failure: &Failure) -> Value {
    let excerpt = |excerpt: &Excerpt| text(&excerpt.bytes);
    json!({
        "verdict": failure.verdict,
        "input": excerpt(&failure.input),
        "expected": failure.expected.as_ref().map_or_else(|| "".into(), excerpt),
        "actual": excerpt(&failure.actual),
        "truncated": failure.is_cut(),
        "file": failure.file.as_deref().map(path),
        "answered": failure.expected.is_some(),
        "reason": failure.reason,
        "hint": failure.hint,
    "args": failure.given.args,
    "files": failure.given.files,
    "compared": failure.compared,
        "stderr": excerpt(&failure.stderr),
        "transcript": failure.transcript.as_ref().map(excerpt),
    })
}

/// One entry of `submissions`.
pub(crate) fn submission(file: &Path, problem: &str, set: &TestSet, outcome: &Outcome) -> Value {
    let judged = match outcome {
        Outcome::Judged(judged) => Some(judged),
        _ => None,
    };
    let tests = set.tests.iter().enumerate().map(|(index, test)| {
        let result = judged.and_then(|judged| judged.tests[index].as_ref());
        let reason = result
            .map(|result| &result.reason)
            .filter(|reason| !reason.is_empty());
        let named = json!({
            "name": test.name,
            "verdict": result.map(|result| result.verdict),
            "reason": reason,
        });
        merged(named, usage(result.map(|result| result.usage)))
    });
    let groups = judged
        .filter(|judged| judged.score.is_some())
        .into_iter()
        .flat_map(|judged| &judged.groups);
    let groups = groups.zip(&set.groups).map(|(earned, group)| {
        json!({ "name": group.name, "score": earned.points, "max_score": group.points })
    });
    let first = outcome.first_failure();
    let (score, reason, hint) = match outcome {
        Outcome::Judged(judged) => {
            let first = first.map(|(_, first)| first);
            (
                judged.score,
                first.map(|it| it.reason.clone()),
                first.and_then(|it| it.hint.clone()),
            )
        }
        Outcome::Unbuilt(error) => (
            (!set.groups.is_empty()).then_some(0.0),
            Some(error.message.clone()),
            error.hint.clone(),
        ),
        Outcome::Undecided(error) => (None, Some(error.to_string()), None),
    };
    json!({
        "path": path(file),
        "problem": problem,
        "language": outcome.language(),
        "verdict": outcome.verdict(),
        "score": score,
        "max_score": set.max_score(),
        "reason": reason,
        "hint": hint,
        "groups": groups.collect::<Vec<_>>(),
        "tests": tests.collect::<Vec<_>>(),
        "failure": first.map(|(index, first)| merged(json!({
            "test": set.tests[index].name,
        }), failure(first))),
    })
}
