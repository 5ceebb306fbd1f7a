//! The cases of a search: their sizes, their variety, and the bugs that they reach.

use std::collections::HashSet;

use judge_generator::{Coverage, Extent, Format};

use crate::support::{DICE, DSLR, REMOTE, check_round_trip, number_lines, parse, unreached};

const ARRAY: &str = "n: 1..2e5; a[n]: -1e9..1e9";
const SMALL: Extent = Extent {
    size: 500,
    magnitude: u128::MAX,
};

/// The lines of numbers of each of the first cases that are within the cap.
fn cases(
    format: &Format,
    seed: u64,
    count: u64,
    cap: Extent,
) -> impl Iterator<Item = Vec<Vec<i128>>> {
    let inputs = (0..count).filter_map(move |index| format.case(seed, index, cap).unwrap());
    inputs.map(|input| number_lines(&format.write(&input)))
}

#[test]
fn bugs_that_uniform_inputs_miss_are_reached_early() {
    type Bug = fn(&[Vec<i128>]) -> bool;
    let several = "t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..1e9 }; require total(n) <= 2e5";
    let bugs: [(&str, &str, Bug); 14] = [
        ("two corners", "a: 1..1e9, b: 1..1e18", |it| {
            it[0] == [1, 10i128.pow(18)]
        }),
        ("a corner and a size", REMOTE, |it| {
            it[0] == [500_000] && it[1] == [10]
        }),
        ("the start channel", REMOTE, |it| it[0] == [100]),
        ("all nines", REMOTE, |it| {
            it[0] == [999] && it[1] != [0] && it[2].contains(&9)
        }),
        ("opposite corners", DICE, |it| it[0][..4] == [1, 20, 0, 19]),
        ("overflow", ARRAY, |it| {
            it[1].len() > 2 && it[1].iter().all(|&a| a == 1_000_000_000)
        }),
        ("all negative", ARRAY, |it| {
            it[1].len() > 20 && it[1].iter().all(|&a| a < 0)
        }),
        ("long and descending", ARRAY, |it| {
            it[1].len() > 20 && it[1].is_sorted_by(|a, b| a > b)
        }),
        ("a power of two", "n: 1..1e18", |it| {
            it[0][0] > 1 << 53 && (it[0][0] - 1).count_ones() == 1
        }),
        ("equal and large", "a: 1..1e9, b: 1..1e9", |it| {
            it[0][0] == it[0][1] && (1000..999_999_000).contains(&it[0][0])
        }),
        ("a constant of the format", "k: 1..7777; x: 1..1e9", |it| {
            it[1] == [7777]
        }),
        (
            "a rare branch",
            "n: 1..1e9; if n % 1_000_003 == 777_777 { 0 }",
            |it| it.len() == 2,
        ),
        ("a short round after a long one", several, |it| {
            it.len() > 4 && it[1][0] > 4 * it[3][0]
        }),
        ("a star", "n: 2..1e5; e: tree(n)", |it| {
            it.len() > 20
                && it[1]
                    .iter()
                    .any(|hub| it[1..].iter().all(|edge| edge.contains(hub)))
        }),
    ];
    for (bug, text, shows) in bugs {
        let format = parse(text);
        for seed in 0..3 {
            assert!(
                cases(&format, seed, 8000, SMALL).any(|case| shows(&case)),
                "{bug}, seed {seed}"
            );
        }
    }
}

#[test]
fn sizes_start_tiny_grow_finely_and_soon_reach_the_limit() {
    let sizes: Vec<_> = cases(&parse("n: 1..2e4; a[n]: 0..9"), 1, 320, Extent::MAX)
        .map(|case| case[0][0])
        .collect();
    assert!(sizes[..40].iter().all(|&n| n <= 8), "{sizes:?}");
    assert!((1..=12).all(|n| sizes.contains(&n)), "{sizes:?}");
    assert!(
        (5..14).all(|octave| sizes.iter().any(|n| n.ilog2() == octave)),
        "{sizes:?}"
    );
    assert!(sizes.contains(&20_000));
}

