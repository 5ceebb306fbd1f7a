//! Arithmetic as statements write it, before its names are matched with the input's values.

use super::sentence::Words;
use super::token::{Class, Name, Token, tokens};
use crate::expr::{Expr, Op};
use crate::model::FieldId;

const MAX_DEPTH: usize = 8;
/// The most tokens of a sequence. One is looked for at every name, so a long list of names would
/// otherwise be read again from each.
const MAX_SEQUENCE: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(i128),
    /// A number with a fraction, in plain digits.
    Decimal(String),
    Text(String),
    Name(Name),
    /// `a_1, …, a_n`: the first and the last. With no last, its index is empty.
    Sequence(Name, Name),
    /// A value that the sentence speaks of without naming it.
    Field(FieldId),
    /// An expression that is already in terms of the fields.
    Known(Expr),
    Binary(Op, Box<Term>, Box<Term>),
    /// `|x|`, which is a string's length or a number's absolute value.
    Bars(Box<Term>),
    Length(Box<Term>),
    Sum(Box<Term>),
    /// A function that the format language has too, or `%`.
    Call(&'static str, Vec<Term>),
    Tuple(Vec<Term>),
}

impl Term {
    pub(crate) fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.saturating_neg()),
            Self::Decimal(digits) if !digits.starts_with('-') => {
                Self::Decimal(format!("-{digits}"))
            }
            term => Self::binary(Op::Sub, Self::Number(0), term),
        }
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Bars(inner) | Self::Length(inner) | Self::Sum(inner) => vec![inner],
            Self::Call(_, parts) | Self::Tuple(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Its names, sequences and fields, in order.
    pub(crate) fn variables(&self) -> Vec<&Self> {
        match self {
            Self::Name(_) | Self::Sequence(..) | Self::Field(_) => vec![self],
            _ => self.parts().into_iter().flat_map(Self::variables).collect(),
        }
    }

    /// Its name, or the first name of a sequence.
    pub(crate) fn name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) | Self::Sequence(name, _) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.variables().is_empty()
    }

    /// The same term, with each part for which `replace` gives another replaced.
    pub(crate) fn replaced(&self, replace: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        if let Some(other) = replace(self) {
            return other;
        }
        let mut inner = |term: &Self| term.replaced(replace);
        match self {
            Self::Binary(op, left, right) => Self::binary(*op, inner(left), inner(right)),
            Self::Bars(term) => Self::Bars(Box::new(inner(term))),
            Self::Length(term) => Self::Length(Box::new(inner(term))),
            Self::Sum(term) => Self::Sum(Box::new(inner(term))),
            Self::Call(name, parts) => Self::Call(name, parts.iter().map(inner).collect()),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(inner).collect()),
            _ => self.clone(),
        }
    }

    /// Reads a subscript, or any other text that is one whole term.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let tokens = tokens(&format!("${text}$"));
        parse_term(&tokens, 0)
            .filter(|it| it.1 == tokens.len())
            .map(|it| it.0)
    }
}

/// The longest term that starts at `at`, and where it ends. `a_1, …, a_n` is one term.
pub(crate) fn parse_term(tokens: &[Token], at: usize) -> Option<(Term, usize)> {
    Parser { tokens, depth: 0 }.sum(at)
}

#[derive(Clone, Copy)]
struct Parser<'t> {
    tokens: &'t [Token],
    depth: usize,
}

type Parsed = Option<(Term, usize)>;

