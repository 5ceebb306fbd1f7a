//! `judge.toml`, `problem.toml`, finding a problem, and mistakes in the arguments.

use crate::support::{Desk, Ran};

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", n); }";

fn workspace() -> Desk {
    Desk::with(&[
        ("judge.toml", "version = 1\nproblems = 'tasks'\n"),
        ("tasks/echo/problem.toml", "aliases = ['1000']\n"),
        ("tasks/echo/input.format", "n: 1..9\n"),
        ("tasks/echo/reference.c", ECHO),
        ("tasks/echo/data/sample/1.in", "4\n"),
        ("tasks/echo/data/sample/1.ans", "4\n"),
        ("mine/echo/a.c", ECHO),
    ])
}

#[test]
fn a_problem_is_found_by_name_alias_folder_or_from_inside() {
    let desk = workspace();
    let file = desk.path("mine/echo/a.c").display().to_string();
    let table: [(&str, &[&str]); 5] = [
        ("", &["-p", "echo"]),
        ("mine", &["-p", "echo"]),
        ("mine/echo", &["-p", "1000"]),
        ("", &["-p", "tasks/echo/"]),
        ("tasks/echo/data/sample", &[]),
    ];
    for (folder, flags) in table {
        let mut command = desk.command(&[&["test", &file, "--json"], flags].concat());
        let report = Ran::of(command.current_dir(desk.path(folder)).spawn().unwrap())
            .exits(0)
            .json();
        assert_eq!(report["submissions"][0]["problem"], "echo");
    }
    desk.run(&["test", &file, "-p", "ehco"], 2)
        .says("did you mean `echo`?");
    desk.run(&["test", &file], 2).says("which problem?");
}

#[test]
fn a_mistake_points_at_its_line_and_suggests_the_nearest_key() {
    let desk = workspace();
    desk.write(
        "tasks/echo/problem.toml",
        "title = 'Echo'\nlimits = { time = 1, memroy = 64 }\n",
    );
    insta::assert_snapshot!(desk.run(&["solve", "-p", "echo"], 2).stderr, @r"
    error: unknown key `memroy`
     --> tasks/echo/problem.toml:2:22
      |
    2 | limits = { time = 1, memroy = 64 }
      |                      ^^^^^^
      |
      = help: did you mean `memory`?
    ");
}

#[test]
fn every_kind_of_mistake_has_a_place_and_a_reason() {
    let problem = "tasks/echo/problem.toml";
    let table = [
        (
            "judge.toml",
            "problems = 'tasks'\nlimts = {}",
            "judge.toml:2:1",
            "`limits`",
        ),
        (
            "judge.toml",
            "problems = 'tasks'\n[languages.java]\ntiem = { factor = 2 }",
            "judge.toml:3:1",
            "`time`",
        ),
        (
            "judge.toml",
            "version = 2\nnovelty = 1",
            "judge.toml:1:11",
            "upgrade judge",
        ),
        (
            problem,
            "\nlimits = { time = -1 }",
            "problem.toml:2:19",
            "seconds",
        ),
        (
            problem,
            "limits = { time = nan }",
            "problem.toml:1:19",
            "seconds",
        ),
        (
            problem,
            "limits = { time = '2s' }",
            "problem.toml:1:19",
            "a number",
        ),
        (problem, "title = 'open", "problem.toml:1:14", "string"),
        (
            problem,
            "reference = 'refrence.c'",
            "problem.toml:1:13",
            "`reference.c`",
        ),
        (
            problem,
            "reference = { builtin = 'remot' }",
            "problem.toml:1:25",
            "`remote`",
        ),
        (
            problem,
            "reference = { bultin = 'remote' }",
            "problem.toml:1:15",
            "`builtin`",
        ),
        (
            problem,
            "check = { compare = 'token' }",
            "problem.toml:1:21",
            "`tokens`",
        ),
        (
            problem,
            "check = { compare = 'exact', builtin = 'dslr' }",
            "problem.toml:1:9",
            "do not go together",
        ),
        (
            problem,
            "[[groups]]\nname = '../x'",
            "problem.toml:2:8",
            "no slash",
        ),
        (
            problem,
            "[[groups]]\nname = 'a'\n[[groups]]\nname = 'a'",
            "problem.toml:4:8",
            "earlier group",
        ),
        (
            problem,
            "[[groups]]\nname = 'a'\ninclude = ['regresion']",
            "problem.toml:3:12",
            "`regression`",
        ),
        (
            problem,
            "[[groups]]\nname = 'a'\ndepends = ['a']",
            "problem.toml:3:12",
            "no group above",
        ),
        (
            problem,
            "[[groups]]\nname = 'a'\ncount = 4000000000",
            "problem.toml:3:9",
            "at most",
        ),
        (
            problem,
            "[[groups]]\nname = 'a'\nnarrow = 'N: 1..2'",
            "problem.toml:3:11",
            "`n`",
        ),
        (
            "tasks/echo/input.format",
            "size: 1..9\na[szie]: 0..1",
            "input.format:2:3",
            "`size`",
        ),
    ];
    for (file, text, place, advice) in table {
        for saved in [
            text.to_owned(),
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        ] {
            let desk = workspace();
            desk.write(file, &saved);
            let error = desk.json(&["solve", "-p", "echo"], 2)["error"].to_string();
            assert!(
                error.contains(place) && error.contains(advice),
                "{saved:?}: {error}"
            );
        }
    }
}

#[test]
fn limits_lie_in_layers_and_a_language_adds_its_allowance() {
    let desk = workspace();
    desk.write(
        "loop.c",
        "int main(void) { for (volatile int i = 0;; ) i = 1; }",
    );
    let run = |flags: &[&str]| desk.run(&[&["run", "loop.c", "-p", "echo"], flags].concat(), 1);
    desk.write(
        "judge.toml",
        "problems = 'tasks'\nlimits = { time = 0.03 }\n",
    );
    run(&[]).says("the limit is 0.03 s");
    desk.write("tasks/echo/problem.toml", "limits = { time = 0.04 }\n");
    run(&[]).says("the limit is 0.04 s");
    desk.write(
        "judge.toml",
        "problems = 'tasks'\n[languages.c]\ntime = { factor = 2, extra = 0.1 }\n",
    );
    run(&["--time-limit", "0.05"]).says("the limit is 0.2 s");
}

#[test]
fn a_mistake_in_the_arguments_is_json_too() {
    let desk = Desk::new();
    let mistakes: [&[&str]; 6] = [
        &["tset"],
        &["test"],
        &["stress", "a.c", "--cases", "0"],
        &["stress", "a.c", "--budget", "nan"],
        &[
            "random",
            "--format",
            "n: 1..2",
            "--seed",
            "9007199254740992",
        ],
        &["run", "a.c", "-j", "0"],
    ];
    for args in mistakes {
        assert_eq!(desk.json(args, 2)["status"], "error");
    }
}

#[test]
fn colour_comes_only_when_asked_for() {
    let desk = Desk::with(&[("1.in", "1\n")]);
    let validate = |flags: &[&str]| {
        desk.run(
            &[&["validate", "1.in", "--format", "n: 1..2"], flags].concat(),
            0,
        )
        .stdout
    };
    assert_eq!(validate(&[]), "1.in: valid\n");
    assert!(validate(&["--color", "always"]).contains('\x1b'));
    assert_eq!(validate(&["--quiet"]), "");
}
