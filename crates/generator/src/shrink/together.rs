//! Changing many values in one run, and pairs of values that depend on each other.

use super::cost::complexity;
use super::halving::{largest_step, try_segments};
use super::shrinker::{Shrinker, Step};
use crate::edit::{Change, Scalar, SlotKind, Variable};

/// A value is paired with this many of those that follow it.
const PARTNERS: usize = 3;
/// This many of the widest gaps between values are closed in one pass.
const GAPS: usize = 4;

fn is_number(scalar: &Scalar) -> bool {
    scalar.variable.kind == SlotKind::Number && !scalar.is_fixed()
}

/// `changed` applied to each of the scalars, as they are now.
fn map(
    shrinker: &Shrinker<'_>,
    scalars: &[usize],
    changed: impl Fn(&Scalar) -> i128,
) -> Vec<Change> {
    scalars
        .iter()
        .filter_map(|&index| Some((index, changed(shrinker.scalars().get(index)?))))
        .collect()
}

/// Zero, which fitting moves to the nearest bound as that is after the edit; a decimal stays round.
fn zero(scalar: &Scalar) -> i128 {
    if scalar.places > 0 {
        scalar.simplest()
    } else {
        0
    }
}

/// Takes decimal places away, from all values at once and then from each: `713.0291 0.0046` becomes
/// `713 1`. Values that are small for their range may also grow tenfold together.
pub(super) fn round_decimals(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let decimals = shrinker
        .flat()
        .select(|it| it.places > 0 && it.is_content());
    let alone = decimals.chunks(1).take(if shrinker.guesses_left() > 0 {
        usize::MAX
    } else {
        0
    });
    for scalars in [&decimals[..]].into_iter().chain(alone) {
        let used = |shrinker: &Shrinker<'_>| {
            map(shrinker, scalars, |it| it.used_places().into())
                .iter()
                .map(|it| it.1 as u32)
                .max()
                .unwrap_or(0)
        };
        'places: for kept in 0..used(shrinker) {
            for upward in [0, 1] {
                let rounded = map(shrinker, scalars, |it| {
                    let step = 10i128.pow(it.places.saturating_sub(kept));
                    let below = it.value.saturating_sub(it.value.rem_euclid(step));
                    let above = below.saturating_add(if below < it.value { step } else { 0 });
                    let inside = [[below, above], [above, below]][upward]
                        .into_iter()
                        .find(|&value| it.clamp(value) == value);
                    inside.unwrap_or(it.value)
                });
                if shrinker.change(&rounded)? {
                    break 'places;
                }
            }
        }
        while used(shrinker) > 0
            && shrinker.change(&map(shrinker, scalars, |it| it.value.saturating_mul(10)))?
        {}
    }
    Ok(())
}

/// `value` moved toward zero by `amount`.
fn nearer(value: i128, amount: u128) -> i128 {
    if value > 0 {
        value.saturating_sub_unsigned(amount)
    } else {
        value.saturating_add_unsigned(amount)
    }
}

/// Gives whole segments their simplest value, for inputs whose size matters more than what they
/// hold: `4 / 81 7 55 13` becomes `4 / 0 0 55 0`.
pub(super) fn reset(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let content = shrinker.flat().select(Scalar::is_content);
    shrinker.change(&map(shrinker, &content, zero))?;
    shrinker.for_each_variable(
        |scalar| scalar.is_content() && scalar.can_fall(),
        reset_variable,
    )
}

pub(super) fn reset_variable(shrinker: &mut Shrinker<'_>, variable: Variable) -> Step<()> {
    let scalars = shrinker
        .flat()
        .select(|scalar| scalar.variable == variable && scalar.can_fall());
    if shrinker.change(&map(shrinker, &scalars, zero))? {
        return Ok(());
    }
    try_segments(
        shrinker,
        |_| scalars.len(),
        |shrinker, segment| {
            let is_simplest = |&index: &usize| {
                shrinker
                    .scalars()
                    .get(index)
                    .is_none_or(|scalar| !scalar.can_fall())
            };
            let segment = &scalars[segment];
            Ok(!segment.iter().all(is_simplest)
                && shrinker.change(&map(shrinker, segment, zero))?)
        },
    )
}

/// All numbers together, then each name's values apart.
fn collections(shrinker: &Shrinker<'_>) -> Vec<Vec<usize>> {
    let mut collections = shrinker.flat().variables(Scalar::is_content);
    collections.insert(0, shrinker.flat().select(is_number));
    collections.dedup();
    collections.retain(|scalars| scalars.len() > 1);
    collections
}

/// Replaces values by their ranks, for bugs that see only their order: `70 -31 412` becomes
/// `1 -1 2`. Labels, such as vertices and letters, are also numbered as they first appear.
pub(super) fn compress(shrinker: &mut Shrinker<'_>) -> Step<()> {
    for scalars in collections(shrinker) {
        let mut values: Vec<_> = map(shrinker, &scalars, |scalar| scalar.value)
            .iter()
            .map(|it| it.1)
            .collect();
        values.sort_unstable();
        values.dedup();
        let rank = |value| values.partition_point(|&below| below < value) as i128;
        let origin = map(shrinker, &scalars, Scalar::simplest)
            .iter()
            .map(|it| it.1)
            .min()
            .unwrap_or(0);
        let ranked = map(shrinker, &scalars, |scalar| {
            origin.saturating_add(rank(scalar.value) * 10i128.pow(scalar.places))
        });
        let signed = map(shrinker, &scalars, |scalar| match scalar.value {
            1.. => rank(scalar.value) - rank(1) + 1,
            value => rank(value) - rank(0),
        });
        let mut labels = std::collections::HashMap::new();
        let relabel = |&(index, rank): &Change| {
            let next = origin.saturating_add(labels.len() as i128);
            (index, *labels.entry(rank).or_insert(next))
        };
        let relabelled: Vec<_> = ranked.iter().map(relabel).collect();
        if !shrinker.change(&relabelled)? && !shrinker.change(&ranked)? {
            shrinker.change(&signed)?;
        }
    }
    Ok(())
}

