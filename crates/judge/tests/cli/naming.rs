//! Naming a problem with less: by the start of its name, or by the solution's.

use crate::support::{Desk, has};

const ECHO: &str = "print(input())\n";

fn desk() -> Desk {
    let desk = Desk::with(&[("testcases/dice/problem.toml", "aliases = ['14499']\n")]);
    for folder in [
        "testcases/a",
        "testcases/a2",
        "testcases/C-sum",
        "testcases/dice",
        "testcases/dslr",
        "mystery",
    ] {
        desk.write(&format!("{folder}/input.format"), "n: 1..3\n");
        desk.write(&format!("{folder}/reference.py"), ECHO);
        desk.write(&format!("{folder}/data/sample/1.in"), "1\n");
        desk.write(&format!("{folder}/data/sample/1.ans"), "1\n");
    }
    desk.write("testcases/cache/notes.txt", "no problem");
    desk
}

#[test]
fn the_start_of_a_name_is_enough_if_only_one_problem_has_it() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk();
    desk.write("x.py", ECHO);
    for (start, problem) in [
        ("c", "C-sum"),
        ("a", "a"),
        ("A", "a"),
        ("144", "dice"),
        ("ds", "dslr"),
        ("my", "mystery"),
    ] {
        let report = desk.json(&["test", "x.py", "-p", start], 0);
        assert_eq!(report["submissions"][0]["problem"], problem, "{start}");
    }
    for command in [
        &["random"][..],
        &["gen", "--check"],
        &["verify"],
        &["infer"],
        &["run", "x.py"],
        &["grade", ".", "--out", "out"],
    ] {
        desk.run(&[command, &["-p", "d"]].concat(), 2)
            .says("`d` could mean testcases/dice or testcases/dslr");
    }
    desk.run(&["random", "-p", "ice"], 2)
        .says("there is no problem `ice`");
}

#[test]
fn a_solution_s_name_finds_its_problem() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk();
    for (file, problem) in [
        ("c.py", "C-sum"),
        ("src/c_slow.v2.py", "C-sum"),
        ("a.py", "a"),
        ("14499.py", "dice"),
    ] {
        desk.write(file, ECHO);
        desk.run(&["test", file], 0).says(&format!(
            "Using the problem testcases/{problem}, by the name of {file}."
        ));
    }
    desk.run(&["stress", "c.py", "--cases", "3"], 0)
        .says("Using the problem testcases/C-sum");
    for (files, words) in [
        (&["d.py"][..], "could mean"),
        (&["my_try.py"], "which problem?"),
        (&["a.py", "c.py"], "not all named for one problem"),
    ] {
        desk.write(files[0], ECHO);
        desk.run(&[&["test"], files].concat(), 2).says(words);
    }
    // The folder that we are in, and flags that give the inputs, go before the name.
    desk.shell("cd mystery && judge test ../c.py", 0)
        .says("mystery: 1 test");
    let alone = desk.json(
        &["stress", "c.py", "--format", "n: 1..3", "--cases", "3"],
        0,
    );
    assert_eq!(alone["checked_by"], "nothing");
}
