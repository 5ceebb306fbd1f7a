//! Warm runs raise no false alarm and hide no bug, whatever state a program keeps.
//!
//! The programs in `fixtures/warm` print the sum of their input. Each one's first line is a comment
//! that starts with the mode it must end up in.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, fixture, has, wait_until};

const FORMAT: &str = "n: 1..30; a[n]: 0..1000";

/// Stresses a fixture on one worker, so that one host sees every case.
fn stress(program: &str, more: &[&str], code: i32) -> Value {
    let (program, reference) = (fixture(&format!("warm/{program}")), fixture("warm/sum.c"));
    let common = [
        "stress",
        &program,
        "--reference",
        &reference,
        "--format",
        FORMAT,
        "--seed",
        "1",
        "-j",
        "1",
    ];
    Desk::new().json(&[&common, more].concat(), code)
}

/// The programs of a folder that have one of these extensions, each with its mode.
fn programs(folder: &str, extensions: &[&str]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(fixture(&format!("warm/{folder}")))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if extensions.iter().any(|wanted| {
            path.extension()
                .is_some_and(|extension| extension == *wanted)
        }) {
            let text = fs::read_to_string(&path).unwrap();
            // A module that another program imports has no such line.
            if let Some(mode) = text
                .split_whitespace()
                .nth(1)
                .and_then(|word| word.strip_suffix(':'))
            {
                found.push((
                    format!("{folder}/{}", path.file_name().unwrap().display()),
                    mode.to_owned(),
                ));
            }
        }
    }
    assert!(!found.is_empty());
    found
}

fn assert_passes(program: &str, mode: &str, more: &[&str]) {
    let cases = if mode == "cold" { "8" } else { "80" };
    let report = stress(program, &[&["--cases", cases], more].concat(), 0);
    let modes = json!({"solution": mode, "reference": "reset"});
    assert_eq!(
        (&report["modes"], &report["disagreements"]),
        (&modes, &json!([])),
        "{program}"
    );
}

fn assert_no_false_alarm(language: &str, extensions: &[&str]) {
    if has(&["c", language]) {
        for (program, mode) in programs("right", extensions) {
            assert_passes(&program, &mode, &[]);
        }
    }
}

#[test]
fn c_and_cpp_programs_raise_no_false_alarm() {
    assert_no_false_alarm("cpp", &["c", "cpp"]);
}

#[test]
fn python_programs_raise_no_false_alarm() {
    assert_no_false_alarm("python", &["py"]);
}

#[test]
fn java_programs_raise_no_false_alarm() {
    assert_no_false_alarm("java", &["java"]);
}

#[test]
fn kotlin_programs_raise_no_false_alarm() {
    assert_no_false_alarm("kotlin", &["kt"]);
}

#[test]
fn rust_programs_raise_no_false_alarm() {
    assert_no_false_alarm("rust", &["rs"]);
}

#[test]
fn node_programs_raise_no_false_alarm() {
    assert_no_false_alarm("node", &["js", "mjs"]);
}

#[test]
fn pypy_programs_raise_no_false_alarm() {
    if has(&["c", "pypy"]) {
        for (name, mode) in [
            ("descriptors", "reset"),
            ("changed_modules", "reset"),
            ("fast_io", "reset"),
            ("changes_process", "fork"),
        ] {
            assert_passes(&format!("right/{name}.py"), mode, &["--language", "pypy"]);
        }
    }
}

/// Each program is wrong when the sum is 60 modulo 61, unless an earlier case has left it state.
#[test]
fn state_from_an_earlier_case_hides_no_bug() {
    if !has(&["c", "cpp", "python", "pypy", "java", "node", "rust"]) {
        return;
    }
    let cold = stress("hidden/stale_local.c", &["--cases", "5000", "--cold"], 1);
    assert!(
        cold["cases"].as_u64().unwrap() > 10,
        "the bug must come after cases that pass"
    );
    let all = programs("hidden", &["c", "cpp", "py", "java", "js", "rs"]);
    let by_ending = all
        .into_iter()
        .map(|(program, mode)| (program, mode, &[][..]));
    let pypy = (
        "hidden/stale_module.py".into(),
        "reset".into(),
        &["--language", "pypy"][..],
    );
    for (program, mode, language) in by_ending.chain([pypy]) {
        // Shrinking may show a warm run to be unsound. With cold runs it would only take a minute.
        let shrinking = if mode == "cold" { "0.1" } else { "60" };
        let bounds = ["--cases", "5000", "--shrink-budget", shrinking];
        let report = stress(&program, &[&bounds, language].concat(), 1);
        assert_eq!(
            report["cases"], cold["cases"],
            "{program} fails on the first case that it can"
        );
        assert_eq!(
            (&report["modes"]["solution"], &report["disagreements"]),
            (&json!(mode), &json!([])),
            "{program}"
        );
    }
}

