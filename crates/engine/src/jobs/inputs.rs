//! Single inputs: `judge validate` and `judge random`.

use judge_generator::Sampler;
use judge_problem::Problem;
use judge_runner::Blob;

use super::suite::{MOST_REDRAWS, SuiteError, derive_seed};
use crate::exec::{Case, Invalid, Programs, Start, Worker};
use crate::role::Role;
use crate::{Engine, Result};

/// Checks inputs against a problem's format and its validator.
pub struct InputCheck(Worker);

impl InputCheck {
    /// Builds the validator, if there is one. Only then is `engine` asked for.
    pub fn new<'e>(problem: &Problem, engine: impl FnOnce() -> Result<&'e Engine>) -> Result<Self> {
        let programs = Programs::build(engine, problem, &[Role::Validator], Start::Cold)?;
        Ok(Self(programs.worker()))
    }

    /// What is wrong with `input`, byte for byte, if anything.
    pub fn fault(&mut self, input: &Blob) -> Result<Option<Invalid>> {
        self.0.validate(&Case::new(input.clone()))
    }
}

/// Makes valid inputs from seeds.
pub struct RandomInputs<'a> {
    problem: &'a Problem,
    worker: Worker,
}

impl<'a> RandomInputs<'a> {
    /// Builds the generator and the validator, if there are any. Only then is `engine` asked for.
    pub fn new<'e>(
        problem: &'a Problem,
        engine: impl FnOnce() -> Result<&'e Engine>,
    ) -> Result<Self> {
        if problem.generator.is_none() {
            problem.require_format()?;
        }
        let roles = [Role::Validator, Role::Generator];
        let worker = Programs::build(engine, problem, &roles, Start::Cold)?.worker();
        Ok(Self { problem, worker })
    }

    /// The input for `seed`. It is the same in every release that has the same latest sampler.
    pub fn input(&mut self, seed: u64) -> Result<Blob> {
        let mut reason = String::new();
        for attempt in 0..MOST_REDRAWS {
            let seed = match attempt {
                0 => seed,
                _ => derive_seed(seed, &attempt.to_string()),
            };
            let case = if self.problem.generator.is_some() {
                Case::new(self.worker.generate(0, seed, Start::Cold)?)
            } else {
                let format = self.problem.require_format()?;
                let values = Sampler::LATEST.sample(&format.format, seed);
                Case::new(
                    format
                        .format
                        .write(&values.map_err(|error| format.gave_up(&error))?),
                )
            };
            match self.worker.validate(&case)? {
                None => return Ok(case.input),
                Some(invalid) => reason = invalid.to_string(),
            }
            tracing::debug!(seed, reason, "an input is drawn again");
        }
        Err(SuiteError::NoValidInput(reason).into())
    }
}