impl Parser<'_> {
    fn deeper(self) -> Option<Self> {
        let depth = self.depth + 1;
        (depth <= MAX_DEPTH).then_some(Self { depth, ..self })
    }

    fn sum(self, at: usize) -> Parsed {
        if let Some(found) = self.sequence(at, ",") {
            return Some(found);
        }
        let summand = |at| match self.sequence(at, "+") {
            Some((sequence, end)) => Some((Term::Sum(Box::new(sequence)), end)),
            None => self.product(at),
        };
        let (mut term, mut end) = summand(at)?;
        while let op @ ("+" | "-") = self.tokens.key(end) {
            let Some((right, after)) = summand(end + 1) else {
                break;
            };
            (term, end) = (
                Term::binary(if op == "+" { Op::Add } else { Op::Sub }, term, right),
                after,
            );
        }
        Some((term, end))
    }

    /// Names of one base and dots, with or without `separator` between them.
    fn sequence(self, start: usize, separator: &str) -> Parsed {
        let tokens = self.tokens;
        let has_bars = tokens.key(start) == "|" || tokens.get(start)?.text == "|";
        let element = |at: usize| {
            let bar = usize::from(has_bars);
            let name = tokens.get(at + bar)?.name()?;
            (!has_bars || tokens.get(at + 2)?.text == "|").then_some((name, at + 1 + 2 * bar))
        };
        let (first, mut end) = element(start).filter(|it| !it.0.index.is_empty())?;
        let (mut last, mut has_dots) = (None, false);
        while last.is_none() && end - start < MAX_SEQUENCE {
            let at = end + usize::from(tokens.key(end) == separator);
            let at = at + usize::from(has_dots && tokens.key(at) == "and");
            if tokens.class(at) == Some(Class::Dots) {
                (has_dots, end) = (true, at + 1);
                continue;
            }
            let Some((name, after)) = element(at).filter(|it| it.0.base.starts_with(&first.base))
            else {
                break;
            };
            end = after;
            if !has_dots {
                continue;
            }
            let mut index = format!("{}{}", &name.base[first.base.len()..], name.index);
            // Of `a_{n-1}`, pasted text has `an - 1`.
            if name.index.is_empty() && tokens.is(end, "-/+ 1/2") {
                index.extend([tokens.key(end), tokens.key(end + 1)]);
                end += 2;
            }
            let is_next_to_last = tokens.key(end) == separator
                && element(end + 1)
                    .is_some_and(|it| it.0.base == name.base && index.starts_with(&it.0.index));
            last = (!is_next_to_last).then_some(index);
        }
        let last = Name {
            base: first.base.clone(),
            index: last.unwrap_or_default(),
        };
        let has_separator =
            separator == "," || tokens[start..end].iter().any(|it| it.key == separator);
        let sequence = Term::Sequence(first, last);
        (has_dots && has_separator).then(|| {
            (
                if has_bars {
                    Term::Bars(Box::new(sequence))
                } else {
                    sequence
                },
                end,
            )
        })
    }

    fn product(self, at: usize) -> Parsed {
        let (mut term, mut end) = self.signed(at)?;
        while let Some(next) = self.tokens.get(end) {
            let is_beside = (!next.follows_space || next.is_math && self.tokens[end - 1].is_math)
                && (next.class == Class::Name || next.key == "(");
            let operand = match next.key.as_str() {
                "×" | "*" | "/" | "%" | "mod" => self.signed(end + 1),
                _ if is_beside => self.power(end).filter(|it| !matches!(it.0, Term::Tuple(_))),
                _ => None,
            };
            let Some((right, after)) = operand else { break };
            term = match next.key.as_str() {
                "/" => Term::binary(Op::Div, term, right),
                "%" | "mod" => Term::Call("%", vec![term, right]),
                _ => scaled(term, right),
            };
            end = after;
        }
        Some((term, end))
    }

    fn signed(self, at: usize) -> Parsed {
        match self.tokens.key(at) {
            "-" => self.power(at + 1).map(|(term, end)| (term.negated(), end)),
            "+" => self.power(at + 1),
            _ => self.power(at),
        }
    }

    fn power(self, at: usize) -> Parsed {
        let (base, end) = self.atom(at)?;
        if self.tokens.key(end) != "^" {
            return Some((base, end));
        }
        Some(match (base, self.deeper()?.signed(end + 1)?) {
            (Term::Number(10), (Term::Number(places @ -18..0), end)) => {
                (shifted("1", places)?, end)
            }
            (base, (exponent, end)) => (Term::binary(Op::Pow, base, exponent), end),
        })
    }

    fn atom(self, at: usize) -> Parsed {
        let tokens = self.tokens;
        let token = tokens.get(at)?;
        let boxed =
            |wrap: fn(Box<Term>) -> Term, (term, end): (Term, usize)| (wrap(Box::new(term)), end);
        match (token.class, token.key.as_str()) {
            (Class::Number, digits) => Some((number(digits)?, at + 1)),
            (Class::Name, _) => Some((Term::Name(token.name()?), at + 1)),
            (_, "(" | "{" | "⌊") => {
                let (mut parts, end) = self.list(at)?;
                let is_single = parts.len() == 1;
                Some((
                    if is_single {
                        parts.pop()?
                    } else {
                        Term::Tuple(parts)
                    },
                    end,
                ))
            }
            (_, "|") => {
                let (inner, end) = self.deeper()?.sum(at + 1)?;
                (tokens.key(end) == "|").then(|| boxed(Term::Bars, (inner, end + 1)))
            }
            (_, "∑") => {
                let mut start = at + 1;
                while tokens.is(start, "_|^") {
                    let is_braced = tokens.key(start + 1) == "{";
                    start = 1 + if is_braced {
                        tokens.find(start..tokens.len(), "}")?
                    } else {
                        start + 1
                    };
                }
                Some(boxed(Term::Sum, self.deeper()?.product(start)?))
            }
            (_, name @ ("min" | "max" | "abs" | "gcd" | "len" | "length" | "sum"))
                if tokens.is(at + 1, "(|{") =>
            {
                let (mut parts, end) = self.list(at + 1)?;
                let term = match (name, parts.len()) {
                    ("min" | "max", 2..) => {
                        let op = if name == "min" { Op::Min } else { Op::Max };
                        parts
                            .into_iter()
                            .reduce(|left, right| Term::binary(op, left, right))?
                    }
                    ("gcd", _) => Term::Call("gcd", parts),
                    ("abs", 1) => Term::Call("abs", parts),
                    ("sum", 1) => Term::Sum(Box::new(parts.pop()?)),
                    ("len" | "length", 1) => Term::Length(Box::new(parts.pop()?)),
                    _ => return None,
                };
                Some((term, end))
            }
            // Words stand for a term only inside a comparison: "1 ≤ length of s ≤ 100".
            _ if at > 0 && tokens[at - 1].is_comparison() => {
                let wrap: fn(_) -> _ = if tokens.is(at, "the? sum") {
                    Term::Sum
                } else {
                    Term::Length
                };
                let start = tokens.after(at, "the? length/sum of the? string?")?;
                Some(boxed(wrap, self.deeper()?.product(start)?))
            }
            _ => None,
        }
    }

    /// Terms between commas, in the brackets that open at `at`.
    fn list(self, at: usize) -> Option<(Vec<Term>, usize)> {
        let (mut parts, mut end) = (Vec::new(), at);
        while parts.is_empty() || self.tokens.key(end) == "," {
            let (part, after) = self.deeper()?.sum(end + 1)?;
            parts.push(part);
            end = after;
        }
        self.tokens.is(end, ")|}|⌋").then_some((parts, end + 1))
    }
}

