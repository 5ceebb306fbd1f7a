//! When a result is the expected one.
//!
//! Values are equal as Python's `==` has it: numbers by value whatever their kind, sets and
//! dictionaries in any order, and a list is not a tuple. Unlike there, `nan` equals itself.

use crate::value::{Types, Value, by_key};

/// Says whether the second of two different numbers, as literals, is near enough to the first.
type Nearness<'a> = &'a dyn Fn(&str, &str) -> bool;

/// How closely a result must match.
#[derive(Clone, Copy, Default)]
pub struct Equality<'a> {
    /// Those of the language that gave the result.
    pub types: Types,
    /// Whether ASCII letters match in either case.
    pub ignore_case: bool,
    /// The tolerance, if there is one.
    pub is_near: Option<Nearness<'a>>,
}

/// The innermost parts of two values that first differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference<'v> {
    /// The subscripts that lead to them, such as `[2]["a"]`. It is empty for the whole values.
    pub path: String,
    /// The part of the expected value.
    pub expected: &'v Value,
    /// The part of the result.
    pub actual: &'v Value,
}

impl Equality<'_> {
    /// Where `actual` is not what `expected` asks for, if anywhere.
    pub fn difference<'v>(&self, expected: &'v Value, actual: &'v Value) -> Option<Difference<'v>> {
        let is_loose = self.types == Types::Json;
        let is_same = match (expected, actual) {
            (Value::List(wanted), Value::List(got)) | (Value::Tuple(wanted), Value::Tuple(got))
                if wanted.len() == got.len() =>
            {
                return self.in_items(wanted, got);
            }
            (Value::Tuple(wanted), Value::List(got)) | (Value::List(wanted), Value::Tuple(got))
                if is_loose && wanted.len() == got.len() =>
            {
                return self.in_items(wanted, got);
            }
            (Value::Set(wanted), Value::Set(got)) => self.has_members(wanted, got),
            (Value::Set(wanted), Value::List(got)) => is_loose && self.has_members(wanted, got),
            (Value::Dictionary(wanted), Value::Dictionary(got)) => {
                match self.paired_by_key(wanted, got) {
                    Some(entries) => return self.in_entries(entries),
                    None => false,
                }
            }
            (Value::Text(wanted), Value::Text(got)) => {
                wanted == got || self.ignore_case && wanted.eq_ignore_ascii_case(got)
            }
            (Value::None, Value::None) => true,
            _ => self.is_same_number(expected, actual),
        };
        (!is_same).then(|| Difference {
            path: String::new(),
            expected,
            actual,
        })
    }

    fn in_items<'v>(&self, wanted: &'v [Value], got: &'v [Value]) -> Option<Difference<'v>> {
        let mut pairs = wanted.iter().zip(got).enumerate();
        pairs.find_map(|(index, (wanted, got))| Some(self.difference(wanted, got)?.under(index)))
    }

    fn in_entries<'v>(&self, entries: Vec<[&'v (Value, Value); 2]>) -> Option<Difference<'v>> {
        entries.into_iter().find_map(|[(key, wanted), (_, got)]| {
            Some(
                self.difference(wanted, got)?
                    .under(key.abridged(self.types, 40)),
            )
        })
    }

    fn has_members(&self, wanted: &[Value], got: &[Value]) -> bool {
        let mut got = Vec::from_iter(got);
        got.sort_by(|left, right| left.order(right));
        let mut pairs = wanted.iter().zip(&got);
        wanted.len() == got.len() && pairs.all(|(one, other)| self.difference(one, other).is_none())
    }

    /// The entries two by two, if the dictionaries have the same keys.
    fn paired_by_key<'v>(
        &self,
        wanted: &'v [(Value, Value)],
        got: &'v [(Value, Value)],
    ) -> Option<Vec<[&'v (Value, Value); 2]>> {
        let (mut wanted, mut got) = (by_key(wanted), by_key(got));
        // The keys of a JavaScript object are strings, whatever they were made from.
        let as_strings =
            self.types == Types::Json && got.iter().all(|(key, _)| matches!(key, Value::Text(_)));
        let spelled = |key: &Value| match key {
            Value::Text(text) => text.clone(),
            other => other.abridged(Types::Json, usize::MAX),
        };
        if as_strings {
            wanted.sort_by_cached_key(|(key, _)| spelled(key));
            got.sort_by_cached_key(|(key, _)| spelled(key));
        }
        let is_same = |[(one, _), (other, _)]: &[&(Value, Value); 2]| {
            self.difference(one, other).is_none() || as_strings && spelled(one) == spelled(other)
        };
        let pairs = Vec::from_iter(wanted.iter().zip(&got).map(|(&one, &other)| [one, other]));
        (wanted.len() == got.len() && pairs.iter().all(is_same)).then_some(pairs)
    }

    fn is_same_number(&self, expected: &Value, actual: &Value) -> bool {
        let is_near = |is_near: Nearness<'_>| is_near(&expected.to_string(), &actual.to_string());
        expected.approximately().is_some()
            && actual.approximately().is_some()
            && (expected.order(actual).is_eq() || self.is_near.is_some_and(is_near))
    }
}

impl Difference<'_> {
    fn under(self, subscript: impl std::fmt::Display) -> Self {
        let path = format!("[{subscript}]{}", self.path);
        Self { path, ..self }
    }
}
