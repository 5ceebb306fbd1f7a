//! Bounds on the whole size of an input, where its counts could multiply to far more than was seen.

use super::seen::Seen;
use super::values::{Values, is_integer, is_string};
use super::{Guess, require, rows_around};
use crate::expr::{Expr, Op, spell};
use crate::model::{FieldId, Rounds, Shape};

/// Inputs up to this size are too small to be a burden, whatever was seen.
const HARMLESS: i128 = 10_000;

pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) {
    for id in values.seen() {
        let site = &values.sites[id];
        let Some(rounds) = site.rounds.as_ref().filter(|_| !site.has_high) else {
            continue;
        };
        let most_rounds = match rounds {
            Rounds::Count(count) => greatest(shape, count),
            Rounds::Until { high, .. } => high.as_ref().and_then(Expr::constant),
        };
        let width = shape[id].count.clone().or(shape[id]
            .high
            .clone()
            .filter(|_| is_string(shape, id) && shape[id].low == shape[id].high));
        let is_outer = |expr: &Expr| {
            expr.fields()
                .iter()
                .all(|it| values.sites[*it].depth < site.depth && is_integer(shape, *it))
        };
        match (rounds, width) {
            (Rounds::Count(rows @ Expr::Field(n)), Some(width @ Expr::Field(m)))
                if site.is_row && is_outer(&width) && *n != m =>
            {
                let cells = Expr::binary(Op::Mul, rows.clone(), width);
                product(shape, values, m.max(*n), cells, guesses);
            }
            (_, None)
                if site.depth == 1 && (values.counts.contains(&id) || is_string(shape, id)) =>
            {
                total(shape, values, id, most_rounds, guesses);
            }
            _ => {}
        }
    }
}

/// The most that a count can be, going by constant ranges.
fn greatest(shape: &Shape, expr: &Expr) -> Option<i128> {
    expr.value(&mut |leaf| match leaf {
        Expr::Field(id) | Expr::Len(id) => shape[*id].high.as_ref()?.constant(),
        _ => None,
    })
}

/// The bound, if it is well below what the ranges allow.
fn bound(seen: &Seen, least: i128, possible: Option<i128>) -> Option<i128> {
    let bound = seen.high().max(least);
    possible
        .is_none_or(|it| it > HARMLESS && it / 3 > bound)
        .then_some(bound)
}

/// `id` is the later of the two counts.
fn product(shape: &Shape, values: &Values, id: FieldId, cells: Expr, guesses: &mut Vec<Guess>) {
    let mut join = values.join(id, &cells);
    let seen = Seen::of(
        (0..values.columns[id].occurrences.len())
            .filter_map(|at| Some(join.at(at, 0)?.min(1 << 100))),
    );
    let sides = cells
        .fields()
        .into_iter()
        .filter_map(|it| greatest(shape, &Expr::Field(it)));
    if let Some(bound) = bound(
        &seen,
        sides.max().unwrap_or(0),
        greatest(shape, &cells).or(Some(0)),
    ) {
        let expr = Expr::Written(format!("{{0}} <= {}", spell(bound)), vec![cells]);
        let note = format!("at most {} in the examples", spell(seen.greatest()));
        guesses.push(Box::new(move |shape| {
            require(shape, id, 0, expr.clone(), &note)
        }));
    }
}

fn total(
    shape: &Shape,
    values: &Values,
    id: FieldId,
    rounds: Option<i128>,
    guesses: &mut Vec<Guess>,
) {
    let sum = |span| {
        values.measures[id]
            .get(span)
            .into_iter()
            .flat_map(<[i128]>::iter)
            .fold(0i128, |sum, it| sum.saturating_add(*it).min(1 << 100))
    };
    let seen = Seen::of(values.by_example(id).into_iter().map(sum));
    // Tiny examples say nothing of a total.
    let rounds = rounds.filter(|_| seen.greatest() >= 100);
    let (Some(each), Some(rounds)) = (greatest(shape, &Expr::Field(id)), rounds) else {
        return;
    };
    let Some(bound) = bound(&seen, each.max(rounds), each.checked_mul(rounds)) else {
        return;
    };
    let note = format!("at most {} in the examples", spell(seen.greatest()));
    let levels = 1 + usize::from(values.sites[id].is_branch);
    guesses.push(Box::new(move |shape| {
        let mut parts = vec![Expr::Field(id)];
        let total = match rows_around(shape, id) {
            None if is_string(shape, id) => "total(len({0}))",
            None => "total({0})",
            Some((count, _)) => {
                parts.push(count.plus(-1));
                "sum(i in 0..{1}, len({0}[i]))"
            }
        };
        require(
            shape,
            id,
            levels,
            Expr::Written(format!("{total} <= {}", spell(bound)), parts),
            &note,
        );
    }));
}
