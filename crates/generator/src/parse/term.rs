//! The grammar of expressions, from the loosest operator to the tightest.

use super::Parser;
use super::ast::{Term, TermKind};
use super::lexer::TokenKind;
use crate::error::FormatError;
use crate::syntax::Op;

/// The most operators and arguments in one statement.
const MAX_OPERATORS: usize = 200;

type Parsed = Result<Term, FormatError>;

const COMPARISONS: [(&str, Op); 6] = [
    ("==", Op::Eq),
    ("!=", Op::Ne),
    ("<", Op::Lt),
    ("<=", Op::Le),
    (">", Op::Gt),
    (">=", Op::Ge),
];

impl Parser<'_> {
    /// An expression, a range, or an index with its range.
    pub(super) fn argument(&mut self) -> Parsed {
        let start = self.peek().span.start;
        if self.peek().kind == TokenKind::Word && self.sees(1, "in") {
            let index = self.word();
            self.advance();
            let first = Box::new(self.sum()?);
            self.expect("..")?;
            let last = Box::new(self.sum()?);
            return Ok(self.made(start, TermKind::Index(index, first, last)));
        }
        let low = self.term()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let high = self.sum()?;
        Ok(self.made(start, TermKind::Range(Box::new(low), Box::new(high))))
    }

    pub(super) fn term(&mut self) -> Parsed {
        self.joined(&[("or", Op::Or), ("||", Op::Or)], |parser| {
            parser.joined(&[("and", Op::And), ("&&", Op::And)], Self::negation)
        })
    }

    fn made(&self, start: usize, kind: TermKind) -> Term {
        let span = self.since(start);
        Term { kind, span }
    }

    fn count_operator(&mut self) -> Result<(), FormatError> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            let message = format!("this line has more than {MAX_OPERATORS} operators");
            return Err(FormatError::new(&self.peek().span, message));
        }
        Ok(())
    }

    fn operator(&mut self, table: &[(&str, Op)]) -> Result<Option<Op>, FormatError> {
        let found = table.iter().find(|(spelling, _)| self.sees(0, spelling));
        if found.is_some() {
            self.count_operator()?;
            self.advance();
        }
        Ok(found.map(|found| found.1))
    }

    fn joined(&mut self, table: &[(&str, Op)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.peek().span.start;
        let mut left = operand(self)?;
        while let Some(op) = self.operator(table)? {
            let right = operand(self)?;
            left = self.made(start, TermKind::Binary(op, Box::new(left), Box::new(right)));
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed {
        let start = self.peek().span.start;
        let operand_follows = matches!(
            self.ahead(1).kind,
            TokenKind::Word | TokenKind::Number { .. } | TokenKind::Quoted | TokenKind::Symbol("(")
        );
        if self.eat("!") || (operand_follows && self.eat("not")) {
            let inner = self.nested(Self::negation)?;
            return Ok(self.made(start, TermKind::Not(Box::new(inner))));
        }
        let first = self.sum()?;
        let mut rest = Vec::new();
        while let Some(op) = self.operator(&COMPARISONS)? {
            rest.push((op, self.sum()?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.made(start, TermKind::Chain(Box::new(first), rest)))
    }

    fn sum(&mut self) -> Parsed {
        self.joined(&[("+", Op::Add), ("-", Op::Sub)], |parser| {
            let products = [("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)];
            parser.joined(&products, Self::signed)
        })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.peek().span.start;
        if self.eat("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.made(start, TermKind::Negate(Box::new(inner))));
        }
        let base = self.scalar()?;
        if self.operator(&[("^", Op::Pow), ("**", Op::Pow)])?.is_none() {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        let power = TermKind::Binary(Op::Pow, Box::new(base), Box::new(exponent));
        Ok(self.made(start, power))
    }

    fn scalar(&mut self) -> Parsed {
        let start = self.peek().span.start;
        let kind = match self.peek().kind {
            TokenKind::Number { units, places } => {
                self.advance();
                TermKind::Number { units, places }
            }
            TokenKind::Quoted => {
                let quoted = self.word().text;
                TermKind::Quoted(quoted[1..quoted.len() - 1].to_owned())
            }
            TokenKind::Symbol("(") => {
                self.advance();
                let inner = self.nested(Self::term)?;
                self.expect(")")?;
                inner.kind
            }
            TokenKind::Word => self.nested(Self::name_or_call)?,
            _ => return Err(self.unexpected("a number or a name")),
        };
        Ok(self.made(start, kind))
    }

    fn name_or_call(&mut self) -> Result<TermKind, FormatError> {
        let name = self.word();
        let mut terms = Vec::new();
        if self.eat("(") {
            while terms.is_empty() || self.eat(",") {
                self.count_operator()?;
                terms.push(self.argument()?);
            }
            self.expect(")")?;
            return Ok(TermKind::Call(name, terms));
        }
        while self.eat("[") {
            terms.push(self.term()?);
            self.expect("]")?;
        }
        Ok(TermKind::Name(name.text, terms))
    }
}
