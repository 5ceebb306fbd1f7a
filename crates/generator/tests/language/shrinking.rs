//! Each test names the exact minimum and caps the runs. In these inputs `/` is a line break.

use std::collections::HashSet;

use judge_generator::{Format, Input, Trial};

use crate::support::{DICE, DSLR, REMOTE, is_dense, numbers, parse, random_inputs};

/// The result and the runs that it took, each checked to be valid and new.
fn shrink(
    format: &Format,
    input: Input,
    seed: u64,
    fails: &dyn Fn(&[u8]) -> bool,
) -> (String, usize) {
    let mut tried = HashSet::from([format.write(&input)]);
    assert!(
        fails(&format.write(&input)),
        "{format:?}: the first input passes"
    );
    let smallest = format.shrink(input, seed, &mut |text| {
        assert_eq!(format.validate(text), Ok(()), "{format:?}");
        assert!(tried.insert(text.to_vec()), "{format:?}: tried twice");
        if fails(text) {
            Trial::Fails
        } else {
            Trial::Passes
        }
    });
    let text = format.write(&smallest);
    assert!(tried.contains(&text) && fails(&text), "{format:?}");
    assert_eq!(format.read(&text), Ok(smallest));
    (
        String::from_utf8(text)
            .unwrap()
            .trim_end()
            .replace('\n', "/"),
        tried.len() - 1,
    )
}

#[track_caller]
fn assert_text_shrinks(format: &str, from: &str, to: &str, fails: impl Fn(&str) -> bool) {
    let format = parse(format);
    for seed in 0..3 {
        let input = format.read(from.replace('/', "\n").as_bytes()).unwrap();
        let (smallest, runs) = shrink(&format, input, seed, &|text| {
            fails(str::from_utf8(text).unwrap())
        });
        assert_eq!(smallest, to, "seed {seed}");
        assert!(runs <= 800, "seed {seed} took {runs} runs");
    }
}

#[track_caller]
fn assert_shrinks(format: &str, from: &str, to: &str, fails: impl Fn(&[i128]) -> bool) {
    assert_text_shrinks(format, from, to, |text| fails(&numbers(text.as_bytes())));
}

const ARRAY: &str = "n: 1..2e5; a[n]: -1e9..1e9";

#[test]
fn values_move_toward_zero_alone_as_equals_and_in_pairs() {
    assert_shrinks(ARRAY, "4/5 -77123 9 0", "1/-501", |it| {
        it[1..].iter().any(|&a| a < -500)
    });
    assert_shrinks(ARRAY, "2/-8123456 3", "1/1002", |it| {
        it[1..].iter().any(|a| a.abs() > 1000 && a % 2 == 0)
    });
    assert_shrinks(ARRAY, "4/91 7001 5 7001", "2/10 10", |it| {
        it[1..]
            .iter()
            .any(|a| *a > 9 && it[1..].iter().filter(|b| a == *b).count() > 1)
    });
    assert_shrinks("l: 1..1e9, r: l..1e9", "700000 700123", "1 124", |it| {
        it[1] - it[0] == 123
    });
    assert_shrinks("x: 1..1e9, y: 1..1e9", "7 90000000", "64 64", |it| {
        it[0].min(64) * it[1] >= 4096
    });
}

#[test]
fn elements_merge_or_rise_so_that_others_can_go() {
    assert_shrinks(ARRAY, "5/100 200 300 400 234", "1/1234", |it| {
        it[1..].iter().sum::<i128>() == 1234
    });
    let from = format!("30/{}", "99000000 ".repeat(30));
    assert_shrinks(ARRAY, &from, "3/147483648 1000000000 1000000000", |it| {
        it[1..].iter().sum::<i128>() >= 1 << 31
    });
}

#[test]
fn parallel_arrays_rows_and_columns_go_together() {
    let format = "n: 1..9; a[n]: 0..99; b[n]: 0..99";
    assert_shrinks(format, "4/1 41 3 4/5 42 7 8", "1/41/42", |it| {
        (1..=it[0] as usize).any(|at| [it[at], it[at + it[0] as usize]] == [41, 42])
    });
    assert_shrinks(
        DICE,
        "3 3 2 1 4/1 2 3/4 7 6/5 0 8/1 2 3 4",
        "1 2 0 0 1/0 7/1",
        |it| it[5..].contains(&7),
    );
    assert_text_shrinks(
        "n: 1..9, m: 1..9; r[n]: string(m, \".#\") lines",
        "3 4/..../.#.#/....",
        "1 3/#.#",
        |text| text.contains("#.#"),
    );
}

