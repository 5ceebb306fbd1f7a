//! Tests that are more than an input and an answer.

mod listed;
mod prompts;
mod wording;

use serde_json::Value;

use crate::support::Desk;

/// A problem `p` with this `problem.toml`, and time enough for a busy machine.
fn problem(manifest: &str) -> Desk {
    Desk::with(&[(
        "p/problem.toml",
        &format!("limits = {{ time = 20 }}\n{manifest}"),
    )])
}

/// The verdict of `judge test` on this source.
#[track_caller]
fn verdict(desk: &Desk, name: &str, source: &str) -> String {
    desk.write(name, source);
    let output = desk
        .command(&["test", name, "-p", "p", "--json"])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let verdict = report["submissions"][0]["verdict"].as_str();
    verdict.unwrap_or_else(|| panic!("{report}")).to_owned()
}

fn warning_kinds(report: &Value) -> Vec<&str> {
    let warnings = report["warnings"].as_array().unwrap();
    warnings
        .iter()
        .map(|it| it["kind"].as_str().unwrap())
        .collect()
}
