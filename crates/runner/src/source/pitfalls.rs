//! The things in a source that work on its author's machine, but may fail under a judge.
//!
//! They are guessed from tokens, and become a hint only together with a run that fails as they
//! would make it fail. When in doubt, a pitfall is left out: no hint is better than a wrong one.
//!
//! - A *reader* is an object that buffers standard input, such as a `Scanner`. It takes more of the
//!   input than it hands out, so a second one finds nothing.
//! - The *header* of a block is what stands between the previous statement and its brace.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::lex::{SourceToken, TokenKind, begins, tails};
use crate::language::Family;

/// Calls that open a file by name, in any of the languages.
const OPENERS: &[&str] = &[
    "open",
    "fopen",
    "freopen",
    "Open",
    "Create",
    "create",
    "File",
    "FileReader",
    "FileWriter",
    "FileInputStream",
    "FileOutputStream",
    "PrintWriter",
    "PrintStream",
    "readFileSync",
    "writeFileSync",
    "createReadStream",
    "read_to_string",
    "ReadFile",
    "Path",
];

/// Words without which a script can neither read nor print.
const IO_WORDS: &[&str] = &[
    "print",
    "input",
    "stdin",
    "stdout",
    "open",
    "write",
    "console",
    "readline",
    "readFileSync",
];

/// Words with which C, C++ and Go read standard input.
const STDIN_WORDS: &[&str] = &["scanf", "cin", "getchar", "stdin", "Stdin", "Scan", "Scanf"];
const LOOPS: &[&str] = &["for", "while", "do", "loop", "repeat", "forEach"];
const BRANCHES: &[&str] = &["if", "else", "switch", "when", "catch", "try"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pitfalls {
    /// A local file that it opens for its input.
    pub(crate) reads: Option<String>,
    /// Whether it may read standard input where that file is missing.
    pub(crate) has_fallback: bool,
    /// A local file that it opens for its output.
    pub(crate) writes: Option<String>,
    /// It is a script that only defines things.
    pub(crate) silent: bool,
    /// How many readers it makes. One that is made again and again counts as two.
    pub(crate) readers: usize,
    /// It has a `Scanner` that may be for something else than standard input.
    pub(crate) scans_text: bool,
    /// It has a `while (scanf(...))` with no way out, and at the end of the input that is true.
    pub(crate) ignores_end: bool,
    /// In C, whether each `main` that it has is declared `void`.
    pub(crate) void_main: Option<bool>,
    /// It may choose its exit code by a call.
    pub(crate) calls_exit: bool,
    pub(crate) sets_recursion_limit: bool,
}

impl Pitfalls {
    pub(super) fn of(family: Family, tokens: &[SourceToken<'_>]) -> Self {
        let has = |words: &[&str]| tokens.iter().any(|token| is_one_of(token, words));
        let places = Place::of_each(tokens);
        let is_c = family == Family::C;
        let mut pitfalls = Self {
            silent: family.is_interpreted() && !has(IO_WORDS),
            readers: readers(family, tokens, &places),
            scans_text: tails(tokens).any(|tail| {
                begins(tail, &["Scanner", "("])
                    && !tail
                        .iter()
                        .take(12)
                        .take_while(|token| !token.is(")"))
                        .any(|token| token.is("System"))
            }),
            ignores_end: is_c && ignores_end(tokens),
            void_main: tokens
                .windows(3)
                .filter(|three| is_c && begins(&three[1..], &["main", "("]))
                .map(|three| three[0].is("void"))
                .min(),
            calls_exit: has(&["exit", "_exit", "_Exit", "quick_exit", "err", "errx"]),
            sets_recursion_limit: has(&["setrecursionlimit"]),
            ..Self::default()
        };
        let mut is_conditional = false;
        for (index, place) in places.iter().enumerate() {
            match opened_file(tokens, index) {
                Some((name, true)) => drop(pitfalls.writes.get_or_insert_with(|| name.into())),
                Some((name, false)) if pitfalls.reads.is_none() => {
                    (pitfalls.reads, is_conditional) = (Some(name.into()), place.in_branch);
                }
                _ => {}
            }
        }
        let picks_stdin = tails(tokens).any(|tail| {
            is_one_of(&tail[0], &["=", ":", "?"])
                && (begins(&tail[1..], &["stdin"]) || begins(&tail[1..], &["os", ".", "Stdin"]))
        });
        pitfalls.has_fallback = picks_stdin
            || is_conditional && has(STDIN_WORDS)
            || has(&["is_open", "good"]) && has(&["cin"]);
        pitfalls
    }

    /// Those of a whole program, from those of its files. Each comes with whether it is a unit.
    pub(super) fn of_files<'a>(files: impl Iterator<Item = (bool, &'a Self)>) -> Self {
        let nothing = Self {
            silent: true,
            ..Self::default()
        };
        files.fold(nothing, |all, (is_unit, file)| Self {
            reads: all.reads.or_else(|| file.reads.clone()),
            has_fallback: all.has_fallback || file.has_fallback,
            writes: all.writes.or_else(|| file.writes.clone()),
            silent: all.silent && (file.silent || !is_unit),
            // A file that lies nearby may be another program, with a reader of its own.
            readers: all.readers.max(file.readers),
            scans_text: all.scans_text || file.scans_text,
            ignores_end: all.ignores_end || file.ignores_end,
            void_main: all.void_main.into_iter().chain(file.void_main).min(),
            calls_exit: all.calls_exit || file.calls_exit,
            sets_recursion_limit: all.sets_recursion_limit || file.sets_recursion_limit,
        })
    }
}