#[test]
fn later_each_octave_of_size_gets_a_like_share_of_the_values() {
    let format = parse("n: 1..4000; a[n]: 0..1e9");
    let mut values = [0; 13];
    for index in 400..12_000 {
        let size = format
            .case(1, index, Extent::MAX)
            .unwrap()
            .unwrap()
            .extent()
            .size;
        values[size.ilog2() as usize] += size;
    }
    let (least, most) = (
        values[6..12].iter().min().unwrap(),
        values[6..12].iter().max().unwrap(),
    );
    assert!(*most < 4 * least, "{values:?}");
}

#[test]
fn most_cases_are_distinct() {
    for text in [
        REMOTE,
        DSLR,
        ARRAY,
        "n: 1..1e9",
        "s: string(1..1000, \"01\")",
        "n: 1..1000; p[n]: permutation",
    ] {
        let format = parse(text);
        let inputs = (5000..9000).filter_map(|index| format.case(1, index, SMALL).unwrap());
        let distinct: HashSet<_> = inputs.map(|input| format.write(&input)).collect();
        assert!(distinct.len() > 2600, "{text}: {}", distinct.len());
    }
}

#[test]
fn a_cap_filters_cases_without_changing_them() {
    let cap = Extent {
        size: 9,
        magnitude: 50,
    };
    for text in [REMOTE, DSLR, "n: 1..3000; a[n]: -1e9..1e9"] {
        let (format, mut passed) = (parse(text), 0);
        for index in 0..1500 {
            let whole = format.case(7, index, Extent::MAX).unwrap().unwrap();
            let fits = whole.extent().size <= cap.size && whole.extent().magnitude <= cap.magnitude;
            assert_eq!(format.case(7, index, cap).unwrap(), fits.then_some(whole));
            passed += u32::from(fits);
        }
        assert!(passed > 100, "{text}: {passed}");
    }
}

#[test]
fn a_total_is_met_by_one_big_round_and_by_many_small_ones() {
    let format = parse("t: 1..1000; repeat t { n: 1..2e4; a[n]: 1..9 }; require total(n) <= 2e4");
    for (index, rounds) in [(0, 1), (1, 1000)] {
        let lines = number_lines(&format.write(&format.largest(1, index).unwrap()));
        assert_eq!(lines[0], [rounds]);
        assert_eq!(
            lines[1..]
                .iter()
                .step_by(2)
                .map(|line| line[0])
                .sum::<i128>(),
            20_000
        );
    }
}

#[test]
fn tight_promises_are_kept_at_the_largest_size() {
    for (text, largest) in [
        ("n: 1..1000; a[n]: 1..1000 distinct", 1000),
        (
            "n: 1..1000; a[n]: 1..1000 distinct; require sum(a) <= 5000",
            99,
        ),
        (
            "n: 1..300, s: 1..3e5; a[n]: 1..1000; require sum(a) == s",
            300,
        ),
        (
            "n: 1..300; a[n]: 1..1e9; require all(i in 0..n-2, a[i] < a[i+1])",
            300,
        ),
        (
            "n: 2..300; p[n]: permutation; require all(i in 0..n-1, p[i] != i+1)",
            300,
        ),
        (
            "n: 1..30; w[n][n]: 0..99; require all(i in 0..n-1, j in 0..n-1, w[i][j] == w[j][i] and w[i][i] == 0)",
            30,
        ),
        (
            "n: 1..99; rows[n]: string(n, \".#S\") lines; require count(rows, \"S\") == 1",
            99,
        ),
        (
            "n: 1..300; s: string(n, \"a-z\"); require all(i in 0..n-1, s[i] == s[n-1-i])",
            300,
        ),
        ("n: 1..999; s[n]: string(1..2, \"a-z\") distinct", 702),
        ("n: 1..999; repeat n distinct { x: 1..7, y: 1..7 }", 49),
        ("n: 1..100; e: graph(n, n*(n-1)/2)", 100),
        (
            "m: 0..1e9, n: 1..100; e: graph(n, m) directed acyclic connected",
            4950,
        ),
        ("n: 1..100, k: 99..n; a[n]: 0..1", 100),
        (
            "n: 1..200; s: string(2*n, \"LR\"); require count(s, \"L\") == count(s, \"R\")",
            200,
        ),
        (
            "n: 1..200; a[n]: 1..9; b[n]: 1..9; require all(i in 0..n-1, a[i] < b[i])",
            200,
        ),
        (
            "1; a: 1..999, b: 1..999, c: 1..999; require a*a + b*b == c*c",
            1,
        ),
        (
            "t: 1..1e4; repeat t { n: 1..1e5; a[n]: 1..9 }; require total(n) == 500",
            500,
        ),
    ] {
        let format = parse(text);
        let written = format.write(&format.largest(1, 1).unwrap());
        assert_eq!(number_lines(&written)[0][0], largest, "{text}");
        for index in (0..300).step_by(7) {
            check_round_trip(
                &format,
                &format.case(1, index, Extent::MAX).unwrap().unwrap(),
            );
        }
    }
}

