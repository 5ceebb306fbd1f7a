//! Validating, reading and writing. In these inputs `/` is a line break.

use crate::support::{DICE, DSLR, REMOTE, parse};

fn bytes(input: &str) -> Vec<u8> {
    input.replace('/', "\n").into_bytes()
}

#[test]
fn valid_inputs_are_written_back_unchanged() {
    for (format, input) in [
        (REMOTE, "5457/3/6 7 8/"),
        (REMOTE, "14124/0/"),
        (DSLR, "2/1234 3412/1000 1/"),
        (DICE, "2 2 0 1 3/5 0/3 4/4 4 1/"),
        ("n: 0..3; a[n]: 1..9; k: 1..2", "0//2/"),
        ("n: 0..3, a[n]: 1..9, b[n]: 1..9", "0/"),
        ("n: 0..3, a[n]: 1..2, b[n]: 3..4", "2 1 2 3 4/"),
        ("n: 0..3; a[n]: 1..9 lines; k: 1..2", "0/2/"),
        ("x: -10^9..-(10^9)", "-1000000000/"),
        (
            "x: -7/2, y: -7%2, z: 2^3^2, w: 1e9+7, v: 2.5e3",
            "-4 1 512 1000000007 2500/",
        ),
        ("x: 0..2^64-1", "18446744073709551615/"),
        ("x: real(-1, 0.5, 3), y: real(x, 1, 1)", "-0.005 0.0/"),
        (
            "s: string(0..3, \"a-c\"); t: text(1..9, \"a-z #\")",
            "/ a #b /",
        ),
        ("n: 1..3, t: text(0..9, \"a \"); k: 1", "2/1/"),
        ("s: string(3, \"-a\\-c+-\")", "-c+/"),
        (
            "x: digits(1..40), y: digits(1)",
            "1000000000000000000000000000000000000009 0/",
        ),
        (
            "c: \"yes\" | \"no\"; if c == \"no\" { 0 } else { 1 }",
            "no/0/",
        ),
        ("a[3]: -1 | 1 | 5..6", "-1 6 1/"),
        (
            "n: 2..9; p[i in 2..n]: 1..i-1; require p[0] == 1",
            "4/1 2 1/",
        ),
        ("g[i in 1..3][i]: 0..i", "1/2 0/3 3 3/"),
        (
            "p[3]: permutation; q[2][2]: permutation from 0",
            "3 1 2/0 1/1 0/",
        ),
        (
            "n: 1..9; e: tree(n) with w: 1..9, c: \"r\" | \"b\"",
            "3/1 2 9 r/3 2 1 b/",
        ),
        ("n: 1..9; e: tree(n)", "1/"),
        ("e: graph(2, 2) directed from 0", "0 1/1 0/"),
        (
            "e: graph(2, 3) with w: 1..3 multi loops",
            "1 1 1/1 2 2/2 1 3/",
        ),
        ("e: graph(4e9, 1)", "1 4000000000/"),
        (
            "l[2]: 1..9 sorted, r[i in 0..1]: l[i]..9 columns",
            "1 5/3 3/",
        ),
        ("l[2]: 1..9, r[i in 1..2]: l[0]..l[i-1] columns", "2 2/5 4/"),
        ("repeat i in 3..4 { x: i }", "3/4/"),
        (
            "i: 7; repeat 2 { i: 1..i }; a[i in 1..2]: i; require total(i) == i",
            "7/3/4/1 2/",
        ),
        (
            "repeat 0..9 until \"0 0\" { a: 0..9, b: 0..9 }; 7",
            "0 1/0 0/7/",
        ),
        ("repeat 1..9 until eof { s: string(1..3, \"ab\") }", "a/bb/"),
        (
            "repeat 2 { one of { 1, x: 1..9 } or { 1, x: 1..9, y: 1..9 } }",
            "1 2 3/1 2/",
        ),
        (
            "repeat 2 { n: 1..9, m: 1..9 }; require total(n * m) == 14",
            "1 2/3 4/",
        ),
        (
            "repeat 2 { one of { 1, k: 1..9 } or { 2, k: 1..9 } }; require total(k) == 5",
            "1 2/2 3/",
        ),
        (
            "repeat 2 { repeat 2 { k: 1..9 }; require total(k) == 3 }; require total(k) == 6",
            "1/2/2/1/",
        ),
        (
            "r[2]: string(2, \".S\") lines; require count(r, \"S\") == 1 and r[1][0] == \"S\"",
            "../S./",
        ),
        ("s: brackets(0..9, \"()[]\")", "([])[]/"),
        (
            "version 1\nrepeat: 1..2, if: 1..2\nrepeat repeat { of[if]: 0 }",
            "2 1/0/0/",
        ),
        (
            "\u{feff}n: 1..2\r\nif n == 1 {\r\n 1\r\n}\r\nelse {\r\n \"two words\" # why\r\n}",
            "2/two words/",
        ),
    ] {
        let (parsed, input) = (parse(format), bytes(input));
        assert_eq!(parsed.validate(&input), Ok(()), "{format}");
        assert_eq!(
            parsed.write(&parsed.read(&input).unwrap()),
            input,
            "{format}"
        );
    }
}

