//! Decides the run of a function.

use judge_problem::Verdict;
use judge_problem::check::{Check, Ruling};
use judge_problem::text;
use judge_runner::{Blob, Called};

use super::{Case, Decision, Worker};

impl Worker {
    /// The ruling on a function's result, unless the problem has none or checks it in another way.
    pub(super) fn check_result(
        &self,
        case: &Case,
        output: &Blob,
        answer: &Blob,
        called: Option<&Called>,
    ) -> Option<Ruling> {
        let Check::Compare(usual) = &self.problem.check else {
            return None;
        };
        let comparison = case.settings().comparison.unwrap_or(*usual);
        let is_compared = comparison.compares_values() && self.problem.objective.is_none();
        (!self.problem.functions.is_empty() && is_compared).then(|| {
            match text::normalised(answer) {
                Ok(answer) => comparison.rule_values(&answer, output, called),
                Err(error) => Ruling::Broken(format!("cannot hold the answer: {error}")),
            }
        })
    }
}

impl Decision {
    /// Starts the reason of a failure with the call. `is_sentence` says that it continues one.
    pub(super) fn about(mut self, called: Option<&Called>, is_sentence: bool) -> Self {
        if let Some(called) = called.filter(|_| self.verdict != Verdict::Accepted) {
            let joint = if is_sentence && self.verdict == Verdict::WrongAnswer {
                ""
            } else {
                ":"
            };
            self.reason = format!("`{}`{joint} {}", called.text(), self.reason);
        }
        self
    }
}
