//! A tree of groups that turns test results into points. Our own groups, Polygon's and both
//! generations of ICPC's are all cases of it.

use judge_runner::{KeyBuilder, KeyPart};

use crate::verdict::Verdict;

/// What is known of one test: its verdict, and the points that a checker gave. `None` if skipped.
pub type Results<'a> = &'a dyn Fn(usize) -> Option<(Verdict, Option<f64>)>;

/// How a group's points follow from those of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Aggregation {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// This many if every test in it passes, and otherwise none.
    Whole(f64),
}

/// How a group's verdict follows from those of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum VerdictRule {
    #[default]
    First,
    Worst,
    /// The group is always accepted.
    AlwaysAccept,
}

/// How a group treats its parts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroupPolicy {
    pub(crate) total: Aggregation,
    pub(crate) verdict_rule: VerdictRule,
    /// One accepted part makes the group accepted.
    pub(crate) any_accepts: bool,
    /// The parts after a failed one do not count.
    pub(crate) stops: bool,
    /// Only the last part that was reached counts.
    pub(crate) last_only: bool,
}

/// One test's place in a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredTest {
    pub(crate) test: usize,
    /// Its points when it passes, unless a checker says otherwise.
    pub(crate) passed: f64,
    pub(crate) failed: f64,
    /// What each of a checker's points is worth.
    pub(crate) rate: f64,
}

impl ScoredTest {
    /// A test whose checker speaks in the problem's own points.
    pub(crate) fn worth(test: usize, points: f64) -> Self {
        Self {
            test,
            passed: points,
            failed: 0.0,
            rate: 1.0,
        }
    }

    /// A test whose checker gives a share of it, from 0 to 1.
    pub(crate) fn shared(test: usize, points: f64) -> Self {
        Self {
            rate: points,
            ..Self::worth(test, points)
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum RubricPart {
    Test(ScoredTest),
    Group(Rubric),
}

/// A group, with all that lies below it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rubric {
    pub(crate) name: String,
    pub(crate) policy: GroupPolicy,
    /// The tests that must all pass before this group scores, ascending.
    needs: Vec<usize>,
    parts: Vec<RubricPart>,
    /// Every test below it, ascending.
    tests: Vec<usize>,
}

/// A verdict and points, of a test or of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroupResult {
    pub(crate) verdict: Verdict,
    pub(crate) points: f64,
}

fn ascending(tests: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut tests = Vec::from_iter(tests);
    tests.sort_unstable();
    tests.dedup();
    tests
}

impl RubricPart {
    fn tests(&self) -> &[usize] {
        match self {
            Self::Test(leaf) => std::slice::from_ref(&leaf.test),
            Self::Group(group) => &group.tests,
        }
    }

    /// Whether one failed test in it is enough to fail it.
    fn is_strict(&self) -> bool {
        match self {
            Self::Test(_) => true,
            Self::Group(Rubric { policy, parts, .. }) => {
                policy.verdict_rule != VerdictRule::AlwaysAccept
                    && !policy.any_accepts
                    && !policy.last_only
                    && parts.iter().all(Self::is_strict)
            }
        }
    }
}

impl Rubric {
    pub(crate) fn new(
        name: impl Into<String>,
        policy: GroupPolicy,
        parts: Vec<RubricPart>,
    ) -> Self {
        let tests = ascending(parts.iter().flat_map(RubricPart::tests).copied());
        Self {
            name: name.into(),
            policy,
            needs: Vec::new(),
            parts,
            tests,
        }
    }

    /// A group with nothing to say but how its points add up.
    pub(crate) fn totalling(
        name: impl Into<String>,
        total: Aggregation,
        parts: Vec<RubricPart>,
    ) -> Self {
        Self::new(
            name,
            GroupPolicy {
                total,
                ..GroupPolicy::default()
            },
            parts,
        )
    }

    /// Adds a part that comes after all of its tests.
    pub(crate) fn push(&mut self, part: RubricPart) {
        self.tests.extend(part.tests());
        self.parts.push(part);
    }

    /// Makes this group wait for `other`, and for all that `other` waits for.
    pub(crate) fn wait_for(&mut self, other: &Self) {
        self.needs = ascending(
            [&self.needs, &other.needs, &other.tests]
                .into_iter()
                .flatten()
                .copied(),
        );
    }

    pub(crate) fn tests(&self) -> &[usize] {
        &self.tests
    }