#[test]
fn an_invalid_input_is_told_where_and_why() {
    let mut wrong = Vec::new();
    for (format, input, expected) in [
        (
            REMOTE,
            "500001/0/",
            "1:1 N = 500001 is above its upper bound 500000",
        ),
        (
            REMOTE,
            "1/3/6 7 6/",
            "3:5 broken[2] repeats an earlier value, but the values are distinct",
        ),
        (
            REMOTE,
            "1/3/6 7/",
            "3:4 expected broken[2], found the end of the line",
        ),
        (
            REMOTE,
            "1/1/6 7/",
            "3:3 expected the end of the line, found \"7\"",
        ),
        (
            REMOTE,
            "1/2/6  7/",
            "3:3 expected broken[1], found an extra space",
        ),
        (
            REMOTE,
            "1 /0/",
            "1:2 expected the end of the line, found an extra space",
        ),
        (
            REMOTE,
            "1/0//",
            "3:1 expected the end of the input, found an empty line",
        ),
        (
            REMOTE,
            "1/0",
            "2:2 the last line does not end with a line break",
        ),
        (
            REMOTE,
            "1\r/0\r/",
            "1:2 expected the end of the line, found a carriage return (lines must end with LF alone)",
        ),
        (
            REMOTE,
            "\u{feff}1/0/",
            "1:1 the input starts with a byte order mark",
        ),
        (REMOTE, "01/0/", "1:1 N = \"01\" has a leading zero"),
        (REMOTE, "-0/0/", "1:1 N = \"-0\" is zero with a minus sign"),
        (REMOTE, "+1/0/", "1:1 N = \"+1\" is not a whole number"),
        (REMOTE, "", "1:1 expected N, found the end of the input"),
        (DSLR, "1/3 3/", "2:3 `A != B` does not hold (A = 3, B = 3)"),
        (
            DICE,
            "2 2 2 0 1/",
            "1:5 x = 2 is above its upper bound N-1 = 1",
        ),
        (
            DICE,
            "1 2 0 0 1/0 10/",
            "2:3 map[0][1] = 10 is above its upper bound 9",
        ),
        (
            "x: real(0, 1, 2)",
            "0.123/",
            "1:1 x = \"0.123\" has too many decimal places",
        ),
        (
            "x: real(0, 1, 2)",
            "1.01/",
            "1:1 x = 1.01 is above its upper bound 1.00",
        ),
        (
            "s: string(1..3, \"ab\")",
            "abc/",
            "1:3 s holds \"c\", which is not in its alphabet",
        ),
        (
            "s: string(1..3, \"ab\")",
            "abab/",
            "1:1 the length of s is 4, above its upper bound 3",
        ),
        ("x: digits(1..3)", "012/", "1:1 x has a leading zero"),
        (
            "s: brackets(2..8)",
            "())(/",
            "1:3 s is not balanced: this \")\" has no partner",
        ),
        (
            "c: \"yes\" | \"no\"",
            "No/",
            "1:1 c = \"No\" is not \"yes\" or \"no\"",
        ),
        (
            "a[3]: 1..9 sorted",
            "1 3 2/",
            "1:5 a[2] is less than the value before it, but the array is sorted",
        ),
        (
            "p[2]: permutation",
            "1 3/",
            "1:3 p[1] = 3 is above its upper bound 2",
        ),
        (
            "e: tree(4)",
            "1 2/2 1/3 4/",
            "2:1 e[1] repeats an earlier edge",
        ),
        (
            "e: tree(4)",
            "1 2/2 3/3 1/",
            "3:1 e[2] closes a cycle, so the edges are not a tree",
        ),
        (
            "e: graph(3, 1)",
            "2 2/",
            "1:1 e[0] joins a vertex to itself",
        ),
        (
            "e: graph(3, 1)",
            "0 2/",
            "1:1 e[0] has the vertex 0, outside 1..3",
        ),
        (
            "e: graph(3, 3) directed acyclic",
            "1 2/2 3/3 1/",
            "1:1 e has a cycle",
        ),
        (
            "e: graph(4, 3) bipartite",
            "1 2/2 3/3 1/",
            "3:1 e[2] closes a cycle of odd length, so the graph is not bipartite",
        ),
        (
            "n: 1..9, m: 0..99; e: graph(n, m)",
            "3 4/",
            "1:3 e has 4 edges, but with 3 vertices it has at most 3",
        ),
        (
            "repeat 1..2 until \"0\" { x: 0..9 }",
            "1/2/3/0/",
            "3:1 there are more than 2 rounds",
        ),
        (
            "repeat 1..2 until \"0\" { x: 0..9 }",
            "1/",
            "2:1 expected the closing line \"0\", found the end of the input",
        ),
        (
            "repeat 2 distinct { x: 0..9 }",
            "1/1/",
            "2:1 this round repeats an earlier one, but the rounds are distinct",
        ),
        (
            "one of { 1, x: 1..9 } or { 2 }",
            "3/",
            "1:1 expected \"1\" or \"2\", found \"3\"",
        ),
        (
            "one of { 1, x: 1..9 } or { 2 }",
            "1 0/",
            "1:3 x = 0 is below its lower bound 1",
        ),
        (
            "repeat 2 { n: 1..9 }; require total(n) <= 9",
            "5/5/",
            "2:1 `total(n) <= 9` does not hold (the left side is 10)",
        ),
        (
            "n: 0..9, x: 0..9/n",
            "0 0/",
            "1:2 the range of x cannot be worked out: it divides by zero",
        ),
    ] {
        let error = parse(format).validate(&bytes(input)).expect_err(input);
        let found = format!("{}:{} {error}", error.line(), error.column());
        if found != expected {
            wrong.push(format!("{found}\n    instead of {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_trees_on_four_vertices_are_as_many_as_cayley_says() {
    let format = parse("e: tree(4)");
    let is_tree = |code: &u32| {
        let vertex = |place: u32| 1 + (code >> (2 * place)) % 4;
        let lines = [0, 2, 4].map(|place| format!("{} {}\n", vertex(place), vertex(place + 1)));
        format.validate(lines.concat().as_bytes()).is_ok()
    };
    // 4^2 trees, each with its edges in any order and either way round.
    assert_eq!((0..4096).filter(is_tree).count(), 16 * 6 * 8);
}

#[test]
fn reading_forgives_any_spacing() {
    for (format, input, strict) in [
        (REMOTE, "\u{feff} 5457\t\r//3 6/7   8", "5457/3/6 7 8/"),
        ("n: 0..3; a[n]: 1..9; k: 1..2", "0/2", "0//2/"),
        ("x: real(0, 9, 2), y: real(0, 9, 2)", "1 2.5", "1.00 2.50/"),
        ("n: 1..3; t: text(1..9, \"a-z \")", "2 \r/a b\r/", "2/a b/"),
        ("repeat 1..9 until eof { x: 1..9 }", "1 2/3//", "1/2/3/"),
        (
            "repeat 1..9 until \"0 0\" { x: 0..9, y: 0..9 }",
            "0 1 0  0",
            "0 1/0 0/",
        ),
        (
            "repeat 2 { one of { x: 1..9 } or { x: 1..9, y: 1..9 } }",
            "1  2\r/3",
            "1 2/3/",
        ),
    ] {
        let parsed = parse(format);
        let read = parsed.read(&bytes(input)).expect(input);
        assert_eq!(parsed.write(&read), bytes(strict), "{format}");
    }
}

#[test]
fn a_claimed_size_is_not_believed() {
    for body in [
        "a[n]: 1..9",
        "a[n]: 1..9 distinct lines",
        "g[n][n]: 1..9",
        "g[n][0]: 1..9",
        "s[n]: string(0..1, \"a\") lines",
        "e: tree(n)",
        "e: graph(9, n) multi",
        "repeat n { x: 1..9 }",
        "repeat n { require n > 0 }",
        "require all(i in 1..n, i > 0)",
    ] {
        let format = parse(&format!("n: 1..1e18; {body}"));
        assert!(format.read(b"1000000000000000000\n1\n").is_err(), "{body}");
    }
}

#[test]
fn the_extent_counts_values_and_letters() {
    let format = parse("n: 1..9; a[n]: -99..99; s: string(1..9, \"a\"); x: real(0, 9, 6)");
    let extent = format.read(b"2 -40 7 aaa 8.5").unwrap().extent();
    assert_eq!((extent.size, extent.magnitude), (7, 40));
}

#[test]
fn narrowing_intersects_every_range_of_a_name() {
    let format = parse(
        "n: 1..99; repeat 2 { one of { 1, x: 1..n } or { 2, x: 3..50 } }; s: string(1..9, \"a-z\")",
    );
    let narrowed = format
        .narrow("n: 0..8, x: 2..4\ns: string(1..2, \"ab\")")
        .unwrap();
    assert_eq!(narrowed.validate(&bytes("8/1 2/2 4/ab/")), Ok(()));
    for input in [
        "0/1 2/2 4/a/",
        "9/1 2/2 4/a/",
        "3/1 4/2 4/a/",
        "8/1 2/2 2/a/",
        "8/1 2/2 5/a/",
        "8/1 2/2 4/c/",
        "8/1 2/2 4/aaa/",
    ] {
        assert!(narrowed.validate(&bytes(input)).is_err(), "{input}");
    }
}

#[test]
fn the_fingerprint_ignores_comments_and_spacing() {
    let tight = parse("n:1..2e5;repeat n{x:real(0,0.5,1),\"a#\"}");
    let loose = parse(
        "version 1\r\n# note\r\nn : 1 .. 200_000\r\n\r\nrepeat n {\r\n  x: real(0, 0.50, 1), \"a#\"\r\n}\r\n",
    );
    let expected = "n : 1 .. 200000 ; repeat n { x : real ( 0 , 5e-1 , 1 ) , \"a#\" }";
    assert_eq!(tight.fingerprint(), expected);
    assert_eq!(loose.fingerprint(), expected);
    let narrowed = tight.narrow("n:1..8").unwrap().fingerprint();
    assert_eq!(narrowed, format!("{expected}\nnarrow n : 1 .. 8"));
}
