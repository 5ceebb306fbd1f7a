//! Promises, and what is said of those that are not kept or not understood.

use judge_generator::{Extent, Format};

use crate::{check, compact, read, warnings};

const ARRAY: &str = "The first line contains an integer n (1 ≤ n ≤ 90). The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 500).";
const EDGES: &str = "The first line contains integers n and m (2 ≤ n ≤ 90, 1 ≤ m ≤ 200). Each of the next m lines contains two integers u and v (1 ≤ u, v ≤ n).";

#[track_caller]
fn promised(layout: &str, example: &str, start: &str, cases: &[(&str, &str)]) {
    let cases: Vec<_> = cases
        .iter()
        .map(|it| (format!("{layout} {}", it.0), format!("{start}{}", it.1)))
        .collect();
    check(
        &cases
            .iter()
            .map(|it| (it.0.as_str(), example, it.1.as_str()))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn of_arrays() {
    promised(
        ARRAY,
        "3\n1 3 5\n",
        "n: 1..90; a[n]: 1..500",
        &[
            ("All a_i are distinct.", " distinct"),
            ("No two of the numbers are equal.", " distinct"),
            ("The numbers are not necessarily distinct.", ""),
            ("Different values stand for different colours.", ""),
            ("They are given in non-decreasing order.", " sorted"),
            (
                "It is guaranteed that a_1 < a_2 < ... < a_n.",
                " increasing",
            ),
            (
                "It is guaranteed that a_n > ... > a_2 > a_1.",
                " increasing",
            ),
            (
                "The sum of all a_i does not exceed 900.",
                "; require sum(a) <= 900",
            ),
            (
                "Each a_i is odd.",
                "; require all(i in 0..n-1, a[i] % 2 == 1)",
            ),
            ("If a_i < 9, the box is light.", ""),
            ("In 30% of the tests, n ≤ 5.", ""),
        ],
    );
}

#[test]
fn of_graphs() {
    promised(
        EDGES,
        "3 2\n1 2\n3 2\n",
        "n: 2..90, m: 1..200; ",
        &[
            ("The graph is connected.", "edges: graph(n, m) connected"),
            (
                "There are no loops or multiple edges.",
                "edges: graph(n, m)",
            ),
            (
                "The graph is connected. It may contain self-loops and multiple edges.",
                "edges: graph(n, m) connected multi loops",
            ),
            (
                "The graph is directed and has no cycles.",
                "edges: graph(n, m) directed acyclic",
            ),
            (
                "It is guaranteed that u ≠ v.",
                "repeat m { u: 1..n, v: 1..n; require u != v }",
            ),
        ],
    );
    let tree = "The first line has n (2 ≤ n ≤ 90). Each of the next n-1 lines has integers a, b and w (0 ≤ a < b < n, 1 ≤ w ≤ 9). They form a tree.";
    check(&[(
        tree,
        "2\n0 1 5\n",
        "n: 2..90; edges: tree(n) from 0 ordered with w: 1..9",
    )]);
}

#[test]
fn points_with_weights_are_drawn_apart() {
    let statement = "The first line has n (1 ≤ n ≤ 9). Each of the next n lines has integers x, y and w (1 ≤ x, y ≤ 3, 1 ≤ w ≤ 99). All the points are distinct.";
    let format = Format::parse(&read(statement, &["3\n1 1 5\n1 2 5\n2 1 5\n"]).format).unwrap();
    assert!(format.read(b"2\n1 2 5\n1 2 6\n").is_err());
    assert!(format.read(b"2\n1 2 5\n2 1 5\n").is_ok());
    assert!((0..50).all(|index| format.case(1, index, Extent::MAX).is_ok()));
}

#[test]
fn one_that_is_not_understood_is_quoted() {
    let promise = "It is guaranteed that the frog can get home.";
    let inference = read(&format!("{ARRAY} {promise}"), &["1\n4\n"]);
    assert_eq!(warnings(&inference), ["promise-not-understood"]);
    assert!(inference.warnings[0].message.contains(promise));
}

#[test]
fn one_that_an_example_breaks_is_left_out_and_said() {
    let inference = read(ARRAY, &["2\n4 700\n"]);
    assert_eq!(warnings(&inference), ["statement-contradicted"]);
    assert!(
        Format::parse(&inference.format)
            .unwrap()
            .read(b"2\n4 700\n")
            .is_ok()
    );
}

#[test]
fn the_statement_is_believed_against_one_test_among_many() {
    let mut tests: Vec<_> = (1..=12)
        .map(|it| format!("2\n{} {}\n", it * 7 % 5 + 1, it % 4 + 1))
        .collect();
    tests.push("1\n0\n".to_owned());
    let inference = read(ARRAY, &tests.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(compact(&inference), "n: 1..90; a[n]: 1..500");
    assert_eq!(inference.left_out.len(), 1);
}
