//! What one worker hands to the inspection.

use std::collections::HashSet;
use std::time::Duration;

use crate::exec::{Case, Worker};
use crate::search::CaseResult;

/// A variant would take seconds on a case that took the solution this long.
const SLOW: Duration = Duration::from_millis(250);
/// Among more answers than this, a new one is nothing special.
const FEW_ANSWERS: usize = 64;

/// The cases that a worker's solution has passed since they were last handed over.
#[derive(Default)]
pub(in crate::jobs::stress) struct PassedCases {
    /// Each with its answer, and whether it is notable.
    pub(super) cases: Vec<(Case, bool)>,
    pub(super) has_slow_case: bool,
    longest: usize,
    answers: HashSet<Vec<u8>>,
}

impl PassedCases {
    /// Keeps a passed case, with its answer, that has turned out to be notable.
    pub(in crate::jobs::stress) fn add_notable(&mut self, case: Case) {
        self.cases.push((case, true));
    }

    /// Keeps a case unless it failed. It is notable if the caller says so, if it is much the longest
    /// so far, or if it is the first with its answer.
    pub(in crate::jobs::stress) fn add(
        &mut self,
        worker: &Worker,
        (case, result): (&Case, &CaseResult),
        mut is_notable: bool,
    ) {
        let Some(run) = result.solution.as_ref().filter(|_| result.fault.is_none()) else {
            return;
        };
        if run.usage.cpu > SLOW {
            self.has_slow_case = true;
            return;
        }
        if case.input.len() > self.longest + self.longest / 2 {
            (self.longest, is_notable) = (case.input.len(), true);
        }
        let start = &run.stdout[..run.stdout.len().min(32)];
        if self.answers.len() < FEW_ANSWERS && !self.answers.contains(start) {
            is_notable |= self.answers.insert(start.to_vec());
        }
        // With no reference, a variant must at least print what the solution does.
        let own = || worker.has_one_right_output().then(|| run.stdout.clone());
        let answer = result.answer.clone().or_else(own);
        self.cases.push((case.with_answer(answer), is_notable));
    }
}
