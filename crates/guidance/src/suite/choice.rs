//! Chooses a few candidates that show much that the suite lacks.
//!
//! Each *aim* gets a part of the room, and takes the candidate that gains the most for it, until none
//! gains anything. Ties go to the one with more new pairs, so every test serves the last aim too. A gain
//! can only fall as others are chosen, so it is worked out again only for the candidate that leads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::fact::ReasonKind;
use super::profile::Shown;
use super::{Behaviours, Candidate, SHORT};

/// The bytes of all the chosen inputs together.
const MOST_BYTES: usize = 256 << 10;
/// A record must beat the suite's by this share, or every run would add tests that do so by a hair.
const MARGIN: f64 = 0.1;
/// An input within this share of a record counts as holding it.
const TOLERANCE: f64 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Essentials,
    Extremes,
    Facts,
    ConstantsWithEnds,
    Pairs,
}

/// The aims after the essentials, each with one part in so many of the room that is left at its turn.
const SHARES: [(Aim, usize); 7] = [
    (Aim::Extremes, 8),
    (Aim::ConstantsWithEnds, 3),
    (Aim::Facts, 3),
    (Aim::Pairs, 1),
    (Aim::Extremes, 1),
    (Aim::Facts, 1),
    (Aim::ConstantsWithEnds, 1),
];

/// An input that the suite should gain.
#[derive(Debug)]
pub struct Chosen {
    /// Its text.
    pub input: Vec<u8>,
    /// What it is the first to show, the weightiest first.
    pub reasons: Vec<Reason>,
    /// How many pairs of facts it is the first to show.
    pub pairs: usize,
}

/// One behaviour that a test is kept for.
#[derive(Debug, PartialEq)]
pub struct Reason {
    /// Its sort.
    pub kind: ReasonKind,
    /// The program, by its place in the observations, and the site of the branch or the comparison.
    pub site: Option<(usize, u32)>,
    /// It in words, without the site.
    pub words: String,
}

struct Choice<'b> {
    known: &'b Behaviours<'b>,
    shown: Shown,
    /// For each record that the suite still lacks, the height that counts as holding it.
    wanted: Vec<Option<f64>>,
    chosen: Vec<Chosen>,
    bytes: usize,
}

impl Behaviours<'_> {
    /// At most `most` inputs. Those beyond `room` are each needed for a branch, an outcome of a
    /// comparison or a kind of answer.
    pub fn choose(&self, most: usize, room: usize) -> Vec<Chosen> {
        let records = self.records.values();
        let wanted = records.clone().map(|record| {
            let (best, _) = record.best.as_ref()?;
            let is_beaten = |old: f64| best - old > old.abs() * MARGIN;
            (record.in_suite.is_none_or(is_beaten)).then(|| best - best.abs() * TOLERANCE)
        });
        let mut choice = Choice {
            known: self,
            shown: self.in_suite.clone(),
            wanted: wanted.collect(),
            chosen: Vec::new(),
            bytes: 0,
        };
        let holders = records.filter_map(|record| Some(&record.best.as_ref()?.1));
        let candidates = self.new.iter().chain(&self.sampled).chain(holders);
        let candidates: Vec<&Candidate> = candidates.map(Arc::as_ref).collect();
        choice.choose_for(Aim::Essentials, most, &candidates);
        for (aim, parts) in SHARES {
            let left = room.min(most).saturating_sub(choice.chosen.len());
            choice.choose_for(aim, left.div_ceil(parts), &candidates);
        }
        choice.chosen
    }
}

