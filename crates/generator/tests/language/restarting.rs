//! Failures whose shortest input has another shape than the one that shrinking ends at. Each test
//! names the true minimum.

use std::collections::HashSet;

use judge_generator::{Extent, Format, Input, Trial};

use crate::support::{DICE, numbers, parse, random_inputs};

type Fails<'a> = &'a dyn Fn(&[u8]) -> bool;

/// Shrinks, looks for a shorter input, and shrinks that, as a search does.
fn shortest(format: &Format, input: Input, seed: u64, fails: Fails<'_>) -> Vec<u8> {
    let trial = |text: &[u8]| match fails(text) {
        true => Trial::Fails,
        false => Trial::Passes,
    };
    let shrunk = format.shrink(input, seed, &mut |text| trial(text));
    let mut tried = HashSet::from([format.write(&shrunk)]);
    let shorter = format.find_shorter(&shrunk, seed, &mut |text| {
        assert_eq!(format.validate(text), Ok(()), "{format:?}");
        assert!(tried.insert(text.to_vec()), "{format:?}: tried twice");
        trial(text)
    });
    assert!(tried.len() <= 6001);
    let text = format.write(&shorter.map_or(shrunk, |shorter| {
        format.shrink(shorter, seed, &mut |text| trial(text))
    }));
    assert!(fails(&text), "{format:?}");
    text
}

