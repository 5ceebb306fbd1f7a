//! Cold runs have the last word.
//!
//! - To *confirm* a failure is to see it in a cold run under the true limits, on an input that a
//!   cold validator accepts. A timeout is confirmed with no other program running.
//! - A *mismatch* is a warm run that a cold one contradicts. The program is then *demoted*: it loses
//!   that mode, on every worker.
//! - A program is *flaky* if cold runs on one input disagree.
//!
//! What must hold: no failure is reported that only warm runs have shown, and no failure that a cold
//! run has shown is dropped, unless it is a timeout that passes on a quiet machine.

use std::time::Duration;

use judge_problem::Verdict;
use judge_problem::check::Ruling;
use judge_runner::{BudgetClock, Mode, Run};
use serde::Serialize;
use tracing::debug;

use super::{CaseResult, Search, Subject};
use crate::Result;
use crate::exec::{Case, Decision, Excerpt, Start};
use crate::role::Role;

/// The reference gets this many times its timeout for an answer that cannot be done without.
pub(crate) const LONGER_WAIT: u32 = 8;
/// How often a failure is tried cold before the warm run is blamed for it.
const CONFIRMATIONS: u32 = 3;
/// A failure is repeated at least twice and at most this often, while that stays quick. The time is CPU
/// time: each repeat that a busy machine left out would make a flaky program likelier to pass as steady.
const MOST_REPEATS: u32 = 24;
const REPEAT_TIME: Duration = Duration::from_millis(300);

/// A case that has failed in a cold run.
pub(crate) struct Counterexample {
    pub(crate) case: Case,
    pub(crate) result: CaseResult,
    /// Set if the same case has also passed in a cold run.
    pub(crate) flakiness: Option<Flakiness>,
}

/// How often a flaky program failed on one input.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Flakiness {
    /// Cold runs.
    pub runs: u32,
    /// How many of them failed in the way shown.
    pub failures: u32,
}

/// A warm run that a cold run of the same input contradicted.
#[derive(Clone, Debug)]
pub struct WarmMismatch {
    /// The program whose runs differ.
    pub role: Role,
    /// The mode that it lost.
    pub mode: Mode,
    /// The input.
    pub input: Excerpt,
}

impl Counterexample {
    pub(crate) fn new(case: Case, result: CaseResult) -> Self {
        Self {
            case,
            result,
            flakiness: None,
        }
    }
}

