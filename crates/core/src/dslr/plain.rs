//! The obvious solution: a breadth-first search from A.

use std::collections::VecDeque;

use super::command::{Command, VALUES};
use super::{Input, Query};

/// A line with a shortest command string for each query, in O(10,000) time each.
pub fn solve_plain(input: &Input) -> String {
    input
        .queries
        .iter()
        .map(|&query| shortest(query) + "\n")
        .collect()
}

fn shortest(Query { from, to }: Query) -> String {
    let mut reached_by: Vec<Option<(u32, Command)>> = vec![None; VALUES as usize];
    let mut queue = VecDeque::from([from]);
    while let Some(value) = queue.pop_front().filter(|&value| value != to) {
        for command in Command::ALL {
            let next = command.apply(value);
            if next != from && reached_by[next as usize].is_none() {
                reached_by[next as usize] = Some((value, command));
                queue.push_back(next);
            }
        }
    }
    let mut letters = Vec::new();
    let mut value = to;
    while let Some((previous, command)) = reached_by[value as usize] {
        letters.push(command.letter());
        value = previous;
    }
    letters.into_iter().rev().collect()
}
