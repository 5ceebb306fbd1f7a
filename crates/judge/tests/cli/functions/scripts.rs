//! The top level of a script, answers in `problem.toml`, and supplied files of checks.

use super::{assert_has, failure, passes, problem};
use crate::support::{Desk, has};

#[test]
fn a_trial_that_only_reads_what_the_function_uses_is_not_run() {
    for source in [
        "seen = []\ndef f(x):\n    seen.append(x)\n    return len(seen)\ndef main():\n    print(f(3), seen)\nmain()",
        "def f(x):\n    return x\nf = f(5)\nprint(f)",
    ] {
        passes("a.py", source, &[("f(1)", "1")]);
    }
    if has(&["node"]) {
        let source = "const M = 7;\nconst f = (x) => x % M;\nfunction main() { console.log(f(M)); process.exit(0); }\nmain();";
        passes("a.js", source, &[("f(9)", "2")]);
    }
}

#[test]
fn a_statement_that_prepares_for_the_function_is_run() {
    for rest in [
        "for i in range(2):\n    t.append(f(0) + 1)",
        "def fill():\n    global t\n    t = [1, 2]\ndef main():\n    fill()\n    print(f(input()))\nmain()",
        "def fill(into):\n    into += [1, 2]\ndef main():\n    fill(t)\n    input()\nmain()",
        "f = (lambda g: lambda x: g(x) + 2)(f)",
    ] {
        let source = format!("t = []\ndef f(x):\n    return len(t)\n{rest}");
        passes("a.py", &source, &[("f(0)", "2")]);
    }
}

#[test]
fn a_method_of_solution_comes_before_a_helper_of_its_name() {
    let source = "def f(a, at):\n    return {a[at]: 0}.keys()\nclass Solution:\n    def f(self, a):\n        return f(a, 0)";
    passes("a.py", source, &[("f([4])", "{4}")]);
}

#[test]
fn a_function_that_changes_its_argument_and_prints_is_told_to_return() {
    let desk = problem(&[("median([2, 1, 3])", "2")]);
    let source = "def median(a):\n    a.sort()\n    print(a[1])";
    assert_has(&failure(&desk, "a.py", source), &["must return it"]);
}

#[test]
fn an_output_that_is_no_literal_is_exactly_that_string() {
    let desk = Desk::new();
    let test = |text| format!("[[tests]]\ncall = 'f(\"{text}\")'\noutput = \"{text}\"\n");
    let tests = ["", " a ", "a\\n", "(()", "<b>"].map(test);
    desk.write("p/problem.toml", tests.concat());
    desk.write("a.py", "def f(s):\n    return s");
    desk.run(&["test", "a.py", "-p", "p"], 0);
    let shown = failure(&desk, "b.py", "def f(s):\n    return s.strip()");
    assert_has(&shown, &["expected `\" a \"`"]);
}

/// A problem with one supplied file, whose test expects no output.
fn supplying(name: &str, checks: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/1.in", "");
    desk.write("p/1.ans", "");
    desk.write(&format!("p/{name}"), checks);
    desk.write("p/problem.toml", format!("supplied = [{name:?}]\n"));
    desk
}

#[test]
fn checks_that_are_never_called_pass_nobody() {
    let checks = "from lab import f\ndef check():\n    assert f(1) == 2\n";
    let desk = supplying("checks.py", checks);
    for name in ["lab.py", "other.py"] {
        let shown = failure(&desk, name, "def f(x):\n    return 0\n");
        assert_has(&shown, &["checks.py did not run"]);
    }
}

#[test]
fn a_test_with_no_output_suits_the_report_of_node_test() {
    if has(&["node"]) {
        let checks = "'use strict';\nconst test = require('node:test');\nconst assert = require('assert');\n\
            const { f } = require('./lab');\ntest('f', () => assert.equal(f(1), 2));\n";
        let manifest = "supplied = [\"checks.js\"]\nlimits = { time = 20 }\n[[tests]]\nexit = 0\n";
        let desk = Desk::with(&[("p/checks.js", checks), ("p/problem.toml", manifest)]);
        desk.write("lab.js", "exports.f = (x) => x + 1;");
        desk.run(&["test", "lab.js", "-p", "p"], 0);
        assert_has(&failure(&desk, "lab.js", "exports.f = (x) => x;"), &["WA"]);
    }
}
