//! Signatures, effects and trials, and notebooks.

use judge_analysis::Dialect::{self, C, Cpp, Java, JavaScript, Python};
use judge_analysis::forbid::{File, offences};
use judge_analysis::function::{Definitions, Function, StatementKind};
use judge_analysis::notebook::Notebook;
use proptest::prelude::*;
use serde_json::json;

fn read(dialect: Dialect, text: &str) -> Definitions {
    Definitions::of(dialect, text, &["f".into()])
}

fn function(dialect: Dialect, text: &str) -> Function {
    let found = read(dialect, text)
        .functions
        .into_iter()
        .find(|it| it.name == "f");
    found.unwrap_or_else(|| panic!("no f in {text}"))
}

#[test]
fn a_function_is_found_however_it_is_defined() {
    for (dialect, text, owners) in [
        (Python, "def f(a, x=1): pass", ""),
        (Python, "f = lambda a, x: 0", ""),
        (
            Python,
            "class Solution:\n def f(self, a: List[int], x: int = 0): pass",
            "Solution",
        ),
        (Python, "class A:\n @staticmethod\n def f(a, x): pass", "A"),
        (C, "static long **f(int a[], const char *x) {}", ""),
        (
            Cpp,
            "namespace n { struct S { V &f(V &a, int x = 0) const {} }; }",
            "n S",
        ),
        (Cpp, "int Solution::f(V a, int x) {}", "Solution"),
        (Cpp, "auto f = [](V a, int x) { return 0; };", ""),
        (
            Java,
            "class A { static class B { int f(int[] a, int... x) {} } }",
            "A B",
        ),
        (Java, "public int f(final int a[], int x) { return 0; }", ""),
        (JavaScript, "var f = function(a, x) {};", ""),
        (JavaScript, "export const f = (a, x = 1) => 0;", ""),
        (JavaScript, "module.exports = { f(a, x) {} };", ""),
        (JavaScript, "exports.f = (a, x) => 0;", ""),
        (
            JavaScript,
            "Solution.prototype.f = function(a, x) {};",
            "Solution",
        ),
    ] {
        let function = function(dialect, text);
        let names = Vec::from_iter(function.parameters.iter().map(|it| it.name.as_str()));
        assert_eq!(
            (names, function.owners.join(" ")),
            (vec!["a", "x"], owners.into()),
            "{text}"
        );
    }
}

#[test]
fn native_types_are_taken_apart() {
    let text = "typedef int Row[9]; struct P { int x; };\n\
                char **f(const int *a, long b[][N], Row *c, string d, struct P *e, int (*g)[3]) {}";
    let function = function(C, text);
    let types = function.parameters.iter().map(|it| &it.native);
    let shown = Vec::from_iter(types.chain([&function.result]).map(|it| {
        let levels = it
            .levels
            .iter()
            .map(|bound| format!("[{}]", bound.as_deref().unwrap_or("")));
        format!(
            "{}{}{}",
            it.base,
            String::from_iter(levels),
            if it.is_opaque { "?" } else { "" }
        )
    }));
    assert_eq!(
        shown.join(" "),
        "int[] long[][N] int[][9] char[] struct P[]? int[][3] char[][]"
    );
}

#[test]
fn only_a_function_that_may_change_its_argument_works_in_place() {
    for (dialect, text, is_in_place) in [
        (Python, "def f(a):\n a.sort()\n print(a)", true),
        (Python, "def f(a):\n a[0], a[1] = a[1], a[0]\n return", true),
        (Python, "def f(a):\n a[:] = sorted(a)", true),
        (Python, "def f(a):\n a += [1]", true),
        (
            Python,
            "def f(a):\n for i, row in enumerate(a):\n  row.reverse()",
            true,
        ),
        (
            Python,
            "def f(a):\n return g(a)\ndef g(a):\n del a[0]",
            true,
        ),
        (
            Python,
            "def f(a):\n def g():\n  a.pop()\n  return 1\n g()",
            true,
        ),
        (Python, "def f(a):\n return a.sort()", false),
        (Python, "def f(a):\n a = sorted(a)", false),
        (
            Python,
            "def f(a):\n b = []\n for x in a:\n  b.append(x)\n print(b, len(a))",
            false,
        ),
        (Python, "def f(a):\n pass", false),
        (C, "void f(int *a) { int *p = a + 1; *p++ = 0; }", true),
        (C, "void f(int *a) { swap(&a[0], &a[1]); }", true),
        (C, "void f(int *a) { printf(\"%d\", a[0]); }", false),
        (Cpp, "void f(V &a) { for (int &x : a) x *= 2; }", true),
        (Cpp, "void f(V &a) { a = V(); }", true),
        (Cpp, "void f(V &a) { sort(a.begin(), a.end()); }", true),
        (Cpp, "void f(V a) { a[0] = 1; }", false),
        (
            Java,
            "class A { void f(int[] a) { Arrays.sort(a); } }",
            true,
        ),
        (
            Java,
            "class A { void f(List<Integer> a) { a.add(1); } }",
            true,
        ),
        (
            Java,
            "class A { void f(int[] a) { System.out.println(Arrays.toString(a)); } }",
            false,
        ),
        (
            JavaScript,
            "function f(a) { [a[0], a[1]] = [a[1], a[0]]; }",
            true,
        ),
        (
            JavaScript,
            "function f(a) { console.log(a.length); }",
            false,
        ),
    ] {
        let function = function(dialect, text);
        let found = function.returns_nothing && function.parameters[0].may_change;
        assert_eq!(found, is_in_place, "{text}");
    }
}

