//! A problem's rubric, with the groups of it that are reported.

use std::collections::HashMap;
use std::ops::Range;

use serde::Deserialize;

use super::rubric::{Aggregation, GroupResult, Rubric, RubricPart, ScoredTest};
use crate::test::{SECRET, Test};
use crate::verdict::Verdict;

/// What a problem that only passes or fails is worth.
const FULL: f64 = 100.0;

/// Rounds away the noise of adding thirds, so that full marks equal the maximum.
pub fn round_points(points: f64) -> f64 {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    (points * 1e6).round() / 1e6 + 0.0
}

/// How a group's points follow from its tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// All the points if every test passes, and otherwise none.
    #[default]
    All,
    /// An equal share for each test that passes.
    Each,
}

/// A group, with its tests found.
#[derive(Clone, Debug)]
pub struct ScoredGroup {
    /// Its name.
    pub name: String,
    /// What it is worth.
    pub points: f64,
    /// How the points are earned.
    pub scoring: Scoring,
    /// Its tests, as ascending indices into the tests of its set.
    pub tests: Vec<usize>,
    /// The earlier groups, by index, that must pass whole before this one scores.
    pub depends: Vec<usize>,
}

/// How a set of tests is scored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marking {
    pub(super) rubric: Rubric,
    /// The names in the rubric of the groups that are reported.
    pub(super) shown: Vec<String>,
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
    pub(crate) fn of_groups(groups: &[ScoredGroup], tests: &[Test]) -> Self {
        let mut rubrics: Vec<Rubric> = Vec::new();
        for group in groups {
            let (total, each) = match group.scoring {
                Scoring::All => (Aggregation::Min, group.points),
                Scoring::Each => (Aggregation::Sum, group.points / group.tests.len() as f64),
            };
            // A group that holds tests with points of their own is worth their sum.
            let own = |test: usize| tests.get(test).and_then(|test| test.points);
            let usual = if group.tests.iter().any(|&test| own(test).is_some()) {
                1.0
            } else {
                each
            };
            let leaves = group.tests.iter().map(|&test| {
                RubricPart::Test(ScoredTest::shared(test, own(test).unwrap_or(usual)))
            });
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
                Aggregation::Sum,
                rubrics.into_iter().map(RubricPart::Group).collect(),
            ),
            shown,
        )
    }

    /// All the points or none, whatever `root` says of points.
    pub(crate) fn pass_fail(mut root: Rubric) -> Self {
        root.policy.total = Aggregation::Whole(FULL);
        let shown = vec![root.name.clone()];
        Self::new(root, shown)
    }

    /// This marking with tests that were added to its package. They count only where it is all or
    /// nothing, since no group has points for them.
    pub(crate) fn with_added(&self, tests: Range<usize>) -> Self {
        let mut marking = self.clone();
        if matches!(self.rubric.policy.total, Aggregation::Whole(_)) {
            tests.for_each(|test| {
                marking
                    .rubric
                    .push(RubricPart::Test(ScoredTest::worth(test, 0.0)))
            });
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
        let group = |(rubric, mark): &(&Rubric, GroupResult)| ScoredGroup {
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
            scoring: if matches!(
                rubric.policy.total,
                Aggregation::Min | Aggregation::Whole(_)
            ) {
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
