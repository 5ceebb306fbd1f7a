//! The tokens of a program's own files, for whoever looks for its constants.

use std::fs;

use super::lex::{TokenKind, lex};
use super::{Source, decode_source, gather, notebook_code};
use crate::language::{Languages, is_notebook};

/// The most of one file that is read. A longer one is a table, or was generated.
const LONGEST: usize = 256 << 10;

/// A piece of source code that is no comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeToken {
    /// A word, a number up to any point or sign, a mark, or what stands between a string's quotes.
    pub text: String,
    /// Whether it is a string or a character, whose escapes are as they were written.
    pub is_quoted: bool,
    /// Whether it is the first of its line. A backslash joins two lines into one.
    pub starts_line: bool,
    /// Whether anything, such as white space, stands before it on its line.
    pub is_indented: bool,
}

impl Source {
    /// The tokens of the files that it is built from, without those that the judge adds. There are
    /// none if it cannot be read, which its build reports.
    pub fn tokens(&self, languages: &Languages) -> Vec<CodeToken> {
        let Ok((language, bundle)) = gather(self, languages, &|_, _| false) else {
            return Vec::new();
        };
        let mut tokens = Vec::new();
        for path in &bundle.origins {
            let is_code = languages.detect(path).is_some()
                || (language.is_header(path) && !language.family.is_jvm())
                || bundle.origins.len() == 1;
            let text = match fs::read(path) {
                Ok(bytes) if is_notebook(path) => notebook_code(&bytes).unwrap_or_default(),
                Ok(bytes) if is_code => decode_source(&bytes[..bytes.len().min(LONGEST)]).0,
                _ => continue,
            };
            let mut end = None;
            for token in lex(&text, language.family) {
                if token.is("\n") {
                    continue;
                }
                tokens.push(CodeToken {
                    text: token.text.to_owned(),
                    is_quoted: token.kind == TokenKind::Text,
                    starts_line: end.is_none_or(|end| {
                        let gap = &text[end..token.at];
                        gap.contains('\n') && !gap.contains("\\\n")
                    }),
                    is_indented: token.at > 0 && !text[..token.at].ends_with('\n'),
                });
                end = Some(token.span().end);
            }
        }
        tokens
    }
}
