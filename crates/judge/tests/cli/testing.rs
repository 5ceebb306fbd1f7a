//! `judge test`, `judge run` and `judge solve`: verdicts, scores, and the failure screen.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, bundled, has, signal, wait_until};

/// Doubles its input, and does `BUG` first when the input is 3.
fn doubler(bug: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n\
         int main(void) {{ int n; if (scanf(\"%d\", &n) != 1) return 9; if (n == 3) {{ {bug} }} printf(\"%d\\n\", 2 * n); }}\n"
    )
}

/// A problem with the inputs 1 to 6: an example, and then groups of two and three tests.
fn doubling(groups: &str) -> Desk {
    let desk = Desk::with(&[(
        "p/problem.toml",
        &format!("limits = {{ time = 0.3, memory = 64, output = 1 }}\n{groups}"),
    )]);
    for (name, n) in [
        "sample/1",
        "secret/a/1",
        "secret/a/2",
        "secret/b/1",
        "secret/b/2",
        "secret/b/10",
    ]
    .iter()
    .zip(1..)
    {
        desk.write(&format!("p/data/{name}.in"), format!("{n}\n"));
        desk.write(&format!("p/data/{name}.ans"), format!("{}\n", 2 * n));
    }
    desk
}

const GROUPS: &str = "[[groups]]\nname = 'a'\npoints = 40\n[[groups]]\nname = 'b'\npoints = 60\n";

fn verdicts(submission: &Value) -> Value {
    submission["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].clone())
        .collect()
}

#[test]
fn each_way_of_failing_gets_its_verdict_and_loses_only_its_group() {
    let desk = doubling(GROUPS);
    let programs = [
        ("AC", ""),
        ("WA", "n++;"),
        ("TLE", "for (volatile int i = 0;; ) i = 1;"),
        (
            "MLE",
            "for (int i = 0; i < 400; i++) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }",
        ),
        ("OLE", "for (int i = 0; i < 4000000; i++) puts(\"6\");"),
        ("RE", "puts(\"6\"); return 1;"),
        ("CE", "nonsense"),
    ];
    let files: Vec<String> = programs
        .iter()
        .map(|(verdict, _)| format!("{verdict}.c"))
        .collect();
    files
        .iter()
        .zip(programs)
        .for_each(|(file, (_, bug))| desk.write(file, doubler(bug)));
    // Where fresh memory is slow to touch, filling more of it would pass the time limit first.
    let args: Vec<&str> = ["test", "-p", "p", "--memory-limit", "16"]
        .into_iter()
        .chain(files.iter().map(String::as_str))
        .collect();
    let report = desk.json(&args, 1);
    for (submission, (verdict, _)) in report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .zip(programs)
    {
        let score = match verdict {
            "AC" => 100.0,
            "CE" => 0.0,
            _ => 60.0,
        };
        let found =
            ["verdict", "score", "max_score", "language", "problem"].map(|key| &submission[key]);
        assert_eq!(
            json!(found),
            json!([verdict, score, 100.0, "c", "p"]),
            "{submission:#}"
        );
    }
    let tests = &report["submissions"][0]["tests"];
    assert_eq!(
        (&tests[0]["name"], &tests[5]["name"]),
        (&json!("sample/1"), &json!("secret/b/10"))
    );
    assert!(
        ["cpu_ms", "wall_ms", "memory_kib"]
            .iter()
            .all(|key| tests[0][key].is_u64())
    );
}

#[test]
fn a_timeout_spares_the_tests_that_can_no_longer_score_whatever_the_jobs() {
    let desk = doubling(&format!("{GROUPS}depends = ['a']\n"));
    desk.write("slow.c", doubler("for (volatile int i = 0;; ) i = 1;"));
    for jobs in ["1", "4"] {
        let report = desk.json(&["test", "slow.c", "-p", "p", "-j", jobs], 1);
        assert_eq!(
            verdicts(&report["submissions"][0]),
            json!(["AC", "AC", "TLE", null, null, null])
        );
        assert_eq!(report["submissions"][0]["score"], 0.0);
    }
}

#[test]
fn the_limit_is_exact_though_a_crowded_run_gets_more() {
    let desk = doubling(GROUPS);
    let burn = |millis: u32| {
        format!(
            "#include <time.h>\n{}",
            doubler(&format!(
                "while (clock() < {millis} * (CLOCKS_PER_SEC / 1000));"
            ))
        )
    };
    desk.write("under.c", burn(240));
    desk.write("over.c", burn(360));
    let report = desk.json(&["test", "under.c", "over.c", "-p", "p"], 1);
    assert_eq!(
        json!([
            report["submissions"][0]["verdict"],
            report["submissions"][1]["verdict"]
        ]),
        json!(["AC", "TLE"])
    );
    assert_eq!(
        desk.json(&["test", "over.c", "-p", "p", "--time-limit", "1"], 0)["submissions"][0]["verdict"],
        "AC"
    );
}

#[test]
fn scores_follow_the_groups() {
    let table = [
        (
            "[[groups]]\nname = 'a'\npoints = 40\nscoring = 'each'\n[[groups]]\nname = 'b'\npoints = 60\n",
            80.0,
        ),
        (
            "[[groups]]\nname = 'a'\npoints = 40\n[[groups]]\nname = 'b'\npoints = 60\ninclude = ['a']\n",
            0.0,
        ),
        ("[[groups]]\nname = 'a'\n[[groups]]\nname = 'b'\n", 50.0),
        ("", 80.0),
    ];
    for (groups, score) in table {
        let desk = doubling(groups);
        desk.write("wrong.c", doubler("n++;"));
        assert_eq!(
            desk.json(&["test", "wrong.c", "-p", "p"], 1)["submissions"][0]["score"],
            score,
            "{groups}"
        );
    }
}

#[test]
fn an_example_counts_toward_the_verdict_and_not_the_points() {
    let desk = doubling(GROUPS);
    desk.write("p/data/sample/1.ans", "7\n");
    desk.write("right.c", doubler(""));
    let report = desk.json(&["test", "right.c", "-p", "p"], 1);
    assert_eq!(
        json!([
            report["submissions"][0]["verdict"],
            report["submissions"][0]["score"]
        ]),
        json!(["WA", 100.0])
    );
}

#[test]
fn a_failure_is_one_screen_and_its_command_repeats_it() {
    let desk = doubling(GROUPS);
    desk.write(
        "my file.c",
        doubler("fputs(\"\\033[2Jdebug\\n\", stderr); printf(\"6\\xff\"); return 0;"),
    );
    let ran = desk.run(&["test", "my file.c", "-p", "p", "--quiet"], 1);
    insta::assert_snapshot!(ran.stdout, @r"
    my file.c fails on secret/a/2: WA (wrong answer)
    line 1: expected `6`, got `6�`

    Input:
    3

    Output:
    expected 1 | 6
    actual   1 | 6\xff
               |  ^ first difference

    Standard error:
    \x1b[2Jdebug

    Repeat with: judge test 'my file.c' -p p --only secret/a/2
    ");
    let repeat = ran.stdout.split("Repeat with: ").nth(1).unwrap();
    desk.shell(repeat, 1)
        .says("fails on secret/a/2")
        .says("p: 1 test.");
}

#[test]
fn long_texts_are_cut_around_the_difference() {
    let numbers: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    let program = "#include <stdio.h>\nint main(void) { for (int n; scanf(\"%d\", &n) == 1; ) printf(\"%d\\n\", n + (n == 70000)); }";
    let desk = Desk::with(&[
        ("t/1.in", &numbers),
        ("t/1.out", &numbers),
        ("cat.c", program),
    ]);
    let ran = desk
        .run(&["test", "cat.c", "-p", "t"], 1)
        .says("expected 70000 | 70000")
        .says("The whole input is in t/1.in");
    assert!(ran.stdout.lines().count() < 45, "{}", ran.stdout);
    let failure = desk.json(&["test", "cat.c", "-p", "t"], 1)["submissions"][0]["failure"].take();
    assert_eq!(
        json!([failure["truncated"], failure["file"]]),
        json!([true, "t/1.in"])
    );
    assert!(
        failure["actual"]
            .as_str()
            .unwrap()
            .contains("69999\n70001\n70001\n")
    );
}

#[test]
fn only_picks_tests_and_groups_and_never_nothing() {
    let desk = doubling(GROUPS);
    desk.write("wrong.c", doubler("n++;"));
    let report = desk.json(
        &[
            "test", "wrong.c", "-p", "p", "--only", "b", "--only", "sample/1",
        ],
        0,
    );
    assert_eq!(
        verdicts(&report["submissions"][0]),
        json!(["AC", "AC", "AC", "AC"])
    );
    assert_eq!(report["submissions"][0]["score"], Value::Null);
    desk.run(&["test", "wrong.c", "-p", "p", "--only", "sampel/1"], 2)
        .says("did you mean `sample/1`?");
}

#[test]
fn a_suite_that_is_not_whole_gives_no_verdict() {
    let desk = doubling(&format!("{GROUPS}[[groups]]\nname = 'c'\npoints = 1\n"));
    desk.write("right.c", doubler(""));
    desk.write("empty/notes.txt", "");
    desk.write("unanswered/1.in", "1\n");
    desk.run(&["test", "right.c", "-p", "p"], 2)
        .says("the group `c` has no tests");
    desk.run(&["test", "right.c", "-p", "empty"], 2)
        .says("has no tests");
    desk.run(&["test", "right.c", "-p", "unanswered"], 2)
        .says("1.in has no answer");
}

#[test]
fn a_test_may_be_named_like_one_of_a_problems_folders() {
    let desk = Desk::with(&[
        ("p/1.in", "1\n"),
        ("p/1.out", "2\n"),
        ("p/data.in", "3\n"),
        ("p/data.out", "6\n"),
    ]);
    desk.write("wrong.c", doubler("n++;"));
    desk.run(&["test", "wrong.c", "-p", "p"], 1);
}

#[test]
fn run_gives_a_solution_the_problems_files() {
    let desk = Desk::with(&[("p/problem.toml", "input_file = 'in.txt'\n")]);
    let source = "#include <stdio.h>\nint main(void) { putchar(fgetc(fopen(\"in.txt\", \"r\"))); }";
    desk.write("a.c", source);
    let report = desk
        .feed(&["run", "a.c", "-p", "p", "--json"], "7\n", 0)
        .json();
    assert_eq!(
        json!([report["stdout"], report["hint"]]),
        json!(["7", null])
    );
}

#[test]
fn a_source_that_is_refused_does_not_stop_the_others() {
    let desk = doubling(GROUPS);
    desk.write("right.c", doubler(""));
    let report = desk.json(&["test", "absent.c", "right.c", "-p", "p"], 2);
    assert_eq!(
        json!([
            report["submissions"][0]["verdict"],
            report["submissions"][1]["verdict"]
        ]),
        json!([null, "AC"])
    );
}

#[test]
fn tests_judge_the_same_however_they_were_saved() {
    // Fails on any byte but digits and line feeds, and on a missing last one.
    let strict = "#include <stdio.h>\nint main(void) { int c, last = 0; while ((c = getchar()) != EOF) { if (c != 10 && (c < 48 || c > 57)) return 1; putchar(last = c); } return last != 10; }";
    let desk = Desk::with(&[("strict.c", strict)]);
    let saved: [&[u8]; 4] = [
        b"1\r\n2\r\n",
        b"\xef\xbb\xbf1\n2\n",
        b"1\n2",
        b"\xff\xfe1\0\r\0\n\x002\0",
    ];
    for (index, bytes) in saved.iter().enumerate() {
        desk.write(&format!("t/{index}.in"), bytes);
        desk.write(&format!("t/{index}.ans"), bytes);
    }
    for unit in ["tokens", "lines", "exact"] {
        desk.run(&["test", "strict.c", "-p", "t", "--compare", unit], 0);
    }
}

#[test]
fn the_bundled_wrong_solution_is_caught_and_shrunk() {
    let (problem, wrong) = (
        bundled("remote"),
        bundled("remote/submissions/wrong_answer/same_length.c"),
    );
    let report = Desk::new().json(&["test", &wrong, "-p", &problem, "--shrink"], 1);
    let small = &report["submissions"][0]["counterexample"];
    assert_eq!(small["verdict"], "WA");
    assert_eq!(
        small["input"].as_str().unwrap().split_whitespace().count(),
        3,
        "{small}"
    );
}

#[test]
fn run_shows_the_output_alone_on_standard_output() {
    let desk = Desk::with(&[
        ("right.c", &doubler("")),
        ("crash.c", &doubler("abort();")),
        ("three.in", "3"),
    ]);
    let ran = desk
        .feed(&["run", "right.c"], "21", 0)
        .says("CPU time")
        .says("memory");
    assert_eq!(ran.stdout, "42\n");
    let report = desk.json(&["run", "crash.c", "--input", "three.in"], 1);
    assert_eq!(
        json!([report["verdict"], report["signal"]]),
        json!(["RE", 6])
    );
}

#[test]
fn solve_answers_or_names_the_bad_line() {
    let desk = Desk::new();
    assert_eq!(
        desk.feed(
            &["solve", "-p", &bundled("remote")],
            "5457\r\n3\r\n6 7 8",
            0
        )
        .stdout,
        "6\n"
    );
    desk.feed(&["solve", "-p", &bundled("dslr")], "2\n1 2\n3 x\n", 1)
        .says("line 3");
}

#[test]
fn a_result_that_cannot_be_written_is_no_pass() {
    let mut command = Desk::new().command(&["random", "--format", "n: 1..9", "--seed", "1"]);
    let child = command
        .current_dir("/")
        .stdout(File::create("/dev/full").unwrap())
        .spawn();
    Ran::of(child.unwrap()).exits(3).says("cannot write");
}

#[test]
fn watch_runs_again_on_each_save() {
    if !has(&["python"]) {
        return;
    }
    let desk = doubling(GROUPS);
    desk.write("a.py", "print(0)\n");
    let log = File::create(desk.path("log")).unwrap();
    let child = desk
        .command(&["test", "a.py", "-p", "p", "--watch"])
        .stdout(log)
        .spawn()
        .unwrap();
    wait_until("the first run ends", || desk.read("log").contains("0/6"));
    desk.write("a.py", "print(2 * int(input()))\n");
    wait_until("the second run ends", || desk.read("log").contains("6/6"));
    signal(&child, "INT");
    Ran::of(child).exits(130);
}
