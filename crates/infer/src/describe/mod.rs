//! Filling what a shape leaves open, from what its fields held in the examples.
//!
//! The *base* has every name, kind and constant range. A *guess* tightens it by one relation or
//! promise that no example breaks. Its *evidence* is in bits: with 10 bits, examples that were not
//! bound by it would all keep it by chance about once in a thousand. An invalid input accuses a
//! right program, while a needless promise hides few bugs, so little evidence is asked for.

mod arrays;
mod conditions;
mod few;
mod graphs;
mod grids;
mod joined;
mod kinds;
mod letters;
mod matrices;
mod names;
mod ranges;
mod relations;
mod seen;
mod sizes;
mod sums;
mod values;

use crate::example::Example;
use crate::expr::Expr;
use crate::fit::Observed;
use crate::model::{Entry, FieldId, Form, Node, Rounds, Shape};
use crate::print::prints_as_arrays;
use values::Values;

pub(crate) type Guess = Box<dyn Fn(&mut Shape)>;

pub(crate) struct Described {
    pub base: Shape,
    /// To be applied in order. Any may be left out.
    pub guesses: Vec<Guess>,
}

/// Whether a word may be taken apart, as `12:05` is, or be a number in some places only.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Words {
    Parted,
    Whole,
}

pub(crate) fn describe(
    mut shape: Shape,
    mut observed: Observed,
    examples: &[&Example],
    words: Words,
) -> Described {
    if words == Words::Parted {
        joined::split(&mut shape, &mut observed);
    }
    let mut values = Values::new(&shape, observed, examples);
    kinds::settle(&mut shape, &mut values, words);
    joined::count_lists(&mut shape, &mut values);
    ranges::settle(&mut shape, &values);
    let mut guesses = Vec::new();
    let ends = graphs::guess(&shape, &mut values, &mut guesses);
    let ordered = relations::guess(&shape, &values, &mut guesses);
    few::guess(&shape, &values, &ends, &mut guesses);
    arrays::guess(&shape, &values, &ends, &mut guesses);
    matrices::guess(&shape, &values, &mut guesses);
    conditions::guess(&shape, &values, &ends, &ordered, &mut guesses);
    letters::guess(&shape, &values, &mut guesses);
    grids::guess(&shape, &values, &mut guesses);
    sizes::guess(&shape, &values, &mut guesses);
    names::choose(&mut shape, &values, &ordered);
    mark_blank_lines(&mut shape, &values);
    Described {
        base: shape,
        guesses,
    }
}

/// Puts an empty line before each line that always follows one, or before its repeat.
fn mark_blank_lines(shape: &mut Shape, values: &Values) {
    let blank = Node::Line(vec![Entry::Literal(String::new())]);
    for id in values.placed().filter(|&id| values.sites[id].line[0] == id) {
        let occurrences = &values.columns[id].occurrences;
        let first_rounds = || occurrences.iter().filter(|it| it.round == 0);
        let levels = match values.sites[id].rounds {
            _ if occurrences.is_empty() || values.sites[id].is_branch => continue,
            Some(_) if values.sites[id].is_row && first_rounds().all(|it| it.follows_blank) => 1,
            _ if !values.sites[id].is_row && occurrences.iter().all(|it| it.follows_blank) => 0,
            _ => continue,
        };
        if let Some((block, at)) = shape.block_around(id, levels)
            && (at == 0 || block[at - 1] != blank)
        {
            block.insert(at, blank.clone());
        }
    }
}

/// Adds a condition after the node that holds `id`, so many levels out, and after its conditions.
fn require(shape: &mut Shape, id: FieldId, levels: usize, expr: Expr, note: &str) {
    if let Some((block, at)) = shape.block_around(id, levels) {
        let conditions = block[at + 1..]
            .iter()
            .take_while(|it| matches!(it, Node::Require(_)));
        block.insert(at + 1 + conditions.count(), Node::require(expr, note));
    }
}

/// The count and the fields of the repeat around `id`, if that is printed as arrays.
fn rows_around(shape: &mut Shape, id: FieldId) -> Option<(Expr, Vec<FieldId>)> {
    let repeat = shape.repeat_around(id)?.clone();
    let is_array = prints_as_arrays(shape, &repeat) || matches!(repeat.form, Form::Graph(_));
    match (&repeat.rounds, repeat.row()) {
        (Rounds::Count(count), Some(row)) if is_array => Some((count.clone(), row)),
        _ => None,
    }
}

/// Adds a condition on each value of the last of `fields`, whether that is single or in an array.
fn require_each(shape: &mut Shape, text: &str, fields: &[FieldId], note: &str) {
    let Some(&id) = fields.last() else { return };
    let rows = rows_around(shape, id);
    let mut parts: Vec<_> = fields.iter().copied().map(Expr::Field).collect();
    let (mut text, mut indexes) = (text.to_owned(), String::new());
    let axes = [
        (
            "j",
            shape[id].count.clone().map(|count| {
                (
                    if count == Expr::Rest {
                        Expr::Len(id)
                    } else {
                        count
                    },
                    vec![id],
                )
            }),
        ),
        ("i", rows.clone()),
    ];
    for (index, (count, arrays)) in axes.into_iter().filter_map(|it| Some((it.0, it.1?))) {
        for at in (0..fields.len()).filter(|&at| arrays.contains(&fields[at])) {
            text = text.replace(&format!("{{{at}}}"), &format!("{{{at}}}[{index}]"));
        }
        indexes = format!("{index} in 0..{{{}}}, {indexes}", parts.len());
        parts.push(count.plus(-1));
    }
    if !indexes.is_empty() {
        text = format!("all({indexes}{text})");
    }
    require(
        shape,
        id,
        usize::from(rows.is_some()),
        Expr::Written(text, parts),
        note,
    );
}

/// Adds a condition on the whole array of `id`: along its line, or down the rows of its repeat.
fn require_whole(shape: &mut Shape, id: FieldId, is_down: bool, expr: Expr, note: &str) {
    if is_down && let Some(repeat) = shape.repeat_around(id).filter(|it| it.form == Form::Any) {
        repeat.form = Form::Arrays;
    }
    require(shape, id, usize::from(is_down), expr, note);
}
