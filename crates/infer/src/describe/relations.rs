//! Bounds that depend on earlier values: `k <= n`, `l <= r`, an index within `n`, `m >= n-1`.
//!
//! A *trial* is one value of the bound, with the most extreme value that it had to hold. The
//! evidence for a relation is how unlikely it is that every trial would hold if the bounds were
//! dealt out at random, and more for each different bound that was met exactly.

use std::collections::BTreeSet;

use super::Guess;
use super::ranges::seen;
use super::seen::Seen;
use super::values::{Group, Values, is_integer, is_string};
use crate::expr::{Expr, Op};
use crate::model::{FieldId, Kind, Rounds, Shape};

/// The evidence that a bound needs: an earlier value, and a formula.
const PLAIN: f64 = 3.5;
const FORMULA: f64 = 9.0;
/// What more it needs if the values mostly stay far from it, so that only tiny tests bear on it.
const REMOTE: f64 = 5.0;
/// The trials of one example that are weighed. All of them are checked.
const TRIALS: usize = 24;
/// A bound is first tried on this many lines of each example, and on the rest only if it may be kept.
const FIRST_LINES: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Low,
    High,
}

struct Candidate {
    expr: Expr,
    is_formula: bool,
}

struct Relation {
    bound: Expr,
    /// Beyond what was needed.
    evidence: f64,
    /// Whether the constant bound says something more.
    keeps_constant: bool,
    is_formula: bool,
}

/// Returns the pairs of fields on one line that were found to be in order, the lesser first.
pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) -> Vec<[FieldId; 2]> {
    let mut ordered = Vec::new();
    for id in values.seen() {
        let (field, site) = (&shape[id], &values.sites[id]);
        let is_plain = field.kind == Some(Kind::Integer) && field.or_words.is_empty();
        if !(is_plain || is_string(shape, id)) || field.low == field.high {
            continue;
        }
        let own = seen(values, &[id]);
        for (side, is_given) in [(Side::High, site.has_high), (Side::Low, site.has_low)] {
            if is_given || (side == Side::Low && !field.also.is_empty()) {
                continue;
            }
            let candidates = candidates(shape, values, id, side);
            let found = candidates.iter().filter_map(|it| {
                let within = |lines| relation(shape, values, id, &own, it, side, lines);
                within(FIRST_LINES).and_then(|_| within(usize::MAX))
            });
            let mut found: Vec<_> = found.collect();
            found.sort_by(|a, b| {
                a.is_formula
                    .cmp(&b.is_formula)
                    .then(b.evidence.total_cmp(&a.evidence))
            });
            let Some(best) = found.first() else { continue };
            // A second bound is worth having if values meet it where it is the nearer.
            let is_nearer = |it: &&Relation| {
                it.evidence >= 3.0
                    && met_nearer(values, id, &it.bound, &best.bound, side) >= Some(2)
            };
            let mut chosen: Vec<_> = found.iter().skip(1).find(is_nearer).into_iter().collect();
            if chosen
                .first()
                .is_none_or(|it| met_nearer(values, id, &best.bound, &it.bound, side).is_some())
            {
                chosen.insert(0, best);
            }
            for source in chosen
                .iter()
                .filter_map(|it| only_field(&it.bound))
                .filter(|it| site.line.contains(it))
            {
                ordered.push(if side == Side::Low {
                    [source, id]
                } else {
                    [id, source]
                });
            }
            let keeps_constant = chosen.iter().all(|it| it.keeps_constant);
            let bounds: Vec<_> = chosen.iter().map(|it| it.bound.clone()).collect();
            guesses.push(Box::new(move |shape| {
                apply(shape, id, side, &bounds, keeps_constant)
            }));
        }
    }
    ordered
}

fn only_field(expr: &Expr) -> Option<FieldId> {
    match expr {
        Expr::Field(id) => Some(*id),
        Expr::Binary(Op::Add | Op::Sub, left, right) if right.constant().is_some() => {
            only_field(left)
        }
        _ => None,
    }
}

