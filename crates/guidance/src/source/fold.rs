//! The values of constant expressions, such as `1e9 + 7` and `(1 << 20) - 1`.
//!
//! One grammar stands for every language. A wrong value only costs a few runs, so it may be rough.

use std::collections::HashMap;

use super::{Token, code_at};

/// How deeply brackets and operators may nest.
const DEEPEST: u32 = 12;
const UNARY_PRECEDENCE: u8 = 6;

/// Reads the expressions of one source.
pub(super) struct ConstantFolder<'a> {
    pub(super) tokens: &'a [Token],
    /// The names that were given a constant value.
    pub(super) names: HashMap<&'a str, i128>,
    /// The value of every expression read, and of each of its parts.
    pub(super) integers: Vec<i128>,
    pub(super) decimals: Vec<f64>,
}

impl ConstantFolder<'_> {
    /// The value of the longest constant expression at `at`, and where it ends.
    pub(super) fn fold(&mut self, at: usize) -> Option<(i128, usize)> {
        self.expression(at, 0, 0)
    }

    fn expression(&mut self, at: usize, least: u8, depth: u32) -> Option<(i128, usize)> {
        if depth > DEEPEST {
            return None;
        }
        let (mut value, mut end) = self.operand(at, depth)?;
        self.integers.push(value);
        while let Some((precedence, length, apply)) = self.operator(end)
            && precedence > least
            && let Some((right, after)) = self.expression(end + length, precedence, depth + 1)
            && let Some(result) = apply(value, right)
        {
            (value, end) = (result, after);
            self.integers.push(value);
        }
        Some((value, end))
    }

    fn operand(&mut self, at: usize, depth: u32) -> Option<(i128, usize)> {
        let tokens = self.tokens;
        let closed =
            |(value, end), mark| (code_at(tokens, end) == mark).then_some((value, end + 1));
        match code_at(tokens, at) {
            "-" => {
                let (value, end) = self.expression(at + 1, UNARY_PRECEDENCE, depth + 1)?;
                Some((value.checked_neg()?, end))
            }
            "(" => closed(self.expression(at + 1, 0, depth + 1)?, ")"),
            "pow" if code_at(tokens, at + 1) == "(" => {
                let (base, end) = closed(self.expression(at + 2, 0, depth + 1)?, ",")?;
                let (exponent, end) = closed(self.expression(end, 0, depth + 1)?, ")")?;
                Some((power(base, exponent)?, end))
            }
            word if word.starts_with(|it: char| it.is_ascii_digit()) => self.literal(at),
            word => {
                let owner = code_at(tokens, at.wrapping_sub(2));
                let value = self
                    .names
                    .get(word)
                    .copied()
                    .or_else(|| limit(owner, word))?;
                Some((value, at + 1))
            }
        }
    }

    /// A number, whose point and exponent are tokens of their own. One with a fraction is noted, and
    /// is no operand.
    fn literal(&mut self, at: usize) -> Option<(i128, usize)> {
        let code = |at| code_at(self.tokens, at);
        let has_digit = |at| code(at).starts_with(|it: char| it.is_ascii_digit());
        let is_fraction =
            |at: usize| code(at.wrapping_sub(1)) == "." && has_digit(at.wrapping_sub(2));
        if is_fraction(at) {
            return None;
        }
        let (mut text, mut end) = (code(at).to_ascii_lowercase(), at + 1);
        for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
            if let Some(digits) = text.replace(['_', '\''], "").strip_prefix(prefix) {
                let digits = digits.split(|it: char| !it.is_digit(radix)).next()?;
                return Some((i128::from_str_radix(digits, radix).ok()?, end));
            }
        }
        if has_digit(end + 1) && is_fraction(end + 1) {
            (text, end) = (
                format!("{text}.{}", code(end + 1).to_ascii_lowercase()),
                end + 2,
            );
        }
        if text.ends_with('e') && matches!(code(end), "+" | "-") && has_digit(end + 1) {
            (text, end) = (format!("{text}{}{}", code(end), code(end + 1)), end + 2);
        }
        let text = text.replace(['_', '\''], "");
        let text = text
            .split(|it: char| it.is_alphabetic() && it != 'e')
            .next()?;
        if let Ok(value) = text.parse() {
            return Some((value, end));
        }
        let value: f64 = text.parse().ok()?;
        if value.fract() == 0.0 && value < 1e38 {
            // Through its shortest digits, since 1e23 as a float is not ten to the 23rd.
            return Some((value.to_string().parse().ok()?, end));
        }
        self.decimals.extend(value.is_finite().then_some(value));
        None
    }

    /// The precedence of the operator at `at`, its number of tokens, and what it does.
    fn operator(&self, at: usize) -> Option<(u8, usize, Operator)> {
        let shift: Operator = |left, right| left.checked_mul(power(2, right)?);
        Some(
            match (code_at(self.tokens, at), code_at(self.tokens, at + 1)) {
                _ if self.tokens.get(at)?.starts_line => return None,
                ("*", "*") => (UNARY_PRECEDENCE + 1, 2, power),
                ("*", _) => (5, 1, i128::checked_mul),
                ("/", "/") => (5, 2, i128::checked_div),
                ("/", _) => (5, 1, i128::checked_div),
                ("+", _) => (4, 1, i128::checked_add),
                ("-", _) => (4, 1, i128::checked_sub),
                ("<", "<") => (3, 2, shift),
                ("shl", _) => (3, 1, shift),
                (">", ">") => (3, 2, |left, right| left.checked_div(power(2, right)?)),
                ("|", _) => (1, 1, |left, right| Some(left | right)),
                _ => return None,
            },
        )
    }
}

type Operator = fn(i128, i128) -> Option<i128>;

fn power(base: i128, exponent: i128) -> Option<i128> {
    base.checked_pow(exponent.try_into().ok()?)
}

/// The limits that standard libraries name.
fn limit(owner: &str, name: &str) -> Option<i128> {
    Some(match (owner, name) {
        ("Long", "MAX_VALUE")
        | (_, "LLONG_MAX" | "LONG_MAX" | "INT64_MAX" | "MaxInt64" | "maxsize") => i64::MAX.into(),
        ("Long", "MIN_VALUE") | (_, "LLONG_MIN" | "LONG_MIN" | "INT64_MIN" | "MinInt64") => {
            i64::MIN.into()
        }
        (_, "MAX_VALUE" | "INT_MAX" | "INT32_MAX" | "MaxInt32") => i32::MAX.into(),
        (_, "MIN_VALUE" | "INT_MIN" | "INT32_MIN" | "MinInt32") => i32::MIN.into(),
        (_, "UINT_MAX" | "UINT32_MAX" | "MaxUint32") => u32::MAX.into(),
        (_, "SHRT_MAX") => i16::MAX.into(),
        (_, "MAX_SAFE_INTEGER") => (1 << 53) - 1,
        _ => return None,
    })
}
