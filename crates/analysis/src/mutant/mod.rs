//! Mutants: copies of a right program with one small mistake each.
//!
//! The mistakes are found in the syntax tree alone, with no types, so a few mutants do not
//! compile. To spare a build for each, a [`schema`] holds many in one program. Nothing here
//! touches a file or starts a process.

mod boilerplate;
mod constants;
mod narrowing;
mod operators;
mod schema;
mod statements;
mod switch_site;
mod variables;

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

pub use crate::syntax::Dialect;
use crate::syntax::{Node, Syntax, is_in_word};
pub use schema::{PYTHON_HOST, PYTHON_REFUSAL};
use switch_site::{MainFunction, SwitchSite, SwitchSites};
use variables::Variables;

/// The kind of mistake that a mutant makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    /// Another comparison, such as `<=` for `<`.
    Comparison,
    /// A bound that is off by one.
    Bound,
    /// Another constant.
    Constant,
    /// Another operator, or one operand alone.
    Operator,
    /// A statement left out.
    DroppedStatement,
    /// State that is not set back.
    DroppedReset,
    /// One variable in place of its twin.
    SwappedVariable,
    /// A type that holds less.
    NarrowerType,
}

/// One replacement in a source.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// What kind of mistake it makes.
    pub mistake: Mistake,
    range: Range<usize>,
    replacement: String,
    /// Where a schema can switch it on. With none, it needs a build of its own.
    site: Option<SwitchSite>,
}

/// A mutant as people see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineDiff {
    /// The line of the source, from 1.
    pub line: usize,
    /// The text of the line before the change.
    pub before: String,
    /// What is taken out.
    pub removed: String,
    /// What is put in.
    pub added: String,
    /// The text of the line after the change.
    pub after: String,
}

/// A source with all of its mutants.
pub struct Mutations {
    /// Its language.
    pub dialect: Dialect,
    text: String,
    /// In the order of the source.
    pub mutants: Vec<Mutant>,
    entry: Option<MainFunction>,
}

/// What the rules see, and where they put what they propose.
struct Proposals<'a> {
    syntax: &'a Syntax<'a>,
    variables: &'a Variables<'a>,
    sites: &'a SwitchSites<'a>,
    mutants: Vec<Mutant>,
}

impl Proposals<'_> {
    fn replace(&mut self, mistake: Mistake, node: Node<'_>, replacement: impl Into<String>) {
        let site = self.sites.around(node);
        self.push(mistake, node.range(), replacement.into(), site);
    }

    /// A change that no run-time switch can make.
    fn rebuild(&mut self, mistake: Mistake, range: Range<usize>, replacement: impl Into<String>) {
        self.push(mistake, range, replacement.into(), None);
    }

    fn push(
        &mut self,
        mistake: Mistake,
        range: Range<usize>,
        mut replacement: String,
        site: Option<SwitchSite>,
    ) {
        let text = self.syntax.text;
        if text[range.clone()] == replacement {
            return;
        }
        if would_fuse(&text[..range.start], &replacement) {
            replacement.insert(0, ' ');
        }
        if would_fuse(&replacement, &text[range.end..]) {
            replacement.push(' ');
        }
        self.mutants.push(Mutant {
            mistake,
            range,
            replacement,
            site,
        });
    }
}

/// Whether two texts need a space between them, as `return` and `x` do once `return-x` has lost
/// its sign.
fn would_fuse(before: &str, after: &str) -> bool {
    match before.chars().next_back().zip(after.chars().next()) {
        Some(('+', '+') | ('-', '-') | ('&', '&') | ('/', '*')) => true,
        pair => pair.is_some_and(|(last, first)| is_in_word(last) && is_in_word(first)),
    }
}

impl Mutations {
    /// The mutants of `text`, in the order of the source. Parts that do not parse have none.
    pub fn of(dialect: Dialect, text: String) -> Self {
        Self::of_functions(dialect, text, &[])
    }

    /// The same for a source whose `functions` are called, if it has any. Only they and what they
    /// use are mutated, and no schema holds such mutants, since its `main` would never run.
    pub fn of_functions(dialect: Dialect, text: String, functions: &[String]) -> Self {
        let syntax = Syntax::parse(dialect, &text);
        let (variables, sites) = (Variables::of(&syntax), SwitchSites::of(&syntax));
        let mut proposals = Proposals {
            syntax: &syntax,
            variables: &variables,
            sites: &sites,
            mutants: Vec::new(),
        };
        for node in boilerplate::mutable(&syntax, functions) {
            operators::propose(&mut proposals, node);
            constants::propose(&mut proposals, node);
            statements::propose(&mut proposals, node);
            variables::propose(&mut proposals, node);
            narrowing::propose(&mut proposals, node);
        }
        let mut mutants = proposals.mutants;
        let mut seen = HashSet::new();
        mutants.retain(|mutant| seen.insert((mutant.range.clone(), mutant.replacement.clone())));
        mutants.sort_by_key(|mutant| mutant.range.start);
        let entry = sites.entry.clone().filter(|_| functions.is_empty());
        Self {
            dialect,
            text,
            mutants,
            entry,
        }
    }

    /// The source as it was given.
    pub fn original(&self) -> &str {
        &self.text
    }

    /// The whole source of one mutant.
    pub fn source(&self, mutant: usize) -> String {
        self.within(mutant, 0..self.text.len())
    }

    /// Whether a schema can hold this mutant.
    pub fn is_switchable(&self, mutant: usize) -> bool {
        self.entry.is_some() && self.mutants[mutant].site.is_some()
    }

    /// The change, with the rest of its line. A change of several lines is joined into one.
    pub fn diff(&self, mutant: usize) -> LineDiff {
        let Mutant {
            range, replacement, ..
        } = &self.mutants[mutant];
        let (head, tail) = (&self.text[..range.start], &self.text[range.end..]);
        let joined = |text: &str| match text.contains('\n') {
            true => text.lines().map(str::trim).collect::<Vec<_>>().join(" "),
            false => text.to_owned(),
        };
        LineDiff {
            line: head.matches('\n').count() + 1,
            before: head
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .trim_start()
                .to_owned(),
            removed: joined(&self.text[range.clone()]),
            added: joined(replacement),
            after: tail
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end()
                .to_owned(),
        }
    }

    /// The part `outer` of a mutant's source.
    fn within(&self, mutant: usize, outer: Range<usize>) -> String {
        let Mutant {
            range, replacement, ..
        } = &self.mutants[mutant];
        [
            &self.text[outer.start..range.start],
            replacement,
            &self.text[range.end..outer.end],
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests;