pub(super) fn apply(
    shape: &mut Shape,
    id: FieldId,
    side: Side,
    bounds: &[Expr],
    keeps_constant: bool,
) {
    let by_position = |expr: &Expr| match only_field(expr).filter(|&it| shape[it].count.is_some()) {
        Some(array) => {
            let element = Expr::Written(
                "{0}[{1}-1]".to_owned(),
                vec![Expr::Field(array), Expr::Position],
            );
            element.plus(expr.value(&mut |_| Some(0)).unwrap_or(0))
        }
        None => expr.clone(),
    };
    let bounds: Vec<_> = bounds.iter().map(by_position).collect();
    let names = |leaf: &Expr| match leaf {
        Expr::Field(id) => shape[*id].name.clone().unwrap_or_default(),
        Expr::Round => "i".to_owned(),
        _ => "j".to_owned(),
    };
    let spelt: Vec<_> = bounds.iter().map(|it| it.text(&names)).collect();
    let field = &mut shape[id];
    let (slot, op, word) = match side {
        Side::Low => (&mut field.low, Op::Max, "below"),
        Side::High => (&mut field.high, Op::Min, "above"),
    };
    let constant = slot.take().filter(|_| keeps_constant);
    *slot = bounds
        .into_iter()
        .chain(constant)
        .reduce(|a, b| Expr::binary(op, a, b));
    field
        .notes
        .push(format!("never {word} {}", spelt.join(" or ")));
}

fn candidates(shape: &Shape, values: &Values, id: FieldId, side: Side) -> Vec<Candidate> {
    let site = &values.sites[id];
    let mut numbers = values.earlier_integers(shape, id);
    numbers.retain(|&it| shape[it].also.is_empty());
    let strings = site
        .earlier
        .iter()
        .rev()
        .take(3)
        .filter(|&&it| is_string(shape, it));
    let mut plain: Vec<_> = strings.map(|&it| Expr::Len(it)).collect();
    plain.extend(numbers.iter().map(|&it| Expr::Field(it)));
    let is_twin = |&&it: &&FieldId| {
        is_integer(shape, it)
            && is_integer(shape, id)
            && shape[it].count == shape[id].count
            && shape[id].count != Some(Expr::Rest)
    };
    plain.extend(
        site.earlier_arrays
            .iter()
            .rev()
            .take(2)
            .filter(is_twin)
            .map(|&it| Expr::Field(it)),
    );
    let mut formulas = Vec::new();
    let is_counted = matches!(site.rounds, Some(Rounds::Count(_)));
    // Values that rise are above their positions by themselves.
    let rises = |group: &Group| values.measures[id][group.span.clone()].is_sorted_by(|a, b| a < b);
    if side == Side::High
        || !values
            .groups(shape, id)
            .is_some_and(|it| it.iter().all(rises))
    {
        formulas.extend(is_counted.then_some(Expr::Round));
        let is_array = shape[id].count.as_ref().is_some_and(|it| *it != Expr::Rest);
        formulas.extend(is_array.then_some(Expr::Position));
    }
    let numbers = &numbers[numbers.len().saturating_sub(5)..];
    let (two, zero) = (Expr::Number(2), Expr::Number(0));
    let with = |op, left: &Expr, right: &Expr| Expr::binary(op, left.clone(), right.clone());
    for (at, &number) in numbers.iter().enumerate() {
        let n = Expr::Field(number);
        formulas.push(with(Op::Mul, &two, &n));
        if side == Side::High {
            let pairs = |offset| with(Op::Div, &with(Op::Mul, &n, &n.clone().plus(offset)), &two);
            formulas.extend([
                pairs(-1),
                pairs(1),
                with(Op::Mul, &n, &n),
                with(Op::Div, &n, &two),
                with(Op::Pow, &two, &n),
            ]);
        } else {
            formulas.push(with(Op::Sub, &zero, &n));
        }
        for m in numbers[..at].iter().map(|&it| Expr::Field(it)) {
            formulas.extend([
                with(Op::Mul, &m, &n),
                with(Op::Add, &m, &n),
                with(Op::Sub, &m, &n),
            ]);
        }
        let is_outside = values.sites[number].depth < site.depth;
        if is_counted && side == Side::High && is_outside && values.tests > super::few::MAX_TESTS {
            formulas.extend([
                with(Op::Sub, &n, &Expr::Round),
                with(Op::Add, &n, &Expr::Round),
            ]);
        }
    }
    formulas.retain(|_| !is_string(shape, id));
    let tagged = |is_formula| move |expr| Candidate { expr, is_formula };
    plain
        .into_iter()
        .map(tagged(false))
        .chain(formulas.into_iter().map(tagged(true)))
        .collect()
}

