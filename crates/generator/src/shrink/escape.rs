//! Ways out of a local minimum, where an element can go only if some value changes as well.

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::cost::weight;
use super::elements;
use super::shrinker::{Shrinker, Step};
use crate::draft::mutation::Chance;
use crate::draft::{Atom, Change, Draft, Family, Kind, Specimen};

/// The last search has this many runs for each atom, within the limits below and the effort left.
const RUNS_PER_ATOM: usize = 30;
const MOST_RUNS: usize = 400;
const LEAST_RUNS: usize = 30;
/// Among more atoms than this, a random change is all but sure to miss.
const MOST_ATOMS: usize = 1000;
/// A search also ends when this many drafts in a row bring nothing new to run.
const STALE_DRAFTS: usize = 200;

/// Pushes values to their extremes, so that fewer of them do the same harm: seven numbers whose sum
/// overflows become three of 10⁹, and a bushy tree that is too deep becomes a path.
pub(super) fn saturate(shrinker: &mut Shrinker<'_>) -> Step<()> {
    if shrinker.atoms().iter().all(|atom| atom.spare() == 0) {
        return Ok(());
    }
    let mut collections = shrinker.specimen().families(Atom::is_content);
    collections.insert(0, shrinker.specimen().select(Atom::is_amount));
    collections.dedup();
    for atoms in collections {
        for changes in extremes(shrinker.atoms(), &atoms) {
            let has_improved = shrinker.improves(|shrinker| {
                if shrinker.detour(shrinker.specimen().with(&changes))? {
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
fn extremes(atoms: &[Atom], chosen: &[usize]) -> Vec<Vec<Change>> {
    let by_place = |value: fn(i128) -> i128| {
        let rows = chosen.chunk_by(|&left, &right| atoms[left].row == atoms[right].row);
        rows.flat_map(|row| row.iter().copied().zip((0..).map(value)))
            .collect()
    };
    if chosen
        .iter()
        .all(|&index| atoms[index].family.kind == Kind::Vertex)
    {
        vec![
            by_place(|end| end / 2 + end % 2),
            by_place(|end| (end / 2 + 1) * (end % 2)),
        ]
    } else if chosen.iter().any(|&index| atoms[index].low < 0) {
        vec![by_place(|_| i128::MAX), by_place(|_| i128::MIN)]
    } else {
        vec![by_place(|_| i128::MAX)]
    }
}

/// A short search, made while the values are still large enough to be merged and shuffled. Without
/// it a knapsack of 18 items has all its values lowered before it loses each one of them.
pub(super) fn glance(shrinker: &mut Shrinker<'_>) -> Step<()> {
    search_for(shrinker, LEAST_RUNS.min(shrinker.effort()))
}

/// The search that ends a shrink, unless it finds something.
pub(super) fn search(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let runs = (RUNS_PER_ATOM * shrinker.atoms().len()).min(shrinker.effort());
    search_for(shrinker, runs.clamp(LEAST_RUNS, MOST_RUNS))
}

/// Tries random smaller inputs near the best one. Now and then it moves to another failing input
/// of the same shape, which has other neighbours. It ends at the first token saved.
fn search_for(shrinker: &mut Shrinker<'_>, runs: usize) -> Step<()> {
    if shrinker.atoms().len() > MOST_ATOMS {
        return Ok(());
    }
    let (shape, last_run) = (shrinker.best_shape(), shrinker.runs() + runs);
    let mut random = shrinker.random.clone();
    shrinker.random = rand::SeedableRng::from_rng(&mut random);
    let mut stale = 0;
    while shrinker.runs() < last_run && stale < STALE_DRAFTS && shrinker.best_shape() == shape {
        let (runs, room) = (shrinker.runs(), shrinker.room());
        let specimen = shrinker.specimen();
        match random.random_range(0..16) {
            0..=12 => {
                if let Some(draft) = smaller_shape(specimen, room, &mut random) {
                    shrinker.attempt(draft)?;
                }
            }
            13 | 14 => {
                if let Some(draft) = vary(specimen, room, &mut random) {
                    shrinker.detour(draft)?;
                }
            }
            _ => {
                if let Some(draft) = vary(specimen, room, &mut random) {
                    shrinker.attempt(draft)?;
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
fn smaller_shape<'f>(whole: &Specimen<'f>, room: usize, random: &mut Chance) -> Option<Draft<'f>> {
    let mut rest = whole.without(whole.some_cut(random)?).into_specimen(room)?;
    // Two moves that undo each other can go only together, as can a vertex and an edge.
    if random.random_ratio(1, 4)
        && let Some(cut) = rest.some_cut(random)
    {
        rest = rest.without(cut).into_specimen(room)?;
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

/// Raises another count than the one that was cut, and pours the old values into the new shape, all
/// but the lightest: a 2 by 4 grid becomes 1 by 7, and two short cases become one long one.
fn reshape<'f>(
    whole: &Specimen<'f>,
    rest: &Specimen<'f>,
    room: usize,
    random: &mut Chance,
) -> Option<Specimen<'f>> {
    let index = rest.some_atom(Atom::can_grow, random)?;
    let removed = whole.atoms.len().saturating_sub(rest.atoms.len()).max(1);
    let added = if random.random() {
        (removed - 1).max(1)
    } else {
        random.random_range(1..=removed)
    };
    let grown = rest
        .with(&[(index, rest.atoms[index].value.saturating_add(added as i128))])
        .into_specimen(room)?;
    let mut changes = Vec::new();
    for places in grown.families(Atom::is_content) {
        let mut sources = whole.select(|atom| atom.family == grown.atoms[places[0]].family);
        sources.sort_by_key(|&source| Reverse(weight(whole.atoms[source].value)));
        sources.truncate(places.len());
        sources.sort_unstable();
        changes.extend(
            places
                .into_iter()
                .zip(sources.iter().map(|&source| whole.atoms[source].value)),
        );
    }
    grown.with(&changes).into_specimen(room)
}

/// Hands what a cut removed to a value that is left: `2 3 4` becomes `5 4`, or `6 4` by its product,
/// or a target sum falls by as much.
fn merge<'f>(whole: &Specimen<'f>, rest: &Specimen<'f>, random: &mut Chance) -> Option<Draft<'f>> {
    let total = |specimen: &Specimen<'_>, family: Family| {
        let members = specimen.atoms.iter().filter(|atom| atom.family == family);
        members.fold(0i128, |sum, atom| sum.saturating_add(atom.value))
    };
    let family = whole.atoms[whole.some_atom(Atom::is_amount, random)?].family;
    let removed = total(whole, family).saturating_sub(total(rest, family));
    let stays_within = random.random_ratio(3, 4);
    let index = rest.some_atom(
        |atom| atom.is_amount() && (atom.family == family) == stays_within,
        random,
    )?;
    let value = rest.atoms[index].value;
    let sum = value.saturating_add(removed);
    let merged = if stays_within {
        *[
            sum,
            sum,
            sum,
            removed,
            value.saturating_mul(removed),
            value ^ removed,
        ]
        .choose(random)?
    } else {
        *[sum, value.saturating_sub(removed)].choose(random)?
    };
    Some(rest.with(&[(index, merged)]))
}

/// New values in the same shape.
fn vary<'f>(specimen: &Specimen<'f>, room: usize, random: &mut Chance) -> Option<Draft<'f>> {
    match random.random_range(0..8) {
        0..=2 => specimen.change_one(random),
        3 => specimen
            .change_one(random)?
            .into_specimen(room)?
            .change_one(random),
        4 => specimen.rearrange(random),
        _ => Some(specimen.redraw(random)),
    }
}
