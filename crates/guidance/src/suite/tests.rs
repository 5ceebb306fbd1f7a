//! The programs here are closures that write their own traces.

use judge_generator::Extent;

use super::*;
use crate::source::tokens;
use crate::{Branch, Comparison, Operands, Trace};

type Program = fn(&[i64]) -> Observation;

fn numbers(text: &[u8]) -> Vec<i64> {
    let words = str::from_utf8(text).unwrap().split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn compared(left: i64, right: i64) -> Observation {
    let comparison = Comparison {
        site: 7,
        orders: 1 << (left.cmp(&right) as i8 + 1),
        equal_count: (left == right).into(),
        last: Some([left, right]),
        operands: Operands::Integers {
            nearest: [left, right],
            least: left,
            greatest: left,
        },
    };
    let trace = Trace {
        branches: vec![Branch {
            site: (left == right).into(),
            count: 1,
        }],
        comparisons: vec![comparison],
    };
    Observation {
        answer: None,
        traces: vec![trace],
    }
}

/// What is known after a short search, in which `suite` are the tests.
fn searched<'f>(
    format: &'f Format,
    source: &str,
    suite: &[Vec<u8>],
    program: Program,
) -> Behaviours<'f> {
    let mut known = Behaviours::new(Some(format), &Constants::of(&[tokens(source)]), 1);
    for text in suite {
        let values = format.read(text).unwrap();
        known.add_test(text, Some(&values), &program(&numbers(text)));
    }
    for round in 0..250 {
        let mut inputs = known.propose(1000);
        inputs.extend(format.case(1, round, Extent::MAX).unwrap());
        for values in inputs {
            let text = format.write(&values);
            known.add_input(&text, Some(&values), &program(&numbers(&text)));
        }
    }
    known
}

fn inputs(chosen: &[Chosen]) -> Vec<Vec<i64>> {
    chosen.iter().map(|it| numbers(&it.input)).collect()
}

#[test]
fn a_constant_and_its_neighbours_meet_both_ends_of_another_range() {
    let format = Format::parse("n: 0..1e6, k: 50..900").unwrap();
    let known = searched(&format, "n - 4321", &[], |_| Observation::default());
    let chosen = known.choose(200, 200);
    for n in 4320..=4322 {
        for k in [50, 900] {
            assert!(inputs(&chosen).contains(&vec![n, k]), "{n} {k}");
        }
    }
    let mut reasons = chosen.iter().flat_map(|it| &it.reasons);
    assert!(reasons.any(|it| it.words == "n = 4321 with k at its highest"));
}

#[test]
fn with_no_room_only_what_is_essential_is_chosen() {
    let format = Format::parse("a: 1..1e6, b: 1..1e6").unwrap();
    let suite = [b"1 9\n".to_vec(), b"9 1\n".to_vec()];
    let chosen = searched(&format, "", &suite, |it| compared(it[0], it[1])).choose(50, 0);
    let [only] = &chosen[..] else {
        panic!("{chosen:?}")
    };
    assert!(matches!(numbers(&only.input)[..], [a, b] if a == b));
    let first = &only.reasons[0];
    assert_eq!((first.kind, first.site), (ReasonKind::Branch, Some((0, 1))));
}

#[test]
fn an_inner_value_is_driven_to_its_extremes() {
    let format = Format::parse("a[4]: -1000..1000").unwrap();
    let program: Program = |a| compared(a[0] - a[1] + a[2] - a[3], 0);
    let chosen = searched(&format, "", &[b"1 2 3 4\n".to_vec()], program).choose(30, 30);
    let sums = inputs(&chosen).into_iter();
    let sums: Vec<_> = sums.map(|a| a[0] - a[1] + a[2] - a[3]).collect();
    assert_eq!(chosen.len(), 30);
    assert!(sums.iter().any(|&it| it >= 3900) && sums.iter().any(|&it| it <= -3900));
}

#[test]
fn a_suite_that_took_all_that_was_chosen_needs_no_more() {
    let format = Format::parse("a: 1..4, b: 1..4").unwrap();
    let program: Program = |it| compared(it[0], it[1]);
    let chosen = searched(&format, "", &[], program).choose(50, 50);
    assert_eq!(chosen.len(), 16);
    let suite: Vec<_> = chosen.into_iter().map(|it| it.input).collect();
    let again = searched(&format, "", &suite, program).choose(50, 50);
    assert!(again.is_empty(), "{again:?}");
}

#[test]
fn every_form_of_value_gives_valid_inputs_and_words() {
    let format = "n: 2..6; e: tree(n) with w: real(-1, 1, 2); s: string(1..9, \"a-f\")
        repeat 1..3 until \"end\" { one of { \"x\", c: \"red\" | \"blue\" } or { \"y\", v: 1..1e30 | \"none\" } }";
    let format = Format::parse(format).unwrap();
    let mut known = Behaviours::new(Some(&format), &Constants::of(&[tokens("\"c\" 77")]), 1);
    for round in 0..100 {
        let mut inputs = known.propose(1000);
        inputs.extend(format.case(1, round, Extent::MAX).unwrap());
        for values in inputs {
            let text = format.write(&values);
            assert_eq!(format.validate(&text), Ok(()));
            known.add_input(&text, Some(&values), &Observation::default());
        }
    }
    let reasons = known.choose(200, 200).into_iter().flat_map(|it| it.reasons);
    let words: Vec<String> = reasons.map(|it| it.words).collect();
    for expected in [
        "one of s = 'c'",
        "c = blue",
        "v = 77",
        "len(s) at its highest",
    ] {
        assert!(words.iter().any(|it| it == expected), "{expected}");
    }
}
