//! Mistakes in a format.

use std::ops::Range;

/// A mistake in a format. It displays as the message alone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    message: String,
    span: Range<usize>,
    help: Option<String>,
}

impl FormatError {
    #[doc(hidden)]
    pub fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            span: span.clone(),
            help: None,
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the candidate that `word` is a slip for, or else lists them after `otherwise`.
    pub(crate) fn suggesting(self, word: &str, candidates: &[&str], otherwise: &str) -> Self {
        match nearest(word, candidates) {
            Some(meant) => self.with_help(format!("did you mean `{meant}`?")),
            None if candidates.is_empty() => self,
            None => {
                let listed = candidates[..candidates.len().min(20)].join("`, `");
                self.with_help(format!("{otherwise} `{listed}`"))
            }
        }
    }

    /// Keeps the span inside `text`, for a limit that only the format and `text` together pass.
    pub(crate) fn within(mut self, text: &str) -> Self {
        if text.get(self.span.clone()).is_none() {
            self.span = 0..text.len();
        }
        self
    }

    /// The bytes at fault, in the text that was given.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// How to mend it, when that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn nearest<'c>(word: &str, candidates: &[&'c str]) -> Option<&'c str> {
    let word = word.to_lowercase();
    let allowed = (word.len() + 1) / 3;
    let close = candidates
        .iter()
        .filter(|it| word.len() < 64 && it.len().abs_diff(word.len()) <= allowed);
    let scored = close.map(|&it| (strsim::osa_distance(&word, &it.to_lowercase()), it));
    let best = scored.min_by_key(|&(distance, _)| distance);
    best.filter(|best| best.0 <= allowed).map(|best| best.1)
}
