//! Finds the long programs that are near copies of one another, before any fingerprint is weighed.
//!
//! Code weighs less the more programs have it, so a large group of copies would hide itself. A *ring*
//! is such a group, and counts as only two programs.
//!
//! Students who built on code from a lecture also share most of their programs. But each of them
//! still wrote a solution. So a group is a ring only if its members wrote much less of their own
//! than the students in no group did.

use std::collections::BTreeMap;

use super::fingerprint::Scale;
use super::overlap::{Held, Overlaps};

/// The share of their passages that near copies have in common.
const LEAST_SHARE: f64 = 0.6;
/// What that share times the number of those passages must reach: some 25 lines, if they are the same.
const LEAST_PASSAGES: f64 = 150.0;
/// How many programs a ring counts as.
const COUNTED: usize = 2;
/// How many students in no group it takes to show how much a solution needs.
const FEWEST_OTHERS: usize = 2;

/// Whether over four fifths of the class have something. Too few are left to show that it was not given.
pub(super) fn is_nearly_all(holders: usize, programs: usize) -> bool {
    5 * holders > 4 * programs
}

pub(super) struct Rings {
    /// For each program, the first of its ring, or else itself.
    sources: Vec<usize>,
    /// For each program, whether it is in a group of three or more, be that a ring or not.
    pub(super) is_in_group: Vec<bool>,
}

impl Rings {
    /// `held` is in order.
    pub(super) fn find(programs: usize, held: &[Held]) -> Self {
        let passages = Overlaps::new(programs, held, |fingerprint, holders| {
            let is_passage = fingerprint.scale() == Scale::Passage as usize;
            (is_passage && !is_nearly_all(holders.len(), programs)).then_some([1, 0, 0, 0])
        });
        // For each program, the first of its group, and the passages that the one most like it lacks.
        let mut labels = Vec::from_iter(0..programs);
        let mut own = Vec::from_iter(passages.totals.iter().map(|it| it[0]));
        for one in 0..programs {
            for (other, shared) in passages.with_earlier(one).into_iter().enumerate() {
                for it in [one, other] {
                    own[it] = own[it].min(passages.totals[it][0] - shared[0]);
                }
                let share = passages.share([one, other], shared, 0).unwrap_or(0.0);
                let is_near =
                    share >= LEAST_SHARE && share * f64::from(shared[0]) >= LEAST_PASSAGES;
                let (ours, theirs) = (labels[one], labels[other]);
                if is_near && ours != theirs {
                    for label in labels.iter_mut().filter(|it| **it == ours.max(theirs)) {
                        *label = ours.min(theirs);
                    }
                }
            }
        }
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (program, label) in labels.into_iter().enumerate() {
            groups.entry(label).or_default().push(program);
        }
        let median_own = |members: &[usize]| {
            let mut sizes = Vec::from_iter(members.iter().map(|&it| own[it]));
            sizes.sort_unstable();
            sizes[(sizes.len() - 1) / 2]
        };
        let others = Vec::from_iter(groups.values().filter(|it| it.len() == 1).map(|it| it[0]));
        let usual = (others.len() >= FEWEST_OTHERS).then(|| median_own(&others));
        let mut rings = Self {
            sources: Vec::from_iter(0..programs),
            is_in_group: vec![false; programs],
        };
        for members in groups.values().filter(|it| it.len() > COUNTED) {
            let is_ring = usual.is_some_and(|usual| 2 * median_own(members) < usual);
            for &member in members {
                rings.is_in_group[member] = true;
                rings.sources[member] = if is_ring { members[0] } else { member };
            }
        }
        rings
    }

    /// How many programs these count as.
    pub(super) fn count(&self, programs: impl IntoIterator<Item = usize>) -> usize {
        let mut sources = Vec::from_iter(programs.into_iter().map(|it| self.sources[it]));
        sources.sort_unstable();
        let each = sources.chunk_by(|one, next| one == next);
        each.map(|it| it.len().min(COUNTED)).sum()
    }
}
