//! Joined, hidden and computed values, paths and `var`, in everything that a format gives.

use std::collections::HashSet;

use judge_generator::{Coverage, Extent, Format, Sampler, Trial};

use crate::support::{check_round_trip, numbers, parse, unreached};

const TIME: &str = r#"h: 0..23 padded 2 ~ ":" ~ m: 0..59 padded 2"#;
const STACK: &str = r#"q: 1..2e4; var size = 0
repeat q { one of { "push", x: 1..1e9; size += 1 } or { "pop"; require size > 0; size -= 1 } }"#;
const CHAT: &str = r#"q: 1..2e4; var here[] = 0
repeat q {
  one of { "+" ~ name: string(1..8, "a-z"); require here[name] == 0; here[name] = 1 }
  or { "-" ~ name: string(1..8, "a-z"); require here[name] == 1; here[name] = 0 }
}"#;
const SUBSET: &str =
    "n: 1..100; hidden pick[n]: 0..1; a[n]: 1..1e9; s: sum(i in 0..n-1, pick[i] * a[i])";
const MAZE: &str = r#"n: 1..99, m: 2..99; rows[n]: string(m, ".#ST") lines
require count(rows, "S") == 1 and count(rows, "T") == 1 and reachable(rows, "S", "T", ".")"#;

/// Lines are separated by `/`.
fn lines(text: &str) -> Vec<u8> {
    format!("{}\n", text.replace('/', "\n")).into_bytes()
}

