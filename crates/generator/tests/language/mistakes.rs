//! Mistakes in formats and narrowings: each is pointed at, named, and given a remedy.

use judge_generator::{Format, FormatError};

use crate::support::{REMOTE, parse};

fn check(text: &str, error: &FormatError, [place, message, help]: [&str; 3]) -> Option<String> {
    let found = (
        &text[error.span()],
        error.to_string(),
        error.help().unwrap_or(""),
    );
    let fits = found.0 == place && found.1.contains(message) && found.2.contains(help);
    (!fits).then(|| format!("{text}\n    {found:?}"))
}

#[test]
fn a_mistake_in_a_format_is_pointed_at() {
    let mistakes = [
        (
            "N: 1..9; a[n]: 1..9",
            ["n", "not declared", "did you mean `N`?"],
        ),
        (
            "rows: 1..9; a[rosw]: 1..9",
            ["rosw", "not declared", "did you mean `rows`?"],
        ),
        (
            "a[n]: 1..9; n: 1..9",
            ["n", "not declared before", "declare it first"],
        ),
        (
            "n: 9..1",
            ["9..1", "no value lies", "lower bound comes first"],
        ),
        ("n: 1...9", [".", "no meaning", "two dots"]),
        ("n = 1..9", ["n", "expected `:`", "n: 1..100"]),
        (
            "n: 1..9 m: 1..9",
            ["m", "expected the end of the line", "`,` separates"],
        ),
        ("n: 1..", ["", "expected a number or a name", ""]),
        ("n: 1..9; a[2n]: 1..9", ["2n", "not a number", "`2*n`"]),
        (
            "a[3]: 1..9 distnct",
            ["distnct", "cannot follow", "did you mean `distinct`?"],
        ),
        ("x: 1..9 sorted", ["sorted", "describes an array", "a[n]"]),
        (
            "e: graph(3, 2) conected",
            ["conected", "does not describe a graph", "`connected`"],
        ),
        (
            "s: strng(3, \"a\")",
            ["strng(3, \"a\")", "no kind of value", "string(1..n"],
        ),
        (
            "s: string(3)",
            ["string(3)", "not written like this", "\"a-z\""],
        ),
        (
            "p: permutation",
            ["permutation", "not written like this", "p[n]"],
        ),
        (
            "s: string(3, \"z-a\")",
            ["\"z-a\"", "runs backwards", "`a-z`"],
        ),
        (
            "s: string(3, \"a b\")",
            ["\"a b\"", "cannot hold a space", "text("],
        ),
        ("s: string(3, \"ab)", ["\"", "never closed", ""]),
        (
            "t: text(3, \"a \"), n: 1..9",
            ["t", "must end its line", ""],
        ),
        ("x: 0..0.5", ["0.5", "expected a whole number", "real("]),
        ("x: 1..10^40", ["10^40", "128 bits", ""]),
        ("x: 1..1e40", ["1e40", "too many digits", "digits("]),
        ("n: 1..9, x: 1..n/0", ["n/0", "divides by zero", ""]),
        (
            "n: 1..9; n: 1..9",
            ["n", "already declared on line 1", "`n2`"],
        ),
        ("repeat 3 { n: 1..9", ["{", "never closed", "`}`"]),
        ("n: 1..9 }", ["}", "closes nothing", ""]),
        (
            "repaet 3 { n: 1..9 }",
            ["repaet", "expected `:`", "did you mean `repeat`?"],
        ),
        (
            "repeat 1..3 { n: 1..9 }",
            ["1..3", "how many rounds", "until eof"],
        ),
        (
            "repeat 1..3 until eof { n: 1..9 }; k: 1",
            ["k", "follow `until eof`", ""],
        ),
        (
            "repeat 3 { n: 1..9 }; require n < 5",
            ["n", "only inside its block", "total(n)"],
        ),
        (
            "a[3]: 1..9; require total(a) < 5",
            ["a", "an array", "sum(a)"],
        ),
        (
            "n: 1..9; require n = 3",
            ["=", "expected the end of the line", "`==`"],
        ),
        (
            "n: 1..9; require n",
            ["n", "expected a condition", "`n != 0`"],
        ),
        (
            "a[3]: 1..9; require summ(a) < 5",
            ["summ", "no function", "`sum`"],
        ),
        (
            "c: \"yes\" | \"no\"; require c != \"yse\"",
            ["c != \"yse\"", "not one of the words", "`yes`"],
        ),
        (
            "n: 1..9, g[n][n]: 0..1",
            ["g", "shares its line", "new line"],
        ),
        (
            "x[3]: 1..9, y[3]: 1..max(x) columns",
            ["y", "a later row of `x`", "x[i]"],
        ),
        (
            "x[3]: 1..9, y[i in 0..2]: 1..x[2-i] columns",
            ["y", "a later row of `x`", "x[i]"],
        ),
        (
            "e: tree(4) with w: 1..len(e)",
            ["w", "a later row of `e`", "earlier line"],
        ),
        (
            "g[2][2]: 1..9 increasing distinct",
            ["distinct", "each row", "`distinct increasing`"],
        ),
        (
            "repeat 1..9 until \"0\\n0\" { x: 0..9 }",
            ["\"0\\n0\"", "one space between", ""],
        ),
        ("version 2\nn: 1..9", ["2", "not known", "version 1"]),
        ("n: 1..200,000", [",", "not thousands", "200_000"]),
        ("n: 1-100", ["1-100", "subtraction", "`1..100`"]),
        ("n: [1, 100]", ["[", "expected a number", "1..100"]),
        ("# nothing", ["", "empty", "n: 1..100"]),
    ];
    let wrong = mistakes.into_iter().filter_map(|(text, expected)| {
        check(text, &Format::parse(text).expect_err(text), expected)
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_mistake_in_a_narrowing_points_into_it() {
    for (text, expected) in [
        (
            "M: 0..1, n: 1..8",
            ["n", "no range named `n`", "did you mean `N`?"],
        ),
        ("M: 11..12", ["M: 11..12", "no value", "overlap"]),
        ("N: 0..M", ["M", "not declared", ""]),
        ("require N > 1", ["require N > 1", "only names", "n: 1..8"]),
    ] {
        let error = parse(REMOTE).narrow(text).expect_err(text);
        assert_eq!(check(text, &error, expected), None);
    }
}

#[test]
fn a_format_past_a_limit_is_refused() {
    let names: Vec<_> = (0..1001).map(|name| format!("x{name}: 1")).collect();
    let chain = |inner: String, depth| format!("0 < count(i{depth} in 1..2, {inner}) < 9");
    for (text, message) in [
        ("x: 1\n".repeat(20_000), "longer than 64 KiB"),
        ("repeat 1 {".repeat(5000), "nested more than 32"),
        (format!("x: {}", "(".repeat(50_000)), "nested more than 32"),
        (format!("x: {}", "-".repeat(50_000)), "nested more than 32"),
        (
            format!("x: 1{}", "+1".repeat(30_000)),
            "more than 200 operators",
        ),
        (names.join("\n"), "more than 1000 names"),
        (
            format!("require {}", (0..25).fold("1 < 2".to_owned(), chain)),
            "more than",
        ),
    ] {
        let error = Format::parse(&text).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    let error = parse("n: 1..9, k: 1..9")
        .narrow(&"k:n;".repeat(9000))
        .unwrap_err();
    assert!(error.to_string().contains("more than 32 times"), "{error}");
}