/// The trials of a bound, turned so that it is an upper one: (value, bound). None if some value
/// passes it by more than one. The last are those that came nearest.
pub(super) fn trials(
    shape: &Shape,
    values: &Values,
    id: FieldId,
    expr: &Expr,
    side: Side,
    lines: usize,
) -> Option<Vec<(i128, i128)>> {
    let (column, measures) = (&values.columns[id], &values.measures[id]);
    let sign = if side == Side::High { 1 } else { -1 };
    let is_positional = expr.any(&mut |it| {
        matches!(it, Expr::Position) || matches!(it, Expr::Field(id) if shape[*id].count.is_some())
    });
    let mut join = values.join(id, expr);
    let (mut trials, mut nearest): (Vec<(i128, i128)>, _) = (Vec::new(), None::<(i128, i128)>);
    let (mut example, mut room) = (u32::MAX, 0);
    let mut start = 0;
    let examples = std::iter::from_fn(|| {
        let rest = &column.occurrences[start..];
        let first = rest.first()?;
        let count = rest.partition_point(|it| it.example == first.example);
        start += count;
        Some((start - count..start).take(lines))
    });
    for at in examples.flatten() {
        let occurrence = &column.occurrences[at];
        if !occurrence.is_whole && is_string(shape, id) {
            continue;
        }
        if occurrence.example != example {
            (example, room) = (occurrence.example, TRIALS);
        }
        let mut bound = 0;
        for (position, value) in measures[column.span(at)].iter().enumerate() {
            if position == 0 || is_positional {
                // A formula that overflows is far above anything.
                let beyond = (side == Side::High && matches!(expr, Expr::Binary(Op::Pow, ..)))
                    .then_some(i128::MAX / 4);
                bound = sign
                    * join
                        .at(at, position)
                        .or(beyond)?
                        .clamp(-i128::MAX / 4, i128::MAX / 4);
            }
            let value = sign * value;
            if value > bound + 1 {
                return None;
            }
            match trials.last_mut() {
                Some(last) if last.1 == bound && room < TRIALS => last.0 = last.0.max(value),
                _ if room > 0 => {
                    room -= 1;
                    trials.push((value, bound));
                }
                _ if nearest.is_none_or(|it| bound - value < it.1 - it.0) => {
                    nearest = Some((value, bound))
                }
                _ => {}
            }
        }
    }
    trials.extend(nearest);
    Some(trials)
}

/// How unlikely it is, in bits, that every value would be within a bound dealt out at random.
pub(super) fn surprise(trials: &[(i128, i128)]) -> f64 {
    let mut values: Vec<_> = trials.iter().map(|it| it.0).collect();
    values.sort_unstable();
    let share =
        |bound| values.partition_point(|&value| value <= bound) as f64 / values.len() as f64;
    trials.iter().map(|it| -share(it.1).log2()).sum()
}

