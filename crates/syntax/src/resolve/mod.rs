//! From a format as written to its [`Syntax`]: names are looked up, types checked, shorthands
//! spelled out and narrowings applied.

mod call;
mod expr;
mod field;
mod hidden;
mod item;
mod joining;
mod line;
mod narrow;
mod reachable;
mod scope;
mod var;

use std::sync::Arc;

use crate::error::FormatError;
use crate::interrupt::Interrupt;
use crate::parse::Document;
use crate::parse::ast::{self, Term, TermKind, Until};
use crate::syntax::{
    Axis, Block, Choice, Condition, Expr, Item, Name, NameId, Op, Origin, Repeat, Rounds, Span,
    Statement, Syntax,
};
use narrow::Narrowing;
use scope::{Scope, ScopeId, Type};

type Resolved<T> = Result<T, FormatError>;

fn advice<T>(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Resolved<T> {
    Err(FormatError::new(span, message).with_help(help))
}

fn mistake<T>(span: &Span, message: impl Into<String>) -> Resolved<T> {
    Err(FormatError::new(span, message))
}

pub(crate) fn resolve(
    document: &Document,
    narrowings: &[Arc<Document>],
    interrupt: Interrupt,
) -> Resolved<Syntax> {
    let mut resolver = Resolver {
        text: &document.text,
        breaks: memchr::memchr_iter(b'\n', document.text.as_bytes()).collect(),
        narrowings: narrow::collect(narrowings)?,
        names: Vec::new(),
        types: Vec::new(),
        scopes: vec![Scope::default()],
        scope: 0,
        totals: 0,
        choices: 0,
        nodes: 0,
        after_eof: false,
        is_exact: false,
        vars: Vec::new(),
    };
    let mut root = resolver.statements(&document.statements)?;
    if root.statements.is_empty() {
        let error = FormatError::new(&(0..0), "the format is empty");
        return Err(error.with_help("describe the input, as in `n: 1..100; a[n]: 1..1e9`"));
    }
    resolver.check_narrowings_used()?;
    attach_totals(&mut root, &mut resolver.scopes.into_iter());
    mark_sizes(&root, &mut resolver.names);
    hidden::mark(&mut root, &resolver.names)?;
    Ok(Syntax {
        root,
        names: resolver.names,
        totals: resolver.totals,
        choices: resolver.choices,
        has_vars: !resolver.vars.is_empty(),
        interrupt,
    })
}

struct Resolver<'d> {
    /// The text that spans point into: the format's, or for a moment a narrowing's.
    text: &'d str,
    /// Where the format's lines end.
    breaks: Vec<usize>,
    narrowings: Vec<Narrowing<'d>>,
    names: Vec<Name>,
    types: Vec<Type>,
    /// One for each block, in the order of their openings.
    scopes: Vec<Scope>,
    scope: ScopeId,
    totals: usize,
    choices: usize,
    nodes: usize,
    /// Whether the input may have been read to its end by now.
    after_eof: bool,
    /// Whether the current comparison reads a string of digits, and so may pass 128 bits.
    is_exact: bool,
    vars: Vec<var::Var>,
}

