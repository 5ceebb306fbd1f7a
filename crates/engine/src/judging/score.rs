//! From verdicts to points, and from a timeout to the tests that no longer matter.

use std::collections::HashMap;
use std::ops::Range;

use super::rubric::{Leaf, Mark, Part, Rubric, Total};
use super::{GroupScore, TestResult};
use crate::problem::{SECRET, ScoredGroup, Scoring, TestSet};
use crate::verdict::Verdict;

/// What a problem that only passes or fails is worth.
const FULL: f64 = 100.0;

/// Rounds away the noise of adding thirds, so that full marks equal the maximum.
pub(crate) fn round_points(points: f64) -> f64 {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    (points * 1e6).round() / 1e6 + 0.0
}

/// How a set of tests is scored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marking {
    rubric: Rubric,
    /// The names in the rubric of the groups that are reported.
    shown: Vec<String>,
    pub(crate) most: f64,
    /// Whether no score can pass `most`.
    pub(crate) bounded: bool,
}

impl Marking {
    fn new(rubric: Rubric, shown: Vec<String>) -> Self {
        Self {
            most: round_points(rubric.full_marks()),
            bounded: true,
            rubric,
            shown,
        }
    }

    /// Groups side by side, as `problem.toml` has them.
    pub(crate) fn of_groups(groups: &[ScoredGroup]) -> Self {
        let mut rubrics: Vec<Rubric> = Vec::new();
        for group in groups {
            let (total, each) = match group.scoring {
                Scoring::All => (Total::Min, group.points),
                Scoring::Each => (Total::Sum, group.points / group.tests.len() as f64),
            };
            let leaves = group
                .tests
                .iter()
                .map(|&test| Part::Test(Leaf::shared(test, each)));
            let mut rubric = Rubric::totalling(&group.name, total, leaves.collect());
            group
                .depends
                .iter()
                .for_each(|&earlier| rubric.wait_for(&rubrics[earlier]));
            rubrics.push(rubric);
        }
        let shown = groups.iter().map(|group| group.name.clone()).collect();
        Self::new(
            Rubric::totalling(
                "",
                Total::Sum,
                rubrics.into_iter().map(Part::Group).collect(),
            ),
            shown,
        )
    }

    /// All the points or none, whatever `root` says of points.
    pub(crate) fn pass_fail(mut root: Rubric) -> Self {
        root.policy.total = Total::Whole(FULL);
        let shown = vec![root.name.clone()];
        Self::new(root, shown)
    }

    /// This marking with tests that were added to its package. They count only where it is all or
    /// nothing, since no group has points for them.
    pub(crate) fn with_added(&self, tests: Range<usize>) -> Self {
        let mut marking = self.clone();
        if matches!(self.rubric.policy.total, Total::Whole(_)) {
            tests.for_each(|test| marking.rubric.push(Part::Test(Leaf::worth(test, 0.0))));
        }
        marking
    }

    /// A package's tree. The groups directly below `secret` are the ones reported.
    pub(crate) fn of_package(root: Rubric) -> Self {
        let mut shown = Vec::new();
        for top in root.groups() {
            match top.name == SECRET {
                true if !top.has_own_tests() => {
                    shown.extend(top.groups().map(|group| group.name.clone()))
                }
                false if root.policy.last_only || top.full_marks() == 0.0 => {}
                _ => shown.push(top.name.clone()),
            }
        }
        Self::new(root, shown)
    }

    /// The groups of a package, as they are reported.
    pub(crate) fn groups(&self) -> Vec<ScoredGroup> {
        let mut reached = HashMap::new();
        self.rubric
            .mark(&|_| Some((Verdict::Accepted, None)), &mut |group, mark| {
                reached.insert(&group.name, (group, mark));
            });
        let group = |(rubric, mark): &(&Rubric, Mark)| ScoredGroup {
            name: match rubric.name.split_once('/') {
                Some((_, below)) => below.to_owned(),
                None if rubric.name.is_empty() => "tests".to_owned(),
                None => rubric.name.clone(),
            },
            points: if self.shown.len() == 1 {
                self.most
            } else {
                round_points(mark.points)
            },
            scoring: if matches!(rubric.policy.total, Total::Min | Total::Whole(_)) {
                Scoring::All
            } else {
                Scoring::Each
            },
            tests: rubric.tests().to_vec(),
            depends: Vec::new(),
        };
        self.shown
            .iter()
            .filter_map(|name| reached.get(name))
            .map(group)
            .collect()
    }
}

impl TestSet {
    /// What a submission can earn.
    pub fn max_score(&self) -> f64 {
        self.marking.most
    }

    pub(crate) fn is_bounded(&self) -> bool {
        self.marking.bounded
    }

    /// The mark of a whole submission. `reached` is told of each group that counted.
    pub(crate) fn mark<'a>(
        &'a self,
        results: &[Option<TestResult>],
        reached: &mut dyn FnMut(&'a Rubric, Mark),
    ) -> Mark {
        let result = |test: usize| {
            results[test]
                .as_ref()
                .map(|result| (result.verdict, result.points))
        };
        self.marking.rubric.mark(&result, reached)
    }
}

/// The points in all, and those of each group.
pub(super) fn score(set: &TestSet, results: &[Option<TestResult>]) -> (f64, Vec<GroupScore>) {
    let mut earned = HashMap::new();
    let total = set.mark(results, &mut |group, mark| {
        earned.insert(&group.name, mark.points);
    });
    let passes = |test: &&usize| {
        results[**test]
            .as_ref()
            .is_some_and(|result| result.verdict == Verdict::Accepted)
    };
    let groups = set
        .groups
        .iter()
        .zip(&set.marking.shown)
        .map(|(group, name)| GroupScore {
            points: round_points(earned.get(name).copied().unwrap_or(0.0)),
            passed: group.tests.iter().filter(passes).count(),
        });
    (round_points(total.points), groups.collect())
}

/// Whether `test` can change neither the verdict nor the score, because one of the tests in
/// `timeouts` comes before it. Only timeouts spare later tests: other failures are cheap to run,
/// and say more when they are all there.
pub(super) fn is_moot(set: &TestSet, timeouts: &[usize], test: usize) -> bool {
    let earlier: Vec<usize> = timeouts
        .iter()
        .copied()
        .filter(|&timeout| timeout < test)
        .collect();
    !earlier.is_empty() && !set.marking.rubric.still_counts(test, &earlier)
}

#[cfg(test)]
mod tests {
    use super::*;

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
        let result = |test| TestResult {
            verdict: if share(test) == 1.0 {
                Verdict::Accepted
            } else {
                Verdict::WrongAnswer
            },
            reason: String::new(),
            usage: Default::default(),
            points: Some(share(test)).filter(|share| share.fract() > 0.0),
        };
        let results: Vec<_> = (0..7).map(result).map(Some).collect();
        score(&set(), &results)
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
            let moot = |test| is_moot(&set(), &timeouts, test);
            let passes = |test| !timeouts.contains(&test);
            assert_eq!(points(passes), points(|test| passes(test) && !moot(test)));
            skipped += (0..7).filter(|&test| moot(test)).count();
        }
        assert!(skipped > 100);
    }
}
