//! The shape that a few examples are given.

use judge_infer::{Input, has_same_shape};

use crate::{infer, plain};

#[track_caller]
fn shows(texts: &[&str], parts: &[&str]) {
    let inference = infer(texts);
    let format = plain(&inference);
    assert_eq!(inference.left_out, [], "{format}");
    assert!(parts.iter().all(|part| format.contains(part)), "{format}");
}

#[test]
fn an_array_and_its_count_get_round_bounds_and_comments() {
    let inference = infer(&["1\n7\n", "3\n98 2 5\n", "5\n1 9 40 40 8\n"]);
    assert_eq!(
        inference.format,
        "n: 1..5       # seen from 1 to 5\na[n]: 1..100  # seen from 1 to 98\n"
    );
    assert_eq!(inference.warnings, []);
}

#[test]
fn counts_may_be_formulas() {
    shows(&["1\n\n", "3\n70 20\n", "4\n50 50 90\n"], &["a[n-1]:"]);
    shows(&["1\n70 20\n", "2\n50 50 90 20\n"], &["a[2*n]:"]);
    shows(
        &["1\n70\n", "3\n70\n20 50\n50 90 20\n"],
        &["g[i in 1..n][i]:"],
    );
    shows(
        &["2 3\n70 20 20\n50 90 20\n", "3 1\n40\n60\n20\n"],
        &["g[n][m]:"],
    );
    shows(
        &["2 3\n.#.\n##.\n", "1 4\n#..#\n"],
        &["rows[n]: string(m, \"#.\") lines"],
    );
    shows(
        &["3 1.5 2.75 3\n", "2 6.8 2\n"],
        &["n: 2..", ", a[n]: real("],
    );
}

#[test]
fn rows_may_carry_their_own_counts() {
    shows(
        &["2\n3 70 20 20\n1 50\n", "3\n0\n2 90 90\n1 40\n"],
        &["repeat n { k: 0..", "a[k]:"],
    );
}

#[test]
fn cases_are_blocks() {
    shows(
        &["2\n3\n70 20 20\n1\n50\n", "1\n2\n90 40\n"],
        &["repeat t { n:", "a[n]:"],
    );
    shows(
        &[
            "2\n5\n10110\n7\n1011101\n",
            "3\n4\n1101\n6\n101001\n3\n110\n",
        ],
        &["repeat t { n:", "string(n, \"01\")"],
    );
    shows(
        &[
            "2\n1\n70 20\n3\n50 90\n40 40\n20 90\n",
            "1\n2\n90 40\n10 30\n",
        ],
        &["repeat t { n:", "repeat n { x:"],
    );
    shows(
        &["2\n\n1\n70\n\n3\n50 20 90\n", "1\n\n2\n90 40\n"],
        &["repeat t { \"\"; n:"],
    );
}

#[test]
fn rounds_may_end_with_a_line_or_with_the_input() {
    shows(
        &["70 20\n50 90\n0 0\n", "40 40\n0 0\n"],
        &["until \"0 0\" { x:"],
    );
    shows(
        &["2\n70 20\n3\n50 90 40\n0\n", "1\n40\n0\n"],
        &["until \"0\" { n:", "a[n]:"],
    );
    shows(&["70 20\n50 90\n30 10\n", "40 40\n"], &["until eof { x:"]);
    shows(
        &["70 20 50\n", "40 40\n", "90 10 30 30 20\n"],
        &["a[2..5]:"],
    );
    shows(
        &["70 20 50 0\n", "40 0\n", "90 10 30 30 0\n"],
        &["a[1..5]:", ", 0"],
    );
}

#[test]
fn queries_are_told_apart_by_their_tags() {
    shows(
        &[
            "4\n1 70\n2 30 40\n1 20\n2 50 10\n",
            "4\n2 90 20\n1 50\n1 10\n2 60 60\n",
        ],
        &["repeat q { one of { 1, x:", "or { 2, x:"],
    );
    shows(
        &["4\npush 70\npop\npush 20\ntop\n", "3\npush 50\ntop\npop\n"],
        &["{ \"pop\" }", "{ \"push\", x:"],
    );
}

#[test]
fn words_get_their_kinds() {
    shows(
        &["12:05\n", "00:59\n", "23:30\n"],
        &["hh: 0..23 padded 2 ~ \":\" ~ mm:"],
    );
    shows(&["3\n70,20,50\n", "2\n40,40\n"], &["a[n]:", "joined \",\""]);
    shows(&["4\n70 x 20 50\n", "3\nx 40 40\n"], &["| \"x\""]);
    shows(
        &["3\nred\nblue\nred\n", "2\nblue\nred\n"],
        &["\"blue\" | \"red\""],
    );
    shows(&["quick\n", "brown\n", "fox\n"], &["\"a-z\")"]);
    shows(&["(())\n", "()()\n", "(()())\n"], &["brackets("]);
    shows(&["가\n", "나\n"], &["\"가\" | \"나\""]);
    shows(&[&"1234567890".repeat(5), "7"], &["digits(1..50)"]);
}

#[test]
fn free_text_is_said_and_is_no_shape() {
    let texts = ["the quick brown fox\n", "jumps over\n", "a lazy dog\n"];
    let inference = infer(&texts);
    assert!(
        inference.format.starts_with("line: text("),
        "{}",
        inference.format
    );
    assert_eq!(inference.warnings[0].kind, "free-text");
    let inputs = |texts: [&'static str; 3]| {
        texts.map(|text| Input {
            name: "",
            bytes: text.as_bytes(),
        })
    };
    assert!(!has_same_shape(&inputs(texts), b"some more\n"));
    let arrays = inputs(["1\n7\n", "2\n5 5\n", "3\n4 9 2\n"]);
    assert!(has_same_shape(&arrays, b"4\n-1000 0 0 1000\n"));
    assert!(!has_same_shape(&arrays, b"4\n1 2 3\n"));
}

#[test]
fn sizes_go_below_those_seen_only_as_far_as_the_evidence_allows() {
    shows(&["5\n", "8\n", "20\n"], &["n: 2..20"]);
    let many = [3, 3, 4, 5, 6, 7, 9, 10, 15, 20, 50, 99, 100].map(|it| format!("{it}\n"));
    assert_eq!(plain(&infer(&many)), "n: 3..100");
}

#[test]
fn a_layout_block_settles_what_one_example_cannot() {
    let statement = "## Input\n\n```\nN K\nA_1 A_2 ... A_K\n```\n";
    let shown = [Input {
        name: "1",
        bytes: b"3 3\n7 8 9\n",
    }];
    let has_shape = |other: &[u8]| judge_infer::has_stated_shape(statement, &shown, other);
    assert!(has_shape(b"5 2\n7 8\n") && !has_shape(b"2 5\n7 8\n"));
}