fn is_one_of(token: &SourceToken<'_>, words: &[&str]) -> bool {
    words.iter().any(|word| token.is(word))
}

/// What stands around a token, in a language with braces.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    function: Option<&'a str>,
    in_loop: bool,
    in_branch: bool,
}

impl<'a> Place<'a> {
    fn of_each(tokens: &[SourceToken<'a>]) -> Vec<Self> {
        let (mut blocks, mut places) = (vec![Self::default()], Vec::new());
        let (mut here, mut called, mut brackets) = (Self::default(), None, 0_usize);
        for (index, token) in tokens.iter().enumerate() {
            here.in_loop |= is_one_of(token, LOOPS);
            here.in_branch |= is_one_of(token, BRANCHES);
            places.push(here);
            if token.is("(") {
                let name = index.checked_sub(1).map(|before| &tokens[before]);
                called = called.or(name.filter(|_| brackets == 0).map(|name| name.text));
                brackets += 1;
            } else if token.is(")") {
                brackets = brackets.saturating_sub(1);
            } else if token.is("{") || token.is("}") || token.is(";") && brackets == 0 {
                if token.is("{") {
                    here.function = here.function.or(called);
                    blocks.push(here);
                } else if token.is("}") && blocks.len() > 1 {
                    blocks.pop();
                }
                (here, called) = (blocks[blocks.len() - 1], None);
            } else if is_one_of(token, &["fun", "func", "fn"]) {
                // With no semicolons, the header may have begun with other declarations.
                called = None;
            }
        }
        places
    }
}

fn readers(family: Family, tokens: &[SourceToken<'_>], places: &[Place<'_>]) -> usize {
    let makes_reader = |tail: &[SourceToken<'_>]| match family {
        Family::Java => begins(tail, &["(", "System", ".", "in"]) && !begins(&tail[4..], &["."]),
        Family::Kotlin => begins(tail, &["System", ".", "`", "in", "`"]),
        Family::Go => {
            is_one_of(&tail[0], &["NewReader", "NewReaderSize", "NewScanner"])
                && begins(&tail[1..], &["(", "os", ".", "Stdin"])
        }
        Family::Rust => {
            begins(tail, &["BufReader", ":", ":", "new", "("])
                && tail.iter().take(12).any(|token| token.is("stdin"))
        }
        _ => false,
    };
    // A function's name and bracket stand once where it is defined, and once for each call.
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (pair, place) in tokens.windows(2).zip(places) {
        if pair[1].is("(") {
            *uses.entry(pair[0].text).or_default() += 1 + usize::from(place.in_loop);
        }
    }
    let times = |place: &Place<'_>| {
        let calls = place.function.and_then(|name| uses.get(name));
        1 + usize::from(place.in_loop || calls.is_some_and(|&uses| uses > 2))
    };
    let made = tails(tokens)
        .zip(places)
        .filter(|(tail, _)| makes_reader(tail));
    made.map(|(_, place)| times(place)).sum()
}

