//! What the fields held, arranged for testing guesses.
//!
//! A value's *measure* is the number itself, a decimal in units of its last place, or the length of
//! a string. A field's *groups* are its arrays: along a line, or down the rows of a repeat.

use std::ops::Range;

use crate::example::Example;
use crate::expr::Expr;
use crate::fit::{Column, Observed, Occurrence};
use crate::model::{Entry, FieldId, Form, Kind, Node, Rounds, Shape};

pub(super) struct Values<'a> {
    pub columns: Vec<Column<'a>>,
    /// One for each word of the column, once the field's kind is settled.
    pub measures: Vec<Vec<i128>>,
    pub sites: Vec<Site>,
    pub rounds: Vec<(Option<FieldId>, usize)>,
    /// The fields that count something.
    pub counts: Vec<FieldId>,
    /// The number of examples that were read.
    pub tests: usize,
    is_cut: Vec<bool>,
}

/// Where a field stands.
#[derive(Clone, Default)]
pub(super) struct Site {
    /// The fields of its line. It is empty for a field that stands on none.
    pub line: Vec<FieldId>,
    /// The single values whose names are known there, in order.
    pub earlier: Vec<FieldId>,
    /// Likewise, the arrays on a line.
    pub earlier_arrays: Vec<FieldId>,
    /// Those of the innermost repeat.
    pub rounds: Option<Rounds>,
    /// The repeats around it.
    pub depth: usize,
    /// Its line is the whole body of a repeat with a count.
    pub is_row: bool,
    pub is_branch: bool,
    /// The fields of all the alternatives, if nothing but their widths tells them apart.
    pub kin: Vec<FieldId>,
    /// Which of its bounds were given with the shape. A field with either gets fewer guesses.
    pub has_low: bool,
    pub has_high: bool,
    /// It was given as an end of a graph's edge, so it needs no description.
    pub is_given_end: bool,
}

pub(super) struct Group {
    /// Positions in the column's words.
    pub span: Range<usize>,
    /// The position of its first occurrence.
    pub first: usize,
    /// False if a cut may have taken its end.
    pub is_whole: bool,
}

impl Site {
    /// How many times the usual evidence a promise needs. A statement would have mentioned it.
    pub(super) fn doubt(&self) -> f64 {
        if self.has_low && self.has_high {
            4.0
        } else {
            1.0
        }
    }
}

impl<'a> Values<'a> {
    pub(super) fn new(shape: &Shape, observed: Observed<'a>, examples: &[&Example]) -> Self {
        let mut values = Self {
            columns: observed.columns,
            measures: vec![Vec::new(); shape.fields.len()],
            sites: vec![Site::default(); shape.fields.len()],
            rounds: observed.rounds,
            counts: Vec::new(),
            tests: examples.len() - observed.misfits.len(),
            is_cut: examples.iter().map(|it| it.is_cut).collect(),
        };
        values.place(shape, &shape.root, Site::default());
        values
    }

    fn place(&mut self, shape: &Shape, nodes: &[Node], mut site: Site) {
        for node in nodes {
            match node {
                Node::Line(_) => {
                    site.line = node.fields();
                    for id in node.fields() {
                        let field = &shape[id];
                        self.sites[id] = Site {
                            has_low: field.low.is_some(),
                            has_high: field.high.is_some(),
                            ..site.clone()
                        };
                        match &field.count {
                            None => site.earlier.push(id),
                            Some(_) => site.earlier_arrays.push(id),
                        }
                        let is_string = matches!(field.kind, Some(Kind::String { .. }));
                        let length = field
                            .high
                            .iter()
                            .filter(|_| is_string && field.low == field.high);
                        self.counts
                            .extend(field.count.iter().chain(length).flat_map(Expr::fields));
                    }
                }
                Node::Repeat(repeat) => {
                    if let Rounds::Count(count) = &repeat.rounds {
                        self.counts.extend(count.fields());
                    }
                    let inner = Site {
                        rounds: Some(repeat.rounds.clone()),
                        depth: site.depth + 1,
                        is_row: repeat.row().is_some(),
                        is_branch: false,
                        ..site.clone()
                    };
                    self.place(shape, &repeat.body, inner);
                    if matches!(repeat.form, Form::Graph(_)) {
                        node.fields()
                            .iter()
                            .take(2)
                            .for_each(|&id| self.sites[id].is_given_end = true);
                    }
                }
                Node::OneOf(branches) => {
                    let is_tagged = |branch: &Vec<Node>| matches!(branch.first(), Some(Node::Line(entries)) if matches!(entries.first(), Some(Entry::Literal(_))));
                    let inner = Site {
                        is_branch: true,
                        kin: if branches.iter().any(is_tagged) {
                            Vec::new()
                        } else {
                            node.fields()
                        },
                        ..site.clone()
                    };
                    branches
                        .iter()
                        .for_each(|branch| self.place(shape, branch, inner.clone()));
                }
                Node::Require(_) => {}
            }
        }
    }

