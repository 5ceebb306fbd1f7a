//! One number or string of an input, and the words for what is wrong with it.

use super::Reader;
use super::cursor::{Read, Spacing, excerpt, mismatch};
use crate::domain::Domain;
use crate::input::Value;
use crate::syntax::{Bound, Expr, Field, Notation, Number, Text, TextKind};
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
        let Some(token) = self.cursor.try_token() else {
            return before.expected_token(&self.label(label));
        };
        let start = self.cursor.at - token.len();
        let value = match &number.notation {
            Notation::Integer => integer(token),
            Notation::Decimal(places) => decimal(token, *places, self.cursor.spacing),
            Notation::Words(words) => {
                let position = words.iter().position(|word| word.as_bytes() == token);
                position
                    .map(|at| at as i128)
                    .ok_or("is not one of the words")
            }
        };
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
        let mut letters = if text.kind == TextKind::Line {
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

const TOO_LONG: &str = "has too many digits";

#[inline]
pub(super) fn integer(token: &[u8]) -> Result<i128, &'static str> {
    let (negative, digits) = match token {
        [b'-', digits @ ..] => (true, digits),
        _ => (false, token),
    };
    let magnitude = natural(digits, "is not a whole number")?;
    match digits {
        [b'0', _, ..] => Err("has a leading zero"),
        [b'0'] if negative => Err("is zero with a minus sign"),
        _ if negative => 0i128.checked_sub_unsigned(magnitude).ok_or(TOO_LONG),
        _ => i128::try_from(magnitude).map_err(|_| TOO_LONG),
    }
}

#[inline]
fn natural(digits: &[u8], otherwise: &'static str) -> Result<u128, &'static str> {
    // Nineteen digits always fit in 64 bits, which is much the quicker.
    let (head, tail) = digits.split_at(digits.len().min(19));
    let mut value = 0u64;
    for byte in head {
        let digit = byte.wrapping_sub(b'0');
        if digit > 9 {
            return Err(otherwise);
        }
        value = value * 10 + u64::from(digit);
    }
    if head.is_empty() || !tail.iter().all(u8::is_ascii_digit) {
        return Err(otherwise);
    }
    let longer = |value: u128, byte: &u8| value.checked_mul(10)?.checked_add((byte - b'0').into());
    tail.iter().try_fold(value.into(), longer).ok_or(TOO_LONG)
}

fn decimal(token: &[u8], places: u32, spacing: Spacing) -> Result<i128, &'static str> {
    const NOT_DECIMAL: &str = "is not a decimal number";
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let (whole, fraction) = (parts.next().unwrap_or(&[]), parts.next());
    let units = natural(whole, NOT_DECIMAL)?.checked_mul(10u128.pow(places));
    let fraction = match fraction {
        Some(digits) if digits.len() > places as usize && digits.iter().all(u8::is_ascii_digit) => {
            return Err("has too many decimal places");
        }
        Some(digits) => natural(digits, NOT_DECIMAL)? * 10u128.pow(places - digits.len() as u32),
        None => 0,
    };
    let units = units.and_then(|units| i128::try_from(units.checked_add(fraction)?).ok());
    let negative = unsigned.len() < token.len();
    match units.ok_or(TOO_LONG)? {
        _ if whole.len() > 1 && whole[0] == b'0' => Err("has a leading zero"),
        0 if negative && spacing == Spacing::Strict => Err("is zero with a minus sign"),
        units => Ok(if negative { -units } else { units }),
    }
}
