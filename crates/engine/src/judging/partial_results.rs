//! One submission's results as they come in, in any order, and what they add up to.

use std::time::Duration;

use judge_problem::{Test, TestSet, Verdict};

use super::outcome::for_scoring;
use super::timeouts::Doubt;
use super::{Judged, Outcome, TestResult};
use crate::Error;
use crate::exec::{Built, Failure};

/// How many bytes of each text stay with every wrong answer, of which a class may have 100,000.
const WRONG_OUTPUT: usize = 160;

/// A submission's results so far.
#[derive(Default)]
pub(super) struct PartialResults {
    results: Vec<Option<TestResult>>,
    /// The tests whose result is a timeout.
    timeouts: Vec<usize>,
    doubts: Vec<(usize, Doubt)>,
    /// Which tests students may see.
    visible: Vec<bool>,
    /// The evidence of every failure that may yet give the verdict, or be the first that students see.
    evidence: Vec<(usize, Failure)>,
    error: Option<Error>,
    /// The most wall time that a run has taken.
    pub(super) longest: Duration,
}

impl PartialResults {
    pub(super) fn new(set: &TestSet) -> Self {
        Self {
            results: vec![None; set.tests.len()],
            visible: set.tests.iter().map(Test::is_visible).collect(),
            ..Self::default()
        }
    }

    /// Whether `test` has yet to run, and still matters.
    pub(super) fn awaits(&self, set: &TestSet, test: usize) -> bool {
        self.error.is_none() && self.results[test].is_none() && !set.is_moot(&self.timeouts, test)
    }

    pub(super) fn record(
        &mut self,
        test: usize,
        mut result: TestResult,
        doubt: Option<Doubt>,
        evidence: Option<Failure>,
    ) {
        let wrong = evidence
            .as_ref()
            .filter(|it| it.verdict == Verdict::WrongAnswer);
        result.wrong_output = wrong.and_then(|it| {
            let texts = [&it.input, it.expected.as_ref()?, &it.actual];
            Some(Box::new(texts.map(|text| text.within(WRONG_OUTPUT))))
        });
        self.longest = self.longest.max(result.usage.wall);
        self.timeouts.retain(|&other| other != test);
        self.doubts.retain(|&(other, _)| other != test);
        self.evidence.retain(|(other, _)| *other != test);
        if result.verdict == Verdict::TimeLimit {
            self.timeouts.push(test);
        }
        self.doubts.extend(doubt.map(|doubt| (test, doubt)));
        // An earlier failure hides this one for good, unless it is a timeout that may yet pass or
        // this one is the judge's own, which outranks it.
        let hides = |(other, earlier): &(usize, Failure)| {
            *other < test
                && (self.visible[*other] || !self.visible[test])
                && match result.verdict {
                    Verdict::JudgeError => earlier.verdict == Verdict::JudgeError,
                    _ => !self.doubts.iter().any(|(doubted, _)| doubted == other),
                }
        };
        if let Some(failure) = evidence.filter(|_| !self.evidence.iter().any(hides)) {
            self.evidence.push((test, failure));
        }
        self.results[test] = Some(result);
    }

    /// The judge failed, so this submission gets no verdict of its own.
    pub(super) fn give_up(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// The first doubtful timeout that matters.
    pub(super) fn next_doubt(&self, set: &TestSet) -> Option<(usize, Doubt)> {
        let matters = |test| self.error.is_none() && !set.is_moot(&self.timeouts, test);
        let doubts = self.doubts.iter().filter(|(test, _)| matters(*test));
        doubts.min_by_key(|(test, _)| *test).copied()
    }

    /// If the runaway on `test` timed out alone too, the others are not the machine's doing.
    pub(super) fn confirm_runaways_after(&mut self, test: usize) {
        if self.timeouts.contains(&test) {
            self.doubts.retain(|&(_, doubt)| doubt != Doubt::Runaway);
        }
    }

    pub(super) fn conclude(mut self, set: &TestSet, built: &Built) -> Outcome {
        if let Some(error) = self.error {
            return Outcome::Undecided(error);
        }
        let unrun = (0..set.tests.len())
            .filter(|&test| self.awaits(set, test))
            .count();
        // A moot test that another worker had already started is dropped, as if it never ran. The
        // judge's own failure stays, since it may have hidden the evidence of a later one.
        let mut timeouts = Vec::new();
        for (test, result) in self.results.iter_mut().enumerate() {
            let is_undecided = matches!(result, Some(it) if it.verdict == Verdict::JudgeError);
            if set.is_moot(&timeouts, test) && !is_undecided {
                *result = None;
            } else if self.timeouts.contains(&test) {
                timeouts.push(test);
            }
        }
        let tests = self.results;
        let evidence = self
            .evidence
            .into_iter()
            .filter(|(test, _)| tests[*test].is_some());
        let examples = evidence.clone().filter(|(test, _)| self.visible[*test]);
        let failed_example = examples.min_by_key(|(test, _)| *test);
        let failure =
            evidence.min_by_key(|(test, failure)| (failure.verdict != Verdict::JudgeError, *test));
        let with_own_hint = |(test, mut failure): (usize, Failure)| {
            // The teacher's words come first, since a hint may end in advice that students do not get.
            let own = set.tests[test]
                .hint
                .clone()
                .filter(|_| failure.verdict != Verdict::JudgeError);
            failure.hint = own
                .into_iter()
                .chain(failure.hint)
                .reduce(|own, ours| format!("{own}\n{ours}"));
            (test, failure)
        };
        let [failure, failed_example] = [failure, failed_example].map(|it| it.map(with_own_hint));
        let verdict = match &failure {
            Some((_, failure)) => failure.verdict,
            None if unrun > 0 => Verdict::TimeLimit,
            None => Verdict::Accepted,
        };
        let (points, groups) = set.score(&for_scoring(&tests));
        let scored = verdict != Verdict::JudgeError && !groups.is_empty();
        Outcome::Judged(Box::new(Judged {
            language: built.language().to_owned(),
            program: built.key().to_owned(),
            limits: built.limits,
            verdict,
            score: scored.then_some(points),
            groups,
            tests,
            failure,
            failed_example,
            unrun,
        }))
    }
}
