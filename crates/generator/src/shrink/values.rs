//! Moving single values, and equal ones together, toward zero.

use std::collections::BTreeMap;

use super::shrinker::{Shrinker, Step};
use super::sweep::bisect;
use crate::draft::{Atom, Kind};

/// Distances from zero that are tried before any bisection, for failures that come and go.
const LANDMARKS: [u128; 15] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 99, 100, 999, 1000];
/// How many landmarks are tried once effort has run out.
const FIRST_LANDMARKS: usize = 2;
/// The most values of one atom that are tried for another branch.
const SWITCHES: i128 = 8;

/// Tries the other alternatives of each `one of`, and the ends of each range in case an `if` turns
/// on it: `2 5 9` becomes `1 5`. Only what comes out smaller is run.
pub(super) fn switch(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let mut index = 0;
    while let Some(&atom) = shrinker.atoms().get(index) {
        if atom.family.kind == Kind::Branch
            || (atom.family.kind == Kind::Number && !atom.is_fixed())
        {
            let first = if atom.high.abs_diff(atom.low) <= SWITCHES as u128 {
                atom.low
            } else {
                atom.high
            };
            let is_untried =
                |&value: &i128| atom.family.kind == Kind::Branch || value > atom.value.max(0);
            for value in (first..=atom.high).filter(is_untried) {
                if shrinker.change(&[(index, value)])? {
                    break;
                }
            }
        }
        index += 1;
    }
    Ok(())
}

/// Lowers all copies of a value at once, since the bug may need them equal: `7 3 7` becomes
/// `0 3 0`, and `xyx` becomes `aya`.
pub(super) fn lower_equals(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for index in shrinker
        .specimen()
        .select(|atom| atom.is_content() && atom.value != 0)
    {
        let atom = &shrinker.atoms()[index];
        groups
            .entry((atom.family.kind, atom.value.unsigned_abs(), atom.value))
            .or_default()
            .push(index);
    }
    groups
        .values()
        .filter(|group| group.len() > 1)
        .try_for_each(|group| lower(shrinker, group))
}

/// Lowers each value alone: `98097` becomes `999`.
pub(super) fn lower_each(shrinker: &mut Shrinker<'_>) -> Step<()> {
    // A count that can be cut has been; what is left of them is the negative and the huge.
    let is_open =
        |atom: &Atom| atom.is_content() || (atom.family.kind == Kind::Size && atom.spare() == 0);
    let atoms = shrinker
        .specimen()
        .select(|atom| is_open(atom) && atom.value != atom.simplest());
    atoms
        .into_iter()
        .try_for_each(|index| lower(shrinker, &[index]))
}

/// Lowers atoms that hold one value. Amounts here are distances from the simplest value.
fn lower(shrinker: &mut Shrinker<'_>, group: &[usize]) -> Step<()> {
    let set = |shrinker: &mut Shrinker<'_>, value: i128| {
        shrinker.change(
            &group
                .iter()
                .map(|&index| (index, value))
                .collect::<Vec<_>>(),
        )
    };
    let leader = |shrinker: &Shrinker<'_>| shrinker.atoms().get(group[0]).copied();
    if let Some(atom) = leader(shrinker)
        && atom.value < 0
        && atom.high > 0
    {
        set(shrinker, atom.value.saturating_neg())?;
    }
    while let Some(atom) = leader(shrinker).filter(|atom| atom.value != atom.simplest()) {
        let (origin, distance) = (atom.simplest(), atom.value.abs_diff(atom.simplest()));
        let at = |distance| {
            if atom.value > origin {
                origin.saturating_add_unsigned(distance)
            } else {
                origin.saturating_sub_unsigned(distance)
            }
        };
        let is_new = group.len() > 1 || shrinker.settled.insert((atom.family, atom.value));
        let (landmarks, probes) = guesses(distance, is_new, shrinker.effort() > 0);
        for &landmark in &landmarks {
            if set(shrinker, at(landmark))? {
                return Ok(());
            }
        }
        let mut reached = None;
        for probe in probes {
            if set(shrinker, at(probe))? {
                reached = Some(probe);
                break;
            }
        }
        let Some(reached) = reached else { break };
        // Keeping the parity loses nothing, since the next turn tries one less.
        let stride = if reached + 2 == distance { 2 } else { 1 };
        let rest = reached % stride;
        bisect(0, reached / stride, |steps| {
            set(shrinker, at(steps * stride + rest))
        })?;
        if leader(shrinker).is_some_and(|now| now.value == atom.value) {
            break;
        }
    }
    Ok(())
}

/// Distances below `distance`: those that would be final, and those from which to bisect.
fn guesses(distance: u128, is_new: bool, has_effort: bool) -> (Vec<u128>, Vec<u128>) {
    let mut probes = vec![distance - 1];
    let mut landmarks = vec![0];
    if is_new {
        let count = if has_effort {
            LANDMARKS.len()
        } else {
            FIRST_LANDMARKS
        };
        landmarks.extend(
            LANDMARKS[..count]
                .iter()
                .take_while(|&&landmark| landmark < distance),
        );
        probes.extend([distance.saturating_sub(2), distance / 2]);
        if has_effort {
            probes.extend([distance / 10, distance % 10u128.pow(distance.ilog10())]);
        }
    }
    (landmarks, probes)
}