#[track_caller]
fn assert_ends_at(format: &str, from: &str, to: &str, fails: impl Fn(&[i128]) -> bool) {
    let format = parse(format);
    for seed in 0..3 {
        let input = format.read(from.replace('/', "\n").as_bytes()).unwrap();
        let text = shortest(&format, input, seed, &|text| fails(&numbers(text)));
        let text = String::from_utf8(text).unwrap();
        assert_eq!(text.trim_end().replace('\n', "/"), to, "seed {seed}");
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    SouthRollsNorth,
    NorthSwapsTheSides,
    EastWipesAFace,
    CopyingWipesTheBottom,
    CellIsNotCleared,
    CellGetsTheOldBottom,
    BottomIsNotCopied,
}

/// What a die shows after each move.
fn tops(input: &[i128], bug: Bug) -> Vec<i128> {
    const TOP: usize = 0;
    const BOTTOM: usize = 1;
    let (rows, columns, mut row, mut column) = (input[0], input[1], input[2], input[3]);
    let (map, moves) = input[5..].split_at((rows * columns) as usize);
    // The top and the bottom, then the face toward each direction of the input.
    let (mut map, mut die, mut tops) = (map.to_vec(), [0; 6], Vec::new());
    for &direction in moves {
        let (down, right) = [(0, 1), (0, -1), (-1, 0), (1, 0)][direction as usize - 1];
        if !(0..rows).contains(&(row + down)) || !(0..columns).contains(&(column + right)) {
            continue;
        }
        (row, column) = (row + down, column + right);
        let front = match (bug, direction) {
            (Bug::SouthRollsNorth, 4) => 4,
            _ => direction as usize + 1,
        };
        [die[TOP], die[front ^ 1], die[BOTTOM], die[front]] =
            [die[front ^ 1], die[BOTTOM], die[front], die[TOP]];
        match (bug, direction) {
            (Bug::NorthSwapsTheSides, 3) => die.swap(2, 3),
            (Bug::EastWipesAFace, 1) => die[4] = 0,
            _ => {}
        }
        let cell = &mut map[(row * columns + column) as usize];
        (*cell, die[BOTTOM]) = match (*cell, bug) {
            (0, Bug::BottomIsNotCopied) => (0, die[BOTTOM]),
            (0, Bug::CopyingWipesTheBottom) => (die[BOTTOM], 0),
            (0, _) => (die[BOTTOM], die[BOTTOM]),
            (digit, Bug::CellIsNotCleared) => (digit, digit),
            (digit, Bug::CellGetsTheOldBottom) => (die[BOTTOM], digit),
            (digit, _) => (0, digit),
        };
        tops.push(die[TOP]);
    }
    tops
}

/// The fewest tokens come from trying every shape, start, set of empty cells and walk. A bug only
/// moves digits, so cells that all differ show whatever any others would.
#[track_caller]
fn assert_die_ends_at(bug: Bug, fewest: usize) {
    let format = parse(DICE);
    let fails = |text: &[u8]| {
        let input = numbers(text);
        tops(&input, bug) != tops(&input, Bug::None)
    };
    let tokens = [1, 2, 3].map(|seed| {
        let mut cases = (0..).filter_map(|index| format.case(seed, index, Extent::MAX).unwrap());
        let first = cases.find(|input| fails(&format.write(input))).unwrap();
        numbers(&shortest(&format, first, seed, &fails)).len()
    });
    assert_eq!(tokens, [fewest; 3], "{bug:?}");
}

#[test]
fn a_die_that_rolls_wrongly() {
    assert_die_ends_at(Bug::SouthRollsNorth, 10);
    assert_die_ends_at(Bug::NorthSwapsTheSides, 13);
    assert_die_ends_at(Bug::EastWipesAFace, 15);
}

#[test]
fn a_die_that_loses_its_bottom() {
    assert_die_ends_at(Bug::CopyingWipesTheBottom, 13);
    assert_die_ends_at(Bug::CellGetsTheOldBottom, 19);
}

#[test]
fn a_cell_that_is_not_cleared_needs_two_by_three() {
    assert_die_ends_at(Bug::CellIsNotCleared, 18);
}

#[test]
fn a_bottom_that_is_not_copied_needs_two_by_three() {
    assert_die_ends_at(Bug::BottomIsNotCopied, 20);
}

#[test]
fn a_long_row_gives_way_to_a_small_square() {
    let format = "n: 1..9, m: 1..9; g[n][m]: 0..1";
    assert_ends_at(format, "1 7/1 0 0 0 0 0 1", "2 2/0 1/1 0", |it| {
        let (width, cells) = (it[1] as usize, &it[2..]);
        let is_far = cells.len() == 7 && cells[0] + cells[6] == 2;
        is_far || (width == 2 && cells.starts_with(&[0, 1, 1, 0]))
    });
}

#[test]
fn many_short_cases_give_way_to_one_longer() {
    let format = "t: 1..9; repeat t { n: 1..9; a[n]: 0..9 }";
    assert_ends_at(format, "5/1/0/1/0/1/0/1/0/1/0", "1/4/0 1 0 1", |it| {
        let zigzags = |a: &[i128]| a[0] < a[1] && a[1] > a[2] && a[2] < a[3];
        it[0] >= 5 || (it[1] >= 4 && zigzags(&it[2..]))
    });
}

#[test]
fn where_few_inputs_are_shorter_all_are_tried() {
    let format = "n: 1..9; a[n]: 0..3";
    assert_ends_at(format, "7/0 0 0 0 0 0 0", "3/3 1 2", |it| {
        it[0] >= 7 || it == [3, 3, 1, 2]
    });
    let format = parse(format);
    let mut runs = 0;
    let shorter = format.find_shorter(&format.read(b"3\n0 0 0\n").unwrap(), 0, &mut |_| {
        runs += 1;
        Trial::Passes
    });
    assert_eq!((shorter, runs), (None, 4 + 16));
}

#[test]
fn on_any_format_the_search_is_valid_and_repeatable() {
    for (seed, format, input) in random_inputs(40) {
        let first = format.write(&input);
        let fails = |text: &[u8]| {
            let mix = |hash, &byte: &u8| hash * 31 % 1009 + u64::from(byte);
            text == first || text.iter().fold(seed, mix) % 7 == 0
        };
        let ends = [(); 2].map(|()| shortest(&format, input.clone(), seed, &fails));
        assert_eq!(ends[0], ends[1], "{format:?}");
    }
}
