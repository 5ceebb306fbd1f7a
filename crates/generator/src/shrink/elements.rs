//! Removing elements, rows, columns, letters, rounds, edges and vertices.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::halving::{SHORT, largest_step, try_segments};
use super::shrinker::{Shrinker, Step};
use super::together::reset_variable;
use crate::edit::{Cut, Links, Scalar, SlotKind, Variable};

/// A name with more counts than this has them lowered in bulk before they are cut one by one.
const MANY_COUNTS: usize = 8;
/// The most edges that are contracted both ways in one pass.
const CONTRACTED_EDGES: usize = 16;

/// Cuts every count, the outermost first. `5 / 3 9 -1 4 4` becomes `1 / -1`, and
/// `4 / 1 2 / 2 3 / 3 4` becomes `3 / 1 2 / 2 3` by contracting an edge.
pub(super) fn remove(shrinker: &mut Shrinker<'_>) -> Step<()> {
    // Each name gets its own allowance, so an n that has to stay does not use up the runs of a q that need not.
    shrinker
        .cut_once(|shrinker| shrinker.for_each_variable(|scalar| scalar.spare() > 0, cut_variable))
}

/// Cuts every count, in a random order. Whichever goes first loses the most, so a fixed order would
/// always lead to the same shape: a narrow grid and a long walk, never a wider grid and a short walk.
pub(super) fn remove_in_any_order(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let counts = shrinker.flat().variables(|scalar| scalar.spare() > 0);
    let variable = |scalars: &Vec<usize>| shrinker.scalars()[scalars[0]].variable;
    let mut variables: Vec<Variable> = counts.iter().map(variable).collect();
    variables.shuffle(&mut shrinker.random);
    variables
        .into_iter()
        .try_for_each(|variable| shrinker.pass(|shrinker| cut_variable(shrinker, variable)))
}

fn cut_variable(shrinker: &mut Shrinker<'_>, variable: Variable) -> Step<()> {
    if shrinker
        .flat()
        .select(|scalar| scalar.variable == variable)
        .len()
        > MANY_COUNTS
    {
        reset_variable(shrinker, variable)?;
    }
    let mut next = 0;
    while let Some(skipped) = shrinker
        .scalars()
        .iter()
        .skip(next)
        .position(|scalar| scalar.variable == variable && scalar.spare() > 0)
    {
        cut_count(shrinker, next + skipped)?;
        next += skipped + 1;
    }
    Ok(())
}

fn cut_count(shrinker: &mut Shrinker<'_>, scalar: usize) -> Step<()> {
    let length = |shrinker: &Shrinker<'_>| match shrinker.scalars().get(scalar) {
        Some(count) if count.spare() > 0 => count.value as usize,
        _ => 0,
    };
    // Many bugs need nothing but the least size.
    cut(shrinker, scalar, 0..length(shrinker))?;
    try_segments(shrinker, length, |shrinker, segment| {
        cut(shrinker, scalar, segment)
    })?;
    // Halving only samples a long sequence, and would miss a few idle elements at one end.
    for is_head in [true, false] {
        let whole = length(shrinker);
        largest_step(if whole > SHORT { whole as u128 } else { 0 }, |amount| {
            let left = length(shrinker);
            let count = (amount as usize)
                .saturating_sub(whole.saturating_sub(left))
                .min(left);
            let start = if is_head { 0 } else { left - count };
            Ok(count > 0 && cut(shrinker, scalar, start..start + count)?)
        })?;
    }
    Ok(())
}

/// Removes as much of the end of `segment` as the count's lower bound allows.
fn cut(shrinker: &mut Shrinker<'_>, scalar: usize, segment: Range<usize>) -> Step<bool> {
    let spare = shrinker.scalars().get(scalar).map_or(0, Scalar::spare);
    let count = segment.len().min(spare);
    if count == 0 {
        return Ok(false);
    }
    let cut = Cut {
        scalar,
        start: segment.end - count,
        count,
        links: Links::Follow,
    };
    if shrinker.attempt(shrinker.flat().without(cut))? {
        return Ok(true);
    }
    // Whether `k: 1..n` is a position or an amount, the format does not say.
    Ok(may_have_links(shrinker, scalar)
        && shrinker.attempt(shrinker.flat().without(Cut {
            links: Links::Keep,
            ..cut
        }))?)
}

/// Whether any later value might be a position below this count.
fn may_have_links(shrinker: &Shrinker<'_>, scalar: usize) -> bool {
    let count = &shrinker.scalars()[scalar];
    let is_within = |low, high| low >= 0 && high <= count.value;
    count.variable.kind == SlotKind::Size
        && shrinker.scalars()[scalar..].iter().any(|later| {
            matches!(later.variable.kind, SlotKind::Number | SlotKind::Vertex)
                && is_within(later.low, later.high)
        })
}

/// Merges the two ends of each edge, keeping either one's number. A cut merges a vertex into its
/// first neighbour only, and the bug may need it to become the source or the sink.
pub(super) fn contract(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let ends = shrinker
        .flat()
        .select(|scalar| scalar.variable.kind == SlotKind::Vertex);
    for edge in ends.chunks_exact(2).take(CONTRACTED_EDGES) {
        let (before, ends) = (
            &shrinker.scalars()[..edge[0]],
            &shrinker.scalars()[edge[0]..],
        );
        let (vertices, [from, to]) = (
            ends[0].high + 1,
            [ends[0].value as usize, ends[1].value as usize],
        );
        let counts_vertices =
            |&index: &usize| before[index].value == vertices && before[index].spare() > 0;
        // The count of edges may be the same number, so the last two such counts are tried.
        let counts: Vec<_> = (0..before.len())
            .rev()
            .filter(counts_vertices)
            .take(2)
            .collect();
        for scalar in counts {
            for (start, kept) in [(from, to), (to, from)] {
                let cut = Cut {
                    scalar,
                    start,
                    count: 1,
                    links: Links::Into(kept),
                };
                if shrinker.attempt(shrinker.flat().without(cut))? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}
