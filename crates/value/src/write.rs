//! From a value to its literal.

use std::fmt::{self, Display, Formatter, Write};

use crate::value::{Types, Value};

/// A Python literal, which is also JSON unless it needs Python's words or brackets.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write(Types::Python, out)
    }
}

impl Value {
    /// Its literal with a language's own words for truth and nothing, cut after about `most` bytes.
    pub fn abridged(&self, types: Types, most: usize) -> String {
        abridge(most, |out| self.write(types, out))
    }

    pub(crate) fn write(&self, types: Types, out: &mut impl Write) -> fmt::Result {
        let word = |python, json| if types == Types::Python { python } else { json };
        match self {
            Self::None => out.write_str(word("None", "null")),
            Self::Boolean(true) => out.write_str(word("True", "true")),
            Self::Boolean(false) => out.write_str(word("False", "false")),
            Self::Integer(number) => write!(out, "{number}"),
            Self::BigInteger(digits) => out.write_str(digits),
            Self::Decimal(number) if number.is_nan() => out.write_str("nan"),
            Self::Decimal(number) => write!(out, "{number:?}"),
            Self::Text(text) => quote(text, out),
            Self::List(items) => write_items("[", items, "]", types, out),
            Self::Tuple(items) if items.len() == 1 => write_items("(", items, ",)", types, out),
            Self::Tuple(items) => write_items("(", items, ")", types, out),
            Self::Set(items) if items.is_empty() => out.write_str("set()"),
            Self::Set(items) => write_items("{", items, "}", types, out),
            Self::Dictionary(entries) => {
                out.write_char('{')?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    out.write_str(if index == 0 { "" } else { ", " })?;
                    key.write(types, out)?;
                    out.write_str(": ")?;
                    value.write(types, out)?;
                }
                out.write_char('}')
            }
            Self::Other(name) => write!(out, "<{name}>"),
        }
    }
}

fn write_items(
    open: &str,
    items: &[Value],
    close: &str,
    types: Types,
    out: &mut impl Write,
) -> fmt::Result {
    out.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { ", " })?;
        item.write(types, out)?;
    }
    out.write_str(close)
}

fn quote(text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ if letter.is_control() => write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.write_char(letter),
        }?;
    }
    out.write_char('"')
}

/// A text that refuses to grow past a length, which stops the writing of a long value early.
struct Bounded {
    text: String,
    most: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let room = more.floor_char_boundary(self.most - self.text.len());
        self.text.push_str(&more[..room]);
        (room == more.len()).then_some(()).ok_or(fmt::Error)
    }
}

fn abridge(most: usize, write: impl FnOnce(&mut Bounded) -> fmt::Result) -> String {
    let text = String::new();
    let mut out = Bounded { text, most };
    if write(&mut out).is_err() {
        out.text.push('…');
    }
    out.text
}
