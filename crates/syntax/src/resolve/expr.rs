//! Types and lowering of expressions.

use super::scope::{Type, Unit};
use super::{Resolved, Resolver, mistake};
use crate::error::FormatError;
use crate::parse::MAX_PLACES;
use crate::parse::ast::{self, Term, TermKind};
use crate::syntax::{Expr, Function, NameId, Notation, Op, Place, Span, TextExpr, TextKind};

/// The most nodes in all the expressions of a format, once chains and totals are spelled out.
const MAX_NODES: usize = 20_000;

/// An expression with its type.
pub(super) enum Typed {
    /// In units of the last of this many decimal places.
    Number(Expr, u32),
    Truth(Expr),
    Letter(Expr),
    Word(Expr, Vec<String>),
    /// A number or a word.
    Mixed(Expr, Notation),
    Quoted(String),
    /// A string, an array, a grid or a graph, with the number of axes that are left.
    Whole(Place, Unit, usize),
}

impl Typed {
    /// One value of a field that is printed in `notation`.
    pub(super) fn of(expr: Expr, notation: &Notation) -> Self {
        match notation {
            Notation::Integer => Self::Number(expr, 0),
            Notation::Decimal(places) => Self::Number(expr, *places),
            Notation::Words(words) => Self::Word(expr, words.clone()),
            Notation::Mixed(..) => Self::Mixed(expr, notation.clone()),
        }
    }

    fn describe(&self) -> &'static str {
        match self {
            Self::Number(_, 0) => "a whole number",
            Self::Number(..) => "a decimal",
            Self::Truth(_) => "a condition",
            Self::Letter(_) => "a letter",
            Self::Word(..) => "a word",
            Self::Mixed(..) => "a number or a word",
            Self::Quoted(_) => "text",
            Self::Whole(_, Unit::Var(_), _) => "a table",
            Self::Whole(_, Unit::Graph(..), _) => "a graph",
            Self::Whole(.., 0) => "a string",
            Self::Whole(.., 1) => "an array",
            Self::Whole(..) => "a grid",
        }
    }

    pub(super) fn mismatch(&self, span: &Span, wanted: &str) -> FormatError {
        let message = format!("expected {wanted}, but this is {}", self.describe());
        let error = FormatError::new(span, message);
        match self {
            Self::Whole(_, Unit::Text(..), 0) => {
                error.with_help("use `len(s)`, `count(s, \"a\")` or `s[0]`")
            }
            Self::Whole(.., 1..) => {
                error.with_help("use `a[0]`, `sum(a)`, `max(a)` or `all(i in 0..n-1, a[i] > 0)`")
            }
            Self::Number(_, 1..) => error.with_help("decimals are declared as `x: real(0, 1, 6)`"),
            _ => error,
        }
    }
}

/// `expr`, which has `from` decimal places, in units of `to` places; `to` is not fewer.
pub(super) fn rescale(expr: Expr, from: u32, to: u32) -> Expr {
    match to - from {
        0 => expr,
        more => Expr::binary(Op::Mul, expr, Expr::Const(10i128.pow(more))),
    }
}

