//! Is this output right? By comparison, by a checker of `core`, or by a checker program.

use std::time::Duration;

use judge_core::Judgement;
use judge_problem::check::{Check, CostRuling, Place, Ruling, Unit};
use judge_problem::{Verdict, text};
use judge_runner::{Blob, Mode, Run};

use super::{Case, Decision, Given, Start, Worker, protocol};
use crate::role::{ProgramError, Role};
use crate::{Error, Result};

const UNFIT_ANSWER: &str = "the checker also rejects the output that stands as the answer, \
    so a solution's output cannot serve as its answer file";

impl Worker {
    /// Decides a run. The way that it ended comes first, so a right output never excuses a crash.
    /// With no `answer`, nothing else is decided.
    pub(crate) fn decide(
        &mut self,
        run: &Run,
        time_limit: Duration,
        case: &Case,
        answer: Option<&Blob>,
        start: Start,
    ) -> Result<Decision> {
        let mut decision = self.decide_output(run, time_limit, case, answer, start)?;
        let settings = case.settings_in(&self.problem);
        if decision.verdict == Verdict::Accepted {
            decision = self.decide_side_outputs(run, settings)?.unwrap_or(decision);
        }
        if decision.verdict != Verdict::Accepted {
            decision.given = Given::of(settings);
        }
        Ok(decision)
    }

    fn decide_output(
        &mut self,
        run: &Run,
        time_limit: Duration,
        case: &Case,
        answer: Option<&Blob>,
        start: Start,
    ) -> Result<Decision> {
        let called = run.called.as_deref();
        let ending = self.decide_exit(run, time_limit, case.settings_in(&self.problem));
        if let (None, Some(answer)) = (&ending, answer)
            && let Some(ruling) = self.check_result(case, &run.stdout, answer, called)
        {
            return Ok(Decision::from(ruling).about(called, true));
        }
        let decision = match (ending, answer) {
            (Some(decision), _) => decision,
            (None, Some(answer)) => {
                let mut decision = Decision::from(self.check(case, &run.stdout, answer, start)?);
                if decision.verdict == Verdict::Accepted
                    && let Some(CostRuling::Better(words)) =
                        self.problem.rule_on_cost(answer, &run.stdout)
                {
                    decision.reason = words;
                }
                decision
            }
            (None, None) if self.checks_alone => self.check_alone(case, &run.stdout, start)?.into(),
            (None, None) => Ruling::Right.into(),
        };
        Ok(decision.about(called, false))
    }

    /// The output stands in for the answer, so a checker that compares the two cannot reject a right
    /// one. It may fail on a malformed answer, and is then asked again with an empty one.
    fn check_alone(&mut self, case: &Case, output: &Blob, start: Start) -> Result<Ruling> {
        let ruling = self.check_against(case, output, output, start)?;
        if matches!(ruling, Ruling::Broken(_))
            && let wrong @ Ruling::Wrong { .. } =
                self.check_against(case, output, &Blob::default(), start)?
        {
            return Ok(wrong);
        }
        Ok(ruling)
    }

    /// Rules on `output`. The answer may be as it was saved, or as the reference printed it.
    pub fn check(
        &mut self,
        case: &Case,
        output: &Blob,
        answer: &Blob,
        start: Start,
    ) -> Result<Ruling> {
        match self.problem.rule_on_cost(answer, output) {
            None => self.check_against(case, output, answer, start),
            Some(CostRuling::Worse(ruling)) => Ok(ruling),
            // A checker that was shown the answer would take a better cost for a fault of the jury.
            Some(_) if self.problem.check.allows_many() => self.check_alone(case, output, start),
            Some(_) => Ok(Ruling::Right),
        }
    }

    fn check_against(
        &mut self,
        case: &Case,
        output: &Blob,
        answer: &Blob,
        start: Start,
    ) -> Result<Ruling> {
        if let Some(ruling) = self.check_result(case, output, answer, None) {
            return Ok(ruling);
        }
        let (settings, input) = (case.settings_in(&self.problem), &case.input);
        let comparison = self.problem.comparison(settings);
        if let Some(comparison) = comparison {
            // An answer always matches itself, also where its missing final newline would count.
            // ICPC's comparison takes the answer's spacing as it is.
            if comparison.unit == Unit::Exact
                && (comparison.icpc.is_some() || settings.verbatim || output[..] == answer[..])
            {
                return Ok(comparison.rule(answer, output));
            }
        }
        let answer = match text::normalised(answer) {
            Ok(answer) => answer,
            Err(error) => return Ok(Ruling::Broken(format!("cannot hold the answer: {error}"))),
        };
        if let Some(own) = comparison {
            return Ok(own.rule(&answer, output));
        }
        Ok(match (&self.problem.check, &mut self.checker) {
            (Check::Compare(usual), _) => usual.rule(&answer, output),
            (Check::Builtin(checker), _) => match checker.check(input, output, &answer) {
                Ok(Judgement::Accepted) => Ruling::Right,
                Ok(Judgement::Rejected(rejection)) => Ruling::Wrong {
                    reason: format!("line {}: {rejection}", rejection.line()),
                    place: Some(Place {
                        expected: line_start(&answer, rejection.line()),
                        actual: line_start(output, rejection.line()),
                    }),
                },
                Err(error) => Ruling::Broken(format!("the checker failed: {error}")),
            },
            (Check::Program(_, calling), Some(checker)) => {
                let mut ask = |output: &Blob| -> Result<Ruling> {
                    let job = protocol::job(calling, settings, input, Some(output), &answer);
                    let run = checker.run(&job, start)?;
                    Ok(protocol::ruling(calling, Role::Checker, settings, &run))
                };
                match ask(output)? {
                    Ruling::Wrong { .. }
                        if protocol::may_misread(calling, settings, &answer)
                            && !ask(&answer)?.is_right() =>
                    {
                        Ruling::Broken(UNFIT_ANSWER.into())
                    }
                    ruling => ruling,
                }
            }
            (Check::Program(..), None) => Ruling::Broken("the checker was not built".into()),
        })
    }

    /// The error for a job that cannot go on after the checker has failed on `subject`.
    pub fn checker_failed(&self, subject: String, reason: String) -> Error {
        Error::from(ProgramError::Run {
            role: Role::Checker,
            name: format!("of {}", self.problem.name),
            subject,
            reason,
        })
    }

    /// How the checker's last run was started.
    pub(crate) fn checker_mode(&self) -> Mode {
        let checker = self.checker.as_ref();
        checker.map_or(Mode::Cold, |checker| checker.last_mode)
    }

    /// Whether anything but a program's own earlier output can show that its output is wrong.
    pub(crate) fn can_check_outputs(&self) -> bool {
        self.reference.is_some() || !self.has_one_right_output()
    }

    /// Whether two right outputs for one input must match each other.
    pub(crate) fn has_one_right_output(&self) -> bool {
        !self.problem.check.allows_many()
            && self.interactor.is_none()
            && self.problem.objective.is_none()
    }
}

/// The offset at which a line, counted from 1, starts; the end of the text if there is no such line.
fn line_start(text: &[u8], line: usize) -> usize {
    match line.checked_sub(2) {
        None => 0,
        Some(ends) => memchr::memchr_iter(b'\n', text)
            .nth(ends)
            .map_or(text.len(), |end| end + 1),
    }
}
