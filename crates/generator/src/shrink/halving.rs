//! Two ways to spend few runs on many possibilities: halving segments, and bisecting amounts.

use std::ops::Range;

use rand::Rng;

use super::shrinker::{Shrinker, Step};

/// A sequence up to this long has every segment tried, with no short cuts.
pub(super) const SHORT: usize = 16;

/// Offers `discard` segments of a sequence from its end to its start, halving them down to single
/// elements. When k elements matter out of n, that takes about 1.5 k log₂ n runs.
///
/// When nearly all of them matter, as in "n is exactly 200,000", it would take 2n. So after a run
/// of misses it tries only samples, until one of them is a hit.
pub(super) fn try_segments<'f>(
    shrinker: &mut Shrinker<'f>,
    length: impl Fn(&Shrinker<'f>) -> usize,
    mut discard: impl FnMut(&mut Shrinker<'f>, Range<usize>) -> Step<bool>,
) -> Step<()> {
    let mut width = length(shrinker)
        .checked_next_power_of_two()
        .unwrap_or(usize::MAX);
    let mut misses = 0;
    let mut is_first_level = true;
    while width > 1 {
        width /= 2;
        let total = length(shrinker);
        let mut left = total.div_ceil(width);
        let max_misses = (4096 / shrinker.scalars().len().max(total).max(1)).clamp(5, 64);
        let samples = if misses < 6 * max_misses {
            max_misses
        } else {
            1
        };
        let stride = left.div_ceil(samples).max(1);
        if misses >= max_misses {
            left -= shrinker.random.random_range(0..stride).min(left);
        }
        while left > 0 {
            let start = (left - 1) * width;
            let end = start.saturating_add(width).min(length(shrinker));
            let step = if start >= end {
                1
            } else if discard(shrinker, start..end)? {
                misses = 0;
                // The two halves could not both go, so now the other one has to stay.
                1 + usize::from(left.is_multiple_of(2) && !is_first_level && total > SHORT)
            } else {
                misses += 1;
                if misses < max_misses { 1 } else { stride }
            };
            left = left.saturating_sub(step);
        }
        is_first_level = false;
    }
    Ok(())
}

/// Finds the least amount that `is_enough`, between one that is not and one that is. It settles the
/// order of magnitude first, since most thresholds are small.
pub(super) fn bisect(
    mut too_little: u128,
    mut enough: u128,
    mut is_enough: impl FnMut(u128) -> Step<bool>,
) -> Step<()> {
    while enough.saturating_sub(too_little) > 1 {
        let [low, high] = [too_little, enough].map(|amount| amount.max(1).ilog2());
        let middle = if high > low + 1 {
            1 << low.midpoint(high)
        } else {
            too_little.midpoint(enough)
        };
        if is_enough(middle)? {
            enough = middle;
        } else {
            too_little = middle;
        }
    }
    Ok(())
}

/// Makes the largest step up to `most` that `take` allows. Two runs find out that none is allowed.
pub(super) fn largest_step(most: u128, mut take: impl FnMut(u128) -> Step<bool>) -> Step<()> {
    if most == 0 || take(most)? || !take(1)? {
        return Ok(());
    }
    bisect(0, most - 1, |short_by| take(most - short_by))
}
