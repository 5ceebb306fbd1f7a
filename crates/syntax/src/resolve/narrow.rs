//! Narrowing: intersecting every range of a name with another.

use std::sync::Arc;

use super::expr::word_position;
use super::item::word;
use super::{Resolved, Resolver, mistake};
use crate::error::FormatError;
use crate::parse::Document;
use crate::parse::ast::{Entry, Field, Line, Statement, Term, TermKind};
use crate::syntax::{Bound, Expr, Item, Notation, Number, Op, Range, Text, TextKind};

/// The most ranges that narrowing may leave a name with.
const MAX_RANGES: usize = 1000;
/// How often one name may be narrowed. Each time nests its bounds a level deeper.
const MAX_REPEATS: usize = 32;

pub(super) struct Narrowing<'d> {
    text: &'d str,
    field: &'d Field,
    used: bool,
}

pub(super) fn collect(documents: &[Arc<Document>]) -> Resolved<Vec<Narrowing<'_>>> {
    let mut narrowings = Vec::new();
    for document in documents {
        let text = &document.text;
        let refused = || {
            let error = FormatError::new(
                &(0..text.len()),
                "a narrowing is only names with their ranges",
            );
            error.with_help("write `n: 1..8`, or several: `n: 1..8, a: 0..3`")
        };
        for statement in &document.statements {
            let Statement::Line(
                line @ Line {
                    is_hidden: false, ..
                },
            ) = statement
            else {
                return Err(refused());
            };
            for entry in &line.entries {
                match entry {
                    Entry::Field(field)
                        if field.modifiers.is_empty()
                            && field.joiner.is_none()
                            && field.ends.is_none() =>
                    {
                        narrowings.push(Narrowing {
                            text,
                            field,
                            used: false,
                        });
                    }
                    _ => return Err(refused()),
                }
            }
        }
    }
    Ok(narrowings)
}

