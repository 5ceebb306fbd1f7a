//! Reads a versioned TOML file, and turns its mistakes into diagnostics.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Document, suggest};

/// The version of `judge.toml`, `problem.toml` and `suite.lock` that this release reads and writes.
pub const VERSION: u32 = 1;

/// Parses a file whose optional `version` key must be [`VERSION`].
pub fn parse<T: DeserializeOwned>(document: &Document) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    // The version goes first: a newer file's keys are not mistakes.
    let versioned: Versioned = toml::from_str(&document.text).map_err(explain(document))?;
    if let Some(version) = versioned
        .version
        .filter(|found| *found.get_ref() != VERSION)
    {
        let message = format!("this release of judge reads version {VERSION}, not {version}");
        let help = (*version.get_ref() > VERSION).then_some("upgrade judge to read this file");
        return Err(document.mistake(version.span(), message).with_help(help));
    }
    toml::from_str(&document.text).map_err(explain(document))
}

/// Serde words an unknown name as "unknown field `a`, expected one of `b`, `c`".
fn explain(document: &Document) -> impl Fn(toml::de::Error) -> Diagnostic {
    move |error| {
        let span = error.span().unwrap_or(0..0);
        let message = error.message();
        for (opening, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
            let parts = message
                .strip_prefix(opening)
                .and_then(|rest| rest.split_once("`, "));
            if let Some((word, expected)) = parts {
                let known = expected.split('`').skip(1).step_by(2);
                return document
                    .mistake(span, format!("unknown {noun} `{word}`"))
                    .with_help(suggest(word, known));
            }
        }
        let plain = message
            .replace("missing field", "missing key")
            .replace("expected f64", "expected a number")
            .replace("expected u32", "expected a whole number, 0 or more")
            .replace("expected a sequence", "expected a list in [ ]");
        document.mistake(span, plain)
    }
}