/// Scales values together, which keeps their ratios, and closes the gaps between them, which keeps
/// their order and their other differences: `7 5001 5003` becomes `0 1 3`.
pub(super) fn lower_together(shrinker: &mut Shrinker<'_>) -> Step<()> {
    for mut scalars in collections(shrinker) {
        scalars.retain(|&index| shrinker.scalars().get(index).is_some_and(Scalar::can_fall));
        if scalars.len() < 2 {
            continue;
        }
        for divisor in [16, 2] {
            while shrinker.change(&map(shrinker, &scalars, |scalar| scalar.value / divisor))? {}
        }
        let mut ascending = map(shrinker, &scalars, |scalar| scalar.value);
        ascending.sort_by_key(|it| it.1.unsigned_abs());
        let magnitude = |position: usize| ascending[position].1.unsigned_abs();
        let below = |position: usize| {
            position
                .checked_sub(1)
                .map_or(0, |lower| magnitude(lower) + 1)
        };
        // The largest value alone is left to the pass for single values.
        let mut gaps: Vec<_> = (0..ascending.len().saturating_sub(1))
            .map(|position| {
                (
                    magnitude(position).saturating_sub(below(position)),
                    position,
                )
            })
            .collect();
        gaps.sort_unstable();
        for &(gap, position) in gaps.iter().rev().take(GAPS) {
            let above: Vec<_> = ascending[position..].iter().map(|it| it.0).collect();
            shift(shrinker, &above, gap)?;
        }
    }
    Ok(())
}

/// Moves the scalars toward zero by one amount, of at most `most`.
fn shift(shrinker: &mut Shrinker<'_>, scalars: &[usize], most: u128) -> Step<()> {
    let before = map(shrinker, scalars, |scalar| scalar.value);
    // The lower bound of `r: l..n` moves along, so it is not a limit.
    let most = before
        .iter()
        .map(|it| it.1.unsigned_abs())
        .fold(most, u128::min);
    largest_step(most, |amount| {
        let shifted = before
            .iter()
            .map(|&(index, value)| (index, nearer(value, amount)));
        shrinker.change(&shifted.collect::<Vec<_>>())
    })
}

/// Puts each array, string and edge in its simplest order: `2 0 1` becomes `0 1 2`.
pub(super) fn sort(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let scalars: Vec<_> = shrinker
        .flat()
        .select(Scalar::is_content)
        .into_iter()
        .map(|index| (index, shrinker.scalars()[index]))
        .collect();
    for row in scalars.chunk_by(|left, right| left.1.row == right.1.row) {
        let width = if row[0].1.variable.kind == SlotKind::Vertex {
            2
        } else {
            row.len()
        };
        let mut changes = Vec::new();
        for part in row.chunks(width) {
            let mut values: Vec<_> = part.iter().map(|it| it.1.value).collect();
            values.sort_by_key(|&value| complexity(value));
            changes.extend(part.iter().map(|it| it.0).zip(values));
        }
        if changes
            .iter()
            .zip(row)
            .any(|(change, it)| change.1 != it.1.value)
        {
            shrinker.change(&changes)?;
        }
    }
    Ok(())
}

/// Moves two numbers at once, keeping their difference, their product or their sum:
/// `3 715827883` becomes `46341 46341`, and `5 7` becomes `0 12`, which then loses its 0.
pub(super) fn move_pairs(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let numbers = shrinker
        .flat()
        .select(|scalar| is_number(scalar) && scalar.value != 0);
    let partners = if shrinker.guesses_left() > 0 {
        PARTNERS
    } else {
        0
    };
    for (position, &first) in numbers.iter().enumerate() {
        for &second in numbers.iter().skip(position + 1).take(partners) {
            if [first, second]
                .iter()
                .all(|&index| shrinker.scalars().get(index).is_some_and(Scalar::can_fall))
            {
                shift(shrinker, &[first, second], u128::MAX)?;
            }
            while balance(shrinker, first, second)? || balance(shrinker, second, first)? {}
            if let (Some(giver), Some(taker)) = (
                shrinker.scalars().get(first),
                shrinker.scalars().get(second),
            ) {
                let given = taker.clamp(taker.value.saturating_add(giver.value - giver.simplest()));
                let kept = giver
                    .value
                    .saturating_sub(given.saturating_sub(taker.value));
                shrinker.change(&[(first, kept), (second, given)])?;
            }
        }
    }
    Ok(())
}

/// Makes two factors equal, or else halves the larger and doubles the smaller, rounding up.
fn balance(shrinker: &mut Shrinker<'_>, larger: usize, smaller: usize) -> Step<bool> {
    let value = |index: usize| {
        shrinker
            .scalars()
            .get(index)
            .map_or(0, |scalar| scalar.value)
    };
    let (large, small) = (value(larger), value(smaller));
    let product = large.unsigned_abs().saturating_mul(small.unsigned_abs());
    let root = (product.saturating_sub(1).isqrt() + 1) as i128;
    if shrinker.change(&[
        (larger, root * large.signum()),
        (smaller, root * small.signum()),
    ])? {
        return Ok(false);
    }
    Ok(small != 0
        && large.unsigned_abs() / 4 >= small.unsigned_abs()
        && shrinker.change(&[(larger, large - large / 2), (smaller, small * 2)])?)
}
