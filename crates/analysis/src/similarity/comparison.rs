//! Weighs the fingerprints of a class, and scores its pairs.
//!
//! - A fingerprint's *weight* is full if at most a tenth of the programs have it, or only two, and
//!   falls to almost nothing as it spreads to all. Those of starter code have none. A
//!   [ring](super::rings) of copies counts as two programs, however large it is.
//! - It is *common* if so many have it that it was more likely given than copied: see [`is_common`].
//! - A pair's *similarity* is the share of their weight that they have together, averaged over the
//!   three scales.
//! - Its *evidence* counts the passages that both have and that are not common, each for less the
//!   more programs have it. That is about the number of tokens that were copied, if any were.
//!
//! Short programs are alike by chance, so a pair is *suspect* only if it has both similarity and
//! evidence.

use std::collections::HashSet;

use super::fingerprint::{Fingerprint, PASSAGE, Scale};
use super::overlap::{Held, Overlaps, Weights};
use super::program::{FEWEST_STATEMENTS, Program};
use super::rings::{Rings, is_nearly_all};

const FULL_WEIGHT: f64 = 256.0;
/// A program of this many statements counts its passages as much as its words. A longer one counts
/// them more: it has enough of them to go by, and long programs come to share most words.
const EVEN_LENGTH: f64 = 10.0;
const LEAST_SIMILARITY: f64 = 0.45;
/// What evidence times similarity must reach: the first number, and the second for each doubling
/// of the class, since more pairs give chance more tries.
const LEAST_EVIDENCE: [f64; 2] = [35.0, 6.0];

/// The place of the evidence in [`Weights`], after the weight of each scale.
const EVIDENCE: usize = 3;

/// How alike two programs are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// From 0 to 1.
    pub similarity: f64,
    /// Whether they share more than chance would give.
    pub is_suspect: bool,
}

/// Programs in one language, for one problem.
pub struct Comparison<'a> {
    pub(super) programs: &'a [&'a Program],
    /// The starter's fingerprints, and the common ones.
    pub(super) discounted: HashSet<Fingerprint>,
    overlaps: Overlaps,
    rings: Rings,
    passages: Vec<Passages>,
    statements: Vec<usize>,
}

/// How many passages a program has, apart from the starter's.
#[derive(Clone, Copy, Default)]
struct Passages {
    all: usize,
    /// Those that most of the class has.
    widespread: usize,
}

impl<'a> Comparison<'a> {
    /// `starter` is code that everyone was given.
    pub fn new(programs: &'a [&'a Program], starter: &[Program]) -> Self {
        let given = starter.iter().flat_map(|it| &it.fingerprints);
        let mut discounted: HashSet<Fingerprint> = given.copied().collect();
        let mut held: Vec<Held> = Vec::new();
        for (number, program) in (0..).zip(programs) {
            let own = program
                .fingerprints
                .iter()
                .filter(|it| !discounted.contains(it));
            held.extend(own.map(|&it| (it, number)));
        }
        held.sort_unstable();
        let rings = Rings::find(programs.len(), &held);
        let class = rings.count(0..programs.len());
        let mut passages = vec![Passages::default(); programs.len()];
        let overlaps = Overlaps::new(programs.len(), &held, |fingerprint, holders| {
            let places = || holders.iter().map(|&it| it as usize);
            let (count, class) = match is_nearly_all(holders.len(), programs.len()) {
                true => (holders.len(), programs.len()),
                false => (rings.count(places()), class),
            };
            let is_passage = fingerprint.scale() == Scale::Passage as usize;
            let mut weights = Weights::default();
            weights[fingerprint.scale()] = weight(count, class);
            if is_common(count, class) {
                discounted.insert(fingerprint);
            } else if is_passage {
                weights[EVIDENCE] = evidence(count, class);
            }
            for place in places().filter(|_| is_passage) {
                passages[place].all += 1;
                passages[place].widespread += usize::from(count > 2.max(class / 2));
            }
            Some(weights)
        });
        Self {
            programs,
            discounted,
            overlaps,
            rings,
            passages,
            statements: programs.iter().map(|it| it.statements()).collect(),
        }
    }

    /// The score of this program with each one before it.
    pub fn scores(&self, one: usize) -> Vec<Score> {
        let sums = self.overlaps.with_earlier(one);
        let score = |(other, shared)| self.score([one, other], shared);
        sums.into_iter().enumerate().map(score).collect()
    }

    fn score(&self, pair: [usize; 2], shared: Weights) -> Score {
        let statements = self.statements[pair[0]].min(self.statements[pair[1]]);
        let (mut sum, mut parts) = (0.0, 0.0);
        for (scale, part) in [
            (Scale::Word, 1.0),
            (Scale::Phrase, 1.0),
            (Scale::Passage, statements as f64 / EVEN_LENGTH),
        ] {
            if let Some(share) = self.overlaps.share(pair, shared, scale as usize) {
                (sum, parts) = (sum + share * part, parts + part);
            }
        }
        let similarity = sum / f64::max(parts, 1.0);
        let evidence = f64::from(shared[EVIDENCE]) / FULL_WEIGHT;
        Score {
            similarity,
            is_suspect: statements >= FEWEST_STATEMENTS
                && similarity >= LEAST_SIMILARITY
                && evidence * similarity >= self.least_evidence(),
        }
    }

    fn least_evidence(&self) -> f64 {
        LEAST_EVIDENCE[0] + LEAST_EVIDENCE[1] * (self.programs.len() as f64).log2()
    }

    /// Whether a program is long, and is mostly code that many others have and the starter lacks.
    /// Either that was given too, or they all copied it, and then no pair need stand out.
    pub fn is_mostly_common(&self, one: usize) -> bool {
        let Passages { all, widespread } = self.passages[one];
        self.rings.is_in_group[one]
            || widespread as f64 >= self.least_evidence() && 2 * widespread >= all
    }

    /// Whether a program is the starter code, but for a change or two.
    pub fn is_starter(&self, one: usize) -> bool {
        let fingerprints = self.programs[one].fingerprints.iter();
        let with_given = fingerprints.filter(|it| it.scale() == Scale::Passage as usize);
        let own = self.passages[one].all;
        own <= 2 * PASSAGE && 2 * own < with_given.count()
    }
}

/// More than half of the class, where that is too many for a ring of friends, or else all of a class
/// of more than three.
fn is_common(holders: usize, programs: usize) -> bool {
    holders > 6.max(programs / 2) || holders > 3 && holders == programs
}

/// What a shared passage counts for: less by the share of the other programs that have it too.
fn evidence(holders: usize, programs: usize) -> u32 {
    let others = holders.saturating_sub(2) as f64 / programs.saturating_sub(1).max(1) as f64;
    ((1.0 - others) * FULL_WEIGHT) as u32
}

/// The inverse document frequency, as a share of that of a rare fingerprint. It is never zero, so
/// equal programs score 1 even in a class that has no others.
fn weight(holders: usize, programs: usize) -> u32 {
    let rarity = |holders: f64| ((programs as f64 + 0.5) / holders).ln();
    let rare = (programs as f64 / 10.0).max(2.0);
    ((rarity(holders as f64) / rarity(rare)).clamp(0.0, 1.0) * FULL_WEIGHT).ceil() as u32
}
