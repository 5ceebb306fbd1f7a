//! The range of each field, from the bounds on it and on the fields that it is compared with.

use std::collections::BTreeSet;

use super::kinds::Kinds;
use super::resolve::written;
use super::{Bound, Fact, Side};
use crate::example::integer;
use crate::expr::{Expr, Op, decimal};
use crate::model::{Kind, Node, Shape};
use crate::statement::layout::shifted;
use crate::statement::scope::Scope;

/// The least and the greatest value, where they are known.
type Extremes = [Option<i128>; 2];

fn extremes(expr: &Expr, known: &[Extremes]) -> Extremes {
    match expr {
        Expr::Number(number) => [Some(*number); 2],
        Expr::Field(id) | Expr::Len(id) => known[*id],
        Expr::Round | Expr::Position => [Some(1), None],
        Expr::Written(text, parts) if text == "{0}[{1}]" => extremes(&parts[0], known),
        Expr::Binary(op, left, right) => {
            let (left, right) = (extremes(left, known), extremes(right, known));
            let apply = |left: Option<i128>, right: Option<i128>| {
                Expr::binary(*op, Expr::Number(left?), Expr::Number(right?)).constant()
            };
            match op {
                Op::Sub => [apply(left[0], right[1]), apply(left[1], right[0])],
                Op::Min => [
                    apply(left[0], right[0]),
                    apply(left[1], right[1]).or(left[1]).or(right[1]),
                ],
                Op::Max => [
                    apply(left[0], right[0]).or(left[0]).or(right[0]),
                    apply(left[1], right[1]),
                ],
                Op::Add => [apply(left[0], right[0]), apply(left[1], right[1])],
                _ if left[0].is_none_or(|it| it < 0) || right[0].is_none_or(|it| it < 0) => {
                    [None; 2]
                }
                Op::Div => [apply(left[0], right[1]), apply(left[1], right[0])],
                Op::Mul | Op::Pow => [apply(left[0], right[0]), apply(left[1], right[1])],
            }
        }
        _ => [None; 2],
    }
}

/// A bound with its strictness worked in: by one for integers, by the last place for decimals.
fn closed(bound: &Bound, kind: &Kind) -> Expr {
    let step = if bound.side == Side::Low {
        bound.gap
    } else {
        -bound.gap
    };
    let Kind::Real {
        places: Some(places @ 1..),
    } = *kind
    else {
        return shifted(bound.expr.clone(), step);
    };
    let units = match &bound.expr {
        Expr::Written(digits, parts) if parts.is_empty() => {
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            format!("{whole}{fraction:0<0$}", places as usize)
                .parse()
                .ok()
                .filter(|_| fraction.len() <= places as usize)
        }
        expr => expr
            .constant()
            .and_then(|it| it.checked_mul(10i128.pow(places))),
    };
    match units.and_then(|it: i128| it.checked_add(step)) {
        Some(units) => decimal(units, places),
        None if step == 0 => bound.expr.clone(),
        None => written(
            if step > 0 { "{0}+{1}" } else { "{0}-{1}" },
            [bound.expr.clone(), decimal(bound.gap, places)],
        ),
    }
}

pub(super) fn ranges(shape: &mut Shape, scope: &Scope, kinds: &Kinds, facts: &[Fact]) {
    let bounds = facts.iter().filter_map(|fact| match fact {
        Fact::Bound(bound) => Some((bound, closed(bound, kinds.of(bound.field)))),
        _ => None,
    });
    let bounds: Vec<_> = bounds.collect();
    let tighter = |side: Side, left: Option<i128>, right: Option<i128>| {
        left.into_iter().chain(right).reduce(if side == Side::Low {
            i128::max
        } else {
            i128::min
        })
    };
    // What the bounds imply, through each other, for a side that has none of its own.
    let mut implied = vec![[None; 2]; shape.fields.len()];
    for (bound, expr) in (0..4).flat_map(|_| &bounds) {
        let side = bound.side as usize;
        implied[bound.field][side] = tighter(
            bound.side,
            implied[bound.field][side],
            extremes(expr, &implied)[side],
        );
    }
    let mut known = vec![[None; 2]; shape.fields.len()];
    for &id in &scope.order {
        for side in [Side::Low, Side::High] {
            let own = bounds
                .iter()
                .filter(|it| it.0.field == id && it.0.side == side && !it.0.is_later)
                .map(|it| &it.1);
            let constant = own
                .clone()
                .fold(None, |tightest, it| tighter(side, tightest, it.constant()));
            let mut parts: Vec<Expr> = Vec::new();
            own.filter(|it| it.constant().is_none())
                .for_each(|it| parts.extend((!parts.contains(it)).then(|| it.clone())));
            let reach = parts.iter().fold(None, |reach, it| {
                tighter(side, reach, extremes(it, &known)[side as usize])
            });
            let constant = constant.or(implied[id][side as usize].filter(|_| parts.is_empty()));
            parts.extend(
                constant
                    .filter(|_| reach.is_none() || tighter(side, reach, constant) != reach)
                    .map(Expr::Number),
            );
            known[id][side as usize] = tighter(side, reach, constant);
            let op = if side == Side::Low { Op::Max } else { Op::Min };
            let field = &mut shape[id];
            *(if side == Side::Low {
                &mut field.low
            } else {
                &mut field.high
            }) = parts
                .into_iter()
                .reduce(|left, right| Expr::binary(op, left, right));
        }
        let (field, words) = (&mut shape[id], &scope.columns[id].words);
        let has_length = matches!(
            field.kind,
            Some(Kind::String { .. } | Kind::Text { .. } | Kind::Digits | Kind::Brackets(_))
        );
        // An empty string is no word, and so would shift the rest of the input.
        if has_length
            && field
                .low
                .as_ref()
                .is_none_or(|it| it.constant().is_some_and(|it| it < 1))
        {
            let are_letters = !words.is_empty() && words.iter().all(|it| it.len() == 1);
            if are_letters && field.high.is_none() {
                field.high = Some(Expr::Number(1));
            }
            field.low = field.high.as_ref().map(|_| Expr::Number(1));
        }
        // A small number that opens a row, and has no stated range, is the row's kind.
        let site = &scope.sites[id];
        let digits: BTreeSet<_> = words
            .iter()
            .map(|word| integer(word).filter(|it| (0..=9).contains(it)))
            .collect();
        if let (Some(Some(low)), Some(Some(high)), None, None) =
            (digits.first(), digits.last(), &field.low, &field.high)
            && low < high
            && site.rows.is_some()
            && site.line.len() > 1
            && site.line[0] == id
            && !has_length
            && site.line[1..]
                .iter()
                .all(|&it| bounds.iter().any(|bound| bound.0.field == it))
        {
            (field.low, field.high) = (Some(Expr::Number(*low)), Some(Expr::Number(*high)));
            field.notes.push("the only values seen".to_owned());
        }
        if site.is_count
            && field
                .low
                .as_ref()
                .and_then(Expr::constant)
                .is_some_and(|it| it < 0)
        {
            field.low = Some(Expr::Number(0));
        }
        let counts_cases = site.line == [id]
            && site.rank == 0
            && matches!(&scope.layout.shape.root[..], [_, Node::Repeat(_)]);
        if site.is_count && field.low.is_none() && (field.high.is_some() || counts_cases) {
            field.low = (!words.contains(&&b"0"[..])).then_some(Expr::Number(1));
        }
    }
}