fn trials(dialect: Dialect, text: &str) -> Vec<&str> {
    let statements = read(dialect, text).statements.into_iter();
    let trials = statements.filter(|it| it.kind == StatementKind::Trial);
    trials.map(|it| &text[it.range]).collect()
}

#[test]
fn trials_are_told_from_what_a_function_needs() {
    let python = "import sys\nsys.setrecursionlimit(9999)\ntable = []\n\
        def fill():\n table.append(1)\ndef f(a):\n return table[a]\ndef main():\n print(f(0))\n\
        fill()\nf = cache(f)\na = 3\nprint(f(a))\nn = int(input())\nmain()\nsys.exit()\n";
    let expected = ["print(f(a))", "n = int(input())", "main()", "sys.exit()"];
    assert_eq!(trials(Python, python), expected);
    let node = "'use strict';\nconst N = 3;\nconst f = (a) => a * N;\nconst main = () => f(1);\n\
        const text = require('fs').readFileSync(0);\nmain();\nmodule.exports = { f };";
    let expected = ["const text = require('fs').readFileSync(0);", "main();"];
    assert_eq!(trials(JavaScript, node), expected);
}

#[test]
fn only_free_names_that_are_run_are_imported() {
    let text = "def f(a: List[int], count):\n return Counter(a), math.inf, count, a.product";
    let expected: [&[&str]; 2] = [&["collections", "Counter"], &["math"]];
    assert_eq!(read(Python, text).implied_imports, expected);
}

fn notebook(cells: &[&str]) -> Notebook {
    let code = cells
        .iter()
        .map(|it| json!({"cell_type": "code", "source": it}));
    let mut cells = vec![json!({"cell_type": "markdown", "source": ["# Title"]})];
    cells.extend(code);
    Notebook::parse(&json!({ "cells": cells }).to_string()).unwrap()
}

#[test]
fn a_notebook_is_its_python() {
    let read = notebook(&[
        "%matplotlib inline\n!pip install \\\n  x\nif x:\n  %time y = 1\nlen?\nz = !ls",
        "%%bash\necho",
        "%%time\nx = (7\n% 3)\ns = '''\n!kept\n'''  # why?",
        "  a = 1\n  b = 2",
    ]);
    let expected = "pass\npass\n\nif x:\n  y = 1\npass\nz = []\n\n\n\
                    pass\nx = (7\n% 3)\ns = '''\n!kept\n'''  # why?\n\na = 1\nb = 2\n";
    assert_eq!(read.source, expected);
    assert_eq!(read.cells.place(11).unwrap(), "cell 4, line 2");
    let other = json!({"cells": [], "metadata": {"kernelspec": {"language": "R"}}});
    assert!(
        Notebook::parse(&other.to_string())
            .unwrap_err()
            .contains("in R")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: std::env::var("JUDGE_FUZZ_SOURCES").map_or(100, |count| count.parse().unwrap()),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_can_be_read(
        text in r#"(def |class |import |#define |void |return |f|a|é|::|=>|'''|[\[\](){}.,;:=*&%!?"\\\n ]){0,30}"#,
    ) {
        for dialect in [C, Cpp, Java, JavaScript, Python] {
            for statement in read(dialect, &text).statements {
                prop_assert!(text.get(statement.range).is_some());
            }
            for offence in offences(dialect, &[File { stem: "a", text: &text }], &["f".into(), "".into()]) {
                prop_assert!(offence.line <= text.split('\n').count());
            }
        }
        let lines = notebook(&[&text]).source.matches('\n').count();
        prop_assert!(lines == 0 || lines == text.lines().count());
    }
}
