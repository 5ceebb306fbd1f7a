//! What a worker does with the result of a case: counts it, and confirms it cold if it failed.

use judge_problem::Verdict;
use judge_problem::check::CostRuling;

use super::Origin;
use super::stream::StreamCase;
use super::worker::StressWorker;
use crate::Result;
use crate::role::Role;
use crate::search::{CaseResult, Counterexample};

impl StressWorker<'_, '_> {
    /// Takes a case from its warm result to its end: checked, failed, or too large for the reference.
    pub(super) fn finish_case(&mut self, streamed: StreamCase, result: CaseResult) -> Result<()> {
        let run = self.run;
        if !run.would_win(streamed.position) {
            return Ok(());
        }
        let result = self.adjust_cap(&streamed, result)?;
        if self.skips_unanswerable(&streamed, &result) {
            run.queue.refund(1);
            return Ok(());
        }
        let answered = self.is_answered(&result);
        run.queue.refund(usize::from(!answered));
        self.count_and_confirm(streamed, result, answered)
    }

    /// Whether the reference failed on an input that only an inferred format vouches for.
    pub(super) fn skips_unanswerable(&self, streamed: &StreamCase, result: &CaseResult) -> bool {
        let run = self.run;
        let Some((Role::Reference, decision)) = &result.fault else {
            return false;
        };
        let skips =
            streamed.is_generated() && run.search.inputs.is_inferred() && !run.options.exhaustive;
        if skips {
            run.search.report_once("reference-fails-on-inferred-input", &streamed.case.input, |input| {
                let skipped = "inputs that the reference fails on are skipped, since the inferred format may allow too much";
                format!("{skipped}; the first was {input}: {}", decision.reason)
            });
        }
        skips
    }

    /// With no reference, no case can be too large for it.
    pub(super) fn is_answered(&self, result: &CaseResult) -> bool {
        result.answer.is_some() || self.run.checked_by.needs_no_answer()
    }

    /// Adds a case to those checked if it is `counted`, and runs it cold if it failed or is due to.
    pub(super) fn count_and_confirm(
        &mut self,
        streamed: StreamCase,
        result: CaseResult,
        counted: bool,
    ) -> Result<()> {
        let mut cold = result.is_cold();
        if counted {
            self.cases += 1;
            if self.run.inspection.is_on() {
                let passed = (&streamed.case, &result);
                (self.passed).add(&self.solution.worker, passed, !streamed.is_generated());
            }
            if let Some(answer) = &result.answer {
                self.answers.add(answer);
            }
            if let Some((answer, run)) = result
                .answer
                .as_ref()
                .zip(result.solution.as_ref())
                .filter(|_| streamed.is_generated())
            {
                self.unseen.add(answer);
                // It may spell the answer otherwise, or print prompts.
                if run.stdout[..] != answer[..] {
                    self.unseen.add(&run.stdout);
                }
            }
            self.largest = self.largest.max(streamed.extent.size);
            if let (Some(coverage), Some(values)) = (&mut self.coverage, &streamed.values) {
                coverage.add(values);
            }
        }
        self.report_if_better(&streamed, &result)?;
        if result.fault.is_some() || (streamed.also_cold && counted && !cold) {
            cold = true;
            self.confirm(streamed, result)?;
        }
        self.cold_cases += u64::from(cold && counted);
        Ok(())
    }

    /// Reports the first input on which the solution's cost is better than the reference's, cold too.
    fn report_if_better(&mut self, streamed: &StreamCase, result: &CaseResult) -> Result<()> {
        let search = self.run.search;
        let better = |result: &CaseResult| {
            let (answer, run) = (result.answer.as_ref()?, result.solution.as_ref()?);
            match search.programs.problem.rule_on_cost(answer, &run.stdout)? {
                CostRuling::Better(words) if result.fault.is_none() => Some(words),
                _ => None,
            }
        };
        if self.has_done_better || better(result).is_none() {
            return Ok(());
        }
        let _running = search.machine.read();
        if let Some(words) = better(&CaseResult::judge(&mut self.solution, &streamed.case)?) {
            self.has_done_better = true;
            search.report_once("better-than-reference", &streamed.case.input, |input| {
                format!("the solution does better than the reference on {input}: {words}; either the reference is not the best, or the output is not valid")
            });
        }
        Ok(())
    }

    /// Runs a case again, cold, and offers it as the failure if it is one.
    pub(super) fn confirm(&mut self, streamed: StreamCase, first: CaseResult) -> Result<()> {
        let (run, search, solution) = (self.run, self.run.search, &mut self.solution);
        // Only these were let in by a warm validator.
        let is_doubtful = streamed.is_generated() || streamed.origin == Origin::Largest;
        let (case, has_failed) = (streamed.case.clone(), first.fault.is_some());
        if is_doubtful && has_failed && !search.confirm_valid(solution, &case)? {
            return Ok(());
        }
        let is_own_failure =
            matches!(first.kind(), Some((Role::Solution, it)) if it != Verdict::TimeLimit);
        let answer = first.answer.clone().filter(|_| is_own_failure);
        let found = match first.kind() {
            // That the reference does not finish was already seen in a long, cold run.
            Some((role, Verdict::TimeLimit))
                if (role == Role::Reference && first.is_too_large())
                    || run.options.total_budget.is_some() =>
            {
                Some(Counterexample::new(case, first))
            }
            _ => search.reconcile(solution, case, first, &|| run.would_win(streamed.position))?,
        };
        // To fail in one process and pass in another is a common sign of undefined behaviour.
        if found.is_none() && answer.is_some() && run.inspection.is_on() {
            self.passed.add_notable(streamed.case.with_answer(answer));
        }
        if let Some(found) = found
            && (has_failed || !is_doubtful || search.confirm_valid(solution, &found.case)?)
        {
            run.offer((streamed, found));
        }
        Ok(())
    }
}
