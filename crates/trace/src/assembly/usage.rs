//! Which functions a program could ever call.
//!
//! A symbol is *used* if it is `main`, if something outside any symbol names it, as the list of
//! constructors does, or if a used symbol names it. The rest is most likely the unused part of a
//! contestant's template, which is not worth listing as unreached.

use std::collections::{HashMap, HashSet};

use super::syntax::Line;

/// Stands for all that lies outside any symbol.
const OUTSIDE: &str = "";

#[derive(Debug, Default)]
pub(super) struct Usage {
    /// What each symbol names.
    mentions: HashMap<String, HashSet<String>>,
    current: String,
    /// Debugging information and tables of exceptions name every function.
    is_description: bool,
}

impl Usage {
    pub(super) fn start_unit(&mut self) {
        self.current.clear();
        self.is_description = false;
    }

    pub(super) fn read(&mut self, line: &Line<'_>) {
        match *line {
            Line::Label(name) if !name.starts_with('.') => name.clone_into(&mut self.current),
            Line::Directive(".size", _) => self.current.clear(),
            Line::Directive(".text" | ".data", _) => self.is_description = false,
            Line::Directive(".section", name) => {
                self.is_description = name.starts_with(".debug") || name.starts_with(".eh_frame");
                if name.contains("_array") {
                    self.current.clear();
                }
            }
            Line::Directive(".set", operands) => {
                if let Some((alias, target)) = operands.split_once(',') {
                    add(&mut self.mentions, alias, target);
                }
            }
            Line::Instruction(_, operands) | Line::Directive(".quad" | ".xword", operands)
                if !self.is_description =>
            {
                add(&mut self.mentions, &self.current, operands);
            }
            _ => {}
        }
    }

    pub(super) fn used(&self) -> HashSet<&str> {
        let (mut used, mut pending) = (HashSet::new(), vec!["main", OUTSIDE]);
        while let Some(symbol) = pending.pop() {
            if used.insert(symbol) {
                let named = self.mentions.get(symbol).into_iter().flatten();
                pending.extend(named.map(String::as_str));
            }
        }
        used
    }
}

fn add(mentions: &mut HashMap<String, HashSet<String>>, owner: &str, operands: &str) {
    let is_part = |letter: char| letter.is_alphanumeric() || "_.%".contains(letter);
    let is_name = |word: &&str| word.starts_with(|it: char| it.is_alphabetic() || it == '_');
    for name in operands.split(|it| !is_part(it)).filter(is_name) {
        let named = mentions.entry(owner.to_owned()).or_default();
        named.insert(name.to_owned());
    }
}
