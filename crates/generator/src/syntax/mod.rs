//! A format with its names resolved and its shorthands spelled out: what every other module walks.
//!
//! The tree is flat where it can be. A line of several fields is several statements, of which the
//! last ends the line. A permutation is a distinct array, a graph's weights are arrays beside it,
//! and decimals and words are numbers that are printed differently.

mod expr;

use std::cmp::Ordering;

pub(crate) use expr::{EvalError, Expr, Fold, MAX_STEPS, Op, Place, Quantifier, TextExpr};

/// Bytes of a format's text.
pub(crate) type Span = std::ops::Range<usize>;
/// A position in [`Syntax::names`]. Names are numbered in the order of their declarations.
pub(crate) type NameId = usize;
/// One `total(…)` of the format, below [`Syntax::totals`].
pub(crate) type TotalId = usize;

#[derive(Debug)]
pub(crate) struct Syntax {
    pub root: Block,
    pub names: Vec<Name>,
    pub totals: usize,
    pub choices: usize,
}

/// Where something stands in the format.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub span: Span,
    pub line: usize,
}

/// A field, an index, or the unprinted count of a `repeat … until`.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub origin: Origin,
    /// Whether a length, a count of rounds or a graph's size is computed from it.
    pub is_size: bool,
    /// How its numbers are printed.
    pub notation: Notation,
}

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    /// The totals that start from zero when the block is entered.
    pub resets: Vec<TotalId>,
    /// What is added to totals when the block is left.
    pub addends: Vec<(TotalId, Expr)>,
}

