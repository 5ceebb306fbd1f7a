//! Arithmetic on intervals. A result always holds every value that could come out.

use crate::syntax::{Function, Op};

/// The numbers from `low` to `high`. The ends of `i128` stand for "no bound".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub(crate) const ANY: Self = Self::new(i128::MIN, i128::MAX);
    pub(crate) const ZERO: Self = Self::point(0);
    pub(crate) const ONE: Self = Self::point(1);
    /// A condition that may or may not hold.
    pub(crate) const MAYBE: Self = Self::new(0, 1);

    pub(crate) const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub(crate) const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn at_least(self, least: i128) -> Self {
        Self::new(self.low.max(least), self.high.max(least))
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self::new(
            self.low.saturating_add(other.low),
            self.high.saturating_add(other.high),
        )
    }

    #[inline]
    pub(crate) fn times(self, other: Self) -> Self {
        if self.low >= 0 && other.low >= 0 {
            return Self::new(product(self.low, other.low), product(self.high, other.high));
        }
        self.corners(other, product)
    }

    pub(crate) fn abs(self) -> Self {
        let (low, high) = (self.low.saturating_abs(), self.high.saturating_abs());
        let least = if self.holds(0) { 0 } else { low.min(high) };
        Self::new(least, low.max(high))
    }

    pub(crate) fn holds(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// For an operation that rises or falls steadily in each operand.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let along = |left| Self::point(op(left, other.low)).hull(Self::point(op(left, other.high)));
        along(self.low).hull(along(self.high))
    }

    /// None when no pair of operands has a result.
    #[inline]
    pub(crate) fn apply(self, op: Op, other: Self) -> Option<Self> {
        if self.low == self.high && other.low == other.high {
            return op.apply(self.low, other.low).ok().map(Self::point);
        }
        let truth = |always: bool, ever: bool| Self::new(always.into(), ever.into());
        let overlap = self.low <= other.high && other.low <= self.high;
        Some(match op {
            Op::Add => self.plus(other),
            Op::Sub => Self::new(
                self.low.saturating_sub(other.high),
                self.high.saturating_sub(other.low),
            ),
            Op::Mul => self.times(other),
            Op::Div | Op::Rem if other == Self::ZERO => return None,
            Op::Div => self.quotient(other),
            Op::Rem => self.remainder(other),
            Op::Pow if other.high < 0 => return None,
            Op::Pow => self.power(other.at_least(0)),
            Op::Min | Op::And => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Op::Max | Op::Or => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Op::Gcd => Self::new(0, self.abs().high.max(other.abs().high)),
            Op::BitAnd | Op::BitOr | Op::Xor if self.low < 0 || other.low < 0 => Self::ANY,
            Op::Xor => {
                let free = self.free_bits() | other.free_bits();
                Self::new(
                    (self.low ^ other.low) & !free,
                    (self.low ^ other.low) | free,
                )
            }
            Op::BitAnd | Op::BitOr => {
                let (left, right) = (self.free_bits(), other.free_bits());
                let low = op.apply(self.low & !left, other.low & !right).ok()?;
                Self::new(low, op.apply(self.low | left, other.low | right).ok()?)
            }
            Op::Eq => truth(false, overlap),
            Op::Ne => truth(!overlap, true),
            Op::Lt => truth(self.high < other.low, self.low < other.high),
            Op::Le => truth(self.high <= other.low, self.low <= other.high),
            Op::Gt => truth(self.low > other.high, self.high > other.low),
            Op::Ge => truth(self.low >= other.high, self.high >= other.low),
        })
    }

    /// The bits in which its members may differ; none of them is negative.
    fn free_bits(self) -> i128 {
        u128::MAX
            .checked_shr((self.low ^ self.high).leading_zeros())
            .unwrap_or(0) as i128
    }

    /// None when no member has a result.
    pub(crate) fn unary(self, function: Function) -> Option<Self> {
        let natural = self.at_least(0);
        Some(match function {
            Function::Abs => self.abs(),
            _ if self.low == self.high => Self::point(function.apply(self.low).ok()?),
            Function::Prime => Self::new(0, (self.high >= 2).into()),
            Function::Popcount => {
                let ones = |bits: i128| bits.count_ones().into();
                Self::new(
                    ones(natural.low & !natural.free_bits()),
                    ones(natural.low | natural.free_bits()),
                )
            }
            _ => Self::new(
                function.apply(natural.low).ok()?,
                function.apply(natural.high).unwrap_or(i128::MAX),
            ),
        })
    }

    fn quotient(self, divisor: Self) -> Self {
        let divide = |left, right| Op::Div.apply(left, right).unwrap_or(i128::MAX);
        if divisor.low >= 0 {
            return self.corners(divisor.at_least(1), divide);
        }
        let most = self.abs().high;
        if divisor.high < 0 {
            self.corners(divisor, divide)
        } else {
            Self::new(-most, most)
        }
    }

    fn remainder(self, divisor: Self) -> Self {
        if divisor.low < 0 {
            return Self::new(divisor.low, divisor.high.max(0));
        }
        let quotient = self.quotient(divisor);
        let whole = Self::new(0, divisor.high - 1);
        if quotient.low != quotient.high {
            return whole;
        }
        let rest = self
            .apply(Op::Sub, quotient.times(divisor))
            .unwrap_or(whole);
        Self::new(
            rest.low.clamp(0, whole.high),
            rest.high.clamp(0, whole.high),
        )
    }

    fn power(self, exponent: Self) -> Self {
        let raise = |base, exponent| Op::Pow.apply(base, exponent).unwrap_or(i128::MAX);
        let size = self.abs();
        let size = size.corners(exponent, raise);
        let even = exponent.low == exponent.high && exponent.low % 2 == 0;
        if self.low >= 0 || even {
            size
        } else {
            Self::new(-size.high, size.high)
        }
    }
}

#[inline]
fn product(left: i128, right: i128) -> i128 {
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => i128::from(left) * i128::from(right),
        _ => left.saturating_mul(right),
    }
}

#[cfg(test)]
mod tests {
    use super::{Interval, Op};

    #[test]
    fn every_result_lies_in_its_interval() {
        use Op::{Add, Div, Eq, Gcd, Ge, Gt, Le, Lt, Max, Min, Mul, Ne, Pow, Rem, Sub};
        let intervals =
            || (-4..=5).flat_map(|low| (low..=5).map(move |high| Interval::new(low, high)));
        for op in [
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
            Op::BitAnd,
            Op::BitOr,
            Op::Xor,
        ] {
            for (left, right) in
                intervals().flat_map(|left| intervals().map(move |right| (left, right)))
            {
                let result = left.apply(op, right);
                let pairs = (left.low..=left.high)
                    .flat_map(|x| (right.low..=right.high).map(move |y| (x, y)));
                for value in pairs.filter_map(|(x, y)| op.apply(x, y).ok()) {
                    assert!(
                        result.is_some_and(|it| it.holds(value)),
                        "{left:?} {op:?} {right:?}"
                    );
                }
            }
        }
    }
}
