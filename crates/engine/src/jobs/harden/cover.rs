//! The fewest tests that reject everything.
//!
//! Set cover is NP-hard, but these instances are small and lopsided. A greedy cover comes first,
//! and a bounded search then looks for a smaller one. What must hold: the result is a cover, even
//! where the search ends before it has found the smallest.

use std::collections::{BTreeMap, BTreeSet};

/// How many branches the search may visit.
const EFFORT: u32 = 20_000;

/// The fewest of `sets`, by index, that hold all that any of them holds. Those in `kept` are in
/// the result whatever they hold. Earlier sets win ties.
pub(super) fn fewest(sets: &[BTreeSet<usize>], kept: &[usize]) -> Vec<usize> {
    let mut holders: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, set) in sets.iter().enumerate() {
        for &member in set {
            holders.entry(member).or_default().push(index);
        }
    }
    let mut needs: Vec<Vec<usize>> = holders
        .into_values()
        .filter(|holders| !holders.iter().any(|set| kept.contains(set)))
        .collect();
    needs.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    needs.dedup();
    let needs: Vec<&[usize]> = needs.iter().map(Vec::as_slice).collect();
    let mut best = greedy(needs.clone(), sets.len());
    improve(&needs, &mut Vec::new(), &mut best, &mut { EFFORT });
    best.extend(kept);
    best.sort_unstable();
    best
}

/// A need is the list of the sets that would meet it.
fn greedy(mut needs: Vec<&[usize]>, sets: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    while !needs.is_empty() {
        let mut met = vec![0; sets];
        needs
            .iter()
            .copied()
            .flatten()
            .for_each(|&set| met[set] += 1);
        let Some(set) = (0..sets).rev().max_by_key(|&set| met[set]) else {
            break;
        };
        needs.retain(|need| !need.contains(&set));
        chosen.push(set);
    }
    chosen
}

/// Branches on the need that the fewest sets meet.
fn improve(needs: &[&[usize]], chosen: &mut Vec<usize>, best: &mut Vec<usize>, effort: &mut u32) {
    let Some(rarest) = needs.first() else {
        return best.clone_from(chosen);
    };
    for &set in *rarest {
        if *effort == 0 || chosen.len() + 1 >= best.len() {
            return;
        }
        *effort -= 1;
        let rest: Vec<&[usize]> = needs
            .iter()
            .copied()
            .filter(|need| !need.contains(&set))
            .collect();
        chosen.push(set);
        improve(&rest, chosen, best, effort);
        chosen.pop();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn it_beats_the_greedy_choice_and_counts_on_what_is_kept() {
        let sets =
            [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5], vec![2]].map(BTreeSet::from_iter);
        assert_eq!(fewest(&sets, &[]), [1, 2]);
        assert_eq!(fewest(&sets, &[3]), [0, 2, 3]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_smaller_choice_holds_everything(sets in prop::collection::vec(prop::collection::btree_set(0..12usize, 0..5), 0..8)) {
            let union = |mask: u32| -> BTreeSet<usize> {
                (0..sets.len()).filter(|index| mask >> index & 1 == 1).flat_map(|index| sets[index].clone()).collect()
            };
            let everything = union(u32::MAX);
            let chosen = fewest(&sets, &[]);
            prop_assert_eq!(&union(chosen.iter().map(|index| 1 << index).sum()), &everything);
            let least = (0..1u32 << sets.len()).filter(|&mask| union(mask) == everything).map(u32::count_ones).min();
            prop_assert_eq!(Some(chosen.len() as u32), least);
        }
    }
}
