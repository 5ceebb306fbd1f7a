//! The guide on programs that are closures: what it finds, and that all it proposes is valid.

use std::collections::BTreeMap;

use judge_generator::{Extent, Format, Input};
use judge_guidance::{Comparison, Constants, Guide, Observation, Operands, Token, Trace};

/// What a program under test reads, and the comparisons that it has made.
#[derive(Default)]
struct Run {
    words: Vec<String>,
    numbers: Vec<i128>,
    answer: usize,
    comparisons: BTreeMap<u32, Comparison>,
}

impl Run {
    /// Whether the sides are equal.
    fn compare(&mut self, site: u32, left: i128, right: i128) -> bool {
        let sides = [left, right].map(|it| it.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let nearest = Operands::Integers {
            nearest: sides,
            least: sides[0],
            greatest: sides[0],
        };
        let distance = |operands: &Operands| match operands {
            Operands::Integers {
                nearest: [left, right],
                ..
            } => left.abs_diff(*right).wrapping_sub(1),
            _ => unreachable!(),
        };
        let first = Comparison {
            site,
            orders: 0,
            equal_count: 0,
            last: None,
            operands: nearest.clone(),
        };
        let known = self.comparisons.entry(site).or_insert(first);
        known.orders |= 1 << (left.cmp(&right) as i8 + 1);
        known.last = Some(sides);
        known.equal_count += u32::from(left == right);
        if distance(&nearest) < distance(&known.operands) {
            known.operands = nearest;
        }
        left == right
    }
}

/// Whether the program fails.
type Program = fn(&mut Run) -> bool;

struct Search<'a> {
    format: &'a str,
    /// The source's constants, with spaces between. Those that begin with a letter are strings.
    constants: &'a str,
    is_traced: bool,
    cap: Extent,
    most_runs: usize,
}

impl Search<'_> {
    /// The inputs that were tried, and whether the last one failed.
    fn run(&self, program: Program, seed: u64) -> (Vec<Vec<u8>>, bool) {
        let format = Format::parse(self.format).unwrap();
        let token = |text: &str| Token {
            text: text.into(),
            is_quoted: text.starts_with(char::is_alphabetic),
            starts_line: true,
            is_indented: false,
        };
        let constants = Constants::of(&[self.constants.split(' ').map(token).collect()]);
        let (mut guide, mut tried) = (Guide::new(&format, constants, seed), Vec::new());
        for _ in 0..self.most_runs {
            let mut run_one = |input: &Input| {
                let text = format.write(input);
                assert_eq!(format.validate(&text), Ok(()), "{}", self.format);
                assert!(
                    input.extent().size <= self.cap.size
                        && input.extent().magnitude <= self.cap.magnitude
                );
                let words: Vec<_> = str::from_utf8(&text)
                    .unwrap()
                    .split_whitespace()
                    .map(String::from)
                    .collect();
                let numbers = words.iter().filter_map(|word| word.parse().ok()).collect();
                let mut run = Run {
                    words,
                    numbers,
                    ..Run::default()
                };
                tried.push(text);
                if program(&mut run) {
                    return Err(());
                }
                let comparisons = run
                    .comparisons
                    .into_values()
                    .filter(|_| self.is_traced)
                    .collect();
                let traces = vec![Trace {
                    branches: Vec::new(),
                    comparisons,
                }];
                Ok(Some(Observation {
                    answer: Some(run.answer.to_string().into()),
                    traces,
                }))
            };
            let has_failed = guide
                .step(self.cap, &mut |inputs| {
                    inputs.iter().map(&mut run_one).collect()
                })
                .is_err();
            if has_failed || tried.len() >= self.most_runs {
                return (tried, has_failed);
            }
        }
        (tried, false)
    }
}

fn assert_found(is_traced: bool, most_runs: usize, cases: &[(&str, &str, Program)]) {
    for (number, &(format, constants, program)) in cases.iter().enumerate() {
        let search = Search {
            format,
            constants,
            is_traced,
            cap: Extent::MAX,
            most_runs,
        };
        for seed in 0..3 {
            let (tried, has_failed) = search.run(program, seed);
            assert!(
                has_failed,
                "program {number} passes {} inputs of seed {seed}",
                tried.len()
            );
        }
    }
}

fn hash(text: &str, base: i128, modulus: i128) -> i128 {
    text.bytes().fold(0, |hash, letter| {
        (hash * base + i128::from(letter)) % modulus
    })
}