impl Search<'_> {
    /// Runs a suspect case cold, once.
    pub(crate) fn confirm(
        &self,
        subject: &mut dyn Subject,
        case: Case,
    ) -> Result<Option<Counterexample>> {
        if !self.inputs.admits(subject.worker(), &case, Start::Cold)? {
            return Ok(None);
        }
        let result = self.rerun(subject, &case)?;
        Ok(result
            .fault
            .is_some()
            .then(|| Counterexample::new(case, result)))
    }

    /// Runs a case again, cold, and accounts for any difference from `first`, its result in the
    /// search, passed or failed. A timeout is dropped if it is no longer `wanted` by the time that
    /// the machine is quiet.
    pub(crate) fn reconcile(
        &self,
        subject: &mut dyn Subject,
        mut case: Case,
        first: CaseResult,
        wanted: &dyn Fn() -> bool,
    ) -> Result<Option<Counterexample>> {
        let tries = match first.kind() {
            None | Some((_, Verdict::TimeLimit)) => 1,
            Some(_) => CONFIRMATIONS,
        };
        case.skips_reference |= first.is_too_large();
        let mut passes = 0;
        let cold = loop {
            let mut cold = None;
            if !first.is_timeout() {
                let _running = self.machine.read();
                cold = Some(self.rerun(subject, &case)?).filter(|cold| !cold.is_timeout());
            }
            let cold = match cold {
                Some(cold) => cold,
                None => match self.rerun_alone(subject, &case, wanted)? {
                    Some(cold) => cold,
                    None => return Ok(None),
                },
            };
            passes += u32::from(cold.fault.is_none());
            if cold.fault.is_some() || passes == tries {
                break cold;
            }
        };
        let result = match (first.fault.is_some(), cold.fault.is_some()) {
            (false, false) => None,
            (true, true) => Some(cold),
            (false, true) => {
                // A cold run is slower than a warm one, so a timeout contradicts nothing.
                if !cold.is_timeout() {
                    self.demote_mismatches(subject, &case, &first, &cold);
                }
                Some(cold)
            }
            (true, false) if self.demote_mismatches(subject, &case, &first, &cold) => None,
            // It missed the limit only while other programs ran beside it.
            (true, false) if first.is_timeout() => None,
            (true, false) => self.check_again(subject, &case, first)?,
        };
        let (runs, failures) = (passes + 1, 1);
        Ok(result.map(|result| Counterexample {
            case,
            result,
            flakiness: (passes > 0).then_some(Flakiness { runs, failures }),
        }))
    }

    /// Runs a case that timed out again, once no other program runs. Programs that run side by side
    /// share caches and memory bandwidth, so each uses more CPU time than it would alone.
    pub(crate) fn rerun_alone(
        &self,
        subject: &mut dyn Subject,
        case: &Case,
        wanted: &dyn Fn() -> bool,
    ) -> Result<Option<CaseResult>> {
        let _alone = self.machine.write();
        if !wanted() {
            return Ok(None);
        }
        let result = self.rerun(subject, case)?;
        debug!(
            confirmed = result.is_timeout(),
            "a timeout was run again, alone"
        );
        Ok(Some(result))
    }

    /// A cold run of a case that has been tried before. A reference that only just answered then
    /// may need longer now, and an output that is not checked must not count as a pass.
    pub(super) fn rerun(&self, subject: &mut dyn Subject, case: &Case) -> Result<CaseResult> {
        let result = CaseResult::judge(subject, case)?;
        if !self.retries_reference || !result.is_too_large() || !result.is_unchecked() {
            return Ok(result);
        }
        let timeout = subject.worker().reference_timeout() * LONGER_WAIT;
        self.rerun_waiting(subject, case, timeout)
    }

    /// A cold run in which the reference has `timeout`, in place of its usual one.
    pub(crate) fn rerun_waiting(
        &self,
        subject: &mut dyn Subject,
        case: &Case,
        timeout: Duration,
    ) -> Result<CaseResult> {
        let usual = subject.worker().reference_timeout();
        subject.worker().set_reference_timeout(timeout);
        let timeout = subject.worker().reference_timeout();
        debug!(
            ?usual,
            ?timeout,
            "the reference gets more time: its answer is needed"
        );
        let result = CaseResult::judge(subject, case);
        subject.worker().set_reference_timeout(usual);
        result
    }

    /// Whether a cold validator accepts a case that a warm one let in.
    pub(crate) fn confirm_valid(&self, subject: &mut dyn Subject, case: &Case) -> Result<bool> {
        let _running = self.machine.read();
        let is_valid = self.inputs.admits(subject.worker(), case, Start::Cold)?;
        if !is_valid && let Some(validator) = self.programs.in_role(Role::Validator).last() {
            self.demote(subject, Role::Validator, validator.mode(), case);
        }
        Ok(is_valid)
    }

    /// A failure whose outputs will not come again, if a cold checker rejects them too.
    fn check_again(
        &self,
        subject: &mut dyn Subject,
        case: &Case,
        first: CaseResult,
    ) -> Result<Option<CaseResult>> {
        let mode = first.mode(Role::Checker);
        if mode == Mode::Cold {
            return Ok(Some(first));
        }
        let _running = self.machine.read();
        let cold = CaseResult::of_runs(
            subject,
            case,
            (first.solution, first.reference),
            Start::Cold,
        )?;
        if cold.fault.is_none() {
            self.demote(subject, Role::Checker, mode, case);
        }
        Ok(cold.fault.is_some().then_some(cold))
    }

    /// Demotes each program whose warm run differs from its cold one, and says whether there was any.
    pub(super) fn demote_mismatches(
        &self,
        subject: &mut dyn Subject,
        case: &Case,
        warm: &CaseResult,
        cold: &CaseResult,
    ) -> bool {
        let differ = |(one, other): (&Run, &Run)| {
            one.ending != other.ending || one.stdout[..] != other.stdout[..]
        };
        let mut roles = vec![Role::Solution, Role::Reference];
        roles.retain(|&role| warm.run_of(role).zip(cold.run_of(role)).is_some_and(differ));
        if roles.is_empty() && !warm.is_timeout() {
            roles.push(Role::Checker);
        }
        roles.retain(|&role| self.demote(subject, role, warm.mode(role), case));
        !roles.is_empty()
    }

    /// Takes a mode from the programs in `role`, and says whether that was a warm one.
    pub(super) fn demote(
        &self,
        subject: &mut dyn Subject,
        role: Role,
        mode: Mode,
        case: &Case,
    ) -> bool {
        if mode == Mode::Cold {
            return false;
        }
        debug!(%role, %mode, "a mode is given up: a cold run contradicts it");
        match role {
            Role::Solution => subject.demote(mode),
            _ => self.programs.in_role(role).for_each(|it| it.demote(mode)),
        }
        let mut known = self.mismatches.lock();
        if !known.iter().any(|it| (it.role, it.mode) == (role, mode)) {
            let input = Excerpt::around(&case.input, None, 4096);
            known.push(WarmMismatch { role, mode, input });
        }
        true
    }

    /// Repeats a failure cold, and notes how often it came back if not always. If it is the
    /// reference's answer that changes, the failure becomes the reference's.
    pub(crate) fn measure_flakiness(
        &self,
        subject: &mut dyn Subject,
        found: &mut Counterexample,
    ) -> Result<()> {
        let (case, kind) = (&found.case, found.result.kind());
        // A timeout has been seen twice by now, and each repeat would cost the whole limit.
        if found.flakiness.is_some() || matches!(kind, Some((_, Verdict::TimeLimit))) {
            return Ok(());
        }
        let (began, mut runs, mut failures) = (BudgetClock::of_cpu(None).timer(), 1, 1);
        while runs <= 2 || (runs <= MOST_REPEATS && began.elapsed() < REPEAT_TIME) {
            let again = self.rerun(subject, case)?;
            runs += 1;
            failures += u32::from(again.kind() == kind);
            if let (Some(before), Some(now)) = (&found.result.answer, &again.answer)
                && subject.worker().has_one_right_output()
                && let Ruling::Wrong { reason, place } =
                    subject.worker().check(case, now, before, Start::Cold)?
            {
                let reason = format!("it is flaky: two runs on one input differ ({reason})");
                let decision = Decision::from(Ruling::Wrong { reason, place });
                found.result.fault = Some((Role::Reference, decision));
                found.result.reference = again.reference;
                failures = 1;
                break;
            }
        }
        debug!(
            runs,
            failures, "a failure was repeated cold, in case it is flaky"
        );
        found.flakiness = (failures < runs).then_some(Flakiness { runs, failures });
        Ok(())
    }
}
