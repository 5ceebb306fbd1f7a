//! Reading, writing and comparing values.

use judge_value::{Call, Equality, Types, Value};
use proptest::prelude::*;

fn value(text: &str) -> Value {
    Value::parse_result(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn equal(types: Types, expected: &str, actual: &str) -> bool {
    let equality = Equality {
        types,
        ..Equality::default()
    };
    equality
        .difference(&value(expected), &value(actual))
        .is_none()
}

#[test]
fn json_and_python_spell_the_same_values() {
    for (text, written) in [
        ("[true,false,null]", "[True, False, None]"),
        ("{'a': (1,), \"b\": (),}", r#"{"a": (1,), "b": ()}"#),
        ("(1)", "1"),
        ("1, 2", "(1, 2)"),
        ("{3, 1, 2, 1.0}", "{1, 2, 3}"),
        ("frozenset({2, 1})", "{1, 2}"),
        ("set()", "set()"),
        ("[+1_000, -0, 0xff, -0b11]", "[1000, 0, 255, -3]"),
        ("[1e3, .5, 2., 1E-7]", "[1000.0, 0.5, 2.0, 1e-7]"),
        ("[-Infinity, float('inf'), NaN]", "[-inf, inf, nan]"),
        ("-123456789012345678901", "-123456789012345678901"),
        (r#""\ud83d\ude00\/\u00e9""#, "\"😀/é\""),
        (r"'it\'s \x41\101\0\d'", r#""it's AA\u0000\\d""#),
        (r"r'a\n'", r#""a\\n""#),
        ("\u{feff}[1, # one\r\n 2]\r\n", "[1, 2]"),
    ] {
        assert_eq!(value(text).to_string(), written);
    }
}

#[test]
fn a_mistake_is_placed_and_named() {
    for (text, message) in [
        ("[1, 2", "line 1, column 6: expected `,` or `]`"),
        (
            "[\n é]",
            "line 2, column 2: `é` is not a literal; a string needs quotes",
        ),
        ("'a", "line 1, column 1: this string has no closing quote"),
        (
            "{1: 2, 3}",
            "line 1, column 9: expected `:` and the key's value",
        ),
        ("{1, 2: 3}", "line 1, column 6: expected `,` or `}`"),
        ("007", "line 1, column 1: expected a number"),
        ("<map>", "line 1, column 1: expected a value"),
    ] {
        assert_eq!(Value::parse(text).unwrap_err().to_string(), message);
    }
    for opening in ["[", "set(", "-float("] {
        assert!(Value::parse(&opening.repeat(100_000)).is_err());
    }
}

#[test]
fn an_answer_may_be_a_string_without_quotes() {
    let answer = |text| Value::parse_answer(text).map(|it| it.to_string()).ok();
    assert_eq!(answer("Hello, world\n").unwrap(), "\"Hello, world\"");
    assert_eq!(answer("12\n").unwrap(), "12");
    assert_eq!((answer("[1, 2\n"), answer("\n")), (None, None));
}

#[test]
fn arguments_are_read_in_each_form() {
    let arguments = Call::parse("f([2, 7], 'a');").unwrap().arguments;
    for text in ["[2,\n 7]\n\n\"a\"", "nums = [2,7], word = 'a'\n"] {
        assert_eq!(Call::parse(text).unwrap().arguments, arguments);
    }
    assert_eq!(
        Call::parse("set()\nTrue\n(1, 2)").unwrap().arguments.len(),
        3
    );
    assert_eq!(Call::parse("True\n(1, 2)").unwrap().arguments.len(), 2);
    for text in ["1 2", "f(x=1)", "f(1) + 1", "f(g(1))", "f(1"] {
        assert!(Call::parse(text).is_err(), "{text}");
    }
}

#[test]
fn equality_is_pythons_unless_the_language_has_fewer_types() {
    for (expected, actual, in_python, elsewhere) in [
        ("2", "2.0", true, true),
        ("True", "1", true, true),
        ("True", "2", false, false),
        ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}", true, true),
        ("{'a': 1}", "{'a': 1, 'b': 2}", false, false),
        ("(1, 2)", "[1, 2]", false, true),
        ("{1, 2}", "[2, 1]", false, true),
        ("{1, 2}", "[2, 1, 1]", false, false),
        ("[1, 2]", "{1, 2}", false, false),
        ("{2: 0, 10: 1}", "{'10': 1, '2': 0}", false, true),
        ("1", "'1'", false, false),
        ("None", "0", false, false),
        ("[]", "None", false, false),
        ("<map>", "<map>", false, false),
        ("nan", "nan", true, true),
        ("9007199254740993", "9007199254740992.0", false, false),
        ("100000000000000000000", "1e20", true, true),
        (
            "100000000000000000001",
            "100000000000000000000",
            false,
            false,
        ),
    ] {
        let found = [Types::Python, Types::Json].map(|types| equal(types, expected, actual));
        assert_eq!(found, [in_python, elsewhere], "{expected} and {actual}");
    }
    assert!(!equal(Types::Python, &"9".repeat(400), "inf"));
}

#[test]
fn a_difference_has_its_path() {
    let (expected, actual) = (value("[0, {'a': [1, 2]}]"), value("[0, {'a': [1, 3]}]"));
    let difference = Equality::default().difference(&expected, &actual).unwrap();
    assert_eq!(difference.path, r#"[1]["a"][1]"#);
    assert_eq!(difference.actual, &Value::Integer(3));
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::None),
        any::<bool>().prop_map(Value::Boolean),
        "-?[1-9][0-9]{0,24}".prop_map(|digits| Value::integer(&digits)),
        any::<f64>().prop_map(Value::Decimal),
        "(?s).{0,6}".prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        let items = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            items().prop_map(Value::List),
            items().prop_map(Value::Tuple),
            items().prop_map(Value::set),
            prop::collection::vec((inner.clone(), inner.clone()), 0..3).prop_map(Value::Dictionary),
        ]
    })
}

fn fuzz_cases() -> u32 {
    let asked = std::env::var("JUDGE_FUZZ_LITERALS").ok();
    asked.and_then(|count| count.parse().ok()).unwrap_or(500)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: fuzz_cases(),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_written_call_reads_back(arguments in prop::collection::vec(any_value(), 0..3), named: bool) {
        let call = Call { function: named.then(|| "f".into()), arguments };
        let read = Call::parse(&call.text()).unwrap();
        prop_assert_eq!(read.text(), call.text());
        for (before, after) in call.arguments.iter().zip(&read.arguments) {
            prop_assert_eq!(Equality::default().difference(before, after), None);
        }
    }

    #[test]
    fn any_text_is_a_value_or_a_mistake(
        text in r#"([\[\](){},:'"\\#<>=\n ._+-]|[019efrux]|é|\\ud83d|set|float|null|0x){0,14}"#,
    ) {
        let _ = (Call::parse(&text), Value::parse_answer(&text));
        if let Ok(read) = Value::parse_result(&text) {
            prop_assert_eq!(value(&read.to_string()).to_string(), read.to_string());
        }
    }
}
