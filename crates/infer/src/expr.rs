//! The expressions of counts, bounds and conditions. They name fields by id, so that names can be
//! chosen last.

/// The position of a field among those of its shape.
pub(crate) type FieldId = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i128),
    Field(FieldId),
    /// The length of a string.
    Len(FieldId),
    /// The number of the innermost repeat's round, from 1.
    Round,
    /// The position in the array that is being bounded, from 1.
    Position,
    /// As an array's count: as many values as its line has room for.
    Rest,
    Binary(Op, Box<Expr>, Box<Expr>),
    /// Text of the format language, in which `{0}`, `{1}` and so on stand for the expressions.
    /// It cannot be worked out here, so it cannot be a count.
    Written(String, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Min,
    Max,
}

impl Expr {
    pub(crate) fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    /// A [`Self::Written`] whose `{0}`, `{1}` and so on are the names of these fields.
    pub(crate) fn written(text: impl Into<String>, fields: &[FieldId]) -> Self {
        Self::Written(
            text.into(),
            fields.iter().copied().map(Self::Field).collect(),
        )
    }

    pub(crate) fn plus(self, offset: i128) -> Self {
        match (self, offset) {
            (expr, 0) => expr,
            (Self::Number(number), _) => Self::Number(number.saturating_add(offset)),
            (expr, 1..) => Self::binary(Op::Add, expr, Self::Number(offset)),
            (expr, _) => Self::binary(Op::Sub, expr, Self::Number(offset.saturating_neg())),
        }
    }

    /// Its value, given those of its fields, lengths and indexes.
    pub(crate) fn value(&self, leaf: &mut impl FnMut(&Self) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Written(..) => None,
            Self::Binary(op, left, right) => {
                let (left, right) = (left.value(leaf)?, right.value(leaf)?);
                match op {
                    Op::Add => left.checked_add(right),
                    Op::Sub => left.checked_sub(right),
                    Op::Mul => left.checked_mul(right),
                    Op::Div => left.checked_div_euclid(right),
                    Op::Pow => left.checked_pow(right.try_into().ok()?),
                    Op::Min => Some(left.min(right)),
                    Op::Max => Some(left.max(right)),
                }
            }
            _ => leaf(self),
        }
    }

    pub(crate) fn constant(&self) -> Option<i128> {
        self.value(&mut |_| None)
    }

    /// Whether `test` holds for this expression or for a part of it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Binary(_, left, right) => left.any(test) || right.any(test),
                Self::Written(_, parts) => parts.iter().any(|part| part.any(test)),
                _ => false,
            }
    }

    /// The fields that it reads.
    pub(crate) fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.any(&mut |part| {
            if let Self::Field(id) | Self::Len(id) = part {
                fields.push(*id);
            }
            false
        });
        fields
    }

    /// Its text, given that of each field and index.
    pub(crate) fn text(&self, leaf: &impl Fn(&Self) -> String) -> String {
        let operand = |part: &Self, least: u8| match part.text(leaf) {
            text if part.precedence() < least => format!("({text})"),
            text => text,
        };
        match self {
            Self::Number(number) => spell(*number),
            Self::Len(id) => format!("len({})", leaf(&Self::Field(*id))),
            Self::Written(text, parts) => (parts.iter().enumerate())
                .fold(text.clone(), |text, (at, part)| {
                    text.replace(&format!("{{{at}}}"), &part.text(leaf))
                }),
            Self::Binary(op, left, right) => match op {
                Op::Add => format!("{}+{}", operand(left, 1), operand(right, 1)),
                Op::Sub if **left == Self::Number(0) => format!("-{}", operand(right, 2)),
                Op::Sub => format!("{}-{}", operand(left, 1), operand(right, 2)),
                Op::Mul => format!("{}*{}", operand(left, 2), operand(right, 3)),
                Op::Div => format!("{}/{}", operand(left, 2), operand(right, 3)),
                Op::Pow => format!("{}^{}", operand(left, 4), operand(right, 4)),
                Op::Min => format!("min({}, {})", left.text(leaf), right.text(leaf)),
                Op::Max => format!("max({}, {})", left.text(leaf), right.text(leaf)),
            },
            _ => leaf(self),
        }
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Written(..) | Self::Number(..0) => 0,
            Self::Number(number) if spell(*number).contains(['+', '-']) => 1,
            Self::Binary(Op::Add | Op::Sub, ..) => 1,
            Self::Binary(Op::Mul | Op::Div, ..) => 2,
            Self::Binary(Op::Pow, ..) => 3,
            Self::Number(number) if spell(*number).contains('^') => 3,
            _ => 4,
        }
    }
}

/// A number as a statement would have it: `2e5`, `1e9+7`, `2^31-1`, `86_400`.
pub(crate) fn spell(number: i128) -> String {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    let digits = size.to_string();
    let head = digits.trim_end_matches('0');
    let zeros = digits.len() - head.len();
    match size {
        ..10_000 => number.to_string(),
        _ if zeros >= 4 && (head.len() == 1 || zeros >= 6) => format!("{sign}{head}e{zeros}"),
        1_000_000_007 | 1_000_000_009 if number > 0 => format!("1e9+{}", size % 10),
        1_000_000.. if size.is_power_of_two() => format!("{sign}2^{}", size.ilog2()),
        1_000_000.. if number > 0 && (size + 1).is_power_of_two() => {
            format!("2^{}-1", size.ilog2() + 1)
        }
        _ => {
            let groups = digits.as_bytes().rchunks(3).rev();
            let groups: Vec<_> = groups.map(String::from_utf8_lossy).collect();
            format!("{sign}{}", groups.join("_"))
        }
    }
}

/// A number of units of the last of so many decimal places, without trailing zeros.
pub(crate) fn decimal(units: i128, places: u32) -> Expr {
    let one = 10i128.pow(places);
    if units % one == 0 {
        return Expr::Number(units / one);
    }
    let sign = if units < 0 { "-" } else { "" };
    let (whole, fraction) = ((units / one).abs(), (units % one).abs());
    let text = format!("{sign}{whole}.{fraction:00$}", places as usize);
    Expr::written(text.trim_end_matches('0'), &[])
}
