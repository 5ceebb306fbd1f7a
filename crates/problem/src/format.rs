//! A format together with its text, so that later errors can still point into it.

use judge_generator::{Format, FormatError, GenerateError, Signature};

use crate::diagnostic::{Diagnostic, Document};

/// A parsed format.
#[derive(Clone, Debug)]
pub struct InputFormat {
    /// The format.
    pub format: Format,
    /// Whether it is a guess from tests or a statement, and may allow inputs that are not valid.
    pub is_inferred: bool,
    document: Document,
    /// The function that it was fitted to, if any.
    signature: Option<Signature>,
    names_function: bool,
}

impl InputFormat {
    /// Parses a format.
    pub fn parse(document: Document) -> Result<Self, Diagnostic> {
        let format = Format::parse(&document.text).map_err(point_into(&document))?;
        Ok(Self {
            format,
            is_inferred: false,
            signature: None,
            names_function: false,
            document,
        })
    }

    /// This format, with the ranges that `narrowing` names made smaller.
    pub fn narrow(&self, narrowing: &Document) -> Result<Self, Diagnostic> {
        Ok(Self {
            format: self
                .format
                .narrow(&narrowing.text)
                .map_err(point_into(narrowing))?,
            is_inferred: self.is_inferred,
            signature: self.signature.clone(),
            names_function: self.names_function,
            document: self.document.clone(),
        })
    }

    /// This format as it was written.
    pub fn unnarrowed(&self) -> Result<Self, Diagnostic> {
        let mut whole = Self::parse(self.document.clone())?;
        if let Some(signature) = &self.signature {
            whole.fit_to(signature)?;
        }
        if self.names_function {
            whole.name_function();
        }
        Ok(whole)
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// Makes its inputs the arguments of a function. If their order is a guess, it gives that call.
    pub fn fit_to(&mut self, signature: &Signature) -> Result<Option<String>, Diagnostic> {
        let fitted = self.format.for_function(signature);
        let (format, guess) = fitted.map_err(point_into(&self.document))?;
        (self.format, self.signature) = (format, Some(signature.clone()));
        Ok(guess)
    }

    /// Makes its inputs whole calls, since one that names no function would call another.
    pub fn name_function(&mut self) {
        (self.format, self.names_function) = (self.format.naming_function(), true);
    }

    /// Points at the line that the generator gave up on.
    pub fn gave_up(&self, error: &GenerateError) -> Diagnostic {
        self.document.mistake(error.span(), error)
    }
}

fn point_into(document: &Document) -> impl Fn(FormatError) -> Diagnostic {
    |error| {
        document
            .mistake(error.span(), &error)
            .with_help(error.help())
    }
}
