//! Students who fail in the same way.

use std::cmp::Reverse;
use std::collections::HashMap;

use judge_problem::Verdict;
use serde::Serialize;

use super::{ClassReport, SubmissionResult, SubmissionState};

/// Students whose programs fail alike on one problem.
#[derive(Clone, Debug, Serialize)]
pub struct FailureGroup<'a> {
    /// The problem.
    pub problem: &'a str,
    /// How they fail.
    pub verdict: Verdict,
    /// The input that their counterexamples all shrank to, if they have one.
    pub input: Option<&'a str>,
    /// The right output for that input.
    pub expected: Option<&'a str>,
    /// Otherwise, the first test that they all fail. Compile errors have neither, nor has a
    /// program whose tests a deadline left unrun.
    pub test: Option<&'a str>,
    /// The students.
    pub students: Vec<&'a str>,
}

impl<'a> FailureGroup<'a> {
    fn of(submission: &'a SubmissionResult) -> Option<Self> {
        let verdict = submission.verdict.filter(|&verdict| {
            submission.state == SubmissionState::Graded && verdict != Verdict::Accepted
        })?;
        let example = submission
            .counterexample
            .as_ref()
            .filter(|example| example.test.is_none() || !example.truncated);
        let test = submission
            .failure
            .as_ref()
            .and_then(|failure| failure.test.as_deref());
        Some(Self {
            problem: &submission.problem,
            verdict: example.map_or(verdict, |example| example.verdict),
            input: example.map(|example| example.input.as_str()),
            expected: example.map(|example| example.expected.as_str()),
            test: test.filter(|_| example.is_none()),
            students: Vec::new(),
        })
    }
}

impl ClassReport {
    /// Every failing submission in one group, with the largest group first.
    pub fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups: Vec<FailureGroup> = Vec::new();
        let mut places = HashMap::new();
        for submission in &self.submissions {
            let Some(group) = FailureGroup::of(submission) else {
                continue;
            };
            let place = *places
                .entry((group.problem, group.verdict, group.input, group.test))
                .or_insert(groups.len());
            if place == groups.len() {
                groups.push(group);
            }
            groups[place].students.push(&submission.student);
        }
        groups.sort_by_key(|group| Reverse(group.students.len()));
        groups
    }
}
