//! A clean stress test says which lines never ran, and finds undefined behaviour.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::clean_runs::warning;
use crate::support::{Desk, Ran, fixture, has, signal, wait_until};

/// It has 84 inputs, so a search can try them all, and then waits for the builds.
const FORMAT: &str = "n: 1..3; a[n]: 0..3";

fn stress(desk: &Desk, solution: &str, more: &[&str]) -> Value {
    let reference = fixture("inspection/sum.c");
    let inputs = ["--format", FORMAT, "--exhaustive", "--budget", "60"];
    let args = ["stress", solution, "--reference", &reference, "-j", "1"];
    desk.json(&[&args[..], &inputs, more].concat(), 0)
}

/// A program that adds up its input. `step` is on line 8.
fn adding(top: &str, locals: &str, step: &str) -> String {
    format!(
        "#include <stdio.h>\n{top}\nint main(void) {{\n  int n, x, sum = 0; {locals}\n  \
        scanf(\"%d\", &n);\n  for (int i = 0; i < n; i++) {{\n    scanf(\"%d\", &x);\n    {step}\n  }}\n  \
        printf(\"%d\\n\", sum);\n}}\n"
    )
}

/// A source with this name whose plain build is that of `rest`, and whose other builds never end.
fn with_endless_variants(name: &str, rest: &str) -> String {
    format!(
        "#if defined __OPTIMIZE__ && !defined __SANITIZE_ADDRESS__\n{rest}\
        #elif __INCLUDE_LEVEL__ < 60\n#include {name:?}\n#include {name:?}\n#endif\n"
    )
}

/// Asserts the line, the kind and the shrunk input of the warning about a source.
fn assert_found(name: &str, source: &str, (line, kind, input): (u64, &str, &str)) {
    let report = stress(&Desk::with(&[(name, source)]), name, &[]);
    let found = warning(&report, "undefined-behaviour").unwrap_or_else(|| panic!("{report}"));
    assert_eq!(
        (&found["line"], &found["input"]),
        (&json!(line), &json!(input)),
        "{found}"
    );
    assert!(found["message"].as_str().unwrap().contains(kind), "{found}");
    assert_eq!(report["ub_check"]["found"], true);
}

#[test]
fn exactly_the_statements_that_no_case_ran_are_listed() {
    if !has(&["c", "cpp", "python"]) {
        return;
    }
    for name in ["lines.c", "lines.cpp", "lines.py"] {
        let path = fixture(&format!("inspection/{name}"));
        let text = fs::read_to_string(&path).unwrap();
        let marked = (1..)
            .zip(text.lines())
            .filter(|(_, it)| it.contains("unreached"));
        let report = stress(&Desk::new(), &path, &["--no-ub-check"]);
        let expected = Vec::from_iter(marked.map(|(line, _)| line));
        assert_eq!(report["unreached_lines"], json!(expected), "{name}");
        assert_eq!(report["ub_check"], Value::Null);
    }
}

#[test]
fn each_file_of_a_folder_has_its_own_lines() {
    if !has(&["c", "python"]) {
        return;
    }
    let main = "from part import total\ninput()\nprint(total(map(int, input().split())))\n";
    let part =
        "def total(values):\n    if values is None:\n        return 0\n    return sum(values)\n";
    let desk = Desk::with(&[("a/main.py", main), ("a/part.py", part)]);
    let report = stress(&desk, "a", &[]);
    assert_eq!(report["unreached_lines"], json!([]));
    assert_eq!(
        report["unreached_files"],
        json!({"main.py": [], "part.py": [3]})
    );
}

#[test]
fn a_function_has_its_lines_and_its_trials_stay_unrun() {
    if !has(&["c", "python"]) {
        return;
    }
    let python =
        "def half(n):\n    if n > 50:\n        return -1\n    return n // 2\n\nprint(half(99))\n";
    let c = "int half(int n) {\n  if (n > 50)\n    return -1;\n  return n / 2;\n}\n";
    let desk = Desk::with(&[
        ("p/problem.toml", "function = \"half\"\n"),
        ("right.py", "def half(n):\n    return n >> 1\n"),
        ("half.py", python),
        ("half.c", c),
    ]);
    for name in ["half.py", "half.c"] {
        let line = format!(
            "stress {name} -p ./p --reference right.py --budget 60 --no-ub-check --exhaustive --format n:0..9"
        );
        let report = desk.json(&Vec::from_iter(line.split(' ')), 0);
        assert_eq!(report["unreached_lines"], json!([3]), "{name}");
    }
}

