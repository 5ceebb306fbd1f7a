//! Makes a failing input smaller, by running the candidates that the format proposes.
//!
//! Candidates are *screened*: run warm, with a short timeout. The smallest that fails is confirmed
//! now and then, and at the end. A *false alarm* is one that fails when screened and passes cold.
//! When no edit helps any more, a small part of the time that is left goes to other shapes.
//!
//! What must hold: the best counterexample has always been confirmed, and fails in the same way as
//! the first, so an interruption has something true to show.

use std::time::{Duration, Instant};

use judge_generator::{Format, Input, Trial};
use judge_problem::Verdict;
use serde::Serialize;

use super::case_result::FailureKind;
use super::inputs::until;
use super::{CaseResult, Counterexample, Search, Subject};
use crate::Result;
use crate::exec::{Case, Start, decide_ending};
use crate::role::Role;

/// The search among other shapes gets one part in this many of the time that is left. It seldom
/// finds anything, and the user is waiting for a failure that is already in hand.
const OTHER_SHAPES_SHARE: u32 = 60;

/// How far the shrinking got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shrinking {
    /// No smaller input that was tried fails in the same way.
    Complete,
    /// Its time ran out, or it was interrupted.
    Partial,
    /// There is no format, so this is the smallest failure that the generator made.
    Sifted,
    /// It was not tried.
    Impossible,
}

pub(crate) struct Shrinker<'s> {
    search: &'s Search<'s>,
    pub(crate) subject: &'s mut dyn Subject,
    pub(crate) best: Counterexample,
    /// Whether the best has changed, or a cold run has cast doubt on it.
    pub(crate) may_be_flaky: bool,
    /// How many candidates have been screened, apart from those of other shapes.
    pub(crate) runs: u64,
    /// How long a smaller failure may go unconfirmed.
    pub(crate) confirm_gap: Duration,
    /// Whether the search among other shapes is still to come. It needs a deadline.
    pub(crate) tries_other_shapes: bool,
    deadline: Option<Instant>,
    kind: FailureKind,
    screening_timeout: Duration,
    /// The length from which the reference is taken to be too slow.
    too_long: usize,
}

/// How one pass of the format's shrinker ended.
enum PassEnd {
    Finished,
    OutOfTime,
    FalseAlarm(Case),
}

impl<'s> Shrinker<'s> {
    pub(crate) fn new(
        search: &'s Search<'s>,
        subject: &'s mut dyn Subject,
        found: Counterexample,
        deadline: Option<Instant>,
    ) -> Self {
        let Counterexample { case, result, .. } = &found;
        let is_unanswered = case.skips_reference || result.is_too_large();
        Self {
            search,
            may_be_flaky: false,
            runs: 0,
            confirm_gap: Duration::from_millis(250),
            tries_other_shapes: true,
            deadline,
            kind: result.kind().expect("a counterexample has failed"),
            screening_timeout: subject.built().limits.cpu,
            too_long: if is_unanswered {
                case.input.len() / 16
            } else {
                usize::MAX
            },
            subject,
            best: found,
        }
    }

    /// Shrinks the best counterexample, whose values these are.
    pub(crate) fn shrink(&mut self, format: &Format, values: &Input) -> Result<Shrinking> {
        let bytes = self.best.case.input.len();
        let end = match self.kind {
            (Role::Solution, Verdict::TimeLimit) => self.shrink_timeout(format, values)?,
            _ => self.shrink_failure(format, values)?,
        };
        let (program, left) = (&self.subject.built().name, self.best.case.input.len());
        tracing::debug!(program, kind = ?self.kind, ?end, bytes, left, runs = self.runs, "a failure was shrunk");
        Ok(end)
    }

    fn shrink_failure(&mut self, format: &Format, values: &Input) -> Result<Shrinking> {
        if let Some(run) = &self.best.result.solution {
            // A candidate that takes ten times as long as the failure did has run into another bug.
            let timeout = run.usage.cpu * 10 + Duration::from_millis(250);
            self.screening_timeout = self.screening_timeout.min(timeout);
        }
        let mut values = values.clone();
        loop {
            // Drawn values keep their hidden ones, which reading may not find again.
            let read = format.read(&self.best.case.input).ok();
            let start = read.filter(|read| read.unchecked_line().is_none());
            match self.pass(format, start.unwrap_or_else(|| values.clone()))? {
                PassEnd::Finished => match self.try_other_shapes(format)? {
                    Some(shorter) => values = shorter,
                    None => return Ok(Shrinking::Complete),
                },
                PassEnd::FalseAlarm(case) if self.demote_after(&case)? => {}
                PassEnd::FalseAlarm(_) | PassEnd::OutOfTime => return Ok(Shrinking::Partial),
            }
        }
    }

