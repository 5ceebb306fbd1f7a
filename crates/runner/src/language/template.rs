//! Command lines with `{placeholders}`. They are split into words once, and no shell ever sees
//! them.

use std::collections::BTreeMap;
use std::ffi::OsString;

use serde::Deserialize;

use crate::key::{KeyBuilder, KeyPart};

/// Every name that a template may hold between braces.
const PLACEHOLDERS: &[&str] = &[
    "tool",
    "home",
    "java",
    "cc",
    "flags",
    "static_flags",
    "run_flags",
    "sources",
    "main",
    "object",
    "objects",
    "program",
    "folder",
    "class_path",
    "memory",
    "heap",
    "start_heap",
    "young",
    "nursery",
    "old",
    "slack",
    "stack",
    "stack_kib",
];

/// A TOML value that is one string or an array of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or an array of strings")]
pub(super) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    pub(super) fn into_list(self) -> Vec<String> {
        match self {
            Self::One(item) => vec![item],
            Self::Many(items) => items,
        }
    }

    /// The words of a command line: a string is split as a shell would split it.
    pub(super) fn into_words(self) -> Result<Vec<String>, String> {
        match self {
            Self::One(line) => shlex::split(&line).ok_or_else(|| "a quote is never closed".into()),
            Self::Many(words) => Ok(words),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum WordPiece {
    Text(String),
    Placeholder(&'static str),
}

/// One word of a command, or the value of an environment variable.
#[derive(Clone, Debug)]
pub(crate) struct TemplateWord(Vec<WordPiece>);

impl TemplateWord {
    /// `{name}` is a placeholder and `{{` is a brace; any other brace is plain text.
    pub(super) fn parse(mut rest: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            text.push_str(before);
            let Some((name, after)) = after.split_once('}').filter(|(name, _)| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
            }) else {
                text.push('{');
                rest = after.strip_prefix('{').unwrap_or(after);
                continue;
            };
            let known = PLACEHOLDERS.iter().find(|known| **known == name);
            let known = known.ok_or_else(|| {
                let all = PLACEHOLDERS.join("}, {");
                format!(
                    "there is no placeholder {{{name}}}; use one of {{{all}}}, or {{{{ for a brace"
                )
            })?;
            if !text.is_empty() {
                pieces.push(WordPiece::Text(std::mem::take(&mut text)));
            }
            pieces.push(WordPiece::Placeholder(known));
            rest = after;
        }
        text.push_str(rest);
        if !text.is_empty() || pieces.is_empty() {
            pieces.push(WordPiece::Text(text));
        }
        Ok(Self(pieces))
    }

    fn has(&self, name: &str) -> bool {
        let named =
            |piece: &WordPiece| matches!(piece, WordPiece::Placeholder(held) if *held == name);
        self.0.iter().any(named)
    }

    fn literal(&self) -> Option<&str> {
        match self.0.as_slice() {
            [WordPiece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub(crate) fn expand(&self, values: &Values) -> OsString {
        let mut word = OsString::new();
        for piece in &self.0 {
            match piece {
                WordPiece::Text(text) => word.push(text),
                WordPiece::Placeholder(name) => word.push(values.get(name).join(" ".as_ref())),
            }
        }
        word
    }
}

impl KeyPart for TemplateWord {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.0.len());
        for piece in &self.0 {
            match piece {
                WordPiece::Text(text) => key.add("text").add(text),
                WordPiece::Placeholder(name) => key.add("placeholder").add(name),
            };
        }
    }
}

/// A command line, never empty.
#[derive(Clone, Debug)]
pub(crate) struct Template(Vec<TemplateWord>);

impl Template {
    /// `None` for an empty command, which switches its step off.
    pub(super) fn parse(words: &[String]) -> Result<Option<Self>, String> {
        let words: Result<Vec<_>, _> = words.iter().map(|word| TemplateWord::parse(word)).collect();
        Ok(Some(Self(words?)).filter(|template| !template.0.is_empty()))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|word| word.has(name))
    }

    /// The first word, when it names a program outright.
    pub(crate) fn named_tool(&self) -> Option<&str> {
        self.0.first()?.literal()
    }

    /// The interpreter and its options: the words before those that say what to run.
    pub(crate) fn launcher(&self) -> Self {
        let names_program = |word: &TemplateWord| {
            word.has("main") || word.has("class_path") || word.literal() == Some("-cp")
        };
        let end = self.0.iter().skip(1).position(names_program);
        Self(self.0[..end.map_or(self.0.len(), |end| end + 1)].to_vec())
    }

    /// A placeholder that is a whole word gives as many words as it has values.
    pub(crate) fn expand(&self, values: &Values) -> Vec<OsString> {
        let words = self.0.iter().flat_map(|word| match word.0.as_slice() {
            [WordPiece::Placeholder(name)] => values.get(name).to_vec(),
            _ => vec![word.expand(values)],
        });
        words.collect()
    }
}

impl KeyPart for Template {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(&self.0);
    }
}

/// What the placeholders stand for. One that was never set stands for nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values(BTreeMap<&'static str, Vec<OsString>>);

impl Values {
    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.set_all(name, [value]);
    }

    pub(crate) fn set_all(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) {
        debug_assert!(PLACEHOLDERS.contains(&name));
        self.0
            .insert(name, values.into_iter().map(Into::into).collect());
    }

    fn get(&self, name: &str) -> &[OsString] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template(line: &str) -> Result<Template, String> {
        let words = OneOrMany::One(line.into()).into_words()?;
        Ok(Template::parse(&words)?.expect("not empty"))
    }

    #[test]
    fn values_are_never_split_or_expanded_again() {
        let mut values = Values::default();
        values.set_all("sources", ["a b.c", "{heap}"]);
        values.set("heap", "7");
        let words = template("cc {flags} {sources} -X{heap}m '{ x }' {{print}").unwrap();
        let expected = ["cc", "a b.c", "{heap}", "-X7m", "{ x }", "{print}"];
        assert_eq!(words.expand(&values), expected);
    }

    #[test]
    fn a_misspelt_placeholder_is_refused() {
        let error = template("perl {file}").unwrap_err();
        assert!(error.contains("no placeholder {file}"), "{error}");
    }
}
