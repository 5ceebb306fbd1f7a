//! Values with no space between them. A reader must be able to tell where each one ends.

use super::{Resolved, Resolver, advice};
use crate::parse::ast::{self, Entry, Line};
use crate::syntax::{Expr, Field, Item, Layout, Notation, Number, Span, Statement};

/// Gives the field its joiner. Columns and graphs have one for the whole line.
pub(super) fn join(field: &mut Field, written: &ast::Field, line: &Line) -> Resolved<()> {
    let is_column = matches!(field.layout, Layout::Lines { .. } | Layout::Beside);
    let mut of_line = line.entries.iter().filter_map(|entry| match entry {
        Entry::Field(field) if is_column => field.joiner.as_ref(),
        _ => None,
    });
    let joiner = of_line.next().or(written.joiner.as_ref());
    if is_column && field.joins_next {
        return advice(
            &written.name.span,
            "`~` cannot join columns",
            "write `columns joined \",\"`",
        );
    }
    let Some(joiner) = joiner else { return Ok(()) };
    let is_alone = if is_column {
        line.entries.len() == 1 && !field.axes.is_empty()
    } else {
        field.axes.is_empty()
    };
    if is_alone
        || joiner.text.contains(['\n', '\r'])
        || of_line.any(|other| other.text != joiner.text)
    {
        let message = "`joined` gives the one text that stands between the values of a line";
        return advice(
            &joiner.span,
            message,
            "write `a[n]: 1..9 joined \",\"`, or for single values `x: 1..9 ~ \",\" ~ y: 1..9`",
        );
    }
    field.joiner = Some(joiner.text.clone()).filter(|text| text != " ");
    Ok(())
}

/// How many tokens follow an array of unprinted length, which stands at `position` of its line.
pub(super) fn trailing_tokens(
    field: &Field,
    line: &Line,
    position: usize,
    span: &Span,
) -> Resolved<usize> {
    let later = line.entries.iter().zip(&line.joins).skip(position + 1);
    let counts = later.map(|(entry, &joins)| match entry {
        Entry::Literal(word) => Some(
            word.text
                .split_whitespace()
                .count()
                .saturating_sub(joins.into()),
        ),
        Entry::Field(later) => later.axes.is_empty().then_some(usize::from(!joins)),
    });
    match (field.layout, counts.sum()) {
        (Layout::Inline { .. }, _) if field.is_joined() => Ok(0),
        (Layout::Inline { .. }, Some(count)) => Ok(count),
        _ => advice(
            span,
            "an array whose length is not printed stands on one line, with no array after it",
            "for a value on each line, write `repeat 1..100 until eof { … }`",
        ),
    }
}

impl Resolver<'_> {
    /// Finds the fields of a line that only their width can end, and refuses those that have none.
    pub(super) fn check_joins(&self, statements: &mut [Statement]) -> Resolved<()> {
        for at in 0..statements.len() {
            let Some(field) = statements[at].field().filter(|field| field.is_joined()) else {
                continue;
            };
            let next = statements[at + 1..]
                .iter()
                .find(|it| it.field().is_none_or(Field::is_printed));
            let of_next = match next {
                Some(Statement::Literal(literal)) => literal.text.bytes().take(1).collect(),
                Some(Statement::Field(next)) => letters(&next.item),
                _ => Vec::new(),
            };
            let is_column = matches!(field.layout, Layout::Lines { .. } | Layout::Beside);
            let repeats = !is_column || matches!(field.item, Item::Graph(_));
            let mut follows = match field.joiner.as_deref().map(str::as_bytes) {
                Some([first, ..]) if repeats || next.is_some() => vec![*first],
                Some([]) if repeats => letters(&field.item),
                _ => Vec::new(),
            };
            if field.joins_next || is_column && field.joiner.as_deref() == Some("") {
                follows.extend(of_next);
            }
            let has_width = match &field.item {
                Item::Number(Number {
                    notation: Notation::Words(_),
                    ..
                }) => continue,
                Item::Number(number) => has_fixed_width(number),
                Item::Text(text) => text.length.low.expr == text.length.high.expr,
                Item::Graph(_) => false,
            };
            let extends = |letter: &u8| match &field.item {
                Item::Text(text) => text.alphabet.contains(letter),
                _ => letter.is_ascii_digit(),
            };
            if !follows.iter().any(extends) {
                continue;
            }
            let name = &self.names[field.name];
            if !has_width {
                let help = "give it a fixed width (`padded 2`, or one length for a string), or join it to text that it cannot hold";
                return advice(
                    &name.origin.span,
                    format!("a reader cannot tell where `{}` ends", name.text),
                    help,
                );
            }
            if let Statement::Field(field) = &mut statements[at] {
                field.ends_by_width = true;
            }
        }
        Ok(())
    }
}

/// What a value of the item may start with.
fn letters(item: &Item) -> Vec<u8> {
    let digits = b"0123456789".to_vec();
    match item {
        Item::Text(text) => text.alphabet.clone(),
        Item::Graph(_) => digits,
        Item::Number(number) => {
            let words = number
                .notation
                .words()
                .1
                .iter()
                .map(|word| word.as_bytes()[0]);
            let is_negative = number
                .ranges
                .iter()
                .any(|it| it.low.expr.constant().is_some_and(|low| low < 0));
            let start = match number.notation {
                Notation::Words(_) => Vec::new(),
                _ if number.is_signed => b"+-".to_vec(),
                _ => [digits, b"-"[..usize::from(is_negative)].to_vec()].concat(),
            };
            start.into_iter().chain(words).collect()
        }
    }
}

/// Whether all its values are written with the same number of digits.
fn has_fixed_width(number: &Number) -> bool {
    let width = |value: i128| number.digits(value);
    let ranges = number
        .ranges
        .iter()
        .map(|range| range.ends().map(Expr::constant));
    let mut widths = Vec::new();
    for ends in ranges {
        let [Some(low), Some(high)] = ends else {
            return false;
        };
        if number.notation.word(low).is_none() {
            widths.extend([low, 0.max(low).min(high), high].map(width));
        }
    }
    widths.windows(2).all(|pair| pair[0] == pair[1])
}
