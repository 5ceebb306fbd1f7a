//! Promises about particular cells of a grid of letters: its border, and cells that later values name.

use super::letters::{EVIDENCE, letter, tally};
use super::values::{Values, is_integer};
use super::{Guess, require_each, require_whole};
use crate::expr::Expr;
use crate::model::{FieldId, Form, Kind, Rounds, Shape};

pub(super) fn guess(shape: &Shape, values: &Values, guesses: &mut Vec<Guess>) {
    for id in values.seen() {
        let (field, site) = (&shape[id], &values.sites[id]);
        let is_even = matches!(field.kind, Some(Kind::String { .. })) && field.low == field.high;
        if is_even && site.is_row && site.line.len() == 1 && field.count.is_none() {
            border(shape, values, id, guesses);
            named_cells(shape, values, id, guesses);
        }
    }
}

/// The first and last rows of a grid, or else its first and last cells, where they always hold the same letter.
fn border(shape: &Shape, values: &Values, id: FieldId, guesses: &mut Vec<Guess>) {
    let (words, site) = (&values.columns[id].words, &values.sites[id]);
    let (Some(Rounds::Count(rows)), Some(width), Some(grids)) =
        (&site.rounds, &shape[id].high, values.rows(id))
    else {
        return;
    };
    let grids: Vec<_> = grids
        .iter()
        .filter(|it| it.is_whole)
        .map(|it| &words[it.span.clone()])
        .collect();
    let wall = grids
        .first()
        .and_then(|grid| grid.first()?.first().copied());
    let is_walled = |grid: &&[&[u8]]| {
        let mut border = grid[0].iter().chain(grid[grid.len() - 1]);
        border.all(|&it| Some(it) == wall)
    };
    let open = grids
        .iter()
        .filter(|grid| grid.iter().copied().flatten().any(|&it| Some(it) != wall));
    if let Some(wall) =
        wall.filter(|_| grids.iter().all(is_walled) && 3.0 * open.count() as f64 >= EVIDENCE)
    {
        let text = format!(
            "count({{0}}[0], {0}) == {{2}} and count({{0}}[{{1}}], {0}) == {{2}}",
            letter(wall)
        );
        let expr = Expr::Written(
            text,
            vec![Expr::Field(id), rows.clone().plus(-1), width.clone()],
        );
        return guesses.push(Box::new(move |shape| {
            require_whole(shape, id, true, expr.clone(), "holds in every example")
        }));
    }
    for (is_first, cell) in [(true, "{0}[0][0]"), (false, "{0}[{1}][{2}]")] {
        let corner = |grid: &[&[u8]]| match is_first {
            true => grid.first()?.first().copied(),
            false => grid.last()?.last().copied(),
        };
        let Some(sought) = grids.first().and_then(|grid| corner(grid)) else {
            return;
        };
        let bits = |grid: &&[&[u8]]| {
            let counts = tally(*grid);
            (counts.iter().sum::<usize>() as f64 / counts[usize::from(sought)] as f64)
                .log2()
                .min(2.0)
        };
        if grids.iter().all(|grid| corner(grid) == Some(sought))
            && grids.iter().map(bits).sum::<f64>() >= EVIDENCE * site.doubt()
        {
            let parts = vec![
                Expr::Field(id),
                rows.clone().plus(-1),
                width.clone().plus(-1),
            ];
            let expr = Expr::Written(format!("{cell} == {}", letter(sought)), parts);
            guesses.push(Box::new(move |shape| {
                require_whole(shape, id, true, expr.clone(), "holds in every example")
            }));
        }
    }
}

/// Later pairs of a row and a column, from 1, whose cell always holds the same letter.
fn named_cells(shape: &Shape, values: &Values, id: FieldId, guesses: &mut Vec<Guess>) {
    let Some(grids) = values.rows(id).filter(|_| values.sites[id].depth == 1) else {
        return;
    };
    let column = &values.columns[id];
    let grids: Vec<_> = grids
        .iter()
        .map(|it| {
            let rows = &column.words[it.span.clone()];
            (column.occurrences[it.first].example, rows, tally(rows))
        })
        .collect();
    let is_place = |it: &FieldId| is_integer(shape, *it) && shape[*it].count.is_none();
    for first in values
        .seen()
        .filter(|&it| it > id && values.sites[it].line[0] == it)
    {
        for pair in values.sites[first]
            .line
            .chunks_exact(2)
            .filter(|pair| pair.iter().all(is_place))
        {
            let (x, y) = (pair[0], pair[1]);
            let row = Expr::Field(x);
            let mut join = values.join(y, &row);
            let (mut sought, mut evidence) = (None, 0.0);
            let mut cell = |at: usize| {
                let example = values.columns[y].occurrences[at].example;
                let (_, rows, counts) =
                    &grids[grids.binary_search_by_key(&example, |it| it.0).ok()?];
                let index = |value: i128| usize::try_from(value - 1).ok();
                let found = *rows
                    .get(index(join.at(at, 0)?)?)?
                    .get(index(values.measures[y][at])?)?;
                evidence += ((rows.len() * rows[0].len()) as f64
                    / counts[usize::from(found)] as f64)
                    .log2()
                    .min(2.0);
                (*sought.get_or_insert(found) == found).then_some(())
            };
            let holds = (0..values.measures[y].len()).all(|at| cell(at).is_some());
            if let Some(sought) =
                sought.filter(|_| holds && evidence >= EVIDENCE * values.sites[y].doubt())
            {
                let text = format!("{{0}}[{{1}}-1][{{2}}-1] == {}", letter(sought));
                guesses.push(Box::new(move |shape| {
                    if let Some(repeat) = shape.repeat_around(id) {
                        repeat.form = Form::Arrays;
                    }
                    require_each(shape, &text, &[id, x, y], "holds in every example");
                }));
            }
        }
    }
}
