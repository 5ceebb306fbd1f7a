//! The values and the kinds of source that each language's caller takes.

use super::{assert_has, failure, passes, problem};
use crate::support::{fixture, has};

/// What every language can do.
const COMMON: [(&str, &str); 8] = [
    ("rank([1, 3, 3, 8], 4)", "3"),
    ("rank([], 4)", "0"),
    ("shout('a \"é\"\\n')", r#""a \"é\"\n!""#),
    ("is_even(4000000000)", "true"),
    ("half(5)", "2.5"),
    (
        "transpose([[1, 2], [3, 4], [5, 6]])",
        "[[1, 3, 5], [2, 4, 6]]",
    ),
    ("reverse([1, 2, 3])", "[3, 2, 1]"),
    ("reverse([1])", "[1]"),
];

fn passes_all(name: &str, own: &[(&str, &str)]) {
    let source = std::fs::read_to_string(fixture(&format!("functions/{name}"))).unwrap();
    passes(
        &format!("my lab-1 {name}"),
        &source,
        &[&COMMON[..], own].concat(),
    );
}

#[test]
fn python() {
    let huge = format!("same({})", "7".repeat(5000));
    passes_all(
        "all.py",
        &[
            (
                "same({'a': (1, None), (2,): {3.5}})",
                "{(2,): {3.5}, 'a': (1, None)}",
            ),
            (&huge, &huge[5..huge.len() - 1]),
            ("tally('aba')", "{'a': 2, 'b': 1}"),
        ],
    );
}

#[test]
fn javascript() {
    if has(&["node"]) {
        passes_all(
            "all.js",
            &[
                (
                    "same([123456789012345678901, null, {1: 'x'}])",
                    "(123456789012345678901, None, {1: 'x'})",
                ),
                ("tally('aba')", "{'a': 2, 'b': 1}"),
            ],
        );
        passes(
            "a.js",
            "export const twice = async (x) => 2 * x;",
            &[("twice(2)", "4")],
        );
    }
}

#[test]
fn java() {
    if has(&["java"]) {
        passes_all(
            "All.java",
            &[
                ("next(123456789012345678901)", "123456789012345678902"),
                ("tally(['a', 'b', 'a'])", "{'a': 2, 'b': 1}"),
            ],
        );
        passes(
            "a.java",
            "public int twice(int x) { return 2 * x; }",
            &[("twice(2)", "4")],
        );
    }
}

#[test]
fn c() {
    passes_all(
        "all.c",
        &[
            ("evens([1, 2, 4])", "[2, 4]"),
            ("squares(3)", "[0, 1, 4]"),
            ("extremes([3, -1, 2])", "(-1, 3)"),
            ("trace([[1, 2], [3, 4]])", "5"),
            ("longest(['a', 'abc', 'ab'])", "'abc'"),
            ("swap(1, 2)", "(2, 1)"),
            ("upper('ab')", "'AB'"),
            ("rank([1, 3, 3, 8], 9, 2)", "2"),
        ],
    );
}

#[test]
fn cpp() {
    passes_all(
        "all.cpp",
        &[
            ("tally(['a', 'b', 'a'])", "{'a': 2, 'b': 1}"),
            (
                "unique_pairs([(2, 'x'), (1, 'y'), (2, 'x')])",
                "{(1, 'y'), (2, 'x')}",
            ),
        ],
    );
}

#[test]
fn a_source_with_some_of_its_headers_gets_the_rest() {
    let source = "#include <stdio.h>\nbool odd(int x) { return x % 2; }";
    passes("a.c", source, &[("odd(3)", "True")]);
}

#[test]
fn each_mistake_gets_a_plain_sentence() {
    let desk = problem(&[("rank([3], 3000000000)", "1")]);
    for (name, source, parts) in [
        (
            "a.py",
            "def Rank(a, x):\n    return 1",
            ["CE", "no function named `rank`; the source defines `Rank`"],
        ),
        (
            "b.py",
            "def rank(a):\n    return 1",
            [
                "RE",
                "2 arguments (a list, an integer), but it is defined as `rank(a)`",
            ],
        ),
        (
            "c.py",
            "def rank(a, x):\n    print(1)",
            ["returned `None`, expected `1`", "prints its answer"],
        ),
        (
            "d.py",
            "def rank(a, x):\n    print(1)\n    exit()",
            ["RE", "exited before `rank` returned"],
        ),
        (
            "e.py",
            "def rank(a, x):\n    return a[1]",
            ["`rank([3], 3000000000)`: IndexError", "e.py, line 2"],
        ),
        (
            "f.py",
            "def rank(a, x):\n    return '1'",
            ["returned `\"1\"`", "it is a string, not an integer"],
        ),
        (
            "g.c",
            "int rank(int *a, int n, int x) { return 1; }",
            ["RE", "`int x` of `rank` cannot hold this integer"],
        ),
        (
            "h.c",
            "void rank(int *a, int n, long x) { puts(\"1\"); }",
            ["WA", "prints its answer"],
        ),
    ] {
        let shown = failure(&desk, name, source);
        assert_has(&shown, &parts);
        assert!(!shown.contains("judge_"), "{shown}");
    }
}

#[test]
fn a_function_that_only_prints_earns_nothing_for_an_unchanged_argument() {
    let desk = problem(&[("order([1, 2])", "[1, 2]")]);
    for source in [
        "def order(a):\n    print(sorted(a))",
        "def order(a):\n    return a.sort()",
    ] {
        assert_has(&failure(&desk, "a.py", source), &["returned `None`"]);
    }
    let shown = failure(&desk, "a.py", "def order(a):\n    a.reverse()");
    assert_has(
        &shown,
        &["`order([1, 2])` left its argument as `[2, 1]`, expected `[1, 2]`"],
    );
}

#[test]
fn decimals_take_the_problems_tolerance() {
    let desk = problem(&[("add(0.1, 0.2)", "[0.3]")]);
    assert_has(
        &failure(&desk, "a.py", "def add(a, b):\n    return [a + b]"),
        &["0.30000000000000004"],
    );
    desk.run(&["test", "a.py", "-p", "p", "--tolerance", "1e-9"], 0);
}
