//! The memory limit means the same in every language, and a crash is told with its line.

use super::run;
use crate::support::{Desk, fixture, has};

/// Runs the jobs of one fixture under 256 MiB with no allowance.
fn try_jobs(language: &str, file: &str, crash: &str, line: u32) {
    if !has(&[language]) {
        return;
    }
    let settings = format!("[languages.{language}]\nmemory = {{ factor = 1, extra = 0 }}\n");
    let desk = Desk::with(&[("judge.toml", &settings)]);
    let path = fixture(&format!("languages/jobs/{file}"));
    let job = |input| {
        run(
            &desk,
            &[&path, "--language", language, "--memory-limit", "256"],
            input,
        )
    };

    job("hold 180").prints("180");
    job("hold 300").gets("MLE");
    job("huge 4").gets("MLE").has("reason", "256 MiB");
    // About 500 MiB are allocated, and 100 are in use at a time.
    job("churn 100").prints("100");
    job("deep 200000").prints("200000");
    assert_eq!(job("pretend 0").0["status"], "passed");
    job("pretend 1").gets("RE");
    job("crash 5")
        .gets("RE")
        .has("reason", crash)
        .has("reason", &format!("({file}, line {line})"));
}

#[test]
fn cpp() {
    try_jobs("cpp", "jobs.cpp", "Assertion `job != \"crash\"' failed", 18);
}

#[test]
fn java() {
    try_jobs("java", "Jobs.java", "ArithmeticException: / by zero", 10);
}

#[test]
fn python() {
    try_jobs("python", "jobs.py", "IndexError", 8);
}

#[test]
fn pypy() {
    try_jobs("pypy", "jobs.py", "IndexError", 8);
}

#[test]
fn rust() {
    try_jobs("rust", "jobs.rs", "index out of bounds", 12);
}

#[test]
fn go() {
    try_jobs("go", "jobs.go", "index out of range [5]", 24);
}

#[test]
fn node() {
    try_jobs("node", "jobs.js", "TypeError", 4);
}

#[test]
fn static_arrays_of_any_size_meet_the_limit() {
    let desk = Desk::new();
    // Within the usual code model, past it, and past any machine's memory.
    for mib in [1_000_u64, 5_000, 50_000_000] {
        let source = format!(
            "char a[{mib}L << 20], b[99];\nint main(int n, char **v) {{ \
             for (long i = 0; i < sizeof a; i += 999) a[i] = b[n]++; return a[n]; }}"
        );
        desk.write("big.c", source);
        run(&desk, &["big.c", "--memory-limit", "64"], "").gets("MLE");
    }
}

#[test]
fn a_small_limit_still_gives_the_jvm_a_heap() {
    if has(&["java"]) {
        let path = fixture("languages/jobs/Jobs.java");
        run(&Desk::new(), &[&path, "--memory-limit", "24"], "hold 2").prints("2");
        run(&Desk::new(), &[&path, "--memory-limit", "1"], "hold 2").gets("MLE");
    }
}

#[test]
fn sanitizers_fail_what_is_undefined_and_take_no_memory_of_the_programs() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
                  int n, *a = malloc(40); if (scanf(\"%d\", &n) != 1) return 1;\n\
                  if (n == 10) a[n] = 1;\n\
                  if (n > 10) n += 2000000000;\n\
                  if (n == 0) for (int i = 0; i < 1500000; i++) *(volatile char *)malloc(16) = 1;\n\
                  printf(\"%d\", n); }\n";
    let desk = Desk::with(&[("my 1.c", source)]);
    for level in ["auto", "basic"] {
        let job = |input| {
            run(
                &desk,
                &[
                    "my 1.c",
                    "--sanitize",
                    "--memory-limit",
                    "64",
                    "--sandbox",
                    level,
                ],
                input,
            )
        };
        job("0").prints("0");
        job("10")
            .gets("RE")
            .has("reason", "heap-buffer-overflow (my 1.c, line 5)");
        job("2000000000")
            .gets("RE")
            .has("reason", "signed integer overflow")
            .has("reason", "line 6");
    }
}
