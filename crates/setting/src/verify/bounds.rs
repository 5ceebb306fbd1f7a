//! Does the suite reach both ends of every range, and every branch?

use std::collections::HashSet;

use judge_generator::{Coverage, Format, Sampler};
use judge_problem::text;

use super::{Checked, Health, Topic, Verification};
use judge_engine::Result;
use judge_engine::exec::Case;
use judge_engine::role::Role;

/// How many inputs are drawn to learn whether a bound can be reached at all.
const DRAWS: usize = 40;

impl Verification<'_> {
    pub(super) fn bounds(&self) -> Result<Checked> {
        let Some(format) = self.problem.format.as_ref().map(|format| &format.format) else {
            return Ok(Checked::skipped(Topic::Bounds, "there is no input.format"));
        };
        if self.problem.has_only_listed_tests() {
            let why = "the tests are listed in problem.toml, and the format serves only searches";
            return Ok(Checked::skipped(Topic::Bounds, why));
        }
        let mut coverage = Coverage::new(format);
        for test in self.tests {
            self.engine.check_cancelled()?;
            format
                .read(&text::read_test(&test.input)?)
                .iter()
                .for_each(|input| coverage.add(input));
        }
        let goals = coverage.goals();
        let missed: Vec<String> = goals
            .iter()
            .filter(|goal| !goal.reached())
            .map(ToString::to_string)
            .collect();
        let mut checked = Checked::new(
            Topic::Bounds,
            format!(
                "{} of {} ends and branches reached",
                goals.len() - missed.len(),
                goals.len()
            ),
        );
        let reachable = if missed.is_empty() {
            HashSet::new()
        } else {
            self.reachable(format)?
        };
        let remedy = if self.problem.is_package() {
            "add such an input to the package, or tighten this range in the format"
        } else {
            "raise the `count` of a group that allows it and run `judge gen`, or add such an input"
        };
        for goal in missed {
            if reachable.contains(&goal) {
                checked.add(Health::Failed, format!("no test reaches {goal}"), remedy);
            } else {
                checked.add(
                    Health::Warning,
                    format!("no test reaches {goal}, and no valid input was found that does"),
                    "tighten this range in the format, or add such an input",
                );
            }
        }
        Ok(checked)
    }

    /// The goals that a group of valid inputs reaches. A `require` or the validator may rule others out.
    fn reachable(&self, format: &Format) -> Result<HashSet<String>> {
        let mut worker = self.build(&[Role::Validator])?.worker();
        let (mut coverage, mut group, mut failure) = (
            Coverage::new(format),
            Sampler::LATEST.group(format, 0, DRAWS),
            None,
        );
        let mut accept = |input: &[u8]| {
            let fault = self
                .engine
                .check_cancelled()
                .and_then(|()| worker.validate(&Case::new(input.to_vec())));
            fault
                .map_err(|error| failure = Some(error))
                .map_or(true, |fault| fault.is_none())
        };
        while let Some(Ok(input)) = group.next_input(&mut accept) {
            format
                .read(&input)
                .iter()
                .for_each(|input| coverage.add(input));
        }
        if let Some(error) = failure {
            return Err(error);
        }
        let goals = coverage.goals();
        let reached = goals.iter().filter(|goal| goal.reached());
        Ok(reached.map(ToString::to_string).collect())
    }
}
