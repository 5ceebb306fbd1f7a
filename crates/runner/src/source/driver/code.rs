//! What a file defines, calls and does, as far as its tokens tell.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use crate::language::Family;
use crate::source::lex::{SourceToken, TokenKind, begins, lex, tails};
use crate::source::outline::{Outline, top_level};

const DEFINERS: &[&str] = &[
    "class",
    "def",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "object",
    "record",
    "struct",
];
/// Words of the testing frameworks that need no `main` in a file of tests.
const FRAMEWORKS: &[&str] = &[
    "unittest",
    "pytest",
    "junit",
    "gtest",
    "CATCH_CONFIG_MAIN",
    "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN",
    "BOOST_TEST_MODULE",
];
/// A program that has none of these can read neither its input nor its arguments.
const INPUT_WORDS: &[&str] = &[
    "stdin",
    "Stdin",
    "STDIN",
    "input",
    "raw_input",
    "fileinput",
    "open",
    "argv",
    "Args",
    "scanf",
    "cin",
    "getchar",
    "getline",
    "gets",
    "read",
    "fopen",
    "readFileSync",
    "readline",
    "readLine",
    "readln",
    "Scanner",
    "InputStreamReader",
    "Scan",
    "Scanf",
    "Scanln",
    "StdIn",
];

/// The text of a source file.
pub(in crate::source) struct Code<'a> {
    pub(super) family: Family,
    pub(super) text: Cow<'a, str>,
}

impl<'a> Code<'a> {
    pub(in crate::source) fn new(family: Family, bytes: &'a [u8]) -> Self {
        Self {
            family,
            text: String::from_utf8_lossy(bytes),
        }
    }

    pub(in crate::source) fn tokens(&self) -> Vec<SourceToken<'_>> {
        lex(&self.text, self.family)
    }

    pub(in crate::source) fn words(&self) -> BTreeSet<String> {
        let tokens = self.tokens().into_iter();
        let words = tokens.filter(|token| token.kind == TokenKind::Word);
        words.map(|word| word.text.to_owned()).collect()
    }

    pub(super) fn has_any(&self, words: &[&str]) -> bool {
        self.tokens()
            .iter()
            .any(|token| words.iter().any(|word| token.is(word)))
    }

    /// Whether it calls a function of this name that is no method.
    pub(super) fn calls(&self, name: &str) -> bool {
        self.tokens().windows(3).any(|near| {
            let is_member = near[0].is(".") || DEFINERS.contains(&near[0].text);
            !is_member && begins(&near[1..], &[name, "("])
        })
    }

    /// Whether a token is the first thing on its line, with no indentation.
    pub(super) fn is_at_margin(&self, token: &SourceToken<'_>) -> bool {
        token.at == 0 || self.text.as_bytes()[token.at - 1] == b'\n'
    }

    /// The functions and classes at its top level, but for `main`.
    pub(in crate::source) fn definitions(&self) -> BTreeSet<String> {
        let tokens = self.tokens();
        let defined = top_level(&tokens).filter_map(|tail| match (self.family, tail) {
            (Family::Python, _) if !self.is_at_margin(&tail[0]) => None,
            (Family::Python, [_, _, name, ..]) if begins(tail, &["async", "def"]) => Some(name),
            (_, [keyword, name, ..]) if DEFINERS.iter().any(|word| keyword.is(word)) => Some(name),
            (Family::C, [name, rest @ ..]) if has_body(rest) => Some(name),
            (Family::Python | Family::Node, [name, rest @ ..]) if assigns_function(rest) => {
                Some(name)
            }
            _ => None,
        });
        let names = defined.filter(|name| name.kind == TokenKind::Word && !name.is("main"));
        names.map(|name| name.text.to_owned()).collect()
    }

    /// The statements at the top level of a Python file, each with its block.
    pub(super) fn python_statements(&self) -> Vec<Vec<SourceToken<'_>>> {
        let mut statements: Vec<Vec<_>> = Vec::new();
        for line in self
            .tokens()
            .split(|token| token.is("\n"))
            .filter(|line| !line.is_empty())
        {
            match statements
                .last_mut()
                .filter(|_| !self.is_at_margin(&line[0]))
            {
                Some(statement) => statement.extend_from_slice(line),
                None => statements.push(line.to_vec()),
            }
        }
        statements
    }

    /// Whether it does more than define things when it is started.
    pub(super) fn runs_by_itself(&self) -> bool {
        match self.family {
            Family::Python => self.python_statements().iter().any(|statement| {
                let is_assignment = statement.get(1).is_some_and(|token| token.is("="));
                let acts = statement
                    .iter()
                    .any(|token| token.is("(") || token.is("assert"));
                !is_python_definition(statement) && !is_assignment && acts
            }),
            Family::Node => {
                self.has_any(&["console", "stdout", "assert", "throw", "exit", "exitCode"])
            }
            family => Outline::of(family, Path::new(""), &self.text).has_main,
        }
    }

    /// Whether it is Python that asserts, but only in functions that neither it nor a runner of
    /// tests would call.
    pub(super) fn has_idle_checks(&self) -> bool {
        let is_idle = |statement: &Vec<SourceToken<'_>>| {
            let acts = statement.iter().any(|it| it.is("(") || it.is("assert"));
            !statement[0].is("@") && (is_python_definition(statement) || !acts)
        };
        self.family == Family::Python
            && self.has_any(&["assert", "AssertionError"])
            && !self.is_test_suite()
            && self.python_statements().iter().all(is_idle)
    }

    pub(super) fn is_test_suite(&self) -> bool {
        let has = |code: &[&str]| tails(&self.tokens()).any(|tail| begins(tail, code));
        self.has_any(FRAMEWORKS)
            || match self.family {
                Family::Python => self
                    .definitions()
                    .iter()
                    .any(|name| name.starts_with("test_") || name.starts_with("Test")),
                Family::Go => has(&["testing", ".", "T"]),
                Family::Rust => has(&["#", "[", "test", "]"]),
                _ => false,
            }
    }

    pub(in crate::source) fn may_read_input(&self) -> bool {
        self.has_any(INPUT_WORDS)
    }
}