#[test]
fn a_disagreement_is_shown_and_moves_the_program_to_a_slower_mode() {
    if !has(&["c", "python"]) {
        return;
    }
    let report = stress("tools/sees_the_host.py", &["--cases", "6"], 0);
    let disagreements = report["disagreements"].as_array().unwrap();
    let modes: Vec<_> = disagreements
        .iter()
        .map(|disagreement| &disagreement["mode"])
        .collect();
    assert_eq!(modes, ["reset", "fork"]);
    assert!(
        disagreements[0]["input"]
            .as_str()
            .is_some_and(|input| input.ends_with('\n'))
    );
    assert_eq!(
        report["modes"],
        json!({"solution": "cold", "reference": "reset"})
    );
}

#[test]
fn no_failure_rests_on_a_warm_validator_or_checker() {
    if !has(&["c", "python"]) {
        return;
    }
    let warm = "import sys\nwarm = sys._getframe().f_back is not None\n";
    let desk = Desk::with(&[
        ("noise.py", "import os\nprint(os.urandom(8).hex())"),
        (
            "judge.toml",
            "languages.slow = { like = 'python', warm = 'none' }",
        ),
        ("lax.py", &format!("{warm}sys.exit(0 if warm else 1)")),
        ("harsh.py", &format!("{warm}sys.exit(1 if warm else 0)")),
    ]);
    let reference = fixture("warm/sum.c");
    let common = [
        "stress",
        "noise.py",
        "--language",
        "slow",
        "--reference",
        &reference,
        "--format",
        FORMAT,
        "--budget",
        "60",
        "--cases=2",
        "--seed=1",
        "-j",
        "1",
    ];
    for (flag, program, role) in [
        ("--validator", "lax.py", "validator"),
        ("--checker", "harsh.py", "checker"),
    ] {
        let report = desk.json(&[&common[..], &[flag, program]].concat(), 0);
        assert_eq!(report["disagreements"][0]["program"], role, "{report:#}");
    }
}

#[test]
fn a_generator_and_a_checker_run_warm_too() {
    if !has(&["c", "python"]) {
        return;
    }
    let (generator, checker) = (
        fixture("warm/tools/generator.py"),
        fixture("warm/tools/checker.c"),
    );
    let tools = [
        "--generator",
        &generator,
        "--checker",
        &checker,
        "--cases",
        "1000",
    ];
    let report = stress("hidden/stale_local.c", &tools, 1);
    let modes = json!({"solution": "reset", "reference": "reset", "checker": "reset", "generator": "reset"});
    assert_eq!(
        (&report["modes"], &report["failure"]["verdict"]),
        (&modes, &json!("WA"))
    );
}

#[test]
fn the_build_after_an_edit_finds_the_header_that_the_first_left_in_the_making() {
    if !has(&["cpp"]) {
        return;
    }
    let desk = Desk::with(&[("b.c", "int main(void) { return 0; }")]);
    // Gives the log of a search with a solution that differs from the last one.
    let search = |edit: usize| {
        let start = "#pragma GCC optimize(\"O3\")\n#define CODE 3\n#include <utility>\n";
        desk.write(
            "a.cpp",
            format!("{start}int main() {{ return CODE + {edit}; }}"),
        );
        let mut judge = desk.command(&["stress", "a.cpp", "--reference", "b.c", "--cold"]);
        judge
            .args(["--format", "n: 1..1"])
            .env("XDG_CACHE_HOME", desk.path("cache"));
        Ran::of(judge.env("JUDGE_LOG", "debug").spawn().unwrap())
            .exits(1)
            .stderr
    };
    let first = search(0);
    assert!(!first.contains("preamble.h"), "{first}");
    wait_until("the header is made", || {
        let mut entries = fs::read_dir(desk.path("cache/judge/v1/entries")).unwrap();
        entries.any(|it| it.unwrap().path().join("preamble.h.gch").exists())
    });
    let second = search(1);
    assert!(second.contains("preamble.h"), "{second}");
    assert!(!second.contains("compiling again"), "{second}");
}

#[test]
fn cold_turns_warm_runs_off_and_a_sanitized_build_is_forked() {
    if !has(&["c"]) {
        return;
    }
    let cold = stress("sum.c", &["--cases", "5", "--cold"], 0);
    assert_eq!(
        cold["modes"],
        json!({"solution": "cold", "reference": "cold"})
    );
    assert_eq!(cold["cold_cases"], 5);
    assert_eq!(
        stress("sum.c", &["--cases", "5", "--sanitize"], 0)["modes"]["solution"],
        "fork"
    );
}
