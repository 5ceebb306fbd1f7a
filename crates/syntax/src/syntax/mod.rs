//! A format with its names resolved and its shorthands spelled out: what every other module walks.
//!
//! The tree is flat where it can be. A line of several fields is several statements, of which the
//! last ends the line. A permutation is a distinct array, a graph's weights are arrays beside it,
//! and decimals and words are numbers that are printed differently.

mod expr;
mod field;
mod graph;
mod op;

pub use expr::{Endpoints, Expr, Fold, Key, Place, Quantifier, Reachable, TextExpr};
pub use field::{
    Axis, Bound, Distinct, Field, Item, KeyPart, Layout, Notation, Number, Order, Range, Text,
    TextKind,
};
pub use graph::{Edge, Graph, MAX_VERTICES, Properties};
pub use op::{EvalError, Function, MAX_STEPS, Op};

use crate::interrupt::Interrupt;

/// Bytes of a format's text.
pub type Span = std::ops::Range<usize>;
/// A position in [`Syntax::names`]. Names are numbered in the order of their declarations.
pub type NameId = usize;
/// One `total(…)` or `var` of the format, below [`Syntax::totals`].
pub type TotalId = usize;

#[derive(Debug)]
pub struct Syntax {
    pub root: Block,
    pub names: Vec<Name>,
    pub totals: usize,
    pub choices: usize,
    pub has_vars: bool,
    pub interrupt: Interrupt,
}

/// Where something stands in the format.
#[derive(Clone, Debug)]
pub struct Origin {
    pub span: Span,
    pub line: usize,
}

/// A field, an index, or the unprinted count of a `repeat … until`.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub origin: Origin,
    /// Whether a length, a count of rounds or a graph's size is computed from it.
    pub is_size: bool,
    pub is_hidden: bool,
    /// How its numbers are printed.
    pub notation: Notation,
}

#[derive(Debug, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// The totals that start from zero when the block is entered.
    pub resets: Vec<TotalId>,
    /// What is added to totals when the block is left.
    pub addends: Vec<(TotalId, Expr)>,
    /// The positions of the statements that declare or read a hidden name, or hold one that does.
    pub hidden: Vec<usize>,
}

impl Block {
    /// The literal that it starts with, if it starts with one.
    pub fn opening(&self) -> Option<&Literal> {
        match self.statements.first()? {
            Statement::Literal(literal) if !literal.text.is_empty() => Some(literal),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum Statement {
    Field(Field),
    Literal(Literal),
    Repeat(Repeat),
    Choice(Choice),
    Require(Condition),
    Assign(Assign),
}

impl Statement {
    pub fn field(&self) -> Option<&Field> {
        match self {
            Self::Field(field) => Some(field),
            _ => None,
        }
    }

    /// The blocks directly inside this statement.
    pub fn blocks(&self) -> &[Block] {
        match self {
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Self::Choice(choice) => &choice.branches,
            _ => &[],
        }
    }

    /// Every `var` that this statement, or one inside it, gives a value.
    pub fn assigned(&self) -> Vec<TotalId> {
        if let Self::Assign(assign) = self {
            return vec![assign.var];
        }
        let inner = self.blocks().iter().flat_map(|block| &block.statements);
        inner.flat_map(Self::assigned).collect()
    }
}

/// Gives a `var`, or one entry of it, a value. Without keys, it gives that value to a whole table.
#[derive(Debug)]
pub struct Assign {
    pub var: TotalId,
    pub keys: Vec<Key>,
    pub value: Condition,
}

/// A token that stands for itself.
#[derive(Debug)]
pub struct Literal {
    pub text: String,
    pub ends_line: bool,
    /// Whether the next value follows without a space.
    pub joins_next: bool,
}

#[derive(Debug)]
pub struct Repeat {
    pub rounds: Rounds,
    pub body: Block,
    /// Whether no two rounds may be equal.
    pub distinct: bool,
    pub origin: Origin,
}

#[derive(Debug)]
pub enum Rounds {
    Counted(Axis),
    Until {
        /// Stands for the number of rounds, which is not printed.
        name: NameId,
        count: Range,
        /// The closing line, without its line break; none for `until eof`.
        sentinel: Option<String>,
    },
}

/// An `if`, whose branches are "then" and "else" (perhaps empty), or a `one of`.
#[derive(Debug)]
pub struct Choice {
    /// Its number, below [`Syntax::choices`].
    pub id: usize,
    /// None for `one of`.
    pub condition: Option<Condition>,
    pub branches: Vec<Block>,
    pub origin: Origin,
}

impl Choice {
    /// Whether an input may fit two of its branches.
    pub fn is_ambiguous(&self) -> bool {
        let mut words = Vec::new();
        for branch in self.branches.iter().filter(|_| self.condition.is_none()) {
            let Some(Literal {
                text, joins_next, ..
            }) = branch.opening()
            else {
                return true;
            };
            words.push((text.split(' ').next().unwrap_or(text), !joins_next));
        }
        words.sort_unstable();
        let clash = |(word, is_whole): (&str, bool), later: &str| {
            later == word || !is_whole && later.starts_with(word)
        };
        words.windows(2).any(|pair| clash(pair[0], pair[1].0))
    }

    pub fn branch(&self, branch: usize) -> BranchId {
        let choice = self.id;
        BranchId { choice, branch }
    }
}

/// A branch of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BranchId {
    pub choice: usize,
    pub branch: usize,
}

/// An expression that stands as a line of its own.
#[derive(Clone, Debug)]
pub struct Condition {
    pub expr: Expr,
    /// As written, for messages.
    pub text: String,
    pub origin: Origin,
}
