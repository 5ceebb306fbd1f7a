//! Does each submission get the verdict that is expected of it?

use judge_problem::package::Package;
use judge_problem::{Fault, Submission, TestSet, Verdict};

use super::{Checked, Concern, Health, Topic, Verification, counted};
use judge_engine::Result;
use judge_engine::judging::{Judged, Outcome};
use judge_engine::role::first_lines;

/// A submission, with what became of it.
pub struct JudgedSubmission {
    /// The submission.
    pub submission: Submission,
    /// Its results.
    pub outcome: Outcome,
}

impl Verification<'_> {
    pub(super) fn submissions(
        &self,
        set: &TestSet,
        ran: &mut Vec<JudgedSubmission>,
    ) -> Result<Checked> {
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
                "if only its language is lacking, add that under [languages] in judge.toml",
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
        ran.extend(
            runnable
                .into_iter()
                .zip(outcomes)
                .map(|(submission, outcome)| JudgedSubmission {
                    submission,
                    outcome,
                }),
        );
        checked
            .concerns
            .extend(ran.iter().filter_map(|ran| self.concern_with(set, ran)));
        Ok(checked)
    }

    /// What is wrong with one submission's outcome, if anything.
    fn concern_with(&self, set: &TestSet, ran: &JudgedSubmission) -> Option<Concern> {
        let (name, outcome) = (&ran.submission.name, &ran.outcome);
        let expected = outcome.meets(&ran.submission.expectation, set);
        let failure = outcome
            .first_failure()
            .map(|(test, failure)| (&set.tests[test].name, failure));
        let (health, message, remedy) = match (outcome, failure, expected) {
            // A source that is refused may be just what is expected of it.
            (Outcome::Undecided(_), _, Ok(())) if outcome.verdict().is_none() => return None,
            (Outcome::Undecided(error), ..) => (
                match error.fault() {
                    Fault::Judge => Health::Undecided,
                    _ => Health::Failed,
                },
                format!("{name} could not be judged: {error}"),
                "mend the cause, or take the file out of submissions/",
            ),
            (_, Some((test, failure)), _) if failure.verdict == Verdict::JudgeError => (
                Health::Undecided,
                format!("{name} could not be judged on {test}: {}", failure.reason),
                match self.problem.interactor {
                    Some(_) => "mend the interactor",
                    None => "mend the checker",
                },
            ),
            (Outcome::Judged(judged), Some((test, _)), Ok(()))
                if ran.submission.expectation.is_wrong() && has_full_points(set, judged) =>
            {
                (
                    Health::Warning,
                    format!("{name} keeps full points: failing {test} costs it nothing"),
                    self.remedy_for_full_points(),
                )
            }
            (.., Ok(())) => return None,
            (Outcome::Unbuilt(error), _, Err(mismatch)) => (
                Health::Failed,
                format!(
                    "{name}: {mismatch}: {}",
                    first_lines(error.message.as_bytes())
                ),
                "mend the source",
            ),
            (_, Some((test, failure)), Err(mismatch)) => (
                Health::Failed,
                match mismatch.ends_with(&format!(" on {test}")) {
                    true => format!("{name}: {mismatch}: {}", failure.reason),
                    false => format!("{name}: {mismatch} ({test}: {})", failure.reason),
                },
                self.remedy_for(failure.verdict),
            ),
            (_, None, Err(mismatch)) => (
                Health::Failed,
                format!("{name}: {mismatch}"),
                "run `judge harden` to find a test that rejects it",
            ),
        };
        Some(Concern {
            health,
            message,
            remedy,
        })
    }

    fn remedy_for_full_points(&self) -> &'static str {
        if self.problem.groups.is_empty() {
            "copy a test that rejects it to where it earns points, in data/secret"
        } else {
            "give a group with points `include = [\"regression\"]` and run `judge harden`, or add an input that rejects it to such a group"
        }
    }

    fn remedy_for(&self, unexpected: Verdict) -> &'static str {
        let package = self.problem.package.as_deref();
        if unexpected == Verdict::TimeLimit && package.is_some_and(Package::derives_time_limit) {
            "derive the time limit again with `judge verify --retime`, or state one in the package"
        } else {
            "mend it, or move it to the folder of its verdict; `judge test FILE` shows the failure"
        }
    }
}

fn has_full_points(set: &TestSet, judged: &Judged) -> bool {
    let most = set.max_score();
    set.is_bounded() && most > 0.0 && judged.score.is_some_and(|score| score >= most)
}
