//! Is every input valid, also for the groups that it counts in?

use judge_problem::{Group, SECRET, Test};

use super::{Checked, Health, Topic, Verification, counted};
use judge_engine::exec::{Case, Invalid};
use judge_engine::role::Role;
use judge_engine::{Phase, Result};

impl Verification<'_> {
    pub(super) fn inputs(&self) -> Result<Checked> {
        let problem = self.problem;
        let against = match (problem.format.is_some(), problem.validator.is_some()) {
            (true, true) => "the format and the validator",
            (true, false) => "the format",
            (false, true) => "the validator",
            (false, false) => {
                return Ok(Checked::skipped(
                    Topic::Inputs,
                    "there is no input.format and no validator",
                ));
            }
        };
        self.engine
            .begin(Phase::Verifying, Some(self.tests.len() as u64));
        let mut checked = Checked::new(
            Topic::Inputs,
            format!(
                "{} checked against {against}",
                counted(self.tests.len(), "input")
            ),
        );
        let programs = self.build(&[Role::Validator])?;
        let new_worker = || programs.worker();
        let faults = self
            .engine
            .map_in_order(self.tests, new_worker, |worker, test| {
                let case = Case::read_input(test)?;
                if let Some(invalid) = worker.validate(&case)? {
                    return Ok(Some((
                        format!("{}: {invalid}", test.name),
                        "mend the input, or the format or validator if it is too strict",
                    )));
                }
                let mut groups = problem
                    .groups
                    .iter()
                    .filter(|group| self.counts_in(test, group));
                Ok(groups.find_map(|group| {
                    let narrowed = &group.format.as_ref()?.format;
                    let is_narrowed =
                        narrowed.fingerprint() != problem.format.as_ref()?.format.fingerprint();
                    let misfit =
                        Invalid::from(is_narrowed.then(|| narrowed.validate(&case.input))?.err()?);
                    let message = format!(
                        "{} counts in the group `{}` but breaks its ranges: {misfit}",
                        test.name, group.name
                    );
                    Some((
                        message,
                        "include these tests only in a group whose `narrow` allows them",
                    ))
                }))
            })?;
        for (message, remedy) in faults.into_iter().flatten() {
            checked.add(Health::Failed, message, remedy);
        }
        Ok(checked)
    }

    /// A group includes only groups above it, so one pass upward finds them all.
    fn counts_in(&self, test: &Test, group: &Group) -> bool {
        let mut names = vec![group.name.as_str()];
        for other in self.problem.groups.iter().rev() {
            if names.contains(&other.name.as_str()) {
                names.extend(other.include.iter().map(String::as_str));
            }
        }
        names
            .iter()
            .any(|name| test.is_in(name) || test.is_in(&format!("{SECRET}/{name}")))
    }
}
