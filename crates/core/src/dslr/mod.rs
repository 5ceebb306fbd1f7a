//! DSLR: a shortest string of commands that turns one value of a four-digit register into another.
//!
//! Constraints: 1 to 10,000 queries A B, with 0 ≤ A, B ≤ 9999 and A ≠ B. Any shortest string is
//! right, so the problem has a [`Checker`](crate::Checker).

mod check;
mod command;
mod plain;
mod search;

pub(crate) use check::check;
pub use plain::solve_plain;
pub use search::solve;

use crate::scanner::{InputError, Scanner};
use command::VALUES;

const MOST_QUERIES: usize = 10_000;

/// The queries of one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    queries: Vec<Query>,
}

/// Two different values of the register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Query {
    from: u32,
    to: u32,
}

impl Input {
    /// Reads T and the T queries, however they are spaced.
    ///
    /// # Errors
    ///
    /// The text breaks the constraints.
    pub fn parse(text: &[u8]) -> Result<Self, InputError> {
        let mut scanner = Scanner::new(text);
        let count = scanner.number("T", 1..=MOST_QUERIES)?;
        let mut queries = Vec::with_capacity(count);
        for _ in 0..count {
            let from = scanner.number("A", 0..=VALUES - 1)?;
            let to = scanner.number("B", 0..=VALUES - 1)?;
            if from == to {
                return Err(scanner.error(format!("A and B must differ, but both are {from}")));
            }
            queries.push(Query { from, to });
        }
        scanner.finish()?;
        Ok(Self { queries })
    }
}

pub(crate) fn answer(text: &[u8]) -> Result<Vec<u8>, InputError> {
    Ok(solve(&Input::parse(text)?).into_bytes())
}
