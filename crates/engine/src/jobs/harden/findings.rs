//! What has been found so far. A *find* is an input that the suite lacks: it is valid, and a cold
//! run of the reference gave its answer. Each goes to disk at once, so a kill loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use judge_problem::{HARDEN_PREFIX, Problem, Verdict, regression_name};
use parking_lot::{Mutex, MutexGuard};

use super::cover::fewest;
use super::old_suite::OldSuite;
use super::pool::CasePool;
use super::program_under_test::ProgramUnderTest;
use super::{Behaviour, Hardness, Standing, TargetResult};
use crate::Result;
use crate::exec::Case;

/// A program, or one of its mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TargetId {
    pub(super) program: usize,
    pub(super) mutant: Option<usize>,
}

pub(super) struct Find {
    pub(super) case: Case,
    /// Whom it rejects. With no verdict, only a warm run says so.
    pub(super) rejects: BTreeMap<TargetId, Option<Verdict>>,
    pub(super) records: Vec<Hardness>,
    pub(super) behaviours: Vec<Behaviour>,
    /// How many new pairs of facts it shows.
    pub(super) pairs: usize,
    pub(super) file: Option<PathBuf>,
}

pub(super) struct Findings<'a> {
    /// Where finds are saved; none in a dry run.
    problem: Option<&'a Problem>,
    pub(super) suite: Arc<OldSuite>,
    /// It edits the finds into more inputs.
    pub(super) pool: CasePool,
    known: Mutex<Known>,
}

#[derive(Default)]
pub(super) struct Known {
    pub(super) finds: Vec<Find>,
    /// How each target has fared on the old suite and in the search.
    pub(super) results: BTreeMap<TargetId, TargetResult>,
    /// The old tests that targets fail by too little to be relied on, or at no cost in points.
    pub(super) near_misses: BTreeMap<TargetId, Standing>,
    /// The targets that some find rejects only in a warm run, for the last confirmations.
    pub(super) unconfirmed: BTreeMap<TargetId, ProgramUnderTest>,
    /// Why a program has no mutants.
    pub(super) unmutated: BTreeMap<usize, String>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(problem: Option<&'a Problem>, suite: OldSuite, pool: CasePool) -> Self {
        let (suite, known) = (Arc::new(suite), Mutex::default());
        Self {
            problem,
            suite,
            pool,
            known,
        }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Known> {
        self.known.lock()
    }

    /// Adds a case on which a cold run has failed.
    pub(super) fn add_rejection(&self, case: &Case, id: TargetId, verdict: Verdict) -> Result<()> {
        let old_test = self.suite.position(&case.input)?;
        tracing::debug!(?id, %verdict, bytes = case.input.len(), old_test, "an input rejects a target");
        // A flaky program may fail on an old test that it had passed, and that test is no new one.
        if let Some(test) = old_test {
            let (mut known, standing) = (self.lock(), self.suite.rejection(test, verdict, false));
            if self.suite.is_scoreless[test] {
                known.near_misses.insert(id, standing);
            } else {
                known.results.entry(id).or_default().standing = standing;
            }
            return Ok(());
        }
        self.pool.add_to_corpus(&case.input);
        let mut known = self.lock();
        let index = known.position_or_add(case);
        known.finds[index].rejects.insert(id, Some(verdict));
        self.save(&mut known.finds[index])
    }

    /// Gives a record to `case`, and takes it from the find that held it.
    pub(super) fn add_record(&self, case: &Case, record: Hardness) -> Result<()> {
        tracing::debug!(
            ?record,
            bytes = case.input.len(),
            "an input breaks a record of the suite"
        );
        let mut known = self.lock();
        let holder = known.position_or_add(case);
        self.save(&mut known.finds[holder])?;
        for (index, find) in known.finds.iter_mut().enumerate() {
            find.records
                .retain(|old| (old.metric, old.program) != (record.metric, record.program));
            if index == holder {
                find.records.push(record);
            } else if !find.is_wanted() {
                self.discard(find)?;
            }
        }
        Ok(())
    }

    /// Adds a case that is kept for what it shows, whomever it rejects.
    pub(super) fn add_behaviours(
        &self,
        case: &Case,
        behaviours: Vec<Behaviour>,
        pairs: usize,
    ) -> Result<()> {
        let mut known = self.lock();
        let index = known.position_or_add(case);
        let find = &mut known.finds[index];
        (find.behaviours, find.pairs) = (behaviours, pairs);
        self.save(find)
    }

    /// What is too much for one program is the best guess for another, and spares a test.
    pub(super) fn next_timeout(&self, tried: &mut BTreeSet<usize>) -> Option<Case> {
        self.lock().next_timeout(tried)
    }

    pub(super) fn save(&self, find: &mut Find) -> Result<()> {
        if let (Some(problem), None, Some(answer)) = (self.problem, &find.file, &find.case.answer) {
            find.file = Some(problem.save_regression(HARDEN_PREFIX, &find.case.input, answer)?);
        }
        Ok(())
    }

    /// Takes a find off the disk.
    pub(super) fn discard(&self, find: &mut Find) -> Result<()> {
        // A file of another name is a person's, which happened to hold the same input.
        let name = regression_name(HARDEN_PREFIX, &find.case.input);
        if let (Some(problem), Some(file)) = (self.problem, find.file.take())
            && file.file_stem().is_some_and(|stem| *stem == *name)
        {
            problem.remove_regression(&file)?;
        }
        Ok(())
    }
}

impl Known {
    fn position_or_add(&mut self, case: &Case) -> usize {
        let is_same = |find: &Find| find.case.input[..] == case.input[..];
        self.finds.iter().position(is_same).unwrap_or_else(|| {
            self.finds.push(Find {
                case: case.clone(),
                rejects: BTreeMap::new(),
                records: Vec::new(),
                behaviours: Vec::new(),
                pairs: 0,
                file: None,
            });
            self.finds.len() - 1
        })
    }

