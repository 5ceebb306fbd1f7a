//! Wrong programs of many kinds, each found from its format alone and shrunk as far as it can go.

use crate::support::{Desk, bundled, fixture, has};

/// No bug here may take more runs than this to shrink.
const MOST_RUNS: u64 = 1000;

/// The best that shrinking can do.
#[derive(Clone, Copy)]
enum Smallest {
    /// No input with fewer tokens fails.
    Tokens(usize),
    /// The same, where the format fixes the number of tokens and only the text can get shorter.
    Text(&'static str),
}

use Smallest::{Text, Tokens};

#[track_caller]
fn assert_shrinks(solution: &str, problem: &[&str], smallest: Smallest) {
    let search = ["stress", solution, "--seed", "1", "--cases", "20000"];
    let report = Desk::new().json(&[&search, problem].concat(), 1);
    let failure = &report["failure"];
    let input = failure["input"].as_str().unwrap();
    assert_eq!(failure["truncated"], false, "{solution}");
    match smallest {
        Tokens(fewest) => assert_eq!(
            input.split_whitespace().count(),
            fewest,
            "{solution}:\n{input}"
        ),
        Text(text) => assert_eq!(input, text, "{solution}"),
    }
    let runs = report["shrink_runs"].as_u64().unwrap();
    assert!(runs <= MOST_RUNS, "{solution} took {runs} runs");
}

/// Checks wrong programs from one folder of `fixtures/shrinking`.
#[track_caller]
fn assert_all_shrink(folder: &str, reference: &str, solutions: &[(&str, Smallest)]) {
    if !has(&["c", "python"]) {
        return;
    }
    let path = |file: &str| fixture(&format!("shrinking/{folder}/{file}"));
    let (reference, format) = (path(reference), path("input.format"));
    for &(solution, smallest) in solutions {
        assert_shrinks(
            &path(solution),
            &["--reference", &reference, "--format-file", &format],
            smallest,
        );
    }
}

#[test]
fn signs_and_overflow_in_an_array() {
    let solutions = [
        ("empty_stretch.c", Text("1\n-1\n")),
        ("overflow.c", Tokens(4)),
        ("restarts.c", Tokens(4)),
    ];
    assert_all_shrink("subarray", "reference.c", &solutions);
}

#[test]
fn ties_greed_and_the_largest_size_exactly() {
    let solutions = [
        ("allows_equal.c", Tokens(3)),
        ("greedy.py", Tokens(5)),
        ("last_slot.c", Tokens(1001)),
    ];
    assert_all_shrink("increasing", "reference.c", &solutions);
}

#[test]
fn state_left_between_cases() {
    let solutions = [
        ("never_clears.c", Tokens(5)),
        ("clears_all_but_one.c", Tokens(5)),
    ];
    assert_all_shrink("cases", "reference.c", &solutions);
}

#[test]
fn intervals() {
    let solutions = [
        ("by_start.py", Tokens(7)),
        ("no_touching.py", Tokens(5)),
        ("shortest_first.py", Tokens(7)),
    ];
    assert_all_shrink("intervals", "reference.py", &solutions);
}

#[test]
fn weighted_graphs() {
    let solutions = [
        ("both_ways.py", Tokens(5)),
        ("first_visit.py", Tokens(11)),
        ("small_infinity.py", Tokens(8)),
    ];
    assert_all_shrink("paths", "reference.py", &solutions);
}

#[test]
fn trees() {
    let solutions = [
        ("narrow_length.c", Tokens(257)),
        ("parent_first.c", Tokens(3)),
        ("through_root.c", Tokens(11)),
    ];
    assert_all_shrink("diameter", "reference.c", &solutions);
}

#[test]
fn strings() {
    let solutions = [
        ("last_place.py", Text("a\na\n")),
        ("no_overlaps.py", Text("aaa\naa\n")),
    ];
    assert_all_shrink("matching", "reference.py", &solutions);
}

#[test]
fn grids() {
    let solutions = [
        ("diagonals.py", Tokens(4)),
        ("never_up.py", Tokens(4)),
        ("wraps_around.py", Tokens(3)),
    ];
    assert_all_shrink("islands", "reference.py", &solutions);
}

#[test]
fn queries_of_two_kinds() {
    let solutions = [
        ("overflow.c", Tokens(8)),
        ("stale_element.c", Tokens(12)),
        ("stops_below_n.c", Tokens(7)),
    ];
    assert_all_shrink("queries", "reference.c", &solutions);
}

#[test]
fn items_and_a_capacity() {
    let solutions = [
        ("by_ratio.py", Tokens(6)),
        ("overflow.c", Tokens(8)),
        ("reuses_items.c", Tokens(4)),
    ];
    assert_all_shrink("knapsack", "reference.c", &solutions);
    assert_all_shrink("coins", "reference.c", &[("greedy.py", Tokens(4))]);
}

#[test]
fn a_corner_of_two_ranges() {
    let solutions = [
        ("corner.c", Text("-2147483648 -1\n")),
        ("truncates.c", Text("1 -2\n")),
    ];
    assert_all_shrink("division", "reference.c", &solutions);
}

#[test]
fn big_numbers() {
    let solutions = [
        ("floating.py", Tokens(2)),
        ("last_carry.py", Text("1\n9\n")),
    ];
    assert_all_shrink("addition", "reference.py", &solutions);
}

#[test]
fn rounds_until_a_sentinel() {
    assert_all_shrink(
        "sentinel",
        "reference.c",
        &[("zero_sum.c", Text("1 -1\n0 0\n"))],
    );
}

#[test]
fn permutations() {
    assert_all_shrink(
        "swaps",
        "reference.py",
        &[("one_cycle.py", Tokens(5)), ("one_pass.py", Tokens(5))],
    );
}

#[test]
fn a_line_that_is_only_sometimes_there() {
    if has(&["c"]) {
        let solution = bundled("remote/submissions/wrong_answer/same_length.c");
        assert_shrinks(&solution, &["-p", &bundled("remote")], Tokens(3));
    }
}
