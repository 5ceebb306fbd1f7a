//! The runs on one case, and whose fault it is if they disagree.

use std::time::Duration;

use judge_problem::Verdict;
use judge_runner::{Blob, Mode, Run};

use super::Subject;
use crate::Result;
use crate::exec::{Answer, Case, Decision, Failure, Start, Worker, is_too_large};
use crate::role::Role;

/// Who failed, and how. Shrinking keeps it.
pub(crate) type FailureKind = (Role, Verdict);

/// The runs of the reference and the solution on one case, decided.
pub(crate) struct CaseResult {
    /// Missing if the reference failed first, or the run showed nothing.
    pub(crate) solution: Option<Run>,
    pub(crate) reference: Option<Run>,
    /// What the output was checked against. With none, it was not checked.
    pub(crate) answer: Option<Blob>,
    pub(crate) fault: Option<(Role, Decision)>,
    checker: Mode,
}

impl CaseResult {
    /// Runs both cold, under the true limits.
    pub(crate) fn judge(subject: &mut dyn Subject, case: &Case) -> Result<Self> {
        Self::run(subject, case, None)
    }

    /// Runs both warm, and stops the solution after `timeout`.
    pub(super) fn screen(
        subject: &mut dyn Subject,
        case: &Case,
        timeout: Duration,
    ) -> Result<Self> {
        Self::run(subject, case, Some(timeout))
    }

    /// The reference goes first, since an interactor may need its answer.
    fn run(subject: &mut dyn Subject, case: &Case, screening: Option<Duration>) -> Result<Self> {
        let start = screening.map_or(Start::Cold, |_| Start::Warm);
        let answer = subject.worker().answer(case, start)?;
        let case = case.with_answer(answer.expected.clone());
        let attempt = match screening {
            _ if answer.fault.is_some() => None,
            Some(timeout) => subject.screen(&case, timeout)?,
            None => subject.judge(&case)?,
        };
        let (run, decision) = attempt.map(|it| (it.run, it.decision)).unzip();
        Ok(Self::new(subject.worker(), answer, run, decision))
    }

    /// Decides runs that have been made already, for a plain problem.
    pub(crate) fn of_runs(
        subject: &mut (impl Subject + ?Sized),
        case: &Case,
        (solution, reference): (Option<Run>, Option<Run>),
        start: Start,
    ) -> Result<Self> {
        let limit = subject.built().limits.cpu;
        let worker = subject.worker();
        let answer = worker.answer_from(case, reference, start)?;
        let decision = match (&solution, &answer.fault) {
            (Some(run), None) => {
                Some(worker.decide(run, limit, case, answer.expected.as_ref(), start)?)
            }
            _ => None,
        };
        Ok(Self::new(worker, answer, solution, decision))
    }

    /// The reference's failure outranks the solution's: it casts doubt on the input itself.
    fn new(
        worker: &Worker,
        answer: Answer,
        solution: Option<Run>,
        decision: Option<Decision>,
    ) -> Self {
        // With no answer, only the way that the solution ended says anything.
        let is_sure = |decision: &Decision| {
            answer.expected.is_some()
                || worker.checks_alone
                || !matches!(decision.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
        };
        let fault = match answer.fault {
            Some(fault) => blame(Role::Reference, fault),
            None => decision
                .filter(is_sure)
                .and_then(|it| blame(Role::Solution, it)),
        };
        Self {
            solution,
            reference: answer.run,
            answer: answer.expected,
            fault,
            checker: worker.checker_mode(),
        }
    }

    pub(crate) fn kind(&self) -> Option<FailureKind> {
        let (role, decision) = self.fault.as_ref()?;
        Some((*role, decision.verdict))
    }

    /// Whether the solution ran out of time.
    pub(crate) fn is_timeout(&self) -> bool {
        self.kind() == Some((Role::Solution, Verdict::TimeLimit))
    }

    pub(super) fn run_of(&self, role: Role) -> Option<&Run> {
        match role {
            Role::Solution => self.solution.as_ref(),
            Role::Reference => self.reference.as_ref(),
            _ => None,
        }
    }

    /// How the program in this role was started.
    pub(super) fn mode(&self, role: Role) -> Mode {
        match role {
            Role::Checker => self.checker,
            _ => self.run_of(role).map_or(Mode::Cold, |run| run.mode),
        }
    }

    pub(crate) fn is_cold(&self) -> bool {
        [Role::Solution, Role::Reference, Role::Checker]
            .into_iter()
            .all(|role| self.mode(role) == Mode::Cold)
    }

    /// Whether it says nothing: no program failed, and the output was not checked.
    pub(crate) fn is_unchecked(&self) -> bool {
        self.fault.is_none() && self.answer.is_none()
    }

    /// Whether the input was too large for the reference.
    pub(crate) fn is_too_large(&self) -> bool {
        self.reference.as_ref().is_some_and(is_too_large)
    }

    /// The evidence, if a program failed.
    pub(crate) fn failure(&self, input: &[u8]) -> Option<Failure> {
        let (role, decision) = self.fault.clone()?;
        let run = self
            .run_of(role)
            .or(self.solution.as_ref())
            .or(self.reference.as_ref())?;
        let mut failure = Failure::new(decision, input, self.answer.as_deref(), run);
        if role != Role::Solution {
            failure.verdict = Verdict::JudgeError;
        }
        Some(failure)
    }
}

fn blame(role: Role, decision: Decision) -> Option<(Role, Decision)> {
    match decision.verdict {
        Verdict::Accepted => None,
        Verdict::JudgeError if decision.transcript.is_some() => Some((Role::Interactor, decision)),
        Verdict::JudgeError => Some((Role::Checker, decision)),
        _ => Some((role, decision)),
    }
}
