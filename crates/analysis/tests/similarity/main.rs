//! What a disguise must not change, and who is a suspect.
//!
//! In the programs beside this file, every own name starts with `my_`, a line that ends in `dead`
//! does nothing, and the pieces between the first and the last blank line may stand in any order.

use std::hash::{DefaultHasher, Hash, Hasher};

use judge_analysis::Dialect::{self, C, Cpp, Java, Python};
use judge_analysis::similarity::{Comparison, Mark, Program, Score, SourceText};
use proptest::prelude::*;

const PROGRAMS: [(Dialect, &str); 4] = [
    (C, include_str!("routes.c")),
    (Cpp, include_str!("sums.cpp")),
    (Java, include_str!("Words.java")),
    (Python, include_str!("maze.py.txt")),
];

fn read(dialect: Dialect, text: &str) -> Program {
    Program::read(&[SourceText { dialect, text }])
}

fn score(class: &[&Program], starter: &[Program], one: usize, other: usize) -> Score {
    Comparison::new(class, starter).scores(one.max(other))[one.min(other)]
}

fn without_dead_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').filter(|it| !it.ends_with(" dead"))).join("\n")
}

/// Renames, reorders, comments and spaces, and keeps some of the dead lines.
fn disguise(dialect: Dialect, text: &str, choices: &[u8]) -> String {
    let mut choices = choices.iter().map(|&it| usize::from(it)).cycle();
    let mut choose = |count: usize| choices.next().unwrap() % count;
    let mut pieces = Vec::from_iter(text.split("\n\n"));
    for place in 2..pieces.len() - 1 {
        pieces.swap(place, 1 + choose(place));
    }
    let comment = if dialect == Python {
        "# x = 1"
    } else {
        "/* x = 1; */"
    };
    let mut copy = String::new();
    for line in pieces.join("\n").lines() {
        copy += &match choose(4) {
            0 if line.ends_with(" dead") => continue,
            _ if line.starts_with('#') => format!("{line}\n"),
            1 => format!("{line} {comment}\n\n"),
            2 if dialect != Python => format!("{}\n", line.replace(" = ", "\n=\t")),
            _ => format!("{}\n", line.replace(" + ", "+")),
        };
    }
    copy.replace("my_", ["q", "_Z9", "été_"][choose(3)])
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn a_disguise_changes_no_score(choices in prop::collection::vec(any::<u8>(), 50)) {
        for (dialect, text) in PROGRAMS {
            let plain = without_dead_lines(text);
            let changed = read(dialect, &plain.replace(" + ", " - "));
            let (original, copy) = (read(dialect, &plain), disguise(dialect, text, &choices));
            let class = [&original, &read(dialect, &copy), &changed];
            prop_assert_eq!(score(&class, &[], 0, 1).similarity, 1.0, "{}", copy);
            prop_assert_eq!(score(&class, &[], 0, 2), score(&class, &[], 1, 2));
            prop_assert!(score(&class, &[], 0, 2).similarity < 1.0);
        }
    }

    #[test]
    fn a_score_does_not_depend_on_the_order_of_the_class(
        order in Just(Vec::from_iter(0..5_usize)).prop_shuffle(),
        lost in prop::collection::vec(8..40_usize, 5),
    ) {
        let lines = Vec::from_iter(PROGRAMS[0].1.lines());
        let without = |&at: &usize| read(C, &[&lines[..at], &lines[at + 2..]].concat().join("\n"));
        let programs = Vec::from_iter(lost.iter().map(without));
        let shuffled = Vec::from_iter(order.iter().map(|&it| &programs[it]));
        for other in 1..5 {
            let there = score(&Vec::from_iter(&programs), &[], order[0], order[other]);
            prop_assert_eq!(there, score(&shuffled, &[], 0, other));
        }
    }
}

proptest! {
    #![proptest_config(config(std::env::var("JUDGE_FUZZ_SOURCES").map_or(40, |count| count.parse().unwrap())))]

    #[test]
    fn damaged_sources_can_be_compared(
        language in 0..4_usize,
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..60_usize, r#"(for|if|class |#define |a|é|=|\+\+|'''|[\[\](){}.,;:>"\\\n ]){0,4}"#),
            1..6,
        ),
    ) {
        let (dialect, text) = PROGRAMS[language];
        let mut letters = Vec::from_iter(text.chars());
        for (place, length, added) in edits {
            let start = place.index(letters.len());
            letters.splice(start..letters.len().min(start + length), added.chars());
        }
        let damaged = String::from_iter(letters);
        let class = [&read(dialect, text), &read(dialect, &damaged)];
        prop_assert!((0.0..=1.0).contains(&score(&class, &[], 0, 1).similarity));
        let [_, marks] = Comparison::new(&class, &[]).marks([0, 1]);
        prop_assert!(marks.keys().all(|&(_, line)| line <= damaged.lines().count()));
    }
}

#[test]
fn loops_comparisons_and_declarations_may_be_rewritten() {
    let one = "int main() { int n, s = 0; scanf(\"%d\", &n); for (int i = 0; i < n; i++) s += i; return s; }";
    let other = "int main() { int s = 0; int n; scanf(\"%d\", &n); int i = 0;
        while (n > i) { s = s + (i); i += 1; } return (s); }";
    assert_eq!(
        score(&[&read(C, one), &read(Cpp, other)], &[], 0, 1).similarity,
        1.0
    );
}