#[test]
fn lines_are_not_measured_in_other_languages_or_after_a_failure() {
    if !has(&["c", "node"]) {
        return;
    }
    let node = "const [, ...a] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/);\nconsole.log(a.reduce((s, x) => s + +x, 0));\n";
    let desk = Desk::with(&[("sum.js", node), ("one.c", &adding("", "", "sum = 1;"))]);
    let reference = fixture("inspection/sum.c");
    for (name, code) in [("sum.js", 0), ("one.c", 1)] {
        let args = [
            "stress",
            name,
            "--reference",
            &reference,
            "--format",
            FORMAT,
            "--cases=5",
            "--seed=1",
        ];
        let report = desk.json(&args, code);
        assert_eq!(report.get("unreached_lines"), Some(&Value::Null), "{name}");
    }
}

#[test]
fn an_index_past_an_array_and_an_overflow_are_warnings_with_a_line_and_a_shrunk_input() {
    if !has(&["c"]) {
        return;
    }
    let rows = adding("volatile int a[2][2];", "", "a[0][i] = x; sum += a[0][i];");
    assert_found("rows.c", &rows, (8, "out of bounds", "3\n0 0 0\n"));
    let product = adding("volatile int y;", "", "y = x * 1500000000; sum += x;");
    assert_found("product.c", &product, (8, "overflow", "1\n2\n"));
}

#[test]
fn memory_that_happens_to_be_zero_is_found_where_it_is_read() {
    if !has(&["c"]) {
        return;
    }
    let (top, locals) = ("#include <stdlib.h>", "volatile int *a = malloc(400);");
    let heap = adding(top, locals, "sum += a[i] + x;");
    assert_found("heap.c", &heap, (8, "never set", "1\n0\n"));
    // Only a positive number in it does harm.
    let positive = adding(top, locals, "sum += a[i] > 0 ? 99 : x;");
    assert_found("positive.c", &positive, (8, "never set", "1\n0\n"));
}

#[test]
fn an_index_past_a_vector_is_found_with_the_headers_that_a_stopped_search_left_in_the_making() {
    if !has(&["c", "cpp"]) {
        return;
    }
    // The comment makes it count as slow to compile.
    let top = "#pragma GCC optimize(\"O3\")\n#include <iostream>\n#include <vector> // stdc++.h";
    let locals = "std::vector<int> v(2); v.reserve(9);";
    let step = "v[i] = x; sum += v[i]; if (x > 3)\nreturn 1;";
    let (desk, reference) = (Desk::new(), fixture("inspection/sum.c"));
    let search = |source: String| {
        desk.write("a.cpp", source);
        let mut judge = desk.command(&["stress", "a.cpp", "--reference", &reference, "--json"]);
        judge.args(["--format", FORMAT, "--exhaustive", "--budget=60"]);
        judge.env("XDG_CACHE_HOME", desk.path("cache"));
        judge.env("JUDGE_LOG", "debug");
        judge
    };
    let flags = ["-fsanitize=address", "-fsanitize-coverage"];
    let compiles = |log: &str, flag: &str, file: &str| {
        let mut lines = log.lines();
        lines.any(|line| line.contains(flag) && line.contains(file))
    };
    let sum = "int main() { int n, x, sum = 0; for (std::cin >> n; std::cin >> x;) sum += x; std::cout << sum; }\n";
    let rest = with_endless_variants("a.cpp", sum);
    let mut first = search(format!("#include <stdio.h>\n{top}\n{rest}"));
    let log = File::create(desk.path("log")).unwrap();
    let first = first.stderr(log).spawn().unwrap();
    wait_until("both compilers have started", || {
        let log = desk.read("log");
        flags.iter().all(|flag| compiles(&log, flag, "a.cpp"))
    });
    signal(&first, "INT");
    Ran::of(first).exits(130);
    wait_until("each build has its header", || {
        let entries = fs::read_dir(desk.path("cache/judge/v1/entries")).unwrap();
        let paths = entries.map(|it| it.unwrap().path().join("preamble.h.gch"));
        paths.filter(|it| it.exists()).count() == 3
    });
    let ran = Ran::of(search(adding(top, locals, step)).spawn().unwrap()).exits(0);
    for flag in flags {
        assert!(compiles(&ran.stderr, flag, "preamble.h"), "{}", ran.stderr);
    }
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let found = warning(&report, "undefined-behaviour").unwrap_or_else(|| panic!("{report}"));
    assert_eq!(
        (&found["line"], &found["input"]),
        (&json!(10), &json!("3\n0 0 0\n"))
    );
    assert!(
        found["message"].as_str().unwrap().contains("out of bounds"),
        "{found}"
    );
    assert_eq!(report["unreached_lines"], json!([11]));
}

#[test]
fn a_right_program_has_no_finding() {
    if !has(&["c"]) {
        return;
    }
    // Without the optimiser the larger number overflows any stack, which takes seconds.
    let is_thorough = std::env::var_os("JUDGE_TEST_THOROUGH").is_some();
    let calls = if is_thorough { 40_000_000 } else { 1000 };
    let report = stress(
        &Desk::new(),
        &fixture("inspection/right.c"),
        &[
            "--memory-limit",
            "32",
            &format!("--flags=-DTAIL_CALLS={calls}"),
        ],
    );
    assert_eq!(warning(&report, "undefined-behaviour"), None);
    assert_eq!(report["ub_check"]["obstacle"], Value::Null);
    assert!(
        report["ub_check"]["sanitized"].as_u64().unwrap() > 0,
        "{report}"
    );
}

