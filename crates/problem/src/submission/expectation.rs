//! What a problem says that one of its submissions must get.

use std::fmt;

use super::Glob;
use crate::score::{Results, TestSet, round_points};
use crate::verdict::Verdict::{self, *};

/// Every way of failing a test.
pub(crate) const FAILURES: &[Verdict] = &[
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    MemoryLimit,
    OutputLimit,
];

/// The results that a submission must get. The default expects nothing.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// Its verdict is one of these.
    verdicts: Option<Vec<Verdict>>,
    /// It earns something, but not everything.
    partial: bool,
    rules: Vec<Requirement>,
}

/// A demand on the verdicts of single tests, or on a score.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement {
    /// The tests and groups that it speaks of; all of them if `None`.
    pub(crate) scope: Option<Glob>,
    /// Every test has one of these verdicts.
    pub(crate) permitted: Option<Vec<Verdict>>,
    /// Some test has one of these.
    pub required: Option<Vec<Verdict>>,
    /// The least and the most points.
    pub score: Option<(f64, f64)>,
    /// It has no say in the time limit.
    pub(crate) untimed: bool,
}

impl Expectation {
    pub(crate) fn one_of(verdicts: impl Into<Vec<Verdict>>) -> Self {
        Self {
            verdicts: Some(verdicts.into()),
            ..Self::default()
        }
    }

    pub(crate) fn by_rules(rules: Vec<Requirement>) -> Self {
        Self {
            rules,
            ..Self::default()
        }
    }

    /// What the name of a folder of `submissions/` promises. `class` gives the verdicts that may
    /// stand for one.
    pub(crate) fn of_folder(name: &str, class: fn(Verdict) -> Vec<Verdict>) -> Self {
        match name {
            "accepted" => Self::one_of([Accepted]),
            "partially_accepted" => Self {
                partial: true,
                ..Self::default()
            },
            "wrong_answer" | "no_output" => Self::one_of(class(WrongAnswer)),
            "time_limit_exceeded" => Self::one_of(class(TimeLimit)),
            "run_time_error" => Self::one_of(class(RuntimeError)),
            "memory_limit_exceeded" => Self::one_of([MemoryLimit]),
            "output_limit_exceeded" | "output_limit" => Self::one_of([OutputLimit]),
            "compile_error" | "compiler_error" => Self::one_of([CompileError]),
            "brute_force" => Self::one_of([TimeLimit, RuntimeError, MemoryLimit]),
            "rejected" => Self::one_of(FAILURES),
            _ => Self::default(),
        }
    }

    /// Whether anything at all is expected.
    pub fn is_known(&self) -> bool {
        self.verdicts.is_some() || self.partial || !self.rules.is_empty()
    }

    /// Whether it must pass every test.
    pub fn is_correct(&self) -> bool {
        let mut everywhere = self.rules.iter().filter(|rule| rule.scope.is_none());
        self.verdicts.as_deref() == Some(&[Accepted])
            || everywhere.any(|rule| rule.permitted.as_deref() == Some(&[Accepted]))
    }

    /// Whether it must fail some test.
    pub fn is_wrong(&self) -> bool {
        self.demands()
            .any(|verdicts| !verdicts.contains(&Accepted) && !verdicts.contains(&CompileError))
    }

    /// Whether it must run out of time, and so bounds the time limit from above.
    pub fn is_too_slow(&self) -> bool {
        let timed = self
            .rules
            .iter()
            .filter(|rule| !rule.untimed)
            .filter_map(|rule| rule.required.as_ref());
        self.verdicts
            .iter()
            .chain(timed)
            .any(|verdicts| matches!(verdicts[..], [TimeLimit] | [TimeLimit, OutputLimit]))
    }

    /// Whether its time on this test bounds the time limit from below.
    pub fn must_be_in_time(&self, test: &str) -> bool {
        let forbids_timeouts = |rule: &Requirement| {
            rule.permitted
                .as_ref()
                .is_some_and(|verdicts| !verdicts.contains(&TimeLimit))
        };
        self.verdicts.as_deref() == Some(&[Accepted])
            || self
                .rules
                .iter()
                .any(|rule| !rule.untimed && rule.covers(test) && forbids_timeouts(rule))
    }

