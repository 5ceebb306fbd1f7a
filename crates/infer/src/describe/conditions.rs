//! Conditions on single numbers and on the numbers of one line: even, not zero, prime, unequal.

use std::collections::{BTreeMap, BTreeSet};

use super::ranges::seen;
use super::relations::surprise;
use super::seen::{Seen, digits_that_count, is_power_of_ten};
use super::values::{Values, is_integer};
use super::{Guess, require_each};
use crate::expr::{Expr, decimal};
use crate::model::{FieldId, Kind, Shape};

/// The evidence that a common remainder needs, and that being prime does.
const REMAINDER: f64 = 8.0;
const PRIME: f64 = 12.0;
/// The evidence that a bound on the sum of two values needs.
const CAPPED_SUM: f64 = 6.0;
/// The times that chance would have given what was never seen.
const MISSED: f64 = 4.0;
/// The rows of one example that are weighed. All of them are checked.
const ROWS: usize = 200;

pub(super) fn guess(
    shape: &Shape,
    values: &Values,
    ends: &[FieldId],
    ordered: &[[FieldId; 2]],
    guesses: &mut Vec<Guess>,
) {
    let mut add = |text: String, fields: Vec<FieldId>, note: &'static str| {
        guesses.push(Box::new(move |shape| {
            if !fields
                .iter()
                .any(|&id| matches!(shape[id].kind, Some(Kind::Permutation { .. })))
            {
                require_each(shape, &text, &fields, note);
            }
        }));
    };
    for id in values.seen().filter(|id| !ends.contains(id)) {
        let (site, measures) = (&values.sites[id], &values.measures[id]);
        if shape[id].kind == Some(Kind::Digits)
            && let Some(zeros) = power_above(&values.columns[id].words)
        {
            add(
                format!("{{0}} <= 10^{zeros}"),
                vec![id],
                "the longest was this power of ten",
            );
        }
        let before = site
            .earlier
            .last()
            .copied()
            .filter(|it| site.line.contains(it) && shape[id].count.is_none());
        let before = before.filter(|&it| {
            shape[it].kind == shape[id].kind && shape[it].or_words.is_empty() && !ends.contains(&it)
        });
        if let Some(left) = before {
            if let Some(most) = capped_sum(shape, values, [left, id]) {
                add(
                    format!("{{0}} + {{1}} <= {most}"),
                    vec![left, id],
                    "often reached, and never passed",
                );
            }
            if are_missing_together(shape, values, [left, id]) {
                add(
                    "{0} >= 0 and {1} >= 0 or {0} == -1 and {1} == -1".to_owned(),
                    vec![left, id],
                    "-1 is in both or in neither",
                );
            }
        }
        if shape[id].kind != Some(Kind::Integer) || !shape[id].or_words.is_empty() {
            continue;
        }
        let own = seen(values, &[id]);
        let is_prime = primality(measures, &own) >= PRIME * site.doubt();
        if is_prime {
            add("prime({0})".to_owned(), vec![id], "always prime");
        } else if let Some((divisor, rest)) = remainder(measures, &own, site.doubt()) {
            add(
                format!("{{0}} % {divisor} == {rest}"),
                vec![id],
                "holds in every example",
            );
        } else if shape[id].also.is_empty()
            && skips_zero(values, id) >= 0.75 * MISSED * site.doubt()
        {
            add(
                "{0} != 0".to_owned(),
                vec![id],
                "never zero, though on both sides of it",
            );
        }
        if shape[id].count.is_some() {
            continue;
        }
        let mut left: Vec<_> = site.earlier.iter().rev().take(6).copied().collect();
        left.retain(|&it| {
            is_integer(shape, it)
                && !ends.contains(&it)
                && (site.line.contains(&it) || values.sites[it].depth == site.depth)
        });
        let is_ordered = |other| ordered.contains(&[other, id]) || ordered.contains(&[id, other]);
        let unequal = left.iter().filter(|&&it| {
            !is_ordered(it) && missed_ties(values, &[[it, id]]) >= MISSED * site.doubt()
        });
        let unequal: Vec<_> = unequal.take(3).collect();
        for &&other in &unequal {
            add("{0} != {1}".to_owned(), vec![other, id], "never equal");
        }
        if let [x2, y1, x1, ..] = left[..]
            && unequal.is_empty()
            && site.line.len() <= 4
            && site.line.last() == Some(&id)
            && are_points(values, [x1, y1, x2, id])
            && missed_ties(values, &[[x1, x2], [y1, id]]) >= MISSED / 3.0 * site.doubt()
        {
            add(
                "{0} != {2} or {1} != {3}".to_owned(),
                vec![x1, y1, x2, id],
                "never the same point",
            );
        }
    }
}

