//! One input, the runs on it, and whose fault it is if they disagree.

use std::time::Duration;

use judge_problem::check::Ruling;
use judge_problem::{TestSettings, Verdict};
use judge_runner::{Blob, Ending, Mode, Run};

use super::panel::Rig;
use crate::Result;
use crate::exec::{Decision, Executor, Failure, Reference, Ruled, Start, decide, decide_ending};
use crate::role::Role;

/// An input, with what is known of it beforehand.
#[derive(Clone, Default)]
pub(super) struct Question {
    pub(super) input: Blob,
    /// The answer that the problem keeps for it.
    pub(super) stored: Option<Blob>,
    /// Whether the reference is left out, because it would be too slow.
    pub(super) alone: bool,
}

impl From<Blob> for Question {
    fn from(input: Blob) -> Self {
        Self {
            input,
            ..Self::default()
        }
    }
}

/// Who failed, and how. Shrinking keeps it.
pub(super) type Kind = (Role, Verdict);

/// The runs on one input, decided.
pub(super) struct Trial {
    pub(super) solution: Run,
    pub(super) reference: Option<Run>,
    /// What the output was held against. With none, it was not checked.
    pub(super) answer: Option<Blob>,
    pub(super) fault: Option<(Role, Decision)>,
    checker: Mode,
}

impl Trial {
    pub(super) fn kind(&self) -> Option<Kind> {
        self.fault
            .as_ref()
            .map(|(role, decision)| (*role, decision.verdict))
    }

    /// How the program in this role was started.
    pub(super) fn mode(&self, role: Role) -> Mode {
        match (role, &self.reference) {
            (Role::Solution, _) => self.solution.mode,
            (Role::Reference, Some(run)) => run.mode,
            (Role::Checker, _) => self.checker,
            _ => Mode::Cold,
        }
    }

    pub(super) fn is_cold(&self) -> bool {
        [Role::Solution, Role::Reference, Role::Checker]
            .into_iter()
            .all(|role| self.mode(role) == Mode::Cold)
    }

    /// Whether it says nothing: no program failed, and the output was not checked.
    pub(super) fn is_open(&self) -> bool {
        self.fault.is_none() && self.answer.is_none()
    }

    /// Whether the input was too much for the reference.
    pub(super) fn outgrew_reference(&self) -> bool {
        self.reference.as_ref().is_some_and(is_outgrown)
    }

    /// The evidence, if a program failed.
    pub(super) fn failure(&self, input: &[u8]) -> Option<Failure> {
        let (role, decision) = self.fault.clone()?;
        let run = self.reference.as_ref().filter(|_| role == Role::Reference);
        let mut failure = Failure::new(
            decision,
            input,
            self.answer.as_deref(),
            run.unwrap_or(&self.solution),
        );
        if role != Role::Solution {
            failure.verdict = Verdict::JudgeError;
        }
        Some(failure)
    }
}

/// A brute force that runs out of time or room has met an input too large for it. It has no bug.
pub(crate) fn is_outgrown(run: &Run) -> bool {
    matches!(
        run.ending,
        Ending::OutOfTime | Ending::OutOfMemory | Ending::OutOfOutput
    )
}

/// How a run of the reference crashed, if it did.
pub(super) fn reference_crash(run: &Run) -> Option<Decision> {
    decide_ending(run, Duration::MAX).filter(|_| !is_outgrown(run))
}

impl Rig {
    pub(super) fn trial(&mut self, question: &Question, start: Start) -> Result<Trial> {
        let (Some(reference), true) = (&mut self.reference, self.plain) else {
            return self.refereed_trial(question);
        };
        let solution = self.solution.run_on(&question.input, start)?;
        let reference = match question.alone {
            true => None,
            false => Some(reference.run_on(&question.input, start)?),
        };
        self.assess(question, solution, reference, start)
    }

    /// A trial for a problem that is not plain. The reference goes first, since an interactor may
    /// need its answer.
    fn refereed_trial(&mut self, question: &Question) -> Result<Trial> {
        let Question {
            input,
            stored,
            alone,
        } = question;
        let settings = TestSettings::default();
        let (mut answer, mut reference, mut fault) = (stored.clone(), None, None);
        match &mut self.reference {
            None => answer = Some(answer.unwrap_or_default()),
            Some(_) if *alone => {}
            Some(Reference::Program(program)) => {
                let Ruled {
                    run,
                    decision,
                    output,
                } = self
                    .referee
                    .rule(program, &settings, input, stored.as_ref())?;
                if !is_outgrown(&run) {
                    fault = blame(Role::Reference, decision);
                    answer.get_or_insert(output);
                }
                reference = Some(run);
            }
            Some(solver) => drop(answer.get_or_insert(solver.answer(input, "a drawn input")?)),
        }
        let Ruled { run, decision, .. } =
            self.referee
                .rule(&mut self.solution, &settings, input, answer.as_ref())?;
        // With no answer, only the way that the solution ended says anything.
        let is_sure = answer.is_some()
            || !matches!(decision.verdict, Verdict::WrongAnswer | Verdict::JudgeError);
        let fault = fault.or(blame(Role::Solution, decision).filter(|_| is_sure));
        Ok(Trial {
            solution: run,
            reference,
            answer,
            fault,
            checker: Mode::Cold,
        })
    }

    /// The reference's failure outranks the solution's: it casts doubt on the input itself.
    pub(super) fn assess(
        &mut self,
        question: &Question,
        solution: Run,
        reference: Option<Run>,
        start: Start,
    ) -> Result<Trial> {
        let Question { input, stored, .. } = question;
        let fresh = reference
            .as_ref()
            .filter(|run| run.ending == Ending::Exited(0))
            .map(|run| &run.stdout);
        let answer = stored.as_ref().or(fresh).cloned();
        let mut fault = reference
            .as_ref()
            .and_then(reference_crash)
            .map(|crash| (Role::Reference, crash));
        if let (Some(stored), Some(run)) = (stored, reference.as_ref().filter(|_| fresh.is_some()))
        {
            let decision = decide(run, Duration::MAX, |output| {
                self.referee.checker.rule(input, output, stored, start)
            })?;
            fault = blame(Role::Reference, decision);
        }
        if fault.is_none() {
            let decision = decide(
                &solution,
                self.solution.built.limits.cpu,
                |output| match &answer {
                    Some(answer) => self.referee.checker.rule(input, output, answer, start),
                    None => Ok(Ruling::Right),
                },
            )?;
            fault = blame(Role::Solution, decision);
        }
        let checker = self.referee.checker.executor();
        Ok(Trial {
            solution,
            reference,
            answer,
            fault,
            checker: checker.map_or(Mode::Cold, Executor::last_mode),
        })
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
