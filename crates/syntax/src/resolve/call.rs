//! The functions of expressions.

use super::expr::{Typed, arithmetic, letter, rescale, word_value};
use super::scope::{Type, Unit};
use super::{Resolved, Resolver};
use crate::error::FormatError;
use crate::parse::ast::{Term, TermKind, Word};
use crate::syntax::{Expr, Fold, Function, NameId, Notation, Op, Place, Quantifier, Span};

/// Each function, with how it is called.
const FUNCTIONS: [(&str, &str); 18] = [
    ("min", "`min(x, y)`, or `min(a)` for an array"),
    ("max", "`max(x, y)`, or `max(a)` for an array"),
    ("abs", "`abs(x - y)`"),
    ("gcd", "`gcd(x, y)`, or `gcd(a)` for an array"),
    ("xor", "`xor(a)` for an array, or `(x xor y)`"),
    ("prime", "`prime(x)`"),
    ("factorial", "`factorial(n)`, or `n!`"),
    ("popcount", "`popcount(x)`"),
    (
        "count_distinct",
        "`count_distinct(a)`, for an array of numbers or words, or one string",
    ),
    (
        "reachable",
        "`reachable(edges, 1, n)`, `reachable(rows, \"S\", \"T\", \".\")` or `reachable(rows, 0, 0, n-1, m-1, \".\")`",
    ),
    (
        "connected",
        "`connected(rows, \"#\")` for a grid, or `graph(n, m) connected`",
    ),
    ("len", "`len(s)`"),
    ("ord", "`ord(s[i]) - ord(\"a\")`"),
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
            ("gcd", [array]) => self.fold(Fold::Gcd, array)?,
            ("xor", [array]) => self.fold(Fold::Xor, array)?,
            ("count_distinct", [whole]) => match self.typed(whole)? {
                Typed::Whole(place, Unit::Number(_), _)
                | Typed::Whole(place, Unit::Text(..), 0) => (Expr::Fold(Fold::Distinct, place), 0),
                _ => return Err(misused(function, span)),
            },
            ("prime", [inner]) => return self.unary(Function::Prime, inner).map(Typed::Truth),
            ("factorial", [inner]) => (self.unary(Function::Factorial, inner)?, 0),
            ("popcount", [inner]) => (self.unary(Function::Popcount, inner)?, 0),
            ("reachable" | "connected", [whole, rest @ ..]) => {
                let copies = if name == "connected" && rest.len() == 1 {
                    3
                } else {
                    1
                };
                let rest = rest.iter().collect::<Vec<_>>().repeat(copies);
                let expr = self.reachable(whole, &rest)?;
                return expr
                    .map(Typed::Truth)
                    .ok_or_else(|| misused(function, span));
            }
            ("min", [first, rest @ ..]) => self.reduce(Op::Min, first, rest, span)?,
            ("max", [first, rest @ ..]) => self.reduce(Op::Max, first, rest, span)?,
            ("gcd", [first, rest @ ..]) if !rest.is_empty() => {
                self.reduce(Op::Gcd, first, rest, span)?
            }
            ("abs", [inner]) => match self.number(inner)? {
                (Expr::Const(value), places) if value != i128::MIN => {
                    (Expr::Const(value.abs()), places)
                }
                (inner, places) => (Expr::Unary(Function::Abs, Box::new(inner)), places),
            },
            ("len", [whole]) => match self.typed(whole)? {
                Typed::Whole(_, Unit::Var(var), _) => (Expr::Entries(self.vars[var].slot), 0),
                Typed::Whole(place, Unit::End(name, _), _) => {
                    (Expr::Len(Place { name, ..place }), 0)
                }
                Typed::Whole(place, ..) => (Expr::Len(place), 0),
                other => return Err(other.mismatch(&whole.span, "a string or an array")),
            },
            ("ord", [inner]) => match self.typed(inner)? {
                Typed::Letter(expr) => (expr, 0),
                Typed::Quoted(text) => (letter(&text, &inner.span)?, 0),
                other => return Err(other.mismatch(&inner.span, "a letter")),
            },
            ("count", [whole, wanted]) => (self.count(whole, wanted)?, 0),
            ("total", [addend]) => self.total(addend)?,
            _ => return Err(misused(function, span)),
        };
        Ok(Typed::Number(expr, places))
    }

    fn unary(&mut self, function: Function, inner: &Term) -> Resolved<Expr> {
        let inner = self.integer(inner)?;
        Ok(match inner.constant().map(|value| function.apply(value)) {
            Some(Ok(value)) => Expr::Const(value),
            _ => Expr::Unary(function, Box::new(inner)),
        })
    }

    /// The sum over a graph's edges of what `term` makes of one end of each.
    fn sum_over_ends(
        &mut self,
        (graph, side): (NameId, usize),
        span: &Span,
        term: impl FnOnce(Expr) -> Expr,
    ) -> Resolved<Expr> {
        let index = self.unnamed_index(span)?;
        let edges = Expr::Len(Place {
            name: graph,
            subscripts: Vec::new(),
        });
        let body = term(self.end(graph, side, Expr::Name(index)));
        Ok(Expr::each(Quantifier::Sum, index, edges, body))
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
        Ok(match (self.typed(array)?, fold) {
            (Typed::Whole(place, Unit::Number(Notation::Integer), _), _) => {
                (Expr::Fold(fold, place), 0)
            }
            (
                Typed::Whole(place, Unit::Number(Notation::Decimal(places)), _),
                Fold::Sum | Fold::Min | Fold::Max,
            ) => (Expr::Fold(fold, place), places),
            (Typed::Whole(_, Unit::End(graph, side), _), Fold::Sum) => (
                self.sum_over_ends((graph, side), &array.span, |end| end)?,
                0,
            ),
            (Typed::Whole(place, Unit::Text(_, true), 0), Fold::Sum) => {
                let zeros =
                    Expr::binary(Op::Mul, Expr::Len(place.clone()), Expr::Const(b'0'.into()));
                (Expr::binary(Op::Sub, Expr::Fold(fold, place), zeros), 0)
            }
            (other, _) => return Err(other.mismatch(&array.span, "an array of numbers")),
        })
    }

    fn count(&mut self, whole: &Term, wanted: &Term) -> Resolved<Expr> {
        let (place, unit) = match self.typed(whole)? {
            Typed::Whole(_, Unit::End(graph, side), _) => {
                let wanted = self.integer(wanted)?;
                return self.sum_over_ends((graph, side), &whole.span, |end| {
                    Expr::binary(Op::Eq, end, wanted)
                });
            }
            Typed::Whole(place, unit @ (Unit::Number(_) | Unit::Text(..)), _) => (place, unit),
            other => return Err(other.mismatch(&whole.span, "a string or an array")),
        };
        let value = match (unit, self.typed(wanted)?) {
            (Unit::Text(..), Typed::Quoted(text)) if text.len() > 1 => {
                return Ok(Expr::Occurrences(place, text.into_bytes()));
            }
            (Unit::Text(..), Typed::Quoted(text)) => letter(&text, &wanted.span)?,
            (
                Unit::Number(notation @ (Notation::Words(_) | Notation::Mixed(..))),
                Typed::Quoted(text),
            ) => word_value(&text, &notation, &wanted.span)?,
            (Unit::Number(Notation::Words(words)), Typed::Word(expr, others))
                if words == others =>
            {
                expr
            }
            (Unit::Text(..), Typed::Letter(expr))
            | (Unit::Number(Notation::Integer | Notation::Mixed(..)), Typed::Number(expr, 0)) => {
                expr
            }
            (Unit::Number(Notation::Decimal(to)), Typed::Number(expr, from)) if from <= to => {
                rescale(expr, from, to)
            }
            (Unit::Text(..) | Unit::Number(Notation::Words(_)), other) => {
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
