//! The tests, points and files of Polygon packages.

use serde_json::json;

use super::{desk, edit, judge};
use crate::support::has;

#[test]
fn polygon_makes_its_missing_tests_and_scores_by_its_policies() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    let near = judge(&desk, "solutions/near.c", 1);
    assert_eq!(
        (&near["score"], &near["failure"]["input"]),
        (&json!(80.0), &json!("43\n"))
    );
    assert_eq!(judge(&desk, "solutions/seven.c", 1)["score"], 0.0);
    edit(
        &desk,
        "p/problem.xml",
        "<judging ",
        "<judging treat-points-from-checker-as-percent=\"true\" ",
    );
    assert_eq!(judge(&desk, "solutions/near.c", 1)["score"], 73.0);
}

#[test]
fn a_problem_may_read_and_write_named_files() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    edit(
        &desk,
        "p/problem.xml",
        r#"input-file="" output-file="""#,
        r#"input-file="in.txt" output-file="out.txt""#,
    );
    let reopened = r#"int n; freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout);"#;
    edit(&desk, "p/solutions/main.c", "int n;", reopened);
    assert_eq!(judge(&desk, "solutions/main.c", 0)["score"], 100.0);
    assert!(
        judge(&desk, "solutions/near.c", 1)["hint"]
            .as_str()
            .unwrap()
            .contains("out.txt")
    );
}

#[test]
fn an_answer_that_goes_missing_later_is_made_too() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    // An input of its own, so that no other test has filled the cache for it.
    desk.write("p/tests/01", "9\n");
    desk.write("p/tests/01.a", "81\n");
    judge(&desk, "solutions/main.c", 0);
    std::fs::remove_file(desk.path("p/tests/01.a")).unwrap();
    judge(&desk, "solutions/main.c", 0);
}