    /// The fields that stand on a line.
    pub(super) fn placed(&self) -> impl Iterator<Item = FieldId> {
        (0..self.sites.len()).filter(|&id| !self.sites[id].line.is_empty())
    }

    /// Those of them that held something, and that guesses may be made about.
    pub(super) fn seen(&self) -> impl Iterator<Item = FieldId> {
        self.placed()
            .filter(|&id| !self.measures[id].is_empty() && !self.sites[id].is_given_end)
    }

    /// The integers among the single values that are known at a field: the first few and the last.
    pub(super) fn earlier_integers(&self, shape: &Shape, id: FieldId) -> Vec<FieldId> {
        const NEAR: usize = 6;
        let mut earlier = self.sites[id].earlier.clone();
        earlier.retain(|&it| is_integer(shape, it) && !self.sites[it].is_given_end);
        if earlier.len() > 2 * NEAR {
            earlier.drain(NEAR..earlier.len() - NEAR);
        }
        earlier
    }

    /// The groups along its lines, or else down its rows. None for a single value.
    pub(super) fn groups(&self, shape: &Shape, id: FieldId) -> Option<Vec<Group>> {
        let column = &self.columns[id];
        let along = column
            .occurrences
            .iter()
            .enumerate()
            .map(|(at, occurrence)| Group {
                span: column.span(at),
                first: at,
                is_whole: occurrence.is_whole,
            });
        match shape[id].count {
            Some(_) => Some(along.collect()),
            None => self.rows(id),
        }
    }

    /// The groups down the rows of its repeat.
    pub(super) fn rows(&self, id: FieldId) -> Option<Vec<Group>> {
        let column = self.sites[id].is_row.then(|| &self.columns[id])?;
        let mut groups = Vec::new();
        let mut first = 0;
        for rows in column.occurrences.chunk_by(|_, next| next.round > 0) {
            let next = first + rows.len();
            let is_followed = column
                .occurrences
                .get(next)
                .is_some_and(|it| it.example == rows[0].example);
            groups.push(Group {
                span: column.span(first).start..column.span(next - 1).end,
                first,
                is_whole: is_followed || !self.is_cut[rows[0].example as usize],
            });
            first = next;
        }
        Some(groups)
    }

    /// The positions in the column's words of each example that has any.
    pub(super) fn by_example(&self, id: FieldId) -> Vec<Range<usize>> {
        let examples = self.columns[id]
            .occurrences
            .chunk_by(|a, b| a.example == b.example);
        let mut start = 0;
        let spans =
            examples.map(|it| std::mem::replace(&mut start, it[it.len() - 1].end as usize)..start);
        spans.filter(|span| !span.is_empty()).collect()
    }

    /// Works out `expr` at the occurrences of `id`.
    pub(super) fn join<'v>(&'v self, id: FieldId, expr: &'v Expr) -> Join<'v, 'a> {
        let sources = expr
            .fields()
            .into_iter()
            .map(|source| (source, 0))
            .collect();
        Join {
            values: self,
            id,
            expr,
            sources,
        }
    }
}

pub(super) struct Join<'v, 'a> {
    values: &'v Values<'a>,
    id: FieldId,
    expr: &'v Expr,
    /// The fields that it reads, each with how many of its occurrences are past.
    sources: Vec<(FieldId, usize)>,
}

impl Join<'_, '_> {
    /// The value at one occurrence and position in its array. Occurrences must come in order.
    pub(super) fn at(&mut self, occurrence: usize, position: usize) -> Option<i128> {
        let Self {
            values, sources, ..
        } = self;
        let here = values.columns[self.id].occurrences[occurrence];
        self.expr.value(&mut |leaf| match leaf {
            Expr::Field(id) | Expr::Len(id) => {
                let (_, past) = sources.iter_mut().find(|it| it.0 == *id)?;
                let column = &values.columns[*id];
                let is_past = |it: &Occurrence| it.time <= here.time;
                *past += match &column.occurrences[*past..] {
                    rest @ [_, second, ..] if is_past(second) => rest.partition_point(is_past),
                    rest => usize::from(rest.first().is_some_and(is_past)),
                };
                let span = column.span(past.checked_sub(1)?);
                // An array is read at the same position as the one in hand.
                let at = if span.len() == 1 {
                    span.start
                } else {
                    span.clone().nth(position)?
                };
                values.measures[*id].get(at).copied()
            }
            Expr::Round => Some(i128::from(here.round) + 1),
            Expr::Position => Some(position as i128 + 1),
            _ => None,
        })
    }
}

/// Whether a field is a plain integer, whose name can stand in a bound.
pub(super) fn is_integer(shape: &Shape, id: FieldId) -> bool {
    matches!(shape[id].kind, Some(Kind::Integer | Kind::Integers(_)))
        && shape[id].or_words.is_empty()
}

/// Whether a field's bounds are those of a length.
pub(super) fn is_string(shape: &Shape, id: FieldId) -> bool {
    matches!(
        shape[id].kind,
        Some(Kind::String { .. } | Kind::Text { .. } | Kind::Digits | Kind::Brackets(_))
    )
}
