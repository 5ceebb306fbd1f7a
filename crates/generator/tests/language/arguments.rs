//! Formats whose inputs are the arguments of a function.

use judge_generator::{Extent, Format, Signature};

fn signature(parameters: &str, count: Option<usize>) -> Signature {
    Signature {
        function: "f".into(),
        parameters: parameters
            .split_whitespace()
            .map(|it| it.trim_start_matches('*').into())
            .collect(),
        has_pointers: parameters.contains('*'),
        count,
    }
}

fn for_function(text: &str, parameters: &str) -> Format {
    let count = Some(parameters.split(' ').count()).filter(|_| !parameters.contains('*'));
    let format = Format::parse(text).unwrap();
    format
        .for_function(&signature(parameters, count))
        .unwrap()
        .0
}

/// Each row has a format, the function's parameters, and an input that the format reads and writes.
const TABLE: [(&str, &str, &str); 14] = [
    ("x: 1..9; n: 0..5; a[n]: 1..9 sorted", "a x", "[3, 4]\n3\n"),
    ("n: 0..5; a[n]: 1..9; x: 1..9", "*a n x", "[3, 4]\n3\n"),
    ("n: 0..5; a[n]: 1..9; x: 1..9", "items wanted", "[]\n3\n"),
    ("n: 1..5; a[n]: 1..9", "a n", "[3]\n1\n"),
    (
        "n: 0..3, m: 1..3; g[n][m]: real(0, 9, 2)",
        "g",
        "[[0.25, 1.0]]\n",
    ),
    (
        "n: 0..3; repeat n { k: 0..3; row[k]: 1..9 }",
        "row",
        "[[1], [], [2, 3]]\n",
    ),
    (
        "n: 2..5; e: tree(n) with w: 1..9",
        "e",
        "[[1, 2, 7], [3, 2, 1]]\n",
    ),
    (
        "n: 0..9; s: text(n, \"a \\\"\"); b: \"true\" | \"false\"",
        "s b",
        "\" a\\\"\"\nTrue\n",
    ),
    (
        "x: digits(1..30); a[0..3]: 1..9 | \"null\"",
        "x a",
        "123456789012345678901\n[None, 2]\n",
    ),
    ("hidden k: 1..3; n: 1..3; a[n]: 1..k", "a", "[3]\n"),
    (
        "n: 0..3; repeat n { g: \"M\" | \"F\", age: 1..99 }; call f(zip(g, age))",
        "x",
        "[(\"F\", 19)]\n",
    ),
    (
        "call f(dict(zip(k, v)), 5) # fixed\nn: 0..3\nk[n]: 1..9 distinct\nv[n]: 1..9",
        "x y",
        "{2: 1, 1: 1}\n5\n",
    ),
    (
        "n: 0..3; a[n]: 1..9 distinct; b[n]: 0..1; call f(set(a), tuple(bool(b)))",
        "x y",
        "{2}\n(True,)\n",
    ),
    (
        "n: 1..3; s[n]: string(2, \"ab\"); x: 1..9; call f(list(s), (str(x), x))",
        "x y",
        "[[\"a\", \"b\"]]\n(\"4\", 4)\n",
    ),
];

#[test]
fn every_input_reads_back_as_it_was_written() {
    for (text, parameters, example) in TABLE {
        let format = for_function(text, parameters);
        let read = format
            .read(example.as_bytes())
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            String::from_utf8_lossy(&format.write(&read)),
            example,
            "{text}"
        );
        for index in 0..60 {
            let Some(drawn) = format.case(1, index, Extent::MAX).unwrap() else {
                continue;
            };
            let written = format.write(&drawn);
            let read = format
                .read(&written)
                .unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(format.write(&read), written, "{text}");
        }
    }
}

#[test]
fn arguments_keep_the_promises_of_the_format() {
    let format = for_function("n: 1..3; a[n]: 1..9 sorted lines; b[n]: 1..9 lines", "a b");
    let mistake = |input: &str| {
        format
            .validate(input.as_bytes())
            .err()
            .map(|it| it.to_string())
    };
    assert_eq!(mistake("f([1,2], (3, 4))"), None);
    assert_eq!(mistake("another(1)"), None);
    assert_eq!(
        mistake("[]\n[]").unwrap(),
        "n = 0 is below its lower bound 1"
    );
    assert_eq!(
        mistake("[1]\n[1, 2]").unwrap(),
        "`b` has the length 2, which the format does not give it"
    );
    assert_eq!(
        mistake("[1]\n['1']").unwrap(),
        "`b` has a string where the format gives an integer"
    );
    assert!(mistake("[2, 1]\n[1, 1]").unwrap().contains("sorted"));
    assert!(mistake("[1]").unwrap().contains("`f(a, b)`"));
    // Written again, it would be another call.
    assert!(format.read(b"[1]\n(1,)").is_err());
    let narrowed = format.narrow("a: 1..1").unwrap();
    assert!(narrowed.validate(b"[1]\n[2]").is_ok() && narrowed.validate(b"[2]\n[2]").is_err());
    assert!(narrowed.fingerprint().ends_with("call f(a, b)"));
}

#[test]
fn a_format_that_cannot_give_the_arguments_is_refused() {
    let refusal = |text: &str| {
        let fitted = Format::parse(text).and_then(|it| it.for_function(&signature("a", Some(1))));
        fitted
            .err()
            .map(|error| (error.to_string(), text[error.span()].to_owned()))
            .unwrap()
    };
    assert!(
        refusal("k: 1..9; n: 1..3; a[n]: 1..k")
            .0
            .contains("`k` is no argument")
    );
    assert!(
        refusal("x: 1..9; y: 1..9")
            .0
            .contains("the 1 arguments of `f(a)`")
    );
    assert_eq!(refusal("a: 1..9; call f(b)").1, "b");
    assert_eq!(refusal("a: 1..9; call f(sum(a))").1, "sum");
    let line = "call f(zip(a, \"é\"), [(set(a),), -1])";
    for end in (0..line.len()).filter(|&end| line.is_char_boundary(end)) {
        assert!(Format::parse(&format!("a[2]: 1..9; {}", &line[..end])).is_err() || end == 0);
    }
}
