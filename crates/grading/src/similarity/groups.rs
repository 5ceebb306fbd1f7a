//! Joins suspect pairs into groups, and chooses the pairs to show.
//!
//! A group of 100 has 4,950 pairs, which nobody would read. So the pairs that are shown are those
//! that first join the group, most similar first, and a few more.

use std::collections::HashMap;

use crate::report::{Pair, SideBySide, SuspectGroup, Work};

/// A group shows further pairs until it has this many: all those of six students.
const PAIRS_OF_A_GROUP: usize = 15;
const FURTHER_PAIRS: usize = 300;

/// `pairs` are in order. The marks are left empty.
pub(super) fn of(works: &[Work], pairs: &[Pair]) -> Vec<SuspectGroup> {
    let suspects = || pairs.iter().enumerate().filter(|(_, it)| it.is_suspect());
    // Each work's group is known by one of its works.
    let mut labels = Vec::from_iter(0..works.len());
    let mut is_joining = vec![false; pairs.len()];
    for (place, pair) in suspects() {
        let [kept, lost] = pair.works.map(|it| labels[it]);
        if kept != lost {
            is_joining[place] = true;
            labels
                .iter_mut()
                .filter(|it| **it == lost)
                .for_each(|it| *it = kept);
        }
    }
    let (mut groups, mut places) = (Vec::<SuspectGroup>::new(), HashMap::new());
    let mut further = 0;
    for (place, pair) in suspects() {
        let at = *places.entry(labels[pair.works[0]]).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), SuspectGroup::default);
        let group = &mut groups[at];
        group.suspect_pairs += 1;
        if is_joining[place] || group.shown.len() < PAIRS_OF_A_GROUP && further < FURTHER_PAIRS {
            further += usize::from(!is_joining[place]);
            group.shown.push(SideBySide {
                pair: place,
                marks: Default::default(),
            });
        }
    }
    for (place, work) in works.iter().enumerate() {
        if let Some(&at) = places.get(&labels[place]) {
            let group = &mut groups[at];
            group.problem.clone_from(&work.problem);
            group.works.push(place);
            group.students.push(work.student.clone());
            group.students.extend(work.teammates.iter().cloned());
        }
    }
    groups
}
