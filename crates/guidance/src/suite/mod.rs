//! Which inputs a suite should gain for what they make the right programs do.
//!
//! A wrong program that nobody has seen is most likely wrong where some right program takes another
//! path, or where the input is special. A *fact* is one such thing that holds of an input (`fact`):
//! a branch taken, a comparison that is just equal, a value at a constant of a solution. An input's
//! *profile* is all its facts. A *behaviour* is a fact, a pair of facts in one input, or an extreme of
//! the values that one comparison sees. A *candidate* is an input that may become a test.
//!
//! What must hold: a chosen input shows a behaviour that neither the suite nor an earlier choice does,
//! and memory stays bounded however many inputs are observed.

mod choice;
mod fact;
mod profile;
mod proposal;
#[cfg(test)]
mod tests;
mod values;

use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexMap;
use judge_generator::{Format, Input};
use rand::{Rng, SeedableRng};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::observation::extremes;
use crate::{AnswerKinds, Constants, Observation, Random};
use fact::{Fact, Site};
use profile::{FactTable, Profile, Shown};
use values::SpecialValues;

pub use choice::{Chosen, Reason};
pub use fact::ReasonKind;

/// How many candidates are kept that showed something new, and the bytes that they may have.
const MOST_NEW: usize = 12_000;
const MOST_BYTES: usize = 16 << 20;
/// How many others are sampled. One of them may show at once what several new ones showed apart.
const MOST_SAMPLED: usize = 4_000;
/// An input longer than this, in bytes, is neither sampled nor often edited.
const SHORT: usize = 1 << 10;
const MOST_PROFILES: usize = 1 << 20;

struct Candidate {
    text: Vec<u8>,
    profile: Profile,
    /// How high it is by each record, which is named by its place.
    heights: Vec<(usize, f64)>,
}

/// The greatest value that a comparison has seen or, negated, the least.
struct Record {
    in_suite: Option<f64>,
    best: Option<(f64, Arc<Candidate>)>,
}

/// What a suite shows, and the inputs that would show more.
pub struct Behaviours<'f> {
    format: Option<&'f Format>,
    special: SpecialValues,
    kinds: AnswerKinds,
    facts: FactTable,
    in_suite: Shown,
    /// What the suite or any candidate shows.
    in_any: Shown,
    /// By the site, and whether it is the greatest value.
    records: IndexMap<(Site, bool), Record>,
    new: Vec<Arc<Candidate>>,
    new_bytes: usize,
    sampled: Vec<Arc<Candidate>>,
    /// For each fact, a short input that has it. Edits start from these, so rare facts get their turn.
    holders: IndexMap<usize, Arc<Candidate>>,
    /// The hashes of the profiles that have been met.
    profiles: FxHashSet<u64>,
    random: Random,
}

impl<'f> Behaviours<'f> {
    /// With no format, only traces and answers give facts, and nothing is proposed.
    pub fn new(format: Option<&'f Format>, constants: &Constants, seed: u64) -> Self {
        Self {
            format,
            special: SpecialValues::new(constants),
            kinds: AnswerKinds::coarse(constants),
            facts: FactTable::default(),
            in_suite: Shown::default(),
            in_any: Shown::default(),
            records: IndexMap::new(),
            new: Vec::new(),
            new_bytes: 0,
            sampled: Vec::new(),
            holders: IndexMap::new(),
            profiles: FxHashSet::default(),
            random: Random::seed_from_u64(seed),
        }
    }

    /// Tells of a test that the suite has.
    pub fn add_test(&mut self, text: &[u8], values: Option<&Input>, observation: &Observation) {
        let test = self.candidate(text, values, observation);
        self.in_suite.add(&test.profile);
        self.in_any.add(&test.profile);
        for &(record, height) in &test.heights {
            let known = &mut self.records[record].in_suite;
            *known = Some(known.map_or(height, |known| known.max(height)));
        }
    }

    /// Tells of a valid input, and says whether it shows a fact or a pair that no other did.
    pub fn add_input(
        &mut self,
        text: &[u8],
        values: Option<&Input>,
        observation: &Observation,
    ) -> bool {
        let candidate = self.candidate(text, values, observation);
        let hash = FxBuildHasher.hash_one(&candidate.profile.facts);
        if self.profiles.contains(&hash) {
            return false;
        }
        if self.profiles.len() < MOST_PROFILES {
            self.profiles.insert(hash);
        }
        let is_new = self.in_any.lacks_some_of(&candidate.profile);
        if is_new && self.new.len() < MOST_NEW && self.new_bytes < MOST_BYTES {
            self.in_any.add(&candidate.profile);
            self.new_bytes += text.len();
            self.new.push(candidate);
            return true;
        }
        if text.len() <= SHORT {
            let place = self.random.random_range(0..self.profiles.len());
            if self.sampled.len() < MOST_SAMPLED {
                self.sampled.push(candidate);
            } else if let Some(replaced) = self.sampled.get_mut(place) {
                *replaced = candidate;
            }
        }
        false
    }

    /// Also keeps it as the input for any record that it breaks, and for some of its facts.
    fn candidate(
        &mut self,
        text: &[u8],
        values: Option<&Input>,
        observation: &Observation,
    ) -> Arc<Candidate> {
        let editor = self.format.zip(values);
        let editor = editor.and_then(|(format, values)| format.editor(values));
        let mut facts = fact::of_traces(&observation.traces);
        if let Some(answer) = &observation.answer {
            facts.extend(self.kinds.of(answer).into_iter().map(Fact::Answer));
        }
        if let Some(editor) = &editor {
            self.special.add_facts(editor, &mut facts);
        }
        let candidate = Arc::new(Candidate {
            text: text.to_vec(),
            profile: self.facts.profile(facts, editor.as_ref()),
            heights: self.heights(observation),
        });
        for &(record, height) in &candidate.heights {
            let best = &mut self.records[record].best;
            let is_beaten = |(most, holder): &(f64, Arc<Candidate>)| {
                height > *most || (height == *most && text.len() < holder.text.len())
            };
            if best.as_ref().is_none_or(is_beaten) {
                *best = Some((height, Arc::clone(&candidate)));
            }
        }
        // A holder changes now and then, so that edits do not always start from the same input.
        let replaces = self.random.random_ratio(1, 8);
        for &fact in &candidate.profile.facts {
            let holder = self.holders.entry(fact);
            let holder = holder.or_insert_with(|| Arc::clone(&candidate));
            let longest = holder.text.len().max(SHORT / 16);
            if replaces && text.len() <= longest && self.random.random_ratio(1, 8) {
                *holder = Arc::clone(&candidate);
            }
        }
        candidate
    }

    fn heights(&mut self, observation: &Observation) -> Vec<(usize, f64)> {
        let mut heights = Vec::new();
        for (program, trace) in observation.traces.iter().enumerate() {
            for comparison in &trace.comparisons {
                let Some([least, greatest]) = extremes(comparison) else {
                    continue;
                };
                let site = (program, comparison.site);
                for (is_greatest, height) in [(false, -least), (true, greatest)] {
                    let record = self.records.entry((site, is_greatest));
                    heights.push((record.index(), height));
                    record.or_insert(Record {
                        in_suite: None,
                        best: None,
                    });
                }
            }
        }
        heights
    }
}
