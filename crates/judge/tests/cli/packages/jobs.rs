//! `grade`, `compare`, `stress` and `harden` on packages.

use serde_json::{Value, json};

use super::{column, desk, edit, zip_up};
use crate::support::{Desk, fixture, has};

/// Runs a command line, whose words have no spaces, and asserts its exit code.
#[track_caller]
fn run(desk: &Desk, line: &str, code: i32) -> Value {
    desk.json(&line.split(' ').collect::<Vec<_>>(), code)
}

const COMPARE: &str = "compare --runs 3 --budget 0.2";
const HARDEN: &str = "harden --no-mutants --no-climb --cases 60 --seed 1";

/// Takes the package `p`, as a zip and as a folder, through each job. `class/right.c` is right,
/// and `class/rare.c` passes the suite, but fails on `smallest` and on larger inputs. Gives its
/// score once the suite is hardened.
fn try_every_job(desk: &Desk, format: &str, smallest: &str) -> Value {
    desk.write("p/input.format", format);
    desk.write("class/silent.c", "int main(void) {}");
    zip_up(desk, "", &[]);
    for package in ["p.zip", "p"] {
        let on = |job: &str, code| run(desk, &format!("{job} -p {package}"), code);
        let graded = on("grade class --out marks --feedback-budget 0", 0);
        assert_eq!(
            column(&graded["submissions"], "verdict"),
            json!(["AC", "AC", "WA"])
        );
        on(
            &format!("{COMPARE} class/right.c class/rare.c --no-growth"),
            0,
        );
        on(&format!("{COMPARE} class/right.c class/silent.c"), 1);
        on("stress class/right.c --seed 1 --cases 10", 0);
        let found = on("stress class/rare.c --seed 1 --cases 500", 1);
        assert_eq!(found["failure"]["input"], smallest);
    }
    run(desk, &format!("{HARDEN} class/rare.c -p p.zip"), 2);
    run(
        desk,
        &format!("{HARDEN} class/rare.c -p p.zip --dry-run"),
        1,
    );
    run(desk, &format!("{HARDEN} class/rare.c -p p"), 0);
    run(desk, "test class/right.c -p p", 0);
    run(desk, "test class/rare.c -p p", 1)["submissions"][0]["score"].take()
}

/// Puts one of the package's programs in the class twice: as it is, and with a rare fault.
fn enrol(desk: &Desk, program: &str, sound: &str, faulty: &str) {
    desk.copy(desk.path(program), "class/right.c");
    desk.copy(desk.path(program), "class/rare.c");
    edit(desk, "class/rare.c", sound, faulty);
}

#[test]
fn every_job_takes_a_package_with_an_output_validator_and_included_files() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("modern");
    enrol(
        &desk,
        "p/submissions/accepted/exact.c",
        "FACTOR * n",
        "n > 900 ? 0 : FACTOR * n",
    );
    assert_eq!(try_every_job(&desk, "n: 1..1000", "901\n"), 100.0);
}

#[test]
fn every_job_takes_a_multi_pass_package() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("multipass");
    enrol(
        &desk,
        "p/submissions/accepted/shifts.c",
        "n - 1",
        "n - (n <= 500)",
    );
    let score = try_every_job(&desk, "\"hide\", n: 1..1000", "hide 500\n");
    assert_eq!(score, 0.0, "all or nothing covers the added tests too");
}

#[test]
fn every_job_takes_an_interactive_package() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/problem.yaml", "validation: custom interactive"),
        ("p/data/secret/1.in", "100 75\n"),
    ]);
    desk.copy(
        fixture("interactive/interactor.c"),
        "p/output_validators/interactor.c",
    );
    desk.copy(
        fixture("interactive/player.c"),
        "p/submissions/accepted/player.c",
    );
    enrol(
        &desk,
        "p/submissions/accepted/player.c",
        "defined NEVER_THE_TOP",
        "1",
    );
    desk.run(&["verify", "-p", "p"], 0);
    try_every_job(&desk, "n: 1..1000, secret: 1..n", "3 3\n");
}

