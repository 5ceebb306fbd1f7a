//! Statements, and files of pasted tests.

use crate::support::{Desk, has};

const STATEMENT: &str = "Input\nThe only line contains two integers a and b (1 ≤ a ≤ b ≤ 50). It is guaranteed that the sum is lucky.\n\
    Output\nPrint the sum.\nExample\nInput\n3 4\nOutput\n7\n";
const FORMAT: &str = "a: 1..50, b: a..50\n";

#[test]
fn a_statement_is_named_or_found() {
    let desk = Desk::with(&[
        ("sum.txt", STATEMENT),
        ("sum/statement.txt", STATEMENT),
        ("sum/1.in", "5 5\n"),
        ("sum/1.ans", "10\n"),
    ]);
    for flags in [["--statement", "sum.txt"], ["-p", "sum.txt"], ["-p", "sum"]] {
        let document = desk.json(&[&["infer"], &flags[..]].concat(), 0);
        assert_eq!(document["format"], FORMAT, "{flags:?}");
        assert_eq!(document["warnings"][0]["kind"], "promise-not-understood");
    }
}

#[test]
fn pasted_sections_are_tests() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "tests.txt",
            "Input\r\n1 2\r\nOutput\r\n3\r\n\r\nInput\r\n2 2\r\nOutput\r\n4",
        ),
        ("sum.py", "print(sum(map(int, input().split())))\n"),
        ("three.py", "print(3)\n"),
    ]);
    desk.run(&["test", "sum.py", "-p", "tests.txt"], 0);
    desk.run(&["test", "three.py", "-p", "tests.txt"], 1)
        .says("WA");
    desk.run(&["test", "sum.py", "-p", "three.py"], 2)
        .says("has no Input and Output sections");
}