impl Resolver<'_> {
    pub(super) fn integer(&mut self, term: &Term) -> Resolved<Expr> {
        match self.numeric(term)? {
            Typed::Number(expr, 0) => Ok(expr),
            other => Err(other.mismatch(&term.span, "a whole number")),
        }
    }

    fn numeric(&mut self, term: &Term) -> Resolved<Typed> {
        self.typed(term).map(|typed| self.as_number(typed))
    }

    /// A string of digits, one of its digits, or a number or word, as the number that it stands for.
    fn as_number(&self, typed: Typed) -> Typed {
        match typed {
            Typed::Mixed(expr, _) => Typed::Number(expr, 0),
            Typed::Whole(place, Unit::Text(_, true), 0) => Typed::Number(Expr::Digits(place), 0),
            Typed::Letter(expr) if expr.places().all(|place| self.is_digits(place.name)) => {
                Typed::Number(Expr::binary(Op::Sub, expr, Expr::Const(b'0'.into())), 0)
            }
            other => other,
        }
    }

    fn is_digits(&self, name: NameId) -> bool {
        matches!(self.types[name].unit, Unit::Text(_, true))
    }

    /// A number and its decimal places.
    pub(super) fn number(&mut self, term: &Term) -> Resolved<(Expr, u32)> {
        match self.numeric(term)? {
            Typed::Number(expr, places) => Ok((expr, places)),
            Typed::Truth(expr) => Ok((expr, 0)),
            other => Err(other.mismatch(&term.span, "a number")),
        }
    }

    pub(super) fn truth(&mut self, term: &Term) -> Resolved<Expr> {
        match self.typed(term)? {
            Typed::Truth(expr) => Ok(expr),
            other @ Typed::Number(..) => {
                let help = format!("compare it, as in `{} != 0`", self.spelling(term));
                Err(other.mismatch(&term.span, "a condition").with_help(help))
            }
            other => Err(other.mismatch(&term.span, "a condition")),
        }
    }

    pub(super) fn typed(&mut self, term: &Term) -> Resolved<Typed> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            let message = format!("the format's expressions have more than {MAX_NODES} parts");
            return mistake(&term.span, message);
        }
        Ok(match &term.kind {
            TermKind::Number { units, places } => Typed::Number(Expr::Const(*units), *places),
            TermKind::Quoted(quoted) => Typed::Quoted(ast::unescape(quoted)),
            TermKind::Name(name, subscripts) => self.place(name, subscripts, &term.span)?,
            TermKind::Call(function, arguments) => self.call(function, arguments, &term.span)?,
            TermKind::Negate(inner) => {
                let (inner, places) = self.number(inner)?;
                Typed::Number(checked(Op::Sub, Expr::Const(0), inner, &term.span)?, places)
            }
            TermKind::Not(inner) => Typed::Truth(self.truth(inner)?.negated()),
            TermKind::Binary(op @ (Op::And | Op::Or), left, right) => {
                Typed::Truth(Expr::binary(*op, self.truth(left)?, self.truth(right)?))
            }
            TermKind::Binary(op @ (Op::BitAnd | Op::BitOr | Op::Xor), left, right) => {
                Typed::Number(
                    Expr::binary(*op, self.integer(left)?, self.integer(right)?),
                    0,
                )
            }
            TermKind::Binary(op, left, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                let (expr, places) = match arithmetic(*op, left.clone(), right.clone(), &term.span)
                {
                    Err(_)
                        if self.is_exact
                            && left.1 + right.1 == 0
                            && !matches!(op, Op::Div | Op::Rem)
                            && right.0.constant() >= Some(0) =>
                    {
                        (Expr::binary(*op, left.0, right.0), 0)
                    }
                    result => result?,
                };
                Typed::Number(expr, places)
            }
            TermKind::Chain(first, rest) => {
                let mut names = Vec::new();
                term.names(&mut names);
                let is_exact = names
                    .iter()
                    .filter_map(|it| self.find(it))
                    .any(|it| self.is_digits(it));
                let was_exact = std::mem::replace(&mut self.is_exact, is_exact);
                let (mut left, mut links) = (&**first, Vec::new());
                for (op, right) in rest {
                    let (from, to) = match (self.typed(left)?, self.typed(right)?) {
                        (from, to)
                            if [&from, &to]
                                .iter()
                                .any(|it| matches!(it, Typed::Number(..))) =>
                        {
                            (self.as_number(from), self.as_number(to))
                        }
                        sides => sides,
                    };
                    links.push(compare(*op, from, to, &(left.span.start..right.span.end))?);
                    left = right;
                }
                self.is_exact = was_exact;
                let both = |left, right| Expr::binary(Op::And, left, right);
                Typed::Truth(links.into_iter().reduce(both).unwrap_or(Expr::Const(1)))
            }
            TermKind::Range(..) | TermKind::Index(..) => {
                let error = FormatError::new(&term.span, "expected one value, but this is a range");
                return Err(
                    error.with_help("name the value on an earlier line, and use that name here")
                );
            }
        })
    }

    fn place(&mut self, text: &str, subscripts: &[Term], span: &Span) -> Resolved<Typed> {
        let name = self.look_up(text, span)?;
        let Type { unit, axes } = self.types[name].clone();
        match (&unit, subscripts) {
            (Unit::Var(var), []) if !self.vars[*var].keys.is_empty() => {}
            (Unit::Var(var), _) => {
                return Ok(Typed::Number(self.entry(*var, subscripts, span)?, 0));
            }
            (Unit::End(graph, side), [edge]) => {
                let edge = self.integer(edge)?;
                return Ok(Typed::Number(self.end(*graph, *side, edge), 0));
            }
            _ => {}
        }
        let most = axes + usize::from(matches!(unit, Unit::Text(..)));
        if subscripts.len() > most {
            let plural = if most > 1 { "s" } else { "" };
            let most = ["no", "one", "two", "three"][most];
            return mistake(span, format!("`{text}` takes {most} subscript{plural}"));
        }
        let subscripts = subscripts.iter().map(|term| self.integer(term));
        let subscripts: Vec<_> = subscripts.collect::<Resolved<_>>()?;
        let left = axes.checked_sub(subscripts.len());
        let place = Place { name, subscripts };
        Ok(match (unit, left) {
            (Unit::Number(notation), _) if axes == 0 => Typed::of(Expr::Name(name), &notation),
            (Unit::Number(notation), Some(0)) => Typed::of(Expr::Cell(place), &notation),
            (unit, Some(axes)) => Typed::Whole(place, unit, axes),
            (_, None) => Typed::Letter(Expr::Cell(place)),
        })
    }

    /// The vertex at one side of an edge, as it is printed.
    pub(super) fn end(&self, graph: NameId, side: usize, edge: Expr) -> Expr {
        let first = if let Unit::Graph(_, first) = self.types[graph].unit {
            first
        } else {
            0
        };
        let subscripts = vec![edge, Expr::Const(side as i128)];
        let vertex = Expr::Cell(Place {
            name: graph,
            subscripts,
        });
        Expr::binary(Op::Add, vertex, Expr::Const(first.into()))
    }
}

