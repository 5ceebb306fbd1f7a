//! Cold runs have the last word: they confirm a failure, expose a warm run that lied, and tell a
//! flaky program from a wrong one.

use std::time::{Duration, Instant};

use judge_problem::Verdict;
use judge_problem::check::Ruling;
use judge_runner::{Blob, Mode, Run};

use super::pace::INDULGENCE;
use super::panel::Rig;
use super::search::Search;
use super::supply::Case;
use super::trial::{Question, Trial};
use super::{Flakiness, Origin, WarmMismatch};
use crate::Result;
use crate::exec::{Decision, Excerpt, Start};
use crate::role::Role;

/// How often a failure is tried cold before the warm run is blamed for it.
const CONFIRMATIONS: u32 = 3;
/// A failure is repeated at least twice and at most this often, while that stays quick.
const MOST_REPEATS: u32 = 24;
const REPEAT_TIME: Duration = Duration::from_millis(300);

/// A case that failed in a cold run.
pub(super) struct Found {
    pub(super) case: Case,
    /// How many cases came before it.
    pub(super) ordinal: u64,
    pub(super) trial: Trial,
    /// Set if the same case has also passed in a cold run.
    pub(super) flakiness: Option<Flakiness>,
}

impl Search<'_> {
    /// Runs a case again, cold. `first` is its trial from the search, passed or failed.
    pub(super) fn confirm(
        &self,
        rig: &mut Rig,
        case: Case,
        ordinal: u64,
        first: Trial,
    ) -> Result<Option<Found>> {
        let found = |case, trial, flakiness| {
            Some(Found {
                case,
                ordinal,
                trial,
                flakiness,
            })
        };
        if first.fault.is_some() && !self.is_valid(rig, &case)? {
            return Ok(None);
        }
        let tries = match first.kind() {
            // That the reference does not finish was already seen in a long, cold run.
            Some((Role::Reference, Verdict::TimeLimit)) if first.outgrew_reference() => {
                return Ok(found(case, first, None));
            }
            Some((_, Verdict::TimeLimit)) if self.options.hurry.is_some() => {
                return Ok(found(case, first, None));
            }
            None | Some((_, Verdict::TimeLimit)) => 1,
            Some(_) => CONFIRMATIONS,
        };
        let is_timeout = |trial: &Trial| trial.kind() == Some((Role::Solution, Verdict::TimeLimit));
        let mut question = case.question.clone();
        question.alone |= first.outgrew_reference();
        let mut passes = 0;
        let cold = loop {
            let mut cold = None;
            if !is_timeout(&first) {
                let _running = self.machine.read();
                cold = Some(self.repeat(rig, &question)?).filter(|cold| !is_timeout(cold));
            }
            let cold = match cold {
                Some(cold) => cold,
                None => {
                    let _alone = self.machine.write();
                    if !self.would_win(case.position) {
                        return Ok(None);
                    }
                    self.repeat(rig, &question)?
                }
            };
            passes += u32::from(cold.fault.is_none());
            if cold.fault.is_some() || passes == tries {
                break cold;
            }
        };
        if let Some(run) = &cold.reference {
            self.pace.lock().record_cold(run.usage.cpu);
        }
        let case = Case { question, ..case };
        let flakiness = |runs| Some(Flakiness { runs, failures: 1 });
        Ok(match (first.fault.is_some(), cold.fault.is_some()) {
            (false, false) => None,
            (true, true) => found(case, cold, flakiness(passes + 1).filter(|_| passes > 0)),
            (false, true) => {
                // A cold run is slower than a warm one, so a timeout contradicts nothing.
                if !is_timeout(&cold) {
                    self.demote_liars(&case.question.input, &first, &cold);
                }
                let is_valid = self.is_valid(rig, &case)?;
                found(case, cold, None).filter(|_| is_valid)
            }
            (true, false) if self.demote_liars(&case.question.input, &first, &cold) => None,
            // It missed the limit only while other programs ran beside it.
            (true, false) if is_timeout(&first) => None,
            (true, false) => self
                .recheck(rig, &case.question, first)?
                .and_then(|first| found(case, first, flakiness(passes + 1))),
        })
    }

    /// A cold trial of an input that has been tried before. A reference that only just answered
    /// then may need longer now, and an output that is not checked must not count as a pass.
    pub(super) fn repeat(&self, rig: &mut Rig, question: &Question) -> Result<Trial> {
        let trial = rig.trial(question, Start::Cold)?;
        if question.alone || !trial.is_open() {
            return Ok(trial);
        }
        let patience = self.pace.lock().patience;
        self.trial_within(rig, question, patience * INDULGENCE)
    }

    /// A cold trial in which the reference has `time`, in place of its patience.
    pub(super) fn trial_within(
        &self,
        rig: &mut Rig,
        question: &Question,
        time: Duration,
    ) -> Result<Trial> {
        rig.stop_reference_after(time);
        let trial = rig.trial(question, Start::Cold);
        let patience = self.pace.lock().patience;
        rig.stop_reference_after(patience);
        trial
    }

    /// Whether a cold validator accepts a case that a warm one let in.
    fn is_valid(&self, rig: &mut Rig, case: &Case) -> Result<bool> {
        let _running = self.machine.read();
        let input = &case.question.input;
        if !matches!(case.origin, Origin::Drawn(_) | Origin::Largest)
            || rig.admits(input, Start::Cold)?
        {
            return Ok(true);
        }
        if let Some(&mode) = self.panel.modes().get(&Role::Validator) {
            self.demote(Role::Validator, mode, input);
        }
        Ok(false)
    }

    /// A failure whose outputs will not come again, if a cold checker rejects them too.
    fn recheck(&self, rig: &mut Rig, question: &Question, trial: Trial) -> Result<Option<Trial>> {
        let mode = trial.mode(Role::Checker);
        if mode == Mode::Cold {
            return Ok(Some(trial));
        }
        let _running = self.machine.read();
        let cold = rig.assess(question, trial.solution, trial.reference, Start::Cold)?;
        if cold.fault.is_some() {
            return Ok(Some(cold));
        }
        self.demote(Role::Checker, mode, &question.input);
        Ok(None)
    }

    /// Moves each program whose warm run differs from its cold one to a slower mode, and says
    /// whether there was any.
    pub(super) fn demote_liars(&self, input: &Blob, warm: &Trial, cold: &Trial) -> bool {
        let differ = |one: &Run, other: &Run| {
            one.ending != other.ending || one.stdout[..] != other.stdout[..]
        };
        let mut suspects = Vec::new();
        if differ(&warm.solution, &cold.solution) {
            suspects.push(Role::Solution);
        }
        if warm
            .reference
            .as_ref()
            .zip(cold.reference.as_ref())
            .is_some_and(|(one, other)| differ(one, other))
        {
            suspects.push(Role::Reference);
        }
        if suspects.is_empty() && warm.kind() != Some((Role::Solution, Verdict::TimeLimit)) {
            suspects.push(Role::Checker);
        }
        let mut demoted = false;
        for role in suspects {
            demoted |= self.demote(role, warm.mode(role), input);
        }
        demoted
    }

    /// Takes from a program the mode that it lied in, and says whether that was a warm one.
    pub(super) fn demote(&self, role: Role, mode: Mode, input: &Blob) -> bool {
        if mode == Mode::Cold {
            return false;
        }
        for program in self.panel.programs().filter(|built| built.role == role) {
            program.demote(mode);
        }
        let mut known = self.disagreements.lock();
        if !known
            .iter()
            .any(|earlier| (earlier.role, earlier.mode) == (role, mode))
        {
            let input = Excerpt::around(input, None, 4096);
            known.push(WarmMismatch { role, mode, input });
        }
        true
    }

    /// Repeats a failure cold, and says how often it came back if not always. If it is the
    /// reference's answer that changes, `trial` becomes the reference's failure.
    pub(super) fn flakiness(
        &self,
        rig: &mut Rig,
        question: &Question,
        trial: &mut Trial,
    ) -> Result<Option<Flakiness>> {
        let kind = trial.kind();
        // A timeout has been seen twice by now, and each repeat would cost the whole limit.
        if kind.is_none_or(|(_, verdict)| verdict == Verdict::TimeLimit)
            || self.options.hurry.is_some()
        {
            return Ok(None);
        }
        let began = Instant::now();
        let mut count = Flakiness {
            runs: 1,
            failures: 1,
        };
        while count.runs <= 2 || (count.runs <= MOST_REPEATS && began.elapsed() < REPEAT_TIME) {
            let again = self.repeat(rig, question)?;
            count.runs += 1;
            count.failures += u32::from(again.kind() == kind);
            if let (Some(before), Some(now), false) = (
                &trial.answer,
                &again.answer,
                !rig.referee.checker.compares() || self.panel.jury.interactor.is_some(),
            ) && let Ruling::Wrong { reason, place } =
                rig.referee
                    .checker
                    .rule(&question.input, now, before, Start::Cold)?
            {
                let reason = format!("it is flaky: two runs on one input differ ({reason})");
                let decision = Decision {
                    place,
                    ..Decision::new(Verdict::WrongAnswer, reason)
                };
                trial.fault = Some((Role::Reference, decision));
                trial.reference = again.reference;
                return Ok(Some(Flakiness {
                    runs: count.runs,
                    failures: 1,
                }));
            }
        }
        Ok((count.failures < count.runs).then_some(count))
    }
}
