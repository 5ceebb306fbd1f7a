//! The constant range of each field, and of each repeat that has no count.

use super::seen::{FEW_TESTS, Seen};
use super::values::{Values, is_string};
use crate::expr::{Expr, decimal, spell};
use crate::model::{Field, FieldId, Kind, Node, Rounds, Shape};

/// The most integers that are listed one by one.
const MAX_LISTED: usize = 8;

pub(super) fn settle(shape: &mut Shape, values: &Values) {
    let seen: Vec<_> = (0..shape.fields.len())
        .map(|id| seen(values, &[id]))
        .collect();
    for id in 0..shape.fields.len() {
        if shape[id].count == Some(Expr::Rest) {
            let lengths = lengths(values, id);
            let (least, greatest) = (spell(lengths.least()), spell(lengths.greatest()));
            shape[id]
                .notes
                .push(format!("{least} to {greatest} values on a line"));
            shape[id].lengths = lengths.bounds(true);
        }
        let is_ranged = is_string(shape, id)
            || matches!(shape[id].kind, Some(Kind::Integer | Kind::Real { .. }));
        if !is_ranged || (shape[id].low.is_some() && shape[id].high.is_some()) {
            continue;
        }
        let is_size = is_string(shape, id) || values.counts.contains(&id);
        let is_open =
            shape[id].low.is_none() && shape[id].high.is_none() && shape[id].or_words.is_empty();
        let mut own = seen[id].clone();
        if is_open && !is_size && shape[id].kind == Some(Kind::Integer) && shape[id].padded == 0 {
            if let Some(list) = listed(&own) {
                shape[id].kind = Some(Kind::Integers(list));
                shape[id].notes.push("the only values seen".to_owned());
                continue;
            }
            if own.least() == -1
                && own.tests_with(-1) >= 2
                && own.tests_with(0) == 0
                && own.greatest() > 1
            {
                own.values.remove(&-1);
                shape[id].also = vec![-1];
            }
        }
        let mut bounds = own.bounds(is_size);
        let peers = peers(shape, values, &seen, id);
        if peers.len() > 1 {
            let shared = self::seen(values, &peers).bounds(false);
            // Of two values, one may well be a divisor or a length where the other is not.
            let may_go_down = peers.len() > 2 || shared.0 > 0;
            bounds = (if may_go_down { shared.0 } else { bounds.0 }, shared.1);
        }
        fill(&mut shape[id], &own, bounds);
    }
    count_rounds(&mut shape.root, values);
}

pub(super) fn seen(values: &Values, fields: &[FieldId]) -> Seen {
    let mut seen = Seen::default();
    let mut tests = 0;
    for &id in fields {
        seen.tests = 0;
        values
            .by_example(id)
            .into_iter()
            .for_each(|span| seen.add(&values.measures[id][span]));
        tests = tests.max(seen.tests);
    }
    Seen { tests, ..seen }
}

fn fill(field: &mut Field, seen: &Seen, (mut low, mut high): (i128, i128)) {
    let places = match field.kind {
        Some(Kind::Real { places }) => places.unwrap_or(0),
        _ => 0,
    };
    let is_length = !matches!(field.kind, Some(Kind::Integer | Kind::Real { .. }));
    let show = |units| decimal(units, places).text(&|_| String::new());
    let what = if is_length { "lengths " } else { "" };
    field.notes.push(match (seen.least(), seen.greatest()) {
        _ if seen.total == 0 => "in no example, so this range is made up".to_owned(),
        (least, greatest) if least == greatest && is_length => {
            format!("seen only with length {least}")
        }
        (least, greatest) if least == greatest => format!("seen only as {}", show(least)),
        (least, greatest) => format!("seen {what}from {} to {}", show(least), show(greatest)),
    });
    if seen.total == 0 {
        (low, high) = (
            10i128.pow(places),
            10i128.pow(places + if is_length { 1 } else { 2 }),
        );
    }
    // Two padded digits are nearly always part of a time or a date, whose bounds are not round.
    if field.padded == 2 && seen.total > 0 {
        let mut usual = [12, 23, 31, 59, 99].into_iter();
        high = usual
            .find(|&it| it >= seen.greatest())
            .unwrap_or(high)
            .min(high.max(seen.greatest()));
    }
    let constant =
        |bound: &Option<Expr>| bound.as_ref()?.constant()?.checked_mul(10i128.pow(places));
    high = high.max(constant(&field.low).unwrap_or(high));
    low = low.min(constant(&field.high).unwrap_or(low));
    field.low.get_or_insert(decimal(low, places));
    field.high.get_or_insert(decimal(high, places));
}