const THREE: &str = "a: 1000..1e9, b: 1000..1e9, c: 1000..1e9";
const WORDS: &str = r#"s: string(1..30, "a-z"); t: string(1..30, "a-z")"#;

#[test]
fn comparisons_are_solved() {
    assert_found(
        true,
        6000,
        &[
            (THREE, "", |run| run.compare(0, run.numbers[1], 718_281_828)),
            (THREE, "", |run| {
                run.compare(0, 1237 * run.numbers[0] - 9871 * run.numbers[1], 5)
            }),
            (THREE, "", |run| {
                run.compare(0, run.numbers[0].pow(2) / 977, 314_159_265i128.pow(2) / 977)
            }),
            (THREE, "", |run| {
                run.compare(0, run.numbers[0] * run.numbers[1], 24_691 * 86_423)
            }),
            (THREE, "998244353", |run| {
                run.compare(0, run.numbers[0] * run.numbers[1] % 998_244_353, 4242)
            }),
            (THREE, "", |run| {
                let [a, b, c] = run.numbers[..] else {
                    unreachable!()
                };
                run.compare(0, a + b + c, 555_555_555) && run.compare(1, 3 * a + b, 600_000_001)
            }),
            (THREE, "10007", |run| {
                run.compare(0, run.numbers[0] % 10007, 1234)
                    && run.compare(1, run.numbers[0] / 10007, 4321)
            }),
            (WORDS, "1000003", |run| {
                let [s, t] = [0, 1].map(|it| hash(&run.words[it], 8191, 1_000_003));
                run.compare(0, s, t) && run.words[0] != run.words[1]
            }),
            ("n: 1..100; a[n]: 1..1e6", "", |run| {
                let turns = run.numbers[1..]
                    .windows(3)
                    .filter(|it| it[0] + 1 == it[1] && it[1] + 1 == it[2]);
                run.compare(0, turns.count() as i128 + run.numbers[0], 77)
            }),
        ],
    );
}

#[test]
fn constants_and_relations_are_planted_with_no_trace() {
    assert_found(
        false,
        6000,
        &[
            (THREE, "7 123456 99", |run| run.numbers[2] == 123_457),
            (THREE, "", |run| {
                run.numbers[0] * run.numbers[1] == run.numbers[2] && run.numbers[0] > 1100
            }),
            (THREE, "", |run| {
                run.numbers[0] ^ run.numbers[2] == run.numbers[1] && run.numbers[1] % 1024 > 9
            }),
            (THREE, "20240229", |run| {
                run.numbers.iter().sum::<i128>() == 20_240_229
            }),
            (THREE, "11111 22222 33333", |run| {
                run.numbers == [11111, 22222, 33333]
            }),
            (THREE, "1000003", |run| {
                run.numbers[0] - run.numbers[1] == 1_000_003
            }),
            ("n: 6..12, s: 1..1e12; a[n]: 1e6..1e9 distinct", "", |run| {
                let sum = |mask: u32| {
                    (0..12)
                        .filter(|it| mask >> it & 1 == 1)
                        .map(|it| run.numbers[2 + it])
                        .sum::<i128>()
                };
                (0..1u32 << run.numbers[0])
                    .any(|mask| mask.count_ones() == 4 && sum(mask) == run.numbers[1])
            }),
            (
                r#"n: 1..50; s: string(n, "a-z")"#,
                "the end marker",
                |run| run.words[1].ends_with("marker") && run.words[1].len() > 6,
            ),
            (WORDS, "131 1000003", |run| {
                run.words[0] != run.words[1]
                    && hash(&run.words[0], 131, 1_000_003) == hash(&run.words[1], 131, 1_000_003)
            }),
        ],
    );
}

#[test]
fn sequences_and_fields_are_solved() {
    assert_found(
        true,
        8000,
        &[
            ("n: 1..40; key[n]: 0..9999", "", |run| {
                let mut state = 0;
                for key in run.numbers.clone().into_iter().skip(1) {
                    state = if run.compare(0, key, (state * 2731 + 1237) % 10_000) {
                        state + 1
                    } else {
                        0
                    };
                }
                run.compare(1, state, 7)
            }),
            ("x: 0..4e9", "127 7 1023 17", |run| {
                let x = run.numbers[0];
                run.compare(0, x & 127, 51)
                    && run.compare(1, x >> 7 & 1023, 677)
                    && run.compare(2, x >> 17, 7483)
            }),
            ("x: 1e11..1e12", "9973", |run| {
                run.compare(0, run.numbers[0] % 9973, 1)
                    && run.compare(1, run.numbers[0] / 10_000_000, 47_113)
            }),
        ],
    );
}

