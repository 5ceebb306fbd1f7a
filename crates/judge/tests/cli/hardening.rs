//! `judge harden` and `judge stress --slowest`. Searches are bounded by cases and not by time, so
//! that a busy machine finds the same.

use std::fs;

use serde_json::Value;

use crate::setting::{named, problem, program};
use crate::support::{Desk, Ran, bundled, has, signal, wait_until};

fn harden(desk: &Desk, more: &[&str], code: i32) -> Value {
    desk.json(
        &[&["harden", "-p", "p", "--seed", "1"], more].concat(),
        code,
    )
}

fn has_saved_a_test(desk: &Desk) -> bool {
    let files = fs::read_dir(desk.path("p/data/regression"))
        .into_iter()
        .flatten()
        .flatten();
    files
        .map(|file| file.path())
        .any(|path| path.extension().is_some_and(|ending| ending == "in"))
}

#[test]
fn from_the_examples_alone_every_wrong_submission_of_remote_is_rejected() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = Desk::with(&[("p/problem.toml", "reference = { builtin = \"remote\" }")]);
    for part in [
        "input.format",
        "data/sample",
        "submissions/wrong_answer",
        "submissions/run_time_error",
    ] {
        desk.copy(bundled(&format!("remote/{part}")), &format!("p/{part}"));
    }
    let report = harden(&desk, &["--cases", "20000", "--no-climb"], 0);
    assert_eq!(
        named(&report["programs"], "wrong_answer/same_length.c")["state"],
        "caught"
    );
    for program in report["programs"].as_array().unwrap() {
        desk.run(
            &[
                "test",
                "-p",
                "p",
                &format!("p/submissions/{}", program["name"].as_str().unwrap()),
            ],
            1,
        );
    }
}

#[test]
fn mutants_in_each_language_are_killed_or_listed() {
    for (language, file) in [
        ("c", "sum.c"),
        ("cpp", "sum.cpp"),
        ("java", "Sum.java"),
        ("python", "sum.py"),
    ] {
        if !has(&["c", language]) {
            continue;
        }
        let desk = problem("", &[("accepted", file)]);
        let report = harden(&desk, &["--cases", "400", "--no-climb"], 0);
        let mutants = report["mutants"].as_array().unwrap();
        let state = |diff: &str| {
            let mutant = mutants
                .iter()
                .find(|mutant| mutant["diff"].as_str().unwrap().contains(diff));
            mutant.unwrap_or_else(|| panic!("no `{diff}` in {report:#}"))["state"]
                .as_str()
                .unwrap()
        };
        assert_eq!(state("value [->-]{+<+} 0"), "rejected", "{file}");
        assert_eq!(state("value > [-0-]{+1+}"), "rejected", "{file}");
        assert_eq!(state("value [->-]{+>=+} 0"), "survived", "{file}");
        match language {
            "python" => assert_eq!(state("[-continue-]{+break+}"), "caught"),
            _ => assert_eq!(
                state("{+total = (int) (total + value)+}"),
                "caught",
                "{file}"
            ),
        }
        if language == "java" {
            assert_eq!(state("prefix [-+-]{+-+} total"), "unbuilt");
        }
        let count = |key: &str| report["score"][key].as_u64().unwrap();
        assert_eq!(
            count("tried") + count("unbuilt"),
            mutants.len() as u64,
            "{file}"
        );
        assert!(
            count("killed_before") < count("killed_after")
                && count("killed_after") + count("survived") == count("tried")
        );
    }
}

#[test]
fn a_runaway_mutant_is_not_waited_for_past_its_part_of_the_budget() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem("limits = { time = 600 }", &[]);
    let source = fs::read_to_string(program("sum.c")).unwrap();
    // A mutant that never sets `left` to 3 passes the example, and stalls on the first small input.
    let idles = "volatile int left = n;\nwhile (left != 3) {\nleft = 3;\n}\nwhile (n--)";
    desk.write(
        "p/submissions/accepted/idles.c",
        source.replace("while (n--)", idles),
    );
    let flags = ["--cases", "4", "--budget", "1200", "--no-climb"];
    let report = harden(&desk, &flags, 0);
    assert!(report["score"]["stalled"].as_u64() > Some(0), "{report:#}");
}

