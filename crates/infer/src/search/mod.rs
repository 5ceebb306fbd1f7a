//! The simplest shape that explains the examples.
//!
//! A shape's *cost* adds up how unusual its parts are: `a[n]` costs little, `a[2*n-1]` more, and a
//! line of free text most. A *sample* is a few examples, on which shapes are built from the top
//! down. The best shape for a sample is tried on all the examples, and one that it does not explain
//! joins the sample. Leaving an example out has a cost too, so that one malformed test does not
//! turn every line into free text.

mod blocks;
mod counts;
mod lines;
mod rank;
mod repeats;

use crate::example::Example;
use crate::fit::fits;
use crate::model::Shape;

/// The examples that a sample starts with, and the most that it may gain.
const SAMPLE: usize = 8;
const ADDITIONS: usize = 6;
/// Examples above this size join a sample only when smaller ones are too few.
const SMALL: usize = 4096;
/// Shapes are compared on the smallest examples, up to this many bytes, and on any other that the
/// best does not explain.
const WEIGHED: usize = 1 << 18;
/// What leaving out one example costs: this much, and its share of [`ALL_LEFT_OUT`].
const ONE_LEFT_OUT: f64 = 7.0;
const ALL_LEFT_OUT: f64 = 45.0;
/// What it costs to explain the start of no cut example.
const CUT_MISFITS: f64 = 8.0;

struct Candidate {
    shape: Shape,
    /// With that of the examples left out.
    cost: f64,
    /// The part of the cost that comes from unlike values in one field.
    mixing: f64,
    misfits: Vec<usize>,
}

/// The simplest shape of these examples, with its names and bounds open. It may leave out a few of
/// them. None if every example is cut or empty.
pub(crate) fn shape(examples: &[&Example]) -> Option<Shape> {
    let cut: Vec<_> = examples.iter().copied().filter(|it| it.is_cut).collect();
    let mut examples = examples.to_vec();
    examples.retain(|it| !it.is_cut && !it.lines.is_empty());
    examples.sort_by_key(|it| (it.bytes.len(), it.bytes));
    let sizes = examples.iter().scan(0, |sum, it| {
        *sum += it.bytes.len();
        Some(*sum)
    });
    let weighed = sizes.take_while(|&sum| sum <= WEIGHED).count();
    let mut large = examples.split_off(weighed.max(3).min(examples.len()));
    let mut best = simplest(&examples, &cut)?;
    for _ in 0..ADDITIONS {
        let Some(at) = large.iter().position(|it| !fits(&best, it)) else {
            break;
        };
        examples.extend(large.drain(..=at).next_back());
        best = simplest(&examples, &cut)?;
    }
    Some(best)
}

/// `examples` are whole, and in order of size.
fn simplest(examples: &[&Example], cut: &[&Example]) -> Option<Shape> {
    let small = examples.iter().filter(|it| it.bytes.len() <= SMALL).count();
    let small = small.max(3).min(examples.len());
    let size = small.min(SAMPLE);
    let spread: Vec<_> = (0..size).map(|at| (at + 1) * small / size - 1).collect();
    let mut candidates = Vec::new();
    grow(examples, spread.clone(), u32::MAX, &mut candidates);
    // A malformed example in the sample spoils all that grows from it, and shows in the cost.
    if examples.len() >= 3 {
        let parts = size.min(3);
        for part in 0..parts {
            let sample = spread.iter().skip(part).step_by(parts).copied().collect();
            let best = candidates.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
            let best = best.map_or(f64::MAX, |it| it.cost - it.mixing);
            grow(
                examples,
                sample,
                (best - leaving_out(examples)) as u32,
                &mut candidates,
            );
        }
    }
    // The cut examples are the large ones, and may show what small ones cannot: `1` and `7` are
    // two values, unless `1000` is followed by many.
    for candidate in &mut candidates {
        let misfits = cut.iter().filter(|it| !fits(&candidate.shape, it)).count();
        candidate.cost += CUT_MISFITS * misfits as f64 / cut.len().max(1) as f64;
    }
    let best = candidates
        .into_iter()
        .min_by(|a, b| a.cost.total_cmp(&b.cost));
    best.map(|it| it.shape)
}

/// Adds the best shape for the sample, and again with each example that the last did not explain.
fn grow(
    examples: &[&Example],
    mut sample: Vec<usize>,
    limit: u32,
    candidates: &mut Vec<Candidate>,
) {
    for _ in 0..=ADDITIONS {
        let chosen: Vec<_> = sample.iter().map(|&at| examples[at]).collect();
        let found = blocks::shapes(&chosen, limit).into_iter();
        let found = found.filter(|(shape, _)| candidates.iter().all(|it| it.shape != *shape));
        let found: Vec<_> = found
            .filter_map(|(shape, cost)| judge(shape, cost, examples))
            .collect();
        let cheapest = found.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let next = cheapest.and_then(|it| it.misfits.first().copied());
        candidates.extend(found);
        match next {
            Some(next) if !sample.contains(&next) => sample.push(next),
            _ => return,
        }
    }
}

fn leaving_out(examples: &[&Example]) -> f64 {
    ONE_LEFT_OUT + ALL_LEFT_OUT / examples.len() as f64
}

fn judge(shape: Shape, cost: u32, examples: &[&Example]) -> Option<Candidate> {
    let all = 0..examples.len();
    let (fitting, misfits): (Vec<_>, Vec<_>) = all.partition(|&at| fits(&shape, examples[at]));
    let fitting: Vec<_> = fitting.into_iter().map(|at| examples[at]).collect();
    let each = leaving_out(examples);
    // Unless most of the examples agree, there is no telling which are the malformed ones.
    let doubt = if 3 * misfits.len() > examples.len() {
        1000.0
    } else {
        0.0
    };
    let mixing = rank::mixing(&shape, &fitting);
    let cost = f64::from(cost) + mixing + each * misfits.len() as f64 + doubt;
    (!fitting.is_empty()).then_some(Candidate {
        shape,
        cost,
        mixing,
        misfits,
    })
}
