//! Bounds that are kept with no evidence, because an example or two cannot give any.
//!
//! Small numbers that stay within an earlier one are often indexes, and a pair that is always in
//! order is often a range. What must hold: these guesses only narrow a format, so a wrong one may
//! hide a bug but accuses no right program.

use super::Guess;
use super::ranges::seen;
use super::relations::{Side, apply, trials};
use super::values::Values;
use crate::expr::Expr;
use crate::model::{FieldId, Kind, Rounds, Shape};

/// With more examples than this, a relation needs evidence.
pub(super) const MAX_TESTS: usize = 3;
/// A bound is taken for one only if the values reach at least this fraction of it.
const NEAR: i128 = 3;
/// The fewest pairs whose order counts.
const LEAST_PAIRS: usize = 3;

/// `ends` are those of a graph's edges, which need no bounds.
pub(super) fn guess(shape: &Shape, values: &Values, ends: &[FieldId], guesses: &mut Vec<Guess>) {
    let is_plain = |id: FieldId| {
        let field = &shape[id];
        field.kind == Some(Kind::Integer)
            && field.or_words.is_empty()
            && field.also.is_empty()
            && field.low != field.high
            && !ends.contains(&id)
            && !values.counts.contains(&id)
    };
    for id in values
        .seen()
        .filter(|&id| values.tests <= MAX_TESTS && is_plain(id))
    {
        let start = range_start(shape, values, id).filter(|it| is_plain(it.0));
        let lows = start.into_iter().map(|it| (Side::Low, it));
        let highs = sizes(shape, values, id)
            .into_iter()
            .map(|it| (Side::High, it));
        for (side, (source, offset)) in highs.chain(lows) {
            guesses.push(Box::new(move |shape| {
                let known = match side {
                    Side::Low => &shape[id].low,
                    Side::High => &shape[id].high,
                };
                if known.iter().all(|it| !it.fields().contains(&source)) {
                    apply(shape, id, side, &[Expr::Field(source).plus(offset)], true);
                }
            }));
        }
    }
}

/// The earlier values that a field may be an index into, each with what is added to it.
fn sizes(shape: &Shape, values: &Values, id: FieldId) -> Vec<(FieldId, i128)> {
    let (site, own) = (&values.sites[id], seen(values, &[id]));
    // The range of a pair that the statement never names may have been meant for another value.
    let is_unnamed_pair = site.is_row && site.line.len() > 1 && shape[id].name.is_none();
    if own.least() < 0 || (site.has_high && !is_unnamed_pair) {
        return Vec::new();
    }
    let is_size = |&source: &FieldId| {
        let is_outside = shape[id].count.is_some() || values.sites[source].depth < site.depth;
        is_outside || (values.counts.contains(&source) && !site.line.contains(&source))
    };
    let bound = |source: FieldId| {
        let trials = trials(
            shape,
            values,
            id,
            &Expr::Field(source),
            Side::High,
            usize::MAX,
        )?;
        let gap = trials.iter().map(|it| it.1 - it.0).min()?;
        let is_near = trials.iter().any(|it| it.0 >= it.1 / NEAR);
        (gap >= 0 && is_near).then_some((source, -i128::from(own.least() == 0 && gap > 0)))
    };
    let earlier = values.earlier_integers(shape, id).into_iter();
    let mut found: Vec<_> = earlier.filter(is_size).filter_map(bound).collect();
    // Edges and queries are seldom bounded by their own number.
    if let Some(Rounds::Count(count)) = &site.rounds
        && found.iter().any(|it| !count.fields().contains(&it.0))
    {
        found.retain(|it| !count.fields().contains(&it.0));
    }
    found.truncate(2);
    found
}

/// The value before it in its row, if that is never the greater, and 1 if it is always the less.
fn range_start(shape: &Shape, values: &Values, id: FieldId) -> Option<(FieldId, i128)> {
    let (site, own) = (&values.sites[id], seen(values, &[id]));
    let start = site.line.windows(2).find(|it| it[1] == id)?[0];
    let is_open = !site.has_low || shape[id].name.is_none();
    let are_single = shape[id].count.is_none() && shape[start].count.is_none();
    let overlaps = own.least() <= seen(values, &[start]).greatest();
    (is_open && are_single && site.is_row && overlaps && own.total >= LEAST_PAIRS).then_some(())?;
    let trials = trials(
        shape,
        values,
        id,
        &Expr::Field(start),
        Side::Low,
        usize::MAX,
    )?;
    let gap = trials.iter().map(|it| it.1 - it.0).min()?;
    (gap >= 0).then_some((start, gap.min(1)))
}