#[test]
fn new_tests_are_few_small_and_leave_the_suite_up_to_date() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(
        "[[groups]]\nname = \"low\"\ncount = 3\nnarrow = \"a: 1..9\"\n",
        &[("wrong_answer", "overflows.c")],
    );
    desk.run(&["gen", "-p", "p"], 0);
    desk.copy(program("overflows.c"), "class/ann.c");
    desk.copy(program("sum.c"), "class/bo.c");
    desk.write("class/cy.c", "int main( {");
    let (before, flags) = (
        desk.snapshot("p"),
        ["class", "--cases", "2000", "--no-mutants", "--no-climb"],
    );
    let dry = harden(&desk, &[&flags[..], &["--dry-run"]].concat(), 1);
    assert!(dry["added"][0]["file"].is_null() && desk.snapshot("p") == before);

    let report = harden(&desk, &flags, 0);
    let [added] = &report["added"].as_array().unwrap()[..] else {
        panic!("{report:#}")
    };
    assert!(
        added["input"].as_str().unwrap().starts_with("3\n"),
        "{added:#}"
    );
    assert_eq!(desk.snapshot("p/data/regression").len(), 2);
    for (student, state) in [("ann", "caught"), ("bo", "survived"), ("cy", "unbuilt")] {
        assert_eq!(named(&report["programs"], student)["state"], state);
    }
    desk.run(&["gen", "--check", "-p", "p"], 0);
    desk.run(&["gen", "-p", "p"], 0).says("unchanged");
    assert_eq!(harden(&desk, &flags, 0)["added"], Value::Array(Vec::new()));
}

#[test]
fn a_program_that_fails_only_an_example_gets_a_test_that_costs_points() {
    if !has(&["c"]) {
        return;
    }
    let group = "[[groups]]\nname = \"low\"\npoints = 10\ncount = 3\nnarrow = \"a: 1..9\"\n\
        [[groups]]\nname = \"hard\"\npoints = 10\ninclude = [\"low\", \"regression\"]\ncount = 0\n";
    let desk = problem(group, &[("wrong_answer", "overflows.c")]);
    desk.write(
        "p/data/sample/2.in",
        "3\n1000000000 1000000000 1000000000\n",
    );
    desk.write("p/data/sample/2.ans", "3000000000\n");
    desk.run(&["gen", "-p", "p"], 0);
    let score = || {
        desk.json(&["test", "-p", "p", &program("overflows.c")], 1)["submissions"][0]["score"]
            .as_f64()
    };
    assert_eq!(score(), Some(20.0));
    harden(&desk, &["--cases", "2000", "--no-mutants", "--no-climb"], 0);
    assert_eq!(score(), Some(10.0));
}

#[test]
fn a_wrong_accepted_submission_and_an_unbroken_wrong_one_fail_the_run() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(
        "",
        &[("accepted", "overflows.c"), ("wrong_answer", "sum.c")],
    );
    desk.run(
        &[
            "harden",
            "-p",
            "p",
            "--seed",
            "1",
            "--cases",
            "2000",
            "--no-mutants",
            "--no-climb",
        ],
        1,
    )
    .says("accepted/overflows.c should be accepted")
    .says("wrong_answer/sum.c should be rejected");
}

#[test]
fn the_validator_binds_every_new_test() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem(
        "validator = \"valid.c\"\n",
        &[("wrong_answer", "overflows.c")],
    );
    desk.write(
        "p/valid.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); return n == 3; }",
    );
    desk.write("p/data/sample/1.in", "2\n1 5\n");
    let report = harden(&desk, &["--cases", "300", "--no-mutants"], 0);
    for test in report["added"].as_array().unwrap() {
        desk.run(&["validate", "-p", "p", test["file"].as_str().unwrap()], 0);
    }
    assert_eq!(
        named(&report["programs"], "wrong_answer/overflows.c")["state"],
        "caught"
    );
}

#[test]
fn a_climb_reaches_an_answer_that_drawn_inputs_miss() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/input.format", "a[6]: 0..9"),
        ("p/1.in", "0 0 0 0 0 0\n"),
        ("p/1.ans", "0\n"),
        ("p/problem.toml", ""),
    ]);
    desk.copy(program("lock.c"), "p/reference.c");
    let report = harden(&desk, &["--cases", "3000", "--no-mutants"], 0);
    assert!(
        report["added"]
            .as_array()
            .unwrap()
            .iter()
            .any(|test| test["input"] == "3 1 4 6 5 2\n"),
        "{report:#}"
    );
}

