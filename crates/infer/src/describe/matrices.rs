//! Promises about a grid of numbers as a whole.

use super::arrays::{REPEATS, are_distinct, expected_repeats};
use super::values::Values;
use super::{Guess, require_whole};
use crate::expr::{Expr, decimal};
use crate::model::{FieldId, Form, Kind, Rounds, Shape};

pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) {
    let is_numeric = |&id: &FieldId| {
        matches!(
            shape[id].kind,
            Some(Kind::Integer | Kind::Integers(_) | Kind::Real { .. })
        )
    };
    for id in values
        .seen()
        .filter(is_numeric)
        .filter(|&id| shape[id].or_words.is_empty())
    {
        matrix(shape, values, id, guesses);
    }
}

/// Grids whose values are all distinct, and square ones that are symmetric or have a set diagonal.
fn matrix(shape: &Shape, values: &Values, id: FieldId, guesses: &mut Vec<Guess>) {
    let (site, measures) = (&values.sites[id], &values.measures[id]);
    let (Some(Rounds::Count(rows)), Some(columns), [_]) =
        (&site.rounds, &shape[id].count, &site.line[..])
    else {
        return;
    };
    let Some(grids) = values.rows(id).filter(|_| *columns != Expr::Rest) else {
        return;
    };
    let grids: Vec<_> = grids
        .iter()
        .filter(|it| it.is_whole)
        .map(|it| &measures[it.span.clone()])
        .collect();
    let spread = |grid: &[i128]| {
        grid.iter()
            .max()
            .zip(grid.iter().min())
            .map_or(1.0, |it| (it.0 - it.1 + 1) as f64)
    };
    let repeats: f64 = grids
        .iter()
        .map(|grid| expected_repeats(grid.len(), spread(grid)))
        .sum();
    if repeats >= REPEATS * site.doubt() && grids.iter().all(|grid| are_distinct(grid)) {
        guesses.push(Box::new(move |shape| {
            if let Some(repeat) = shape.repeat_around(id) {
                repeat.form = Form::Arrays;
            }
            shape[id].distinct = true;
        }));
    }
    if rows != columns {
        return;
    }
    let cells = || {
        grids.iter().flat_map(|grid| {
            let side = grid.len().isqrt();
            (0..side * side).map(move |at| {
                (
                    at / side == at % side,
                    grid[at],
                    grid[at % side * side + at / side],
                )
            })
        })
    };
    let Some((_, corner, _)) = cells().next() else {
        return;
    };
    let others = || cells().filter(|it| !it.0);
    let unlike = others().filter(|it| it.1 != corner).count();
    let places = match shape[id].kind {
        Some(Kind::Real { places }) => places.unwrap_or(0),
        _ => 0,
    };
    let show = |units| decimal(units, places).text(&|_| String::new());
    let (mut texts, diagonal) = (Vec::new(), show(corner));
    if cells().filter(|it| it.0).all(|it| it.1 == corner)
        && cells().filter(|it| it.0).count() >= 5
        && unlike >= 4
    {
        texts.push(format!("all(i in 0..{{1}}, {{0}}[i][i] == {diagonal})"));
        if others().all(|it| it.1 > corner) && unlike >= 30 {
            texts.push(format!(
                "all(i in 0..{{1}}, j in 0..{{1}}, i == j or {{0}}[i][j] > {diagonal})"
            ));
        }
    }
    if others().all(|it| it.1 == it.2) && unlike >= 10 {
        texts.push("all(i in 0..{1}, j in 0..i-1, {0}[i][j] == {0}[j][i])".to_owned());
    }
    // In a tournament, what one side wins the other loses.
    if let Some(sum) = others().next().map(|it| it.1 + it.2)
        && others().all(|it| it.1 + it.2 == sum)
        && others().filter(|it| it.1 != it.2).count() >= 12
    {
        texts.push(format!(
            "all(i in 0..{{1}}, j in 0..i-1, {{0}}[i][j] + {{0}}[j][i] == {})",
            show(sum)
        ));
    }
    for text in texts {
        let expr = Expr::Written(text, vec![Expr::Field(id), rows.clone().plus(-1)]);
        guesses.push(Box::new(move |shape| {
            require_whole(shape, id, true, expr.clone(), "holds in every example")
        }));
    }
}