fn ignores_end(tokens: &[SourceToken<'_>]) -> bool {
    const WAYS_OUT: &[&str] = &["break", "return", "goto", "exit"];
    let is_endless = |tail: &[SourceToken<'_>]| {
        let after_call = after_brackets(&tail[3..], "(", ")");
        let Some(body) = after_call.get(1..).filter(|_| begins(after_call, &[")"])) else {
            return false;
        };
        // The body of a `do` stands before its condition, and one with no braces has no plain end.
        let length = body.len() - after_brackets(body, "{", "}").len();
        begins(body, &["{"])
            && !body[..length]
                .iter()
                .any(|token| is_one_of(token, WAYS_OUT))
    };
    let loops = tails(tokens).filter(|tail| begins(tail, &["while", "(", "scanf", "("]));
    loops.take(16).any(is_endless)
}

/// What follows the bracket that closes the first token.
fn after_brackets<'t, 'a>(
    tokens: &'t [SourceToken<'a>],
    open: &str,
    close: &str,
) -> &'t [SourceToken<'a>] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i64::from(token.is(open)) - i64::from(token.is(close));
        depth <= 0
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}

/// The local file that the call at `index` opens, and whether it is for writing.
fn opened_file<'a>(tokens: &[SourceToken<'a>], index: usize) -> Option<(&'a str, bool)> {
    let [call, bracket, name, rest @ ..] = &tokens[index..] else {
        return None;
    };
    let stream = index.checked_sub(1).map(|before| tokens[before].text);
    let is_opener = OPENERS.contains(&call.text) || stream.is_some_and(|s| s.ends_with("fstream"));
    let is_local = !name.text.starts_with("/dev/") && !name.text.starts_with("/proc/");
    let is_name = name.kind == TokenKind::Text && (1..100).contains(&name.text.len());
    if !(is_opener && bracket.is("(") && is_name && is_local) {
        return None;
    }
    let writes = match rest.get(1).filter(|mode| mode.kind == TokenKind::Text) {
        Some(mode) if mode.text.starts_with(['r', 'w', 'a']) => !mode.text.starts_with('r'),
        _ => {
            stream == Some("ofstream")
                || ["rit", "Out", "Print", "reate"]
                    .iter()
                    .any(|part| call.text.contains(part) && !call.text.contains("Read"))
                || name.text.ends_with(".out")
                || name.text.starts_with("out")
        }
    };
    Some((name.text, writes))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::lex::lex;
    use super::*;

    fn of(family: Family, text: &str) -> Pitfalls {
        Pitfalls::of(family, &lex(text, family))
    }

    #[test]
    fn a_reader_counts_twice_only_where_it_is_made_twice() {
        for (members, again) in [
            ("void main() { var s = NEW; for (;;) s.next(); }", false),
            (
                "Scanner s = NEW; void main() { for (;;) f(); } void f() {}",
                false,
            ),
            (
                "void solve() { var s = NEW; } void main() { solve(); }",
                false,
            ),
            ("void main() { var s = NEW; System.in.close(); }", false),
            (
                "void main() { try (var s = NEW) { while (true) {} } }",
                false,
            ),
            ("void main() { var s = NEW; var t = NEW; }", true),
            (
                "void main() { for (int i = 0; i < 2; i++) NEW.next(); }",
                true,
            ),
            (
                "void main() { do { if (x) { var s = NEW; } } while (x); }",
                true,
            ),
            (
                "int ask() { return NEW.nextInt(); } void main() { ask(); ask(); }",
                true,
            ),
            (
                "int ask() { return NEW.nextInt(); } void main() { while (x) ask(); }",
                true,
            ),
        ] {
            let text = format!("class A {{ {members} }}").replace("NEW", "new Scanner(System.in)");
            assert_eq!(of(Family::Java, &text).readers > 1, again, "{members}");
        }
        let kotlin = "val n = f(1)\nfun ask(): Int { return Scanner(System.`in`).nextInt() }\nfun main() { ask() + ask() }";
        assert_eq!(of(Family::Kotlin, kotlin).readers, 2);
    }

    #[test]
    fn a_loop_ignores_the_end_of_the_input_only_if_nothing_else_ends_it() {
        for (text, ignores) in [
            (
                "while (scanf(\"%d\", &(n))) { if (n) { f(n); } } return 0;",
                true,
            ),
            ("while (scanf(\"%d\", &n)) { if (!n) break; }", false),
            ("while (scanf(\"%d\", &n) == 1) { f(n); }", false),
            ("do { break; } while (scanf(\"%d\", &n));", false),
        ] {
            assert_eq!(of(Family::C, text).ignores_end, ignores, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_broken_source_has_no_pitfall_that_it_does_not_spell(
            text in r#"(while\(scanf\(|\(System\.in|fopen\("a"|[(){};.=]){0,12}"#
        ) {
            prop_assert!(!of(Family::C, &text).ignores_end || text.contains("))"));
            prop_assert!(of(Family::Java, &text).readers <= 2 * text.matches("System").count());
        }
    }
}
