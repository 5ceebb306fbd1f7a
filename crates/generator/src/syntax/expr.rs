//! Resolved expressions. Every one yields an integer: truth is 1, a letter is its byte, a word is
//! its position in its list, and decimals have been brought to a common scale.

use super::{NameId, TotalId};

/// The steps that one walk may spend in `all`, `sum` and their like.
pub(crate) const MAX_STEPS: u64 = 200_000_000;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum EvalError {
    #[error("the result does not fit in 128 bits")]
    Overflow,
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("it raises to a negative power")]
    NegativePower,
    #[error("a subscript is out of range (subscripts start at 0)")]
    Subscript,
    #[error("an empty array has no least or greatest value")]
    NoElements,
    #[error("the length is negative")]
    NegativeLength,
    #[error("it takes more than {MAX_STEPS} steps")]
    TooSlow,
    #[error("it needs a value that is not there")]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Const(i128),
    /// A single number, or an index.
    Name(NameId),
    /// An element of an array or grid, or a letter of a string.
    Cell(Place),
    Binary(Op, Box<Expr>, Box<Expr>),
    Abs(Box<Expr>),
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
}

/// A name with zero or more subscripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub name: NameId,
    pub subscripts: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TextExpr {
    Literal(Vec<u8>),
    Place(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    All,
    Any,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Gcd,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

impl Op {
    #[inline]
    pub(crate) fn apply(self, left: i128, right: i128) -> Result<i128, EvalError> {
        let checked = |value: Option<i128>| value.ok_or(EvalError::Overflow);
        Ok(match self {
            Self::Add => checked(left.checked_add(right))?,
            Self::Sub => checked(left.checked_sub(right))?,
            Self::Mul => checked(left.checked_mul(right))?,
            Self::Div | Self::Rem if right == 0 => return Err(EvalError::DivisionByZero),
            Self::Div => {
                let quotient = checked(left.checked_div(right))?;
                quotient - i128::from(left % right != 0 && (left < 0) != (right < 0))
            }
            Self::Rem => match left.wrapping_rem(right) {
                rest if rest != 0 && (rest < 0) != (right < 0) => rest + right,
                rest => rest,
            },
            Self::Pow if right < 0 => return Err(EvalError::NegativePower),
            // Past 128 only the parity of the exponent can matter.
            Self::Pow => checked(left.checked_pow(right.min(128 + right % 2) as u32))?,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Gcd => {
                let (mut larger, mut smaller) = (left.unsigned_abs(), right.unsigned_abs());
                while smaller != 0 {
                    (larger, smaller) = (smaller, larger % smaller);
                }
                checked(i128::try_from(larger).ok())?
            }
            Self::Eq => (left == right).into(),
            Self::Ne => (left != right).into(),
            Self::Lt => (left < right).into(),
            Self::Le => (left <= right).into(),
            Self::Gt => (left > right).into(),
            Self::Ge => (left >= right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
        })
    }

    /// The comparison that says the same with its sides exchanged.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            other => other,
        }
    }

    pub(crate) fn compares(self) -> bool {
        use Op::{Eq, Ge, Gt, Le, Lt, Ne};
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }
}

impl Expr {
    /// `left op right`, worked out at once when both are constants and the result exists.
    pub(crate) fn binary(op: Op, left: Self, right: Self) -> Self {
        if let (Self::Const(left), Self::Const(right)) = (&left, &right)
            && let Ok(value) = op.apply(*left, *right)
        {
            return Self::Const(value);
        }
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    /// The opposite of a condition, with the negation pushed down to its comparisons.
    pub(crate) fn negated(self) -> Self {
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
            other => Self::binary(Op::Eq, other, Self::Const(0)),
        }
    }

    pub(crate) fn constant(&self) -> Option<i128> {
        match self {
            Self::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// The arrays and strings that this very node reads.
    pub(crate) fn places(&self) -> impl Iterator<Item = &Place> {
        let places = match self {
            Self::Cell(place)
            | Self::Len(place)
            | Self::Fold(_, place)
            | Self::Count(place, _)
            | Self::Occurrences(place, _) => [Some(place), None],
            Self::Compare(_, sides) => sides.each_ref().map(|side| match side {
                TextExpr::Place(place) => Some(place),
                TextExpr::Literal(_) => None,
            }),
            _ => [None, None],
        };
        places.into_iter().flatten()
    }

    /// Calls `visit` on this expression and then on every one inside it.
    pub(crate) fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        for subscript in self.places().flat_map(|place| &place.subscripts) {
            subscript.walk(visit);
        }
        match self {
            Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Abs(inner) | Self::Count(_, inner) => inner.walk(visit),
            Self::Over(_, _, parts) => parts.iter().for_each(|part| part.walk(visit)),
            _ => {}
        }
    }

    /// Every name that is read, in the order of declaration. Those inside a total are not.
    pub(crate) fn names(&self) -> Vec<NameId> {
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
