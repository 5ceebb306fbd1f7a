//! From a format's text to its statements, by recursive descent.
//!
//! No word is reserved: a keyword counts as one only where a name could not stand.

pub(crate) mod ast;
mod lexer;
mod line;
mod statement;
mod term;

pub(crate) use lexer::MAX_PLACES;

use crate::error::FormatError;
use crate::syntax::Span;
use ast::{Statement, Word};
use lexer::{Token, TokenKind};

/// The longest format, in bytes.
const MAX_TEXT: usize = 64 * 1024;
/// How deep blocks and parentheses may nest.
const MAX_NESTING: usize = 32;

/// A format, or a narrowing of one, as it was written.
#[derive(Debug)]
pub(crate) struct Document {
    pub text: String,
    pub statements: Vec<Statement>,
    pub canonical: String,
}

impl Document {
    pub(crate) fn parse(text: &str) -> Result<Self, FormatError> {
        if text.len() > MAX_TEXT {
            let message = format!("the format is longer than {} KiB", MAX_TEXT / 1024);
            let help = "a format describes the input in a few lines; is this the input itself?";
            return Err(FormatError::new(&(0..0), message).with_help(help));
        }
        let tokens = lexer::tokens(text)?;
        let mut parser = Parser {
            text,
            tokens: &tokens,
            at: 0,
            nesting: 0,
            operators: 0,
            vars: Vec::new(),
        };
        parser.version()?;
        let canonical = lexer::canonical(text, &tokens[parser.at..]);
        let statements = parser.statements()?;
        if parser.peek().kind != TokenKind::End {
            return Err(FormatError::new(
                &parser.peek().span,
                "this `}` closes nothing",
            ));
        }
        Ok(Self {
            text: text.to_owned(),
            statements,
            canonical,
        })
    }
}

struct Parser<'t> {
    text: &'t str,
    /// Ends with [`TokenKind::End`].
    tokens: &'t [Token],
    at: usize,
    nesting: usize,
    /// Counted within the current statement, to bound the depth of its tree.
    operators: usize,
    /// The names that a `var` has declared so far.
    vars: Vec<String>,
}

impl<'t> Parser<'t> {
    fn ahead(&self, distance: usize) -> &'t Token {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &'t Token {
        self.ahead(0)
    }

    fn advance(&mut self) -> &'t Token {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.at.saturating_sub(1)].span.end.max(start)
    }

    fn spelling(&self, token: &Token) -> &'t str {
        &self.text[token.span.clone()]
    }

    /// Whether the token `distance` ahead is this symbol or word.
    fn sees(&self, distance: usize, spelling: &str) -> bool {
        self.spelling(self.ahead(distance)) == spelling
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let seen = self.sees(0, spelling);
        self.at += usize::from(seen);
        seen
    }

    fn expect(&mut self, spelling: &str) -> Result<(), FormatError> {
        if self.eat(spelling) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{spelling}`")))
    }

    fn word(&mut self) -> Word {
        let token = self.advance();
        Word {
            text: self.spelling(token).to_owned(),
            span: token.span.clone(),
        }
    }

    fn skip_breaks(&mut self) {
        while self.peek().kind == TokenKind::Break {
            self.at += 1;
        }
    }

    fn unexpected(&self, wanted: &str) -> FormatError {
        let token = self.peek();
        let (found, span) = match token.kind {
            TokenKind::End => ("the end of the format".to_owned(), token.span.clone()),
            TokenKind::Break => {
                let end = self.since(0).end;
                ("the end of the line".to_owned(), end..end)
            }
            _ => (format!("`{}`", self.spelling(token)), token.span.clone()),
        };
        let error = FormatError::new(&span, format!("expected {wanted}, found {found}"));
        match token.kind {
            TokenKind::Symbol("=") => error.with_help(
                "compare with `==`; declare with a colon, as in `n: 1..100` (both ends included)",
            ),
            TokenKind::Symbol("[") => {
                error.with_help("a range is written `1..100`, and includes both ends")
            }
TokenKind::Symbol("&") => error.with_help("join conditions with `and`; a bit operator stands in parentheses, as in `(x & 1) == 0`"),
TokenKind::Symbol("~") => error.with_help("a range is written with two dots, as in `1..100`; `~` joins a name or quoted text to the value before it"),
_ => error,
        }
    }

    fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, FormatError>,
    ) -> Result<T, FormatError> {
        if self.nesting == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(FormatError::new(&self.peek().span, message));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn version(&mut self) -> Result<(), FormatError> {
        self.skip_breaks();
        if self.sees(0, "version") && matches!(self.ahead(1).kind, TokenKind::Number { .. }) {
            self.advance();
            let version = self.word();
            if version.text != "1" {
                let message = format!("format version {} is not known", version.text);
                let help = "this release reads version 1; a newer one may read this format";
                return Err(FormatError::new(&version.span, message).with_help(help));
            }
        }
        Ok(())
    }
}