    /// Moves `position` to the first find from there on that is still wanted, and gives its case.
    pub(super) fn next_find(&self, position: &mut usize) -> Option<Case> {
        let rest = self.finds[*position..].iter();
        *position += rest.take_while(|find| !find.is_wanted()).count();
        self.finds.get(*position).map(|find| find.case.clone())
    }

    /// A find that makes some program time out and is not yet in `tried`, which it joins. An old
    /// find may be the latest to do so.
    fn next_timeout(&self, tried: &mut BTreeSet<usize>) -> Option<Case> {
        let mut finds = self.finds.iter().enumerate();
        let (_, find) = finds.find(|(index, find)| find.is_timeout() && tried.insert(*index))?;
        Some(find.case.clone())
    }

    /// Whether the old suite clearly rejects this target.
    pub(super) fn is_rejected(&self, id: TargetId) -> bool {
        let result = self.results.get(&id);
        result.is_some_and(|result| matches!(result.standing, Standing::Rejected { .. }))
    }

    /// The verdict of a cold run on which a find rejects this target.
    pub(super) fn caught(&self, id: TargetId) -> Option<Verdict> {
        self.finds.iter().find_map(|find| *find.rejects.get(&id)?)
    }

    /// Whether some test, old or new, is known to reject this target clearly.
    pub(super) fn is_settled(&self, id: TargetId) -> bool {
        self.is_rejected(id) || self.caught(id).is_some()
    }

    /// The fewest finds that hold every record and behaviour, and reject all that the old suite does not, with
    /// shorter ones preferred. `trusts_warm` counts on what only warm runs have shown.
    pub(super) fn choose(&self, trusts_warm: bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.finds.len()).collect();
        order.sort_by_key(|&index| self.finds[index].case.input.len());
        let numbers: BTreeMap<TargetId, usize> = self.newly_caught().into_iter().zip(0..).collect();
        let members = |&index: &usize| -> BTreeSet<usize> {
            let rejects = self.finds[index].rejects.iter();
            let counted = rejects.filter(|(_, verdict)| trusts_warm || verdict.is_some());
            counted
                .filter_map(|(id, _)| numbers.get(id).copied())
                .collect()
        };
        let sets: Vec<_> = order.iter().map(members).collect();
        let kept: Vec<usize> = (0..order.len())
            .filter(|&place| self.finds[order[place]].is_kept_for_itself())
            .collect();
        let places = fewest(&sets, &kept).into_iter();
        places.map(|place| order[place]).collect()
    }

    /// The targets that only a new test rejects.
    pub(super) fn newly_caught(&self) -> BTreeSet<TargetId> {
        let rejects = self.finds.iter().flat_map(|find| &find.rejects);
        let confirmed = rejects.filter_map(|(id, verdict)| verdict.map(|_| *id));
        confirmed.filter(|&id| !self.is_rejected(id)).collect()
    }
}

impl Find {
    /// Whether it is worth trying targets on. One that has lost its record is not.
    fn is_wanted(&self) -> bool {
        self.is_kept_for_itself() || self.rejects.values().any(Option::is_some)
    }

    fn is_kept_for_itself(&self) -> bool {
        !self.records.is_empty() || !self.behaviours.is_empty() || self.pairs > 0
    }

    fn is_timeout(&self) -> bool {
        let mut programs = self.rejects.iter().filter(|(id, _)| id.mutant.is_none());
        programs.any(|(_, verdict)| *verdict == Some(Verdict::TimeLimit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_timeout_of_a_program_is_offered_once_however_old_its_input_is() {
        let (mut known, mut tried) = (Known::default(), BTreeSet::new());
        let mut reject = |input: &str, mutant, verdict| {
            let index = known.position_or_add(&Case::new(input.as_bytes().to_vec()));
            let id = TargetId { program: 0, mutant };
            known.finds[index].rejects.insert(id, Some(verdict));
            known.next_timeout(&mut tried).map(|it| it.input.to_vec())
        };
        assert_eq!(reject("old", Some(0), Verdict::TimeLimit), None);
        assert_eq!(reject("wrong", None, Verdict::WrongAnswer), None);
        assert_eq!(reject("new", None, Verdict::TimeLimit).unwrap(), b"new");
        assert_eq!(reject("old", None, Verdict::TimeLimit).unwrap(), b"old");
        assert_eq!(reject("old", None, Verdict::TimeLimit), None);
    }
}