#[test]
fn positions_follow_their_elements() {
    let format = "n: 1..99; a[n]: 0..99; q: 1..9; repeat q { l: 1..n, r: l..n }";
    assert_shrinks(
        format,
        "8/1 2 3 4 55 66 7 8/2/1 2/5 6",
        "2/55 66/1/1 2",
        |it| {
            let queries = &it[it[0] as usize + 2..];
            queries
                .chunks(2)
                .any(|query| [it[query[0] as usize], it[query[1] as usize]] == [55, 66])
        },
    );
    assert_shrinks(
        "n: 1..99; p[n]: permutation",
        "8/4 8 1 6 2 7 5 3",
        "3/3 2 1",
        |it| {
            it[1..]
                .windows(3)
                .any(|run| run[0] > run[1] && run[1] > run[2])
        },
    );
    assert_shrinks(
        "n: 2..99; p[i in 2..n]: 1..i-1",
        "9/1 1 2 3 3 5 4 7",
        "5/1 2 3 4",
        |it| {
            let depth = |vertex| {
                std::iter::successors(Some(vertex), |&at| (at > 1).then(|| it[at as usize - 1]))
                    .count()
            };
            (1..=it[0]).any(|vertex| depth(vertex) >= 5)
        },
    );
}

#[test]
fn graphs_lose_vertices_and_keep_their_weights() {
    let tree = "n: 1..99; e: tree(n) with w: 1..99";
    assert_shrinks(
        tree,
        "6/4 2 1/2 6 33/6 1 2/1 5 44/5 3 3",
        "3/1 2 33/1 3 44",
        |it| it.contains(&33) && it.contains(&44),
    );
    let has_cycle = |it: &[i128]| it[1] >= it[0];
    assert_shrinks(
        "n: 1..99, m: 0..99; e: graph(n, m) connected",
        "7 7/1 2/2 3/3 4/4 5/5 6/6 7/7 2",
        "3 3/1 2/1 3/2 3",
        has_cycle,
    );
    assert_shrinks(
        "n: 1..4e9; e: graph(n, 1) directed acyclic",
        "3999999999/3000000000 77",
        "2/2 1",
        |it| it[1] > it[2],
    );
}

#[test]
fn branches_switch_to_shorter_ones() {
    let queries = "q: 1..9; repeat q { one of { 1, x: 0..99, y: 0..99 } or { 2, x: 0..99 } }";
    assert_shrinks(queries, "2/1 3 4/1 77 5", "1/2 77", |it| it.contains(&77));
    assert_shrinks(
        "t: 0..9, x: 0..99; if t < 7 { y: 0..9 }",
        "2 77/5",
        "7 77",
        |it| it[1] == 77,
    );
    assert_shrinks(
        "repeat 1..9 until \"0 0\" { a: 0..9, b: 0..9 }",
        "3 4/5 6/0 0",
        "0 1/0 0",
        |_| true,
    );
}

#[test]
fn strings_keep_their_kind() {
    assert_text_shrinks("s: string(1..99, \"a-z\")", "pqxyzyxk", "aba", |text| {
        text.as_bytes()
            .windows(3)
            .any(|run| run[0] == run[2] && run[0] != run[1])
    });
    assert_text_shrinks(
        "s: string(1..1e18, \"ab\"); if len(s) > 5 { 0 }",
        "abba",
        "bb",
        |text| text.contains("bb"),
    );
    assert_text_shrinks("x: digits(1..99)", "987000123", "1000", |text| {
        text.contains("000")
    });
    assert_text_shrinks(
        "s: brackets(2..99, \"()[]\")",
        "()[([]())]()",
        "([])",
        |text| text.contains("(["),
    );
    assert_text_shrinks("t: text(1..99, \"a-z \")", "to  be or", "a  a", |text| {
        text.trim().contains("  ")
    });
    assert_text_shrinks("x: real(0, 100, 3)", "77.125", "3.000", |text| {
        text.trim().parse::<f64>().unwrap() > 2.5
    });
}

#[test]
fn conditions_are_mended() {
    assert_shrinks(DSLR, "2/1234 3412/9999 17", "1/0 1", |_| true);
    assert_shrinks(
        "n: 1..9, k: 0..999; a[n]: 0..99; require sum(a) == k",
        "4 110/10 77 20 3",
        "1 77/77",
        |it| it[2..].contains(&77),
    );
    let symmetric = "n: 1..9; w[n][n]: 0..99; require all(i in 0..n-1, w[i][i] == 0 and all(j in 0..n-1, w[i][j] == w[j][i]))";
    assert_shrinks(symmetric, "3/0 5 80/5 0 9/80 9 0", "2/0 50/50 0", |it| {
        it.iter().any(|&w| w >= 50)
    });
    let maze = "n: 1..9, m: 1..9; r[n]: string(m, \".#S\") lines; require count(r, \"S\") == 1";
    assert_text_shrinks(maze, "3 3/S../.../.##", "1 3/##S", |text| {
        text.contains("##")
    });
}

/// The fewest presses for a remote, among the channels that `is_tried`.
fn presses(input: &[i128], is_tried: impl Fn(usize) -> bool) -> i128 {
    let stepping = (input[0] - 100).abs();
    let typed = |channel: i128| {
        let digits = channel.to_string();
        let works = digits
            .bytes()
            .all(|digit| !input[2..].contains(&(digit - b'0').into()));
        (works && is_tried(digits.len())).then_some(digits.len() as i128)
    };
    let at_distance = |distance| {
        let channels = [input[0] - distance, input[0] + distance]
            .into_iter()
            .filter(|&channel| channel >= 0);
        Some(channels.filter_map(typed).min()? + distance)
    };
    (0..stepping)
        .find_map(at_distance)
        .map_or(stepping, |presses| presses.min(stepping))
}

