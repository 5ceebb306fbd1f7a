//! What the first release wrote and offered still holds. Its own binary wrote `fixtures/release-1`,
//! so those files never change: `course` is a teacher's folder with its marks and two shards,
//! `flags.txt` is read from its help, and `json-keys.txt` from its output for the commands listed there.

use serde_json::{Value, json};

use crate::support::{Desk, Ran, fixture, has};

/// Lists whose entries depend on how far a search gets.
const MAY_BE_EMPTY: [&str; 1] = ["records[]"];

fn course() -> Desk {
    let desk = Desk::new();
    desk.copy(fixture("release-1/course"), ".");
    desk
}

/// Each command of a list, with the lines below it.
fn sections(list: &str) -> Vec<(String, Vec<String>)> {
    let text = std::fs::read_to_string(fixture(&format!("release-1/{list}"))).unwrap();
    let section = |section: &str| {
        let mut lines = section.lines().map(String::from);
        (lines.next().unwrap(), lines.collect())
    };
    text.split("$ ").skip(1).map(section).collect()
}

#[test]
fn every_flag_is_still_there_with_its_values() {
    let desk = Desk::new();
    let commands = sections("flags.txt");
    assert_eq!(commands.len(), 19);
    for (command, flags) in commands {
        let help = desk.shell(&format!("{command} -h"), 0).stdout;
        let help = help.replace("\n      --", "\n  --");
        let entries: Vec<String> = help
            .split("\n  -")
            .skip(1)
            .map(|it| format!("-{it}"))
            .collect();
        for flag in flags {
            let found = entries.iter().any(|entry| offers(entry, &flag));
            assert!(found, "`{command}` has lost {flag}:\n{help}");
        }
    }
}

/// Whether an entry of the help describes a flag such as `-c --color <VALUE> auto never`.
fn offers(entry: &str, flag: &str) -> bool {
    let usage = entry.lines().next().unwrap().split("  ").next().unwrap();
    let has = |text: &str, word| text.split([' ', '\n', ',', '[', ']']).any(|it| it == word);
    usage.contains('<') == flag.contains('<')
        && flag.split(' ').all(|word| match word {
            "<VALUE>" => true,
            name if name.starts_with('-') => has(usage, name),
            value => has(entry, value),
        })
}

/// Whether `path` leads to a value of this kind. Null stands for any kind, and any kind for null.
fn holds(value: &Value, path: &[&str], kind: &str) -> bool {
    let [key, rest @ ..] = path else {
        let found = match value {
            Value::Null => kind,
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        return kind == "null" || kind == found;
    };
    match key.strip_suffix("[]") {
        Some(list) => value[list].as_array().is_some_and(|entries| {
            entries.iter().any(|entry| holds(entry, rest, kind))
                || (entries.is_empty() && MAY_BE_EMPTY.contains(key))
        }),
        None => value.get(key).is_some_and(|below| holds(below, rest, kind)),
    }
}

#[test]
fn every_command_keeps_its_exit_code_and_its_json_keys() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = course();
    let commands = sections("json-keys.txt");
    for (command, _) in sections("flags.txt") {
        assert!(commands.iter().any(|(line, _)| line.contains(&command)));
    }
    for (line, facts) in commands {
        let code = facts[0].strip_prefix("exit ").unwrap().parse().unwrap();
        let document = desk.shell(&format!("{line} --json"), code).json();
        for fact in &facts[1..] {
            let (path, kind) = fact.split_once(' ').unwrap();
            let path: Vec<&str> = path.split('.').collect();
            assert!(
                holds(&document, &path, kind),
                "`{line}` has lost {fact}: {document:#}"
            );
        }
    }
}

fn report(desk: &Desk, folder: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{folder}/results.json"))).unwrap()
}

fn marks(report: &Value) -> Value {
    let students = report["students"].as_array().unwrap().iter();
    students
        .map(|it| json!([it["student"], it["score"]]))
        .collect()
}

/// Ann and Bob have both mended their programs since.
fn regrade(desk: &Desk, more: &str) -> Ran {
    let line = "cp add/add.py class/ann.py; cp add/add.py class/bob.py; \
        judge grade class -p add --roster roster.csv --out marks --feedback-budget 0";
    desk.shell(&format!("{line} {more}"), 0)
}

#[test]
fn a_folder_of_marks_keeps_all_its_rows_under_only() {
    if !has(&["python"]) {
        return;
    }
    let desk = course();
    let before = report(&desk, "marks");
    for _ in 0..2 {
        let ran = regrade(&desk, "--only ann");
        assert!(!ran.stderr.contains("edited"), "{}", ran.stderr);
        let after = report(&desk, "marks");
        assert_eq!(
            marks(&after),
            json!([["ann", 100.0], ["bob", 45.0], ["cy", 100.0], ["di", null]])
        );
        for key in ["verdict", "tests", "counterexample", "files"] {
            let [old, new] = [&before, &after].map(|report| &report["submissions"][1][key]);
            assert!(contains(new, old), "{key}: {new}");
        }
        assert!(desk.read("marks/students/bob.html").contains("1000 0"));
    }
}

#[test]
fn marks_from_other_tests_are_never_joined_with_new_ones() {
    if !has(&["python"]) {
        return;
    }
    let desk = course();
    desk.write("add/data/secret/small/1.in", "4 3\n");
    regrade(&desk, "--only ann").says("everyone in it is graded again");
    assert_eq!(
        marks(&report(&desk, "marks")),
        json!([["ann", 100.0], ["bob", 105.0], ["cy", 100.0], ["di", null]])
    );
    regrade(&desk, "--only ann --time-limit 5").says("everyone in it is graded again");
    desk.shell(
        "judge grade class -p add --roster roster.csv --shard 2/2 --out shard-3",
        0,
    );
    desk.shell("judge merge shard-1 shard-3 --out merged", 2)
        .says("another release");
}

/// Whether `new` is `old`, but for added keys.
fn contains(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().all(|(key, old)| contains(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| contains(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_folder_of_marks_is_graded_into_again() {
    if !has(&["python"]) {
        return;
    }
    let desk = course();
    let ran = regrade(&desk, "");
    assert!(!ran.stderr.contains("edited"), "{}", ran.stderr);
    assert_eq!(
        marks(&report(&desk, "marks")),
        json!([["ann", 100.0], ["bob", 105.0], ["cy", 100.0], ["di", null]])
    );
}

#[test]
fn shards_merge() {
    let desk = course();
    let line = "judge merge shard-2 shard-1 --corrections marks/corrections.csv --out merged";
    desk.shell(line, 0);
    assert_eq!(
        marks(&report(&desk, "merged")),
        marks(&report(&desk, "marks"))
    );
}
