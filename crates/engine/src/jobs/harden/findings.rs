//! What has been found so far. Each find goes to disk at once, so a kill loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use judge_problem::{Problem, Verdict, regression_name};

use super::cover::fewest;
use super::rig::Case;
use super::{Hardness, Standing, TargetResult};
use crate::Result;

/// What the names of new tests begin with.
pub(super) const PREFIX: &str = "harden";

/// A program, or one of its mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TargetId {
    pub(super) program: usize,
    pub(super) mutant: Option<usize>,
}

/// An input that the suite lacks. It is valid, and a cold run of the reference gave its answer.
pub(super) struct Find {
    pub(super) case: Case,
    /// Whom it rejects. With no verdict, only a warm run says so.
    pub(super) rejects: BTreeMap<TargetId, Option<Verdict>>,
    pub(super) records: Vec<Hardness>,
    pub(super) file: Option<PathBuf>,
}

pub(super) struct Findings<'a> {
    /// Where finds are saved; none in a dry run.
    problem: Option<&'a Problem>,
    pub(super) finds: Vec<Find>,
    /// How each target has fared on the old suite and in the search.
    pub(super) tallies: BTreeMap<TargetId, TargetResult>,
    /// The old tests that targets fail by too little to be relied on, or at no cost in points.
    pub(super) near_misses: BTreeMap<TargetId, Standing>,
    /// The mutants whose long runs the budget could not wait for.
    pub(super) stalled: BTreeSet<TargetId>,
    pub(super) unmutated: BTreeMap<usize, String>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(problem: Option<&'a Problem>) -> Self {
        Self {
            problem,
            finds: Vec::new(),
            tallies: BTreeMap::new(),
            near_misses: BTreeMap::new(),
            stalled: BTreeSet::new(),
            unmutated: BTreeMap::new(),
        }
    }

    /// Saves a case unless it is here already, and gives its index.
    pub(super) fn add(&mut self, case: &Case) -> Result<usize> {
        let known = self
            .finds
            .iter()
            .position(|find| find.case.input[..] == case.input[..]);
        let index = known.unwrap_or_else(|| {
            self.finds.push(Find {
                case: case.clone(),
                rejects: BTreeMap::new(),
                records: Vec::new(),
                file: None,
            });
            self.finds.len() - 1
        });
        self.save(index)?;
        Ok(index)
    }

    pub(super) fn save(&mut self, index: usize) -> Result<()> {
        let find = &mut self.finds[index];
        if let (Some(problem), None) = (self.problem, &find.file) {
            find.file =
                Some(problem.save_regression(PREFIX, &find.case.input, &find.case.answer)?);
        }
        Ok(())
    }

    /// Takes a find off the disk.
    pub(super) fn discard(&mut self, index: usize) -> Result<()> {
        let find = &mut self.finds[index];
        // A file of another name is a person's, which happened to hold the same input.
        let name = regression_name(PREFIX, &find.case.input);
        match (self.problem, find.file.take()) {
            (Some(problem), Some(file)) if file.file_stem().is_some_and(|stem| *stem == *name) => {
                Ok(problem.remove_regression(&file)?)
            }
            _ => Ok(()),
        }
    }

    /// Gives a record to `case`, and takes it from the find that held it.
    pub(super) fn add_record(&mut self, case: &Case, record: Hardness) -> Result<()> {
        let holder = self.add(case)?;
        for index in 0..self.finds.len() {
            let find = &mut self.finds[index];
            find.records
                .retain(|old| (old.metric, old.program) != (record.metric, record.program));
            if index == holder {
                find.records.push(record);
            } else if !find.is_wanted() {
                self.discard(index)?;
            }
        }
        Ok(())
    }

    /// Whether the old suite clearly rejects this target.
    pub(super) fn is_rejected(&self, id: TargetId) -> bool {
        self.tallies
            .get(&id)
            .is_some_and(|result| matches!(result.standing, Standing::Rejected { .. }))
    }

    /// The verdict of a cold run on which a find rejects this target.
    pub(super) fn caught(&self, id: TargetId) -> Option<Verdict> {
        self.finds.iter().find_map(|find| *find.rejects.get(&id)?)
    }

    /// The fewest finds that hold every record and reject all that the old suite does not, with
    /// shorter ones preferred. `hopeful` counts on what only warm runs have shown.
    pub(super) fn choose(&self, hopeful: bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.finds.len()).collect();
        order.sort_by_key(|&index| self.finds[index].case.input.len());
        let numbers: BTreeMap<TargetId, usize> = self.wanted().zip(0..).collect();
        let members = |&index: &usize| -> BTreeSet<usize> {
            let rejects = self.finds[index]
                .rejects
                .iter()
                .filter(|(_, verdict)| hopeful || verdict.is_some());
            rejects
                .filter_map(|(id, _)| numbers.get(id).copied())
                .collect()
        };
        let sets: Vec<_> = order.iter().map(members).collect();
        let kept: Vec<usize> = (0..order.len())
            .filter(|&place| !self.finds[order[place]].records.is_empty())
            .collect();
        fewest(&sets, &kept)
            .into_iter()
            .map(|place| order[place])
            .collect()
    }

    /// The targets that only a new test rejects.
    pub(super) fn wanted(&self) -> impl Iterator<Item = TargetId> {
        let confirmed = self
            .finds
            .iter()
            .flat_map(|find| &find.rejects)
            .filter(|(_, verdict)| verdict.is_some());
        confirmed
            .map(|(id, _)| *id)
            .filter(|&id| !self.is_rejected(id))
            .collect::<BTreeSet<_>>()
            .into_iter()
    }
}

impl Find {
    /// Whether it is worth trying targets on. One that has lost its record is not.
    pub(super) fn is_wanted(&self) -> bool {
        !self.records.is_empty() || self.rejects.values().any(Option::is_some)
    }
}
