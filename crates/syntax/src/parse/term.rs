//! The grammar of expressions, from the loosest operator to the tightest.

use super::Parser;
use super::ast::{Term, TermKind, Word};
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
            let first = Box::new(self.shifted()?);
            self.expect("..")?;
            let last = Box::new(self.shifted()?);
            return Ok(self.made(start, TermKind::Index(index, first, last)));
        }
        let low = self.term()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let high = self.shifted()?;
        Ok(self.made(start, TermKind::Range(Box::new(low), Box::new(high))))
    }

    pub(super) fn term(&mut self) -> Parsed {
        self.joined(&[("or", Op::Or), ("||", Op::Or)], |parser| {
            parser.joined(&[("and", Op::And), ("&&", Op::And)], Self::negation)
        })
    }

    pub(super) fn made(&self, start: usize, kind: TermKind) -> Term {
        let span = self.since(start);
        Term { kind, span }
    }

    pub(super) fn binary(&self, op: Op, left: Term, right: Term) -> Term {
        self.made(
            left.span.start,
            TermKind::Binary(op, Box::new(left), Box::new(right)),
        )
    }

    fn count_operator(&mut self) -> Result<(), FormatError> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            let message = format!("this line has more than {MAX_OPERATORS} operators");
            return Err(FormatError::new(&self.peek().span, message));
        }
        Ok(())
    }

    pub(super) fn operator(&mut self, table: &[(&str, Op)]) -> Result<Option<Op>, FormatError> {
        let found = table.iter().find(|(spelling, _)| self.sees(0, spelling));
        if found.is_some() {
            self.count_operator()?;
            self.advance();
        }
        Ok(found.map(|found| found.1))
    }

    fn joined(&mut self, table: &[(&str, Op)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(op) = self.operator(table)? {
            let right = operand(self)?;
            left = self.binary(op, left, right);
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
        let first = self.shifted()?;
        let mut rest = Vec::new();
        while let Some(op) = self.operator(&COMPARISONS)? {
            rest.push((op, self.shifted()?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.made(start, TermKind::Chain(Box::new(first), rest)))
    }

    /// `x << k` is `x * 2^k`, and `x >> k` is `x / 2^k`.
    fn shifted(&mut self) -> Parsed {
        let mut left = self.sum()?;
        while let Some(op) = self.operator(&[("<<", Op::Mul), (">>", Op::Div)])? {
            let (bits, units) = (self.sum()?, 2);
            let two = self.made(bits.span.start, TermKind::Number { units, places: 0 });
            left = self.binary(op, left, self.binary(Op::Pow, two, bits));
        }
        Ok(left)
    }

    /// Languages disagree on the precedence of bit operators, and `|` also separates ranges. So
    /// they stand only within parentheses, with nothing looser beside them.
    fn bitwise(&mut self, first: fn(&mut Self) -> Parsed) -> Parsed {
        let (mut left, mut earlier) = (first(self)?, None);
        while let Some(op) =
            self.operator(&[("&", Op::BitAnd), ("|", Op::BitOr), ("xor", Op::Xor)])?
        {
            let right = self.shifted()?;
            let is_list = op == Op::BitOr
                && [&left, &right]
                    .iter()
                    .all(|it| matches!(it.kind, TermKind::Number { .. }));
            left = self.binary(op, left, right);
            if is_list
                || *earlier.get_or_insert(op) != op
                || COMPARISONS.iter().any(|it| self.sees(0, it.0))
            {
                let error = FormatError::new(&left.span, "this could be read in two ways");
                return Err(error.with_help("give each bit operator parentheses of its own, as in `(x & 1) == 0`; a list of values has none: `x: 1 | 2`"));
            }
        }
        Ok(left)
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
        let mut base = self.primary()?;
        if self.sees(0, "!") {
            let function = Word {
                text: "factorial".to_owned(),
                ..self.word()
            };
            base = self.made(start, TermKind::Call(function, vec![base]));
        }
        if self.operator(&[("^", Op::Pow), ("**", Op::Pow)])?.is_none() {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.binary(Op::Pow, base, exponent))
    }

    fn primary(&mut self) -> Parsed {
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
                let inner = self.nested(|parser| parser.bitwise(Self::term))?;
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
                terms.push(self.bitwise(Self::argument)?);
            }
            self.expect(")")?;
            return Ok(TermKind::Call(name, terms));
        }
        Ok(TermKind::Name(name.text, self.subscripts()?))
    }

    pub(super) fn subscripts(&mut self) -> Result<Vec<Term>, FormatError> {
        let mut terms = Vec::new();
        while self.eat("[") {
            terms.push(self.bitwise(Self::term)?);
            self.expect("]")?;
        }
        Ok(terms)
    }
}
