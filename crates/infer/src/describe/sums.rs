//! Promises about the sum of an array.

use std::collections::BTreeSet;

use super::relations::surprise;
use super::seen::{Seen, digits_that_count};
use super::values::{Group, Values, is_integer};
use super::{Guess, require_whole};
use crate::expr::{Expr, spell};
use crate::model::{FieldId, Node, Shape};

/// The evidence that a promise about a sum needs.
const SUM: f64 = 8.0;

/// A sum that equals an earlier value or a constant, or that stays on one side of one.
pub(super) fn guess(
    shape: &Shape,
    values: &Values,
    id: FieldId,
    groups: &[Group],
    guesses: &mut Vec<Guess>,
) {
    let numbers = |group: &Group| &values.measures[id][group.span.clone()];
    let is_down = shape[id].count.is_none();
    if !is_down && values.sites[id].is_row && values.sites[id].line.len() == 1 {
        return;
    }
    let whole: Vec<_> = groups
        .iter()
        .filter(|it| it.is_whole && !it.span.is_empty())
        .collect();
    let sums: Vec<_> = whole
        .iter()
        .map(|it| {
            numbers(it)
                .iter()
                .fold(0i128, |sum, it| sum.saturating_add(*it))
        })
        .collect();
    let long = whole.iter().filter(|it| it.span.len() > 1).count();
    if long < 3 || sums.iter().any(|it| it.unsigned_abs() > 1 << 100) {
        return;
    }
    let mut best: Option<(f64, String, Vec<FieldId>)> = None;
    let mut offer = |evidence: f64, text: String, fields: Vec<FieldId>| {
        if evidence >= SUM * values.sites[id].doubt()
            && best.as_ref().is_none_or(|it| evidence > it.0)
        {
            best = Some((evidence, text, fields));
        }
    };
    let is_later = |&it: &FieldId| {
        it > id
            && values.sites[it].depth == 0
            && values.sites[id].depth == usize::from(is_down)
            && !values.sites[it].is_branch
            && shape[it].count.is_none()
            && is_integer(shape, it)
    };
    let earlier = values
        .earlier_integers(shape, id)
        .into_iter()
        .filter(|it| !is_down || !values.sites[id].line.contains(it));
    for other in earlier.chain(values.seen().filter(is_later).take(3)) {
        let (expr, column) = (Expr::Field(other), &values.columns[other]);
        let mut join = values.join(id, &expr);
        let bounds = whole
            .iter()
            .map(|group| match values.sites[id].earlier.contains(&other) {
                true => join.at(group.first, 0),
                false => {
                    let example = values.columns[id].occurrences[group.first].example;
                    let at = column
                        .occurrences
                        .binary_search_by_key(&example, |it| it.example)
                        .ok()?;
                    Some(values.measures[other][at])
                }
            });
        let pairs: Vec<_> = sums
            .iter()
            .zip(bounds)
            .filter_map(|(sum, bound)| Some((*sum, bound?)))
            .collect();
        let exact: BTreeSet<_> = pairs
            .iter()
            .zip(&whole)
            .filter(|(it, group)| it.0 == it.1 && group.span.len() > 1)
            .map(|it| it.0.1)
            .collect();
        let turned: Vec<_> = pairs.iter().map(|it| (-it.0, -it.1)).collect();
        let holds = |pairs: &[(i128, i128)]| pairs.iter().all(|it| it.0 <= it.1);
        // Positive values always add up to their count or more.
        let is_own_count = values.counts.contains(&other);
        let (sign, evidence) = match (holds(&pairs), holds(&turned)) {
            (true, true) => ("==", 4.0 * exact.len() as f64),
            (true, false) if !is_own_count => ("<=", surprise(&pairs)),
            (false, true)
                if !is_own_count
                    && pairs
                        .iter()
                        .zip(&whole)
                        .any(|(it, group)| it.1 > group.span.len() as i128) =>
            {
                (">=", surprise(&turned))
            }
            _ => continue,
        };
        let evidence =
            evidence / if exact.is_empty() { 3.0 } else { 1.0 } + 2.0 * exact.len() as f64;
        offer(
            evidence,
            format!("sum({{0}}) {sign} {{1}}"),
            vec![id, other],
        );
    }
    let seen = Seen::of(sums.iter().copied());
    let (most, greatest) = (
        seen.greatest(),
        values.measures[id].iter().max().copied().unwrap_or(0),
    );
    let differing: BTreeSet<_> = whole
        .iter()
        .zip(&sums)
        .filter(|it| *it.1 == most)
        .map(|it| numbers(it.0))
        .collect();
    let could_pass = differing
        .iter()
        .filter(|it| (it.len() as i128).saturating_mul(greatest) > 2 * most)
        .count();
    if seen.values.len() == 1 && differing.len() >= 3 && could_pass > 0 {
        offer(
            3.0 * differing.len() as f64,
            format!("sum({{0}}) == {}", spell(most)),
            vec![id],
        );
    } else if most >= 100 && digits_that_count(most) == 1 {
        offer(
            4.0 * could_pass as f64,
            format!("sum({{0}}) <= {}", spell(most)),
            vec![id],
        );
    }
    if let Some((_, text, fields)) = best {
        guesses.push(Box::new(move |shape| {
            let (expr, note) = (Expr::written(&text, &fields), "holds in every example");
            require_whole(shape, id, is_down, expr.clone(), note);
            // A later value is not yet known there, so the condition moves down to it.
            if let [_, later] = fields[..]
                && later > id
                && let Some((block, at)) = shape.block_around(id, usize::from(is_down))
            {
                let end = block.iter().position(|node| node.fields().contains(&later));
                let own = block
                    .iter()
                    .position(|node| *node == Node::require(expr.clone(), note));
                if let (Some(own), Some(end)) = (own, end.filter(|&end| end > at)) {
                    block[own..=end].rotate_left(1);
                }
            }
        }));
    }
}
