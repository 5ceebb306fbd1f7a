//! What the commands make of spacing, hidden values and costly conditions.

use crate::support::{Desk, Ran, signal, wait_until};

const PAIRS: &str = "a[n]: 1..1e9; require all(i in 0..n-1, j in 0..i-1, a[i] != a[j] + 1)";
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

#[test]
fn lenient_validation_forgives_spacing_and_nothing_else() {
    let strict = "#include <stdio.h>\n#include <string.h>\n\
        int main(void) { char s[99] = {0}; fread(s, 1, 98, stdin); return strcmp(s, \"2\\n1 2\\n\") != 0; }";
    let desk = Desk::with(&[
        ("loose.in", "\u{feff}2 \r\n 1\t 2\r\n\r\n"),
        ("wrong.in", "2\r\n1  10"),
        ("strict.c", strict),
    ]);
    let (format, validator) = (
        ["--format", "n: 1..5; a[n]: 1..9"],
        ["--validator", "strict.c"],
    );
    desk.write("p/problem.toml", "validator = '../strict.c'");
    for flags in [
        format.to_vec(),
        [format, validator].concat(),
        vec!["-p", "p"],
    ] {
        let validate =
            |args: &[&str], code| desk.json(&[&["validate"], args, &flags].concat(), code);
        validate(&["loose.in"], 1);
        validate(&["loose.in", "--lenient"], 0);
        let file = &validate(&["wrong.in", "--lenient"], 1)["files"][0];
        assert!(
            flags[0] == "-p" || (file["line"] == 2 && file["column"] == 4),
            "{file}"
        );
    }
}

#[test]
fn validate_says_when_hidden_values_were_not_checked() {
    let format = "n: 1..99; hidden pick[n]: 0..1; a[n]: 1..9; s: sum(i in 0..n-1, pick[i] * a[i])";
    let input = |n: usize, sum: usize| format!("{n}\n{}\n{sum}\n", vec!["2"; n].join(" "));
    let desk = Desk::with(&[
        ("yes.in", &input(3, 4)),
        ("no.in", &input(3, 3)),
        ("open.in", &input(60, 61)),
    ]);
    let validate = |file, code| desk.json(&["validate", file, "--format", format], code);
    assert_eq!(validate("yes.in", 0)["warnings"], serde_json::json!([]));
    validate("no.in", 1);
    assert_eq!(
        validate("open.in", 0)["warnings"][0]["kind"],
        "hidden-values-unchecked"
    );
}

#[test]
fn a_planted_answer_is_found_and_shrunk() {
    let desk = Desk::with(&[
        (
            "right.c",
            "#include <stdio.h>\nint main(void) { long long a, b, c; scanf(\"%lld %lld %lld\", &a, &b, &c); puts(a * b == c && a > 1000 ? \"YES\" : \"NO\"); }",
        ),
        (
            "wrong.c",
            "#include <stdio.h>\nint main(void) { puts(\"NO\"); }",
        ),
    ]);
    let format = "hidden x: 1..1e9, y: 1..1e9; a: x, b: y, c: x * y";
    let report = desk.json(
        &[
            "stress",
            "wrong.c",
            "--reference",
            "right.c",
            "--format",
            format,
            "--seed=1",
            "--budget=600",
        ],
        1,
    );
    assert_eq!(report["failure"]["input"], "1001 1 1001\n", "{report:#}");
}

#[test]
fn a_draw_does_not_outlast_the_budget() {
    // `any` may stop early, so nothing foresees that every draw takes all the steps allowed.
    let format =
        "n: 1..9; a[n]: 1..9; require any(i in 0..1e4, j in 0..1e4, 2 * (i + j + a[0]) % 2 == 1)";
    let desk = Desk::with(&[("echo.c", ECHO)]);
    desk.run(
        &[
            "stress",
            "echo.c",
            "--reference",
            "echo.c",
            "--format",
            format,
            "--budget",
            "0.2",
        ],
        3,
    )
    .says("the budget ran out first");
}

#[test]
fn a_signal_ends_a_costly_draw() {
    let desk = Desk::with(&[
        ("p/input.format", &format!("n: 1e5; {PAIRS}")),
        ("p/reference.c", ECHO),
    ]);
    let child = desk
        .command(&["random", "-p", "p", "--seed", "1"])
        .spawn()
        .unwrap();
    wait_until("it has drawn for a while", || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap() > 20
    });
    signal(&child, "TERM");
    Ran::of(child).exits(130);
}
