//! Mistakes that point at a place in what the user wrote.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use judge_runner::Guess;

use crate::files::FileError;
use crate::text;

/// A text that the user wrote, with the name that messages give it: a path, or a flag.
#[derive(Clone, Debug)]
pub struct Document {
    /// What to call the text.
    pub origin: Arc<str>,
    /// The text itself.
    pub text: Arc<str>,
    /// Its encoding, if that was guessed.
    pub guess: Option<Guess>,
}

impl Document {
    /// A text that comes from no file.
    pub fn new(origin: &str, text: &str) -> Self {
        Self {
            origin: origin.into(),
            text: text.into(),
            guess: None,
        }
    }

    /// Reads a file, however an editor saved it.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let (text, guess) = text::read_document(path)?;
        Ok(Self {
            guess,
            ..Self::new(&path.to_string_lossy(), &text)
        })
    }

    /// A mistake at these bytes of the text.
    pub fn mistake(&self, span: Range<usize>, message: impl fmt::Display) -> Diagnostic {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let is_foreign = !line.is_ascii() || self.text.contains('\0');
        Diagnostic {
            document: self.clone(),
            span: start..end,
            message: match self.guess.filter(|_| is_foreign) {
                Some(guess) => format!("{message} (the file {guess})"),
                None => message.to_string(),
            },
            help: None,
        }
    }
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Diagnostic {
    /// The text that holds the mistake.
    pub document: Document,
    /// The bytes at fault, on character boundaries.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub help: Option<String>,
}

impl Diagnostic {
    /// Adds advice, if there is any.
    pub(crate) fn with_help(mut self, help: Option<impl Into<String>>) -> Self {
        self.help = help.map(Into::into);
        self
    }

    /// The line and the column where the mistake starts, both from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.document.text[..self.span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.position();
        let origin = &self.document.origin;
        write!(out, "{origin}:{line}:{column}: {}", self.message)?;
        match &self.help {
            Some(help) => write!(out, " ({help})"),
            None => Ok(()),
        }
    }
}

/// Advice for a word that is none of `known`: the nearest of them, or else the whole list.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MOST_LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let word = word.to_lowercase();
    let nearest = known
        .iter()
        .map(|name| (likeness(&word, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness >= 0.5)
        .max_by(|left, right| left.0.total_cmp(&right.0));
    match nearest {
        Some((_, name)) => Some(format!("did you mean `{name}`?")),
        None if known.is_empty() || known.len() > MOST_LISTED => None,
        None => Some(format!("the choices are `{}`", known.join("`, `"))),
    }
}

/// From 0 to 1. A word that holds the other, as `time_limit` holds `time`, is near however long it is.
fn likeness(word: &str, name: &str) -> f64 {
    let by_edits = strsim::normalized_damerau_levenshtein(word, name);
    let holds = |long: &str, short: &str| short.len() >= 3 && long.contains(short);
    if holds(word, name) || holds(name, word) {
        by_edits.max(0.6)
    } else {
        by_edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_nearest_word_or_lists_them_all() {
        let keys = ["time", "memory", "output"];
        assert_eq!(suggest("tiem", keys).unwrap(), "did you mean `time`?");
        assert_eq!(
            suggest("Memory_Limit", keys).unwrap(),
            "did you mean `memory`?"
        );
        assert_eq!(
            suggest("zzz", keys).unwrap(),
            "the choices are `time`, `memory`, `output`"
        );
    }

    #[test]
    fn a_span_never_splits_a_character_or_leaves_the_text() {
        let document = Document::new("a.toml", "x\n한글");
        assert_eq!(
            document.mistake(6..99, "bad").to_string(),
            "a.toml:2:2: bad"
        );
    }
}
