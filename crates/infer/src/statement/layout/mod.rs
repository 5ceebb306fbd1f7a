//! The lines of the input and the names on them, as a statement gives them.
//!
//! A *reading* is one way to take the statement. The readers ask [`Choices`] wherever the text
//! allows several, and the search keeps the plainest reading that fits the examples.

mod attach;
mod cases;
mod cell;
mod choices;
mod clause;
mod cue;
mod item;
mod picture;
mod prose;

use super::Text;
use super::language::{Name, Term};
use crate::example::Example;
use crate::expr::{Expr, Op};
use crate::model::{Field, FieldId, Kind, Shape};

pub(super) use attach::attach;
pub(super) use cases::CASE;
pub(super) use item::{ADJECTIVE, Noun};

/// A shape with no ranges yet, and what the statement calls its fields.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub shape: Shape,
    /// One for each field.
    pub symbols: Vec<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Symbol {
    /// An index is part of a name where it is fixed, as in `x_1 y_1 x_2 y_2`. An array has two
    /// names if they take turns in it, and a value may have none.
    pub names: Vec<Name>,
    pub noun: Noun,
    /// How far the statement's first row and first position are from 1.
    pub row_shift: i128,
    pub position_shift: i128,
    /// The length of a string that is pictured or described letter by letter.
    pub length: Option<Term>,
    /// The sentence that brings it in, and the place of its noun there.
    pub origin: Option<(usize, usize)>,
}

/// The layout that the statement pictures or describes, if a reading of it fits the examples.
pub(super) fn read(text: &Text, examples: &[&Example]) -> Option<Layout> {
    let pictures = cell::pictures(text, examples);
    let clauses = clause::clauses(&text.sentences);
    let forms = cell::forms(text, examples);
    let cases = cases::Cases::new(&text.sentences, examples);
    let pictured = choices::search(examples, |choices| {
        picture::read(&pictures, &forms, &cases, choices)
    });
    pictured.or_else(|| {
        choices::search(examples, |choices| {
            prose::read(&clauses, &forms, &cases, choices)
        })
    })
}

/// Whether a subscript stands for any position: `i`, `i,j`, `ij`.
pub(super) fn is_generic(index: &str) -> bool {
    !index.is_empty() && index.len() <= 5 && index.chars().all(|it| "ijk,".contains(it))
}

/// A name without the subscript that stands for any position, whether it was lost or not.
pub(super) fn bare(name: &Name) -> Name {
    let stem = name
        .base
        .strip_suffix("ij")
        .or_else(|| name.base.strip_suffix(['i', 'j']));
    let index = name
        .index
        .split(',')
        .filter(|it| !is_generic(it))
        .collect::<Vec<_>>()
        .join(",");
    match stem.filter(|it| (1..=2).contains(&it.len())) {
        Some(stem) => Name {
            base: stem.to_owned(),
            index,
        },
        None => Name {
            base: name.base.clone(),
            index,
        },
    }
}

/// `expr + offset`, with the constants at its end added up.
pub(super) fn shifted(expr: Expr, offset: i128) -> Expr {
    if let Expr::Binary(op @ (Op::Add | Op::Sub), left, right) = &expr
        && let Expr::Number(number) = **right
    {
        let number = if *op == Op::Add {
            number
        } else {
            number.saturating_neg()
        };
        return shifted((**left).clone(), offset.saturating_add(number));
    }
    expr.plus(offset)
}

/// How many indexes there are from `first` to `last`.
fn span(first: &str, last: &str) -> Option<Term> {
    let count = Term::binary(Op::Sub, Term::from_text(last)?, Term::from_text(first)?);
    Some(Term::binary(Op::Add, count, Term::Number(1)))
}

impl Layout {
    fn add(&mut self, symbol: Symbol, count: Option<Expr>) -> FieldId {
        let kind = matches!(symbol.noun, Noun::Integer).then_some(Kind::Numeric);
        self.symbols.push(symbol);
        self.shape.add(Field {
            count,
            kind,
            ..Field::default()
        })
    }

    /// The single values so far that might count something, the earliest first.
    fn counters(&self) -> Vec<FieldId> {
        let may_count = |&id: &FieldId| {
            let symbol = &self.symbols[id];
            self.shape[id].count.is_none()
                && symbol.length.is_none()
                && !matches!(symbol.noun, Noun::String | Noun::Real)
        };
        (0..self.symbols.len()).filter(may_count).collect()
    }

    /// A count, over the fields so far.
    fn count(&self, term: &Term) -> Option<Expr> {
        match term {
            Term::Number(number) => Some(Expr::Number(*number)),
            Term::Field(id) => Some(Expr::Field(*id)),
            Term::Name(name) => self.single(name).map(Expr::Field).or_else(|| {
                let letter = |base: char| Name {
                    base: base.into(),
                    index: String::new(),
                };
                let factors = name
                    .base
                    .chars()
                    .map(|it| self.single(&letter(it)).map(Expr::Field));
                let factors: Vec<_> = factors.collect::<Option<_>>()?;
                factors
                    .into_iter()
                    .reduce(|left, right| Expr::binary(Op::Mul, left, right))
            }),
            Term::Bars(inner) | Term::Length(inner) => Some(Expr::Len(self.single(inner.name()?)?)),
            Term::Binary(op, left, right) => {
                let expr = Expr::binary(*op, self.count(left)?, self.count(right)?);
                Some(
                    expr.constant()
                        .map_or_else(|| shifted(expr, 0), Expr::Number),
                )
            }
            _ => None,
        }
    }

    /// The latest single value of this name. `K_N` is the `K` of the row in hand.
    fn single(&self, name: &Name) -> Option<FieldId> {
        let tests: [&dyn Fn(&Name) -> bool; 3] = [
            &|it| it.flat() == name.flat(),
            &|it| *it == bare(name) || (it.base == name.base && it.index.is_empty()),
            &|it| it.flat().eq_ignore_ascii_case(&name.flat()),
        ];
        tests.iter().find_map(|test| {
            let is_named = |&id: &FieldId| {
                self.shape[id].count.is_none() && self.symbols[id].names.iter().any(test)
            };
            (0..self.symbols.len()).rfind(is_named)
        })
    }
}