#[test]
fn shapes_are_planted_and_a_rare_answer_is_climbed_to() {
    assert_found(
        false,
        8000,
        &[
            (
                "a: 1_100_003..1_900_009, b: 1_100_003..1_900_009, c: 1_100_003..1_900_009",
                "",
                |run| run.numbers[1].pow(2) + run.numbers[2].pow(2) == run.numbers[0].pow(2),
            ),
            ("n: 1..60, k: 113_017..197_003; a[n]: 1..1e9", "", |run| {
                run.numbers[2..].windows(9).any(|it| {
                    it.windows(2)
                        .all(|pair| pair[1] - pair[0] == run.numbers[1])
                })
            }),
            ("a: 1e14..1e15, b: 1e14..1e15", "", |run| {
                let common = num_integer::gcd(run.numbers[0], run.numbers[1]);
                (1_000_000..10_000_000).contains(&common) && (2..3200).all(|it| common % it != 0)
            }),
            (
                r#"n: 4..12, m: 4..12; g[n]: string(m, "a-z") lines"#,
                "treasure",
                |run| {
                    let column = |at: usize| {
                        String::from_iter(run.words[2..].iter().rev().map(|row| &row[at..=at]))
                    };
                    (0..run.words[2].len()).any(|at| column(at).contains("treasure"))
                },
            ),
            ("n: 10..40; a[n]: 1..1e6", "2 1000 17", |run| {
                let is_peak = |it: &&[i128]| it[0] > 1000 && it[1] > 2 * it[0].max(it[2]);
                run.answer = run.numbers[1..].windows(3).filter(is_peak).count();
                run.answer > 17
            }),
        ],
    );
}

/// A program that compares all that it reads, so that every means of solving is used.
fn compares_all(run: &mut Run) -> bool {
    for (site, pair) in (0..4).zip(run.numbers.clone().windows(2)) {
        run.compare(site, pair[0].saturating_mul(3), pair[1]);
        run.compare(site + 4, pair[0] % 1009, 1008);
    }
    run.compare(9, hash(&run.words[0], 31, 100_003), 77);
    false
}

#[test]
fn every_input_is_valid_and_within_the_cap_and_a_seed_repeats() {
    let most_runs = std::env::var("JUDGE_FUZZ_GUIDED").map_or(700, |it| it.parse().unwrap());
    for format in [
        "a: -1e38..1e38, b: -1e38..1e38, c: 0..1e38, d: -1e38..0",
        "n: 0..1e5; a[n]: -1e18..1e18",
        "n: 2..40; e: tree(n); q: 1..9; repeat q { l: 1..n, r: l..n }",
        "n: 1..30; p[n]: permutation; x: real(1, 1000, 3)",
        "t: 1..5; repeat t { n: 1..9, m: 1..9; g[n]: string(m, \".#\") lines }",
        "a: 1..1e9, b: 1..1e9; require a + b <= 1e9 and a != b",
        "s: digits(1..3000); w: \"up\" | \"down\"; k: 7..7",
    ] {
        let cap = Extent {
            size: 300,
            magnitude: if format.starts_with("a: 1") {
                1 << 28
            } else {
                u128::MAX
            },
        };
        let constants = "0 1009 100003 170141183460469231731687303715884105727 up x";
        let search = Search {
            format,
            constants,
            is_traced: true,
            cap,
            most_runs,
        };
        let (tried, _) = search.run(compares_all, 5);
        assert!(tried.len() >= most_runs, "{format}");
        assert!(tried == search.run(compares_all, 5).0, "{format}");
    }
}

#[test]
fn roots_in_floating_point_are_found_wrong_in_a_few_hundred_inputs() {
    const TESTS: &str = "t: 1..10; repeat t { n: 1..1e18 }";
    fn is_wrong(square: i128) -> bool {
        (square as f64).sqrt() as i128 != square.isqrt()
    }
    assert_found(
        false,
        900,
        &[
            (TESTS, "", |run| run.numbers.iter().any(|&n| is_wrong(n))),
            (TESTS, "", |run| {
                let row = |root: i128| (root - 1) / 2;
                let mut squares = run.numbers.iter().map(|n| 8 * n + 1);
                squares.any(|it| row((it as f64).sqrt() as i128) != row(it.isqrt()))
            }),
        ],
    );
}