impl Block {
    /// The literal that it starts with, if it starts with one.
    pub(crate) fn opening(&self) -> Option<&str> {
        match self.statements.first()? {
            Statement::Literal(literal) if !literal.text.is_empty() => Some(&literal.text),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Statement {
    Field(Field),
    Literal(Literal),
    Repeat(Repeat),
    Choice(Choice),
    Require(Condition),
}

impl Statement {
    pub(crate) fn field(&self) -> Option<&Field> {
        match self {
            Self::Field(field) => Some(field),
            _ => None,
        }
    }

    /// The blocks directly inside this statement.
    pub(crate) fn blocks(&self) -> &[Block] {
        match self {
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.body),
            Self::Choice(choice) => &choice.branches,
            _ => &[],
        }
    }
}

/// A token that stands for itself.
#[derive(Debug)]
pub(crate) struct Literal {
    pub text: String,
    pub ends_line: bool,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: NameId,
    /// None for a single value or a graph, one for an array, two for a grid (rows first).
    pub axes: Vec<Axis>,
    pub item: Item,
    pub distinct: Distinct,
    /// The order of an array, or of each row of a grid.
    pub order: Order,
    pub layout: Layout,
    /// Whether the bounds of a value depend on its position.
    pub positional: bool,
}

impl Field {
    /// The ends of its ranges.
    pub(crate) fn bounds(&self) -> impl Iterator<Item = &Expr> {
        self.item.ranges().iter().flat_map(Range::ends)
    }

    /// Whether it starts lines of its own.
    pub(crate) fn takes_lines(&self) -> bool {
        matches!(self.layout, Layout::Grid | Layout::Lines { .. })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub length: Expr,
    /// The name that counts along the axis, and its first value.
    pub index: Option<(NameId, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distinct {
    No,
    /// Over the whole array or grid.
    All,
    /// Within each row of a grid.
    Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Any,
    Ascending,
    Descending,
}

impl Order {
    pub(crate) fn sort(self, numbers: &mut [i128]) {
        match self {
            Self::Any => {}
            Self::Ascending => numbers.sort_unstable(),
            Self::Descending => numbers.sort_unstable_by(|left, right| right.cmp(left)),
        }
    }

    pub(crate) fn sort_texts(self, kind: TextKind, texts: &mut [Vec<u8>]) {
        if self != Self::Any {
            texts.sort_unstable_by(|left, right| self.compare_texts(kind, left, right));
        }
    }

    /// `Greater` when `left` cannot stand before `right`.
    pub(crate) fn compare_texts(self, kind: TextKind, left: &[u8], right: &[u8]) -> Ordering {
        match self {
            Self::Any => Ordering::Equal,
            Self::Ascending => kind.compare(left, right),
            Self::Descending => kind.compare(right, left),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// On the current line.
    Inline { ends_line: bool },
    /// A line for each row.
    Grid,
    /// A line for each element, shared with the next `beside` statements: arrays of equal length.
    Lines { beside: usize },
    /// Printed by the [`Layout::Lines`] field before it.
    Beside,
}

#[derive(Debug)]
pub(crate) enum Item {
    Number(Number),
    Text(Text),
    Graph(Graph),
}

impl Item {
    /// The ranges of a number, or the range of a string's length.
    pub(crate) fn ranges(&self) -> &[Range] {
        match self {
            Self::Number(number) => &number.ranges,
            Self::Text(text) => std::slice::from_ref(&text.length),
            Self::Graph(_) => &[],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Number {
    /// A value lies in one of these; nearly always there is just one.
    pub ranges: Vec<Range>,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Integer,
    /// The value counts units of the last of this many decimal places.
    Decimal(u32),
    /// The value is a position in this list.
    Words(Vec<String>),
}

impl Notation {
    pub(crate) fn places(&self) -> u32 {
        match self {
            Self::Decimal(places) => *places,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub low: Bound,
    pub high: Bound,
}

impl Range {
    pub(crate) fn ends(&self) -> [&Expr; 2] {
        [&self.low.expr, &self.high.expr]
    }

    pub(crate) fn is_always_empty(&self) -> bool {
        matches!(self.ends().map(Expr::constant), [Some(low), Some(high)] if low > high)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub expr: Expr,
    /// As written, for messages.
    pub text: String,
}

#[derive(Debug)]
pub(crate) struct Text {
    pub kind: TextKind,
    pub length: Range,
    /// In the order written, without repeats; never empty.
    pub alphabet: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    Word,
    /// Runs to the end of its line.
    Line,
    /// No leading zero, though `0` itself is allowed.
    Digits,
    /// Balanced; the alphabet lists each opening bracket, then its closing one.
    Brackets,
}

impl TextKind {
    /// The order that `sorted` means: by value for big numbers, else as in a dictionary.
    pub(crate) fn compare(self, left: &[u8], right: &[u8]) -> Ordering {
        match self {
            Self::Digits => (left.len(), left).cmp(&(right.len(), right)),
            _ => left.cmp(right),
        }
    }
}

impl Text {
    /// The position of the first letter that cannot stand where it does, if any.
    pub(crate) fn first_invalid(&self, letters: &[u8]) -> Option<usize> {
        let allowed = self
            .alphabet
            .iter()
            .fold(0u128, |set, letter| set | 1 << letter);
        let foreign = |letter: &u8| *letter > 127 || allowed >> letter & 1 == 0;
        letters
            .iter()
            .position(foreign)
            .or_else(|| match self.kind {
                TextKind::Digits => (letters.len() > 1 && letters[0] == b'0').then_some(0),
                TextKind::Brackets => self.first_unbalanced(letters),
                _ => None,
            })
    }

    /// Moves to the next string of the same length, or else back to the first, giving false.
    pub(crate) fn advance(&self, letters: &mut [u8]) -> bool {
        letters.iter_mut().rev().any(|letter| {
            let next = self.alphabet.iter().skip_while(|it| *it != letter).nth(1);
            *letter = *next.unwrap_or(&self.alphabet[0]);
            next.is_some()
        })
    }

    fn first_unbalanced(&self, letters: &[u8]) -> Option<usize> {
        let mut open = Vec::new();
        for (position, letter) in letters.iter().enumerate() {
            let rank = self.alphabet.iter().position(|it| it == letter)?;
            if rank % 2 == 0 {
                open.push((position, rank));
            } else if open.pop().is_none_or(|(_, opener)| opener + 1 != rank) {
                return Some(position);
            }
        }
        open.first().map(|(position, _)| *position)
    }
}

/// A graph; a tree is a connected one with an edge fewer than it has vertices.
#[derive(Debug)]
pub(crate) struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    /// The number printed for the first vertex: 0 or 1.
    pub first: u32,
    pub properties: Properties,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Properties {
    /// Ignoring directions.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub bipartite: bool,
    pub multi: bool,
    pub loops: bool,
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub rounds: Rounds,
    pub body: Block,
    /// Whether no two rounds may be equal.
    pub distinct: bool,
    pub origin: Origin,
}

#[derive(Debug)]
pub(crate) enum Rounds {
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
pub(crate) struct Choice {
    /// Its number, below [`Syntax::choices`].
    pub id: usize,
    /// None for `one of`.
    pub condition: Option<Condition>,
    pub branches: Vec<Block>,
    pub origin: Origin,
}

impl Choice {
    pub(crate) fn branch(&self, branch: usize) -> BranchId {
        let choice = self.id;
        BranchId { choice, branch }
    }
}

/// A branch of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BranchId {
    pub choice: usize,
    pub branch: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub expr: Expr,
    /// As written, for messages.
    pub text: String,
    pub origin: Origin,
}
