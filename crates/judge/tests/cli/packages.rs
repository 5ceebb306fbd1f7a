//! ICPC and Polygon packages, judged in place.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, fixture, has};

fn desk(package: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(fixture(&format!("packages/{package}")), "p");
    desk
}

/// The entry of `submissions` for one of the package's own programs.
fn judge(desk: &Desk, program: &str, code: i32) -> Value {
    desk.json(&["test", &format!("p/{program}"), "-p", "p"], code)["submissions"][0].take()
}

fn column(entries: &Value, key: &str) -> Value {
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[key].clone())
        .collect()
}

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    assert!(desk.read(file).contains(old), "{file} has no `{old}`");
    desk.write(file, desk.read(file).replace(old, new));
}

#[test]
fn every_fixture_package_is_sound_and_is_left_untouched() {
    if !has(&["c"]) {
        return;
    }
    for package in ["legacy", "modern", "multipass", "polygon"] {
        let desk = desk(package);
        let before = desk.snapshot("p");
        desk.run(&["verify", "-p", "p"], 0);
        assert!(before == desk.snapshot("p"), "{package} was changed");
    }
}

#[test]
fn a_submission_that_misses_its_expectation_fails_verify() {
    if !has(&["c"]) {
        return;
    }
    let table = [
        (
            "legacy",
            "submissions/partially_accepted/shouts.c",
            "TWICE",
            "Twice",
            "got 100 of 100",
        ),
        (
            "legacy",
            "submissions/mixed/tagged.c",
            "RUN-ERROR",
            "TIMELIMIT",
            "got RE",
        ),
        (
            "legacy",
            "data/secret/a-small/10.in",
            "10",
            "11",
            "a-small/10",
        ),
        (
            "modern",
            "submissions/submissions.yaml",
            "[55, 65]",
            "[0, 50]",
            "expected 0 to 50 points in secret/2-*, got 60",
        ),
        (
            "modern",
            "data/invalid_input/zero.in",
            "0",
            "1",
            "invalid_input/zero",
        ),
        (
            "modern",
            "data/invalid_output/off.out",
            "7",
            "6",
            "invalid_output/off",
        ),
        (
            "polygon",
            "problem.xml",
            "wrong-answer",
            "time-limit-exceeded",
            "expected TLE, got WA",
        ),
        (
            "polygon",
            "files/tests/validator-tests/01",
            "11",
            "10",
            "validator test 1",
        ),
    ];
    for (package, file, old, new, complaint) in table {
        let desk = desk(package);
        edit(&desk, &format!("p/{file}"), old, new);
        desk.run(&["verify", "-p", "p"], 1).says(complaint);
    }
}

#[test]
fn legacy_groups_inherit_their_flags_and_grade_as_a_tree() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    let judged = judge(&desk, "submissions/partially_accepted/shouts.c", 1);
    let order = [
        "sample/1",
        "secret/a-small/10",
        "secret/a-small/9",
        "secret/b-large/1",
        "secret/b-large/2",
    ];
    assert_eq!(column(&judged["tests"], "name"), json!(order));
    assert_eq!(
        column(&judged["tests"], "verdict"),
        json!(["AC", "AC", "AC", "WA", "WA"])
    );
    assert_eq!(column(&judged["groups"], "max_score"), json!([30.0, 70.0]));
    assert_eq!(
        (&judged["score"], &judged["max_score"]),
        (&json!(30.0), &json!(100.0))
    );
    desk.run(&["test", "p/submissions/accepted/near.c", "-p", "p"], 0)
        .says("Checktestdata (strict.ctd)");
    // A flag replaces every group's own comparison.
    desk.run(
        &[
            "test",
            "p/submissions/partially_accepted/shouts.c",
            "-p",
            "p",
            "--ignore-case",
        ],
        0,
    );
}

#[test]
fn modern_groups_take_partial_scores_and_wait_for_each_other() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("modern");
    assert_eq!(
        column(
            &judge(&desk, "submissions/partial/drifts.c", 0)["groups"],
            "name"
        ),
        json!(["1-easy", "2-hard"])
    );
    let judged = judge(&desk, "submissions/wrong_answer/misses_five.c", 1);
    assert_eq!(
        (&judged["score"], &judged["reason"]),
        (&json!(0.0), &json!("0 is not the multiple of 5"))
    );
    desk.write("a.py", "print(3 * int(input()))");
    desk.run(&["test", "a.py", "-p", "p"], 1)
        .says("takes only c");
    desk.write(
        "long.c",
        desk.read("p/submissions/accepted/exact.c") + &" ".repeat(2048),
    );
    desk.run(&["test", "long.c", "-p", "p"], 1)
        .says("at most 2 KiB");
}

