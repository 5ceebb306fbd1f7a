//! Accepts any shortest command string.

use super::command::Command;
use super::search::Search;
use super::{Input, Query};
use crate::scanner::without_bom;
use crate::{CheckError, Judgement, Rejection};

/// The distances are searched for, not taken from `answer`, so a stale answer cannot let a long
/// string through.
pub(crate) fn check(input: &[u8], output: &[u8], answer: &[u8]) -> Result<Judgement, CheckError> {
    let queries = Input::parse(input).map_err(CheckError::Input)?.queries;
    let mut search = Search::new();
    let goals: Vec<_> = queries
        .into_iter()
        .map(|query| Goal {
            query,
            distance: search.shortest(query).length(),
        })
        .collect();
    check_text(&goals, answer).map_err(CheckError::Answer)?;
    Ok(check_text(&goals, output).map_or_else(Judgement::Rejected, |()| Judgement::Accepted))
}

/// What one line has to achieve.
struct Goal {
    query: Query,
    distance: usize,
}

fn check_text(goals: &[Goal], text: &[u8]) -> Result<(), Rejection> {
    let mut lines = without_bom(text)
        .trim_ascii_end()
        .split_inclusive(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end);
    for (number, goal) in (1..).zip(goals) {
        let Query { from, to } = goal.query;
        match lines.next() {
            Some(line) => check_line(goal, line),
            None => Err(format!(
                "missing line: the output ends before the query {from} {to}"
            )),
        }
        .map_err(|reason| Rejection::new(number, reason))?;
    }
    match lines.position(|line| !line.is_empty()) {
        Some(blank_lines) => Err(Rejection::new(
            goals.len() + blank_lines + 1,
            "extra line: every query has been answered".to_owned(),
        )),
        None => Ok(()),
    }
}

fn check_line(goal: &Goal, line: &[u8]) -> Result<(), String> {
    let Goal {
        query: Query { from, to },
        distance,
    } = *goal;
    if line.is_empty() {
        return Err(format!(
            "empty line: expected the commands that turn {from} into {to}"
        ));
    }
    let mut value = from;
    for (column, &letter) in (1usize..).zip(line) {
        let command = Command::from_letter(letter).ok_or_else(|| {
            let letter = letter.escape_ascii();
            format!("bad letter: `{letter}` in column {column} is not D, S, L or R")
        })?;
        value = command.apply(value);
    }
    if value != to {
        return Err(format!(
            "wrong end value: the commands turn {from} into {value}, not {to}"
        ));
    }
    if line.len() > distance {
        return Err(format!(
            "longer than needed: {} commands turn {from} into {to}, but {distance} can do it",
            line.len()
        ));
    }
    Ok(())
}
