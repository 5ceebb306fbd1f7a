//! Languages from `judge.toml`, and toolchains that are missing, broken or behind a shim.

use std::process::Command;

use super::{run, run_with};
use crate::support::{Desk, has, lacks};

/// Writes a shell script, and returns its path.
fn script(desk: &Desk, name: &str, body: &str) -> String {
    // A file that this process wrote cannot be executed while another test's new child still has it open.
    desk.write(".script", format!("#!/bin/sh\n{body}\n"));
    desk.shell(&format!("install -D .script {name}"), 0);
    desk.path(name).display().to_string()
}

#[test]
fn judge_toml_adds_a_language() {
    if Command::new("perl").arg("-v").output().is_err() && !lacks("install perl") {
        return;
    }
    let table =
        "[languages.perl]\nextensions = ['pl']\ncompile = 'perl -c {main}'\nrun = 'perl {main}'\n";
    let desk = Desk::with(&[
        ("judge.toml", table),
        ("1 a.PL", "print <STDIN> * 2;\r\n"),
        ("bad.pl", "print (;"),
        ("forks.pl", "print `echo child`;"),
    ]);
    run(&desk, &["1 a.PL"], "21")
        .prints("42")
        .has("language", "perl");
    run(&desk, &["bad.pl"], "")
        .gets("CE")
        .has("reason", "bad.pl line 1");
    run(&desk, &["forks.pl"], "").prints("");
    desk.write("judge.toml", format!("{table}processes = true\n"));
    run(&desk, &["forks.pl"], "").prints("child");
}

#[test]
fn a_missing_or_broken_toolchain_is_the_judges_failure() {
    let desk = Desk::with(&[("a.c", "int main(void) { return 0; }")]);
    desk.write("judge.toml", "[languages.c]\ntool = 'no-such-compiler'\n");
    desk.run(&["run", "a.c"], 3)
        .says("no-such-compiler was not found");
    desk.run(&["doctor"], 0)
        .says("no-such-compiler was not found");

    let broken = script(
        &desk,
        "bin/cc",
        "[ $1 = --version ] && exec echo 1.0\necho 'cc: cannot execute cc1' >&2; exit 1",
    );
    desk.write("judge.toml", format!("[languages.c]\ntool = '{broken}'\n"));
    desk.run(&["run", "a.c"], 3).says("cannot execute cc1");

    desk.write("judge.toml", "");
    desk.run(&["run", "a.c", "--flags", "-fno-such-flag"], 3)
        .says("with these flags");
}

#[test]
fn a_shim_is_resolved_once_and_the_rest_of_the_home_folder_stays_hidden() {
    let desk = Desk::with(&[
        (
            "judge.toml",
            "[languages.toy]\nextensions = ['toy']\nrun = 'toy {main}'\n",
        ),
        ("home/.toyenv/version", "1"),
        ("home/secret", "secret\n"),
    ]);
    let home = desk.path("home").display().to_string();
    desk.write(
        "a.toy",
        format!("read secret < {home}/secret; echo \"$version$secret\""),
    );
    script(&desk, "home/.toyenv/shims/toy", "exit 9");
    let manager =
        format!("cd {home}/.toyenv; echo >> asked; echo $PWD/versions/$(cat version)/bin/toy");
    script(&desk, "home/.toyenv/bin/toyenv", &manager);
    for version in ["1", "22"] {
        script(
            &desk,
            &format!("home/.toyenv/versions/{version}/bin/toy"),
            &format!("version={version}; . \"$1\""),
        );
    }
    let path = format!("{home}/.toyenv/shims:/usr/bin:/bin");
    let toy = |level| {
        run_with(
            &desk,
            &["a.toy", "--sandbox", level],
            "",
            &[("HOME", &home), ("PATH", &path)],
        )
    };

    toy("auto").prints("1");
    toy("basic").prints("1");
    toy("none").prints("1secret");
    assert_eq!(desk.read("home/.toyenv/asked"), "\n");
    desk.write("home/.toyenv/version", "22");
    toy("auto").prints("22");
}

#[test]
fn an_active_virtual_environment_is_used() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[("a.py", "import mine\nprint(mine.VALUE)")]);
    let library = "python3 -m venv --without-pip env && echo 'VALUE = 5' > $(echo env/lib/*/site-packages)/mine.py";
    desk.shell(library, 0);
    run(&desk, &["a.py"], "")
        .gets("RE")
        .has("reason", "ModuleNotFoundError");
    let environment = desk.path("env").display().to_string();
    for level in ["auto", "basic"] {
        run_with(
            &desk,
            &["a.py", "--sandbox", level],
            "",
            &[("VIRTUAL_ENV", &environment)],
        )
        .prints("5");
    }
}

#[test]
fn start_up_hooks_run_only_for_a_program_that_may_need_them() {
    if !has(&["python"]) {
        return;
    }
    let report = "import sys, heapq\nprint(hasattr(sys, 'hooked'))\n";
    let desk = Desk::with(&[
        ("plain.py", &format!("{report}sys.exit()")),
        ("exits.py", &format!("{report}exit()")),
    ]);
    let hook = "python3 -m venv --without-pip env && \
        echo 'import sys; sys.hooked = 1' > $(echo env/lib/*/site-packages)/hook.pth";
    desk.shell(hook, 0);
    let environment = desk.path("env").display().to_string();
    let run = |args: &[&str]| run_with(&desk, args, "", &[("VIRTUAL_ENV", &environment)]);
    run(&["plain.py"]).prints("False");
    run(&["exits.py"]).prints("True");
    run(&["plain.py", "--flags=-O"]).prints("True");
    desk.write("judge.toml", "languages.python.run_flags = ''");
    run(&["plain.py"]).prints("True");
}
