//! Moving single values, and equal ones together, toward zero.

use std::collections::BTreeMap;

use super::shrinker::{Shrinker, Step};
use super::sweep::bisect;
use crate::draft::{Atom, Family, Kind};
use crate::syntax::{Block, Choice, NameId, Statement};

/// Distances from zero that are tried before any bisection, for failures that come and go.
const LANDMARKS: [u128; 10] = [0, 1, 2, 3, 9, 10, 99, 100, 999, 1000];
/// How many landmarks are tried once effort has run out.
const FIRST_LANDMARKS: usize = 3;
/// Below this distance every smaller one is tried.
const NEAR: u128 = 12;
/// A remainder by this keeps the remainders by 2 to 10.
const RESIDUES: u128 = 2520;
/// The most values of one atom that are tried for another branch.
const SWITCHES: usize = 8;

/// Tries the other alternatives of each `one of`, and other values of what each `if` turns on:
/// `2 5 9` becomes `1 5`. Only what comes out smaller is run.
pub(super) fn switch(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let mut steering = vec![Family::BRANCH.name];
    find_steering(&shrinker.format.syntax().root, &mut steering);
    let mut index = 0;
    while let Some(&atom) = shrinker.atoms().get(index) {
        if steering.contains(&atom.family.name) {
            let lowest = (atom.low..=atom.high).take(SWITCHES);
            for value in lowest
                .chain([atom.simplest(), atom.high])
                .filter(|&value| value != atom.value)
            {
                if shrinker.change(&[(index, value)])? {
                    break;
                }
            }
        }
        index += 1;
    }
    Ok(())
}

/// Collects the names that the conditions of `if` lines read.
fn find_steering(block: &Block, names: &mut Vec<NameId>) {
    for statement in &block.statements {
        if let Statement::Choice(Choice {
            condition: Some(condition),
            ..
        }) = statement
        {
            names.extend(condition.expr.names());
        }
        statement
            .blocks()
            .iter()
            .for_each(|inner| find_steering(inner, names));
    }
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
        .select(|atom| is_open(atom) && atom.can_fall());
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
    let mut is_first_turn = true;
    while let Some(atom) = leader(shrinker).filter(Atom::can_fall) {
        let (origin, distance) = (atom.simplest(), atom.value.abs_diff(atom.simplest()));
        let at = |distance| {
            if atom.value > origin {
                origin.saturating_add_unsigned(distance)
            } else {
                origin.saturating_sub_unsigned(distance)
            }
        };
        let is_new = shrinker
            .settled
            .insert((atom.family, atom.value, group.len()));
        let has_effort = shrinker.effort() > 0;
        let landmarks = match distance {
            _ if !std::mem::take(&mut is_first_turn) => Vec::new(),
            _ if !is_new => vec![0],
            _ if !has_effort => LANDMARKS[..FIRST_LANDMARKS].to_vec(),
            ..NEAR => (0..distance).collect(),
            _ => LANDMARKS.to_vec(),
        };
        let mut probes = vec![distance - 1];
        if is_new {
            probes.extend([distance.saturating_sub(2), distance / 2]);
        }
        if is_new && has_effort {
            let later_digits = distance % 10u128.pow(distance.ilog10());
            probes.extend([distance / 10, distance % RESIDUES, later_digits]);
        }
        for landmark in landmarks
            .into_iter()
            .filter(|&landmark| landmark < distance)
        {
            if set(shrinker, at(landmark))? {
                return Ok(());
            }
        }
        let mut reached = None;
        for probe in probes.into_iter().filter(|&probe| probe < distance) {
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
