//! Single inputs: `judge validate` and `judge random`.

use judge_generator::{Format, Sampler};
use judge_problem::Problem;
use judge_runner::Blob;

use super::suite::{MOST_REDRAWS, SuiteError, derive_seed};
use crate::exec::{Case, Invalid, Programs, Start, Worker};
use crate::role::Role;
use crate::search::InputEnding;
use crate::{Engine, Error, Result};

/// Checks inputs against a problem's format and its validator.
pub struct InputCheck(Worker, Option<Format>);

impl InputCheck {
    /// Builds the validator, if there is one. Only then is `engine` asked for.
    pub fn new<'e>(problem: &Problem, engine: impl FnOnce() -> Result<&'e Engine>) -> Result<Self> {
        let programs = Programs::build(engine, problem, &[Role::Validator], Start::Cold)?;
        let format = problem.format.as_ref().map(|it| it.format.clone());
        Ok(Self(programs.worker(), format))
    }

    /// What is wrong with `input`, byte for byte, if anything.
    pub fn fault(&mut self, input: &Blob) -> Result<Option<Invalid>> {
        self.0.validate(&Case::new(input.clone()))
    }

    /// The same, however the input is spaced. The validator gets it as the format writes it, or with
    /// no format, with single spaces and no blank lines at the end.
    pub fn fault_apart_from_spacing(&mut self, input: &Blob) -> Result<Option<Invalid>> {
        let respaced = match &self.1 {
            Some(format) => match format.read(input) {
                Ok(values) => format.write(&values),
                Err(error) if error.is_interrupted() => return Err(Error::Interrupted),
                Err(error) => return Ok(Some(error.into())),
            },
            None => {
                let text = input
                    .strip_prefix(b"\xef\xbb\xbf")
                    .unwrap_or(input)
                    .trim_ascii_end();
                let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| {
                    let words = line
                        .split(u8::is_ascii_whitespace)
                        .filter(|word| !word.is_empty());
                    [words.collect::<Vec<_>>().join(&b' '), vec![b'\n']].concat()
                });
                lines.flatten().collect()
            }
        };
        self.0.run_validators(&Case::new(respaced), Start::Cold)
    }

    /// For a valid input, the line of the format whose hidden values could not be checked.
    pub fn unchecked_line(&self, input: &Blob) -> Option<usize> {
        self.1.as_ref()?.read(input).ok()?.unchecked_line()
    }
}

/// Makes valid inputs from seeds.
pub struct RandomInputs<'a> {
    problem: &'a Problem,
    worker: Worker,
    ending: InputEnding,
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
        let ending = InputEnding::of(problem);
        Ok(Self {
            problem,
            worker,
            ending,
        })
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
                None => return Ok(self.ending.apply(case.input)),
                Some(invalid) => reason = invalid.to_string(),
            }
            tracing::debug!(seed, reason, "an input is drawn again");
        }
        Err(SuiteError::NoValidInput(reason).into())
    }
}
