//! Operators and functions on 128-bit integers.

use crate::prime::is_prime;

/// The steps that one walk may spend in `all`, `sum` and their like.
pub const MAX_STEPS: u64 = 200_000_000;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvalError {
    #[error("the result does not fit in 128 bits")]
    Overflow,
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("it raises to a negative power")]
    NegativePower,
    #[error("it takes the factorial or the bits of a negative number")]
    NegativeArgument,
    #[error("only numbers below 2^64 can be tested for being prime")]
    HugePrime,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Gcd,
    BitAnd,
    BitOr,
    Xor,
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
    pub fn apply(self, left: i128, right: i128) -> Result<i128, EvalError> {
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
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::Xor => left ^ right,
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
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            other => other,
        }
    }

    pub fn compares(self) -> bool {
        use Op::{Eq, Ge, Gt, Le, Lt, Ne};
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Prime,
    Popcount,
    Factorial,
    /// Gives the largest number in place of overflowing, which is right wherever it is only compared.
    SaturatingFactorial,
}

impl Function {
    pub fn apply(self, value: i128) -> Result<i128, EvalError> {
        let factorial = || (1..=value).try_fold(1, i128::checked_mul);
        match self {
            Self::Abs => value.checked_abs().ok_or(EvalError::Overflow),
            Self::Prime => {
                let number = u64::try_from(value.max(0)).map_err(|_| EvalError::HugePrime)?;
                Ok(is_prime(number).into())
            }
            _ if value < 0 => Err(EvalError::NegativeArgument),
            Self::Popcount => Ok(value.count_ones().into()),
            Self::Factorial => factorial().ok_or(EvalError::Overflow),
            Self::SaturatingFactorial => Ok(factorial().unwrap_or(i128::MAX)),
        }
    }
}
