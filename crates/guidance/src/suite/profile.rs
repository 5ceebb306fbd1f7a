//! Facts by number, and sets of facts and of their pairs.
//!
//! A fact that counts in pairs has a *column*: one bit of a [`Mask`]. There are only so many, and they
//! go to the facts that are met first. A later fact still counts alone.
//!
//! A value that is a constant pairs only with the ends of ranges. There are so many constants that
//! their pairs would otherwise outweigh all that the programs do.

use indexmap::IndexMap;
use judge_generator::Editor;
use rustc_hash::FxBuildHasher;

use super::fact::Fact;

const WORDS: usize = 16;
const COLUMNS: usize = WORDS * 64;

/// A set of columns.
#[derive(Clone, Copy, Default)]
struct Mask([u64; WORDS]);

impl Mask {
    fn insert(&mut self, column: usize) {
        self.0[column / 64] |= 1 << (column % 64);
    }

    fn contains(&self, column: usize) -> bool {
        self.0[column / 64] >> (column % 64) & 1 == 1
    }

    fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn and(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }

    fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}

/// The facts of one input.
pub(super) struct Profile {
    /// Their numbers, in order.
    pub(super) facts: Vec<usize>,
    /// The columns of its constants, and those of its other facts.
    constants: Vec<usize>,
    columns: Vec<usize>,
    /// The same other facts, and those of them that are ends.
    mask: Mask,
    ends: Mask,
}

struct Entry {
    column: Option<usize>,
    words: String,
}

/// Every fact that has been met, numbered in that order.
#[derive(Default)]
pub(super) struct FactTable {
    entries: IndexMap<Fact, Entry, FxBuildHasher>,
    /// The number of each column's fact.
    pub(super) by_column: Vec<usize>,
    /// The columns that say that a value is a constant, and that one is at an end of its range.
    constants: Mask,
    ends: Mask,
}

impl FactTable {
    /// `editor` has the input that any facts about values came from.
    pub(super) fn profile(&mut self, facts: Vec<Fact>, editor: Option<&Editor<'_>>) -> Profile {
        let number = |fact| match self.entries.get_index_of(&fact) {
            Some(number) => number,
            None => self.add(fact, editor),
        };
        let mut facts: Vec<usize> = facts.into_iter().map(number).collect();
        facts.sort_unstable();
        facts.dedup();
        let columns = facts.iter().filter_map(|&it| self.entries[it].column);
        let (constants, columns): (Vec<_>, Vec<_>) =
            columns.partition(|&column| self.constants.contains(column));
        let mut mask = Mask::default();
        columns.iter().for_each(|&column| mask.insert(column));
        Profile {
            facts,
            constants,
            columns,
            ends: mask.and(&self.ends),
            mask,
        }
    }

    fn add(&mut self, fact: Fact, editor: Option<&Editor<'_>>) -> usize {
        let (number, next) = (self.entries.len(), self.by_column.len());
        let column = (fact.is_paired() && next < COLUMNS).then_some(next);
        if let Some(column) = column {
            self.by_column.push(number);
            if fact.constant().is_some() {
                self.constants.insert(column);
            } else if fact.is_end() {
                self.ends.insert(column);
            }
        }
        let words = match (fact, editor) {
            (Fact::Values(fact), Some(editor)) => fact.words(editor),
            _ => fact.words().to_owned(),
        };
        self.entries.insert(fact, Entry { column, words });
        number
    }

    /// The fact with this number, and the words for it.
    pub(super) fn get(&self, number: usize) -> (Fact, &str) {
        let (fact, entry) = (self.entries.get_index(number)).expect("this table gave the number");
        (*fact, &entry.words)
    }
}

/// The facts that some inputs show, and the pairs that one of them shows together.
#[derive(Clone)]
pub(super) struct Shown {
    facts: Vec<bool>,
    /// For each column, its partners.
    pairs: Vec<Mask>,
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            facts: Vec::new(),
            pairs: vec![Mask::default(); COLUMNS],
        }
    }
}

impl Shown {
    pub(super) fn add(&mut self, profile: &Profile) {
        let length = profile.facts.last().map_or(0, |last| last + 1);
        self.facts.resize(self.facts.len().max(length), false);
        profile.facts.iter().for_each(|&it| self.facts[it] = true);
        for &column in profile.columns.iter().chain(&profile.constants) {
            let words = self.pairs[column].0.iter_mut().zip(profile.mask.0);
            words.for_each(|(known, more)| *known |= more);
        }
    }

    pub(super) fn new_facts<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = usize> {
        let facts = profile.facts.iter().copied();
        facts.filter(|&fact| self.facts.get(fact) != Some(&true))
    }

    /// How many pairs `profile` would add, apart from those with a constant.
    pub(super) fn new_pairs(&self, profile: &Profile) -> usize {
        let partners = |&column: &usize| {
            let new = profile.mask.without(&self.pairs[column]);
            new.len() - usize::from(new.contains(column))
        };
        profile.columns.iter().map(partners).sum::<usize>() / 2
    }

    /// The column of a constant and that of an end, for each such pair that `profile` would add.
    pub(super) fn new_constants_with_ends<'a>(
        &'a self,
        profile: &'a Profile,
    ) -> impl Iterator<Item = [usize; 2]> {
        profile.constants.iter().flat_map(move |&constant| {
            let new = profile.ends.without(&self.pairs[constant]);
            let ends = profile.columns.iter().filter(move |&&it| new.contains(it));
            ends.take(new.len()).map(move |&end| [constant, end])
        })
    }

    pub(super) fn lacks_some_of(&self, profile: &Profile) -> bool {
        self.new_facts(profile).next().is_some()
            || self.new_constants_with_ends(profile).next().is_some()
            || self.new_pairs(profile) > 0
    }
}
