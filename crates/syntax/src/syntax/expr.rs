//! Resolved expressions. Every one yields an integer: truth is 1, a letter is its byte, a word is
//! its position in its list, and decimals have been brought to a common scale.

use super::{Function, NameId, Op, TotalId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(i128),
    /// A single number, or an index.
    Name(NameId),
    /// An element of an array or grid, or a letter of a string.
    Cell(Place),
    Binary(Op, Box<Expr>, Box<Expr>),
    Unary(Function, Box<Expr>),
    Len(Place),
    Fold(Fold, Place),
    /// How many numbers or letters within the place equal the value.
    Count(Place, Box<Expr>),
    /// How often the text occurs in the strings within the place.
    Occurrences(Place, Vec<u8>),
    /// -1, 0 or 1, in dictionary order or, for big numbers, by value.
    Compare(super::TextKind, Box<[TextExpr; 2]>),
    /// The three expressions are the index's first value, its last, and the body.
    Over(Quantifier, NameId, Box<[Expr; 3]>),
    Total(TotalId),
    /// A `var`, with its keys if it is a table.
    Var(TotalId, Vec<Key>),
    /// How many entries of a table differ from its initial value.
    Entries(TotalId),
    /// The number that a string of digits spells. Only within [`Expr::Exact`] may it pass 128 bits.
    Digits(Place),
    /// Worked out with numbers of any length, though the result must fit.
    Exact(Box<Expr>),
    Reachable(Box<Reachable>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Number(Expr),
    Text(TextExpr),
}

/// Whether a path leads from one place of a graph or a grid to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reachable {
    pub place: Place,
    pub kind: Endpoints,
    pub ends: Vec<Expr>,
    /// The letters or numbers of a grid that a path may cross.
    pub open: Vec<i128>,
}

/// What [`Reachable::ends`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoints {
    /// Two vertices, from 0.
    Vertices { directed: bool },
    /// A row and a column, twice.
    Cells,
    /// Two letters. The first cell that holds the one must reach every cell that holds the other.
    Letters,
}

/// A name with zero or more subscripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub name: NameId,
    pub subscripts: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextExpr {
    Literal(Vec<u8>),
    Place(Place),
}

impl TextExpr {
    fn place(&self) -> Option<&Place> {
        match self {
            Self::Place(place) => Some(place),
            Self::Literal(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Gcd,
    Xor,
    /// The number of different values.
    Distinct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
    Sum,
}

impl Expr {
    /// `left op right`, worked out at once when both are constants and the result exists.
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        if let (Self::Const(left), Self::Const(right)) = (&left, &right)
            && let Ok(value) = op.apply(*left, *right)
        {
            return Self::Const(value);
        }
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    /// `body` for each `index` from 0 to below `length`.
    pub fn each(quantifier: Quantifier, index: NameId, length: Self, body: Self) -> Self {
        let last = Self::binary(Op::Sub, length, Self::Const(1));
        Self::Over(quantifier, index, Box::new([Self::Const(0), last, body]))
    }

    /// The opposite of a condition, with the negation pushed down to its comparisons.
    pub fn negated(self) -> Self {
        match self {
            Self::Binary(Op::And, left, right) => {
                Self::binary(Op::Or, left.negated(), right.negated())
            }
            Self::Binary(Op::Or, left, right) => {
                Self::binary(Op::And, left.negated(), right.negated())
            }
            Self::Binary(op, left, right) if op.compares() => {
                let opposite = match op {
                    Op::Eq => Op::Ne,
                    Op::Ne => Op::Eq,
                    Op::Lt => Op::Ge,
                    Op::Le => Op::Gt,
                    Op::Gt => Op::Le,
                    _ => Op::Lt,
                };
                Self::Binary(opposite, left, right)
            }
            Self::Over(quantifier @ (Quantifier::All | Quantifier::Any), index, parts) => {
                let [first, last, body] = *parts;
                let dual = match quantifier {
                    Quantifier::All => Quantifier::Any,
                    _ => Quantifier::All,
                };
                Self::Over(dual, index, Box::new([first, last, body.negated()]))
            }
            Self::Exact(comparison) => Self::Exact(Box::new(comparison.negated())),
            other => Self::binary(Op::Eq, other, Self::Const(0)),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// The arrays and strings that this very node reads.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let places = match self {
            Self::Cell(place)
            | Self::Len(place)
            | Self::Fold(_, place)
            | Self::Count(place, _)
            | Self::Digits(place)
            | Self::Occurrences(place, _) => [Some(place), None],
            Self::Reachable(path) => [Some(&path.place), None],
            Self::Var(_, keys) => [0, 1].map(|at| match keys.get(at)? {
                Key::Text(text) => text.place(),
                Key::Number(_) => None,
            }),
            Self::Compare(_, sides) => sides.each_ref().map(TextExpr::place),
            _ => [None, None],
        };
        places.into_iter().flatten()
    }

    /// Calls `visit` on this expression and then on every one inside it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        for subscript in self.places().flat_map(|place| &place.subscripts) {
            subscript.walk(visit);
        }
        match self {
            Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Unary(_, inner) | Self::Exact(inner) | Self::Count(_, inner) => inner.walk(visit),
            Self::Reachable(path) => path.ends.iter().for_each(|end| end.walk(visit)),
            Self::Var(_, keys) => {
                for key in keys {
                    if let Key::Number(key) = key {
                        key.walk(visit);
                    }
                }
            }
            Self::Over(_, _, parts) => parts.iter().for_each(|part| part.walk(visit)),
            _ => {}
        }
    }

    /// Whether `is_wanted` holds of it, or of any expression inside it.
    pub fn has(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= is_wanted(part));
        found
    }

    /// Every name that is read, in the order of declaration. Those inside a total are not.
    pub fn names(&self) -> Vec<NameId> {
        let mut names = Vec::new();
        self.walk(&mut |expr| {
            if let Self::Name(name) = expr {
                names.push(*name);
            }
            names.extend(expr.places().map(|place| place.name));
        });
        names.sort_unstable();
        names.dedup();
        names
    }
}
