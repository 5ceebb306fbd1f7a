//! A parsed format, and reading and writing its inputs.

use std::sync::{Arc, OnceLock};

use crate::boundary::Boundaries;
use crate::error::{FormatError, InputError};
use crate::input::Input;
use crate::lookahead::Facts;
use crate::parse::Document;
use crate::read::{Spacing, read};
use crate::resolve::resolve;
use crate::syntax::{Origin, Syntax};
use crate::write::write;

/// The most narrowings that can be laid on one format.
const MAX_NARROWINGS: usize = 32;

/// The description of a problem's input. Cloning it is cheap.
#[derive(Clone)]
pub struct Format {
    document: Arc<Document>,
    narrowings: Vec<Arc<Document>>,
    derived: Arc<Derived>,
}

/// What follows from the text. Only generating and covering need more than the syntax.
struct Derived {
    syntax: Syntax,
    facts: OnceLock<Facts>,
    boundaries: OnceLock<Arc<Boundaries>>,
    reported_boundaries: OnceLock<Arc<Boundaries>>,
}

impl Format {
    /// Parses a format. Its text may have CRLF line ends, a byte order mark or no final line break.
    ///
    /// # Errors
    /// The first mistake in the text.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        Self::resolve(Arc::new(Document::parse(text)?), Vec::new())
    }

    /// This format, with every range of each name in `text` (such as `n: 1..8, a: 0..3`)
    /// intersected with the one given there.
    ///
    /// # Errors
    /// The first mistake in `text`, into which its span points.
    pub fn narrow(&self, text: &str) -> Result<Self, FormatError> {
        if self.narrowings.len() == MAX_NARROWINGS {
            let message = format!("a format can be narrowed at most {MAX_NARROWINGS} times");
            return Err(FormatError::new(&(0..text.len()), message));
        }
        let mut narrowings = self.narrowings.clone();
        narrowings.push(Arc::new(Document::parse(text)?));
        Self::resolve(Arc::clone(&self.document), narrowings).map_err(|error| error.within(text))
    }

    fn resolve(
        document: Arc<Document>,
        narrowings: Vec<Arc<Document>>,
    ) -> Result<Self, FormatError> {
        let derived = Arc::new(Derived {
            syntax: resolve(&document, &narrowings)?,
            facts: OnceLock::new(),
            boundaries: OnceLock::new(),
            reported_boundaries: OnceLock::new(),
        });
        Ok(Self {
            document,
            narrowings,
            derived,
        })
    }

    /// A text that stands for the format and its narrowings, whatever their comments, spacing and
    /// line ends. It is the same in every release, so it can be hashed and stored.
    pub fn fingerprint(&self) -> String {
        let narrowings = self.narrowings.iter().filter(|it| !it.canonical.is_empty());
        narrowings.fold(self.document.canonical.clone(), |text, narrowing| {
            format!("{text}\nnarrow {}", narrowing.canonical)
        })
    }

    /// Checks an input byte for byte: single spaces, and a line feed after every line.
    ///
    /// # Errors
    /// The first place where the input breaks the format.
    pub fn validate(&self, bytes: &[u8]) -> Result<(), InputError> {
        read(self.syntax(), bytes, Spacing::Strict).map(drop)
    }

    /// Reads an input however it is spaced. Its values must still keep every promise.
    ///
    /// # Errors
    /// The first place where the input breaks the format.
    pub fn read(&self, bytes: &[u8]) -> Result<Input, InputError> {
        // Line ends can tell alternatives apart, so they are given up only when they have to be.
        let values = read(self.syntax(), bytes, Spacing::Strict)
            .or_else(|_| read(self.syntax(), bytes, Spacing::Lines))
            .or_else(|_| read(self.syntax(), bytes, Spacing::Free))?;
        Ok(Input::new(self.syntax(), values))
    }

    /// The strict text of an input of this format, or of a narrowing of it.
    pub fn write(&self, input: &Input) -> Vec<u8> {
        let extent = input.extent();
        let width = extent.magnitude.checked_ilog10().unwrap_or(0) as usize + 2;
        let capacity = extent.size as usize * width.min(12) + 16;
        write(&self.syntax().root, input.values(), capacity)
    }

    pub(crate) fn facts(&self) -> &Facts {
        self.derived.facts.get_or_init(|| Facts::new(self.syntax()))
    }

    /// The boundaries that the sampler aims at.
    pub(crate) fn boundaries(&self) -> &Arc<Boundaries> {
        let collect = || Arc::new(Boundaries::frozen(self.syntax(), self.facts()));
        self.derived.boundaries.get_or_init(collect)
    }

    pub(crate) fn reported_boundaries(&self) -> &Arc<Boundaries> {
        let collect = || Arc::new(Boundaries::reported(self.syntax(), self.facts()));
        self.derived.reported_boundaries.get_or_init(collect)
    }

    /// Where to point when the format as a whole is at fault.
    pub(crate) fn first_origin(&self) -> Origin {
        let first = self.syntax().names.first().map(|name| name.origin.clone());
        first.unwrap_or(Origin {
            span: 0..0,
            line: 1,
        })
    }

    /// Validates an input, and keeps its values.
    pub(crate) fn read_strict(&self, bytes: &[u8]) -> Result<Input, InputError> {
        let values = read(self.syntax(), bytes, Spacing::Strict)?;
        Ok(Input::new(self.syntax(), values))
    }

    pub(crate) fn syntax(&self) -> &Syntax {
        &self.derived.syntax
    }
}

impl std::fmt::Debug for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_tuple("Format")
            .field(&self.fingerprint())
            .finish()
    }
}
