//! A small problem for the tests of `verify`, `harden` and `compare`: the sum of the positive numbers.

use serde_json::Value;

use crate::support::{Desk, fixture, has, repository};

/// The problem in the folder `p`, with one example and the programs named, which are fixtures.
pub(crate) fn problem(manifest: &str, submissions: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            &format!("version = 1\nreference = \"sum.c\"\n{manifest}"),
        ),
        ("p/input.format", "n: 1..50\na[n]: -1e9..1e9\n"),
        ("p/data/sample/1.in", "3\n1 2 3\n"),
        ("p/data/sample/1.ans", "6\n"),
    ]);
    desk.copy(program("sum.c"), "p/sum.c");
    for (folder, name) in submissions {
        desk.copy(program(name), &format!("p/submissions/{folder}/{name}"));
    }
    desk
}

pub(crate) fn program(name: &str) -> String {
    fixture(&format!("setting/{name}"))
}

/// The entry of a JSON list that has this `name`.
#[track_caller]
pub(crate) fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let entry = list
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["name"] == name);
    entry.unwrap_or_else(|| panic!("no `{name}` in {list:#}"))
}

#[test]
fn the_walk_in_the_docs_ends_with_a_verified_suite() {
    if !has(&["c", "python"]) {
        return;
    }
    let page = std::fs::read_to_string(repository().join("docs/setting.md")).unwrap();
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    Desk::new()
        .shell(&blocks.collect::<String>(), 0)
        .says("stretch: sound")
        .says("up to date");
}
