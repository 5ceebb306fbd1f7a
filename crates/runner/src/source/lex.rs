//! A rough tokenizer for all the families: enough to tell code from comments and strings.
//!
//! It serves to find includes, imports and `main`. Whether a program is right is always left to its
//! compiler.

use std::ops::Range;

use crate::language::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    /// One character of punctuation. In Python, the end of a statement's line is one too.
    Punctuation,
    /// What stands between a string's quotes.
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SourceToken<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) at: usize,
}

impl SourceToken<'_> {
    /// Whether this is the given word or mark, and not a string that holds it.
    pub(super) fn is(&self, code: &str) -> bool {
        self.kind != TokenKind::Text && self.text == code
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

/// Whether the tokens begin with these words and marks.
pub(super) fn begins(tokens: &[SourceToken<'_>], code: &[&str]) -> bool {
    tokens.len() >= code.len() && tokens.iter().zip(code).all(|(token, code)| token.is(code))
}

/// The tokens from each position on.
pub(super) fn tails<'t, 'a>(
    tokens: &'t [SourceToken<'a>],
) -> impl Iterator<Item = &'t [SourceToken<'a>]> {
    (0..tokens.len()).map(|start| &tokens[start..])
}

pub(super) fn lex(source: &str, family: Family) -> Vec<SourceToken<'_>> {
    let python = family == Family::Python;
    let mut tokens = Vec::new();
    let (mut at, mut brackets) = (0, 0_usize);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let mut push = |kind, span: Range<usize>| {
            tokens.push(SourceToken {
                kind,
                at: at + span.start,
                text: &rest[span],
            });
        };
        at += if let Some(length) = comment(rest, family) {
            length
        } else if let Some((inner, length)) = string(rest, family) {
            push(TokenKind::Text, inner);
            length
        } else if is_word(first) {
            // A quote within a number is a C++ digit separator.
            let within = |c: char| is_word(c) || c == '\'' && first.is_ascii_digit();
            let length = rest.find(|c| !within(c)).unwrap_or(rest.len());
            push(TokenKind::Word, 0..length);
            length
        } else if rest.starts_with("\\\n") {
            2
        } else {
            match first {
                '(' | '[' | '{' => brackets += 1,
                ')' | ']' | '}' => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            if !first.is_whitespace() || python && first == '\n' && brackets == 0 {
                push(TokenKind::Punctuation, 0..first.len_utf8());
            }
            first.len_utf8()
        };
    }
    tokens
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$' || !c.is_ascii() && !c.is_whitespace()
}

/// The length of the comment that `rest` begins with.
fn comment(rest: &str, family: Family) -> Option<usize> {
    let hashes = matches!(family, Family::Python | Family::Plain);
    if rest.starts_with(if hashes { "#" } else { "//" }) {
        Some(rest.find('\n').unwrap_or(rest.len()))
    } else if !hashes && rest.starts_with("/*") {
        Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
    } else {
        None
    }
}

/// The contents and the whole length of the string that `rest` begins with.
fn string(rest: &str, family: Family) -> Option<(Range<usize>, usize)> {
    let raw = |start: usize, close: &str| {
        let end = rest[start..].find(close).map(|end| start + end);
        Some(end.map_or((start..rest.len(), rest.len()), |end| {
            (start..end, end + close.len())
        }))
    };
    let quoted = |quote: &str, one_line: bool| {
        let (bytes, start) = (rest.as_bytes(), quote.len());
        let mut end = start;
        while end < bytes.len() && !(one_line && bytes[end] == b'\n') {
            if bytes[end..].starts_with(quote.as_bytes()) {
                return Some((start..end, end + start));
            }
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        let end = end.min(bytes.len());
        Some((start..end, end))
    };
    match (family, rest.as_bytes()) {
        (Family::C, [b'R', b'"', after @ ..]) => {
            let length = after.iter().take(17).position(|&byte| byte == b'(')?;
            raw(length + 3, &format!("){}\"", &rest[2..2 + length]))
        }
        (Family::Rust, [b'r', after @ ..]) => {
            let hashes = after.iter().take_while(|&&byte| byte == b'#').count();
            after.get(hashes).filter(|&&byte| byte == b'"')?;
            raw(hashes + 2, &format!("\"{}", "#".repeat(hashes)))
        }
        (Family::Rust, [b'"', ..]) => quoted("\"", false),
        // A lifetime, not a character.
        (Family::Rust, [b'\'', first, second, ..])
            if is_word((*first).into()) && first.is_ascii() && *second != b'\'' =>
        {
            None
        }
        (Family::Kotlin, [b'"', b'"', b'"', ..]) => raw(3, "\"\"\""),
        (Family::Java | Family::Python, [b'"', b'"', b'"', ..]) => quoted("\"\"\"", false),
        (Family::Python, [b'\'', b'\'', b'\'', ..]) => quoted("'''", false),
        (Family::Go, [b'`', ..]) => raw(1, "`"),
        (Family::Node, [b'`', ..]) => quoted("`", false),
        (_, [b'"' | b'\'', ..]) => quoted(&rest[..1], true),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_and_strings_are_not_code() {
        for (family, source) in [
            (
                Family::C,
                "1'000 /* no */ R\"x(\" no )\" no)x\" '\"' yes // no",
            ),
            (Family::Java, "\"\"\"\n no \" \"\"\" \"\\\" no\" yes"),
            (Family::Python, "'''\nno''' 4 // yes # no"),
            (Family::Rust, "<'a> yes r#\" \" no \"# '\"'"),
            (Family::Go, "`no\\` yes"),
        ] {
            let tokens = lex(source, family);
            assert!(tokens.iter().any(|token| token.is("yes")), "{source}");
            assert!(!tokens.iter().any(|token| token.is("no")), "{source}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn tokens_are_ordered_slices_of_any_text(source in "[Rr#\"'`\\\\/*()\n 1é한]{0,24}") {
            for family in [Family::C, Family::Java, Family::Kotlin, Family::Python, Family::Rust, Family::Go, Family::Node] {
                let mut end = 0;
                for token in lex(&source, family) {
                    prop_assert!(token.at >= end);
                    prop_assert_eq!(&source[token.span()], token.text);
                    end = token.span().end;
                }
            }
        }
    }
}