pub(super) fn is_python_definition(statement: &[SourceToken<'_>]) -> bool {
    ["def", "class", "async", "@", "import", "from"]
        .iter()
        .any(|word| statement[0].is(word))
}

/// The index of the bracket that closes the one with which `tokens` begin.
pub(super) fn closing(tokens: &[SourceToken<'_>], [open, close]: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    tokens.first().filter(|first| first.is(open))?;
    tokens.iter().position(|token| {
        depth += i32::from(token.is(open)) - i32::from(token.is(close));
        depth == 0
    })
}

/// Whether these are a function's parameters and then its body.
fn has_body(tokens: &[SourceToken<'_>]) -> bool {
    let end = closing(&tokens[..tokens.len().min(256)], ["(", ")"]);
    let next = end.and_then(|end| tokens.get(end + 1));
    next.is_some_and(|next| {
        ["{", "const", "noexcept", "-"]
            .iter()
            .any(|word| next.is(word))
    })
}

fn assigns_function(tokens: &[SourceToken<'_>]) -> bool {
    let starts = |word: &&str| begins(tokens, &["=", word]);
    let parameters = tokens.get(1..tokens.len().min(256)).unwrap_or_default();
    let arrow = closing(parameters, ["(", ")"]).unwrap_or(0) + 2;
    ["lambda", "function", "async", "class"].iter().any(starts)
        || begins(tokens, &["="])
            && tokens
                .get(arrow..)
                .is_some_and(|rest| begins(rest, &["=", ">"]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn definitions_are_those_of_the_top_level() {
        for (family, text) in [
            (
                Family::Python,
                "def a(): pass\nclass K:\n  def no(self): pass\nb = lambda: 1\nno = 2\ndef main(): pass",
            ),
            (
                Family::C,
                "int no(int);\nint a(int x) { if (no(x)) {} }\nstruct K {};\nauto b() -> int {} int main() {}",
            ),
            (
                Family::Node,
                "function a() { function no() {} }\nconst b = (x, y) => x, no = (1);\nclass K {}",
            ),
            (
                Family::Kotlin,
                "fun a() {}\nfun b() = 1\nobject K { fun no() {} }",
            ),
        ] {
            let defined = Code::new(family, text.as_bytes()).definitions();
            assert_eq!(Vec::from_iter(defined), ["K", "a", "b"], "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_definition_is_a_word_of_any_text(text in "(def|class|async|main|é|=|>|[(){}\n \"'@]){0,16}") {
            for family in [Family::C, Family::Python, Family::Node, Family::Kotlin] {
                let code = Code::new(family, text.as_bytes());
                prop_assert!(code.definitions().is_subset(&code.words()));
                prop_assert!(!code.runs_by_itself() || text.contains('('));
            }
        }
    }
}
