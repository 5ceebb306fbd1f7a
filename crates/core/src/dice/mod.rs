//! Rolling a die: it trades numbers with the cells of a map, and shows its top after each roll.
//!
//! Constraints: 1 to 20 rows and columns of digits, a start cell that holds 0, and 1 to 1000 moves.

mod die;
mod plain;

pub use plain::solve_plain;

use crate::scanner::{InputError, Scanner};
use die::{Die, Direction};

const LONGEST_SIDE: usize = 20;
const MOST_MOVES: usize = 1000;

/// A map, where the die starts, and the moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    rows: usize,
    columns: usize,
    start: Cell,
    /// Row after row.
    map: Vec<u8>,
    moves: Vec<Direction>,
}

/// A row and a column, both from 0.
type Cell = (usize, usize);

impl Input {
    /// Reads `N M x y K`, the map and the moves, however they are spaced.
    ///
    /// # Errors
    ///
    /// The text breaks the constraints.
    pub fn parse(text: &[u8]) -> Result<Self, InputError> {
        let mut scanner = Scanner::new(text);
        let rows = scanner.number("N", 1..=LONGEST_SIDE)?;
        let columns = scanner.number("M", 1..=LONGEST_SIDE)?;
        let start = (
            scanner.number("x", 0..=rows - 1)?,
            scanner.number("y", 0..=columns - 1)?,
        );
        let move_count = scanner.number("K", 1..=MOST_MOVES)?;
        let mut map = Vec::with_capacity(rows * columns);
        for index in 0..rows * columns {
            let number = scanner.number("a cell", 0..=9)?;
            if index == start.0 * columns + start.1 && number != 0 {
                return Err(scanner.error(format!("the start cell must hold 0, not {number}")));
            }
            map.push(number);
        }
        let mut moves = Vec::with_capacity(move_count);
        for _ in 0..move_count {
            moves.push(Direction::ALL[scanner.number("a move", 1..=4usize)? - 1]);
        }
        scanner.finish()?;
        Ok(Self {
            rows,
            columns,
            start,
            map,
            moves,
        })
    }

    /// The next cell, unless the move would leave the map.
    fn step(&self, (row, column): Cell, direction: Direction) -> Option<Cell> {
        let (down, right) = direction.offset();
        let (row, column) = (
            row.checked_add_signed(down)?,
            column.checked_add_signed(right)?,
        );
        (row < self.rows && column < self.columns).then_some((row, column))
    }
}

/// The top face after each move that stays on the map, in O(N·M + K) time and memory.
pub fn solve(input: &Input) -> Vec<u8> {
    let mut map = input.map.clone();
    let (mut die, mut cell) = (Die::default(), input.start);
    let mut tops = Vec::with_capacity(input.moves.len());
    for &direction in &input.moves {
        let Some(next) = input.step(cell, direction) else {
            continue;
        };
        (die, cell) = (die.rolled(direction), next);
        match &mut map[cell.0 * input.columns + cell.1] {
            number @ 0 => *number = die.bottom,
            number => die.bottom = std::mem::take(number),
        }
        tops.push(die.top);
    }
    tops
}

pub(crate) fn answer(text: &[u8]) -> Result<Vec<u8>, InputError> {
    let tops = solve(&Input::parse(text)?);
    Ok(tops
        .into_iter()
        .flat_map(|top| [b'0' + top, b'\n'])
        .collect())
}
