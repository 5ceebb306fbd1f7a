//! The end of a campaign: chooses the tests to keep, takes the others off the disk, and reports.

use judge_problem::{REGRESSION, regression_name};

use super::campaign::Campaign;
use super::findings::{Findings, PREFIX, TargetId};
use super::{HardenReport, MutantReport, NewTest, ProgramReport, Standing, TargetResult};
use crate::{Error, Result};

impl Campaign<'_> {
    /// Runs cold what only warm runs have shown, wherever that would spare a test.
    pub(super) fn confirm_choice(&self) -> Result<()> {
        loop {
            let doubts = doubts(&self.findings.lock());
            if doubts.is_empty() || self.time_left().is_zero() {
                return Ok(());
            }
            let doubts = parking_lot::Mutex::new(doubts);
            let lanes = self.engine.lanes(usize::MAX, || {
                let mut rig = self.tools.rig();
                while let Some((id, index)) =
                    { doubts.lock().pop() }.filter(|_| !self.time_left().is_zero())
                {
                    let case = self.findings.lock().finds[index].case.clone();
                    let quarry = self.quarries.lock().get(&id).cloned();
                    let verdict = quarry
                        .map(|quarry| quarry.rejection(self, &mut rig, &case))
                        .transpose()?
                        .flatten();
                    let rejects = &mut self.findings.lock().finds[index].rejects;
                    match verdict {
                        Some(_) => rejects.insert(id, verdict),
                        None => rejects.remove(&id),
                    };
                }
                Ok::<(), Error>(())
            });
            lanes.into_iter().collect::<Result<()>>()?;
        }
    }

    /// Runs no program, so it works after an interruption too.
    pub(super) fn conclude(&self) -> Result<HardenReport> {
        let mut findings = self.findings.lock();
        let chosen = findings.choose(false);
        for &index in &chosen {
            findings.save(index)?;
        }
        for index in (0..findings.finds.len()).filter(|index| !chosen.contains(index)) {
            findings.discard(index)?;
        }
        let result = |program, mutant| result(&findings, &chosen, TargetId { program, mutant });
        let programs = self
            .entrants
            .iter()
            .enumerate()
            .map(|(program, entrant)| ProgramReport {
                name: entrant.name.clone(),
                claim: entrant.claim,
                result: result(program, None),
                unmutated: findings.unmutated.get(&program).cloned(),
            });
        let mut mutants = Vec::new();
        for (program, brood) in self
            .broods
            .iter()
            .enumerate()
            .filter(|(program, _)| !findings.unmutated.contains_key(program))
        {
            for mutations in brood.iter().map(|brood| &brood.mutations) {
                mutants.extend(mutations.mutants.iter().enumerate().map(|(index, mutant)| {
                    MutantReport {
                        program,
                        mistake: mutant.mistake,
                        diff: mutations.diff(index),
                        result: result(program, Some(index)),
                    }
                }));
            }
        }
        let added = chosen
            .iter()
            .map(|&index| &findings.finds[index])
            .map(|find| NewTest {
                name: format!("{REGRESSION}/{}", regression_name(PREFIX, &find.case.input)),
                file: find.file.clone(),
                input: find.case.input.clone(),
                records: find.records.clone(),
            });
        Ok(HardenReport {
            elapsed: self.began.elapsed(),
            interrupted: self.engine.carry_on().is_err(),
            tests: self.suite.len(),
            added: added.collect(),
            programs: programs.collect(),
            mutants,
        })
    }
}

/// For each target that the most hopeful choice rejects only in warm runs, one find to confirm.
fn doubts(findings: &Findings<'_>) -> Vec<(TargetId, usize)> {
    let chosen = findings.choose(true);
    if chosen.len() >= findings.choose(false).len() {
        return Vec::new();
    }
    let doubt = |id: TargetId| {
        let entries = || {
            chosen
                .iter()
                .filter_map(|&index| Some((index, *findings.finds[index].rejects.get(&id)?)))
        };
        entries()
            .next()
            .filter(|_| entries().all(|(_, verdict)| verdict.is_none()))
            .map(|(index, _)| (id, index))
    };
    findings.wanted().filter_map(doubt).collect()
}

fn result(findings: &Findings<'_>, chosen: &[usize], id: TargetId) -> TargetResult {
    let mut result = findings.tallies.get(&id).cloned().unwrap_or_default();
    result.stalled = findings.stalled.contains(&id);
    if !findings.is_rejected(id) {
        let caught = |(test, &index): (usize, &usize)| {
            Some(Standing::Caught {
                test,
                verdict: (*findings.finds[index].rejects.get(&id)?)?,
            })
        };
        let otherwise = findings
            .near_misses
            .get(&id)
            .cloned()
            .unwrap_or(result.standing);
        result.standing = chosen
            .iter()
            .enumerate()
            .find_map(caught)
            .unwrap_or(otherwise);
    }
    result
}