fn relation(
    shape: &Shape,
    values: &Values,
    id: FieldId,
    own: &Seen,
    candidate: &Candidate,
    side: Side,
    lines: usize,
) -> Option<Relation> {
    let Candidate { expr, is_formula } = candidate;
    let trials = trials(shape, values, id, expr, side, lines)?;
    let met = |gap: i128| trials.iter().filter(move |it| it.1 - it.0 == gap);
    let least_gap = trials.iter().map(|it| it.1 - it.0).min()?;
    let is_count = matches!(expr, Expr::Field(source) if values.counts.contains(source))
        || matches!(expr, Expr::Len(_));
    let is_many = shape[id].count.is_some() || values.sites[id].depth > 0;
    let is_index = side == Side::High && is_count && own.least() >= 0 && is_many;
    // Authors test equality where it is allowed, so its absence from many tests speaks against it.
    let aimed = 0.07 * values.tests as f64;
    let gap = match least_gap {
        -1 if met(-1).count() >= 2 => -1,
        -1 => return None,
        2 if met(2).count() >= 3 => 2,
        0 => 0,
        _ => i128::from(met(1).count() as f64 + aimed >= 2.0 || (is_index && own.least() == 0)),
    };
    let trials: Vec<_> = trials.iter().map(|it| (it.0, it.1 - gap)).collect();
    let exact: BTreeSet<_> = trials
        .iter()
        .filter(|it| it.0 == it.1 && it.1.abs() >= 3)
        .map(|it| it.1)
        .collect();
    let range = (
        trials.iter().map(|it| it.1).min()?,
        trials.iter().map(|it| it.1).max()?,
    );
    let (sign, constant) = match side {
        Side::High => (1, shape[id].high.as_ref()?.constant()?),
        Side::Low => (-1, -shape[id].low.as_ref()?.constant()?),
    };
    let extreme = trials.iter().map(|it| it.0).max()?;
    let is_reached = (side == Side::Low || extreme >= 10)
        && own.tests_with(sign * extreme) >= 2
        && trials
            .iter()
            .filter(|it| it.0 == extreme && it.1 > extreme)
            .count()
            >= 2;
    let is_remote = match side {
        Side::High => extreme < range.1 / 2,
        Side::Low => -extreme > (-range.1).saturating_mul(2) + 2,
    };
    let is_varied = range.0 < range.1;
    let mut evidence =
        surprise(&trials) + 2.0 * exact.len().min(if is_varied { 6 } else { 1 }) as f64;
    evidence += if is_index && !is_remote { 2.0 } else { 0.0 };
    evidence -= if *is_formula { FORMULA } else { PLAIN };
    evidence -= if gap < 0 { 3.0 } else { 0.0 };
    evidence -= if is_remote && exact.len() < 2 && (is_many || extreme <= 10) {
        REMOTE
    } else {
        0.0
    };
    // Larger tests tend to have larger values, so a floor that is a size comes about by itself.
    evidence -= if side == Side::Low && is_count && exact.is_empty() {
        REMOTE
    } else {
        0.0
    };
    evidence -= if is_string(shape, id) && exact.len() < 2 && !matches!(expr, Expr::Len(_)) {
        2.0 * REMOTE
    } else {
        0.0
    };
    let is_met =
        !is_formula || exact.len() + usize::from(evidence >= 4.0) >= 2 + 2 * usize::from(is_remote);
    (evidence >= 0.0 && is_met).then(|| Relation {
        bound: expr.clone().plus(-sign * gap),
        evidence,
        keeps_constant: constant < range.1 && (is_remote || is_reached || *is_formula),
        is_formula: *is_formula,
    })
}

/// How many values equal `bound` where it is nearer than `other`. None if it never is nearer.
fn met_nearer(
    values: &Values,
    id: FieldId,
    bound: &Expr,
    other: &Expr,
    side: Side,
) -> Option<usize> {
    let (mut first, mut second) = (values.join(id, bound), values.join(id, other));
    let (column, mut met) = (&values.columns[id], None);
    for at in 0..column.occurrences.len() {
        for (position, &value) in values.measures[id][column.span(at)].iter().enumerate() {
            let (first, second) = (first.at(at, position), second.at(at, position));
            if if side == Side::High {
                first < second
            } else {
                first > second
            } {
                *met.get_or_insert(0) += usize::from(first == Some(value));
            }
        }
    }
    met
}
