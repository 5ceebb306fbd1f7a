//! The ways in which a repeat that starts at a given place could know when to end.

use super::counts::Scope;
use crate::example::Line;
use crate::expr::Expr;
use crate::fit::Reader;
use crate::model::Rounds;

const CONSTANT: u32 = 7;
const UNTIL_CLOSING: u32 = 7;
const UNTIL_END: u32 = 16;
/// A repeat's line is described from at most this many rows of each example.
pub(super) const ROWS: usize = 300;

/// The repeats that could start here, with their costs and whether their counts are sums.
pub(super) fn repeats(readers: &[Reader], scope: &Scope, depth: usize) -> Vec<(Rounds, u32, bool)> {
    let mut found = Vec::new();
    let mut seen: Vec<Vec<usize>> = Vec::new();
    for count in scope.counts() {
        let fitting = |reader: &Reader| count.value(reader).filter(|&it| it <= reader.rest().len());
        let Some(counts) = readers.iter().map(fitting).collect::<Option<Vec<_>>>() else {
            continue;
        };
        // In an open block, counts that agree in its first rounds may differ in later ones.
        let twins = seen.iter().filter(|it| **it == counts).count();
        if counts.iter().any(|&count| count > 0) && twins < 2 + depth {
            seen.push(counts);
            found.push((Rounds::Count(count.expr()), count.cost, count.is_sum()));
        }
    }
    let alike = |reader: &Reader| {
        let looks = |line: &Line| (line.width, line.is_numeric);
        let first = reader.rest().first().map(looks);
        reader
            .rest()
            .iter()
            .take(ROWS)
            .take_while(|line| Some(looks(line)) == first)
            .count()
    };
    let run = readers.iter().map(alike).min().unwrap_or(0);
    let left = readers.iter().map(|reader| reader.rest().len());
    let left = left
        .clone()
        .min()
        .filter(|&least| left.max() == Some(least));
    let mut constants = vec![run, run.saturating_sub(1), left.unwrap_or(0)];
    constants.retain(|&count| (3..ROWS).contains(&count));
    constants.sort_unstable();
    constants.dedup();
    for count in constants {
        // One or two examples say little for a number of rows that no value gives.
        let is_numeric = readers[0].rest()[0].is_numeric;
        let doubt = if is_numeric && count > 4 {
            12 / (readers.len() as u32).pow(2)
        } else {
            0
        };
        // A few lines of one number each are more often different things than a list.
        let is_few = is_numeric && count <= 5 && readers[0].rest()[0].width == 1;
        let doubt = if is_few { 4 * count as u32 } else { doubt };
        let rarity = count.ilog2().saturating_sub(2) * 2 + doubt;
        found.push((
            Rounds::Count(Expr::Number(count as i128)),
            CONSTANT + rarity,
            false,
        ));
    }
    for closing in closing_lines(readers) {
        let cost = UNTIL_CLOSING + 4 * depth as u32;
        found.push((Rounds::until(Some(closing)), cost, false));
    }
    if depth == 0 {
        // A count that was read and never used is a sign that this is not how the input ends.
        let unused = scope.numbers.iter().any(|id| !scope.used.contains(id));
        found.push((
            Rounds::until(None),
            UNTIL_END + 8 * u32::from(unused),
            false,
        ));
    }
    found
}

/// Lines that may close a repeat: the last of every example, or the next that looks the part.
fn closing_lines(readers: &[Reader]) -> Vec<String> {
    let text = |line: &Line| {
        Some(
            line.words()
                .map(|it| str::from_utf8(it).ok())
                .collect::<Option<Vec<_>>>()?
                .join(" "),
        )
    };
    let looks_closing = |line: &Line| {
        const WORDS: [&[u8]; 12] = [
            b"0", b"-1", b"end", b"#", b"*", b".", b"$", b"q", b"quit", b"exit", b"stop", b"-999",
        ];
        line.width <= 8
            && line
                .words()
                .all(|word| WORDS.iter().any(|it| word.eq_ignore_ascii_case(it)))
    };
    let Some(first) = readers.iter().max_by_key(|reader| reader.rest().len()) else {
        return Vec::new();
    };
    let last = first
        .rest()
        .last()
        .filter(|line| looks_closing(line) || (readers.len() >= 3 && line.text.len() <= 20));
    let last = last.and_then(text).filter(|text| {
        readers
            .iter()
            .all(|it| it.rest().last().is_some_and(|line| line.is(text)))
    });
    let next = first
        .rest()
        .iter()
        .take(ROWS)
        .skip(1)
        .find(|line| looks_closing(line))
        .and_then(text);
    let next = next.filter(|text| {
        readers
            .iter()
            .all(|it| it.rest().iter().take(10 * ROWS).any(|line| line.is(text)))
    });
    let mut found: Vec<_> = last.into_iter().chain(next).collect();
    found.dedup();
    found
}
