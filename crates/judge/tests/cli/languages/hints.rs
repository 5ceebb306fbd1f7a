//! Hints on how a program was built or ended: each is given where it is right, and only there.

use super::run;
use crate::support::{Desk, has};

/// Runs each source on `1\n2\n`. Its hint must hold the words, or with `None` be absent.
fn check(language: &str, name: &str, cases: &[(&str, Option<&str>)]) {
    for &(source, words) in cases.iter().filter(|_| has(&[language])) {
        let desk = Desk::with(&[(name, source)]);
        let report = run(&desk, &[name, "--output-limit", "1"], "1\n2\n");
        match words {
            Some(words) => drop(report.has("hint", words)),
            None => assert!(report.0["hint"].is_null(), "{source}: {:#}", report.0),
        }
    }
}

#[test]
fn python_is_told_the_true_cause() {
    let (ended, missing) = (Some("after the input has ended"), Some("does not exist"));
    let cases = [
        ("import course_library\nprint()", Some("imports a module")),
        ("input(), input(), input()", ended),
        (
            "import sys\nfor _ in 'abc': int(sys.stdin.readline())",
            ended,
        ),
        ("import pickle\nprint(pickle.loads(b''))", None),
        ("print({}['EOFError FileNotFoundError'])", None),
        (
            "import subprocess\nprint(subprocess.run(['no-such-command']))",
            None,
        ),
        ("open(input())", missing),
        (
            "def f(): print(f())\nf()",
            Some("call sys.setrecursionlimit"),
        ),
    ];
    check("python", "a.py", &cases);
}

#[test]
fn an_exception_in_a_python_thread_is_named_with_the_users_file() {
    let source = "import threading\ndef go(): print([][0])\nthreading.Thread(target=go).start()";
    let report = run(&Desk::with(&[("deep.py", source)]), &["deep.py"], "")
        .has(
            "hint",
            "IndexError: list index out of range (deep.py, line 2)",
        )
        .has("stderr", "File \"deep.py\", line 2");
    assert!(!report.0["stderr"].to_string().contains("__main__"));
}

#[test]
fn c_that_does_not_compile_is_told_the_true_cause() {
    let cpp = Some("this is C++");
    let cases = [
        ("#include <iostream>\nint main() {}", cpp),
        ("#include <bits/stdc++.h>\nint main() {}", cpp),
        ("int main() { cout << 1; }", cpp),
        ("int main() { int count = 0; return cout; }", None),
        ("#include <studio.h>\nint main() {}", Some("spelling")),
        ("int main() { x = \"File too large\"; }", None),
    ];
    check("c", "a.c", &cases);
    check("cpp", "a.cpp", &[("void main() {}", Some("`int main`"))]);
}

#[test]
fn c_that_fails_is_told_the_true_cause() {
    let cases = [
        (
            "void main() { printf(\"%d\\n\", 42); }",
            Some("`void main`"),
        ),
        ("void main() { exit(3); }", None),
        (
            "int main() { int n = 0; scanf(\"%d\", n); }",
            Some("--sanitize"),
        ),
        (
            "int main() { int n; while (scanf(\"%d\", &n)) { puts(\"again\"); } }",
            Some("EOF"),
        ),
        (
            "int main() { if (fopen(\"in.txt\", \"r\")) freopen(\"in.txt\", \"r\", stdin); puts(\"\"); }",
            None,
        ),
    ];
    for (source, words) in cases {
        let source = format!("#include <stdio.h>\n#include <stdlib.h>\n{source}");
        check("c", "a.c", &[(&source, words)]);
    }
}

fn check_java(cases: &[(&str, Option<&str>)]) {
    for (body, words) in cases {
        let source = format!(
            "import java.io.*; import java.util.*;\n\
             class A {{ public static void main(String[] a) throws Exception {{\n{body}\n}} }}"
        );
        check("java", "A.java", &[(&source, *words)]);
    }
}

#[test]
fn a_second_java_reader_is_named() {
    let second = Some("more than one Scanner or BufferedReader");
    check_java(&[
        (
            "for (int i = 0; i < 2; i++) new Scanner(System.in).nextLine();",
            second,
        ),
        (
            "while (true) Integer.parseInt(new BufferedReader(new InputStreamReader(System.in)).readLine());",
            second,
        ),
    ]);
}

#[test]
fn java_is_told_of_the_end_of_the_input_only_when_it_met_it() {
    check_java(&[
        (
            "Scanner s = new Scanner(System.in); while (true) s.nextInt();",
            Some("input has ended"),
        ),
        (
            "new Scanner(System.in).next(); new ArrayDeque<Integer>().pop();",
            None,
        ),
    ]);
}

#[test]
fn rust_is_told_of_the_end_of_the_input() {
    let rust = "fn main() { let mut lines = std::io::stdin().lines();\nloop { lines.next().unwrap().unwrap(); } }";
    check("rust", "a.rs", &[(rust, Some("input has ended"))]);
}

#[test]
fn go_is_told_of_a_second_reader() {
    let go = "package main\nimport (\"bufio\"; \"os\")\n\
              func line() string { s, _ := bufio.NewReader(os.Stdin).ReadString('\\n'); return s }\n\
              func main() { os.Stdout.WriteString(line() + line()) }";
    check("go", "a.go", &[(go, Some("more than one bufio.Reader"))]);
}

#[test]
fn a_missing_node_module_is_no_missing_input() {
    check(
        "node",
        "a.js",
        &[("console.log(require('course'))", Some("imports a module"))],
    );
}
