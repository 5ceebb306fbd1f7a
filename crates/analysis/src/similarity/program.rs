//! One program, as its fingerprints.

use std::collections::HashSet;

use super::dead_code::{Kept, Liveness};
use super::fingerprint::Fingerprint;
use super::source::ParsedFile;
use super::tokens::{self, Token};
use crate::names::Names;
use crate::syntax::{Dialect, Syntax};

/// A program of fewer statements is never suspect. Ten lines often hold a dozen.
pub(super) const FEWEST_STATEMENTS: usize = 13;

/// One file of a program.
#[derive(Clone, Copy, Debug)]
pub struct SourceText<'a> {
    /// Its language.
    pub dialect: Dialect,
    /// Its code.
    pub text: &'a str,
}

pub(super) struct Unit {
    /// Its file's place among those of the program.
    pub(super) file: usize,
    pub(super) tokens: Vec<Token>,
}

/// A program, ready to be compared.
pub struct Program {
    pub(super) units: Vec<Unit>,
    /// In order, and each once: a repeated passage is no more evidence than a single one.
    pub(super) fingerprints: Vec<Fingerprint>,
    /// Whether some code was nested too deeply to be read.
    pub is_cut: bool,
}

impl Program {
    /// Reads the files of one program. They need not compile.
    pub fn read(files: &[SourceText<'_>]) -> Self {
        Self::new(files, true)
    }

    /// Reads code that everyone was given. It is read with and without its unused parts, since a
    /// student may or may not come to use them.
    pub fn read_starter(files: &[SourceText<'_>]) -> Self {
        Self::new(files, false)
    }

    fn new(files: &[SourceText<'_>], drops_unused: bool) -> Self {
        let retyped = Vec::from_iter(files.iter().map(retyped));
        let trees = files.iter().zip(&retyped).map(|(file, retyped)| {
            Syntax::parse(file.dialect, retyped.as_deref().unwrap_or(file.text))
        });
        let trees = Vec::from_iter(trees);
        let parsed = trees.iter().enumerate().map(|(number, syntax)| ParsedFile {
            number,
            syntax,
            names: Names::of(syntax),
        });
        let parsed = Vec::from_iter(parsed);
        let exported = HashSet::from_iter(parsed.iter().flat_map(ParsedFile::exported));
        let read = |kept: Kept| {
            let liveness = Liveness::of(&parsed, kept);
            let mut units = Vec::new();
            for (file, live) in parsed.iter().zip(&liveness.nodes) {
                let unit = |tokens| Unit {
                    file: file.number,
                    tokens,
                };
                units.extend(tokens::units(file, live, &exported).into_iter().map(unit));
            }
            (units, liveness.reads_input)
        };
        let units: Vec<Unit> = match drops_unused {
            true => live_units(read),
            false => [Kept::Nothing, Kept::Functions, Kept::Everything]
                .into_iter()
                .flat_map(|kept| read(kept).0)
                .collect(),
        };
        let all = units.iter().flat_map(|it| Fingerprint::all(&it.tokens));
        let mut fingerprints = Vec::from_iter(all);
        fingerprints.sort_unstable();
        fingerprints.dedup();
        fingerprints.shrink_to_fit();
        Self {
            units,
            fingerprints,
            is_cut: trees.iter().any(|it| it.cut.is_some()),
        }
    }

    /// Whether it has no live code.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub(super) fn statements(&self) -> usize {
        statements(&self.units)
    }
}

/// The text with plain spaces and quotes, if it has those of a web page or a word processor and
/// parses better without them. Its lines stay as they are.
fn retyped(file: &SourceText<'_>) -> Option<String> {
    let plain = |letter: char| match letter {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '\u{200b}' | '\u{feff}' => ' ',
        _ if letter.is_whitespace() && !letter.is_ascii() => ' ',
        _ => letter,
    };
    let errors = |text: &str| {
        let syntax = Syntax::parse(file.dialect, text);
        syntax.all().filter(|it| it.is_broken()).count()
    };
    let text = String::from_iter(file.text.chars().map(plain));
    (text != file.text && errors(&text) < errors(file.text)).then_some(text)
}

fn statements(units: &[Unit]) -> usize {
    let tokens = units.iter().flat_map(|it| &it.tokens);
    tokens.filter(|it| it.starts_statement).count()
}

/// The units of the code that counts. Tests may call any function of a hand-in that reads no input,
/// or in which a few lines only try out a much longer library.
fn live_units(read: impl Fn(Kept) -> (Vec<Unit>, bool)) -> Vec<Unit> {
    let (from_main, reads_input) = read(Kept::Nothing);
    if reads_input && statements(&from_main) >= FEWEST_STATEMENTS {
        return from_main;
    }
    let (library, _) = read(Kept::Functions);
    match reads_input && statements(&library) < 2 * FEWEST_STATEMENTS {
        true => from_main,
        false => library,
    }
}
