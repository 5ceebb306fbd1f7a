//! What is inferred from a format's inputs must keep that format's promises.

use judge_generator::Format;

use crate::{draw, infer};

#[track_caller]
fn is_recovered(text: &str) {
    let truth = Format::parse(text).unwrap();
    let inference = infer(&draw(&truth, 1, 60));
    assert_eq!(inference.left_out, []);
    for input in draw(&Format::parse(&inference.format).unwrap(), 2, 60) {
        let shown = String::from_utf8_lossy(&input);
        assert_eq!(
            truth.validate(&input),
            Ok(()),
            "{text}\n{}{shown}",
            inference.format
        );
    }
}

#[test]
fn bounds_on_earlier_values() {
    is_recovered("n: 1..20, k: 1..n; a[n]: 0..100");
    is_recovered("n: 2..20, q: 1..10; repeat q { l: 1..n-1, r: l+1..n }");
    is_recovered("n: 2..20; p[i in 2..n]: 1..i-1");
    is_recovered("n: 1..10, m: 1..10, k: 0..n*m");
}

#[test]
fn arrays() {
    is_recovered("n: 1..20; a[n]: 0..100 sorted");
    is_recovered("n: 1..20; a[n]: 1..100 distinct");
    is_recovered("n: 1..20; p[n]: permutation");
    is_recovered("n: 1..20; x[n]: 1..100 increasing, y[n]: 1..9 columns");
    is_recovered("n: 1..20; a[n]: -1 | 1");
    is_recovered("n: 1..10, s: 10..100; a[n]: 1..100; require sum(a) == s");
}

#[test]
fn graphs() {
    is_recovered("m: 1..10; e: graph(5, m)");
    is_recovered("n: 2..20; e: tree(n) with w: 1..100");
    is_recovered("n: 2..20; e: tree(n) rooted from 0");
    is_recovered("n: 2..10, m: 1..20; e: graph(n, m) connected");
    is_recovered("n: 2..10, m: 1..20; e: graph(n, m) directed acyclic");
}

#[test]
fn grids() {
    is_recovered(
        r#"n: 2..8, m: 2..8; g[n]: string(m, ".#") lines; x: 1..n, y: 1..m; require g[x-1][y-1] == ".""#,
    );
    is_recovered(r#"n: 2..8, m: 2..8; g[n]: string(m, ".#S") lines; require count(g, "S") == 1"#);
    is_recovered(
        "n: 2..8; w[n][n]: 0..9; require all(i in 0..n-1, j in 0..i, w[i][j] == w[j][i] and w[i][i] == 0)",
    );
}

#[test]
fn strings() {
    is_recovered(r#"s: string(1..9, "a-z"); t: string(len(s), "a-z"); require s < t"#);
    is_recovered(
        r#"n: 1..30, k: 1..26; s: string(n, "a-z"); require all(i in 0..n-1, ord(s[i]) - ord("a") < k)"#,
    );
    is_recovered(r#"s: string(1..30, "abc"); require all(i in 1..len(s)-1, s[i] != s[i-1])"#);
}

#[test]
fn an_alphabet_ends_where_its_letters_do() {
    let inference = infer(&["AJ", "CC", "CB", "BBB", "IG", "CDEFG"]);
    let format = Format::parse(&inference.format).unwrap();
    assert!(format.read(b"GA\n").is_ok() && format.read(b"KA\n").is_err());
}

#[test]
fn numbers_that_mix_only_two_digits_keep_to_them() {
    let inference = infer(&["4", "7", "47", "74", "77", "4774"]);
    let format = Format::parse(&inference.format).unwrap();
    assert!(format.read(b"744\n").is_ok() && format.read(b"45\n").is_err());
}

#[test]
fn nothing_is_promised_of_free_strings() {
    let text = r#"k: 1..26; s: string(1..30, "a-z"); t: string(1..30, "a-z")"#;
    let inference = infer(&draw(&Format::parse(text).unwrap(), 1, 60));
    assert!(
        !inference.format.contains("require"),
        "{}",
        inference.format
    );
}

#[test]
fn single_numbers() {
    is_recovered("n: 2..1000; require n % 2 == 0");
    is_recovered("p: 2..997 prime");
    is_recovered("q: 1..10; repeat q { u: 1..9, v: 1..9; require u != v }");
}

#[test]
fn nothing_is_promised_of_free_values() {
    let truth = Format::parse("n: 1..20, k: 1..100; a[n]: -100..100").unwrap();
    let inference = infer(&draw(&truth, 1, 60));
    assert_eq!(
        crate::plain(&inference),
        "n: 1..20, k: 1..100; a[n]: -100..100"
    );
}