    fn demands(&self) -> impl Iterator<Item = &Vec<Verdict>> {
        self.verdicts
            .iter()
            .chain(self.rules.iter().filter_map(|rule| rule.required.as_ref()))
    }

    /// Holds a submission's verdict, the test that gave it and its results against this. The error
    /// says what was expected, and what came.
    pub fn check(
        &self,
        set: &TestSet,
        verdict: Verdict,
        failed: Option<usize>,
        results: Results<'_>,
    ) -> Result<(), String> {
        // A package's groups may blame a later test than the first that failed.
        let mark = set.mark(results, &mut |_, _| {});
        let by_groups = mark.verdict != Accepted && self.allows(mark.verdict);
        if verdict == JudgeError || (self.verdicts.is_some() && !self.allows(verdict) && !by_groups)
        {
            let place = failed.map(|test| format!(" on {}", set.tests[test].name));
            return Err(format!(
                "expected {self}, got {}{}",
                verdict,
                place.unwrap_or_default()
            ));
        }
        let (points, most) = (round_points(mark.points), set.max_score());
        if self.partial
            && !set.groups.is_empty()
            && ((set.is_bounded() && points >= most) || (points <= 0.0 && mark.verdict != Accepted))
        {
            return Err(format!("expected {self}, got {points} of {most}"));
        }
        self.rules
            .iter()
            .try_for_each(|rule| rule.check(set, results))
    }

    /// Whether it may get this verdict.
    pub fn allows(&self, verdict: Verdict) -> bool {
        self.verdicts
            .as_ref()
            .is_some_and(|verdicts| verdicts.contains(&verdict))
    }
}

impl Requirement {
    fn covers(&self, test: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.covers(test))
    }

    fn check(&self, set: &TestSet, results: Results<'_>) -> Result<(), String> {
        let verdicts = (0..).map(|test| results(test).map(|(verdict, _)| verdict));
        let tests = set.tests.iter().zip(verdicts);
        let tests: Vec<_> = tests.filter(|(test, _)| self.covers(&test.name)).collect();
        let within = self
            .scope
            .as_ref()
            .map_or(String::new(), |scope| format!(" in {}", scope.text));
        if let Some(permitted) = &self.permitted {
            for (test, verdict) in &tests {
                if let Some(verdict) = verdict.filter(|verdict| !permitted.contains(verdict)) {
                    return Err(format!(
                        "expected only {}{within}, got {verdict} on {}",
                        either(permitted),
                        test.name
                    ));
                }
            }
        }
        // A test that was skipped after a timeout might have had any verdict.
        if let Some(required) = &self.required
            && !tests
                .iter()
                .any(|(_, verdict)| verdict.is_none_or(|verdict| required.contains(&verdict)))
        {
            return Err(format!(
                "expected {} on some test{within}, got none",
                either(required)
            ));
        }
        let Some((least, most)) = self.score.filter(|_| !set.groups.is_empty()) else {
            return Ok(());
        };
        let mut scores = Vec::new();
        let total = set.mark(results, &mut |group, mark| {
            scores.extend(
                self.scope
                    .as_ref()
                    .filter(|scope| scope.names(&group.name))
                    .map(|_| mark.points),
            );
        });
        if scores.is_empty() {
            scores.push(if self.scope.is_none() {
                total.points
            } else {
                0.0
            });
        }
        match scores
            .into_iter()
            .map(round_points)
            .find(|points| !(least..=most).contains(points))
        {
            Some(points) if least == most => {
                Err(format!("expected {least} points{within}, got {points}"))
            }
            Some(points) => Err(format!(
                "expected {least} to {most} points{within}, got {points}"
            )),
            None => Ok(()),
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts
        .iter()
        .map(Verdict::to_string)
        .collect::<Vec<_>>()
        .join(" or ")
}

impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&match self.demands().next() {
            _ if self.is_correct() => Accepted.to_string(),
            Some(verdicts) if verdicts == FAILURES => "a failure".to_owned(),
            Some(verdicts) => either(verdicts),
            None if self.partial => "part of the points".to_owned(),
            None if self.is_known() => "what submissions.yaml says".to_owned(),
            None => "anything".to_owned(),
        })
    }
}