/// Where an operation can bring a long number back within 128 bits, it is done exactly.
fn exact_if_long(expr: Expr) -> Expr {
    if expr.has(|part| matches!(part, Expr::Digits(_))) {
        Expr::Exact(Box::new(expr))
    } else {
        expr
    }
}

/// A factorial that is only compared with something need not fit in 128 bits.
pub(super) fn saturating(expr: Expr) -> Expr {
    match expr {
        Expr::Unary(Function::Factorial, inner) => {
            Expr::Unary(Function::SaturatingFactorial, inner)
        }
        other => other,
    }
}

/// Like [`Expr::binary`], but a constant without a value is a mistake in the format.
fn checked(op: Op, left: Expr, right: Expr, span: &Span) -> Resolved<Expr> {
    let always_fails = matches!(op, Op::Div | Op::Rem) && right.constant() == Some(0);
    if let (Some(left), Some(right)) = (
        left.constant().or(always_fails.then_some(1)),
        right.constant(),
    ) && let Err(fault) = op.apply(left, right)
    {
        return mistake(span, format!("this has no value: {fault}"));
    }
    Ok(Expr::binary(op, left, right))
}

pub(super) fn arithmetic(
    op: Op,
    (left, left_places): (Expr, u32),
    (right, right_places): (Expr, u32),
    span: &Span,
) -> Resolved<(Expr, u32)> {
    let common = left_places.max(right_places);
    let (left, right, places) = match op {
        Op::Min if common == 0 => (saturating(left), saturating(right), 0),
        Op::Mul => (left, right, u128::from(left_places + right_places)),
        _ if common == 0 => (left, right, 0),
        Op::Div if right_places == 0 => (left, right, left_places.into()),
        Op::Pow if right_places == 0 && matches!(right.constant(), Some(0..=64)) => {
            let power = right.constant().unwrap_or_default();
            (left, right, u128::from(left_places) * power as u128)
        }
        Op::Div | Op::Pow | Op::Gcd => {
            let error = FormatError::new(span, "this needs whole numbers");
            return Err(error.with_help("decimals can be added, multiplied and compared"));
        }
        _ => (
            rescale(left, left_places, common),
            rescale(right, right_places, common),
            common.into(),
        ),
    };
    if places > u128::from(2 * MAX_PLACES) {
        return mistake(span, "this has too many decimal places");
    }
    let expr = checked(op, left, right, span)?;
    let shortens = matches!(op, Op::Sub | Op::Div | Op::Rem | Op::Min | Op::Gcd);
    Ok((
        if shortens { exact_if_long(expr) } else { expr },
        places as u32,
    ))
}

