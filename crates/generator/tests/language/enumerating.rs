//! The enumerator is the ground for "proved on this format", so these tests are about completeness.

use std::collections::BTreeSet;

use judge_generator::{EnumerateError, Extent, Format};

use crate::support::{check_round_trip, is_dense, parse, random_inputs};

/// Every text of a small format, checked to be valid, new and no smaller than the one before.
fn all_texts(format: &Format) -> BTreeSet<Vec<u8>> {
    let (mut texts, mut size) = (BTreeSet::new(), 0);
    for input in format.enumerate() {
        let input = input.unwrap_or_else(|error| panic!("{format:?}: {error}"));
        let text = format.write(&input);
        assert_eq!(format.validate(&text), Ok(()), "{format:?}");
        assert!(
            std::mem::replace(&mut size, input.extent().size) <= size,
            "{format:?}"
        );
        assert!(texts.insert(text), "{format:?} repeats {input:?}");
    }
    texts
}

fn first(format: &str, count: usize) -> Vec<String> {
    let format = parse(format);
    let texts = format
        .enumerate()
        .take(count)
        .map(|input| format.write(&input.unwrap()));
    texts
        .map(|text| {
            String::from_utf8(text)
                .unwrap()
                .trim_end()
                .replace('\n', "/")
        })
        .collect()
}

#[test]
fn counts_match_known_formulas() {
    for (format, count) in [
        (
            "N: 0..2; M: 0..3; if M > 0 { b[M]: 0..3 distinct }",
            3 * (1 + 4 + 12 + 24),
        ),
        (
            "T: 1..2; repeat T { A: 0..2, B: 0..2; require A != B }",
            6 + 36,
        ),
        ("n: 1..6; p[n]: permutation", 1 + 2 + 6 + 24 + 120 + 720),
        ("a[4]: -2..2 sorted", 70),
        ("a[38]: 1..40 increasing", 780),
        ("a[38]: 1..40 decreasing", 780),
        ("n: 0..14; a[n]: 1..3 distinct", 1 + 3 + 6 + 6),
        ("g[2][2]: 1..4 distinct", 24),
        ("g[2][3]: permutation", 36),
        ("p[i in 2..6]: 1..i-1", 120),
        (
            "x: real(-0.1, 0.25, 2), c: \"yes\" | \"no\", v: -7 | 1..2 | 9",
            36 * 2 * 4,
        ),
        ("x: digits(1..3)", 1000),
        ("s: brackets(0..10)", 1 + 1 + 2 + 5 + 14 + 42),
        ("s: brackets(6, \"()[]\")", 5 * 8),
        ("t: text(0..3, \"a \")", 15),
        ("w[2]: string(1..2, \"ab\") sorted distinct", 15),
        // Cayley's formula, times the orders of the edges and of their ends.
        ("e: tree(4)", 16 * 6 * 8),
        ("e: tree(3) with w: 1..2", 3 * 2 * 4 * 4),
        ("m: 0..9; e: graph(3, m)", 1 + 6 + 24 + 48),
        ("e: graph(4, 4) connected", 15 * 24 * 16),
        ("e: graph(4, 4) bipartite", 3 * 24 * 16),
        ("e: graph(4, 3) acyclic", 16 * 6 * 8),
        (
            "m: 0..6; e: graph(3, m) directed acyclic",
            1 + 6 + 12 * 2 + 6 * 6,
        ),
        ("e: graph(2, 3) multi loops from 0", 64),
        ("repeat 7 distinct { x: 1..7 }", 5040),
        (
            "repeat 0..3 until \"0 0\" { a: 0..1, b: 0..1 }",
            1 + 3 + 9 + 27,
        ),
        ("one of { x: 1..5 } or { y: 3..9 }", 9),
        (
            "T: 1..10; repeat T { n: 1..10; a[n]: 0 }; require total(n) <= 10",
            1023,
        ),
        ("n: 1..50; a[n]: 0..1e9; require n < 0", 0),
    ] {
        assert_eq!(all_texts(&parse(format)).len(), count, "{format}");
    }
}

/// Every text of up to `tokens` tokens from 0 to 2 and empty lines.
fn short_texts(tokens: usize) -> Vec<Vec<u8>> {
    let mut texts = vec![Vec::new()];
    let mut level = texts.clone();
    for _ in 0..tokens {
        let pieces = ["0 ", "1 ", "2 ", "0\n", "1\n", "2\n", "\n"];
        level = level
            .iter()
            .flat_map(|text| pieces.map(|piece| [text, piece.as_bytes()].concat()))
            .collect();
        level.retain(|text| !text.ends_with(b" \n"));
        texts.extend_from_slice(&level);
    }
    texts.retain(|text| !text.ends_with(b" "));
    texts
}

