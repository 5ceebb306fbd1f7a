//! Weighs the fingerprints of a class, and scores its pairs.
//!
//! - A fingerprint's *weight* is full if at most a tenth of the programs have it, or only two, and
//!   falls to almost nothing as it spreads to all. Those of starter code have none.
//! - It is *common* if so many have it that it was more likely given than copied: see [`is_common`].
//! - A pair's *similarity* is the share of their weight that they have together, averaged over the
//!   three scales.
//! - Its *evidence* counts the passages that both have and that are not common, each for less the
//!   more programs have it. That is about the number of tokens that were copied, if any were.
//!
//! Short programs are alike by chance, so a pair is *suspect* only if it has both similarity and
//! evidence. Weights are whole numbers, so a score is the same in whatever order they are added.

use std::collections::{HashMap, HashSet};

use super::Program;
use super::fingerprint::{Fingerprint, Scale};

const FULL_WEIGHT: f64 = 256.0;
/// A program of this many statements counts its passages as much as its words. A longer one counts
/// them more: it has enough of them to go by, and long programs come to share most words.
const EVEN_LENGTH: f64 = 10.0;
/// A program of fewer statements is never suspect. Ten lines often hold a dozen.
const FEWEST_STATEMENTS: usize = 13;
const LEAST_SIMILARITY: f64 = 0.45;
/// What evidence times similarity must reach: the first number, and the second for each doubling
/// of the class, since more pairs give chance more tries.
const LEAST_EVIDENCE: [f64; 2] = [35.0, 6.0];

/// A weight for each scale, and then the evidence.
type Weights = [u32; 4];
const EVIDENCE: usize = 3;

/// How alike two programs are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// From 0 to 1.
    pub similarity: f64,
    /// Whether they share more than chance would give.
    pub is_suspect: bool,
}

/// All the fingerprints that just these programs have. Near copies have few such sets between them.
struct Shared {
    holders: Vec<u32>,
    weights: Weights,
}

/// Programs in one language, for one problem.
pub struct Comparison<'a> {
    pub(super) programs: &'a [&'a Program],
    /// The starter's fingerprints, and the common ones.
    pub(super) discounted: HashSet<Fingerprint>,
    common: HashSet<Fingerprint>,
    shared: Vec<Shared>,
    /// For each program, its places in `shared`.
    shared_by: Vec<Vec<u32>>,
    totals: Vec<Weights>,
    statements: Vec<usize>,
}

impl<'a> Comparison<'a> {
    /// `starter` is code that everyone was given.
    pub fn new(programs: &'a [&'a Program], starter: &[Program]) -> Self {
        let given = starter.iter().flat_map(|it| &it.fingerprints);
        let mut discounted: HashSet<Fingerprint> = given.copied().collect();
        let mut held: Vec<(Fingerprint, u32)> = Vec::new();
        for (number, program) in (0..).zip(programs) {
            let own = program
                .fingerprints
                .iter()
                .filter(|it| !discounted.contains(it));
            held.extend(own.map(|&it| (it, number)));
        }
        held.sort_unstable();
        let mut totals = vec![Weights::default(); programs.len()];
        let mut common = HashSet::new();
        let mut by_holders: HashMap<Vec<u32>, Weights> = HashMap::new();
        for run in held.chunk_by(|one, next| one.0 == next.0) {
            let (fingerprint, holders) = (run[0].0, run.iter().map(|it| it.1));
            let mut weights = Weights::default();
            weights[fingerprint.scale()] = weight(run.len(), programs.len());
            if is_common(run.len(), programs.len()) {
                common.insert(fingerprint);
            } else if fingerprint.scale() == Scale::Passage as usize {
                weights[EVIDENCE] = evidence(run.len(), programs.len());
            }
            holders
                .clone()
                .for_each(|it| add(&mut totals[it as usize], weights));
            if run.len() > 1 {
                add(by_holders.entry(holders.collect()).or_default(), weights);
            }
        }
        let mut shared_by = vec![Vec::new(); programs.len()];
        let mut shared = Vec::new();
        for (number, (holders, weights)) in (0..).zip(by_holders) {
            holders
                .iter()
                .for_each(|&it| shared_by[it as usize].push(number));
            shared.push(Shared { holders, weights });
        }
        let statements = programs.iter().map(|it| it.statements()).collect();
        discounted.extend(&common);
        Self {
            programs,
            discounted,
            common,
            shared,
            shared_by,
            totals,
            statements,
        }
    }

    /// The score of this program with each one before it.
    pub fn scores(&self, one: usize) -> Vec<Score> {
        let mut sums = vec![Weights::default(); one];
        for &shared in &self.shared_by[one] {
            let shared = &self.shared[shared as usize];
            for &other in &shared.holders {
                let Some(sum) = sums.get_mut(other as usize) else {
                    break;
                };
                add(sum, shared.weights);
            }
        }
        let score = |(other, shared)| self.score([one, other], shared);
        sums.into_iter().enumerate().map(score).collect()
    }

    fn score(&self, pair: [usize; 2], shared: Weights) -> Score {
        let share = |scale: Scale| {
            let [ours, theirs] = pair.map(|it| f64::from(self.totals[it][scale as usize]));
            // Mostly the smaller, so that padding a copy hides little, but a scrap is not the
            // twin of every program that holds it.
            let whole = (ours.min(theirs) * (ours * theirs).sqrt()).sqrt();
            (ours + theirs > 0.0).then(|| f64::from(shared[scale as usize]) / whole.max(1.0))
        };
        let statements = self.statements[pair[0]].min(self.statements[pair[1]]);
        let (mut sum, mut parts) = (0.0, 0.0);
        for (scale, part) in [
            (Scale::Word, 1.0),
            (Scale::Phrase, 1.0),
            (Scale::Passage, statements as f64 / EVEN_LENGTH),
        ] {
            if let Some(share) = share(scale) {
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

    /// Whether a program is long, and most of it is common code that the starter lacks. Either
    /// that was given too, or most of the class copied it, and then no pair stands out.
    pub fn is_mostly_common(&self, one: usize) -> bool {
        let (mut common, mut own) = (0, 0);
        for fingerprint in &self.programs[one].fingerprints {
            if fingerprint.scale() == Scale::Passage as usize {
                common += u32::from(self.common.contains(fingerprint));
                own += u32::from(!self.discounted.contains(fingerprint));
            }
        }
        f64::from(common) >= self.least_evidence() && common >= 2 * own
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

fn add(sum: &mut Weights, more: Weights) {
    *sum = [
        sum[0] + more[0],
        sum[1] + more[1],
        sum[2] + more[2],
        sum[3] + more[3],
    ];
}

/// The inverse document frequency, as a share of that of a rare fingerprint. It is never zero, so
/// equal programs score 1 even in a class that has no others.
fn weight(holders: usize, programs: usize) -> u32 {
    let rarity = |holders: f64| ((programs as f64 + 0.5) / holders).ln();
    let rare = (programs as f64 / 10.0).max(2.0);
    ((rarity(holders as f64) / rarity(rare)).clamp(0.0, 1.0) * FULL_WEIGHT).ceil() as u32
}