/// Lines of Python that are like no other seed's.
fn made_up(seed: u64, lines: u64) -> String {
    let line = |number: u64| {
        let mut hasher = DefaultHasher::new();
        (seed, number).hash(&mut hasher);
        let bytes = hasher.finish().to_le_bytes().map(usize::from);
        let [x, y, z] = [0, 1, 2].map(|at| ["x", "y", "z"][bytes[at] % 3]);
        let [first, second, third] =
            [3, 4, 5].map(|at| "+-*/%^&|".as_bytes()[bytes[at] % 8] as char);
        format!("{x} {first}= {y} {second} {z} {third} {}\n", bytes[6])
    };
    (0..lines).map(line).collect()
}

/// A class in which the first `sharing` have `shared` lines of one source and `own` of their own. The
/// others wrote `alone` lines each.
fn class(sharing: u64, (shared, own): (u64, u64), others: u64, alone: u64) -> Vec<Program> {
    let program = |student: u64| {
        let body = match student < sharing {
            true => made_up(u64::MAX, shared) + &made_up(student, own),
            false => made_up(student, alone),
        };
        read(
            Python,
            &format!("x = y = z = int(input())\n{body}print(x, y, z)\n"),
        )
    };
    (0..sharing + others).map(program).collect()
}

#[test]
fn a_ring_is_suspect_until_it_is_nearly_all_of_a_class() {
    for (copies, others, is_suspect) in [
        (2, 1, true),
        (3, 0, true),
        (5, 4, true),
        (7, 2, true),
        (12, 12, true),
        (16, 4, true),
        (4, 0, false),
        (9, 1, false),
    ] {
        let programs = class(copies, (40, 6), others, 46);
        let class = Vec::from_iter(&programs);
        let comparison = Comparison::new(&class, &[]);
        for one in 1..class.len() {
            let is_copy = one < copies as usize;
            let scores = comparison.scores(one);
            let wanted = is_copy && is_suspect;
            assert!(scores.iter().all(|it| it.is_suspect == wanted), "{copies}");
            assert!(wanted || comparison.is_mostly_common(one) == is_copy);
        }
    }
}

#[test]
fn a_library_that_most_have_beside_their_own_solutions_makes_no_ring() {
    let programs = class(9, (60, 15), 5, 15);
    let class = Vec::from_iter(&programs);
    let comparison = Comparison::new(&class, &[]);
    assert!(comparison.scores(8).iter().all(|it| !it.is_suspect));
    assert!(comparison.is_mostly_common(8));
}

#[test]
fn pasting_a_missing_brace_or_code_after_an_exit_hides_no_copy() {
    for (dialect, text) in PROGRAMS {
        let pasted = text.replace("    ", "\u{a0} \u{a0} ").replace('"', "”");
        let class = [&read(dialect, text), &read(dialect, &pasted)];
        assert_eq!(score(&class, &[], 0, 1).similarity, 1.0);
    }
    let text = without_dead_lines(PROGRAMS[0].1);
    let unclosed = read(C, &text.replacen(";\n}\n\n", ";\n\n", 9));
    assert!(score(&[&read(C, &text), &unclosed], &[], 0, 1).is_suspect);
    let padded = format!("{}exit()\n{}print(x)\n", PROGRAMS[3].1, made_up(1, 40));
    let class = [&read(Python, PROGRAMS[3].1), &read(Python, &padded)];
    assert!(score(&class, &[], 0, 1).similarity > 0.9);
}

#[test]
fn functions_that_tests_may_call_are_not_dead() {
    let functions = PROGRAMS[3].1.rsplit_once("\n\n").unwrap().0;
    let demonstrated = read(Python, &format!("{functions}\nprint(my_around(1, 2))\n"));
    assert!(score(&[&demonstrated, &read(Python, functions)], &[], 0, 1).is_suspect);
    let library = format!("def f(x, y, z):\n{}return x, y, z", made_up(1, 30));
    let library = library.replace('\n', "\n    ") + "\nprint(input())\n";
    let library = read(Python, &library);
    assert!(score(&[&library, &library], &[], 0, 1).is_suspect);
}

#[test]
fn starter_code_is_marked_as_such_and_is_no_evidence() {
    let (dialect, text) = PROGRAMS[3];
    let ending = |last: &str| read(dialect, &format!("{text}{last}\n"));
    let class = [
        &ending("print(sorted(my_found)[-1], end='!')"),
        &ending("assert my_found"),
    ];
    let starter = [Program::read_starter(&[SourceText { dialect, text }])];
    assert!(score(&class, &[], 0, 1).is_suspect);
    let discounted = score(&class, &starter, 0, 1);
    assert!(!discounted.is_suspect && discounted.similarity < 0.1);
    let line = text.lines().position(|it| it.contains("popleft")).unwrap();
    let mark = |starter| Comparison::new(&class, starter).marks([0, 1])[0][&(0, line)];
    assert_eq!(
        (mark(&[]), mark(&starter)),
        (Mark::Match(1), Mark::Discounted)
    );
}

#[test]
fn deep_nesting_is_cut_and_said() {
    let text = format!("print({}1{})", "[".repeat(3000), "]".repeat(3000));
    assert!(read(Python, &text).is_cut);
}
