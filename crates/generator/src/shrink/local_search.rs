//! Leaving a local minimum, where an element can go only if some value changes as well. A *sideways*
//! move goes to another failing input that is no larger, whatever its values are.

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::cost::complexity;
use super::elements;
use super::shrinker::{Shrinker, Step};
use crate::edit::random::EditRng;
use crate::edit::{Change, Edited, FlatInput, Scalar, SlotKind, Variable};

/// The last search has this many runs for each scalar, within the limits below and the runs left for guesses.
const RUNS_PER_SCALAR: usize = 30;
const MOST_RUNS: usize = 400;
const LEAST_RUNS: usize = 30;
/// Among more scalars than this, a random change is all but sure to miss.
const MOST_SCALARS: usize = 1000;
/// A search also ends when this many edits in a row bring nothing new to run.
const STALE_EDITS: usize = 200;

/// Pushes values to their extremes, so that fewer of them do the same harm: seven numbers whose sum
/// overflows become three of 10⁹, and a bushy tree that is too deep becomes a path.
pub(super) fn saturate(shrinker: &mut Shrinker<'_>) -> Step<()> {
    if shrinker.scalars().iter().all(|scalar| scalar.spare() == 0) {
        return Ok(());
    }
    let mut collections = shrinker.flat().variables(Scalar::is_content);
    collections.insert(0, shrinker.flat().select(Scalar::is_amount));
    collections.dedup();
    for scalars in collections {
        for changes in extremes(shrinker.scalars(), &scalars) {
            let has_improved = shrinker.improves(|shrinker| {
                if shrinker.move_sideways(shrinker.flat().with(&changes))? {
                    elements::remove(shrinker)?;
                }
                Ok(())
            })?;
            if has_improved {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The highest values and, if they have signs, the lowest; for graphs, a path and a star.
fn extremes(scalars: &[Scalar], chosen: &[usize]) -> Vec<Vec<Change>> {
    let by_place = |value: fn(i128) -> i128| {
        let rows = chosen.chunk_by(|&left, &right| scalars[left].row == scalars[right].row);
        rows.flat_map(|row| row.iter().copied().zip((0..).map(value)))
            .collect()
    };
    if chosen
        .iter()
        .all(|&index| scalars[index].variable.kind == SlotKind::Vertex)
    {
        vec![
            by_place(|end| end / 2 + end % 2),
            by_place(|end| (end / 2 + 1) * (end % 2)),
        ]
    } else if chosen.iter().any(|&index| scalars[index].low < 0) {
        vec![by_place(|_| i128::MAX), by_place(|_| i128::MIN)]
    } else {
        vec![by_place(|_| i128::MAX)]
    }
}

/// A short search, made while the values are still large enough to be merged and shuffled. Without
/// it a knapsack of 18 items has all its values lowered before it loses each one of them.
pub(super) fn short_search(shrinker: &mut Shrinker<'_>) -> Step<()> {
    search_for(shrinker, LEAST_RUNS.min(shrinker.guesses_left()))
}

/// A short search around what a restart was cut down to.
pub(super) fn search_from_restart(shrinker: &mut Shrinker<'_>) -> Step<()> {
    search_for(shrinker, LEAST_RUNS)
}

/// The search that ends a shrink, unless it finds something.
pub(super) fn search(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let runs = (RUNS_PER_SCALAR * shrinker.scalars().len()).min(shrinker.guesses_left());
    search_for(shrinker, runs.clamp(LEAST_RUNS, MOST_RUNS))
}

/// Tries random smaller inputs near the current one. Now and then it moves to another failing input
/// of the same size, which has other neighbours. It ends at the first token saved.
fn search_for(shrinker: &mut Shrinker<'_>, runs: usize) -> Step<()> {
    if shrinker.scalars().len() > MOST_SCALARS {
        return Ok(());
    }
    let (size, last_run) = (shrinker.size(), shrinker.runs() + runs);
    let mut random = shrinker.split_random();
    let mut stale = 0;
    while shrinker.runs() < last_run && stale < STALE_EDITS && shrinker.size() == size {
        let (runs, room) = (shrinker.runs(), shrinker.room());
        let flat = shrinker.flat();
        match random.random_range(0..16) {
            0..=12 => {
                if let Some(edited) = smaller_input(flat, room, &mut random) {
                    shrinker.attempt(edited)?;
                }
            }
            13 | 14 => {
                if let Some(edited) = vary(flat, room, &mut random) {
                    shrinker.move_sideways(edited)?;
                }
            }
            _ => {
                if let Some(edited) = vary(flat, room, &mut random) {
                    shrinker.attempt(edited)?;
                }
            }
        }
        stale += 1;
        if shrinker.runs() > runs {
            stale = 0;
            shrinker.renew_work();
        }
    }
    Ok(())
}

/// A cut or two, and something to make up for it.
fn smaller_input<'f>(
    whole: &FlatInput<'f>,
    room: usize,
    random: &mut EditRng,
) -> Option<Edited<'f>> {
    let mut rest = whole.without(whole.some_cut(random)?).into_flat(room)?;
    // Two moves that undo each other can go only together, as can a vertex and an edge.
    if random.random_ratio(1, 4)
        && let Some(cut) = rest.some_cut(random)
    {
        rest = rest.without(cut).into_flat(room)?;
    }
    if random.random_ratio(1, 5)
        && let Some(reshaped) = reshape(whole, &rest, room, random)
    {
        rest = reshaped;
    }
    match random.random_range(0..8) {
        0 | 1 => Some(rest.with(&[])),
        2 | 3 => merge(whole, &rest, random),
        _ => vary(&rest, room, random),
    }
}

/// Raises another count than the one that was cut, and moves the old values into the new shape, all
/// but the simplest: a 2 by 4 grid becomes 1 by 7, and two short cases become one long one.
fn reshape<'f>(
    whole: &FlatInput<'f>,
    rest: &FlatInput<'f>,
    room: usize,
    random: &mut EditRng,
) -> Option<FlatInput<'f>> {
    let index = rest.some_scalar(Scalar::can_grow, random)?;
    let removed = whole
        .scalars
        .len()
        .saturating_sub(rest.scalars.len())
        .max(1);
    let added = if random.random() {
        (removed - 1).max(1)
    } else {
        random.random_range(1..=removed)
    };
    let grown = rest
        .with(&[(
            index,
            rest.scalars[index].value.saturating_add(added as i128),
        )])
        .into_flat(room)?;
    let mut changes = Vec::new();
    for places in grown.variables(Scalar::is_content) {
        let mut sources =
            whole.select(|scalar| scalar.variable == grown.scalars[places[0]].variable);
        sources.sort_by_key(|&source| Reverse(complexity(whole.scalars[source].value)));
        sources.truncate(places.len());
        sources.sort_unstable();
        changes.extend(
            places
                .into_iter()
                .zip(sources.iter().map(|&source| whole.scalars[source].value)),
        );
    }
    grown.with(&changes).into_flat(room)
}

