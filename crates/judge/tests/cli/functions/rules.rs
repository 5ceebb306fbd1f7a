//! `forbid`, and notebooks.

use serde_json::json;

use super::{assert_has, failure, problem};
use crate::support::{Desk, has};

fn sorting() -> Desk {
    Desk::with(&[
        ("p/1.in", "2 1\n"),
        ("p/1.ans", "1 2\n"),
        (
            "p/problem.toml",
            "forbid = [\"sorted\", \"qsort\"]\nsupplied = [\"given.py\"]\n",
        ),
        (
            "p/given.py",
            "def order(items):\n    return sorted(items)\n",
        ),
        ("p/reference.py", "print(*sorted(input().split()))\n"),
    ])
}

#[test]
fn only_the_submissions_own_use_is_an_offence() {
    let desk = sorting();
    let shown = failure(
        &desk,
        "a.py",
        "items = input().split()\nprint(*sorted(items))\n",
    );
    assert_has(&shown, &["CE", "a.py, line 2: `sorted` is forbidden"]);
    desk.write(
        "b.py",
        "from given import order\nsorted = order(input().split())  # sorted()\nprint(*sorted)\n",
    );
    desk.run(&["test", "b.py", "-p", "p"], 0);
    desk.run(&["test", "p/reference.py", "-p", "p"], 0);
    desk.run(&["test", "b.py", "-p", "p", "--forbid", "input"], 1);
}

#[test]
fn a_language_that_cannot_be_checked_is_named() {
    if has(&["rust"]) {
        let desk = sorting();
        desk.write("a.rs", "fn main() { println!(\"1 2\"); }");
        let report = desk.json(&["test", "a.rs", "-p", "p"], 0);
        assert_has(&report["warnings"].to_string(), &["forbid-unchecked"]);
    }
}

fn notebook(cells: &[&str]) -> String {
    let code = cells
        .iter()
        .map(|it| json!({"cell_type": "code", "source": it, "outputs": []}));
    let text = json!({"cell_type": "markdown", "source": "# Lab"});
    json!({"nbformat": 4, "cells": Vec::from_iter([text].into_iter().chain(code))}).to_string()
}

#[test]
fn a_notebook_is_a_program_whose_errors_name_the_cell() {
    let desk = sorting();
    desk.write(
        "a.ipynb",
        notebook(&[
            "!pip install x\na, b = input().split()",
            "%%time\nprint(b, a)",
        ]),
    );
    desk.run(&["test", "a.ipynb", "-p", "p"], 0);
    for (code, part) in [
        (
            "x = 1\nx / 0",
            "ZeroDivisionError: division by zero (a.ipynb, cell 3, line 2)",
        ),
        ("x = 1\nx = = 2", "\"a.ipynb\", cell 3, line 2"),
        (
            "x = []\nsorted(x)",
            "a.ipynb, cell 3, line 2: `sorted` is forbidden",
        ),
    ] {
        assert_has(
            &failure(&desk, "a.ipynb", &notebook(&["import os", code])),
            &[part],
        );
    }
    desk.write("a.ipynb", "{\"cells\": [");
    assert_has(
        &desk.run(&["test", "a.ipynb", "-p", "p"], 2).stderr,
        &["is not a Jupyter notebook"],
    );
}

#[test]
fn a_notebook_may_hold_a_function() {
    let desk = problem(&[("twice(2)", "4")]);
    let cells = [
        "def twice(x):\n    return x",
        "display(twice(1))",
        "def twice(x):\n    return 2 * x",
    ];
    desk.write("class/ann.ipynb", notebook(&cells));
    let report = desk.json(&["grade", "class", "-p", "p", "--out", "marks"], 0);
    assert_eq!(super::verdicts(&report), ["AC"]);
}
