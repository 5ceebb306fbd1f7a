//! `judge random` and `judge validate`.

use serde_json::json;

use crate::support::{Desk, bundled};

const EVEN: &str = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n) == 1 && n % 2 == 0) return 0; fputs(\"odd\", stderr); return 1; }";

#[test]
fn a_seed_decides_a_valid_input() {
    let desk = Desk::new();
    for problem in ["dslr", "remote", "dice"].map(bundled) {
        desk.run(
            &[
                "random", "-p", &problem, "--seed", "5", "--count", "20", "--out", "inputs",
            ],
            0,
        );
        assert_eq!(
            desk.run(&["random", "-p", &problem, "--seed", "7"], 0)
                .stdout,
            desk.read("inputs/random-7.in")
        );
        let mut inputs: Vec<_> = desk
            .snapshot("inputs")
            .into_iter()
            .map(|(_, bytes)| bytes)
            .collect();
        inputs.sort();
        inputs.dedup();
        assert!(inputs.len() > 15, "{problem}");
        desk.shell(&format!("judge validate inputs/*.in -p '{problem}'"), 0);
    }
}

#[test]
fn validate_is_strict_and_gives_the_place() {
    let desk = Desk::new();
    let table = [
        ("2\n1 10\n", 2, 3),
        ("2\n1 2 \n", 2, 4),
        ("2\r\n1 2\r\n", 1, 2),
        ("2\n1 2", 2, 4),
        ("2\n1 2\n\n", 3, 1),
        ("02\n1 2\n", 1, 1),
    ];
    for (input, line, column) in table {
        desk.write("x.in", input);
        let file = desk.json(&["validate", "x.in", "--format", "n: 1..5; a[n]: 1..9"], 1)["files"]
            [0]
        .take();
        assert_eq!(
            json!([file["valid"], file["line"], file["column"]]),
            json!([false, line, column]),
            "{input:?}"
        );
    }
    desk.feed(&["validate", "-", "--format", "n: 1..5"], "5\n", 0);
    desk.run(&["validate", "absent.in", "--format", "n: 1..5"], 2)
        .says("absent.in");
}

#[test]
fn a_validator_filters_what_no_format_can_state() {
    let desk = Desk::with(&[("even.c", EVEN), ("odd.in", "3\n")]);
    let flags = ["--format", "n: 1..99", "--validator", "even.c"];
    desk.run(&[&["validate", "odd.in"], &flags[..]].concat(), 1)
        .says("odd");
    desk.run(
        &[
            &["random", "--seed", "0", "--count", "12", "--out", "made"],
            &flags[..],
        ]
        .concat(),
        0,
    );
    for (name, _) in desk.snapshot("made") {
        assert_eq!(desk.read(&name).trim().parse::<u32>().unwrap() % 2, 0);
    }
    desk.run(
        &["random", "--format", "n: 1..1", "--validator", "even.c"],
        3,
    )
    .says("no valid input");
}

#[test]
fn a_format_that_cannot_be_met_names_its_line() {
    let error =
        Desk::new().json(&["random", "--format", "a: 1..5\nrequire a * a == 7"], 2)["error"]
            .to_string();
    assert!(error.contains("--format:2:"), "{error}");
}

#[test]
fn a_file_given_as_the_format_is_pointed_to_the_right_flag() {
    let desk = Desk::with(&[("input.format", "n: 1..9\n")]);
    desk.run(&["random", "--format", "input.format"], 2)
        .says("--format-file input.format");
}

#[test]
fn a_space_before_an_empty_string_is_named() {
    let format = "h: 1..9, s: string(0..h, \"ab\")";
    Desk::new()
        .feed(&["validate", "--format", format, "-"], "2 \n", 1)
        .says("a space at the end of the line");
}
