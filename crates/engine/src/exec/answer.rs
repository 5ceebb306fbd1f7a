//! Where right answers come from: the reference, checked against any answer that the case has.

use std::time::{Duration, Instant};

use judge_problem::{ProblemError, Verdict};
use judge_runner::{Blob, Ending, Run, RunRequest};

use super::{Case, Decision, Start, Worker};
use crate::role::{describe_ending, describe_input};
use crate::{Error, Result};

/// What came of asking for the answer to a case.
pub struct Answer {
    /// The reference's run, unless there is no reference or the case skips it.
    pub(crate) run: Option<Run>,
    /// What outputs are checked against: the case's own answer, or else the reference's output.
    pub expected: Option<Blob>,
    /// Set if the reference crashed, or its output does not pass against the case's own answer.
    pub fault: Option<Decision>,
}

/// Whether this run of the reference met an input too large for it. A brute force that runs out of
/// time or room has no bug.
pub(crate) fn is_too_large(run: &Run) -> bool {
    matches!(
        run.ending,
        Ending::OutOfTime | Ending::OutOfMemory | Ending::OutOfOutput
    )
}

impl Answer {
    /// `decided` is the decision on the reference's run, and what it gave as its output.
    fn new(case: &Case, run: Option<Run>, decided: Option<(Decision, Blob)>) -> Self {
        let (fault, output) = match decided.filter(|_| !run.as_ref().is_some_and(is_too_large)) {
            Some((decision, output)) if decision.verdict == Verdict::Accepted => {
                (None, Some(output))
            }
            other => (other.map(|(decision, _)| decision), None),
        };
        Self {
            run,
            expected: case.answer.clone().or(output),
            fault,
        }
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.run.as_ref().is_some_and(is_too_large)
    }
}

impl Worker {
    /// Runs the reference. What to make of a failure is left to the caller.
    pub fn answer(&mut self, case: &Case, start: Start) -> Result<Answer> {
        let Some(mut reference) = self.reference.take_if(|_| !case.skips_reference) else {
            let mut answer = Answer::new(case, None, None);
            if self.interactor.is_some() && !case.skips_reference {
                // An interactor can rule with no answer.
                answer.expected.get_or_insert_default();
            }
            return Ok(answer);
        };
        let answer = if self.is_plain || reference.built.is_builtin() {
            self.job(&reference.built, case)
                .and_then(|job| reference.run(&job, start))
                .and_then(|run| self.answer_from(case, Some(run), start))
        } else {
            self.judge(&mut reference, case, start)
                .map(|it| Answer::new(case, Some(it.run), Some((it.decision, it.output))))
        };
        self.reference = Some(reference);
        answer
    }

    /// The answer that a run of the reference gives, for a plain problem.
    pub(crate) fn answer_from(
        &mut self,
        case: &Case,
        run: Option<Run>,
        start: Start,
    ) -> Result<Answer> {
        let known = case.answer.as_ref().filter(|_| self.interactor.is_none());
        let mut decided = None;
        if let Some(run) = &run {
            let decision = self.decide(run, Duration::MAX, case, known, start)?;
            decided = Some((decision, run.stdout.clone()));
        }
        Ok(Answer::new(case, run, decided))
    }

    /// Runs the reference warm on a prefix of `jobs`, for [`Worker::answer_from`].
    pub(crate) fn run_reference_batch(
        &mut self,
        jobs: &[RunRequest],
        deadline: Instant,
    ) -> Result<Vec<Run>> {
        let reference = self.reference.as_mut().ok_or(ProblemError::NoReference)?;
        reference.run_batch(jobs, deadline)
    }

    /// The answer, for a job that cannot do without it. `subject` names the input in an error.
    pub(crate) fn require_answer(&mut self, case: &Case, subject: &str) -> Result<Blob> {
        let answer = self.answer(case, Start::Cold)?;
        self.require(answer, subject)
    }

    /// What the reference gave, or the error that says why it gave nothing.
    pub fn require(&self, answer: Answer, subject: &str) -> Result<Blob> {
        match (answer.expected, &answer.run, &answer.fault) {
            (Some(expected), Some(run), None) if !is_too_large(run) => Ok(expected),
            (_, run, fault) => Err(self.reference_failed(subject, run.as_ref(), fault.as_ref())),
        }
    }

    /// As [`Worker::answer`], except that a reference that fails, and cold as well, is an error.
    pub(crate) fn sound_answer(&mut self, case: &Case, start: Start) -> Result<Answer> {
        let answer = self.answer(case, start)?;
        match (&answer.fault, start) {
            (None, _) => Ok(answer),
            (Some(fault), Start::Warm) => {
                tracing::debug!(
                    fault.reason,
                    "the reference failed warm, so it runs again cold"
                );
                self.sound_answer(case, Start::Cold)
            }
            (fault, Start::Cold) => {
                let subject = describe_input(&case.input);
                Err(self.reference_failed(&subject, answer.run.as_ref(), fault.as_ref()))
            }
        }
    }

    pub(crate) fn reference_failed(
        &self,
        subject: &str,
        run: Option<&Run>,
        fault: Option<&Decision>,
    ) -> Error {
        let (Some(reference), Some(run)) = (&self.reference, run) else {
            return ProblemError::NoReference.into();
        };
        let reason = match fault {
            Some(Decision {
                verdict: verdict @ (Verdict::WrongAnswer | Verdict::JudgeError),
                reason,
                ..
            }) => format!("{verdict}: {reason}"),
            _ => describe_ending(run),
        };
        reference.built.failed(subject, reason)
    }

    /// The CPU time after which the reference is stopped.
    pub(crate) fn reference_timeout(&self) -> Duration {
        let reference = self.reference.as_ref();
        reference.map_or(Duration::ZERO, |reference| reference.limits.cpu)
    }

    /// Stops the reference's later runs after this much CPU time, or at its own limit if that is less.
    pub fn set_reference_timeout(&mut self, cpu: Duration) {
        if let Some(reference) = &mut self.reference {
            reference.set_timeout(cpu.min(reference.built.limits.cpu));
        }
    }
}