#[test]
fn a_search_of_drawn_cases_is_checked_as_it_goes_and_a_short_one_says_that_it_was_not() {
    if !has(&["c"]) {
        return;
    }
    let product = adding("volatile int y;", "", "y = x * 3000000; sum += x;");
    let endless = with_endless_variants("endless.c", &adding("", "", "sum += x;"));
    let desk = Desk::with(&[("product.c", &product), ("endless.c", &endless)]);
    let reference = fixture("inspection/sum.c");
    let run = |name, cases| {
        let inputs = [
            "--format",
            "n: 1..9; a[n]: 0..999",
            "--seed=1",
            "--cases",
            cases,
        ];
        desk.json(
            &[&["stress", name, "--reference", &reference][..], &inputs].concat(),
            0,
        )
    };
    let report = run("product.c", "5000");
    assert_eq!(warning(&report, "undefined-behaviour").unwrap()["line"], 8);
    let obstacle = run("endless.c", "1")["ub_check"]["obstacle"].to_string();
    assert!(obstacle.contains("ended before the builds"), "{obstacle}");
}

#[test]
fn a_build_that_cannot_be_made_is_said_and_changes_no_result() {
    if !has(&["c"]) {
        return;
    }
    let top =
        "#ifdef __SANITIZE_ADDRESS__\n#error no\n#elif !defined __OPTIMIZE__\n#error no\n#endif";
    let desk = Desk::with(&[("picky.c", &adding(top, "", "sum += x;"))]);
    let report = stress(&desk, "picky.c", &[]);
    assert_eq!(
        (&report["cases"], &report["unreached_lines"]),
        (&json!(84), &Value::Null)
    );
    let obstacle = report["ub_check"]["obstacle"].as_str().unwrap();
    assert!(obstacle.starts_with("a build cannot be made"), "{obstacle}");
}

#[test]
fn lines_that_could_not_be_measured_are_said_with_the_cause() {
    if !has(&["c"]) {
        return;
    }
    let endless = with_endless_variants("endless.c", &adding("", "", "sum += x;"));
    let desk = Desk::with(&[("endless.c", &endless)]);
    let picky = "#ifndef __OPTIMIZE__\n#error no\n#endif";
    desk.write("picky.c", adding(picky, "", "sum += x;"));
    let reference = fixture("inspection/sum.c");
    for (name, bound, cause) in [
        ("endless.c", "--cases=1", "the run ended before the builds"),
        ("picky.c", "--cases=5000", "the solution cannot be traced"),
    ] {
        let args = ["stress", name, "--reference", &reference, "--no-ub-check"];
        let inputs = ["--format", "n: 1..9; a[n]: 0..999", bound];
        desk.run(&[&args[..], &inputs].concat(), 0)
            .says(&format!("Lines: not measured, since {cause}"));
    }
}

#[test]
fn a_python_line_has_run_only_if_no_exit_or_exception_came_before_it() {
    if !has(&["c", "python"]) {
        return;
    }
    let start = "import os\ninput()\ntotal = sum(map(int, input().split()))\n";
    for (rest, lines) in [
        (
            "def solve():\n    print(total)\n    exit()\nsolve()\nprint(-1)\n",
            json!([8]),
        ),
        (
            "try:\n    input()\n    total = 0\nexcept EOFError:\n    print(total)\n",
            json!([6]),
        ),
        (
            "if total == 3:\n    print(3, flush=True)\n    os._exit(0)\nprint(total)\n",
            json!([]),
        ),
    ] {
        let desk = Desk::with(&[("a.py", &[start, rest].concat())]);
        let reference = fixture("inspection/sum.c");
        let args = ["stress", "a.py", "--reference", &reference, "-j", "1"];
        let inputs = [
            "--format",
            "n: 1..1; a[n]: 0..3",
            "--exhaustive",
            "--budget=60",
        ];
        let report = desk.json(&[&args[..], &inputs].concat(), 0);
        assert_eq!(report["unreached_lines"], lines, "{rest}");
    }
}

#[test]
fn with_no_reference_a_random_output_is_no_finding() {
    if !has(&["c"]) {
        return;
    }
    let dice = "getentropy(&x, sizeof x); sum ^= x;";
    let desk = Desk::with(&[("dice.c", &adding("#include <unistd.h>", "", dice))]);
    let inputs = ["--format", FORMAT, "--exhaustive", "--budget", "60"];
    let report = desk.json(&[&["stress", "dice.c", "-j", "1"][..], &inputs].concat(), 0);
    assert_eq!(warning(&report, "undefined-behaviour"), None);
    assert_eq!(report["ub_check"]["obstacle"], Value::Null);
}
