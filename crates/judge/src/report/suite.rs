//! What `gen` made, as text and as JSON.

use judge_engine::jobs::suite::{Generated, GeneratedGroup};
use judge_engine::runner::Isolation;
use serde_json::{Value, json};

use super::inline;
use super::style::{GOOD, paint};
use super::words::count;

pub(crate) fn line(problem: &str, suite: &Generated, isolation: Isolation) -> String {
    let tests: usize = suite.groups.iter().map(|group| group.tests).sum();
    let discarded: u64 = suite.groups.iter().map(|group| group.discarded).sum();
    let mut facts = vec![format!(
        "{} in {} from seed {}",
        count(tests, "test"),
        count(suite.groups.len(), "group"),
        suite.seed
    )];
    if discarded > 0 {
        let draws = discarded + tests as u64;
        facts.push(format!(
            "the validator discarded {discarded} of {draws} draws"
        ));
    }
    facts.push(format!("{} checked", count(suite.kept, "kept test")));
    if suite.submissions > 0 {
        let agreeing = count(suite.submissions, "accepted submission");
        facts.push(format!("{agreeing} in agreement"));
    }
    let state = if suite.changed {
        "written"
    } else {
        "unchanged"
    };
    format!(
        "{}: {}; {}. Sandbox: {isolation}.",
        inline(problem),
        paint(GOOD, state),
        facts.join("; ")
    )
}

pub(crate) fn to_json(suite: &Generated) -> Value {
    let group = |group: &GeneratedGroup| {
        json!({
            "name": group.name,
            "tests": group.tests,
            "discarded": group.discarded,
        })
    };
    json!({
        "seed": suite.seed,
        "changed": suite.changed,
        "groups": suite.groups.iter().map(group).collect::<Vec<_>>(),
    })
}