/// Whether four values are alike enough to be two points.
fn are_points(values: &Values, fields: [FieldId; 4]) -> bool {
    let sizes = fields.map(|id| {
        values.measures[id]
            .iter()
            .map(|it| it.abs())
            .max()
            .unwrap_or(0)
    });
    sizes
        .iter()
        .all(|size| sizes.iter().all(|other| other / 2 <= *size))
}

/// The values of two fields that stand side by side.
fn side_by_side(values: &Values, [left, right]: [FieldId; 2]) -> Vec<(i128, i128)> {
    let expr = Expr::Field(left);
    let mut join = values.join(right, &expr);
    let pairs = values.measures[right].iter().enumerate();
    pairs
        .filter_map(|(at, &value)| Some((join.at(at, 0)?, value)))
        .collect()
}

/// The round number that the sum of two values never passes, though each comes near it alone.
fn capped_sum(shape: &Shape, values: &Values, fields: [FieldId; 2]) -> Option<String> {
    let places = match shape[fields[1]].kind {
        Some(Kind::Real { places }) => places?,
        Some(Kind::Integer) => 0,
        _ => return None,
    };
    let pairs = side_by_side(values, fields);
    let most = pairs
        .iter()
        .map(|it| it.0 + it.1)
        .max()
        .filter(|&it| it >= 10 && digits_that_count(it) == 1)?;
    let reaching: BTreeSet<_> = pairs
        .iter()
        .filter(|it| it.0 + it.1 == most)
        .take(ROWS)
        .collect();
    let trials: Vec<_> = pairs
        .iter()
        .step_by(pairs.len() / ROWS + 1)
        .map(|it| (it.0, most - it.1))
        .collect();
    let is_capped =
        reaching.len() >= 2 && surprise(&trials) >= CAPPED_SUM * values.sites[fields[1]].doubt();
    is_capped.then(|| decimal(most, places).text(&|_| String::new()))
}

/// Whether -1 stands for a pair that is not given, and never for half of one.
fn are_missing_together(shape: &Shape, values: &Values, fields: [FieldId; 2]) -> bool {
    let is_marked =
        |id: &FieldId| is_integer(shape, *id) && values.measures[*id].iter().min() == Some(&-1);
    let pairs = if fields.iter().all(is_marked) {
        side_by_side(values, fields)
    } else {
        Vec::new()
    };
    let missing = pairs.iter().filter(|it| it.0 < 0).count();
    pairs.iter().all(|it| (it.0 < 0) == (it.1 < 0)) && missing.min(pairs.len() - missing) >= 4
}

