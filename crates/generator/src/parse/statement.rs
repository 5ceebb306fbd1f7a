//! The grammar of lines and blocks.

use super::Parser;
use super::ast::{self, Entry, Field, Repeat, Statement, Until, Word};
use super::lexer::TokenKind;
use crate::error::{FormatError, nearest};

impl Parser<'_> {
    /// Statements up to a `}` or the end.
    pub(super) fn statements(&mut self) -> Result<Vec<Statement>, FormatError> {
        let mut statements = Vec::new();
        loop {
            self.skip_breaks();
            if self.peek().kind == TokenKind::End || self.sees(0, "}") {
                return Ok(statements);
            }
            self.operators = 0;
            let statement = self.statement()?;
            let is_plain = matches!(statement, Statement::Line(_) | Statement::Require(_));
            let ends = matches!(
                self.peek().kind,
                TokenKind::Break | TokenKind::End | TokenKind::Symbol("}")
            );
            if is_plain && !ends {
                let error = self.unexpected("the end of the line");
                return Err(match (&statement, error.help()) {
                    (_, Some(_)) => error,
                    (Statement::Require(_), _) => error.with_help("join conditions with `and`"),
                    _ => error.with_help("a range is `1..n`; `,` separates the values of a line, and `;` starts a new line"),
                });
            }
            statements.push(statement);
        }
    }

    fn declares(&self, distance: usize) -> bool {
        self.ahead(distance).kind == TokenKind::Word
            && (self.sees(distance + 1, ":") || self.sees(distance + 1, "["))
    }

    fn statement(&mut self) -> Result<Statement, FormatError> {
        if self.peek().kind != TokenKind::Word || self.declares(0) {
            return self.line();
        }
        let keyword = self.word();
        match keyword.text.as_str() {
            "repeat" => self.repeat(keyword.span.start),
            "if" => self.conditional(),
            "one" => self.one_of(keyword.span.start),
            "require" => Ok(Statement::Require(self.term()?)),
            "else" | "or" => {
                let opener = if keyword.text == "or" { "one of" } else { "if" };
                let message = format!("this `{}` follows no `{opener}`", keyword.text);
                Err(FormatError::new(&keyword.span, message))
            }
            _ => Err(undeclared(&keyword)),
        }
    }

    fn block(&mut self) -> Result<Vec<Statement>, FormatError> {
        self.eat_after_breaks("{", false);
        let open = self.peek().span.clone();
        self.expect("{")?;
        let statements = self.nested(Self::statements)?;
        if !self.eat("}") {
            let error = FormatError::new(&open, "this `{` is never closed");
            return Err(error.with_help("add a `}` after the block's last line"));
        }
        Ok(statements)
    }

    /// Moves to `keyword` if only line breaks come before it, and past it if `take` is set.
    fn eat_after_breaks(&mut self, keyword: &str, take: bool) -> bool {
        let start = self.at;
        self.skip_breaks();
        let seen = self.sees(0, keyword) && !self.declares(0);
        self.at = if seen {
            self.at + usize::from(take)
        } else {
            start
        };
        seen
    }

    fn repeat(&mut self, start: usize) -> Result<Statement, FormatError> {
        if self.sees(0, "until") && (self.sees(1, "eof") || self.ahead(1).kind == TokenKind::Quoted)
        {
            let error = FormatError::new(&self.peek().span, "how many rounds can there be?");
            return Err(error.with_help("give a range, as in `repeat 1..100 until eof { … }`"));
        }
        let count = self.argument()?;
        let mut distinct = self.eat("distinct");
        let until = if !self.eat("until") {
            None
        } else if self.eat("eof") || self.eat("EOF") {
            Some(Until::Eof)
        } else if self.starts_literal() {
            Some(Until::Sentinel(self.literal()?))
        } else {
            return Err(self.unexpected("`eof` or a closing line in quotes, such as \"0 0\""));
        };
        distinct |= self.eat("distinct");
        Ok(Statement::Repeat(Box::new(Repeat {
            span: self.since(start),
            count,
            until,
            distinct,
            body: self.block()?,
        })))
    }

    fn conditional(&mut self) -> Result<Statement, FormatError> {
        let condition = self.term()?;
        let then = self.block()?;
        let otherwise = if !self.eat_after_breaks("else", true) {
            Vec::new()
        } else if self.eat("if") {
            vec![self.nested(Self::conditional)?]
        } else {
            self.block()?
        };
        Ok(Statement::If {
            condition,
            branches: [then, otherwise],
        })
    }

    fn one_of(&mut self, start: usize) -> Result<Statement, FormatError> {
        self.expect("of")?;
        let span = self.since(start);
        let mut branches = vec![self.block()?];
        while self.eat_after_breaks("or", true) {
            branches.push(self.block()?);
        }
        Ok(Statement::OneOf(span, branches))
    }

    fn line(&mut self) -> Result<Statement, FormatError> {
        let mut entries = Vec::new();
        let mut is_weight = false;
        loop {
            entries.push(if self.declares(0) {
                Entry::Field(self.field(is_weight)?)
            } else if self.starts_literal() && !is_weight {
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
            if !is_weight && !self.eat(",") {
                return Ok(Statement::Line(entries));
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

    fn starts_literal(&self) -> bool {
        let kind = &self.peek().kind;
        matches!(
            kind,
            TokenKind::Quoted | TokenKind::Number { .. } | TokenKind::Symbol("-")
        )
    }

    fn literal(&mut self) -> Result<Word, FormatError> {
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
        let mut modifiers = Vec::new();
        while self.peek().kind == TokenKind::Word && !self.sees(0, "with") && !self.declares(0) {
            let mut modifier = self.word();
            if modifier.text == "from" && matches!(self.peek().kind, TokenKind::Number { .. }) {
                modifier.text = format!("from {}", self.word().text);
                modifier.span = self.since(modifier.span.start);
            }
            modifiers.push(modifier);
        }
        Ok(Field {
            name,
            axes,
            options,
            modifiers,
            is_weight,
        })
    }
}

fn undeclared(word: &Word) -> FormatError {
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
