//! Arithmetic on numbers of any length. Each operation pays for its time before it starts.

use num_bigint::BigInt;
use num_integer::Integer;

use super::{Env, Part};
use crate::syntax::{EvalError, Expr, Function, Op};

/// Multiplying numbers of a and b bits takes about a × b / this many steps.
const BIT_PAIRS_PER_STEP: u128 = 1 << 15;

impl Env<'_> {
    pub(crate) fn exact(&mut self, expr: &Expr) -> Result<BigInt, EvalError> {
        match expr {
            Expr::Exact(inner) => self.exact(inner),
            Expr::Digits(place) => {
                let Part::Text(digits) = self.part(place)? else {
                    return Err(EvalError::Unknown);
                };
                let (digits, bits) = (digits.to_vec(), digits.len() as u64 * 10 / 3);
                self.spend_on(bits, bits)?;
                Ok(BigInt::parse_bytes(&digits, 10).unwrap_or_default())
            }
            Expr::Unary(Function::Abs, inner) => Ok(self.exact(inner)?.into_parts().1.into()),
            Expr::Binary(op, left, right) if !matches!(op, Op::And | Op::Or) => {
                let (left, right) = (self.exact(left)?, self.exact(right)?);
                self.operate(*op, left, right)
            }
            _ => self.eval(expr).map(BigInt::from),
        }
    }

    fn spend_on(&mut self, bits: u64, other: u64) -> Result<(), EvalError> {
        self.spend(
            (u128::from(bits) + 64) * u128::from(other.saturating_add(64)) / BIT_PAIRS_PER_STEP,
        )
    }

    fn operate(&mut self, op: Op, left: BigInt, right: BigInt) -> Result<BigInt, EvalError> {
        match op {
            Op::Gcd => self.spend_on(
                left.bits().max(right.bits()),
                64 * left.bits().max(right.bits()),
            )?,
            Op::Mul | Op::Div | Op::Rem => self.spend_on(left.bits(), right.bits())?,
            _ => self.spend_on(left.bits() + right.bits(), 0)?,
        }
        Ok(match op {
            Op::Add => left + right,
            Op::Sub => left - right,
            Op::Mul => left * right,
            Op::Div | Op::Rem if right == BigInt::ZERO => return Err(EvalError::DivisionByZero),
            Op::Div => left.div_floor(&right),
            Op::Rem => left.mod_floor(&right),
            Op::Pow if right < BigInt::ZERO => return Err(EvalError::NegativePower),
            Op::Pow => {
                let power = u32::try_from(right).map_err(|_| EvalError::TooSlow)?;
                let bits = left.bits().saturating_mul(power.into());
                self.spend_on(bits, bits / 8)?;
                left.pow(power)
            }
            Op::Min => left.min(right),
            Op::Max => left.max(right),
            Op::Gcd => left.gcd(&right),
            Op::BitAnd => left & right,
            Op::BitOr => left | right,
            Op::Xor => left ^ right,
            comparison => comparison.apply(left.cmp(&right) as i128, 0)?.into(),
        })
    }
}
