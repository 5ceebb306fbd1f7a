//! What can go wrong with reading or drawing an input.

use std::ops::Range;

use crate::syntax::Origin;

/// Why an input does not fit its format. It displays without the position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    line: usize,
    column: usize,
    pub(crate) is_interrupted: bool,
}

impl InputError {
    pub(crate) fn new(input: &[u8], offset: usize, message: String) -> Self {
        let before = &input[..offset.min(input.len())];
        let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        Self {
            message,
            line: 1 + memchr::memchr_iter(b'\n', before).count(),
            column: 1 + before.len() - start,
            is_interrupted: false,
        }
    }

    pub(crate) fn at(line: usize, column: usize, message: String) -> Self {
        Self {
            message,
            line,
            column,
            is_interrupted: false,
        }
    }

    /// For a mistake that was found in another text than the input's own.
    pub(crate) fn unplaced(self) -> Self {
        Self {
            line: 1,
            column: 1,
            ..self
        }
    }

    /// Whether the format was interrupted, so that nothing is known of the input.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted
    }

    /// The input's line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The byte within that line, from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

/// Why no input could be drawn. It displays with the line of the format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct GenerateError {
    message: String,
    span: Range<usize>,
    pub(crate) is_interrupted: bool,
}

impl GenerateError {
    pub(crate) fn new(origin: &Origin, problem: &str) -> Self {
        Self {
            message: format!("line {} of the format: {problem}", origin.line),
            span: origin.span.clone(),
            is_interrupted: false,
        }
    }

    /// Whether the format was interrupted, rather than at fault.
    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted
    }

    /// The bytes of the format's text that could not be satisfied.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}
