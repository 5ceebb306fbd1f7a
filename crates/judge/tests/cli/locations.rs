//! Where an error is: in the JSON, and through the manual's recipes for editors.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, fixture, has, lacks, repository};

const UNDECLARED: &str = "int main() {\n  int unused;\n  return x;\n}\n";

fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    desk.copy(fixture("grading/add"), "add");
    desk
}

fn place(holder: &Value) -> Value {
    json!([holder["location"]["file"], holder["location"]["line"]])
}

/// The manual's block of code in this language.
fn recipe(language: &str) -> String {
    let manual = fs::read_to_string(repository().join("docs/editors.md")).unwrap();
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

#[test]
fn a_compile_error_names_the_user_s_own_file_and_line() {
    let template = "#include <memory>\nint main() {\n  std::make_unique<int>(1, 2);\n}\n";
    let table = [
        ("c", "my src/a.c", UNDECLARED, 3, "undeclared"),
        (
            "c",
            "warned.c",
            "#warning x\nint main() { y; }\n",
            2,
            "undeclared",
        ),
        ("cpp", "template.cpp", template, 3, "initializer"),
        (
            "python",
            "src/a.py",
            "x = 1\nprint('error: ',\n",
            2,
            "SyntaxError",
        ),
        (
            "java",
            "src/sol.java",
            "public class Main {\n  int x = \"\";\n}\n",
            2,
            "incompatible types",
        ),
        (
            "rust",
            "src/a.rs",
            "fn main() {\n  let x: i32 = \"\";\n}\n",
            2,
            "mismatched types",
        ),
        (
            "go",
            "src/a.go",
            "package main\nfunc main() {\n  x := 1\n}\n",
            3,
            "not used",
        ),
        ("node", "src/a.js", "let a;\nlet = = 1\n", 2, "SyntaxError"),
    ];
    for (language, file, source, line, words) in table {
        if has(&[language]) {
            let report = Desk::with(&[(file, source)]).json(&["run", file], 1);
            assert_eq!(place(&report), json!([file, line]), "{report:#}");
            let message = report["location"]["message"].as_str().unwrap();
            assert!(message.contains(words), "{report:#}");
        }
    }
}

#[test]
fn every_command_says_where_a_program_does_not_build() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk(&[
        ("a.c", UNDECLARED),
        ("two/main.c", "#include \"own.h\"\nint main() {}\n"),
        ("two/own.h", "\nint f( {\n"),
        ("unlinked.c", "int f(void);\nint main() { return f(); }\n"),
        ("sum.py", "a = input().split()\nprint(sum(map(int, a)))\n"),
    ]);
    let report = desk.json(
        &["test", "sum.py", "two", "a.c", "unlinked.c", "-p", "add"],
        1,
    );
    let places = report["submissions"].as_array().unwrap().iter().map(place);
    assert_eq!(
        Value::from_iter(places),
        json!([
            [null, null],
            ["two/own.h", 2],
            ["a.c", 3],
            ["unlinked.c", null]
        ])
    );
    assert_eq!(place(&report), json!(["two/own.h", 2]));
    for (args, code) in [
        (&["stress", "a.c"][..], 1),
        (&["compare", "a.c", "sum.py"], 1),
        (&["stress", "sum.py", "--reference", "a.c"], 3),
    ] {
        let report = desk.json(&[args, &["-p", "add"]].concat(), code);
        assert_eq!(place(&report), json!(["a.c", 3]), "{args:?}");
    }
    let forbidden = desk.json(&["test", "sum.py", "-p", "add", "--forbid", "sum"], 1);
    assert_eq!(place(&forbidden), json!(["sum.py", 2]));
}

#[test]
fn a_mistake_in_a_file_of_settings_has_its_file_and_line() {
    let grade = ["grade", "class", "-p", "add", "--out", "out"];
    for (file, text, line) in [
        ("add/input.format", "a: 0..9\nb: 0..c\n", 2),
        ("add/problem.toml", "\n\ntitel = 'x'\n", 3),
        ("out/corrections.csv", "student,score\nann,1\nann,lots\n", 3),
        ("judge.toml", "\nproblems = 3\n", 2),
    ] {
        let desk = desk(&[("class/ann.pdf", "%PDF")]);
        desk.write(file, text);
        let report = desk.json(&grade, 2);
        assert_eq!(place(&report), json!([file, line]), "{report:#}");
    }
    let from_a_flag = desk(&[]).json(&["random", "--format", "a: 0..c"], 2);
    assert_eq!(from_a_flag.get("location"), Some(&Value::Null));
}

#[test]
fn the_matcher_for_vs_code_reads_real_output() {
    if !has(&["c", "node"]) {
        return;
    }
    let task = serde_json::from_str::<Value>(&recipe("json")).unwrap()["tasks"][0].take();
    let args = task["args"].as_array().unwrap().iter();
    let args = args.map(|it| {
        it.as_str()
            .unwrap()
            .replace("${relativeFile}", "my src/add.c")
    });
    let args = Vec::from_iter(args);
    let desk = desk(&[("my src/add.c", UNDECLARED)]);
    let ran = desk.run(&Vec::from_iter(args.iter().map(String::as_str)), 1);
    // VS Code matches each line with JavaScript's own regular expressions.
    let script = "const [it, text] = process.argv.slice(1).map((it) => JSON.parse(it)); \
        const found = text.split('\\n').map((line) => line.match(it.regexp)).filter(Boolean); \
        console.log(JSON.stringify(found.map((at) => [at[it.file], at[it.line], at[it.column], /undeclared/.test(at[it.message])])))";
    let shown = json!(format!("{}{}", ran.stdout, ran.stderr));
    let found = Command::new("node")
        .args(["-e", script])
        .args([&task["problemMatcher"]["pattern"], &shown].map(Value::to_string))
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&found.stdout).unwrap(),
        json!([["my src/add.c", "3", "10", true]])
    );
}

#[test]
fn vim_jumps_to_the_error() {
    if Command::new("vim").arg("--version").output().is_err() {
        lacks("install Vim (Debian: apt install vim)");
        return;
    }
    if !has(&["c"]) {
        return;
    }
    let desk = desk(&[("my src/add.c", UNDECLARED), ("vimrc", &recipe("vim"))]);
    let vim = r#"vim -N -n -i NONE -u vimrc -es 'my src/add.c' -c 'silent make' \
        -c 'call writefile([expand("%:.") . " " . line(".") . " " . col(".")], "place")' -c 'qa!'"#;
    desk.shell(vim, 0);
    assert_eq!(desk.read("place"), "my src/add.c 3 10\n");
    desk.write("add/input.format", "a: 0..9\nb: 0..c\n");
    desk.shell(vim, 0);
    assert_eq!(desk.read("place"), "add/input.format 2 7\n");
}
