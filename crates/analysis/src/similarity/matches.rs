//! Finds the passages that two programs share, for a person to read.
//!
//! As in greedy string tiling, the longest run of equal fingerprints is taken first, and no token
//! is in two matches. Starter code and common code start no match, and end one unless
//! they are brief.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::fingerprint::{Fingerprint, PASSAGE};
use super::{Comparison, Program};

/// A passage that repeats is tried at this many of its places on each side, which keeps the work linear.
const MOST_PLACES: usize = 16;

/// What a line of a program is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The match with this number, from 1 for the longest.
    Match(usize),
    /// Starter code, or code that most of the class has.
    Discounted,
}

/// The marked lines of a program, by the file and the line, both from 0.
pub type Marks = BTreeMap<(usize, usize), Mark>;

/// A program's units, end to end.
struct Sequence {
    /// The passage that starts at each token, if its unit has room for one.
    fingerprints: Vec<Option<Fingerprint>>,
    lines: Vec<Option<(usize, usize)>>,
    is_matched: Vec<bool>,
    marks: Marks,
}

impl Sequence {
    fn of(program: &Program) -> Self {
        let (mut fingerprints, mut lines) = (Vec::new(), Vec::new());
        for unit in &program.units {
            lines.extend(
                unit.tokens
                    .iter()
                    .map(|it| Some((unit.file, it.line? as usize))),
            );
            fingerprints.extend(Fingerprint::passages(&unit.tokens).map(Some));
            fingerprints.resize(lines.len(), None);
        }
        Self {
            fingerprints,
            is_matched: vec![false; lines.len()],
            lines,
            marks: Marks::new(),
        }
    }

    /// A line keeps the first mark that it gets.
    fn mark(&mut self, tokens: Range<usize>, mark: Mark) {
        for &line in self.lines[tokens.clone()].iter().flatten() {
            self.marks.entry(line).or_insert(mark);
        }
        self.is_matched[tokens].fill(true);
    }
}

impl Comparison<'_> {
    /// The marks on two of the programs.
    pub fn marks(&self, pair: [usize; 2]) -> [Marks; 2] {
        let [mut left, mut right] = pair.map(|it| Sequence::of(self.programs[it]));
        let mut number = 0;
        for (length, here, there) in self.runs(&left, &right) {
            let is_free =
                |step: usize| !left.is_matched[here + step] && !right.is_matched[there + step];
            let free = Vec::from_iter((0..length.0).map(is_free));
            let mut step = 0;
            for stretch in free.chunk_by(|one, next| one == next) {
                let end = step + stretch.len();
                if stretch[0] && stretch.len() >= PASSAGE {
                    number += 1;
                    left.mark(here + step..here + end, Mark::Match(number));
                    right.mark(there + step..there + end, Mark::Match(number));
                }
                step = end;
            }
        }
        [left, right].map(|mut side| {
            for start in 0..side.fingerprints.len() {
                if side.fingerprints[start].is_some_and(|it| self.discounted.contains(&it)) {
                    side.mark(start..start + PASSAGE, Mark::Discounted);
                }
            }
            side.marks
        })
    }

    /// Each run's length in tokens, and its start on either side. The longest is first.
    fn runs(&self, left: &Sequence, right: &Sequence) -> Vec<(Reverse<usize>, usize, usize)> {
        let mut places: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
        for (there, fingerprint) in right.fingerprints.iter().enumerate() {
            if let Some(fingerprint) = fingerprint.filter(|it| !self.discounted.contains(it)) {
                places.entry(fingerprint).or_default().push(there);
            }
        }
        // Where the last run ended on the left, by the distance between its two starts.
        let mut ends: HashMap<usize, usize> = HashMap::new();
        let mut tries: HashMap<Option<Fingerprint>, usize> = HashMap::new();
        let mut runs = Vec::new();
        for (here, fingerprint) in left.fingerprints.iter().enumerate() {
            let tries = tries.entry(*fingerprint).or_default();
            *tries += 1;
            let places =
                fingerprint.and_then(|it| places.get(&it).filter(|_| *tries <= MOST_PLACES));
            for &there in places.into_iter().flatten().take(MOST_PLACES) {
                let end = ends.entry(there.wrapping_sub(here)).or_default();
                if here < *end {
                    continue;
                }
                let steps = left.fingerprints[here..]
                    .iter()
                    .zip(&right.fingerprints[there..]);
                let mut count = 0;
                for (step, (one, other)) in steps.enumerate() {
                    match one.filter(|_| one == other && step < count + PASSAGE) {
                        Some(it) if self.discounted.contains(&it) => {}
                        Some(_) => count = step + 1,
                        None => break,
                    }
                }
                *end = here + count;
                runs.push((Reverse(count + PASSAGE - 1), here, there));
            }
        }
        runs.sort_unstable();
        runs
    }
}