impl Resolver<'_> {
    pub(super) fn narrow(&mut self, name: &str, item: &mut Item) -> Resolved<()> {
        let mut repeats = 0;
        for position in 0..self.narrowings.len() {
            let Narrowing { text, field, .. } = self.narrowings[position];
            if field.name.text != name {
                continue;
            }
            repeats += 1;
            if repeats > MAX_REPEATS {
                let message = format!("`{name}` is narrowed more than {MAX_REPEATS} times");
                return mistake(&field.name.span, message);
            }
            self.narrowings[position].used = true;
            let own_text = std::mem::replace(&mut self.text, text);
            let left = match item {
                Item::Number(number) => self.narrow_number(number, &field.options),
                Item::Text(text) => self.narrow_text(text, &field.options),
                Item::Graph(_) => {
                    let error = FormatError::new(&field.name.span, "a graph has no range");
                    Err(error.with_help("narrow its number of vertices or edges, or its weights"))
                }
            };
            self.text = own_text;
            if !left? {
                let span = field.name.span.start..field.options[field.options.len() - 1].span.end;
                let error = FormatError::new(&span, format!("this leaves `{name}` with no value"));
                return Err(error.with_help("a narrowing must overlap the range in the format"));
            }
        }
        Ok(())
    }

    /// The same for an array's unprinted length, which `a[1..8]: 0..3` narrows too.
    pub(super) fn narrow_length(&mut self, name: &str, mut length: Range) -> Resolved<Range> {
        let own = self
            .narrowings
            .iter()
            .filter(|it| it.field.name.text == name);
        let own: Vec<_> = own
            .take(MAX_REPEATS)
            .map(|it| (it.text, &it.field.axes[..]))
            .collect();
        for (text, axes) in own {
            let [term] = axes else { continue };
            let own_text = std::mem::replace(&mut self.text, text);
            length = intersect(&length, &self.range(term, None)?);
            self.text = own_text;
            if length.is_always_empty() {
                return Err(FormatError::new(
                    &term.span,
                    format!("this leaves `{name}` with no length"),
                ));
            }
        }
        Ok(length)
    }

    /// Whether any value is left.
    fn narrow_number(&mut self, number: &mut Number, options: &[Term]) -> Resolved<bool> {
        let mut ranges = Vec::new();
        for option in options {
            let limit = match (&number.notation, &option.kind) {
                (notation @ Notation::Words(_), _)
                | (notation @ Notation::Mixed(..), TermKind::Quoted(_)) => {
                    let ((first, words), text) = (notation.words(), word(option)?);
                    Range::point(first + word_position(&text, words, &option.span)?, text)
                }
                (Notation::Integer, _) => self.range(option, None)?,
                (Notation::Mixed(first, words), _) => {
                    let (mut range, least) =
                        (self.range(option, None)?, first + words.len() as i128);
                    range.low = tighter(
                        Op::Max,
                        &range.low,
                        &Range::point(least, least.to_string()).low,
                    );
                    range
                }
                (Notation::Decimal(places), TermKind::Call(name, ends))
                    if name.text == "real" && ends.len() > 1 =>
                {
                    self.between(&ends[0], &ends[1], Some(*places))?
                }
                (Notation::Decimal(places), _) => self.range(option, Some(*places))?,
            };
            let parts = number.ranges.iter().map(|range| intersect(range, &limit));
            ranges.extend(parts.filter(|range| !range.is_always_empty()));
            if ranges.len() > MAX_RANGES {
                return mistake(
                    &option.span,
                    format!("this makes more than {MAX_RANGES} ranges"),
                );
            }
        }
        number.ranges = ranges;
        Ok(!number.ranges.is_empty())
    }

    /// A range narrows the length, and `string(…)` the alphabet as well.
    fn narrow_text(&mut self, text: &mut Text, options: &[Term]) -> Resolved<bool> {
        let length = match self.item(options)? {
            Item::Text(limit) => {
                if matches!(text.kind, TextKind::Word | TextKind::Line) {
                    text.alphabet
                        .retain(|letter| limit.alphabet.contains(letter));
                }
                limit.length
            }
            Item::Number(Number {
                mut ranges,
                notation: Notation::Integer,
                ..
            }) if ranges.len() == 1 => ranges.remove(0),
            _ => {
                let error = FormatError::new(&options[0].span, "this does not narrow a string");
                return Err(error.with_help(
                    "give its lengths (`1..8`), or also its letters (`string(1..8, \"ab\")`)",
                ));
            }
        };
        text.length = intersect(&text.length, &length);
        Ok(!text.alphabet.is_empty() && !text.length.is_always_empty())
    }

    pub(super) fn check_narrowings_used(&self) -> Resolved<()> {
        let Some(unused) = self.narrowings.iter().find(|narrowing| !narrowing.used) else {
            return Ok(());
        };
        let name = &unused.field.name;
        let names = self.names.iter().map(|name| name.text.as_str());
        let names: Vec<_> = names
            .filter(|it| !it.contains(' ') && *it != name.text)
            .collect();
        let error = FormatError::new(
            &name.span,
            format!("the format has no range named `{}`", name.text),
        );
        Err(error.suggesting(&name.text, &names, "its names are"))
    }
}

fn intersect(range: &Range, limit: &Range) -> Range {
    Range {
        low: tighter(Op::Max, &range.low, &limit.low),
        high: tighter(Op::Min, &range.high, &limit.high),
    }
}

fn tighter(op: Op, bound: &Bound, limit: &Bound) -> Bound {
    let expr = Expr::binary(op, bound.expr.clone(), limit.expr.clone());
    if expr == bound.expr || bound.expr == limit.expr {
        return bound.clone();
    }
    if expr == limit.expr {
        return limit.clone();
    }
    let function = if op == Op::Min { "min" } else { "max" };
    let text = format!("{function}({}, {})", bound.text, limit.text);
    Bound { expr, text }
}