impl Resolver<'_> {
    fn origin(&self, span: &Span) -> Origin {
        Origin {
            span: span.clone(),
            line: 1 + self.breaks.partition_point(|&at| at < span.start),
        }
    }

    /// The text of a term, on one line.
    fn spelling(&self, term: &Term) -> String {
        let lines: Vec<_> = self.text[term.span.clone()]
            .lines()
            .map(str::trim)
            .collect();
        lines.join(" ")
    }

    fn statements(&mut self, written: &[ast::Statement]) -> Resolved<Block> {
        let mut statements = Vec::new();
        for statement in written {
            match statement {
                ast::Statement::Line(line) => statements.extend(self.line(line)?),
                ast::Statement::Assign(assign) => statements.push(self.assign(assign)?),
                ast::Statement::Require(term) => {
                    statements.push(Statement::Require(self.condition(term)?));
                }
                ast::Statement::Repeat(repeat) => {
                    statements.push(Statement::Repeat(self.repeat(repeat)?));
                }
                ast::Statement::If {
                    condition,
                    branches,
                } => statements.push(self.choice(Some(condition), &condition.span, branches)?),
                ast::Statement::OneOf(span, branches) => {
                    statements.push(self.choice(None, span, branches)?);
                }
            }
        }
        self.mark_keys(&mut statements);
        Ok(Block {
            statements,
            ..Block::default()
        })
    }

    fn condition(&mut self, term: &Term) -> Resolved<Condition> {
        Ok(Condition {
            expr: self.truth(term)?,
            text: self.spelling(term),
            origin: self.origin(&term.span),
        })
    }

    fn choice(
        &mut self,
        condition: Option<&Term>,
        span: &Span,
        written: &[Vec<ast::Statement>],
    ) -> Resolved<Statement> {
        let condition = condition.map(|term| self.condition(term)).transpose()?;
        let before = self.after_eof;
        let mut after = before;
        let mut branches = Vec::new();
        for branch in written {
            self.after_eof = before;
            self.open_scope(false);
            branches.push(self.statements(branch)?);
            self.close_scope();
            after |= self.after_eof;
        }
        self.after_eof = after;
        self.choices += 1;
        Ok(Statement::Choice(Choice {
            id: self.choices - 1,
            condition,
            branches,
            origin: self.origin(span),
        }))
    }

    fn repeat(&mut self, repeat: &ast::Repeat) -> Resolved<Repeat> {
        self.check_before_eof(&repeat.span)?;
        self.open_scope(true);
        let rounds = match &repeat.until {
            None if matches!(repeat.count.kind, TermKind::Range(..)) => {
                let error = FormatError::new(
                    &repeat.count.span,
                    "a reader cannot tell how many rounds follow",
                );
                return Err(error.with_help("print the count first (`t: 1..100; repeat t { … }`), or add `until eof` or `until \"0\"`"));
            }
            None => Rounds::Counted(self.axis(&repeat.count)?),
            Some(until) => self.until(repeat, until)?,
        };
        let body = self.statements(&repeat.body)?;
        self.close_scope();
        if self.after_eof {
            let message = "this repeats a block that reads to the end of the input";
            let help = "end the inner rounds with a closing line, as in `until \"0\"`";
            return Err(FormatError::new(&repeat.span, message).with_help(help));
        }
        if !prints(&body) && repeat.until.is_some() {
            let error = FormatError::new(&repeat.span, "these rounds have no lines");
            return Err(error.with_help("describe a round between the braces"));
        }
        self.after_eof = matches!(repeat.until, Some(Until::Eof));
        Ok(Repeat {
            rounds,
            body,
            distinct: repeat.distinct,
            origin: self.origin(&repeat.span),
        })
    }

    fn until(&mut self, repeat: &ast::Repeat, until: &Until) -> Resolved<Rounds> {
        let count = self.length_range(&repeat.count)?;
        let text = format!("the rounds of line {}", self.origin(&repeat.span).line);
        let span = repeat.span.clone();
        let name = self.declare(&ast::Word { text, span }, Type::INTEGER)?;
        self.names[name].is_size = true;
        let sentinel = match until {
            Until::Eof => None,
            Until::Sentinel(closing) => Some(line::literal(closing)?),
        };
        Ok(Rounds::Until {
            name,
            count,
            sentinel,
        })
    }

    fn check_before_eof(&self, span: &Span) -> Resolved<()> {
        if self.after_eof {
            let error = FormatError::new(span, "no line can follow `until eof`");
            return Err(
                error.with_help("end those rounds with a closing line, as in `until \"0\"`")
            );
        }
        Ok(())
    }

    /// `n`, or `i in 1..n`, which declares `i`.
    fn axis(&mut self, term: &Term) -> Resolved<Axis> {
        if let TermKind::Index(index, first, last) = &term.kind {
            let (first, last) = (self.integer(first)?, self.integer(last)?);
            let before = Expr::binary(Op::Sub, first.clone(), Expr::Const(1));
            let length = Expr::binary(Op::Sub, last, before);
            return Ok(Axis {
                length: Expr::binary(Op::Max, length, Expr::Const(0)),
                index: Some((self.declare(index, Type::INTEGER)?, first)),
            });
        }
        if matches!(term.kind, TermKind::Range(..)) {
            let error = FormatError::new(&term.span, "an array's length is one number");
            return Err(error
                .with_help("write `a[n]` for n values, or `a[i in 1..n]` to name the position; a length that is not printed has constant ends, as in `a[1..100]`"));
        }
        let length = self.integer(term)?;
        if length.constant().is_some_and(|length| length < 0) {
            return mistake(&term.span, "this count is negative");
        }
        let index = None;
        Ok(Axis { length, index })
    }
}

fn prints(block: &Block) -> bool {
    block.statements.iter().any(|statement| match statement {
        Statement::Field(field) => field.is_printed(),
        Statement::Literal(_) => true,
        _ => statement.blocks().iter().any(prints),
    })
}

/// A `total` is met after the blocks that feed it have been built, so they learn of it here.
fn attach_totals(block: &mut Block, scopes: &mut impl Iterator<Item = Scope>) {
    if let Some(scope) = scopes.next() {
        (block.resets, block.addends) = (scope.resets, scope.addends);
    }
    for statement in &mut block.statements {
        match statement {
            Statement::Repeat(repeat) => attach_totals(&mut repeat.body, scopes),
            Statement::Choice(choice) => {
                for branch in &mut choice.branches {
                    attach_totals(branch, scopes);
                }
            }
            _ => {}
        }
    }
}

/// Goes backwards, so that whatever bounds a size becomes a size too.
fn mark_sizes(block: &Block, names: &mut [Name]) {
    for statement in block.statements.iter().rev() {
        for inner in statement.blocks() {
            mark_sizes(inner, names);
        }
        let mut sizes: Vec<&Expr> = Vec::new();
        match statement {
            Statement::Field(field) => {
                sizes.extend(field.counts());
                match &field.item {
                    Item::Text(text) => sizes.extend(text.length.ends()),
                    Item::Number(number) if names[field.name].is_size => {
                        sizes.extend(number.ranges.iter().flat_map(|range| range.ends()));
                    }
                    _ => {}
                }
            }
            Statement::Repeat(repeat) => match &repeat.rounds {
                Rounds::Counted(axis) => sizes.push(&axis.length),
                Rounds::Until { count, .. } => sizes.extend(count.ends()),
            },
            _ => {}
        }
        let used: Vec<NameId> = sizes.into_iter().flat_map(Expr::names).collect();
        for name in used {
            names[name].is_size = true;
        }
    }
}
