//! Does each submission get the verdict that is expected of it?

use super::{Audit, Checked, Health, Topic, counted};
use crate::judging::Outcome;
use crate::problem::{Submission, TestSet};
use crate::verdict::Verdict;
use crate::{Fault, Result};

/// A submission, with what became of it.
pub struct Held {
    /// The submission.
    pub submission: Submission,
    /// Its results.
    pub outcome: Outcome,
}

impl Audit<'_> {
    pub(super) fn submissions(&self, set: &TestSet, held: &mut Vec<Held>) -> Result<Checked> {
        let all = self.problem.submissions(self.engine.runner.languages())?;
        let (runnable, others): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|submission| submission.unrunnable.is_none());
        if set.tests.is_empty() {
            return Ok(Checked::skipped(Topic::Submissions, "there are no tests"));
        }
        let mut checked = Checked::new(
            Topic::Submissions,
            format!(
                "{} judged on {}",
                counted(runnable.len(), "submission"),
                counted(set.tests.len(), "test")
            ),
        );
        for Submission {
            name, unrunnable, ..
        } in others
        {
            checked.add(
                Health::Warning,
                format!("{name} was not run: {}", unrunnable.unwrap_or_default()),
                "add its language under [languages] in judge.toml",
            );
        }
        if !runnable
            .iter()
            .any(|submission| submission.expectation.is_correct())
        {
            checked.add(
                Health::Warning,
                "no submission is known to be right".into(),
                "put a solution in submissions/accepted",
            );
        }
        let sources: Vec<_> = runnable
            .iter()
            .map(|submission| submission.source.clone())
            .collect();
        let outcomes = self.engine.judge(self.problem, set, &sources)?;
        held.extend(
            runnable
                .into_iter()
                .zip(outcomes)
                .map(|(submission, outcome)| Held {
                    submission,
                    outcome,
                }),
        );
        for Held {
            submission,
            outcome,
        } in held.iter()
        {
            let name = &submission.name;
            let failure = outcome
                .first_failure()
                .map(|(test, failure)| (&set.tests[test].name, failure));
            match (outcome, failure) {
                // A source that is refused may be just what is expected of it.
                (Outcome::Undecided(_), _)
                    if outcome.verdict().is_none()
                        && submission.expectation.check(set, outcome).is_ok() => {}
                (Outcome::Undecided(error), _) => {
                    let health = if error.fault() == Fault::Judge {
                        Health::Undecided
                    } else {
                        Health::Failed
                    };
                    checked.add(
                        health,
                        format!("{name} could not be judged: {error}"),
                        "mend the cause, or take the file out of submissions/",
                    );
                }
                (_, Some((test, failure))) if failure.verdict == Verdict::JudgeError => {
                    checked.add(
                        Health::Undecided,
                        format!("{name} could not be judged on {test}: {}", failure.reason),
                        "mend the checker",
                    );
                }
                _ => {
                    let Err(mismatch) = submission.expectation.check(set, outcome) else {
                        continue;
                    };
                    let (detail, remedy) = match (outcome, failure) {
                        (Outcome::Unbuilt(error), _) => (
                            format!(
                                ": {}",
                                crate::program::first_lines(error.message.as_bytes())
                            ),
                            "mend the source",
                        ),
                        (_, Some((test, failure))) => (
                            format!(" ({test}: {})", failure.reason),
                            "mend it, or move it to the folder of its verdict; `judge test FILE` shows the failure",
                        ),
                        (_, None) => (
                            String::new(),
                            "run `judge harden` to find a test that rejects it",
                        ),
                    };
                    checked.add(
                        Health::Failed,
                        format!("{name}: {mismatch}{detail}"),
                        remedy,
                    );
                }
            }
        }
        Ok(checked)
    }
}