#[test]
fn it_gives_exactly_the_texts_that_the_validator_accepts() {
    let candidates = short_texts(6);
    for format in [
        "n: 0..2; a[n]: 0..2; b[n]: 0..n",
        "k: 0..2; n: 0..k; a[n]: 0..2 descending; require sum(a) != k",
        "n: 0..2, m: 0..2; g[n][m]: 0..1",
        "a[2]: 0..1; b[sum(a)]: a[0]..2; x: 0..2 / a[1]",
        "k[2]: 0..2; repeat i in 0..1 { a[k[i]]: i..2 }",
        "x: 0..2; if x == 1 { y: 0..2; if y > x { 0 } } else { a[x]: 1..2 lines }",
        "repeat 0..2 until \"1\" { n: 0..2; if n == 2 { x: 0..1 } }",
        "repeat 1..3 until eof { one of { 1, x: 0..1 } or { x: 0..2, y: 1..2 } or { z: 2 } }",
        "repeat 3 { x: 0..2, y: 0..1 }; require total(x - y) <= 1",
        "repeat 3 { x: 0..2 }; y: 0..2; if y == 2 { require total(x) <= 1 }",
        "n: 1..2, m: 0..2; e: graph(n, m) directed loops from 0",
        "n: 0..2; s[n]: string(0..1, \"01\") lines; l: 0..n, r: l..n",
        "n: 0..2; x[j in 0..n-1]: 0..1, y[i in 0..n-1]: x[i]..2 columns",
    ] {
        let parsed = parse(format);
        let valid: BTreeSet<_> = candidates
            .iter()
            .filter(|text| parsed.validate(text).is_ok())
            .cloned()
            .collect();
        assert!(!valid.is_empty(), "{format}");
        assert_eq!(all_texts(&parsed), valid, "{format}");
    }
}

#[test]
fn huge_formats_start_at_once_with_their_smallest_inputs() {
    assert_eq!(
        first("n: 1..1e18; a[n]: -1e9..1e9", 4),
        ["1/0", "1/1", "1/-1", "1/2"]
    );
    assert_eq!(
        first("k: 1..1e18; n: 5..9; a[n]: 7", 2),
        ["1/5/7 7 7 7 7", "2/5/7 7 7 7 7"]
    );
    assert_eq!(
        first("n: 1..1e9, m: 1..1e9; g[n][m]: 0", 3),
        ["1 1/0", "1 2/0 0", "2 1/0/0"]
    );
    assert_eq!(
        first("T: 1..1e9; repeat T { s: string(1..1e9, \"a\") }", 3),
        ["1/a", "1/aa", "2/a/a"]
    );
    assert_eq!(
        first("a[2]: 1..1e18 increasing; n: 2..3; b[n]: 0", 1),
        ["1 2/2/0 0"]
    );
    assert_eq!(first("repeat 50_000 { x: 0..1 }", 2).len(), 2);
}

#[test]
fn it_says_when_it_cannot_finish() {
    let sparse = parse("x: 0..1e18; require x % 10^17 == 0");
    let outcomes: Vec<_> = sparse.enumerate().map(Result::err).collect();
    assert_eq!(
        outcomes,
        [None, Some(EnumerateError::TooSparse { size: 1 })]
    );

    let large = parse("n: 1 | 1e9; a[n]: 0");
    let outcomes: Vec<_> = large.enumerate().map(Result::err).collect();
    assert_eq!(outcomes, [None, Some(EnumerateError::TooLarge)]);
}

#[test]
fn no_generated_input_is_left_out() {
    const TAKEN: usize = 300;
    let mut checked = 0;
    for (seed, format, _) in random_inputs(2).filter(|it| is_dense(&it.1)) {
        let inputs: Vec<_> = format.enumerate().take(TAKEN).map(Result::unwrap).collect();
        inputs
            .iter()
            .for_each(|input| check_round_trip(&format, input));
        let texts: BTreeSet<_> = inputs.iter().map(|input| format.write(input)).collect();
        assert_eq!(texts.len(), inputs.len(), "{format:?}");
        let unfinished = inputs
            .get(TAKEN - 1)
            .map_or(u64::MAX, |last| last.extent().size);
        let cases =
            (0..40).filter_map(|index| format.case(seed, index, Extent::MAX).ok().flatten());
        for case in cases.filter(|case| case.extent().size < unfinished) {
            assert!(
                texts.contains(&format.write(&case)),
                "{format:?} lacks {case:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}
