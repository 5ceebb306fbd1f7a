//! A format and its narrowings, as they were written.

use std::sync::Arc;

use crate::error::FormatError;
use crate::interrupt::Interrupt;
use crate::parse::Document;
use crate::resolve::resolve;
use crate::syntax::Syntax;

/// The most narrowings that can be laid on one format.
const MAX_NARROWINGS: usize = 32;

/// The texts of a format, which are known to resolve. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Source {
    document: Arc<Document>,
    narrowings: Vec<Arc<Document>>,
}

impl Source {
    /// The source and the tree of a format, or the first mistake in `text`.
    pub fn parse(text: &str) -> Result<(Self, Syntax), FormatError> {
        let (document, narrowings) = (Arc::new(Document::parse(text)?), Vec::new());
        Self {
            document,
            narrowings,
        }
        .resolve(Interrupt::default())
    }

    /// The same, with one more narrowing. A mistake points into `text`.
    pub fn narrow(&self, text: &str, interrupt: Interrupt) -> Result<(Self, Syntax), FormatError> {
        if self.narrowings.len() == MAX_NARROWINGS {
            let message = format!("a format can be narrowed at most {MAX_NARROWINGS} times");
            return Err(FormatError::new(&(0..text.len()), message));
        }
        let mut source = self.clone();
        source.narrowings.push(Arc::new(Document::parse(text)?));
        source
            .resolve(interrupt)
            .map_err(|error| error.within(text))
    }

    /// Builds the tree anew.
    pub fn resolve(self, interrupt: Interrupt) -> Result<(Self, Syntax), FormatError> {
        let syntax = resolve(&self.document, &self.narrowings, interrupt)?;
        Ok((self, syntax))
    }

    /// The tokens of all its texts. Locks hash this, so it never changes.
    pub fn fingerprint(&self) -> String {
        let narrowings = self.narrowings.iter().filter(|it| !it.canonical.is_empty());
        narrowings.fold(self.document.canonical.clone(), |text, narrowing| {
            format!("{text}\nnarrow {}", narrowing.canonical)
        })
    }
}
