//! The functions of expressions.

use super::expr::{Typed, arithmetic, letter, rescale, word_position};
use super::scope::{Type, Unit};
use super::{Resolved, Resolver};
use crate::error::FormatError;
use crate::parse::ast::{Term, TermKind, Word};
use crate::syntax::{Expr, Fold, Notation, Op, Quantifier, Span};

/// Each function, with how it is called.
const FUNCTIONS: [(&str, &str); 10] = [
    ("min", "`min(x, y)`, or `min(a)` for an array"),
    ("max", "`max(x, y)`, or `max(a)` for an array"),
    ("abs", "`abs(x - y)`"),
    ("gcd", "`gcd(x, y)`"),
    ("len", "`len(s)`"),
    ("sum", "`sum(a)` or `sum(i in 0..n-1, a[i] * b[i])`"),
    (
        "count",
        "`count(a, 0)`, `count(rows, \"S\")` or `count(i in 0..n-1, a[i] > 0)`",
    ),
    ("all", "`all(i in 0..n-1, a[i] <= b[i])`"),
    ("any", "`any(i in 0..n-1, a[i] > 0)`"),
    ("total", "`total(n)`, after the `repeat` that holds `n`"),
];

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        function: &Word,
        arguments: &[Term],
        span: &Span,
    ) -> Resolved<Typed> {
        let name = function.text.as_str();
        let quantifies = arguments.len() > 1 && matches!(arguments[0].kind, TermKind::Index(..));
        let (expr, places) = match (name, arguments) {
            ("all", _) if quantifies => return self.quantified(Quantifier::All, arguments),
            ("any", _) if quantifies => return self.quantified(Quantifier::Any, arguments),
            ("sum" | "count", _) if quantifies => {
                return self.quantified(Quantifier::Sum, arguments);
            }
            ("sum", [array]) => self.fold(Fold::Sum, array)?,
            ("min", [array]) => self.fold(Fold::Min, array)?,
            ("max", [array]) => self.fold(Fold::Max, array)?,
            ("min", [first, rest @ ..]) => self.reduce(Op::Min, first, rest, span)?,
            ("max", [first, rest @ ..]) => self.reduce(Op::Max, first, rest, span)?,
            ("gcd", [first, rest @ ..]) if !rest.is_empty() => {
                self.reduce(Op::Gcd, first, rest, span)?
            }
            ("abs", [inner]) => match self.number(inner)? {
                (Expr::Const(value), places) if value != i128::MIN => {
                    (Expr::Const(value.abs()), places)
                }
                (inner, places) => (Expr::Abs(Box::new(inner)), places),
            },
            ("len", [whole]) => match self.typed(whole)? {
                Typed::Whole(place, ..) => (Expr::Len(place), 0),
                other => return Err(other.mismatch(&whole.span, "a string or an array")),
            },
            ("count", [whole, wanted]) => (self.count(whole, wanted)?, 0),
            ("total", [addend]) => self.total(addend)?,
            _ => return Err(misused(function, span)),
        };
        Ok(Typed::Number(expr, places))
    }

    fn reduce(
        &mut self,
        op: Op,
        first: &Term,
        rest: &[Term],
        span: &Span,
    ) -> Resolved<(Expr, u32)> {
        let first = self.number(first)?;
        rest.iter().try_fold(first, |left, right| {
            arithmetic(op, left, self.number(right)?, span)
        })
    }

    fn fold(&mut self, fold: Fold, array: &Term) -> Resolved<(Expr, u32)> {
        let typed = self.typed(array)?;
        if let Typed::Whole(place, Unit::Number(notation), _) = &typed
            && let Typed::Number(expr, places) =
                Typed::of(Expr::Fold(fold, place.clone()), notation)
        {
            return Ok((expr, places));
        }
        Err(typed.mismatch(&array.span, "an array of numbers"))
    }

    fn count(&mut self, whole: &Term, wanted: &Term) -> Resolved<Expr> {
        let (place, unit) = match self.typed(whole)? {
            Typed::Whole(place, unit, _) if !matches!(unit, Unit::Graph) => (place, unit),
            other => return Err(other.mismatch(&whole.span, "a string or an array")),
        };
        let value = match (unit, self.typed(wanted)?) {
            (Unit::Text(_), Typed::Quoted(text)) if text.len() > 1 => {
                return Ok(Expr::Occurrences(place, text.into_bytes()));
            }
            (Unit::Text(_), Typed::Quoted(text)) => letter(&text, &wanted.span)?,
            (Unit::Number(Notation::Words(words)), Typed::Quoted(text)) => {
                Expr::Const(word_position(&text, &words, &wanted.span)?)
            }
            (Unit::Number(Notation::Words(words)), Typed::Word(expr, others))
                if words == others =>
            {
                expr
            }
            (Unit::Text(_), Typed::Letter(expr))
            | (Unit::Number(Notation::Integer), Typed::Number(expr, 0)) => expr,
            (Unit::Number(Notation::Decimal(to)), Typed::Number(expr, from)) if from <= to => {
                rescale(expr, from, to)
            }
            (Unit::Text(_) | Unit::Number(Notation::Words(_)), other) => {
                return Err(other.mismatch(&wanted.span, "text in quotes"));
            }
            (_, other) => return Err(other.mismatch(&wanted.span, "a value of the array")),
        };
        Ok(Expr::Count(place, Box::new(value)))
    }

    /// One or more indexes, then the body.
    fn quantified(&mut self, quantifier: Quantifier, arguments: &[Term]) -> Resolved<Typed> {
        let (expr, places) = self.with_indexes(|resolver| resolver.over(quantifier, arguments))?;
        Ok(match quantifier {
            Quantifier::Sum => Typed::Number(expr, places),
            _ => Typed::Truth(expr),
        })
    }

    fn over(&mut self, quantifier: Quantifier, arguments: &[Term]) -> Resolved<(Expr, u32)> {
        let (head, rest) = (&arguments[0], &arguments[1..]);
        match &head.kind {
            _ if rest.is_empty() && quantifier == Quantifier::Sum => self.number(head),
            _ if rest.is_empty() => Ok((self.truth(head)?, 0)),
            TermKind::Index(index, first, last) => {
                let (first, last) = (self.integer(first)?, self.integer(last)?);
                let index = self.declare(index, Type::INTEGER)?;
                let (body, places) = self.over(quantifier, rest)?;
                Ok((
                    Expr::Over(quantifier, index, Box::new([first, last, body])),
                    places,
                ))
            }
            _ => {
                let error =
                    FormatError::new(&head.span, "expected an index, such as `j in 0..n-1`");
                Err(error.with_help("join conditions with `and`"))
            }
        }
    }
}

fn misused(function: &Word, span: &Span) -> FormatError {
    let name = function.text.as_str();
    if let Some((_, usage)) = FUNCTIONS.iter().find(|it| it.0 == name) {
        let message = format!("`{name}` does not take these arguments");
        return FormatError::new(span, message).with_help(format!("write {usage}"));
    }
    let error = FormatError::new(&function.span, format!("there is no function `{name}`"));
    match name {
        "pow" => error.with_help("write a power as `10^9`"),
        "distinct" | "sorted" => {
            error.with_help(format!("write it after the range: `a[n]: 1..9 {name}`"))
        }
        _ => error.suggesting(name, &FUNCTIONS.map(|it| it.0), "the functions are"),
    }
}
