//! The end of a campaign: chooses the tests to keep, takes the others off the disk, and reports.

use judge_problem::{REGRESSION, regression_name};

use super::campaign::Campaign;
use super::ledger::{Ledger, PREFIX, TargetId};
use super::{HardenReport, MutantReport, NewTest, ProgramReport, Standing, Tally};
use crate::{Error, Result};

impl Campaign<'_> {
    /// Runs cold what only warm runs have shown, wherever that would spare a test.
    pub(super) fn confirm_choice(&self) -> Result<()> {
        loop {
            let doubts = doubts(&self.ledger.lock());
            if doubts.is_empty() || self.time_left().is_zero() {
                return Ok(());
            }
            let doubts = parking_lot::Mutex::new(doubts);
            let lanes = self.engine.lanes(usize::MAX, || {
                let mut rig = self.tools.rig();
                while let Some((id, index)) =
                    { doubts.lock().pop() }.filter(|_| !self.time_left().is_zero())
                {
                    let case = self.ledger.lock().finds[index].case.clone();
                    let quarry = self.quarries.lock().get(&id).cloned();
                    let verdict = quarry
                        .map(|quarry| quarry.rejection(self, &mut rig, &case))
                        .transpose()?
                        .flatten();
                    let rejects = &mut self.ledger.lock().finds[index].rejects;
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
        let mut ledger = self.ledger.lock();
        let chosen = ledger.choose(false);
        for &index in &chosen {
            ledger.save(index)?;
        }
        for index in (0..ledger.finds.len()).filter(|index| !chosen.contains(index)) {
            ledger.discard(index)?;
        }
        let tally = |program, mutant| tally(&ledger, &chosen, TargetId { program, mutant });
        let programs = self
            .entrants
            .iter()
            .enumerate()
            .map(|(program, entrant)| ProgramReport {
                name: entrant.name.clone(),
                claim: entrant.claim,
                tally: tally(program, None),
                unmutated: ledger.unmutated.get(&program).cloned(),
            });
        let mut mutants = Vec::new();
        for (program, brood) in self
            .broods
            .iter()
            .enumerate()
            .filter(|(program, _)| !ledger.unmutated.contains_key(program))
        {
            for mutations in brood.iter().map(|brood| &brood.mutations) {
                mutants.extend(mutations.mutants.iter().enumerate().map(|(index, mutant)| {
                    MutantReport {
                        program,
                        mistake: mutant.mistake,
                        diff: mutations.diff(index),
                        tally: tally(program, Some(index)),
                    }
                }));
            }
        }
        let added = chosen
            .iter()
            .map(|&index| &ledger.finds[index])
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
fn doubts(ledger: &Ledger<'_>) -> Vec<(TargetId, usize)> {
    let chosen = ledger.choose(true);
    if chosen.len() >= ledger.choose(false).len() {
        return Vec::new();
    }
    let doubt = |id: TargetId| {
        let entries = || {
            chosen
                .iter()
                .filter_map(|&index| Some((index, *ledger.finds[index].rejects.get(&id)?)))
        };
        entries()
            .next()
            .filter(|_| entries().all(|(_, verdict)| verdict.is_none()))
            .map(|(index, _)| (id, index))
    };
    ledger.wanted().filter_map(doubt).collect()
}

fn tally(ledger: &Ledger<'_>, chosen: &[usize], id: TargetId) -> Tally {
    let mut tally = ledger.tallies.get(&id).cloned().unwrap_or_default();
    tally.stalled = ledger.stalled.contains(&id);
    if !ledger.is_rejected(id) {
        let caught = |(test, &index): (usize, &usize)| {
            Some(Standing::Caught {
                test,
                verdict: (*ledger.finds[index].rejects.get(&id)?)?,
            })
        };
        let otherwise = ledger
            .near_misses
            .get(&id)
            .cloned()
            .unwrap_or(tally.standing);
        tally.standing = chosen
            .iter()
            .enumerate()
            .find_map(caught)
            .unwrap_or(otherwise);
    }
    tally
}
