//! One program, as its fingerprints.

use std::collections::HashSet;

use super::dead_code::{live_nodes, runnable_nodes};
use super::fingerprint::Fingerprint;
use super::source::ParsedFile;
use super::tokens::{self, Token};
use crate::names::Names;
use crate::syntax::{Dialect, Syntax};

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
        let trees = Vec::from_iter(files.iter().map(|it| Syntax::parse(it.dialect, it.text)));
        let parsed = trees.iter().enumerate().map(|(number, syntax)| ParsedFile {
            number,
            syntax,
            names: Names::of(syntax),
        });
        let parsed = Vec::from_iter(parsed);
        let exported = HashSet::from_iter(parsed.iter().flat_map(ParsedFile::exported));
        let mut readings = vec![live_nodes(&parsed)];
        if !drops_unused {
            readings.push(runnable_nodes(&parsed));
        }
        let mut units = Vec::new();
        for (file, live) in readings.iter().flat_map(|live| parsed.iter().zip(live)) {
            let unit = |tokens| Unit {
                file: file.number,
                tokens,
            };
            units.extend(tokens::units(file, live, &exported).into_iter().map(unit));
        }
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
        let tokens = self.units.iter().flat_map(|it| &it.tokens);
        tokens.filter(|it| it.starts_statement).count()
    }
}