#[test]
fn an_interruption_or_a_kill_loses_nothing() {
    if !has(&["c"]) {
        return;
    }
    for name in ["INT", "KILL"] {
        let desk = problem("", &[("wrong_answer", "overflows.c")]);
        let mut command = desk.command(&[
            "harden",
            "-p",
            "p",
            "--budget",
            "600",
            "--seed=1",
            "--no-mutants",
            "--no-climb",
            "--json",
        ]);
        let child = command.env("TMPDIR", desk.path("")).spawn().unwrap();
        wait_until("a test is saved", || has_saved_a_test(&desk));
        signal(&child, name);
        let ran = Ran::of(child);
        if name == "INT" {
            assert_eq!(ran.exits(130).json()["added"].as_array().unwrap().len(), 1);
        }
        desk.run(&["test", "-p", "p", &program("overflows.c")], 1);
    }
}

#[test]
fn a_budget_too_short_reports_what_was_not_tried() {
    if has(&["c"]) {
        let report = harden(
            &problem("", &[("accepted", "sum.c")]),
            &["--budget", "0.001"],
            3,
        );
        assert!(
            report["score"]["tried"] == 0 && report["score"]["untried"].as_u64() > Some(5),
            "{report:#}"
        );
    }
}

#[test]
fn slowest_climbs_until_the_limit_is_passed() {
    if !has(&["c"]) {
        return;
    }
    let (desk, file) = (Desk::new(), program("spins.c"));
    let climb = |more: &[&str], code| {
        let args = [
            &[
                "stress",
                &file,
                "--slowest",
                "--format",
                "n: 0..1000",
                "--seed",
                "1",
                "--json",
            ],
            more,
        ]
        .concat();
        Ran::of(
            desk.command(&args)
                .env("TMPDIR", desk.path(""))
                .spawn()
                .unwrap(),
        )
        .exits(code)
        .json()
    };
    let report = climb(&["--cases", "60", "--narrow", "n: 0..30"], 0);
    let input = fs::read_to_string(report["slowest"]["file"].as_str().unwrap()).unwrap();
    assert!(
        input.trim().parse::<u32>().unwrap() >= 25 && report["failure"].is_null(),
        "{report:#}"
    );
    assert_eq!(
        climb(&["--cases", "200", "--time-limit", "0.2"], 1)["failure"]["verdict"],
        "TLE"
    );
}

#[test]
fn slowest_does_not_pass_over_a_reference_that_crashes() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem("", &[]);
    desk.write("p/sum.c", "int main(void) { return 7; }");
    let file = program("sum.c");
    let report = desk.json(
        &["stress", &file, "-p", "p", "--slowest", "--cases", "4"],
        3,
    );
    assert!(
        report["error"].to_string().contains("reference"),
        "{report:#}"
    );
}

#[test]
fn the_search_goes_on_below_what_a_brute_force_reference_can_answer() {
    if !has(&["c"]) {
        return;
    }
    let echo = |more: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ long n; scanf(\"%ld\", &n); {more} printf(\"%ld\", n); }}"
        )
    };
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "reference = \"brute.c\"\nlimits = { time = 0.05 }",
        ),
        ("p/input.format", "n: 1..1e18"),
        ("p/brute.c", &echo("for (volatile long i = 0; i < n; i++);")),
        ("p/submissions/accepted/right.c", &echo("")),
        (
            "p/submissions/wrong_answer/rare.c",
            &echo("n += n % 100 == 77;"),
        ),
    ]);
    let report = harden(&desk, &["--cases", "1500", "--no-mutants", "--no-climb"], 0);
    assert_eq!(
        named(&report["programs"], "wrong_answer/rare.c")["state"],
        "caught"
    );
}

#[test]
fn a_generator_whose_output_does_not_fit_the_format_is_reported() {
    if !has(&["c"]) {
        return;
    }
    let desk = problem("", &[("wrong_answer", "overflows.c")]);
    desk.write(
        "gen.c",
        "#include <stdio.h>\nint main(void) { puts(\"3\\n1 2\"); }",
    );
    let flags = [
        "--generator",
        "gen.c",
        "--cases",
        "200",
        "--no-mutants",
        "--no-climb",
    ];
    let error = harden(&desk, &flags, 3)["error"].to_string();
    assert!(
        error.contains("the generator printed an input that does not fit the format"),
        "{error}"
    );
}