/// The position of `word` among a field's words.
pub(super) fn word_position(word: &str, words: &[String], span: &Span) -> Resolved<i128> {
    let position = words.iter().position(|it| it == word);
    position.map(|position| position as i128).ok_or_else(|| {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let error = FormatError::new(span, format!("{word:?} is not one of the words"));
        error.suggesting(word, &words, "they are")
    })
}

pub(super) fn word_value(word: &str, notation: &Notation, span: &Span) -> Resolved<Expr> {
    let (first, words) = notation.words();
    Ok(Expr::Const(first + word_position(word, words, span)?))
}

pub(super) fn letter(text: &str, span: &Span) -> Resolved<Expr> {
    match text.as_bytes() {
        [letter] => Ok(Expr::Const((*letter).into())),
        _ => mistake(span, format!("{text:?} is not a single letter")),
    }
}

fn compare(op: Op, left: Typed, right: Typed, span: &Span) -> Resolved<Expr> {
    use Typed::{Letter, Mixed, Number, Quoted, Truth, Word};
    let (left, right) = match (left, right) {
        (Number(left, from), Number(right, to)) => (
            rescale(left, from, from.max(to)),
            rescale(right, to, from.max(to)),
        ),
        (Truth(left), Truth(right)) | (Letter(left), Letter(right)) => (left, right),
        (Word(left, words), Word(right, others)) if words == others => (left, right),
        (Letter(left), Quoted(text)) => (left, letter(&text, span)?),
        (Word(left, words), Quoted(text)) => {
            (left, Expr::Const(word_position(&text, &words, span)?))
        }
        (Word(left, words), Number(Expr::Const(number), 0)) => (
            left,
            Expr::Const(word_position(&number.to_string(), &words, span)?),
        ),
        (Mixed(left, _), Mixed(right, _)) => (left, right),
        (Mixed(left, notation), Quoted(text)) => (left, word_value(&text, &notation, span)?),
        (left @ Quoted(_), right @ (Letter(_) | Word(..) | Mixed(..))) => {
            return compare(op.mirrored(), right, left, span);
        }
        (left, right) => {
            let message = format!(
                "{} cannot be compared with {}",
                left.describe(),
                right.describe()
            );
            let (Some((left, first)), Some((right, second))) = (as_text(left), as_text(right))
            else {
                let help = "compare numbers with numbers, and letters or strings with text in quotes, as in `s[0] != \"0\"`";
                return Err(FormatError::new(span, message).with_help(help));
            };
            let kind = first.or(second).unwrap_or(TextKind::Word);
            (Expr::Compare(kind, Box::new([left, right])), Expr::Const(0))
        }
    };
    Ok(exact_if_long(Expr::binary(
        op,
        saturating(left),
        saturating(right),
    )))
}

pub(super) fn as_text(typed: Typed) -> Option<(TextExpr, Option<TextKind>)> {
    match typed {
        Typed::Quoted(text) => Some((TextExpr::Literal(text.into_bytes()), None)),
        Typed::Whole(place, Unit::Text(kind, _), 0) => Some((TextExpr::Place(place), Some(kind))),
        _ => None,
    }
}
