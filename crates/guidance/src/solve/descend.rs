//! Follows the slopes of a gap to where it is zero.
//!
//! First the gap is taken to be linear in the values, as that of a sum is, or linear modulo a constant,
//! as that of a polynomial hash is. If that fails, one direction is searched by secants and bisection.

use judge_generator::Editor;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Attempt;
use super::slopes::{self, Slope, moved};
use crate::Operands;
use crate::corpus::Point;
use crate::linear::{self, Term};
use crate::trials::Trials;

/// How many directions get a step of their own, and how many a whole search.
const SINGLE_STEPS: usize = 8;
const SEARCHES: usize = 2;
/// The most runs of one search, and how many in a row may gain nothing before the zero is enclosed.
const SEARCH_RUNS: usize = 70;
const MOST_STALE_RUNS: u32 = 2;
/// Chance alone solves for a smaller modulus.
const LEAST_MODULUS: i128 = 200;
/// Making one sum of a meeting in the middle costs about as much as this share of a value.
const SUMS_PER_VALUE: u64 = 4;

pub(super) fn descend(
    trials: &mut Trials<'_, '_>,
    attempt: &mut Attempt,
    from: &Point,
) -> Option<()> {
    let (editor, error) = (trials.editor(&from.entry.input)?, attempt.error(from)?);
    let mut slopes = slopes::measure(trials, attempt, from, &editor);
    if attempt.is_done() {
        return Some(());
    }
    slopes.shuffle(&mut trials.state.random);
    let linear: Vec<_> = slopes
        .iter()
        .filter(|it| it.direction.adds_up && it.step.abs() == 1)
        .collect();
    let term = |it: &&Slope| Term {
        slope: it.rise * it.step,
        low: it.direction.low,
        high: it.direction.high,
    };
    let terms: Vec<_> = linear.iter().map(term).collect();
    let mut solutions = vec![linear::greedy(&terms, -error)];
    for modulus in [None]
        .into_iter()
        .chain(moduli(trials, attempt, from).into_iter().map(Some))
    {
        let (steps, sums) = linear::solve(&terms, -error, modulus, &mut trials.state.random);
        trials.state.cost += sums / SUMS_PER_VALUE;
        solutions.extend(steps);
    }
    let combined = solutions
        .into_iter()
        .map(|steps| moved(&editor, linear.iter().map(|it| &it.direction).zip(steps)));
    attempt.consider(trials.run(combined));
    if attempt.is_done() {
        return Some(());
    }
    // Those first that can go all the way.
    let step = |it: &Slope| secant((0, error), (it.step, error + it.rise));
    slopes.sort_by_key(|it| !(it.direction.low..=it.direction.high).contains(&step(it)));
    slopes.truncate(SINGLE_STEPS);
    let clamped = |it: &Slope| step(it).clamp(it.direction.low, it.direction.high);
    let points = trials.run(
        slopes
            .iter()
            .map(|it| moved(&editor, [(&it.direction, clamped(it))])),
    );
    let errors = points.iter().map(|point| attempt.error(point.as_ref()?));
    let mut reached: Vec<_> = slopes
        .iter()
        .zip(errors)
        .filter_map(|(it, now)| Some((it, (clamped(it), now?))))
        .collect();
    attempt.consider(points);
    reached.retain(|(_, (_, now))| now.signum() != error.signum() || now.abs() < error.abs());
    reached.sort_by_key(|(_, (_, now))| (now.signum() == error.signum(), now.abs()));
    for (slope, second) in reached.into_iter().take(SEARCHES) {
        search(trials, attempt, &editor, slope, [(0, error), second]);
    }
    Some(())
}

/// What the sides may be residues of: the least constants above both, and the size of a machine word.
fn moduli(trials: &mut Trials<'_, '_>, attempt: &Attempt, from: &Point) -> Vec<i128> {
    let Some(Operands::Integers { nearest: sides, .. }) =
        from.at(attempt.site).map(|it| &it.operands)
    else {
        return Vec::new();
    };
    let larger = i128::from(sides[0].unsigned_abs().max(sides[1].unsigned_abs()));
    let mut above = trials.state.constants.numbers().to_vec();
    above.extend([1 << 32, 1 << 64]);
    // A residue is seldom a small part of its modulus.
    above.retain(|&it| it >= LEAST_MODULUS && it > larger && it / 256 <= larger);
    above.sort_by_key(|&it| (it % 10 == 0 && it > 10_000, it));
    above.truncate(4);
    above
        .choose_multiple(&mut trials.state.random, 2)
        .copied()
        .collect()
}

/// The step at which the line through two steps and their errors has none.
fn secant((first, error): (i128, i128), (second, other): (i128, i128)) -> i128 {
    let (run, fall) = (second.saturating_sub(first), error - other);
    let exact = error.checked_mul(run).and_then(|it| it.checked_div(fall));
    first.saturating_add(exact.unwrap_or((error as f64 / fall as f64 * run as f64) as i128))
}

/// Takes secant steps along one direction. Once the zero is between two steps it stays between them, and
/// every other step halves the interval, so that a curve or a staircase takes logarithmic time.
fn search(
    trials: &mut Trials<'_, '_>,
    attempt: &mut Attempt,
    editor: &Editor<'_>,
    slope: &Slope,
    mut ends: [(i128, i128); 2],
) -> Option<()> {
    let (direction, mut stale) = (&slope.direction, 0);
    for round in 0..SEARCH_RUNS {
        let [(first, error), (second, other)] = ends;
        let is_enclosed = error.signum() != other.signum();
        let (low, high) = match is_enclosed {
            true => (
                first.min(second).saturating_add(1),
                first.max(second).saturating_sub(1),
            ),
            false => (direction.low, direction.high),
        };
        if attempt.is_done() || low > high || stale >= MOST_STALE_RUNS {
            break;
        }
        let step = match is_enclosed && round % 2 == 1 {
            true => first.midpoint(second),
            false => secant(ends[0], ends[1]).clamp(low, high),
        };
        if step == first || step == second {
            break;
        }
        let point = trials.run_one(moved(editor, [(direction, step)]))?;
        let now = attempt.error(&point)?;
        attempt.consider([Some(point)]);
        let replaced = match is_enclosed {
            true => usize::from(now.signum() != error.signum()),
            false => usize::from(other.abs() > error.abs()),
        };
        // A hash is no nearer to zero between two steps than at them.
        let bound = if is_enclosed {
            ends[replaced].1.abs() + 1
        } else {
            error.abs().min(other.abs())
        };
        stale += u32::from(now.abs() >= bound);
        ends[replaced] = (step, now);
    }
    Some(())
}
