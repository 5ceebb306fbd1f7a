//! Removing elements, rows, columns, letters, rounds, edges and vertices.

use std::ops::Range;

use super::groups::reset_family;
use super::shrinker::{Shrinker, Step};
use super::sweep::{SHORT, largest_step, sweep};
use crate::draft::{Atom, Cut, Family, Kind, Links};

/// A name with more counts than this has them lowered in bulk before they are cut one by one.
const MANY_COUNTS: usize = 8;
/// The most edges that are contracted both ways in one pass.
const CONTRACTED_EDGES: usize = 16;

/// Cuts every count, the outermost first. `5 / 3 9 -1 4 4` becomes `1 / -1`, and
/// `4 / 1 2 / 2 3 / 3 4` becomes `3 / 1 2 / 2 3` by contracting an edge.
pub(super) fn remove(shrinker: &mut Shrinker<'_>) -> Step<()> {
    // Each name gets its own allowance, so an n that has to stay does not starve a q that need not.
    shrinker.cut_once(|shrinker| shrinker.for_each_family(|atom| atom.spare() > 0, cut_family))
}

fn cut_family(shrinker: &mut Shrinker<'_>, family: Family) -> Step<()> {
    if shrinker
        .specimen()
        .select(|atom| atom.family == family)
        .len()
        > MANY_COUNTS
    {
        reset_family(shrinker, family)?;
    }
    let mut next = 0;
    while let Some(skipped) = shrinker
        .atoms()
        .iter()
        .skip(next)
        .position(|atom| atom.family == family && atom.spare() > 0)
    {
        cut_count(shrinker, next + skipped)?;
        next += skipped + 1;
    }
    Ok(())
}

fn cut_count(shrinker: &mut Shrinker<'_>, atom: usize) -> Step<()> {
    let length = |shrinker: &Shrinker<'_>| match shrinker.atoms().get(atom) {
        Some(count) if count.spare() > 0 => count.value as usize,
        _ => 0,
    };
    // Many bugs need nothing but the least size.
    cut(shrinker, atom, 0..length(shrinker))?;
    sweep(shrinker, length, |shrinker, stretch| {
        cut(shrinker, atom, stretch)
    })?;
    // The sweep only samples a long sequence, and would miss a few idle elements at one end.
    for is_head in [true, false] {
        let whole = length(shrinker);
        largest_step(if whole > SHORT { whole as u128 } else { 0 }, |amount| {
            let left = length(shrinker);
            let count = (amount as usize)
                .saturating_sub(whole.saturating_sub(left))
                .min(left);
            Ok(count > 0
                && cut(
                    shrinker,
                    atom,
                    if is_head {
                        0..count
                    } else {
                        left - count..left
                    },
                )?)
        })?;
    }
    Ok(())
}

/// Removes as much of the end of `stretch` as the count's lower bound allows.
fn cut(shrinker: &mut Shrinker<'_>, atom: usize, stretch: Range<usize>) -> Step<bool> {
    let spare = shrinker.atoms().get(atom).map_or(0, Atom::spare);
    let count = stretch.len().min(spare);
    if count == 0 {
        return Ok(false);
    }
    let cut = Cut {
        atom,
        start: stretch.end - count,
        count,
        links: Links::Follow,
    };
    if shrinker.attempt(shrinker.specimen().without(cut))? {
        return Ok(true);
    }
    // Whether `k: 1..n` is a position or an amount, the format does not say.
    Ok(may_have_links(shrinker, atom)
        && shrinker.attempt(shrinker.specimen().without(Cut {
            links: Links::Keep,
            ..cut
        }))?)
}

/// Whether any later value might be a position below this count.
fn may_have_links(shrinker: &Shrinker<'_>, atom: usize) -> bool {
    let count = &shrinker.atoms()[atom];
    let is_within = |low, high| low >= 0 && high <= count.value;
    count.family.kind == Kind::Size
        && shrinker.atoms()[atom..].iter().any(|later| {
            matches!(later.family.kind, Kind::Number | Kind::Vertex)
                && is_within(later.low, later.high)
        })
}

/// Merges the two ends of each edge, keeping either one's number. A cut merges a vertex into its
/// first neighbour only, and the bug may need it to become the source or the sink.
pub(super) fn contract(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let ends = shrinker
        .specimen()
        .select(|atom| atom.family.kind == Kind::Vertex);
    for edge in ends.chunks_exact(2).take(CONTRACTED_EDGES) {
        let (before, ends) = (&shrinker.atoms()[..edge[0]], &shrinker.atoms()[edge[0]..]);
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
        for atom in counts {
            for (start, heir) in [(from, to), (to, from)] {
                let cut = Cut {
                    atom,
                    start,
                    count: 1,
                    links: Links::Into(heir),
                };
                if shrinker.attempt(shrinker.specimen().without(cut))? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}