/// Hands what a cut removed to a value that is left: `2 3 4` becomes `5 4`, or `6 4` by its product,
/// or a target sum falls by as much.
fn merge<'f>(
    whole: &FlatInput<'f>,
    rest: &FlatInput<'f>,
    random: &mut EditRng,
) -> Option<Edited<'f>> {
    let total = |flat: &FlatInput<'_>, variable: Variable| {
        let members = flat
            .scalars
            .iter()
            .filter(|scalar| scalar.variable == variable);
        members.fold(0i128, |sum, scalar| sum.saturating_add(scalar.value))
    };
    let variable = whole.scalars[whole.some_scalar(Scalar::is_amount, random)?].variable;
    let removed = total(whole, variable).saturating_sub(total(rest, variable));
    let stays_within = random.random_ratio(3, 4);
    let index = rest.some_scalar(
        |scalar| scalar.is_amount() && (scalar.variable == variable) == stays_within,
        random,
    )?;
    let value = rest.scalars[index].value;
    let sum = value.saturating_add(removed);
    let merged = if stays_within {
        let product = value.saturating_mul(removed);
        *[sum, sum, sum, removed, product, value ^ removed].choose(random)?
    } else {
        *[sum, value.saturating_sub(removed)].choose(random)?
    };
    Some(rest.with(&[(index, merged)]))
}

/// New values in the same shape.
fn vary<'f>(flat: &FlatInput<'f>, room: usize, random: &mut EditRng) -> Option<Edited<'f>> {
    match random.random_range(0..8) {
        0..=2 => flat.change_one(random),
        3 => flat.change_one(random)?.into_flat(room)?.change_one(random),
        4 => flat.rearrange(random),
        _ => Some(flat.redraw(random)),
    }
}