#[track_caller]
fn check(format: &str, valid: &[&str], invalid: &[(&str, &str)]) {
    let format = parse(format);
    for text in valid {
        assert_eq!(format.validate(&lines(text)), Ok(()), "{text}");
        let input = format.read(&lines(text)).unwrap();
        assert_eq!(input.unchecked_line(), None, "{text}");
        assert_eq!(format.write(&input), lines(text));
    }
    for (text, reason) in invalid {
        let error = format.validate(&lines(text)).expect_err(text).to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn joined_values_are_read_exactly() {
    check(
        TIME,
        &["12:05", "00:00"],
        &[
            ("12:5", "m = \"5\" has too few digits"),
            ("012:05", "leading zero"),
            ("24:00", "above its upper bound 23"),
            ("12 :05", "expected \":\""),
            ("12: 05", "expected m, found an extra space"),
            ("12-05", "expected \":\", found \"-05\""),
        ],
    );
    check(
        "h: 0..23 padded 2 ~ m: 0..59 padded 2",
        &["0005", "2359"],
        &[("2360", "m = 60")],
    );
    check(
        r#""(" ~ x: -9..9 ~ ", " ~ y: real(0, 9, 2) ~ ")""#,
        &["(-3, 4.50)"],
        &[("(3,4.50)", "found \",4.50)\"")],
    );
    check(
        r#"file: string(1, "a-h") ~ rank: 1..8"#,
        &["e4"],
        &[("e9", "rank = 9"), ("i4", "expected file")],
    );
    check(
        "x: -99..99 signed padded 2",
        &["+00", "-07", "+42"],
        &[("07", "has no sign"), ("-00", "minus sign")],
    );
    check(
        r#"n: 0..3; "[" ~ a[n]: 1..99 joined ", " ~ "]""#,
        &["0/[]", "2/[10, 2]"],
        &[("2/[10,2]", "expected \", \"")],
    );
    check(
        r#"g[2][3]: 0..9 joined """#,
        &["012/900"],
        &[("01/900", "g[0][2]")],
    );
    check(
        r#"e: tree(3) joined "-" with w: 1..9"#,
        &["1-2-5/3-1-9"],
        &[("1 2 5/3 1 9", "expected \"-\"")],
    );
    check(
        r#"who: text(1..9, "a-z ") ~ "," ~ age: 0..99"#,
        &["ada l,36"],
        &[(",36", "expected who")],
    );
    let list = parse(r#""[" ~ a[2]: 1..9 joined ", " ~ "]""#);
    assert_eq!(
        list.write(&list.read(b"[ 1 ,2 ]\r\n").unwrap()),
        b"[1, 2]\n"
    );
}

#[test]
fn an_array_may_have_words_or_no_printed_length() {
    check(
        r#"a[3]: 1..9 | "x" | "?"; require count(a, "x") < 2 and a[0] != "?""#,
        &["1 x ?"],
        &[
            ("0 1 1", "a[0] = \"0\" is outside 1..9 | x | ?"),
            ("x x 1", "does not hold"),
            ("? 1 1", "does not hold"),
        ],
    );
    check(
        "a[0..3]: 1..9; b[1..2]: 1..9, 0",
        &["/1 0", "1 2 3/4 5 0"],
        &[
            ("1 2 3 4/1 0", "a has 4 values, outside 0..3"),
            ("1/0", "b has 0 values"),
        ],
    );
    check(
        r#""[" ~ a[0..3]: -9..9 joined "," ~ "]", k: 1..len(a)+1"#,
        &["[] 1", "[1,-2] 3"],
        &[("[1] 3", "k = 3")],
    );
    check(
        "n: 1..9; l[n]: 1..9, r[i in 0..n-1]: l[i]..9 columns",
        &["2/1 1/3 5"],
        &[("1/3 2", "r[0] = 2")],
    );
}

#[test]
fn graphs_have_named_ends_and_paths() {
    check(
        "e: tree(3) as (u, v) with w: 1..9; require all(i in 0..1, u[i] + w[i] == v[i]) and count(u, 1) == 2",
        &["1 2 1/1 3 2"],
        &[("1 2 1/2 3 1", "does not hold")],
    );
    check(
        "e: tree(3) rooted",
        &["3 2/1 3"],
        &[("2 1/1 3", "no path from the first")],
    );
    check(
        "e: graph(3, 2) ordered",
        &["2 3/1 3"],
        &[("2 3/3 1", "e[1] has the greater vertex first")],
    );
    check(
        "e: graph(3, 3) strongly connected",
        &["1 3/3 2/2 1"],
        &[("1 2/2 1/1 3", "no path reaches the first")],
    );
    check(
        "e: graph(4, 3) directed from 0; require all(x in 0..3, reachable(e, x, 3))",
        &["0 1/1 3/2 3"],
        &[("0 1/1 3/3 2", "does not hold")],
    );
    check(
        "e: graph(4, 2); repeat 2 { a: 1..4, b: 1..4; require reachable(e, a, b) }",
        &["1 2/3 2/3 1/4 4"],
        &[("1 2/3 4/1 2/2 3", "a = 2, b = 3")],
    );
    check(
        MAZE,
        &["2 3/S#T/..."],
        &[
            ("2 3/S#T/.#.", "does not hold"),
            ("2 2/S#/#T", "does not hold"),
        ],
    );
    check(
        "g[2][2]: 0..1; require reachable(g, 0, 0, 1, 1, 0)",
        &["0 1/0 0"],
        &[("0 1/1 0", "does not hold"), ("1 0/0 0", "does not hold")],
    );
    check(
        r##"g[2]: string(3, ".#") lines; require connected(g, "#")"##,
        &["#../###"],
        &[("#.#/#..", "does not hold")],
    );
}

#[test]
fn arithmetic_is_exact() {
    check(
        "a[2]: 1..1e18 prime",
        &["2 999999999999999989"],
        &[("2 561", "a[1] = \"561\" is not prime")],
    );
    check(
        "n: 1..50, k: 1..min(n!, 1e18)",
        &["3 6", "50 1000000000000000000"],
        &[("3 7", "= 6")],
    );
    check(
        "a: 0..1 << 4, b: 0..99; require (a & b) == 4 and (a | b) == 14 and (a xor b) >> 1 == popcount(31)",
        &["12 6"],
        &[("12 4", "does not hold")],
    );
    check(
        "a[3]: 0..99; require gcd(a) == 2 and xor(a) == 0 and count_distinct(a) == 3",
        &["2 4 6"],
        &[("2 2 0", "does not hold"), ("4 8 12", "does not hold")],
    );
    let power = format!("1{}", "0".repeat(100));
    let above = format!("1{}9", "0".repeat(99));
    check(
        "x: digits(1..101); require 1 <= x <= 10^100 and x % 9 == 1",
        &[&power, "19"],
        &[(&above, "does not hold"), ("18", "does not hold")],
    );
    check(
        "x: digits(2), y: digits(1..50); require sum(x) == 9 and x[0] * 2 == x[1] and x + y > 40",
        &["36 5"],
        &[("36 4", "does not hold"), ("45 9", "does not hold")],
    );
}

#[test]
fn hidden_values_are_searched_for() {
    check(
        SUBSET,
        &["3/5 9 20/25", "1/7/0"],
        &[
            ("3/5 9 20/26", "no hidden pick"),
            ("1/7/-1", "no hidden pick"),
        ],
    );
    check(
        "hidden x: 2..1e9; n: x * x",
        &["999999998000000001"],
        &[("999999998000000002", "no hidden x (line 1 of the format)")],
    );
    check(
        "t: 1..9; repeat t { hidden a: 2..99, b: 2..99; n: a * b }",
        &["2/91/4"],
        &[("2/91/97", "no hidden a, b")],
    );
    check(
        r#"hidden x: 1..1e9; repeat 2 { one of { "<", y: x+1..1e9 } or { ">", y: 1..x-1 } }"#,
        &["< 9/> 7"],
        &[("< 8/> 7", "no hidden x")],
    );
    check(
        "one of { hidden x: 1..99; n: x * x } or { n: 1..9 }",
        &["81", "7"],
        &[("80", "")],
    );
    check(
        "hidden x: 1..9; repeat 2 { hidden k[2]: 1..3; n: x * sum(k) }",
        &["14/21"],
        &[("14/15", "no hidden x")],
    );
    check(
        "hidden c[3]: 0..1; e: graph(3, 3) multi from 0 as (u, v); require all(i in 0..2, c[u[i]] != c[v[i]])",
        &["0 1/1 2/0 1"],
        &[("0 1/1 2/0 2", "no hidden c")],
    );

    let odd = lines(&format!("60/{}/61", ["2"; 60].join(" ")));
    assert_eq!(parse(SUBSET).read(&odd).unwrap().unchecked_line(), Some(1));
}

#[test]
fn a_var_carries_state_from_round_to_round() {
    check(
        STACK,
        &["3/push 1/pop/push 2"],
        &[(
            "3/push 1/pop/pop",
            "`size > 0` does not hold (the `var` is 0)",
        )],
    );
    check(
        CHAT,
        &["4/+ab/+c/-ab/+ab"],
        &[
            ("2/+ab/-a", "here[name] == 1"),
            ("2/+a/+a", "here[name] == 0"),
        ],
    );
    // An alternative that fails leaves nothing behind.
    check(
        "var k[] = 0; var n = 0; one of { x: 1..9; k[x] = 1; n = 1; 0 } or { x: 1..9; 1 }; require len(k) + n == 0",
        &["5/1"],
        &[("5/0", "does not hold")],
    );
    check(
        "repeat 2 { var seen[][] = 0; repeat 2 { x: 1..9, y: 1..9; require seen[x][y] == 0; seen[x][y] = 1 } }",
        &["1 2/2 1/1 2/1 1"],
        &[("1 2/1 2/1 2/1 1", "does not hold")],
    );
}

#[test]
fn mistakes_are_explained() {
    for (text, said) in [
        ("n: 1~100", "two dots"),
        ("a: 1..99 ~ b: 1..9", "cannot tell where `a` ends"),
        (r#"a[3]: 0..10 joined """#, "cannot tell where `a` ends"),
        (
            r#"s: string(1..3, "a-z") ~ "x""#,
            "cannot tell where `s` ends",
        ),
        (r#"x: 1..9 joined ",""#, "for single values"),
        ("n: 1..9; a[1..n]: 1..9", "write `a[n]`"),
        ("a[1..9]: 1..9 lines", "stands on one line"),
        (r#"n: 1..9; x: n..9 | "x""#, "starts at a constant"),
        (r#"x: 1..9 | "5""#, "told from a number"),
        (
            r#"a[2]: 1..9 | "x"; require sum(a) > 0"#,
            "an array of numbers",
        ),
        ("x: (1 | 2)", "two ways"),
        ("x: 1..9; require (x & 1 == 0)", "two ways"),
        (
            "x: 1..9; require x > 1 & x < 5",
            "join conditions with `and`",
        ),
        ("x: 1..10^100", "does not fit"),
        ("x: real(0, 1, 2) prime", "does not describe"),
        (
            "e: graph(3, 3) strongly connected acyclic",
            "cannot be `acyclic`",
        ),
        ("x: 1..9 as (u, v)", "tree or graph"),
        (
            "hidden n: 1..9; a[n]: 1..9",
            "length cannot depend on `n`, which is hidden",
        ),
        ("hidden n: 1..9; if n > 1 { 1 }", "an `if` cannot depend"),
        (
            "hidden n: 1..9; one of { x: n } or { x: 0 }",
            "words of their own",
        ),
        (
            "var k = 1; hidden n: k..9; x: n",
            "tied to a total or a `var`",
        ),
        (
            r#"var t[] = 0; s: string(1, "a"); t[s] = 1; t[1] = 1"#,
            "all strings",
        ),
        ("var t[] = 0; x: 1..9; t = x", "subscripts"),
    ] {
        let error = Format::parse(text).expect_err(text);
        let message = format!("{error}: {}", error.help().unwrap_or_default());
        assert!(message.contains(said), "{text}: {message}");
    }
}

#[test]
fn no_word_is_reserved() {
    let text =
        "hidden: 1..9, var: 1..9, joined: 1..9; as[var]: 1..9, xor: 1..9, prime: 1..9, padded: 1..9
        require (hidden + xor) > 0 and prime != padded";
    check(text, &["1 1 1/1 1 2 3"], &[]);
}

/// The first value is the size, and it must come out at its limit.
#[test]
fn the_largest_inputs_are_valid_by_construction() {
    for (text, size) in [
        (STACK, 20_000),
        (CHAT, 20_000),
        (SUBSET, 100),
        (MAZE, 99),
        ("n: 1..2e4; a[n]: 2..1e6 prime increasing", 20_000),
        ("n: 2..2e4; a[n]: 0..1e9; require xor(a) == 0", 20_000),
        ("n: 2..2e4; a[n]: 1..1e9; require gcd(a) > 1", 20_000),
        (
            "n: 1..400, k: 1..20; s: string(n, \"a-z\"); require count_distinct(s) == k",
            400,
        ),
        ("n: 1..2e3; x: digits(n); require x % 998244353 == 5", 2000),
        ("n: 1..2e3; x: digits(n); require sum(x) == 3 * n", 2000),
        (
            "n: 2..2e4, m: 1..2e4; e: graph(n, m) directed; require reachable(e, 1, n)",
            20_000,
        ),
        (
            "n: 2..2e4, m: 1..3e4; e: graph(n, m) strongly connected",
            20_000,
        ),
        (
            "n: 2..2e4; e: tree(n) as (u, v); require all(i in 0..n-2, u[i] > v[i])",
            20_000,
        ),
        ("n: 2..2e4; e: tree(n) rooted ordered", 20_000),
        (
            "q: 1..5e3; var money = 0; repeat q { x: -1e9..1e9; money += x; require 0 <= money <= 1e9 }",
            5000,
        ),
        (
            "q: 1..5e3; var on[][] = 0; repeat q { one of { 1, u: 1..1e9, v: 1..1e9; on[u][v] = 1 } or { 2, u: 1..1e9, v: 1..1e9; require on[u][v] > 0; on[u][v] = 0 } }",
            5000,
        ),
    ] {
        let format = parse(text);
        for index in 0..4 {
            let input = format
                .largest(1, index)
                .unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(numbers(&format.write(&input))[0], size, "{text}: {index}");
            check_round_trip(&format, &input);
        }
    }
}

#[test]
fn guarded_queries_and_words_are_drawn_often() {
    for (text, word) in [
        (STACK, "pop"),
        (CHAT, "-"),
        (r#"n: 1..99; a[n]: 1..1e9 | "x""#, "x"),
    ] {
        let format = parse(text);
        let cases = (100..160).map(|index| format.case(1, index, Extent::MAX).unwrap().unwrap());
        let texts = cases.map(|input| String::from_utf8(format.write(&input)).unwrap());
        assert!(
            texts.filter(|text| text.contains(word)).count() > 25,
            "{text}"
        );
    }
}

#[track_caller]
fn check_shrinks(format: &str, fails: impl Fn(&str) -> bool, smallest: &str) {
    let format = parse(format);
    let text = |input: &_| String::from_utf8(format.write(input)).unwrap();
    for seed in 0..4 {
        let mut cases = (150..2000).map(|index| {
            format.case(
                seed,
                index,
                Extent {
                    size: 300,
                    ..Extent::MAX
                },
            )
        });
        let start = cases.find_map(|case| case.unwrap().filter(|input| fails(&text(input))));
        let shrunk = format.shrink(start.unwrap(), seed, &mut |candidate| {
            assert_eq!(format.validate(candidate), Ok(()));
            if fails(str::from_utf8(candidate).unwrap()) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        });
        assert_eq!(
            text(&shrunk).trim_end().replace('\n', "/"),
            smallest,
            "seed {seed}"
        );
    }
}

#[test]
fn each_form_shrinks_to_its_least() {
    check_shrinks(TIME, |text| text >= "12", "12:00");
    check_shrinks(
        STACK,
        |text| text.contains("pop\npop"),
        "4/push 1/push 1/pop/pop",
    );
    check_shrinks(CHAT, |text| text.contains('-'), "2/+a/-a");
    check_shrinks(
        SUBSET,
        |text| numbers(text.as_bytes()).last() >= Some(&50),
        "1/50/50",
    );
    check_shrinks(MAZE, |text| text.contains('#'), "1 3/#ST");
    check_shrinks(
        r#"a[1..99]: 1..1e9 | "x" joined ",""#,
        |text| text.contains(",x"),
        "x,x",
    );
    check_shrinks(
        "n: 1..99; a[n]: 2..1e9 prime distinct",
        |text| numbers(text.as_bytes())[0] > 2,
        "3/2 3 5",
    );
    check_shrinks(
        "p: 2..1e9; require prime(p)",
        |text| numbers(text.as_bytes())[0] > 1000,
        "1009",
    );
    check_shrinks(
        "n: 2..99, m: 1..200; e: graph(n, m) strongly connected",
        |text| numbers(text.as_bytes())[0] > 2,
        "3 3/1 2/2 3/3 1",
    );
}

#[test]
fn decimals_shrink_to_round_numbers() {
    let values = |text: &str| -> Vec<f64> {
        text.split_whitespace()
            .map(|it| it.parse().unwrap())
            .collect()
    };
    let pair = "a: real(0.00000001, 1000, 8), b: real(0.00000001, 1000, 8)";
    check_shrinks(
        pair,
        |text| values(text)[0] < values(text)[1],
        "1.00000000 2.00000000",
    );
    check_shrinks(
        "x: real(-100, 100, 6)",
        |text| values(text)[0].fract() != 0.0,
        "0.100000",
    );
    check_shrinks(
        "x: real(0.001, 0.999, 3)",
        |text| values(text)[0] > 0.25,
        "0.300",
    );
}

#[test]
fn enumeration_gives_each_text_once() {
    for (text, count) in [
        (TIME, 24 * 60),
        (r#"a[0..2]: 1..2 | "x" joined ",""#, 1 + 3 + 9),
        ("hidden x: 1..4, y: 1..4; n: x * y", 9),
        (
            "hidden pick[2]: 0..1; a[2]: 1..2; s: pick[0] * a[0] + pick[1] * a[1]",
            3 + 4 + 4 + 3,
        ),
        ("p: 1..100 prime", 25),
        ("e: tree(3) rooted", 3 * 2),
        ("e: graph(3, 3) strongly connected", 2 * 6),
        ("e: graph(3, 2) directed ordered", 3 * 2),
        (
            r#"var d = 0; repeat 8 { one of { "("; d += 1 } or { ")"; require d > 0; d -= 1 } }; require d == 0"#,
            14,
        ),
    ] {
        let format = parse(text);
        let texts: Vec<_> = format
            .enumerate()
            .map(|input| format.write(&input.unwrap()))
            .collect();
        assert_eq!(
            (texts.len(), texts.iter().collect::<HashSet<_>>().len()),
            (count, count),
            "{text}"
        );
    }
}

#[test]
fn narrowing_and_coverage_know_the_forms() {
    let format = parse(r#"a[1..99]: 1..1e9 | "x" | "y"; hidden h: 1..9; p: 1..100 prime; q: h..9"#);
    let goals = unreached(&Coverage::new(&format));
    assert_eq!(
        goals,
        [
            "the length of a = 1",
            "the length of a = 99",
            "a[…] = 1",
            "a[…] = 1000000000",
            "a[…] = x",
            "a[…] = y",
            "p = 2",
            "p = 97",
            "q = 9"
        ]
    );
    let mut coverage = Coverage::new(&format);
    let mut group = Sampler::V1.group(&format, 1, 8);
    while let Some(text) = group.next_input(&mut |_| true) {
        coverage.add(&format.read(&text.unwrap()).unwrap());
    }
    assert_eq!(unreached(&coverage), [""; 0]);

    let narrowed = format
        .narrow(r#"a[1..1]: -5..2 | "y", h: 9, p: 4..6"#)
        .unwrap();
    let texts: Vec<_> = narrowed
        .enumerate()
        .map(|input| narrowed.write(&input.unwrap()))
        .collect();
    assert_eq!(texts, ["y/5/9", "1/5/9", "2/5/9"].map(lines));
}
