//! What the judge needs to know of one source file, read from its tokens.

use std::collections::HashSet;
use std::path::Path;

use super::imports::{self, Import};
use super::lex::{SourceToken, TokenKind, begins, lex, tails};
use super::pitfalls::Pitfalls;
use crate::language::Family;

const FRAMEWORKS: &[&str] = &["unittest", "pytest", "junit", "gtest"];
const READERS: &[&[&str]] = &[
    &["input", "("],
    &["stdin", ".", "readline"],
    &["stdin", ".", "read"],
    &["stdin", ".", "readlines"],
    &["stdin", ".", "buffer"],
    &["in", "sys", ".", "stdin"],
    &["open", "(", "0"],
    &["System", ".", "in"],
    &["cin"],
    &["scanf"],
];

#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    /// Every script counts as having one.
    pub(super) has_main: bool,
    /// Whether its `main` may not be meant as the start: in Java, one that is not static or takes
    /// no arguments; in C and C++, one under `#if` or `#ifdef`.
    pub(super) main_is_doubtful: bool,
    /// Whether it uses a testing framework and does not read standard input.
    pub(super) is_test: bool,
    /// The classes declared at the top level, in order.
    pub(super) classes: Vec<String>,
    pub(super) public_class: Option<String>,
    /// How many folders deep its `package` line puts it.
    pub(super) package_depth: usize,
    pub(super) imports: Vec<Import>,
    /// Folders that it adds to its own search path.
    pub(super) folders: Vec<String>,
    /// Names in it that may be those of files.
    pub(super) mentions: HashSet<String>,
    /// Whether the first thing in it is `#include <bits/stdc++.h>`.
    pub(super) opens_with_stdcxx: bool,
    pub(super) pitfalls: Pitfalls,
}

impl Outline {
    pub(super) fn of(family: Family, name: &Path, text: &str) -> Self {
        let tokens = lex(text, family);
        let has = |code: &[&str]| tails(&tokens).any(|tail| begins(tail, code));
        let mut outline = Self {
            has_main: match family {
                Family::C => top_level(&tokens).any(|tail| begins(tail, &["main", "("])),
                Family::Java => has(&["void", "main", "("]),
                Family::Kotlin => has(&["fun", "main", "("]),
                Family::Rust => has(&["fn", "main", "("]),
                Family::Go => has(&["func", "main", "("]),
                Family::Python | Family::Node | Family::Plain => true,
            },
            main_is_doubtful: match family {
                Family::C => has_conditional_main(&tokens),
                Family::Java => !tails(&tokens).any(is_classic_main),
                _ => false,
            },
            is_test: FRAMEWORKS.iter().any(|word| has(&[word]))
                && !READERS.iter().any(|code| has(code)),
            mentions: mentions(family, &tokens),
            opens_with_stdcxx: begins(
                &tokens,
                &[
                    "#", "include", "<", "bits", "/", "stdc", "+", "+", ".", "h", ">",
                ],
            ),
            pitfalls: Pitfalls::of(family, &tokens),
            ..Self::default()
        };
        if family.is_jvm() {
            outline.read_classes(&tokens);
        }
        if family == Family::Python {
            outline.folders = imports::python_folders(&tokens);
        }
        outline.imports = imports::find(family, name, text, &tokens);
        outline
    }

    fn read_classes(&mut self, tokens: &[SourceToken<'_>]) {
        let mut public = false;
        for tail in top_level(tokens) {
            let name = tail
                .get(1)
                .filter(|name| name.kind == TokenKind::Word && !name.is("class"));
            if tail[0].is("package") {
                let dots = tail.iter().skip(2).step_by(2).take(32);
                self.package_depth = 1 + dots.take_while(|token| token.is(".")).count();
            } else if tail[0].is("public") {
                public = true;
            } else if let Some(name) = name.filter(|_| imports::declares_class(&tail[0])) {
                if std::mem::take(&mut public) && self.public_class.is_none() {
                    self.public_class = Some(name.text.to_owned());
                }
                if self.classes.len() < 1000 {
                    self.classes.push(name.text.to_owned());
                }
            }
        }
        // With no class around `main`, the others are members of one that has the file's name.
        if top_level(tokens).any(|tail| begins(tail, &["void", "main", "("])) {
            self.public_class = None;
        }
    }
}

fn is_classic_main(tail: &[SourceToken<'_>]) -> bool {
    let modifiers = ["public", "final", "synchronized", "strictfp"];
    let is_modifier = |token: &&SourceToken<'_>| modifiers.contains(&token.text);
    tail[0].is("static") && {
        let rest = &tail[1 + tail[1..].iter().take_while(is_modifier).count()..];
        begins(rest, &["void", "main", "("]) && !begins(rest, &["void", "main", "(", ")"])
    }
}

fn has_conditional_main(tokens: &[SourceToken<'_>]) -> bool {
    // For each open `#if`, whether it is off by default. `#ifndef` is not: it guards a header.
    let mut open = Vec::new();
    top_level(tokens).any(|tail| {
        match tail
            .get(1)
            .filter(|_| tail[0].is("#"))
            .map(|word| word.text)
        {
            Some(word @ ("if" | "ifdef" | "ifndef")) => open.push(word != "ifndef"),
            Some("endif") => _ = open.pop(),
            _ => {}
        }
        begins(tail, &["main", "("]) && open.contains(&true)
    })
}

/// The tokens from each position on that is outside all braces.
pub(super) fn top_level<'t, 'a>(
    tokens: &'t [SourceToken<'a>],
) -> impl Iterator<Item = &'t [SourceToken<'a>]> {
    let mut depth = 0_usize;
    tails(tokens).filter(move |tail| {
        depth += usize::from(tail[0].is("{"));
        depth = depth.saturating_sub(tail[0].is("}").into());
        depth == 0
    })
}

fn mentions(family: Family, tokens: &[SourceToken<'_>]) -> HashSet<String> {
    let counts =
        |token: &&SourceToken<'_>| token.kind == TokenKind::Text || family == Family::Plain;
    let pieces = tokens
        .iter()
        .filter(counts)
        .flat_map(|token| token.text.split(['/', '\\', '"']));
    pieces
        .filter(|piece| piece.len() < 256)
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(family: Family, text: &str) -> Outline {
        Outline::of(family, Path::new("a"), text)
    }

    #[test]
    fn a_java_source_with_no_class_around_main_has_no_public_class() {
        for (text, class) in [
            ("public class A { void main() {} } class B {}", Some("A")),
            ("public static void main(String[] a) {} class B {}", None),
            ("public record B() {} void main() {}", None),
        ] {
            assert_eq!(
                outline(Family::Java, text).public_class.as_deref(),
                class,
                "{text}"
            );
        }
    }

    #[test]
    fn a_script_that_reads_its_input_is_no_unit_test() {
        let is_test = |rest| outline(Family::Python, &format!("import unittest\n{rest}")).is_test;
        assert!(is_test("sys.stdin = io.StringIO('1')"));
        for reader in [
            "open(0)",
            "sys.stdin.buffer.read()",
            "sys.stdin.readlines()",
            "for line in sys.stdin: pass",
        ] {
            assert!(!is_test(reader), "{reader}");
        }
    }
}
