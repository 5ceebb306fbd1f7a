//! From verdicts to points, and from a timeout to the tests that no longer matter.

use super::GroupScore;
use crate::problem::{Scoring, TestSet};

/// Rounds away the noise of adding thirds, so that full marks equal the maximum.
pub(crate) fn round_points(points: f64) -> f64 {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    (points * 1e6).round() / 1e6 + 0.0
}

/// The points of each group, given which tests passed.
pub(super) fn score_groups(set: &TestSet, passed: impl Fn(usize) -> bool) -> Vec<GroupScore> {
    let mut whole: Vec<bool> = Vec::new();
    let mut scores = Vec::new();
    for group in &set.groups {
        let count = group.tests.iter().filter(|&&test| passed(test)).count();
        let open = group.depends.iter().all(|&earlier| whole[earlier]);
        let all = count == group.tests.len();
        let share = match group.scoring {
            Scoring::All | Scoring::Each if !open => 0.0,
            Scoring::All => f64::from(u8::from(all)),
            Scoring::Each => count as f64 / group.tests.len() as f64,
        };
        whole.push(open && all);
        scores.push(GroupScore {
            points: group.points * share,
            passed: count,
        });
    }
    scores
}

/// Whether `test` can change neither the verdict nor the score, because one of the tests in
/// `timeouts` comes before it. Only timeouts spare later tests: other failures are cheap to run,
/// and say more when they are all there.
pub(super) fn is_moot(set: &TestSet, timeouts: &[usize], test: usize) -> bool {
    let earlier = || timeouts.iter().filter(move |&&timeout| timeout < test);
    if earlier().next().is_none() {
        return false;
    }
    // For each group: whether it can no longer pass whole.
    let mut broken: Vec<bool> = Vec::new();
    for group in &set.groups {
        let closed = group.depends.iter().any(|&before| broken[before]);
        let hit = earlier().any(|timeout| group.tests.binary_search(timeout).is_ok());
        let can_score = !closed && (!hit || group.scoring == Scoring::Each);
        if can_score && group.tests.binary_search(&test).is_ok() {
            return false;
        }
        broken.push(closed || hit);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::ScoredGroup;

    /// Test 0 is in no group. `c` scores test by test, and only once `b` passes.
    fn set() -> TestSet {
        let group = |points, scoring, tests: &[usize], depends: &[usize]| ScoredGroup {
            name: String::new(),
            points,
            scoring,
            tests: tests.to_vec(),
            depends: depends.to_vec(),
        };
        TestSet {
            tests: Vec::new(),
            groups: vec![
                group(20.0, Scoring::All, &[1, 2], &[]),
                group(30.0, Scoring::All, &[3, 4], &[]),
                group(50.0, Scoring::Each, &[5, 6], &[1]),
            ],
        }
    }

    fn points(passed: impl Fn(usize) -> bool) -> Vec<f64> {
        score_groups(&set(), passed)
            .iter()
            .map(|group| group.points)
            .collect()
    }

    #[test]
    fn groups_score_whole_or_by_test_and_wait_for_their_dependencies() {
        assert_eq!(points(|test| test != 0), [20.0, 30.0, 50.0]);
        assert_eq!(points(|test| test != 2), [0.0, 30.0, 50.0]);
        assert_eq!(points(|test| test != 4), [20.0, 0.0, 0.0]);
        assert_eq!(points(|test| test != 5), [20.0, 30.0, 25.0]);
    }

    #[test]
    fn skipping_moot_tests_never_changes_a_score() {
        let mut skipped = 0;
        for slow in 0..1u32 << 7 {
            let timeouts: Vec<usize> = (0..7).filter(|test| slow >> test & 1 == 1).collect();
            let moot = |test| is_moot(&set(), &timeouts, test);
            let passes = |test| !timeouts.contains(&test);
            assert_eq!(points(passes), points(|test| passes(test) && !moot(test)));
            skipped += (0..7).filter(|&test| moot(test)).count();
        }
        assert!(skipped > 100);
    }
}
