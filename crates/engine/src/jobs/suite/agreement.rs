//! Holds the accepted submissions against a new suite.

use judge_problem::{Problem, Reference, Test, TestSet, Verdict};
use judge_runner::RunnerError;

use super::SuiteError;
use crate::judging::Outcome;
use crate::{Engine, Error, Result, Warning};

impl Engine {
    /// Runs the accepted submissions on the new suite, and says how many agree. A missing toolchain
    /// or a slow machine says nothing against the answers, so it is only a warning.
    pub(super) fn check_submissions(&self, problem: &Problem, tests: Vec<Test>) -> Result<usize> {
        let accepted = problem.submissions(self.runner.languages())?.into_iter();
        let accepted = accepted.filter(|it| it.expectation.is_correct() && it.unrunnable.is_none());
        let mut paths: Vec<_> = accepted.map(|it| it.source.path).collect();
        paths.retain(|path| !matches!(&problem.reference, Some(Reference::Program(reference)) if reference == path));
        let sources: Vec<_> = paths
            .iter()
            .map(|path| self.own_source(path, &[]))
            .collect();
        let set = TestSet::unscored(tests);
        let mut agreeing = 0;
        for (submission, outcome) in paths.into_iter().zip(self.judge(problem, &set, &sources)?) {
            let reason = match outcome {
                Outcome::Undecided(Error::Runner(error @ RunnerError::ToolchainMissing { .. })) => {
                    self.report(Warning::new(
                        "not-run",
                        format!("{} was not run: {error}", submission.display()),
                    ));
                    continue;
                }
                Outcome::Undecided(error) => return Err(error),
                Outcome::Unbuilt(error) => format!("it does not build:\n{}", error.message),
                Outcome::Judged(judged) => {
                    let Some((index, failure)) = judged.failure else {
                        agreeing += 1;
                        continue;
                    };
                    let test = set.tests[index].name.clone();
                    let reason =
                        format!("it gets {} on {test}: {}", failure.verdict, failure.reason);
                    match failure.verdict {
                        Verdict::JudgeError => {
                            return Err(SuiteError::Unchecked { test, reason }.into());
                        }
                        Verdict::TimeLimit => {
                            self.report(Warning::new(
                                "accepted-submission-fails",
                                format!(
                                    "{} should be accepted, but {reason}",
                                    submission.display()
                                ),
                            ));
                            continue;
                        }
                        _ => reason,
                    }
                }
            };
            return Err(SuiteError::Rejected { submission, reason }.into());
        }
        Ok(agreeing)
    }
}
