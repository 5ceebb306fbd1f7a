//! Moving single values, and equal ones together, toward zero.

use std::collections::BTreeMap;

use super::halving::bisect;
use super::shrinker::{Shrinker, Step};
use crate::edit::{Scalar, SlotKind, Variable};
use crate::syntax::{Block, Choice, NameId, Statement};

/// Distances from zero that are tried before any bisection, for failures that come and go.
const GUESSES: [u128; 10] = [0, 1, 2, 3, 9, 10, 99, 100, 999, 1000];
/// How many of them are tried once the runs for guesses are spent.
const FIRST_GUESSES: usize = 3;
/// Below this distance every smaller one is tried.
const NEAR: u128 = 12;
/// A remainder by this keeps the remainders by 2 to 10.
const RESIDUES: u128 = 2520;
/// The most values of one scalar that are tried for another branch.
const SWITCHES: usize = 8;

/// Tries the other alternatives of each `one of`, and other values of what each `if` turns on:
/// `2 5 9` becomes `1 5`. Only what comes out smaller is run.
pub(super) fn switch(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let mut deciding = vec![Variable::BRANCH.name];
    find_deciding(&shrinker.format.syntax().root, &mut deciding);
    let mut index = 0;
    while let Some(&scalar) = shrinker.scalars().get(index) {
        if deciding.contains(&scalar.variable.name) {
            let lowest = (scalar.low..=scalar.high).take(SWITCHES);
            for value in lowest
                .chain([scalar.simplest(), scalar.high])
                .filter(|&value| value != scalar.value)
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
fn find_deciding(block: &Block, names: &mut Vec<NameId>) {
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
            .for_each(|inner| find_deciding(inner, names));
    }
}

/// Lowers all copies of a value at once, since the bug may need them equal: `7 3 7` becomes
/// `0 3 0`, and `xyx` becomes `aya`.
pub(super) fn lower_equals(shrinker: &mut Shrinker<'_>) -> Step<()> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for index in shrinker
        .flat()
        .select(|scalar| scalar.is_content() && scalar.value != 0)
    {
        let scalar = &shrinker.scalars()[index];
        groups
            .entry((
                scalar.variable.kind,
                scalar.value.unsigned_abs(),
                scalar.value,
            ))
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
    let is_open = |scalar: &Scalar| {
        scalar.is_content() || (scalar.variable.kind == SlotKind::Size && scalar.spare() == 0)
    };
    let scalars = shrinker
        .flat()
        .select(|scalar| is_open(scalar) && scalar.can_fall());
    scalars
        .into_iter()
        .try_for_each(|index| lower(shrinker, &[index]))
}

/// Lowers scalars that hold one value. Amounts here are distances from the simplest value.
fn lower(shrinker: &mut Shrinker<'_>, group: &[usize]) -> Step<()> {
    let set = |shrinker: &mut Shrinker<'_>, value: i128| {
        let changes: Vec<_> = group.iter().map(|&index| (index, value)).collect();
        shrinker.change(&changes)
    };
    let leader = |shrinker: &Shrinker<'_>| shrinker.scalars().get(group[0]).copied();
    if let Some(scalar) = leader(shrinker)
        && scalar.value < 0
        && scalar.high > 0
    {
        set(shrinker, scalar.value.saturating_neg())?;
    }
    let mut is_first_turn = true;
    while let Some(scalar) = leader(shrinker).filter(Scalar::can_fall) {
        // A decimal moves by its last place, so that it stays as round as it is.
        let (origin, step) = (scalar.simplest(), scalar.step().unsigned_abs());
        let distance = scalar.value.abs_diff(origin).div_ceil(step);
        let at = |distance: u128| {
            let distance = distance.saturating_mul(step);
            if scalar.value > origin {
                origin.saturating_add_unsigned(distance)
            } else {
                origin.saturating_sub_unsigned(distance)
            }
        };
        let is_new = shrinker
            .settled
            .insert((scalar.variable, scalar.value, group.len()));
        let has_effort = shrinker.guesses_left() > 0;
        let guesses = match distance {
            _ if !std::mem::take(&mut is_first_turn) => Vec::new(),
            _ if !is_new => vec![0],
            _ if !has_effort => GUESSES[..FIRST_GUESSES].to_vec(),
            ..NEAR => (0..distance).collect(),
            _ => GUESSES.to_vec(),
        };
        let mut probes = vec![distance - 1];
        if is_new {
            probes.extend([distance.saturating_sub(2), distance / 2]);
        }
        if is_new && has_effort {
            let later_digits = distance % 10u128.pow(distance.ilog10());
            probes.extend([distance / 10, distance % RESIDUES, later_digits]);
        }
        for guess in guesses.into_iter().filter(|&guess| guess < distance) {
            if set(shrinker, at(guess))? {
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
        if leader(shrinker).is_some_and(|now| now.value == scalar.value) {
            break;
        }
    }
    Ok(())
}
