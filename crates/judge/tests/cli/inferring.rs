//! `judge infer`, and tests under the names that people give them.

use serde_json::json;

use crate::support::{Desk, Ran, has};

const TESTS: [(&str, &str); 3] = [
    ("tests/1.in", "1\r\n7"),
    ("tests/2.in", "3\n98 2 5\n"),
    ("tests/3.in", "5\n1 9 40 40 8\n"),
];
const FORMAT: &str = "n: 1..5       # seen from 1 to 5\na[n]: 1..100  # seen from 1 to 98\n";

#[test]
fn files_a_folder_and_a_problem_give_the_same_format() {
    let desk = Desk::with(&TESTS);
    for sources in [
        &["tests/1.in", "tests/2.in", "tests/3.in"][..],
        &["tests"],
        &["-p", "tests"],
    ] {
        assert_eq!(desk.run(&[&["infer"], sources].concat(), 0).stdout, FORMAT);
    }
    let document = desk.json(&["infer", "-p", "tests"], 0);
    assert_eq!(
        (&document["format"], &document["warnings"]),
        (&json!(FORMAT), &json!([]))
    );
}

#[test]
fn a_flawed_test_is_named() {
    let desk = Desk::with(&TESTS);
    desk.write("tests/short.in", "4\n10 20\n");
    desk.run(&["infer", "-p", "tests"], 0)
        .says("short was left out: line 2");
    let document = desk.json(&["infer", "-p", "tests"], 0);
    assert_eq!(document["format"], FORMAT);
    assert_eq!(document["left_out"][0]["name"], "short");
    assert_eq!(document["warnings"][0]["kind"], "left-out");
}

#[test]
fn save_never_replaces_a_format() {
    let desk = Desk::with(&TESTS);
    desk.run(&["infer", "-p", "tests", "--save"], 0);
    assert_eq!(desk.read("tests/input.format"), FORMAT);
    desk.run(&["validate", "tests/3.in", "-p", "tests"], 0);
    desk.write("tests/input.format", "n: 1..9\n");
    desk.run(&["infer", "-p", "tests", "--save"], 2)
        .says("is there already");
    assert_eq!(desk.read("tests/input.format"), "n: 1..9\n");
}

#[test]
fn with_no_input_there_is_no_format() {
    let desk = Desk::with(&[("empty.in", "")]);
    desk.run(&["infer", "empty.in"], 2).says("no whole input");
    desk.run(&["infer", "missing.in"], 2).says("missing.in");
}

#[test]
fn tests_are_found_as_people_name_them() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("double.py", "print(2 * int(input()))\n"),
        ("p/input1.txt", "1\n"),
        ("p/output1.txt", "2\n"),
        ("p/input/2.txt", "2\n"),
        ("p/output/2.txt", "4\n"),
        ("p/t3/SUM.INP", "3\n"),
        ("p/t3/SUM.OUT", "7\n"),
    ]);
    let verdicts = |code| {
        let document = desk.json(&["test", "double.py", "-p", "p"], code);
        let tests = document["submissions"][0]["tests"]
            .as_array()
            .unwrap()
            .iter();
        let mut verdicts: Vec<_> = tests
            .map(|it| format!("{} {}", it["name"], it["verdict"]).replace('"', ""))
            .collect();
        verdicts.sort();
        verdicts
    };
    assert_eq!(verdicts(1), ["input/2 AC", "input1 AC", "t3/SUM WA"]);
    desk.write("p/input4.txt", "4\n");
    desk.run(&["test", "double.py", "-p", "p"], 2)
        .says("input4.txt");
    // Beside tests that were always found, other files stay what they were.
    desk.write("p/a.in", "5\n");
    desk.write("p/a.ans", "10\n");
    assert_eq!(verdicts(0), ["a AC"]);
}

#[test]
fn under_verbatim_drawn_and_shrunk_inputs_end_as_the_tests_do() {
    let desk = Desk::with(&[
        ("p/1.in", "7"),
        ("p/1.ans", "1"),
        ("p/2.in", "95"),
        ("p/2.ans", "2"),
        ("p/input.format", "n: 1..1000\n"),
        ("all.py", "import sys; print(len(sys.stdin.read()))"),
        ("line.py", "print(len(input()))"),
        ("wrong.py", "print(min(2, len(input())))"),
    ]);
    let stress = |program, flags: &[&str], code| {
        let usual = ["stress", program, "--reference", "all.py", "-p", "p"];
        desk.json(
            &[&usual[..], &["--seed=1", "--cases=60"], flags].concat(),
            code,
        )
    };
    stress("line.py", &["--verbatim"], 0);
    let report = stress("wrong.py", &["--verbatim"], 1);
    assert_eq!(report["failure"]["input"], "100");
    assert_eq!(report["failure"]["expected"], "3\n");
    let random = || desk.run(&["random", "-p", "p", "--seed=1"], 0).stdout;
    let ended = random();
    desk.write("p/problem.toml", "verbatim = true\n");
    assert_eq!(random() + "\n", ended);
}

#[test]
fn under_verbatim_climbed_inputs_end_as_the_tests_do() {
    if !has(&["c"]) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  \
        printf(\"%d\\n\", n);\n  return getchar() != EOF;\n}\n";
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "verbatim = true\nreference = \"bare.c\"\n",
        ),
        ("p/data/sample/1.in", "7"),
        ("p/data/sample/1.ans", "7\n"),
        ("p/input.format", "n: 1..1000\n"),
        ("p/bare.c", source),
    ]);
    let slowest = [
        "stress",
        "p/bare.c",
        "-p",
        "p",
        "--slowest",
        "--cases=20",
        "--json",
    ];
    let mut command = desk.command(&slowest);
    let child = command.env("TMPDIR", desk.path("")).spawn().unwrap();
    let report = Ran::of(child).exits(0).json();
    let input = std::fs::read_to_string(report["slowest"]["file"].as_str().unwrap()).unwrap();
    assert!(input.parse::<u32>().is_ok(), "{input:?}");
}
