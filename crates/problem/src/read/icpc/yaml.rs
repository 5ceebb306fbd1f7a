//! Reads a package's YAML files, and turns their mistakes into diagnostics.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess,
    Visitor,
};

use crate::diagnostic::{Diagnostic, Document};
use crate::error::Result;
use crate::read::position::mistake_at;

/// A YAML file. One that is missing reads as an empty one.
pub(super) struct Yaml(Document);

impl Yaml {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(Self(if path.is_file() {
            Document::read(path)?
        } else {
            Document::new(&path.to_string_lossy(), "")
        }))
    }

    pub(super) fn edited(self, edit: impl FnOnce(&str) -> String) -> Self {
        Self(Document::new(&self.0.origin, &edit(&self.0.text)))
    }

    pub(super) fn parse<T: DeserializeOwned + Default>(&self) -> Result<T, Diagnostic> {
        let parsed = serde_saphyr::from_str::<Option<T>>(&self.0.text).map_err(|error| {
            let at = error
                .location()
                .map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
            let message = error.without_snippet().to_string();
            let placed = message.rsplit_once(" at line ");
            mistake_at(
                &self.0,
                at,
                placed.map_or(&*message, |(message, _)| message),
            )
        });
        Ok(parsed?.unwrap_or_default())
    }

    /// Gives the numbers and the booleans in `value` the spelling that they have in the file: `2.0`
    /// is not `2` to a compiler. `keys` are the names that its top-level key may have.
    pub(super) fn restore_spelling(&self, keys: &str, value: &mut Option<YamlValue>) {
        let Some(read) = value else {
            return;
        };
        let under_each = keys.split(' ').map(|key| (key.to_owned(), read.clone()));
        let shape = YamlValue::Map(under_each.collect());
        let spelled = serde_saphyr::with_deserializer_from_str(&self.0.text, |file| {
            AsSpelled(&shape).deserialize(file)
        });
        if let Ok(YamlValue::Map(mut found)) = spelled
            && let Some((_, spelled)) = found.pop_first()
        {
            *read = spelled;
        }
    }

    /// The top-level keys that are not among `known`, which is a list of words.
    pub(super) fn unknown_keys(&self, known: &str) -> Result<Vec<String>, Diagnostic> {
        let keys = self.parse::<BTreeMap<String, IgnoredAny>>()?.into_keys();
        Ok(keys
            .filter(|key| !known.split_whitespace().any(|word| word == key))
            .collect())
    }

    /// A mistake in the value of `key`.
    pub(super) fn mistake(&self, key: &str, message: impl fmt::Display) -> Diagnostic {
        let start = self
            .0
            .text
            .find(&format!("{key}:"))
            .or_else(|| self.0.text.find(key))
            .unwrap_or(0);
        self.0.mistake(start..start + key.len(), message)
    }
}

/// A value that the two generations of the format write as a string, a list or a map.
#[derive(Clone, Debug)]
pub(super) enum YamlValue {
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, YamlValue>),
}

impl YamlValue {
    /// The items of a list, or the words of a string. In a map, those of its `flags`.
    pub(super) fn words(&self) -> Vec<String> {
        match self {
            Self::Text(text) => text.split_whitespace().map(String::from).collect(),
            Self::List(items) => items.clone(),
            Self::Map(map) => words(map.get("flags")),
        }
    }
}

pub(super) fn words(value: Option<&YamlValue>) -> Vec<String> {
    value.map(YamlValue::words).unwrap_or_default()
}

impl<'de> Deserialize<'de> for YamlValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlValueVisitor)
    }
}

/// Serde's untagged enums would read `[1e-6, no]` as a number and a boolean, and lose their spelling.
struct YamlValueVisitor;

impl<'de> Visitor<'de> for YamlValueVisitor {
    type Value = YamlValue;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<YamlValue, E> {
        Ok(YamlValue::Text(text.to_owned()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<YamlValue, E> {
        self.visit_str("")
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<YamlValue, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<YamlValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<YamlValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<YamlValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<YamlValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<YamlValue, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, items: S) -> Result<YamlValue, S::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(YamlValue::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<YamlValue, M::Error> {
        Deserialize::deserialize(de::value::MapAccessDeserializer::new(map)).map(YamlValue::Map)
    }
}

/// Reads again what has this shape. A parser gives a scalar's own text only when asked for a
/// string, and that cannot be asked of a value before its shape is known.
struct AsSpelled<'a>(&'a YamlValue);

impl<'de> DeserializeSeed<'de> for AsSpelled<'_> {
    type Value = YamlValue;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<YamlValue, D::Error> {
        match self.0 {
            YamlValue::Text(text) if !text.is_empty() => {
                String::deserialize(from).map(YamlValue::Text)
            }
            YamlValue::Map(_) => from.deserialize_map(self),
            _ => YamlValue::deserialize(from),
        }
    }
}

impl<'de> Visitor<'de> for AsSpelled<'_> {
    type Value = YamlValue;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<YamlValue, M::Error> {
        let mut found = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            if let YamlValue::Map(shapes) = self.0
                && let Some(shape) = shapes.get(&key)
            {
                found.insert(key, map.next_value_seed(AsSpelled(shape))?);
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(YamlValue::Map(found))
    }
}