/// The zeros of the power of ten that all the longest numbers are.
fn power_above(words: &[&[u8]]) -> Option<usize> {
    let longest = words.iter().map(|word| word.len()).max()?;
    let is_power = |word: &&[u8]| word[0] == b'1' && word[1..].iter().all(|&digit| digit == b'0');
    words
        .iter()
        .filter(|word| word.len() == longest)
        .all(is_power)
        .then(|| longest - 1)
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// A divisor that leaves the same remainder of every value, and that remainder.
fn remainder(measures: &[i128], seen: &Seen, doubt: f64) -> Option<(i128, i128)> {
    let mut divisor = 0;
    for value in measures {
        divisor = gcd(divisor, value - measures[0]);
        if divisor == 1 {
            return None;
        }
    }
    let rest = measures[0].checked_rem_euclid(divisor)?;
    // Authors like round numbers, so those say little.
    let weight = |&value: &i128| match value {
        _ if is_power_of_ten(value.abs()) => 0.0,
        _ if value % 10 == 0 => 0.3,
        _ => 1.0,
    };
    let evidence =
        (seen.values.keys().map(weight).sum::<f64>() - 1.0) * (divisor.min(8) as f64).log2();
    (evidence >= REMAINDER * doubt && (rest == 0 || divisor <= 4)).then_some((divisor, rest))
}

/// The evidence that all the values are prime. They are only tried by small divisors, and the
/// format itself has the last word.
fn primality(measures: &[i128], seen: &Seen) -> f64 {
    let may_be_prime =
        |&n: &i128| n >= 2 && (2..100).take_while(|it| it * it <= n).all(|it| n % it != 0);
    if !measures.iter().all(may_be_prime) {
        return 0.0;
    }
    seen.values
        .keys()
        .map(|&value| (value as f64).ln().log2().max(0.0))
        .sum()
}

/// How often zero would have been seen among values that lie on both sides of it.
fn skips_zero(values: &Values, id: FieldId) -> f64 {
    let measures = &values.measures[id];
    if measures.contains(&0)
        || measures.iter().all(|&it| it > 0)
        || measures.iter().all(|&it| it < 0)
    {
        return 0.0;
    }
    let near = |span: std::ops::Range<usize>| {
        measures[span]
            .iter()
            .filter(|it| it.abs() <= 3)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let tests = values.by_example(id);
    0.1 * tests.len().min(30) as f64 + tests.into_iter().map(near).sum::<usize>() as f64 / 4.0
}

/// How often each value, or pair of values, stood on the left and on the right.
type Tally = BTreeMap<[Option<i128>; 2], [f64; 2]>;

/// How often every pair of fields would have been equal at once by chance; never, if they once were.
/// The last field of the last pair is the latest.
fn missed_ties(values: &Values, pairs: &[[FieldId; 2]]) -> f64 {
    let exprs: Vec<_> = pairs
        .as_flattened()
        .iter()
        .map(|&it| Expr::Field(it))
        .collect();
    let id = pairs[pairs.len() - 1][1];
    let mut joins: Vec<_> = exprs.iter().map(|expr| values.join(id, expr)).collect();
    let occurrences = &values.columns[id].occurrences;
    // Values that stand once in a test are compared across the tests.
    let is_single = occurrences.len() < 2 * values.tests;
    let mut tallies: BTreeMap<u32, (usize, Tally)> = BTreeMap::new();
    for (at, occurrence) in occurrences.iter().enumerate() {
        let mut sides = [[None; 2]; 2];
        joins
            .iter_mut()
            .enumerate()
            .for_each(|(place, join)| sides[place % 2][place / 2] = join.at(at, 0));
        if sides[0] == sides[1] {
            return 0.0;
        }
        let (rows, tally) = tallies
            .entry(if is_single { 0 } else { occurrence.example })
            .or_default();
        if *rows < ROWS {
            *rows += 1;
            (0..2).for_each(|side| tally.entry(sides[side]).or_default()[side] += 1.0);
        }
    }
    let ties = tallies
        .values()
        .map(|(rows, tally)| tally.values().map(|it| it[0] * it[1]).sum::<f64>() / *rows as f64);
    let ties: f64 = ties.sum();
    // Where ties are at all likely, authors aim at them.
    ties + if ties >= 0.5 || pairs.len() > 1 {
        0.07 * values.tests.min(40) as f64
    } else {
        0.0
    }
}
