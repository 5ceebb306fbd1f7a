//! Programs that are functions, forbidden names and notebooks.

mod jobs;
mod languages;
mod rules;
mod scripts;

use serde_json::Value;

use crate::support::Desk;

/// A problem `p` whose tests are these calls with their results.
fn problem(calls: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let mut names = Vec::new();
    for (index, (call, result)) in calls.iter().enumerate() {
        desk.write(&format!("p/{index:02}.in"), call);
        desk.write(&format!("p/{index:02}.ans"), result);
        let name = call.split('(').next().unwrap();
        names.extend((!names.contains(&name)).then_some(name));
    }
    desk.write(
        "p/problem.toml",
        format!("function = {names:?}\nlimits = {{ time = 20 }}\n"),
    );
    desk
}

/// Asserts that a source passes all these calls.
#[track_caller]
fn passes(name: &str, source: &str, calls: &[(&str, &str)]) {
    let desk = problem(calls);
    desk.write(name, source);
    desk.run(&["test", name, "-p", "p"], 0);
}

/// All that `judge test` shows of a source that fails.
#[track_caller]
fn failure(desk: &Desk, name: &str, source: &str) -> String {
    desk.write(name, source);
    desk.run(&["test", name, "-p", "p"], 1).stdout
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// The verdict of each student in a report of `grade`.
fn verdicts(report: &Value) -> Vec<&str> {
    let rows = report["submissions"].as_array().unwrap();
    rows.iter()
        .map(|row| row["verdict"].as_str().unwrap_or("none"))
        .collect()
}