    /// The groups directly below this one.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| match part {
            RubricPart::Group(group) => Some(group),
            RubricPart::Test(_) => None,
        })
    }

    /// Whether any test stands directly in this group.
    pub(crate) fn has_own_tests(&self) -> bool {
        self.groups().count() < self.parts.len()
    }

    /// Its points when every test passes.
    pub(crate) fn full_marks(&self) -> f64 {
        self.mark(&|_| Some((Verdict::Accepted, None)), &mut |_, _| {})
            .points
    }

    /// Marks this group, and tells `reached` of each group that counted, itself included.
    pub(crate) fn mark<'a>(
        &'a self,
        results: Results<'_>,
        reached: &mut dyn FnMut(&'a Self, GroupResult),
    ) -> GroupResult {
        let passes =
            |test: &usize| results(*test).is_some_and(|(verdict, _)| verdict == Verdict::Accepted);
        if !self.needs.iter().all(passes) {
            return GroupResult {
                verdict: Verdict::WrongAnswer,
                points: 0.0,
            };
        }
        let mut marks = Vec::new();
        for part in &self.parts {
            let mark = match part {
                RubricPart::Group(group) => group.mark(results, reached),
                RubricPart::Test(leaf) => {
                    // Only a timeout causes a test to be skipped.
                    let (verdict, given) = results(leaf.test).unwrap_or((Verdict::TimeLimit, None));
                    let usual = if verdict == Verdict::Accepted {
                        leaf.passed
                    } else {
                        leaf.failed
                    };
                    GroupResult {
                        verdict,
                        points: given.map_or(usual, |points| points * leaf.rate),
                    }
                }
            };
            marks.push(mark);
            if self.policy.stops && mark.verdict != Verdict::Accepted {
                break;
            }
        }
        let marks = &marks[if self.policy.last_only {
            marks.len().saturating_sub(1)
        } else {
            0
        }..];
        let points = marks.iter().map(|mark| mark.points);
        let points = match self.policy.total {
            Aggregation::Sum => points.sum(),
            Aggregation::Mean => points.sum::<f64>() / marks.len().max(1) as f64,
            Aggregation::Min => points.reduce(f64::min).unwrap_or(0.0),
            Aggregation::Max => points.reduce(f64::max).unwrap_or(0.0),
            Aggregation::Whole(points) if self.tests.iter().all(passes) => points,
            Aggregation::Whole(_) => 0.0,
        };
        let mark = GroupResult {
            verdict: self.verdict(marks),
            points,
        };
        reached(self, mark);
        mark
    }

    fn verdict(&self, marks: &[GroupResult]) -> Verdict {
        use Verdict::*;
        const WORST_FIRST: [Verdict; 6] = [
            JudgeError,
            RuntimeError,
            MemoryLimit,
            TimeLimit,
            OutputLimit,
            WrongAnswer,
        ];
        let occurs = |verdict: &Verdict| marks.iter().any(|mark| mark.verdict == *verdict);
        let failure = match self.policy.verdict_rule {
            _ if self.policy.any_accepts && occurs(&Accepted) => None,
            VerdictRule::First => marks
                .iter()
                .map(|mark| mark.verdict)
                .find(|&verdict| verdict != Accepted),
            VerdictRule::Worst => WORST_FIRST.into_iter().find(occurs),
            VerdictRule::AlwaysAccept => None,
        };
        failure.unwrap_or(Accepted)
    }

    /// Whether `test` can still change this group's points, now that the tests in `failed`, which
    /// all come before it, have earned nothing.
    pub(crate) fn still_counts(&self, test: usize, failed: &[usize]) -> bool {
        let hit = |tests: &[usize]| {
            failed
                .iter()
                .any(|failure| tests.binary_search(failure).is_ok())
        };
        if self.tests.binary_search(&test).is_err() || hit(&self.needs) {
            return false;
        }
        let GroupPolicy {
            total,
            stops,
            any_accepts,
            last_only,
            ..
        } = self.policy;
        if matches!(total, Aggregation::Whole(_)) && hit(&self.tests) {
            return false;
        }
        for part in &self.parts {
            match part {
                RubricPart::Test(leaf) if leaf.test == test => return true,
                RubricPart::Group(group) if group.still_counts(test, failed) => return true,
                _ if !hit(part.tests()) => {}
                _ if stops && part.is_strict() => return false,
                RubricPart::Test(leaf)
                    if total == Aggregation::Min
                        && leaf.failed == 0.0
                        && !any_accepts
                        && !last_only =>
                {
                    return false;
                }
                _ => {}
            }
        }
        false
    }
}

