//! The tests that `harden` keeps for what they make the right programs do, and its guided search.

use serde_json::Value;

use crate::setting::named;
use crate::support::{Desk, fixture, has};

/// A problem with one plain example, whose only solution is this file of `fixtures/behaviours`.
fn fares(solution: &str) -> Desk {
    let desk = Desk::with(&[
        ("p/input.format", "distance: 0..1e6, bags: 0..900\n"),
        ("p/data/sample/1.in", "50000 20\n"),
        ("p/data/sample/1.ans", "50020\n"),
    ]);
    desk.write("p/problem.toml", format!("reference = \"{solution}\"\n"));
    desk.copy(program(solution), &format!("p/{solution}"));
    desk
}

fn program(name: &str) -> String {
    fixture(&format!("behaviours/{name}"))
}

fn harden(desk: &Desk, more: &[&str]) -> Value {
    let usual = ["harden", "-p", "p", "--seed", "1", "--no-mutants"];
    desk.json(&[&usual, more].concat(), 0)
}

fn added(report: &Value) -> &[Value] {
    report["added"].as_array().unwrap()
}

fn behaviours(test: &Value) -> &[Value] {
    test["behaviours"].as_array().unwrap()
}

#[test]
fn a_suite_rejects_mistakes_that_it_has_not_seen_and_says_why_each_test_is_kept() {
    if !has(&["c"]) {
        return;
    }
    let desk = fares("fare.c");
    let report = harden(&desk, &["--cases", "2500"]);
    for unseen in ["misses_the_limit.c", "no_discount.c"] {
        desk.run(&["test", "-p", "p", &program(unseen)], 1);
    }
    desk.run(&["test", "-p", "p", &program("fare.c")], 0);
    let mut all = added(&report).iter().flat_map(behaviours);
    let is_discount = |it: &Value| it["kind"] == "branch" && it["line"] == 10;
    assert!(
        all.any(|it| is_discount(it) && it["program"] == "fare.c"),
        "{report:#}"
    );
    for test in added(&report) {
        let has_reason = !behaviours(test).is_empty()
            || test["combinations"] != 0
            || test["records"][0].is_object();
        assert!(has_reason, "{test:#}");
    }
}

#[test]
fn branches_of_python_count_and_a_second_run_finds_no_room() {
    if !has(&["python"]) {
        return;
    }
    let desk = fares("fare.py");
    let flags = ["--cases", "300", "--behaviour-tests", "25"];
    let kept = |report: &Value| {
        let tests = added(report).iter().map(behaviours);
        Vec::from_iter(tests.filter_map(|it| Some(it.first()?["kind"].clone())))
    };
    let first = kept(&harden(&desk, &flags));
    assert!(
        first.len() <= 25 && first.contains(&"branch".into()),
        "{first:?}"
    );
    let second = kept(&harden(&desk, &flags));
    let is_essential = |kind: &Value| kind != "values" && kind != "extreme";
    assert!(second.iter().all(is_essential), "{second:?}");
}

#[test]
fn a_wrong_program_is_caught_by_its_own_comparison_only_with_guidance() {
    if !has(&["c"]) {
        return;
    }
    let (desk, needle) = (fares("fare.c"), program("needle.c"));
    let flags = [&needle, "--cases", "9000", "--no-climb"];
    for (more, state) in [(&["--no-guidance"][..], "survived"), (&[], "caught")] {
        let report = harden(&desk, &[&flags, more].concat());
        assert_eq!(named(&report["programs"], &needle)["state"], state);
    }
}

#[test]
fn an_inferred_format_gets_no_test_for_a_behaviour() {
    if !has(&["c"]) {
        return;
    }
    let desk = fares("fare.c");
    std::fs::remove_file(desk.path("p/input.format")).unwrap();
    let report = harden(&desk, &["--cases", "100"]);
    assert!(
        report["warnings"]
            .to_string()
            .contains("no-behaviour-tests")
    );
    let is_plain = |test: &Value| behaviours(test).is_empty() && test["combinations"] == 0;
    assert!(added(&report).iter().all(is_plain), "{report:#}");
}
