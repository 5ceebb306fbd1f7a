//! Turns what the intake and the scheduler found into a row of the report.

use std::time::Duration;

use judge_engine::Error;
use judge_engine::judging::{Judged, Outcome};
use judge_problem::{Scoring, Verdict};
use judge_runner::RunnerError;

use super::assignment::AssignedProblem;
use super::intake::NotGradable;
use super::report::{GroupMark, SubmissionResult, SubmissionState, TestMark};
use crate::report::{Evidence, WrongOutput};

impl SubmissionResult {
    /// The row of a student who sent nothing.
    pub(super) fn missing(student: &str, part: &AssignedProblem) -> Self {
        Self {
            student: student.to_owned(),
            problem: part.problem.name.clone(),
            max_score: part.set.max_score(),
            reason: Some("nothing was handed in".into()),
            ..Self::default()
        }
    }

    pub(super) fn refuse(&mut self, refusal: NotGradable) {
        tracing::debug!(
            student = self.student,
            problem = self.problem,
            reason = refusal.reason,
            "no program"
        );
        (self.state, self.reason, self.files) =
            (refusal.state, Some(refusal.reason), refusal.files);
    }

    /// The judge failed, so the mark stays blank.
    pub(super) fn mark_undecided(&mut self, reason: String) {
        (self.state, self.verdict, self.reason) = (
            SubmissionState::Undecided,
            Some(Verdict::JudgeError),
            Some(reason),
        );
    }

    pub(super) fn record(&mut self, part: &AssignedProblem, outcome: &Outcome) {
        (self.failure, self.failed_example) = (None, None);
        self.language = outcome.language().map(str::to_owned);
        (self.state, self.verdict, self.reason) =
            (SubmissionState::Graded, outcome.verdict(), None);
        match outcome {
            Outcome::Judged(judged) => self.record_tests(part, judged),
            Outcome::Unbuilt(error) => {
                let hint = error
                    .hint
                    .as_ref()
                    .map(|hint| format!("\nhint: {hint}"))
                    .unwrap_or_default();
                (self.score, self.compiler) = (
                    Some(0.0),
                    Some(format!("{}{hint}", error.message.trim_end())),
                );
            }
            Outcome::Undecided(Error::Runner(RunnerError::Source(error))) => {
                self.refuse(NotGradable::new(
                    SubmissionState::Unreadable,
                    error.to_string(),
                ));
            }
            Outcome::Undecided(error) => self.mark_undecided(error.to_string()),
        }
    }

    fn record_tests(&mut self, part: &AssignedProblem, judged: &Judged) {
        let millis = |time: Duration| (time.as_secs_f64() * 1e3).round() as u64;
        let tests = part
            .set
            .tests
            .iter()
            .zip(&judged.tests)
            .map(|(test, result)| TestMark {
                name: test.name.clone(),
                hint: test.hint.clone().filter(|_| {
                    result.as_ref().is_some_and(|it| {
                        !matches!(it.verdict, Verdict::Accepted | Verdict::JudgeError)
                    })
                }),
                verdict: result.as_ref().map(|result| result.verdict),
                cpu_ms: result.as_ref().map(|result| millis(result.usage.cpu)),
                wall_ms: result.as_ref().map(|result| millis(result.usage.wall)),
                memory_kib: result
                    .as_ref()
                    .map(|result| result.usage.memory.get() / 1024),
                reason: result
                    .as_ref()
                    .map(|result| result.reason.clone())
                    .filter(|reason| !reason.is_empty()),
            });
        (self.tests, self.unrun) = (tests.collect(), judged.unrun);
        self.wrong_outputs = WrongOutput::all(part, judged);
        if let Some((test, failure)) = &judged.failure {
            let name = &part.set.tests[*test].name;
            self.failure = Some(Evidence::new(failure, Some(name)));
            if failure.verdict == Verdict::JudgeError {
                return self.mark_undecided(format!("on {name}, {}", failure.reason));
            }
        }
        let example = judged.failed_example.as_ref();
        self.failed_example = example
            .map(|(test, failure)| Evidence::new(failure, Some(&part.set.tests[*test].name)));
        let has_run = |test: &&usize| judged.tests[**test].is_some();
        let name_if_failed = |&index: &usize| {
            let group = &part.set.groups[index];
            (judged.groups[index].passed < group.tests.len()).then(|| group.name.clone())
        };
        let groups = part.set.groups.iter().zip(&judged.groups);
        self.groups = groups
            .map(|(group, earned)| GroupMark {
                name: group.name.clone(),
                score: earned.points,
                max_score: group.points,
                passed: earned.passed,
                ran: Some(group.tests.iter().filter(has_run).count()),
                needs_all: group.scoring == Scoring::All,
                waits_for: group.depends.iter().filter_map(name_if_failed).collect(),
            })
            .collect();
        self.score = judged.score;
    }
}