    /// The values of a shorter failure, if one is found and confirmed. It is then the best.
    fn try_other_shapes(&mut self, format: &Format) -> Result<Option<Input>> {
        let is_due = std::mem::take(&mut self.tries_other_shapes);
        let deadline = self.deadline.filter(|_| is_due);
        let (Some(deadline), Ok(start)) = (deadline, format.read(&self.best.case.input)) else {
            return Ok(None);
        };
        let clock = &self.search.engine.clock;
        let now = clock.now();
        let end = now + deadline.saturating_duration_since(now) / OTHER_SHAPES_SHARE;
        let (inputs, runs, mut failure) = (&self.search.inputs, self.runs, None);
        let (ending, seed) = (inputs.ending, inputs.seed);
        let shorter =
            until(format, clock, Some(end)).find_shorter(&start, seed, &mut |candidate| {
                let case = self.best.case.with_input(ending.apply(candidate.to_vec()));
                match self.fails_alike(&case) {
                    Ok(true) => Trial::Fails,
                    Ok(false) => Trial::Passes,
                    Err(error) => {
                        failure = Some(error);
                        Trial::Stop
                    }
                }
            });
        let tried = std::mem::replace(&mut self.runs, runs) - runs;
        tracing::debug!(tried, found = shorter.is_some(), "other shapes were tried");
        failure.map_or(Ok(()), Err)?;
        let Some(shorter) = shorter else {
            return Ok(None);
        };
        let input = ending.apply(format.write(&shorter));
        let case = self.best.case.with_input(input);
        Ok(self.adopt(&case)?.then_some(shorter))
    }

    /// Demotes the program that raised a false alarm, and says whether there was one to demote.
    fn demote_after(&mut self, case: &Case) -> Result<bool> {
        let (search, subject, (culprit, _)) = (self.search, &mut *self.subject, self.kind);
        let warm = CaseResult::screen(subject, case, self.screening_timeout)?;
        let cold = search.rerun(subject, case)?;
        let is_demoted = (cold.solution.is_some() || cold.fault.is_some())
            && (search.demote_mismatches(subject, case, &warm, &cold)
                || search.demote(subject, culprit, warm.mode(culprit), case));
        // With no warm run to blame, it has failed cold and passed cold.
        self.may_be_flaky |= !is_demoted;
        Ok(is_demoted)
    }

    /// An endless loop shrinks quickly under a twentieth of the limit. If the result then finishes
    /// in time, the program is only slow, and each failing candidate costs the whole limit and a
    /// margin, so that gets just a few runs.
    fn shrink_timeout(&mut self, format: &Format, values: &Input) -> Result<Shrinking> {
        let (deadline, limit) = (self.deadline, self.subject.built().limits.cpu);
        let short = (limit / 20).max(Duration::from_millis(100));
        self.confirm_gap = Duration::MAX;
        for (timeout, time) in [(short, short * 30), (limit + limit / 4, limit * 3)] {
            let end = self.search.engine.clock.now() + time.max(Duration::from_secs(4));
            self.deadline = Some(deadline.map_or(end, |deadline| deadline.min(end)));
            self.screening_timeout = timeout;
            match self.pass(format, values.clone())? {
                PassEnd::Finished => return Ok(Shrinking::Complete),
                PassEnd::OutOfTime => break,
                PassEnd::FalseAlarm(_) => tracing::debug!(?timeout, "a shrunk timeout is in time"),
            }
        }
        Ok(Shrinking::Partial)
    }