/// The few values that were seen again and again, if there are gaps between them.
fn listed(seen: &Seen) -> Option<Vec<i128>> {
    let kinds = seen.values.len();
    let sightings: usize = seen.values.values().sum();
    let has_gaps = seen.greatest() - seen.least() >= kinds as i128;
    let is_repeated = seen.values.values().all(|&tests| tests >= 2)
        && (sightings >= 4 * kinds || seen.total >= 10 * kinds);
    let is_signs = seen.values.keys().eq(&[-1, 1]) && seen.total >= 5;
    // A few tiny values and one far greater are how any wide range is tested.
    let mut from_top = seen.values.keys().rev();
    let is_tiny_or_top = kinds > 2
        && from_top
            .nth(1)
            .is_some_and(|&next| next <= 10 && seen.greatest() >= 3 * next);
    let is_list = !is_tiny_or_top
        && !seen.is_partial
        && kinds <= MAX_LISTED
        && has_gaps
        && (is_repeated || is_signs);
    is_list.then(|| seen.values.keys().copied().collect())
}

/// The fields that share one range with this one, because each alone was seen too rarely: those on
/// its line, or in an input with no counts, whose values overlap with its own; or all of its kind among untagged alternatives.
fn peers(shape: &Shape, values: &Values, seen: &[Seen], id: FieldId) -> Vec<FieldId> {
    let site = &values.sites[id];
    let is_like = |&other: &FieldId| {
        let (a, b) = (&shape[id], &shape[other]);
        // A value that is always the same, or is one of a few tags, has a range of its own.
        let is_fixed = seen[other].total >= 2 * seen[other].values.len()
            && (seen[other].values.len() == 1 || seen[other].greatest() <= 2);
        a.kind == b.kind
            && !is_fixed
            && !is_string(shape, id)
            && !values.counts.contains(&other)
            && b.count.is_none()
            && (1..2 * FEW_TESTS).contains(&seen[other].total)
    };
    if !is_like(&id) || values.tests >= FEW_TESTS {
        return Vec::new();
    }
    if !site.kin.is_empty() {
        return site.kin.iter().copied().filter(is_like).collect();
    }
    let overlaps = |a: FieldId, b: FieldId| {
        seen[a].least() <= seen[b].greatest() && seen[b].least() <= seen[a].greatest()
    };
    let is_flat = values.placed().all(|it| values.sites[it].depth == 0) && values.counts.is_empty();
    let neighbours = if is_flat {
        values.placed().collect()
    } else {
        site.line.clone()
    };
    neighbours
        .into_iter()
        .filter(is_like)
        .filter(|&other| overlaps(id, other))
        .collect()
}

fn lengths(values: &Values, id: FieldId) -> Seen {
    let column = &values.columns[id];
    let whole = (0..column.occurrences.len()).filter(|&at| column.occurrences[at].is_whole);
    Seen::of(whole.map(|at| column.span(at).len() as i128))
}

fn count_rounds(nodes: &mut [Node], values: &Values) {
    for node in nodes {
        let first = node.fields().first().copied();
        match node {
            Node::Repeat(repeat) => {
                if let Rounds::Until { low, high, .. } = &mut repeat.rounds
                    && (low.is_none() || high.is_none())
                {
                    let own = values.rounds.iter().filter(|it| it.0 == first);
                    let seen = Seen::of(own.map(|it| it.1 as i128));
                    let (least, greatest) = (spell(seen.least()), spell(seen.greatest()));
                    repeat.notes.push(match seen.values.len() {
                        0 => "rounds not seen".to_owned(),
                        1 => format!("seen with {least} round(s)"),
                        _ => format!("seen with {least} to {greatest} rounds"),
                    });
                    let bounds = if seen.total == 0 {
                        (1, 10)
                    } else {
                        seen.bounds(false)
                    };
                    low.get_or_insert(Expr::Number(bounds.0));
                    high.get_or_insert(Expr::Number(bounds.1));
                }
                count_rounds(&mut repeat.body, values);
            }
            Node::OneOf(branches) => branches.iter_mut().for_each(|it| count_rounds(it, values)),
            Node::Line(_) | Node::Require(_) => {}
        }
    }
}
