//! The end of `harden`: chooses the tests to keep, takes the others off the disk, and reports.

use judge_problem::{HARDEN_PREFIX, REGRESSION, regression_name};
use parking_lot::Mutex;

use super::findings::{Findings, Known, TargetId};
use super::mutant_set::MutantSet;
use super::worker::HardenWorker;
use super::{
    ClaimedProgram, HardenReport, MutantReport, NewTest, ProgramReport, Standing, TargetResult,
};
use crate::{Engine, Result};

impl Findings<'_> {
    /// Runs cold what only warm runs have shown, wherever that would spare a test.
    pub(super) fn confirm_choice<'w>(
        &self,
        engine: &Engine,
        new_worker: impl Fn() -> HardenWorker<'w> + Sync,
    ) -> Result<()> {
        loop {
            let doubts = Mutex::new(self.lock().doubts());
            let count = doubts.lock().len();
            if count == 0 || new_worker().budget.left().is_zero() {
                return Ok(());
            }
            tracing::debug!(
                count,
                "warm rejections are run again cold: fewer tests may do"
            );
            let next = || doubts.lock().pop();
            let ends = engine.run_workers(count, || {
                let mut worker = new_worker();
                while let Some((id, index)) = next().filter(|_| !worker.budget.left().is_zero()) {
                    let case = self.lock().finds[index].case.clone();
                    let program = self.lock().unconfirmed.get(&id).cloned();
                    let verdict =
                        program.map_or(Ok(None), |mut it| it.rejection(&mut worker, &case))?;
                    let rejects = &mut self.lock().finds[index].rejects;
                    match verdict {
                        Some(_) => rejects.insert(id, verdict),
                        None => rejects.remove(&id),
                    };
                }
                Ok(())
            });
            ends.into_iter().collect::<Result<()>>()?;
        }
    }

    /// Runs no program, so it works after an interruption too.
    pub(super) fn conclude(
        &self,
        programs: &[ClaimedProgram],
        mutants: &[Option<MutantSet>],
    ) -> Result<HardenReport> {
        let mut known = self.lock();
        let chosen = known.choose(false);
        for &index in &chosen {
            self.save(&mut known.finds[index])?;
        }
        for index in (0..known.finds.len()).filter(|index| !chosen.contains(index)) {
            self.discard(&mut known.finds[index])?;
        }
        let added = chosen
            .iter()
            .map(|&index| &known.finds[index])
            .map(|find| NewTest {
                name: format!(
                    "{REGRESSION}/{}",
                    regression_name(HARDEN_PREFIX, &find.case.input)
                ),
                file: find.file.clone(),
                input: find.case.input.clone(),
                records: find.records.clone(),
                behaviours: find.behaviours.clone(),
                pairs: find.pairs,
            });
        let mut report = HardenReport {
            tests: self.suite.len(),
            added: added.collect(),
            ..HardenReport::default()
        };
        for (program, (claimed, set)) in programs.iter().zip(mutants).enumerate() {
            let result = |mutant| known.final_result(&chosen, TargetId { program, mutant });
            let unmutated = known.unmutated.get(&program).cloned();
            if let (Some(MutantSet { mutations, .. }), None) = (set, &unmutated) {
                for (index, mutant) in mutations.mutants.iter().enumerate() {
                    report.mutants.push(MutantReport {
                        program,
                        mistake: mutant.mistake,
                        diff: mutations.diff(index),
                        result: result(Some(index)),
                    });
                }
            }
            report.programs.push(ProgramReport {
                name: claimed.name.clone(),
                claim: claimed.claim,
                result: result(None),
                unmutated,
            });
        }
        Ok(report)
    }
}

impl Known {
    /// For each target that the smallest choice rejects only in warm runs, one find to confirm.
    fn doubts(&self) -> Vec<(TargetId, usize)> {
        let chosen = self.choose(true);
        if chosen.len() >= self.choose(false).len() {
            return Vec::new();
        }
        let doubt = |id: TargetId| {
            let verdict = |&index: &usize| Some((index, *self.finds[index].rejects.get(&id)?));
            let mut rejections = chosen.iter().filter_map(verdict);
            let (first, _) = rejections.clone().next()?;
            rejections
                .all(|(_, verdict)| verdict.is_none())
                .then_some((id, first))
        };
        self.newly_caught().into_iter().filter_map(doubt).collect()
    }

    fn final_result(&self, chosen: &[usize], id: TargetId) -> TargetResult {
        let mut result = self.results.get(&id).cloned().unwrap_or_default();
        if !self.is_rejected(id) {
            let caught = chosen.iter().enumerate().find_map(|(test, &index)| {
                let verdict = (*self.finds[index].rejects.get(&id)?)?;
                Some(Standing::Caught { test, verdict })
            });
            let near_miss = self.near_misses.get(&id).cloned();
            result.standing = caught.or(near_miss).unwrap_or(result.standing);
        }
        result
    }
}