/// A product. `2.5 × 10^5` is an integer.
fn scaled(left: Term, right: Term) -> Term {
    let whole = match (&left, &right) {
        (Term::Decimal(digits), Term::Binary(Op::Pow, base, exponent)) => {
            match (&**base, &**exponent) {
                (Term::Number(10), Term::Number(zeros)) => shifted(digits, *zeros),
                _ => None,
            }
        }
        _ => None,
    };
    whole.unwrap_or_else(|| Term::binary(Op::Mul, left, right))
}

fn number(text: &str) -> Option<Term> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let exponent = exponent.parse().ok()?;
    shifted(digits, exponent).or_else(|| {
        let power = Term::binary(Op::Pow, Term::Number(10), Term::Number(exponent));
        (digits == "1").then_some(power)
    })
}

/// Digits, perhaps with a point, times ten to the `exponent`.
fn shifted(digits: &str, exponent: i128) -> Option<Term> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let units: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent = exponent.checked_sub(fraction.len() as i128)?;
    let scale = 10i128.checked_pow(exponent.unsigned_abs().try_into().ok()?)?;
    if exponent >= 0 {
        return units.checked_mul(scale).map(Term::Number);
    }
    let (sign, places) = (
        if units < 0 { "-" } else { "" },
        exponent.unsigned_abs() as usize,
    );
    Some(Term::Decimal(format!(
        "{sign}{}.{:0places$}",
        (units / scale).abs(),
        (units % scale).abs()
    )))
}