    fn pass(&mut self, format: &Format, start: Input) -> Result<PassEnd> {
        let clock = &self.search.engine.clock;
        let (mut unconfirmed, mut confirmed_at) = (None::<Case>, clock.timer());
        let mut end = PassEnd::Finished;
        let timed = until(format, clock, self.deadline);
        let ending = self.search.inputs.ending;
        let smallest = try_shrink(&timed, start, self.search.inputs.seed, |candidate| {
            if self.is_out_of_time() {
                end = PassEnd::OutOfTime;
                return Ok(Trial::Stop);
            }
            if let Some(case) = unconfirmed.take_if(|_| confirmed_at.elapsed() >= self.confirm_gap)
            {
                if !self.adopt(&case)? {
                    end = PassEnd::FalseAlarm(case);
                    return Ok(Trial::Stop);
                }
                confirmed_at = clock.timer();
            }
            let case = self.best.case.with_input(ending.apply(candidate.to_vec()));
            if !self.fails_alike(&case)? {
                return Ok(Trial::Passes);
            }
            unconfirmed = Some(case);
            Ok(Trial::Fails)
        })?;
        // The format also stops by itself, between two candidates.
        self.search.engine.check_cancelled()?;
        if matches!(end, PassEnd::Finished) && self.is_out_of_time() {
            end = PassEnd::OutOfTime;
        }
        let smallest = self
            .best
            .case
            .with_input(ending.apply(format.write(&smallest)));
        let is_settled = matches!(end, PassEnd::FalseAlarm(_))
            || smallest.input[..] == self.best.case.input[..]
            || self.adopt(&smallest)?;
        Ok(if is_settled {
            end
        } else {
            PassEnd::FalseAlarm(smallest)
        })
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|end| self.search.engine.clock.now() >= end)
    }

    /// Whether a valid case fails in the same way, by the fewest warm runs that tell.
    pub(crate) fn fails_alike(&mut self, case: &Case) -> Result<bool> {
        let (search, worker) = (self.search, self.subject.worker());
        search.engine.check_cancelled()?;
        if !search.inputs.allows(worker, case, Start::Warm)? {
            return Ok(false);
        }
        self.runs += 1;
        search.engine.advance(1);
        // Agreement takes a run of several programs, and most candidates pass.
        Ok(self.screens_alike(case)? && self.subject.worker().is_agreed(case, Start::Warm)?)
    }

    fn screens_alike(&mut self, case: &Case) -> Result<bool> {
        let (subject, timeout) = (&mut *self.subject, self.screening_timeout);
        match (self.kind, subject.worker().is_plain) {
            ((Role::Reference, verdict), true) => {
                let fault = subject.worker().answer(case, Start::Warm)?.fault;
                Ok(fault.is_some_and(|fault| fault.verdict == verdict))
            }
            ((Role::Solution, verdict), true) if verdict != Verdict::WrongAnswer => {
                let attempt = subject.screen(case, timeout)?;
                let ending = attempt.and_then(|it| decide_ending(&it.run, Duration::MAX));
                let fails = ending.is_some_and(|ending| ending.verdict == verdict);
                if !fails || case.input.len() >= self.too_long {
                    return Ok(fails);
                }
                let answer = subject.worker().answer(case, Start::Warm)?;
                if answer.is_too_large() {
                    self.too_long = case.input.len() / 16;
                }
                Ok(answer.fault.is_none())
            }
            (kind, _) => Ok(CaseResult::screen(subject, case, timeout)?.kind() == Some(kind)),
        }
    }

    /// Keeps a case as the best if it is confirmed to fail in the same way.
    pub(crate) fn adopt(&mut self, case: &Case) -> Result<bool> {
        let needs_answer = self.kind.0 != Role::Solution || self.kind.1 == Verdict::WrongAnswer;
        let mut case = case.clone();
        case.skips_reference = !needs_answer && case.input.len() >= self.too_long;
        let found = self.search.confirm(self.subject, case)?;
        let Some(found) = found.filter(|found| found.result.kind() == Some(self.kind)) else {
            return Ok(false);
        };
        tracing::debug!(
            bytes = found.case.input.len(),
            "a smaller failure was confirmed"
        );
        (self.best, self.may_be_flaky) = (found, true);
        Ok(true)
    }
}

/// [`Format::shrink`], with a test that may end in an error.
pub(super) fn try_shrink(
    format: &Format,
    start: Input,
    seed: u64,
    mut test: impl FnMut(&[u8]) -> Result<Trial>,
) -> Result<Input> {
    let mut failure = None;
    let smallest = format.shrink(start, seed, &mut |candidate| {
        test(candidate).unwrap_or_else(|error| {
            failure = Some(error);
            Trial::Stop
        })
    });
    failure.map_or(Ok(smallest), Err)
}
