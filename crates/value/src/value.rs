//! A value, and the order that sets are kept in.

use std::cmp::Ordering;

/// An argument or a result.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `None` or `null`.
    None,
    /// A truth value.
    Boolean(bool),
    /// An integer that fits in 64 bits.
    Integer(i64),
    /// Any other integer, as its sign and digits.
    BigInteger(String),
    /// A floating-point number.
    Decimal(f64),
    /// A string.
    Text(String),
    /// A list or an array.
    List(Vec<Value>),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A set. [`Value::set`] puts its members in order.
    Set(Vec<Value>),
    /// Keys with their values, in the order in which they were written.
    Dictionary(Vec<(Value, Value)>),
    /// A result that no literal can stand for, by the name of its type. It equals nothing.
    Other(String),
}

/// Which kinds of value a language tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Types {
    /// All of them.
    #[default]
    Python,
    /// Those of a language whose arrays also serve as tuples and sets, and whose keys may have to
    /// be strings.
    Json,
}

impl Value {
    /// The integer with these decimal digits, which may follow a minus sign.
    pub fn integer(text: &str) -> Self {
        text.parse().map(Self::Integer).unwrap_or_else(|_| {
            let digits = text.trim_start_matches(['-', '0']);
            let sign = if text.starts_with('-') { "-" } else { "" };
            Self::BigInteger(format!("{sign}{digits}"))
        })
    }

    /// The set of these values.
    pub fn set(mut members: Vec<Self>) -> Self {
        members.sort_by(Self::order);
        members.dedup_by(|later, earlier| later.order(earlier).is_eq());
        Self::Set(members)
    }

    /// The items of a list, a tuple or a set.
    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    /// Its kind, as in "it is a list".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::None => "nothing",
            Self::Boolean(_) => "a boolean",
            Self::Integer(_) | Self::BigInteger(_) => "an integer",
            Self::Decimal(_) => "a decimal",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set(_) => "a set",
            Self::Dictionary(_) => "a dictionary",
            Self::Other(_) => "an object",
        }
    }

    /// The nearest floating-point number, if it is a number. A boolean is 0 or 1.
    pub(crate) fn approximately(&self) -> Option<f64> {
        match self {
            Self::Boolean(truth) => Some(u8::from(*truth).into()),
            Self::Integer(number) => Some(*number as f64),
            Self::BigInteger(digits) => digits.parse().ok(),
            Self::Decimal(number) => Some(*number),
            _ => None,
        }
    }

    /// A total order in which equal numbers of any kind, and a list and a tuple of equal items,
    /// stand together.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) | (Self::Other(left), Self::Other(right)) => {
                left.cmp(right)
            }
            (Self::Dictionary(left), Self::Dictionary(right)) => {
                let flat = |entries| by_key(entries).into_iter().flat_map(|(k, v)| [k, v]);
                order_of_all(flat(left), flat(right))
            }
            _ if self.rank() != other.rank() => self.rank().cmp(&other.rank()),
            _ => match (self.items(), other.items()) {
                (Some(left), Some(right)) => order_of_all(left.iter(), right.iter()),
                _ => self.order_as_number(other),
            },
        }
    }

    fn order_as_number(&self, other: &Self) -> Ordering {
        let (Some(left), Some(right)) = (self.approximately(), other.approximately()) else {
            return Ordering::Equal;
        };
        match left.partial_cmp(&right) {
            None => left.is_nan().cmp(&right.is_nan()),
            // Past 2^53 different integers round to the same floating-point number.
            Some(Ordering::Equal) if left.abs() >= 2f64.powi(53) => {
                let magnitude = |value: &Self| match value {
                    Self::Decimal(number) if number.is_infinite() => (usize::MAX, String::new()),
                    Self::Decimal(number) => sized(format!("{number:.0}")),
                    integer => sized(integer.to_string()),
                };
                let order = magnitude(self).cmp(&magnitude(other));
                if left < 0.0 { order.reverse() } else { order }
            }
            Some(order) => order,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::None => 0,
            Self::Boolean(_) | Self::Integer(_) | Self::BigInteger(_) | Self::Decimal(_) => 1,
            Self::Text(_) => 2,
            Self::List(_) | Self::Tuple(_) => 3,
            Self::Set(_) => 4,
            Self::Dictionary(_) => 5,
            Self::Other(_) => 6,
        }
    }
}

fn sized(digits: String) -> (usize, String) {
    (digits.len(), digits)
}

fn order_of_all<'a>(
    mut left: impl Iterator<Item = &'a Value>,
    mut right: impl Iterator<Item = &'a Value>,
) -> Ordering {
    loop {
        match (left.next(), right.next()) {
            (Some(one), Some(other)) => match one.order(other) {
                Ordering::Equal => {}
                order => return order,
            },
            (one, other) => return one.is_some().cmp(&other.is_some()),
        }
    }
}

/// The entries in the order of their keys. Of two with the same key the later counts.
pub(crate) fn by_key(entries: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut entries: Vec<_> = entries.iter().rev().collect();
    entries.sort_by(|left, right| left.0.order(&right.0));
    entries.dedup_by(|later, earlier| later.0.order(&earlier.0).is_eq());
    entries
}
