//! The grammar of statements and blocks.

use super::Parser;
use super::ast::{Assign, Repeat, Statement, TermKind, Until};
use super::lexer::TokenKind;
use super::line::undeclared;
use crate::error::FormatError;
use crate::syntax::Op;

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
            let is_plain = matches!(
                statement,
                Statement::Line(_) | Statement::Require(_) | Statement::Assign(_)
            );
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

    pub(super) fn declares(&self, distance: usize) -> bool {
        self.ahead(distance).kind == TokenKind::Word
            && (self.sees(distance + 1, ":") || self.sees(distance + 1, "["))
    }

    fn statement(&mut self) -> Result<Statement, FormatError> {
        if self.assigns() {
            return self.assignment();
        }
        if self.peek().kind != TokenKind::Word || self.declares(0) {
            return self.line(false);
        }
        let keyword = self.word();
        match keyword.text.as_str() {
            "repeat" => self.repeat(keyword.span.start),
            "if" => self.conditional(),
            "hidden" if self.declares(0) => self.line(true),
            "var" if self.peek().kind == TokenKind::Word => self.var(),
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

    /// Whether a `var` is about to be given a value.
    fn assigns(&self) -> bool {
        let (mut distance, mut open) = (1, 0);
        while (open > 0 || self.sees(distance, "[")) && self.ahead(distance).kind != TokenKind::End
        {
            open += i32::from(self.sees(distance, "[")) - i32::from(self.sees(distance, "]"));
            distance += 1;
        }
        distance += usize::from(self.sees(distance, "+") || self.sees(distance, "-"));
        self.sees(distance, "=") && self.vars.iter().any(|name| self.sees(0, name))
    }

    fn var(&mut self) -> Result<Statement, FormatError> {
        let (name, mut subscripts) = (self.word(), 0);
        let help = "write `var size = 0`, or `var seen[] = 0` for a table with any keys";
        while self.eat("[") {
            self.expect("]").map_err(|error| error.with_help(help))?;
            subscripts += 1;
        }
        self.expect("=").map_err(|error| error.with_help(help))?;
        self.vars.push(name.text.clone());
        Ok(Statement::Assign(Assign {
            name,
            declares: Some(subscripts),
            keys: Vec::new(),
            value: self.term()?,
        }))
    }

    fn assignment(&mut self) -> Result<Statement, FormatError> {
        let (name, keys) = (self.word(), self.subscripts()?);
        let old = self.made(
            name.span.start,
            TermKind::Name(name.text.clone(), keys.clone()),
        );
        let op = self.operator(&[("+", Op::Add), ("-", Op::Sub)])?;
        self.expect("=")?;
        let mut value = self.term()?;
        if let Some(op) = op {
            value = self.binary(op, old, value);
        }
        Ok(Statement::Assign(Assign {
            name,
            declares: None,
            keys,
            value,
        }))
    }
}