#[test]
fn the_remote_example_becomes_one_to_trace_by_hand() {
    let format = parse(REMOTE);
    let fails = |text: &[u8]| {
        let input = numbers(text);
        presses(&input, |length| length == input[0].to_string().len()) != presses(&input, |_| true)
    };
    let input = format.read(b"98097\n9\n3 5 2 7 9 8 6 4 0\n").unwrap();
    let (smallest, runs) = shrink(&format, input, 0, &fails);
    let tokens = numbers(smallest.replace('/', " ").as_bytes());
    assert!(matches!(tokens[..], [..=1000, 1, _]), "{smallest}");
    assert!(runs < 400, "{runs}");
}

fn large_array(values: impl Iterator<Item = i128>) -> (Format, Input) {
    let values: Vec<_> = values.map(|value| value.to_string()).collect();
    let format = parse(ARRAY);
    let input = format.read(format!("{}\n{}\n", values.len(), values.join(" ")).as_bytes());
    (format, input.unwrap())
}

#[test]
fn three_elements_of_100_000_are_found_in_under_300_runs() {
    let culprits = [700_000_123, 800_000_456, 900_000_789];
    let exactly: &dyn Fn(&[i128]) -> bool = &|it| culprits.iter().all(|value| it.contains(value));
    let above: &dyn Fn(&[i128]) -> bool =
        &|it| it.iter().filter(|&&value| value > 612_345_678).count() >= 3;
    for (places, fails, expected) in [
        (
            [0, 50_001, 99_999],
            exactly,
            "3/700000123 800000456 900000789",
        ),
        (
            [12_345, 45_678, 78_901],
            above,
            "3/612345679 612345679 612345679",
        ),
    ] {
        let value = |at: i128| {
            places
                .iter()
                .position(|&place| place == at)
                .map_or(at * 7919 % 1_000_003, |which| culprits[which])
        };
        let (format, input) = large_array((0..100_000).map(value));
        let (smallest, runs) = shrink(&format, input, 0, &|text| fails(&numbers(text)));
        assert_eq!(smallest, expected);
        assert!(runs < 300, "{runs}");
    }
}

#[test]
fn an_input_that_needs_its_size_costs_few_runs() {
    for least in [20_000, 12_345] {
        let (format, input) = large_array((0..20_000).map(|at| at * 7919 % 1_000_003));
        let (smallest, runs) = shrink(&format, input, 0, &|text| {
            numbers(&text[..text.len().min(6)])[0] >= least
        });
        assert_eq!(
            smallest,
            format!("{least}/{}", vec!["0"; least as usize].join(" "))
        );
        assert!(runs < 300, "{runs}");
    }
}

#[test]
fn stopping_gives_the_best_so_far_at_once() {
    let (format, input) = large_array(1..=64);
    let (mut calls, mut best) = (0, Vec::new());
    let result = format.shrink(input, 0, &mut |text| {
        calls += 1;
        match calls {
            4.. => Trial::Stop,
            _ if numbers(text)[0] < 10 => Trial::Passes,
            _ => {
                best = text.to_vec();
                Trial::Fails
            }
        }
    });
    assert_eq!((calls, format.write(&result)), (4, best));
}

#[test]
fn whatever_is_shrunk_is_valid_and_the_same_for_the_same_seed() {
    for (seed, format, input) in random_inputs(16) {
        let first = format.write(&input);
        // Failures that follow no pattern lead the passes into every corner.
        let fails = |text: &[u8]| {
            text == first
                || text
                    .iter()
                    .fold(seed, |hash, &byte| hash * 31 % 1009 + u64::from(byte))
                    % 5
                    == 0
        };
        let shrunk = shrink(&format, input.clone(), seed, &fails);
        assert!(
            shrunk
                .0
                .split([' ', '/'])
                .filter(|token| !token.is_empty())
                .count()
                <= tokens(&first)
        );
        assert_eq!(shrink(&format, input, seed, &fails), shrunk, "{format:?}");
    }
}

fn tokens(text: &[u8]) -> usize {
    str::from_utf8(text).unwrap().split_whitespace().count()
}

#[test]
fn when_everything_fails_the_result_is_as_short_as_the_first_input_enumerated() {
    let (mut tried, mut longer) = (0, Vec::new());
    for (seed, format, input) in random_inputs(2).filter(|it| is_dense(&it.1)) {
        let shrunk = format.write(&format.shrink(input, seed, &mut |_| Trial::Fails));
        let least = format.write(&format.enumerate().next().unwrap().unwrap());
        tried += 1;
        longer.extend((tokens(&shrunk) > tokens(&least)).then_some(format));
    }
    // The last search is random, and can miss a change of several choices at once.
    assert!(longer.len() * 50 <= tried, "{longer:#?}");
}