#[test]
fn every_job_takes_a_package_with_the_default_validator() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    enrol(
        &desk,
        "p/submissions/accepted/near.c",
        "0.25",
        "0.25 + (n > 100 && n < 900)",
    );
    try_every_job(&desk, "n: 1..1000", "101\n");
}

#[test]
fn every_job_takes_a_polygon_package() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    enrol(&desk, "p/solutions/main.c", "n * n", "n > 60 ? 0 : n * n");
    try_every_job(&desk, "n: 1..100", "61\n");
}

#[test]
fn every_job_takes_an_interactive_polygon_package() {
    if !has(&["c"]) {
        return;
    }
    let descriptor = "<problem><judging><testset>
        <time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
        <test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern>
        </testset></judging><assets>
        <interactor><source path='interactor.c'/></interactor>
        <solutions><solution tag='main'><source path='player.c'/></solution></solutions>
        </assets></problem>";
    let desk = Desk::with(&[("p/problem.xml", descriptor), ("p/tests/01", "100 75\n")]);
    desk.copy(fixture("interactive"), "p");
    enrol(&desk, "p/player.c", "defined NEVER_THE_TOP", "1");
    desk.run(&["verify", "-p", "p"], 0);
    assert_eq!(
        try_every_job(&desk, "n: 1..1000, secret: 1..n", "3 3\n"),
        0.0
    );
}

#[test]
fn stress_finds_an_input_that_earns_only_a_percentage() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    desk.write("p/input.format", "n: 1..100");
    let percent = "<judging treat-points-from-checker-as-percent='true' ";
    edit(&desk, "p/problem.xml", "<judging ", percent);
    let found = run(&desk, "stress p/solutions/near.c -p p --exhaustive", 1);
    assert_eq!(found["failure"]["input"], "43\n");
}

#[test]
fn stress_never_holds_an_example_to_another_tests_flags() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    desk.write("p/input.format", "n: 1..1000");
    // Only the last group is case-sensitive.
    let answer = desk.read("p/data/sample/1.ans").to_uppercase();
    desk.write("p/data/sample/1.ans", answer);
    run(
        &desk,
        "stress p/submissions/accepted/near.c -p p --cases 5",
        0,
    );
}

#[test]
fn no_job_blames_a_solution_when_an_output_cannot_stand_as_the_answer() {
    if !has(&["c"]) {
        return;
    }
    let validator = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int wanted = -1, got;
            fscanf(fopen(argv[2], "r"), "twice %d", &wanted);
            return scanf("%d", &got) == 1 && got == wanted ? 42 : 43;
        }"#;
    let doubles = r#"#include <stdio.h>
        int main(void) { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
    let desk = Desk::with(&[
        ("p/problem.yaml", "validation: custom"),
        ("p/input.format", "n: 1..100"),
        ("p/data/secret/1.in", "3\n"),
        ("p/data/secret/1.ans", "twice 6\n"),
        ("p/output_validators/v.c", validator),
        ("p/submissions/accepted/a.c", doubles),
        ("spaced.c", &doubles.replace("%d\\n", " %d")),
        ("silent.c", "int main(void) {}"),
    ]);
    run(&desk, "test spaced.c -p p", 0);
    run(&desk, "test silent.c -p p", 1);
    let jobs = [
        "stress --cases 5".to_owned(),
        format!("{COMPARE} p/submissions/accepted/a.c"),
        HARDEN.to_owned(),
    ];
    // With an included file, runs are cold and take another path.
    for included in ["p/notes.txt", "p/include/default/notes.txt"] {
        desk.write(included, "");
        for job in &jobs {
            let said = run(&desk, &format!("{job} spaced.c -p p"), 3).to_string();
            assert!(said.contains("cannot serve as its answer file"), "{said}");
        }
    }
    assert!(!desk.path("p/data/regression").exists());
}
