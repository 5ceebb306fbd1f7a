//! One number or string of an input, and the words for what is wrong with it.

use super::Reader;
use super::cursor::{Read, Spacing, excerpt, mismatch};
use super::token::{NOT_LISTED, TOO_LONG, value};
use crate::domain::Domain;
use crate::input::Value;
use crate::syntax::{Bound, Expr, Field, Function, Notation, Number, Text, TextKind};
use crate::write::spell;

/// A value's field, and its subscripts.
#[derive(Clone, Copy)]
pub(super) struct Label<'l> {
    pub field: &'l Field,
    pub row: Option<usize>,
    pub position: Option<usize>,
}

impl<'l> Label<'l> {
    pub(super) fn new(field: &'l Field, row: Option<usize>, position: Option<usize>) -> Self {
        Self {
            field,
            row,
            position,
        }
    }
}

impl Reader<'_> {
    pub(super) fn label(&self, label: Label) -> String {
        let subscripts = label.row.iter().chain(&label.position);
        let name = self.syntax.names[label.field.name].text.clone();
        subscripts.fold(name, |name, subscript| format!("{name}[{subscript}]"))
    }

    /// The number, and where it starts.
    #[inline]
    pub(super) fn number(
        &mut self,
        number: &Number,
        domain: &Domain,
        label: Label,
    ) -> Read<(i128, usize)> {
        let before = self.cursor;
        let Some(token) = self.token(label.field, domain) else {
            return before.expected_token(&self.label(label));
        };
        let start = self.cursor.at - token.len();
        let mut value = value(number, token, self.cursor.spacing);
        if number.is_prime && value.is_ok_and(|it| Function::Prime.apply(it) == Ok(0)) {
            value = Err("is not prime");
        }
        match value {
            Ok(value) if domain.contains(value) => Ok((value, start)),
            _ => mismatch(start, self.explain(number, domain, label, token, value)),
        }
    }

    #[cold]
    fn explain(
        &self,
        number: &Number,
        domain: &Domain,
        label: Label,
        token: &[u8],
        value: Result<i128, &str>,
    ) -> String {
        let (name, notation) = (self.label(label), &number.notation);
        if let Notation::Words(words) = notation {
            let allowed = (0..).zip(words).filter(|(at, _)| domain.contains(*at));
            let allowed: Vec<_> = allowed.map(|(_, word)| format!("{word:?}")).collect();
            return format!(
                "{name} = {} is not {}",
                excerpt(token),
                allowed.join(" or ")
            );
        }
        let subject = match value {
            Ok(_) => format!("{name} = {}", String::from_utf8_lossy(token)),
            Err(_) => format!("{name} = {}", excerpt(token)),
        };
        let written = number
            .ranges
            .iter()
            .map(|range| match (&range.low.text, &range.high.text) {
                (low, high) if low == high => low.clone(),
                (low, high) => format!("{low}..{high}"),
            });
        let written = written.collect::<Vec<_>>().join(" | ");
        match (value, &number.ranges[..]) {
            (Err(NOT_LISTED), _) => format!("{subject} is outside {written}"),
            (Err(TOO_LONG), _) => format!("{subject} is far outside {written}"),
            (Err(problem), _) => format!("{subject} {problem}"),
            (Ok(value), [range]) if value < domain.low => {
                format!(
                    "{subject} is below its lower bound {}",
                    bound(&range.low, &spell(notation, domain.low))
                )
            }
            (Ok(_), [range]) => {
                format!(
                    "{subject} is above its upper bound {}",
                    bound(&range.high, &spell(notation, domain.high))
                )
            }
            (Ok(_), _) => format!("{subject} is outside {written}"),
        }
    }

    /// The string, and where it starts.
    pub(super) fn text(
        &mut self,
        text: &Text,
        lengths: &Domain,
        label: Label,
    ) -> Read<(Vec<u8>, usize)> {
        let before = self.cursor;
        let mut letters = if label.field.is_joined() {
            let token = self.token(label.field, lengths);
            if token.is_none() {
                self.cursor = before;
            }
            match token {
                None if lengths.low > 0 => return before.expected_token(&self.label(label)),
                token => token.unwrap_or_default(),
            }
        } else if text.kind == TextKind::Line {
            self.cursor.rest_of_line(lengths.low <= 0)?
        } else if lengths.low <= 0 && (lengths.high <= 0 || self.cursor.at_line_end()) {
            &[]
        } else if let Some(token) = self.cursor.try_token() {
            token
        } else {
            return before.expected_token(&self.label(label));
        };
        let mut start = self.cursor.at - letters.len();
        let fits = |letters: &[u8]| {
            lengths.contains(letters.len() as i128) && text.first_invalid(letters).is_none()
        };
        if self.cursor.spacing != Spacing::Strict && text.kind == TextKind::Line && !fits(letters) {
            start += letters.len() - letters.trim_ascii_start().len();
            letters = letters.trim_ascii();
        }
        if fits(letters) {
            return Ok((letters.to_vec(), start));
        }
        let (name, length) = (self.label(label), letters.len());
        let Some(at) = text.first_invalid(letters) else {
            let limit = if (length as i128) < lengths.low {
                format!(
                    "below its lower bound {}",
                    bound(&text.length.low, &lengths.low.to_string())
                )
            } else {
                format!(
                    "above its upper bound {}",
                    bound(&text.length.high, &lengths.high.to_string())
                )
            };
            return mismatch(start, format!("the length of {name} is {length}, {limit}"));
        };
        let letter = letters[at].escape_ascii();
        let problem = match text.kind {
            _ if !text.alphabet.contains(&letters[at]) => {
                format!("holds \"{letter}\", which is not in its alphabet")
            }
            TextKind::Digits => "has a leading zero".to_owned(),
            _ => format!("is not balanced: this \"{letter}\" has no partner"),
        };
        mismatch(start + at, format!("{name} {problem}"))
    }

    /// The values behind a condition that failed, such as " (A = 3, B = 3)".
    pub(super) fn values_read(&mut self, condition: &Expr) -> String {
        let mut shown = Vec::new();
        for name in condition.names() {
            if let Value::Number(value) = self.env.get(name) {
                let name = &self.syntax.names[name];
                shown.push(format!("{} = {}", name.text, spell(&name.notation, *value)));
            }
        }
        let mut parts = Vec::new();
        condition.walk(&mut |part| parts.extend(matches!(part, Expr::Var(..)).then_some(part)));
        if let [var] = parts[..]
            && let Ok(value) = self.env.eval(var)
        {
            shown.push(format!("the `var` is {value}"));
        }
        if let Expr::Binary(op, left, _) = condition
            && op.compares()
            && matches!(
                **left,
                Expr::Total(_) | Expr::Fold(..) | Expr::Count(..) | Expr::Len(_)
            )
            && self
                .syntax
                .names
                .iter()
                .all(|name| !matches!(name.notation, Notation::Decimal(_)))
            && let Ok(value) = self.env.eval(left)
        {
            shown.insert(0, format!("the left side is {value}"));
        }
        if shown.is_empty() {
            return String::new();
        }
        format!(" ({})", shown.join(", "))
    }
}

/// A bound's value, after its formula unless it is a constant.
fn bound(bound: &Bound, value: &str) -> String {
    match bound.expr {
        Expr::Const(_) => value.to_owned(),
        _ => format!("{} = {value}", bound.text),
    }
}
