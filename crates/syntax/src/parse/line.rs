//! The grammar of one line of values.

use super::Parser;
use super::ast::{self, Entry, Field, Line, Statement, Word};
use super::lexer::TokenKind;
use crate::error::{FormatError, nearest};

impl Parser<'_> {
    pub(super) fn line(&mut self, is_hidden: bool) -> Result<Statement, FormatError> {
        let (mut entries, mut joins) = (Vec::new(), Vec::new());
        let mut is_weight = false;
        loop {
            entries.push(if self.declares(0) {
                Entry::Field(self.field(is_weight)?)
            } else if self.starts_literal() && !is_weight && !is_hidden {
                Entry::Literal(self.literal()?)
            } else if self.peek().kind == TokenKind::Word {
                return Err(undeclared(&self.word()));
            } else {
                return Err(self.unexpected("a name and its range, such as `n: 1..100`"));
            });
            is_weight = self.eat("with");
            if matches!(entries.last(), Some(Entry::Field(_))) {
                self.refuse_thousands()?;
            }
            // In `n: 1~100` a range was meant.
            let may_join = self.ahead(1).kind == TokenKind::Quoted || self.declares(1);
            let is_joined = may_join && !is_weight && !is_hidden && self.eat("~");
            joins.push(is_joined);
            if !is_weight && !is_joined && !self.eat(",") {
                unjoin_spaces(&mut entries, &mut joins);
                return Ok(Statement::Line(Line {
                    entries,
                    joins,
                    is_hidden,
                }));
            }
        }
    }

    /// `1..200,000` would otherwise be a range and then the literal 0.
    fn refuse_thousands(&self) -> Result<(), FormatError> {
        let comma = self.peek().span.clone();
        if let [b'0'..=b'9', b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] =
            self.text.as_bytes()[comma.start.saturating_sub(1)..]
        {
            let error = FormatError::new(&comma, "a comma separates values, not thousands");
            return Err(error.with_help("write `200_000` or `2e5`"));
        }
        Ok(())
    }

    pub(super) fn starts_literal(&self) -> bool {
        let kind = &self.peek().kind;
        matches!(
            kind,
            TokenKind::Quoted | TokenKind::Number { .. } | TokenKind::Symbol("-")
        )
    }

    pub(super) fn literal(&mut self) -> Result<Word, FormatError> {
        let start = self.peek().span.start;
        let sign = if self.eat("-") { "-" } else { "" };
        let spelling = self.spelling(self.peek());
        let text = match self.peek().kind {
            TokenKind::Quoted if sign.is_empty() => ast::unescape(&spelling[1..spelling.len() - 1]),
            TokenKind::Number { units, places: 0 } if !spelling.contains('.') => {
                format!("{sign}{units}")
            }
            _ => return Err(self.unexpected("a whole number or a word in quotes")),
        };
        self.advance();
        if self.sees(0, "..") || self.sees(0, "|") {
            let error = FormatError::new(&self.since(start), "these values need a name");
            return Err(error.with_help("put one in front, as in `n: 1..100`"));
        }
        let span = self.since(start);
        Ok(Word { text, span })
    }

    fn field(&mut self, is_weight: bool) -> Result<Field, FormatError> {
        let name = self.word();
        let mut axes = Vec::new();
        while self.eat("[") {
            axes.push(self.argument()?);
            self.expect("]")?;
        }
        self.expect(":")?;
        let mut options = vec![self.argument()?];
        while self.eat("|") {
            options.push(self.argument()?);
        }
        let (mut modifiers, mut joiner, mut ends) = (Vec::new(), None, None);
        while self.peek().kind == TokenKind::Word && !self.sees(0, "with") && !self.declares(0) {
            let mut modifier = self.word();
            match (modifier.text.as_str(), &self.peek().kind) {
                ("joined", TokenKind::Quoted) => joiner = Some(self.literal()?),
                ("as", TokenKind::Symbol("(")) => {
                    ends = Some([self.end_name("(")?, self.end_name(",")?])
                }
                ("from" | "padded", TokenKind::Number { .. }) => {
                    modifier.text = format!("{} {}", modifier.text, self.word().text);
                    modifier.span = self.since(modifier.span.start);
                    modifiers.push(modifier);
                }
                _ => modifiers.push(modifier),
            }
        }
        Ok(Field {
            name,
            axes,
            options,
            modifiers,
            joiner,
            ends,
            is_weight,
        })
    }

    /// A name in `(u, v)`, with the symbol before it and, for the second, the one after.
    fn end_name(&mut self, before: &str) -> Result<Word, FormatError> {
        self.expect(before)?;
        if self.peek().kind != TokenKind::Word {
            return Err(self.unexpected("a name, as in `as (u, v)`"));
        }
        let name = self.word();
        if before == "," {
            self.expect(")")?;
        }
        Ok(name)
    }
}

/// `x ~ ", " ~ y` is `x ~ ",", y`.
fn unjoin_spaces(entries: &mut [Entry], joins: &mut [bool]) {
    for (at, entry) in entries.iter_mut().enumerate() {
        let Entry::Literal(Word { text, .. }) = entry else {
            continue;
        };
        if joins[at] && text.len() > 1 && text.ends_with(' ') {
            text.pop();
            joins[at] = false;
        }
        if at > 0 && joins[at - 1] && text.len() > 1 && text.starts_with(' ') {
            text.remove(0);
            joins[at - 1] = false;
        }
    }
}

pub(super) fn undeclared(word: &Word) -> FormatError {
    let name = &word.text;
    let error = FormatError::new(
        &word.span,
        format!("expected `:` and a range after `{name}`"),
    );
    let keywords = ["repeat", "require", "if", "else"];
    error.with_help(match nearest(name, &keywords) {
        Some(keyword) if keyword == name => format!("`{name}` starts a line: put `;` before it"),
        Some(keyword) => format!("did you mean `{keyword}`?"),
        None if ["for", "while", "loop"].contains(&name.as_str()) => {
            "lines are repeated with `repeat n { … }`".to_owned()
        }
        None => format!("write `{name}: 1..100` for a number, or \"{name}\" for the word itself"),
    })
}
