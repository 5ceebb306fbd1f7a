//! Changing many values in one run, and pairs that lean on each other.

use super::cost::weight;
use super::shrinker::{Shrinker, Step};
use super::sweep::{largest_step, sweep};
use crate::draft::{Atom, Change, Family, Kind};

/// A value is paired with this many of those that follow it.
const PARTNERS: usize = 3;
/// This many of the widest gaps between values are closed in one pass.
const GAPS: usize = 4;

fn is_number(atom: &Atom) -> bool {
    atom.family.kind == Kind::Number && !atom.is_fixed()
}

/// `changed` applied to each of the atoms, as they are now.
fn map(shrinker: &Shrinker<'_>, atoms: &[usize], changed: impl Fn(&Atom) -> i128) -> Vec<Change> {
    atoms
        .iter()
        .filter_map(|&index| Some((index, changed(shrinker.atoms().get(index)?))))
        .collect()
}

/// `value` moved toward zero by `amount`.
fn nearer(value: i128, amount: u128) -> i128 {
    if value > 0 {
        value.saturating_sub_unsigned(amount)
    } else {
        value.saturating_add_unsigned(amount)
    }
}

/// Gives whole stretches their simplest value, for inputs whose size matters more than what they
/// hold: `4 / 81 7 55 13` becomes `4 / 0 0 55 0`.
pub(super) fn reset(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let content = shrinker.specimen().select(Atom::is_content);
    shrinker.change(&map(shrinker, &content, |_| 0))?;
    shrinker.for_each_family(|atom| atom.is_content() && atom.can_fall(), reset_family)
}

pub(super) fn reset_family(shrinker: &mut Shrinker<'_>, family: Family) -> Step<()> {
    let atoms = shrinker
        .specimen()
        .select(|atom| atom.family == family && atom.can_fall());
    if shrinker.change(&map(shrinker, &atoms, |_| 0))? {
        return Ok(());
    }
    sweep(
        shrinker,
        |_| atoms.len(),
        |shrinker, stretch| {
            let is_moot = |&index: &usize| {
                shrinker
                    .atoms()
                    .get(index)
                    .is_none_or(|atom| !atom.can_fall())
            };
            let stretch = &atoms[stretch];
            Ok(!stretch.iter().all(is_moot) && shrinker.change(&map(shrinker, stretch, |_| 0))?)
        },
    )
}

/// All numbers together, then each name's values apart.
fn collections(shrinker: &Shrinker<'_>) -> Vec<Vec<usize>> {
    let mut collections = shrinker.specimen().families(Atom::is_content);
    collections.insert(0, shrinker.specimen().select(is_number));
    collections.dedup();
    collections.retain(|atoms| atoms.len() > 1);
    collections
}

/// Replaces values by their ranks, for bugs that see only their order: `70 -31 412` becomes
/// `1 -1 2`. Labels, such as vertices and letters, are also numbered as they first appear.
pub(super) fn compress(shrinker: &mut Shrinker<'_>) -> Step<()> {
    for atoms in collections(shrinker) {
        let mut values: Vec<_> = map(shrinker, &atoms, |atom| atom.value)
            .iter()
            .map(|it| it.1)
            .collect();
        values.sort_unstable();
        values.dedup();
        let rank = |value| values.partition_point(|&below| below < value) as i128;
        let origin = map(shrinker, &atoms, Atom::simplest)
            .iter()
            .map(|it| it.1)
            .min()
            .unwrap_or(0);
        let ranked = map(shrinker, &atoms, |atom| {
            origin.saturating_add(rank(atom.value))
        });
        let signed = map(shrinker, &atoms, |atom| match atom.value {
            1.. => rank(atom.value) - rank(1) + 1,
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
    for mut atoms in collections(shrinker) {
        atoms.retain(|&index| shrinker.atoms().get(index).is_some_and(Atom::can_fall));
        if atoms.len() < 2 {
            continue;
        }
        for divisor in [16, 2] {
            while shrinker.change(&map(shrinker, &atoms, |atom| atom.value / divisor))? {}
        }
        let mut ascending = map(shrinker, &atoms, |atom| atom.value);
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

/// Moves the atoms toward zero by one amount, of at most `most`.
fn shift(shrinker: &mut Shrinker<'_>, atoms: &[usize], most: u128) -> Step<()> {
    let before = map(shrinker, atoms, |atom| atom.value);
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
    let atoms: Vec<_> = shrinker
        .specimen()
        .select(Atom::is_content)
        .into_iter()
        .map(|index| (index, shrinker.atoms()[index]))
        .collect();
    for row in atoms.chunk_by(|left, right| left.1.row == right.1.row) {
        let width = if row[0].1.family.kind == Kind::Vertex {
            2
        } else {
            row.len()
        };
        let mut changes = Vec::new();
        for part in row.chunks(width) {
            let mut values: Vec<_> = part.iter().map(|it| it.1.value).collect();
            values.sort_by_key(|&value| weight(value));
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
pub(super) fn trade(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let numbers = shrinker
        .specimen()
        .select(|atom| is_number(atom) && atom.value != 0);
    let partners = if shrinker.effort() > 0 { PARTNERS } else { 0 };
    for (position, &first) in numbers.iter().enumerate() {
        for &second in numbers.iter().skip(position + 1).take(partners) {
            if [first, second]
                .iter()
                .all(|&index| shrinker.atoms().get(index).is_some_and(Atom::can_fall))
            {
                shift(shrinker, &[first, second], u128::MAX)?;
            }
            while balance(shrinker, first, second)? || balance(shrinker, second, first)? {}
            if let (Some(giver), Some(taker)) =
                (shrinker.atoms().get(first), shrinker.atoms().get(second))
            {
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
    let value = |index: usize| shrinker.atoms().get(index).map_or(0, |atom| atom.value);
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