impl Choice<'_> {
    fn choose_for(&mut self, aim: Aim, tests: usize, candidates: &[&Candidate]) {
        let end = self.chosen.len() + tests;
        let indexes = (0..candidates.len()).filter(|_| tests > 0);
        let ranked = |index: usize| Some((self.rank(aim, candidates[index])?, Reverse(index)));
        let mut leaders: BinaryHeap<_> = indexes.filter_map(ranked).collect();
        while self.chosen.len() < end
            && let Some((rank, Reverse(index))) = leaders.pop()
        {
            match self.rank(aim, candidates[index]) {
                Some(now) if now == rank => self.take(candidates[index]),
                now => leaders.extend(now.map(|now| (now, Reverse(index)))),
            }
        }
    }

    /// None if it gains nothing, or is too long. A long input has to gain more.
    fn rank(&self, aim: Aim, candidate: &Candidate) -> Option<(usize, usize, Reverse<usize>)> {
        let (profile, bytes) = (&candidate.profile, candidate.text.len());
        let (table, facts) = (&self.known.facts, self.shown.new_facts(profile));
        let gain = match aim {
            Aim::Essentials => facts.filter(|&it| table.get(it).0.is_essential()).count(),
            Aim::Extremes => self.new_records(candidate).count(),
            Aim::Facts => facts.count(),
            Aim::ConstantsWithEnds => {
                // Every program has a 2 and a 10. A longer number is more likely the problem's own.
                let weight = |[column, _]: [usize; 2]| {
                    let constant = table.get(table.by_column[column]).0.constant();
                    let bits = constant.and_then(|it| it.unsigned_abs().checked_ilog2());
                    1 + bits.unwrap_or(0).min(6) as usize
                };
                self.shown
                    .new_constants_with_ends(profile)
                    .map(weight)
                    .sum()
            }
            Aim::Pairs => self.shown.new_pairs(profile),
        };
        (gain > 0 && self.bytes + bytes <= MOST_BYTES).then(|| {
            let pairs = match aim {
                Aim::Pairs => gain,
                _ => self.shown.new_pairs(profile),
            };
            (gain * SHORT / (1 + bytes / SHORT), pairs, Reverse(bytes))
        })
    }

    fn new_records<'c>(
        &'c self,
        candidate: &'c Candidate,
    ) -> impl Iterator<Item = (usize, f64)> + 'c {
        let heights = candidate.heights.iter().copied();
        heights.filter(|&(record, height)| self.wanted[record].is_some_and(|it| height >= it))
    }

    fn take(&mut self, candidate: &Candidate) {
        let (table, profile) = (&self.known.facts, &candidate.profile);
        let of_fact = |number| {
            let (fact, words) = table.get(number);
            Reason {
                kind: fact.kind(),
                site: fact.site(),
                words: words.into(),
            }
        };
        let mut reasons: Vec<Reason> = self.shown.new_facts(profile).map(of_fact).collect();
        let records: Vec<_> = self.new_records(candidate).collect();
        for (record, height) in records {
            reasons.extend(self.of_record(record, height));
            self.wanted[record] = None;
        }
        reasons.extend(self.shown.new_constants_with_ends(profile).map(|columns| {
            let [constant, end] = columns.map(|column| table.get(table.by_column[column]).1);
            Reason {
                kind: ReasonKind::Values,
                site: None,
                words: format!("{constant} with {end}"),
            }
        }));
        reasons.sort_by_key(|reason| reason.kind);
        self.chosen.push(Chosen {
            input: candidate.text.clone(),
            reasons,
            pairs: self.shown.new_pairs(profile),
        });
        self.shown.add(profile);
        self.bytes += candidate.text.len();
    }

    fn of_record(&self, record: usize, height: f64) -> Option<Reason> {
        let (&(site, is_greatest), record) = self.known.records.get_index(record)?;
        // Adding zero turns -0 into 0.
        let value = |height: f64| 0.0 + if is_greatest { height } else { -height };
        let which = if is_greatest { "greatest" } else { "least" };
        let before = record.in_suite.map(|old| format!(", was {}", value(old)));
        Some(Reason {
            kind: ReasonKind::Extreme,
            site: Some(site),
            words: format!(
                "the {which} value compared ({}{})",
                value(height),
                before.unwrap_or_default()
            ),
        })
    }
}