impl KeyPart for Rubric {
    fn add_to(&self, key: &mut KeyBuilder) {
        let GroupPolicy {
            total,
            verdict_rule,
            any_accepts,
            stops,
            last_only,
        } = self.policy;
        match total {
            Aggregation::Sum => key.add("sum"),
            Aggregation::Mean => key.add("mean"),
            Aggregation::Min => key.add("min"),
            Aggregation::Max => key.add("max"),
            Aggregation::Whole(points) => key.add("whole").add(points),
        };
        key.add(match verdict_rule {
            VerdictRule::First => "first",
            VerdictRule::Worst => "worst",
            VerdictRule::AlwaysAccept => "accept",
        });
        key.add(any_accepts).add(stops).add(last_only);
        key.add(&self.name).add(&self.needs).add(self.parts.len());
        for part in &self.parts {
            match part {
                RubricPart::Test(it) => key
                    .add("test")
                    .add(it.test)
                    .add(it.passed)
                    .add(it.failed)
                    .add(it.rate),
                RubricPart::Group(group) => key.add("group").add(group),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn leaves(tests: std::ops::Range<usize>, points: f64) -> Vec<RubricPart> {
        tests
            .map(|test| RubricPart::Test(ScoredTest::worth(test, points)))
            .collect()
    }

    fn mark(rubric: &Rubric, verdicts: &[Option<Verdict>]) -> GroupResult {
        rubric.mark(&|test| Some((verdicts[test]?, None)), &mut |_, _| {})
    }

    #[test]
    fn a_group_that_stops_ignores_what_follows_its_first_failure() {
        use Verdict::*;
        let verdicts = [Accepted, WrongAnswer, RuntimeError, Accepted].map(Some);
        let marked = |policy| mark(&Rubric::new("", policy, leaves(0..4, 10.0)), &verdicts);
        let worst = GroupPolicy {
            verdict_rule: VerdictRule::Worst,
            ..GroupPolicy::default()
        };
        assert_eq!(
            marked(worst),
            GroupResult {
                verdict: RuntimeError,
                points: 20.0
            }
        );
        assert_eq!(
            marked(GroupPolicy {
                stops: true,
                ..worst
            }),
            GroupResult {
                verdict: WrongAnswer,
                points: 10.0
            }
        );
        let lenient = GroupPolicy {
            any_accepts: true,
            total: Aggregation::Mean,
            ..worst
        };
        assert_eq!(
            marked(lenient),
            GroupResult {
                verdict: Accepted,
                points: 5.0
            }
        );
    }

    fn policies() -> impl Strategy<Value = GroupPolicy> {
        let total = prop::sample::select(&[
            Aggregation::Sum,
            Aggregation::Mean,
            Aggregation::Min,
            Aggregation::Max,
            Aggregation::Whole(7.0),
        ]);
        let verdict_rule = prop::sample::select(&[
            VerdictRule::First,
            VerdictRule::Worst,
            VerdictRule::AlwaysAccept,
        ]);
        (total, verdict_rule, any::<[bool; 2]>()).prop_map(
            |(total, verdict_rule, [any_accepts, stops])| GroupPolicy {
                total,
                verdict_rule,
                // A group that is all or nothing has no verdict but that of its tests.
                any_accepts: any_accepts && !matches!(total, Aggregation::Whole(_)),
                stops,
                last_only: false,
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 5000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn skipping_what_no_longer_counts_never_changes_the_points(
            policies in prop::array::uniform4(policies()),
            waits in any::<bool>(),
            verdicts in prop::array::uniform9(prop::sample::select(
                &[Verdict::Accepted, Verdict::Accepted, Verdict::Accepted, Verdict::WrongAnswer, Verdict::TimeLimit],
            )),
        ) {
            let mut groups: Vec<_> = (0..3).map(|at| Rubric::new("", policies[at], leaves(3 * at..3 * at + 3, 5.0))).collect();
            if waits {
                let first = groups[0].clone();
                groups[2].wait_for(&first);
            }
            let root = Rubric::new("", policies[3], groups.into_iter().map(RubricPart::Group).collect());
            let (mut timeouts, mut seen) = (Vec::new(), Vec::new());
            for (test, verdict) in verdicts.into_iter().enumerate() {
                let runs = timeouts.is_empty() || root.still_counts(test, &timeouts);
                timeouts.extend((runs && verdict == Verdict::TimeLimit).then_some(test));
                seen.push(runs.then_some(verdict));
            }
            prop_assert_eq!(mark(&root, &seen).points, mark(&root, &verdicts.map(Some)).points);
        }
    }
}