#[test]
fn a_huge_format_stays_within_the_size_limit() {
    for text in [
        "n: 1..1e9; s: string(n, \"a\")",
        "n: 1..1e9; rows[i in 1..n]: string(i, \"a\") lines",
    ] {
        let size = parse(text).largest(1, 0).unwrap().extent().size;
        assert!((3_000_000..4_100_000).contains(&size), "{text}: {size}");
    }
}

#[test]
fn giving_up_names_the_line() {
    for (text, place, message) in [
        (
            "n: 1..9\nrequire n > 9",
            "n > 9",
            "line 2 of the format: found no input for which `n > 9` holds",
        ),
        (
            "n: 1..5\n\nk: 6..n",
            "k",
            "line 3 of the format: found no value for `k`",
        ),
        (
            "n: 4..9\na[n]: 1..3 distinct",
            "a",
            "line 2 of the format: found no value for `a`",
        ),
        (
            "repeat 1..9 until \"0\" { n: 0..0 }",
            "repeat 1..9 until \"0\"",
            "line 1 of the format: whatever is drawn here",
        ),
        (
            "a[1e18]: 1..9",
            "a",
            "line 1 of the format: the input would have more than 25000000 values",
        ),
    ] {
        let error = parse(text).case(1, 0, Extent::MAX).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert_eq!(&text[error.span()], place);
    }
}

#[test]
fn coverage_lists_what_is_reached() {
    let format = parse(REMOTE);
    let (mut first, mut second) = (Coverage::new(&format), Coverage::new(&format));
    first.add(&format.read(b"0 2 9 3").unwrap());
    assert_eq!(
        unreached(&first),
        [
            "N = 500000",
            "M = 0",
            "M = 10",
            "broken[…] = 0",
            "the else of line 3"
        ]
    );
    second.add(&format.read(b"500000 0").unwrap());
    first.merge(&second);
    assert_eq!(unreached(&first), ["M = 10", "broken[…] = 0"]);
}

#[test]
fn coverage_asks_only_for_what_is_possible() {
    let format = parse(
        "n: 1..100, m: 0..1e9; require n % 2 == 0; e: graph(n, m); if n > 200 { x: 1..n }; k: 1..n",
    );
    let goals = unreached(&Coverage::new(&format));
    assert_eq!(
        goals,
        [
            "n = 2",
            "n = 100",
            "m = 0",
            "m = 4950",
            "the else of line 1",
            "k = 1",
            "k = n"
        ]
    );
}

#[test]
fn coverage_follows_chains_of_conditions_and_closing_lines() {
    for (format, goals) in [
        (
            "a: 1..9, b: 1..9, c: 1..9, d: 1..9; require a < b < c < d",
            "a = 1, a = 6, b = 2, b = 7, c = 3, c = 8, d = 4, d = 9",
        ),
        (
            "repeat 5 until \"0\" { n: 0..9; a[n]: 7 }",
            "the rounds of line 1 = 5, n = 1, n = 9, a[…] = 7",
        ),
        (
            "repeat 5 until \"0\" { n: 0..9, 7 }",
            "the rounds of line 1 = 5, n = 0, n = 9",
        ),
    ] {
        assert_eq!(unreached(&Coverage::new(&parse(format))).join(", "), goals);
    }
}

#[test]
fn every_goal_of_a_small_format_is_reached_by_some_input() {
    for text in [
        "a: 0..6, b: 0..6; require a + b == 9; c: 0..6; require c * 2 < a",
        "t: 0..1; repeat t { a: 0..6, b: 0..6; require a > b + 2 }; c: 0..6; require c > t",
    ] {
        let format = parse(text);
        let mut coverage = Coverage::new(&format);
        for input in format.enumerate().map(Result::unwrap) {
            coverage.add(&input);
        }
        assert_eq!(unreached(&coverage), [""; 0], "{text}");
    }
}
