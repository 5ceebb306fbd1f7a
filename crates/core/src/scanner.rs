//! Reads bounded numbers from an input, however it is spaced.

use std::ops::RangeInclusive;

/// The most bytes of a bad token that a message repeats.
const QUOTED_BYTES: usize = 20;

/// An input breaks its problem's constraints. It displays as the reason, without the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct InputError {
    line: usize,
    reason: String,
}

impl InputError {
    /// The line at fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// `text` without a leading UTF-8 byte order mark.
pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// A position in an input. Lines are counted only when there is an error to report.
pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a [u8]) -> Self {
        Self {
            text: without_bom(text),
            position: 0,
        }
    }

    /// The next number, which messages call `name`.
    pub(crate) fn number<T>(
        &mut self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: Copy + PartialOrd + TryFrom<u64> + std::fmt::Display,
    {
        let token = self.token();
        let number = parse_decimal(token).and_then(|number| T::try_from(number).ok());
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (low, high) = range.into_inner();
                let found = describe(token);
                self.error(format!(
                    "expected {name}, from {low} to {high}, but found {found}"
                ))
            })
    }

    /// Requires that only white space is left.
    pub(crate) fn finish(mut self) -> Result<(), InputError> {
        match self.token() {
            [] => Ok(()),
            token => Err(self.error(format!(
                "expected the end of the input, but found {}",
                describe(token)
            ))),
        }
    }

    /// An error at the token that was read last.
    #[cold]
    pub(crate) fn error(&self, reason: String) -> InputError {
        let read = &self.text[..self.position];
        let line = 1 + read.iter().filter(|&&byte| byte == b'\n').count();
        InputError { line, reason }
    }

    /// The next token; empty at the end of the input.
    fn token(&mut self) -> &'a [u8] {
        let rest = self.text[self.position..].trim_ascii_start();
        let length = rest
            .iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(rest.len());
        self.position = self.text.len() - rest.len() + length;
        &rest[..length]
    }
}

fn parse_decimal(token: &[u8]) -> Option<u64> {
    if token.is_empty() {
        return None;
    }
    token.iter().try_fold(0u64, |number, &byte| {
        let digit = char::from(byte).to_digit(10)?;
        number.checked_mul(10)?.checked_add(digit.into())
    })
}

fn describe(token: &[u8]) -> String {
    match token.len() {
        0 => "the end of the input".to_owned(),
        1..=QUOTED_BYTES => format!("`{}`", token.escape_ascii()),
        _ => format!("`{}…`", token[..QUOTED_BYTES].escape_ascii()),
    }
}
