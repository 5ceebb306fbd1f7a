//! Edits, judged by whether a simple climb gets somewhere with them.

use judge_generator::{Input, Trial};

use crate::random_format::random_format;
use crate::support::{DSLR, check_round_trip, numbers, parse, random_inputs};

/// The best score that a greedy climb reaches from the smallest input.
fn climb(format: &str, steps: u64, score: fn(&[i128]) -> i128) -> i128 {
    let format = parse(format);
    let score = |input: &Input| score(&numbers(&format.write(input)));
    let mut best = format.enumerate().next().unwrap().unwrap();
    for seed in 0..steps {
        let Some(edited) = format.edit(&best, seed) else {
            continue;
        };
        assert_ne!(edited, best);
        assert_eq!(format.validate(&format.write(&edited)), Ok(()));
        if score(&edited) >= score(&best) {
            best = edited;
        }
    }
    score(&best)
}

#[test]
fn a_climb_reaches_the_most_inversions() {
    let inversions = |text: &[i128]| {
        let later_smaller =
            |at: usize| text[at..].iter().filter(|&&value| value < text[at]).count() as i128;
        (1..text.len()).map(later_smaller).sum()
    };
    assert_eq!(climb("n: 1..100; p[n]: permutation", 500, inversions), 4950);
}

#[test]
fn a_climb_copies_the_hardest_round_over_the_others() {
    let format = DSLR.replace("10_000", "200");
    let distance = |text: &[i128]| {
        text[1..]
            .chunks(2)
            .map(|pair| pair[0] - pair[1] + 9999)
            .sum()
    };
    assert_eq!(climb(&format, 1500, distance), 200 * 2 * 9999);
}

#[test]
fn a_climb_grows_distinct_rounds_and_graphs() {
    assert_eq!(
        climb(
            "n: 1..12; repeat n distinct { x: 1..99, y: 1..99 }",
            2000,
            |text| text[0]
        ),
        12
    );
    assert_eq!(
        climb(
            "n: 1..20, m: 0..999; e: graph(n, m) connected",
            300,
            |text| text[1]
        ),
        190
    );
}

#[test]
fn growth_is_weighed_before_it_is_made() {
    let one_long_row = format!("1\n5000\n{}\n", "7 ".repeat(5000));
    for (format, input) in [
        ("s: string(1..1e18, \"ab\")", "ab"),
        ("repeat 1..1e18 until eof { x: 1..9 }", "1"),
        (
            "t: 1..1e6; repeat t { n: 1..1e4; a[n]: 1..9 }",
            &one_long_row,
        ),
        ("n: 1..1e6; m: 1..1e4; g[n][m]: 1..9", &one_long_row),
    ] {
        let format = parse(format);
        let input = format.read(input.as_bytes()).unwrap();
        for edited in (0..100).filter_map(|seed| format.edit(&input, seed)) {
            assert!(edited.extent().size < 3_000_000, "{format:?}");
        }
    }
}

#[test]
fn a_count_from_another_format_is_not_believed() {
    let input = parse("n: 1..1e18").read(b"1000000000000000").unwrap();
    assert_eq!(parse("n: 1..1e18; a[n]: 1..9").edit(&input, 1), None);
}

#[test]
fn the_only_input_has_no_neighbour() {
    let format = parse("n: 2; a[n]: 7");
    assert_eq!(format.edit(&format.read(b"2 7 7").unwrap(), 1), None);
}

#[test]
fn whatever_is_edited_validates_and_reads_back_the_same() {
    let (mut tries, mut edits) = (0, 0);
    for (seed, format, mut input) in random_inputs(1) {
        for step in 0..20 {
            let edited = format.edit(&input, seed * 20 + step);
            tries += 1;
            if let Some(edited) = edited {
                check_round_trip(&format, &edited);
                (input, edits) = (edited, edits + 1);
            }
        }
    }
    assert!(edits * 100 >= tries * 97, "{edits} of {tries}");
}

#[test]
fn an_input_of_another_format_is_edited_or_shrunk_without_harm() {
    for (seed, _, input) in random_inputs(4) {
        let other = parse(&random_format(seed + 1));
        other
            .edit(&input, seed)
            .inspect(|edited| check_round_trip(&other, edited));
        other.shrink(input, seed, &mut |text| {
            assert_eq!(other.validate(text), Ok(()));
            Trial::Fails
        });
    }
}
