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

#[test]
fn the_folder_that_holds_a_solution_goes_before_its_name() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk();
    desk.write("plain/1.in", "1\n");
    desk.write("plain/1.ans", "1\n");
    for (file, problem) in [
        ("testcases/dice/submissions/accepted/a.py", "dice"),
        ("mystery/main.py", "mystery"),
        ("plain/a.py", "plain"),
        ("mystery/../a.py", "a"),
    ] {
        desk.write(file, ECHO);
        let report = desk.json(&["test", file], 0);
        assert_eq!(report["submissions"][0]["problem"], problem, "{file}");
    }
    desk.run(&["stress", "mystery/main.py", "--cases", "3"], 0)
        .says("Using the problem mystery, which holds mystery/main.py.");
}

#[test]
fn every_command_that_takes_a_solution_goes_by_its_name_or_says_that_it_does_not() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk();
    desk.write("c.py", ECHO);
    for command in [
        &["stress", "--cases", "3"][..],
        &["compare", "--no-growth", "--runs", "3"],
    ] {
        for problems in [&[][..], &["-p", "testcases"]] {
            desk.run(&[command, &["c.py"], problems].concat(), 0)
                .says("Using the problem testcases/C-sum");
        }
    }
    desk.write("testcases/a/problem.toml", "forbid = ['input']\n");
    desk.write("a.py", ECHO);
    desk.feed(&["run", "a.py"], "1\n", 0)
        .says("give -p testcases/a.");
    desk.feed(&["run", "a.py", "-p", "testcases"], "1\n", 1);

    desk.write("talk/problem.toml", "interactor = 'ask.py'\n");
    desk.write("talk/ask.py", "print(7, flush=True)\ninput()\n");
    desk.write("talk.py", ECHO);
    desk.run(&["run", "talk.py", "--interact"], 0)
        .says("the interactor accepts it");
}

#[test]
fn a_class_s_files_may_go_by_the_start_of_a_problem_s_name_in_similar() {
    let desk = desk();
    for file in ["ann_c.py", "bob_c.py", "ann_ds.py", "bob_ds.py"] {
        desk.write(&format!("class/{file}"), ECHO);
    }
    let report = desk.json(&["similar", "class", "-p", "c", "-p", "ds", "--all"], 0);
    assert_eq!(report["pairs"].as_array().unwrap().len(), 2);
}
