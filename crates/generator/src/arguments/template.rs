//! How one argument is made from named values, and how that is undone.

use judge_value::Value as Literal;

use super::fields::Literals;
use crate::syntax::{NameId, Syntax};

/// Whether a list may stand for a tuple, and the other way round. An input that is to be written
/// again must have the very kinds that the format gives, or the function would get another argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kinds {
    Exact,
    Alike,
}

#[derive(Clone, Debug)]
pub(super) enum Template {
    Name(NameId),
    Constant(Literal),
    /// `(a, b)` or `[a, b]`.
    Group(Sequence, Vec<Template>),
    /// `zip` or `rows`. Each part gives this many items to a row: two for a graph, and else one.
    Zip(Sequence, Vec<(Template, usize)>),
    Convert(Conversion, Box<Template>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequence {
    List,
    Tuple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Conversion {
    Tuple,
    /// Each row becomes a tuple.
    Tuples,
    Set,
    /// From a list of pairs.
    Dictionary,
    /// Each string becomes a list of its letters.
    Letters,
    Boolean,
    /// Each integer becomes a string.
    Text,
}

pub(super) const CONVERSIONS: [(&str, Conversion); 7] = [
    ("tuple", Conversion::Tuple),
    ("tuples", Conversion::Tuples),
    ("set", Conversion::Set),
    ("dict", Conversion::Dictionary),
    ("list", Conversion::Letters),
    ("bool", Conversion::Boolean),
    ("str", Conversion::Text),
];

/// The end of a sentence that starts with the argument's template.
type Undone<T> = Result<T, String>;

impl Sequence {
    fn of(self, items: Vec<Literal>) -> Literal {
        match self {
            Self::List => Literal::List(items),
            Self::Tuple => Literal::Tuple(items),
        }
    }

    pub(super) fn items(self, value: Literal, kinds: Kinds) -> Undone<Vec<Literal>> {
        match (value, self, kinds) {
            (Literal::List(items), Self::List, _)
            | (Literal::Tuple(items), Self::Tuple, _)
            | (Literal::List(items) | Literal::Tuple(items), _, Kinds::Alike) => Ok(items),
            (other, ..) => Err(unexpected(&other, self.of(Vec::new()).kind())),
        }
    }
}

pub(super) fn unexpected(value: &Literal, wanted: &str) -> String {
    format!("has {} where the format gives {wanted}", value.kind())
}

/// The items of a list. Anything else is its own only item.
fn spread(value: Literal) -> Vec<Literal> {
    match value {
        Literal::List(items) | Literal::Tuple(items) => items,
        other => vec![other],
    }
}

impl Template {
    pub(super) fn names(&self, found: &mut Vec<NameId>) {
        match self {
            Self::Name(name) => found.push(*name),
            Self::Constant(_) => {}
            Self::Group(_, parts) => parts.iter().for_each(|part| part.names(found)),
            Self::Zip(_, parts) => parts.iter().for_each(|(part, _)| part.names(found)),
            Self::Convert(_, inner) => inner.names(found),
        }
    }

    pub(super) fn describe(&self, syntax: &Syntax) -> String {
        let join = |parts: &mut dyn Iterator<Item = &Self>| {
            Vec::from_iter(parts.map(|it| it.describe(syntax))).join(", ")
        };
        match self {
            Self::Name(name) => syntax.names[*name].text.clone(),
            Self::Constant(value) => value.to_string(),
            Self::Group(Sequence::List, parts) => format!("[{}]", join(&mut parts.iter())),
            Self::Group(Sequence::Tuple, parts) => format!("({})", join(&mut parts.iter())),
            Self::Zip(sequence, parts) => {
                let word = if *sequence == Sequence::List {
                    "rows"
                } else {
                    "zip"
                };
                format!("{word}({})", join(&mut parts.iter().map(|(part, _)| part)))
            }
            Self::Convert(conversion, inner) => {
                let named = CONVERSIONS.iter().find(|(_, it)| it == conversion);
                format!(
                    "{}({})",
                    named.map_or("", |it| it.0),
                    inner.describe(syntax)
                )
            }
        }
    }

    pub(super) fn apply(&self, value_of: &dyn Fn(NameId) -> Literal) -> Literal {
        match self {
            Self::Name(name) => value_of(*name),
            Self::Constant(value) => value.clone(),
            Self::Group(sequence, parts) => {
                sequence.of(parts.iter().map(|it| it.apply(value_of)).collect())
            }
            Self::Convert(conversion, inner) => conversion.apply(inner.apply(value_of)),
            Self::Zip(sequence, parts) => {
                let column = |(part, width): &(Self, usize)| {
                    (spread(part.apply(value_of)).into_iter(), *width)
                };
                let mut columns = Vec::from_iter(parts.iter().map(column));
                let length = columns.iter().map(|(column, _)| column.len()).min();
                let row = |_| {
                    let cells = columns
                        .iter_mut()
                        .filter_map(|(column, width)| Some((column.next()?, *width)));
                    let items = cells.flat_map(
                        |(cell, width)| if width == 1 { vec![cell] } else { spread(cell) },
                    );
                    sequence.of(items.collect())
                };
                Literal::List((0..length.unwrap_or(0)).map(row).collect())
            }
        }
    }

    /// Gives each of its names the value that would make `value`.
    pub(super) fn undo(&self, value: Literal, kinds: Kinds, found: &mut Literals) -> Undone<()> {
        let counted =
            |sequence: Sequence, value, count: usize| match sequence.items(value, kinds)? {
                items if items.len() == count => Ok(items),
                items => Err(format!(
                    "has {} items where the format gives {count}",
                    items.len()
                )),
            };
        match self {
            Self::Name(name) => match found.insert(*name, value) {
                Some(earlier) if earlier != found[name] => {
                    Err("differs from another use of the same name".into())
                }
                _ => Ok(()),
            },
            Self::Constant(constant) if *constant == value => Ok(()),
            Self::Constant(_) => Err("is given another value".into()),
            Self::Group(sequence, parts) => {
                let mut pairs = parts.iter().zip(counted(*sequence, value, parts.len())?);
                pairs.try_for_each(|(part, item)| part.undo(item, kinds, found))
            }
            Self::Convert(conversion, inner) => {
                let is_paired_in_lists =
                    matches!(**inner, Self::Zip(Sequence::List, _) | Self::Name(_));
                let pair = if is_paired_in_lists {
                    Sequence::List
                } else {
                    Sequence::Tuple
                };
                inner.undo(conversion.undo(value, kinds, pair)?, kinds, found)
            }
            Self::Zip(sequence, parts) => {
                let mut columns = vec![Vec::new(); parts.len()];
                for row in Sequence::List.items(value, kinds)? {
                    let mut cells =
                        counted(*sequence, row, parts.iter().map(|it| it.1).sum())?.into_iter();
                    for (column, (_, width)) in columns.iter_mut().zip(parts) {
                        match width {
                            1 => column.extend(cells.next()),
                            _ => column.push(Literal::List(cells.by_ref().take(*width).collect())),
                        }
                    }
                }
                let mut pairs = parts.iter().zip(columns);
                pairs.try_for_each(|((part, _), column)| {
                    part.undo(Literal::List(column), kinds, found)
                })
            }
        }
    }
}

impl Conversion {
    fn apply(self, value: Literal) -> Literal {
        let each = |items: Vec<Literal>, inner: Self| {
            Literal::List(items.into_iter().map(|it| inner.apply(it)).collect())
        };
        match (self, value) {
            (Self::Tuple, value) => Literal::Tuple(spread(value)),
            (Self::Tuples, value) => each(spread(value), Self::Tuple),
            (Self::Set, value) => Literal::set(spread(value)),
            (Self::Dictionary, value) => {
                let entry = |pair| <[Literal; 2]>::try_from(spread(pair)).ok().map(Into::into);
                Literal::Dictionary(spread(value).into_iter().filter_map(entry).collect())
            }
            (_, Literal::List(items)) => each(items, self),
            (Self::Letters, Literal::Text(text)) => {
                Literal::List(text.chars().map(|it| Literal::Text(it.into())).collect())
            }
            (Self::Boolean, Literal::Integer(number)) => Literal::Boolean(number != 0),
            (Self::Text, number @ (Literal::Integer(_) | Literal::BigInteger(_))) => {
                Literal::Text(number.to_string())
            }
            (_, other) => other,
        }
    }

    /// `pair` is what each entry of a dictionary was made from.
    fn undo(self, value: Literal, kinds: Kinds, pair: Sequence) -> Undone<Literal> {
        let each = |items: Vec<Literal>, inner: Self| {
            let undone = items.into_iter().map(|it| inner.undo(it, kinds, pair));
            undone.collect::<Undone<_>>().map(Literal::List)
        };
        let letter = |item: &Literal| match item {
            Literal::Text(text) if text.len() == 1 => text.chars().next(),
            _ => None,
        };
        match (self, value) {
            (Self::Tuple, value) => Sequence::Tuple.items(value, kinds).map(Literal::List),
            (Self::Tuples, value) => each(Sequence::List.items(value, kinds)?, Self::Tuple),
            (Self::Set, Literal::Set(members)) => Ok(Literal::List(members)),
            (Self::Set, other) => Err(unexpected(&other, "a set")),
            (Self::Dictionary, Literal::Dictionary(entries)) => Ok(Literal::List(
                entries
                    .into_iter()
                    .map(|(key, item)| pair.of(vec![key, item]))
                    .collect(),
            )),
            (Self::Dictionary, other) => Err(unexpected(&other, "a dictionary")),
            (Self::Letters, Literal::List(items))
                if items.iter().all(|it| letter(it).is_some()) =>
            {
                Ok(Literal::Text(items.iter().filter_map(letter).collect()))
            }
            (_, Literal::List(items)) => each(items, self),
            (Self::Boolean, Literal::Boolean(truth)) => Ok(Literal::Integer(truth.into())),
            (Self::Text, Literal::Text(text)) => match Literal::parse(&text) {
                Ok(number @ (Literal::Integer(_) | Literal::BigInteger(_))) => Ok(number),
                _ => Ok(Literal::Text(text)),
            },
            (Self::Letters, other) => Err(unexpected(&other, "a list of letters")),
            (Self::Boolean, other) => Err(unexpected(&other, "a boolean")),
            (Self::Text, other) => Err(unexpected(&other, "a string")),
        }
    }
}