#[test]
fn a_test_may_bring_arguments_and_files() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 5}",
        ),
        ("p/data/secret/test_group.yaml", "args: [no, 0.50]"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.files/word.txt", "first"),
        ("p/data/secret/1.ans", "no 0.50 first"),
        ("p/data/secret/2.in", ""),
        ("p/data/secret/2.yaml", "args: [own]"),
        ("p/data/secret/2.ans", "own usual"),
        ("p/include/default/word.txt", "usual"),
        (
            "a.py",
            "import sys\nprint(*sys.argv[1:], open('word.txt').read())",
        ),
    ]);
    desk.run(&["test", "a.py", "-p", "p"], 0);
}

#[test]
fn the_time_limit_is_derived_from_the_accepted_and_holds_for_every_language() {
    if !has(&["c", "python"]) {
        return;
    }
    let burner = "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 10) {} puts(\"1\"); }";
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_resolution: 0.4, time_multipliers: {ac_to_time_limit: 1.5}}",
        ),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "1"),
        ("p/submissions/accepted/a.c", burner),
        (
            "slow.py",
            "import time\nwhile time.process_time() < 0.9: pass\nprint(1)",
        ),
    ]);
    desk.run(&["test", "slow.py", "-p", "p"], 1)
        .says("the limit is 0.4 s");
    desk.write("p/.timelimit", "3\n");
    desk.run(&["test", "slow.py", "-p", "p"], 0);
}

#[test]
fn a_later_pass_is_named_and_one_too_many_is_the_judges_failure() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("multipass");
    let judged = judge(&desk, "submissions/wrong_answer/never_back.c", 1);
    assert!(
        judged["reason"]
            .as_str()
            .unwrap()
            .starts_with("in pass 2, given `find 8`"),
        "{judged:#}"
    );
    edit(
        &desk,
        "p/output_validator/validator.c",
        "if (kept)",
        "if (0)",
    );
    assert_eq!(
        judge(&desk, "submissions/accepted/shifts.c", 3)["verdict"],
        "JE"
    );
}

#[test]
fn polygon_makes_its_missing_tests_and_scores_by_its_policies() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    let near = judge(&desk, "solutions/near.c", 1);
    assert_eq!(
        (&near["score"], &near["failure"]["input"]),
        (&json!(80.0), &json!("43\n"))
    );
    assert_eq!(judge(&desk, "solutions/seven.c", 1)["score"], 0.0);
    edit(
        &desk,
        "p/problem.xml",
        "<judging ",
        "<judging treat-points-from-checker-as-percent=\"true\" ",
    );
    assert_eq!(judge(&desk, "solutions/near.c", 1)["score"], 73.0);
}

#[test]
fn a_problem_may_read_and_write_named_files() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    edit(
        &desk,
        "p/problem.xml",
        r#"input-file="" output-file="""#,
        r#"input-file="in.txt" output-file="out.txt""#,
    );
    let reopened = r#"int n; freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout);"#;
    edit(&desk, "p/solutions/main.c", "int n;", reopened);
    assert_eq!(judge(&desk, "solutions/main.c", 0)["score"], 100.0);
    assert!(
        judge(&desk, "solutions/near.c", 1)["hint"]
            .as_str()
            .unwrap()
            .contains("out.txt")
    );
}

#[test]
fn what_we_lack_and_what_is_malformed_is_named_and_not_judged() {
    let table = [
        (
            "modern",
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "submit-answer",
        ),
        (
            "modern",
            "problem.yaml",
            "problem_format_version: 2031-01",
            "2031-01",
        ),
        (
            "modern",
            "problem.yaml",
            "limits: {memory: lots}",
            "problem.yaml:1",
        ),
        (
            "modern",
            "static_validator/check.py",
            "",
            "static validators",
        ),
        (
            "modern",
            "output_validator/build",
            "",
            "`build` and `run` scripts",
        ),
        (
            "modern",
            "data/secret/1-easy/test_group.yaml",
            "max_score: 21",
            "more than `secret`",
        ),
        ("modern", "data/secret/stray.in", "1", "in no group"),
        (
            "legacy",
            "data/secret/testdata.yaml",
            "grading: custom",
            "custom graders",
        ),
        (
            "legacy",
            "data/secret/testdata.yaml",
            "grader_flags: median",
            "`median`",
        ),
        (
            "legacy",
            "problem.yaml",
            "validator_flags: any_order",
            "`any_order`",
        ),
        ("legacy", "problem.yaml", "validation: custom", "has none"),
        (
            "polygon",
            "problem.xml",
            "<problem><judging run-count='2'/></problem>",
            "run twice",
        ),
        (
            "polygon",
            "problem.xml",
            "<problem><judging></problem>",
            "not XML",
        ),
    ];
    for (package, file, text, named) in table {
        let desk = desk(package);
        desk.write(&format!("p/{file}"), text);
        desk.write("a.c", "int main(void) {}");
        desk.run(&["test", "a.c", "-p", "p"], 2).says(named);
    }
    desk("legacy").run(&["gen", "-p", "p"], 2).says("package");
}

