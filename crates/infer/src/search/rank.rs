//! Telling apart shapes that both fit, by how alike the values of each field are.
//!
//! `repeat t { n; s }` and two lists of t lines explain the same lines, but only the first keeps
//! small numbers and long strings apart.

use crate::example::{Example, integer, is_numeric};
use crate::fit::observe;
use crate::model::Shape;

/// An example weighs as if it had at most this many words, and all of them as if they were at most
/// [`EXAMPLES`]. Otherwise enough data would pay for any split, however slight its gain.
const WORDS: f64 = 24.0;
const EXAMPLES: f64 = 6.0;
const COST_OF_A_BIT: f64 = 0.3;
const CLASSES: usize = 10;

/// The cost of the unlike words that share a field. `examples` are in order of size.
pub(super) fn mixing(shape: &Shape, examples: &[&Example]) -> f64 {
    let small = examples
        .iter()
        .filter(|it| it.bytes.len() <= super::SMALL)
        .count();
    let examples = &examples[..small.max(1).min(examples.len())];
    let examples: Vec<_> = examples
        .iter()
        .step_by(examples.len() / 40 + 1)
        .copied()
        .collect();
    let words = |example: &Example| example.lines.iter().map(|it| it.width).sum::<usize>() as f64;
    let share = (EXAMPLES / examples.len() as f64).min(1.0);
    let weights: Vec<_> = examples
        .iter()
        .map(|it| share * (WORDS / words(it)).min(1.0))
        .collect();
    let mut bits = 0.0;
    for column in observe(shape, &examples).columns {
        let mut classes = [0.0; CLASSES];
        for (at, occurrence) in column.occurrences.iter().enumerate() {
            for word in &column.words[column.span(at)] {
                classes[class(word)] += weights[occurrence.example as usize];
            }
        }
        let total: f64 = classes.iter().sum();
        let seen = classes.iter().filter(|&&weight| weight > 0.0);
        bits += seen
            .map(|weight| weight * (total / weight).log2())
            .sum::<f64>();
    }
    COST_OF_A_BIT * bits
}

fn class(word: &[u8]) -> usize {
    match (integer(word), word.len()) {
        (Some(..0), _) => 0,
        (Some(_), 1) => 1,
        (Some(_), 2) => 2,
        (Some(_), 3..=4) => 3,
        (Some(_), 5..=7) => 4,
        (Some(_), _) => 5,
        _ if is_numeric(word) => 6,
        (_, 1) => 7,
        _ if word[0].is_ascii_alphabetic() => 8,
        _ => 9,
    }
}
