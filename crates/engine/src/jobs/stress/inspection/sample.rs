//! The passed cases that wait for one slow check.
//!
//! A *notable* case is one that may well do what no other does: an example, the largest so far, or
//! the first with its answer. Those are taken early. The others are taken in random order, and once
//! there is no more room a new one replaces a random old one, so that a check that gets through few
//! of them still sees all parts of the search.

use std::collections::VecDeque;

use crate::exec::Case;
use crate::search::mix;

/// The room for each of the two kinds, by [`Case::weight`].
const ROOM: usize = 12 << 20;
/// Of the cases that find no room, one in so many replaces another.
const THINNING: u64 = 16;
/// So many go before the notable cases, of which a few large ones may take all the time there is.
const FIRST_OTHERS: usize = 30;
/// A batch ends once it weighs this much.
const BATCH_WEIGHT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct CaseSample {
    notable: VecDeque<Case>,
    notable_weight: usize,
    others: Vec<Case>,
    others_weight: usize,
    draws: u64,
    taken: usize,
    has_dropped: bool,
}

impl CaseSample {
    pub(super) fn add(&mut self, case: &Case, is_notable: bool) {
        let weight = case.weight();
        if is_notable && self.notable_weight < ROOM {
            self.notable_weight += weight;
            self.notable.push_back(case.clone());
            return;
        }
        if self.others_weight >= ROOM {
            self.has_dropped = true;
            self.draws += 1;
            if !is_notable && !self.draws.is_multiple_of(THINNING) {
                return;
            }
            while self.others_weight >= ROOM && self.take_other().is_some() {}
        }
        self.others_weight += weight;
        self.others.push(case.clone());
    }

    /// Puts a case before all others.
    pub(super) fn add_first(&mut self, case: Case) {
        if self.notable_weight < 2 * ROOM {
            self.notable_weight += case.weight();
            self.notable.push_front(case);
        }
    }

    /// Up to `count` cases of one kind, and whether they are notable.
    pub(super) fn take(&mut self, count: usize) -> (Vec<Case>, bool) {
        let is_notable =
            self.has_notable() && (self.taken >= FIRST_OTHERS || self.others.is_empty());
        let (mut cases, mut weight) = (Vec::new(), 0);
        while cases.len() < count && weight < BATCH_WEIGHT {
            let next = match is_notable {
                true => self.take_notable(),
                false => self.take_other(),
            };
            let Some(case) = next else { break };
            weight += case.weight();
            cases.push(case);
        }
        self.taken += cases.len();
        (cases, is_notable)
    }

    fn take_notable(&mut self) -> Option<Case> {
        let case = self.notable.pop_front()?;
        self.notable_weight -= case.weight();
        Some(case)
    }

    fn take_other(&mut self) -> Option<Case> {
        self.draws += 1;
        let index = mix(0, self.draws).checked_rem(self.others.len() as u64)?;
        let case = self.others.swap_remove(index as usize);
        self.others_weight -= case.weight();
        Some(case)
    }

    pub(super) fn has_notable(&self) -> bool {
        !self.notable.is_empty()
    }

    /// Whether every case that was added has been taken.
    pub(super) fn is_used_up(&self) -> bool {
        self.is_empty() && !self.has_dropped
    }

    pub(super) fn is_empty(&self) -> bool {
        self.notable.is_empty() && self.others.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_search_keeps_its_notable_cases_and_late_ones_within_the_room() {
        let case = |number: u32| Case::new([&number.to_be_bytes()[..], &[0; 4000]].concat());
        let number = |case: &Case| u32::from_be_bytes(case.input[..4].try_into().unwrap());
        let mut sample = CaseSample::default();
        for index in 0..40_000 {
            sample.add(&case(index), index == 30_000);
        }
        assert!(sample.others_weight < ROOM + 5000);
        assert!(!sample.take(FIRST_OTHERS).1);
        let (notable, is_notable) = sample.take(100);
        assert!(is_notable);
        assert_eq!(Vec::from_iter(notable.iter().map(number)), [30_000]);
        let others = Vec::from_iter(sample.take(200).0.iter().map(number));
        assert!(others.iter().any(|&it| it < 5000) && others.iter().any(|&it| it > 30_000));
    }
}