/// Zips the folder `p` under `top`, with these links added.
fn zip_up(desk: &Desk, top: &str, links: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(desk.path("doubling.zip")).unwrap());
    for (name, bytes) in desk.snapshot("p") {
        zip.start_file(format!("{top}{}", &name[2..]), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(format!("{top}{name}"), target, SimpleFileOptions::default())
            .unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_is_judged_with_its_inner_links_and_without_its_outer_ones() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    let test = [
        "test",
        "p/submissions/accepted/near.c",
        "-p",
        "doubling.zip",
    ];
    for top in ["", "doubling/"] {
        zip_up(
            &desk,
            top,
            &[
                ("data/sample/2.in", "1.in"),
                ("data/sample/2.ans", "../sample/1.ans"),
                ("problem.pdf", "../../x.pdf"),
            ],
        );
        let judged = &desk.json(&test, 0)["submissions"][0];
        assert_eq!(
            (&judged["problem"], &judged["tests"][1]["name"]),
            (&json!("doubling"), &json!("sample/2"))
        );
    }
    let wrong = [
        "stress",
        "p/submissions/wrong_answer/thrice.c",
        "-p",
        "doubling.zip",
        "--format",
        "n: 1..1000",
        "--save",
    ];
    desk.run(&wrong, 2).says("unpack");
    let outside = desk.path("p/data/sample/1.ans");
    zip_up(
        &desk,
        "",
        &[
            ("data/sample/2.in", "1.in"),
            ("data/sample/2.ans", outside.to_str().unwrap()),
        ],
    );
    desk.run(&test, 2).says("has no answer");
    desk.write("doubling.zip", "PK, but no more");
    desk.run(&test, 2).says("broken archive");
}

#[test]
fn the_other_jobs_take_a_package_too() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    desk.write("p/input.format", "n: 1..100\n");
    let found = desk.json(
        &[
            "stress",
            "p/solutions/seven.c",
            "-p",
            "p",
            "--exhaustive",
            "--save",
        ],
        1,
    );
    assert_eq!(found["failure"]["input"], "7\n");
    let tests = &judge(&desk, "solutions/main.c", 0)["tests"];
    assert!(
        tests[5]["name"]
            .as_str()
            .unwrap()
            .starts_with("regression/")
    );
    desk.copy(desk.path("p/solutions"), "class");
    let graded = desk.json(
        &[
            "grade",
            "class",
            "-p",
            "p",
            "--out",
            "marks",
            "--feedback-budget",
            "0",
        ],
        0,
    );
    assert_eq!(
        column(&graded["submissions"], "score"),
        json!([100.0, 80.0, 0.0])
    );
    desk.run(
        &["compare", "p/solutions/main.c", "class/main.c", "-p", "p"],
        0,
    );
}

#[test]
fn harden_adds_to_a_package_the_test_that_it_lacks() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("polygon");
    desk.write("p/input.format", "n: 1..100\n");
    desk.write(
        "top.c",
        desk.read("p/solutions/seven.c")
            .replace("n == 7", "n == 100"),
    );
    desk.run(&["test", "top.c", "-p", "p"], 0);
    desk.run(
        &[
            "harden",
            "top.c",
            "-p",
            "p",
            "--no-mutants",
            "--no-climb",
            "--cases",
            "300",
            "--seed",
            "1",
        ],
        0,
    );
    assert_eq!(
        desk.json(&["test", "top.c", "-p", "p"], 1)["submissions"][0]["failure"]["input"],
        "100\n"
    );
}

#[test]
fn a_score_with_no_maximum_is_the_mark_as_it_is() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}",
        ),
        ("p/data/secret/test_group.yaml", "max_score: unbounded"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", ""),
        (
            "p/output_validator/v.c",
            "#include <stdio.h>\nint main(void) { fputs(\"37.5\", fopen(\"feedback/score.txt\", \"w\")); return 42; }",
        ),
        ("class/a.c", "int main(void) {}"),
    ]);
    desk.run(&["grade", "class", "-p", "p", "--out", "marks"], 0)
        .says("no maximum");
    assert!(desk.read("marks/grades.csv").contains(",AC,37.5,"));
}
