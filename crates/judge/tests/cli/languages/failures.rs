//! Compile errors, the limits on compiling, and the hints for common habits.

use super::run;
use crate::support::{Desk, has};

#[test]
fn a_syntax_error_is_ce_under_the_users_own_file_name() {
    for (language, name, source, place) in [
        ("c", "-1 풀이.c", "\nint main( {", "-1 풀이.c:2"),
        ("cpp", "a#.CPP", "\nint main() { return x; }", "a#.CPP:2"),
        (
            "java",
            "1107.java",
            "public class Main {\nint x = ; }",
            "1107.java:2",
        ),
        ("python", "heapq.py", "\nprint(1", "\"heapq.py\", line 2"),
        ("pypy", "a b.py", "\nreturn", "\"a b.py\", line 2"),
        ("rust", "1 a.rs", "\nfn main() { x }", "1 a.rs:2"),
        ("go", "_a.go", "package main\nfunc main() { x }", "_a.go:2"),
        ("node", "a.JS", "\nlet = = 1", "a.JS:2"),
    ] {
        if has(&[language]) {
            let desk = Desk::with(&[(name, source)]);
            let report = run(&desk, &["--language", language, "--", name], "")
                .gets("CE")
                .has("reason", place);
            assert!(
                !report.0["reason"].to_string().contains("/v1/"),
                "{:#}",
                report.0
            );
        }
    }
}

#[test]
fn a_program_without_main_gets_a_hint() {
    for (language, name, source) in [
        ("c", "a.c", "int solution(int n) { return n; }"),
        (
            "java",
            "Solution.java",
            "class Solution { int solution(int n) { return n; } }",
        ),
        (
            "java",
            "Main.java",
            "class Main { static void main(String a) {} }",
        ),
        ("python", "a.py", "def solution(n):\n    return n\n"),
        ("rust", "a.rs", "fn solution() {}"),
        ("go", "a.go", "package solution\nfunc Solve() {}"),
        ("node", "a.js", "function solution(n) { return n; }"),
    ] {
        if has(&[language]) {
            let hint = if ["python", "node"].contains(&language) {
                "no main part"
            } else {
                "no `main`"
            };
            run(&Desk::with(&[(name, source)]), &[name], "").has("hint", hint);
        }
    }
}

#[test]
fn opening_a_local_file_gets_a_hint_unless_the_judge_never_sees_it() {
    let c = "#include <stdio.h>\nint main(void) {\n#ifndef LOCAL\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n}";
    let java = "class A { public static void main(String[] a) throws Exception { new java.io.FileReader(\"input.txt\"); } }";
    for (language, name, source) in [
        ("c", "a.c", c),
        ("java", "A.java", java),
        (
            "python",
            "a.py",
            "import sys\nsys.stdin = open('input.txt')",
        ),
        ("node", "a.js", "require('fs').readFileSync('input.txt')"),
    ] {
        if has(&[language]) {
            let desk = Desk::with(&[(name, source), ("input.txt", "1")]);
            run(&desk, &[name], "").has("hint", "it opens input.txt");
        }
    }
    let desk = Desk::with(&[("a.c", &c.replace("LOCAL", "ONLINE_JUDGE"))]);
    assert!(run(&desk, &["a.c"], "").prints("").0["hint"].is_null());
}

#[test]
fn a_compile_past_a_limit_is_ce_with_that_reason() {
    let endless = "constexpr long f(int n) { long s = 0; for (long i = 0; i < 1L << 60; i++) s ^= i; return s; }\n\
                   constexpr long x = f(1);\nint main() {}";
    let desk = Desk::with(&[
        ("slow.cpp", endless),
        ("greedy.c", "#include \"/dev/zero\"\n"),
        ("loud.shout", ""),
        // The language's sample must compile within these limits too.
        (
            "judge.toml",
            "[languages.cpp]\ncompile_time = 1\n[languages.c]\ncompile_memory = 128\n\
             [languages.shout]\nextensions = ['shout']\ncompile = 'yes'\nrun = 'true'\n",
        ),
    ]);
    let unbounded = "-fconstexpr-loop-limit=2000000000 -fconstexpr-ops-limit=1000000000000";
    run(&desk, &["slow.cpp", "--flags", unbounded], "")
        .gets("CE")
        .has("reason", "time limit of 1 s");
    run(&desk, &["greedy.c"], "")
        .gets("CE")
        .has("reason", "memory limit of 128 MiB");
    run(&desk, &["loud.shout"], "")
        .gets("CE")
        .has("reason", "output limit");
}

#[test]
fn a_source_cannot_pass_its_error_off_as_the_machines() {
    let source = "#error cc1: No space left on device; Killed signal terminated program\n";
    run(&Desk::with(&[("a.c", source)]), &["a.c"], "").gets("CE");
}

#[test]
fn both_cpp17_and_cpp20_compile_unless_one_is_asked_for() {
    let desk = Desk::with(&[
        (
            "old.cpp",
            "extern \"C\" int puts(const char *); int main() { int requires = 0; return !puts(\"old\") + requires; }",
        ),
        (
            "new.cpp",
            "#include <bit>\nint main() { __builtin_printf(\"%d\", std::popcount(7u)); }",
        ),
    ]);
    run(&desk, &["old.cpp"], "").prints("old");
    run(&desk, &["new.cpp"], "").prints("3");
    run(&desk, &["new.cpp", "--flags", "-std=c++17"], "").gets("CE");
}

#[test]
fn python_hashes_strings_alike_in_every_run() {
    let desk = Desk::with(&[("a.py", "print(hash('a'))")]);
    let hash = || {
        run(&desk, &["a.py"], "").0["stdout"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(hash(), hash());
}
