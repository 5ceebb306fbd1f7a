//! From verdicts to points, and from a timeout to the tests that no longer matter.

use std::collections::HashMap;

use judge_runner::Key;

use super::marking::{Marking, ScoredGroup, round_points};
use super::rubric::{GroupResult, Results, Rubric};
use crate::error::Result;
use crate::test::Test;
use crate::verdict::Verdict;

/// What a submission earned in one group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupScore {
    /// The points.
    pub points: f64,
    /// How many of the group's tests passed.
    pub passed: usize,
}

/// What submissions are judged on.
#[derive(Clone, Debug)]
pub struct TestSet {
    /// The tests, in test order.
    pub tests: Vec<Test>,
    /// The groups. A set with none gives verdicts and no scores.
    pub groups: Vec<ScoredGroup>,
    pub(crate) marking: Marking,
}

impl TestSet {
    /// Tests that give verdicts and no scores.
    pub fn unscored(tests: Vec<Test>) -> Self {
        Self::scored(tests, Vec::new())
    }

    pub(crate) fn scored(tests: Vec<Test>, groups: Vec<ScoredGroup>) -> Self {
        Self {
            marking: Marking::of_groups(&groups, &tests),
            tests,
            groups,
        }
    }

    /// A hash of the tests, their names, and how they are scored.
    pub fn key(&self) -> Result<Key> {
        let mut key = Key::stable("suite");
        for test in &self.tests {
            key.add(&test.name).add(test.key()?);
        }
        Ok(key.add(&self.marking.rubric).finish())
    }

    /// What a submission can earn.
    pub fn max_score(&self) -> f64 {
        self.marking.most
    }

    /// Whether no score can pass [`TestSet::max_score`].
    pub fn is_bounded(&self) -> bool {
        self.marking.bounded
    }

    /// The mark of a whole submission. `reached` is told of each group that counted.
    pub(crate) fn mark<'a>(
        &'a self,
        results: Results<'_>,
        reached: &mut dyn FnMut(&'a Rubric, GroupResult),
    ) -> GroupResult {
        self.marking.rubric.mark(results, reached)
    }

    /// The points in all, and those of each group.
    pub fn score(&self, results: Results<'_>) -> (f64, Vec<GroupScore>) {
        let mut earned = HashMap::new();
        let total = self.mark(results, &mut |group, mark| {
            earned.insert(&group.name, mark.points);
        });
        let passes = |test: &&usize| matches!(results(**test), Some((Verdict::Accepted, _)));
        let groups = self.groups.iter().zip(&self.marking.shown);
        let groups = groups.map(|(group, name)| GroupScore {
            points: round_points(earned.get(name).copied().unwrap_or(0.0)),
            passed: group.tests.iter().filter(passes).count(),
        });
        (round_points(total.points), groups.collect())
    }

    /// Whether `test` can change neither the verdict nor the score, because one of the tests in
    /// `timeouts` comes before it. Only timeouts spare later tests: other failures are cheap to run,
    /// and say more when they are all there.
    pub fn is_moot(&self, timeouts: &[usize], test: usize) -> bool {
        let earlier = timeouts.iter().filter(|&&timeout| timeout < test);
        let earlier: Vec<usize> = earlier.copied().collect();
        !earlier.is_empty() && !self.marking.rubric.still_counts(test, &earlier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Scoring;

    /// Test 0 is in no group. `c` scores test by test, and only once `b` passes.
    fn set() -> TestSet {
        let group = |name: &str, points, scoring, tests: &[usize], depends: &[usize]| ScoredGroup {
            name: name.to_owned(),
            points,
            scoring,
            tests: tests.to_vec(),
            depends: depends.to_vec(),
        };
        let groups = vec![
            group("a", 20.0, Scoring::All, &[1, 2], &[]),
            group("b", 30.0, Scoring::All, &[3, 4], &[]),
            group("c", 50.0, Scoring::Each, &[5, 6], &[1]),
        ];
        TestSet::scored(Vec::new(), groups)
    }

    fn shares(share: impl Fn(usize) -> f64) -> Vec<f64> {
        let result = |test| match share(test) {
            1.0 => Some((Verdict::Accepted, None)),
            share => Some((Verdict::WrongAnswer, (share > 0.0).then_some(share))),
        };
        set()
            .score(&result)
            .1
            .iter()
            .map(|group| group.points)
            .collect()
    }

    fn points(passed: impl Fn(usize) -> bool) -> Vec<f64> {
        shares(|test| f64::from(passed(test)))
    }

    #[test]
    fn groups_score_whole_or_by_test_and_wait_for_their_dependencies() {
        assert_eq!(points(|test| test != 0), [20.0, 30.0, 50.0]);
        assert_eq!(points(|test| test != 2), [0.0, 30.0, 50.0]);
        assert_eq!(points(|test| test != 4), [20.0, 0.0, 0.0]);
        assert_eq!(points(|test| test != 5), [20.0, 30.0, 25.0]);
    }

    #[test]
    fn a_whole_group_earns_its_worst_tests_share() {
        assert_eq!(
            shares(|test| [1.0, 0.5, 0.25, 1.0, 1.0, 0.5, 1.0][test]),
            [5.0, 30.0, 37.5]
        );
    }

    #[test]
    fn skipping_moot_tests_never_changes_a_score() {
        let mut skipped = 0;
        for slow in 0..1u32 << 7 {
            let timeouts: Vec<usize> = (0..7).filter(|test| slow >> test & 1 == 1).collect();
            let moot = |test| set().is_moot(&timeouts, test);
            let passes = |test| !timeouts.contains(&test);
            assert_eq!(points(passes), points(|test| passes(test) && !moot(test)));
            skipped += (0..7).filter(|&test| moot(test)).count();
        }
        assert!(skipped > 100);
    }
}
