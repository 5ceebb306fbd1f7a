//! Single inputs: `judge validate` and `judge random`, and the same checks for whole suites.

use judge_generator::{Format, InputError, Sampler};
use judge_problem::{Problem, ProblemError, TestSettings};
use judge_runner::Blob;

use crate::exec::{Executor, GeneratorProgram, Start, Validation, Validator};
use crate::jobs::suite::{SuiteError, derive_seed};
use crate::{Engine, Result};

/// How many draws in a row the validator may refuse.
pub(crate) const MOST_REDRAWS: u64 = 1000;

/// Why an input is not one of the problem's.
#[derive(Clone, Debug)]
pub struct Invalid {
    /// The line and the column, both from 1, if it is the format that refuses it.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub reason: String,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((line, column)) = self.position {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&self.reason)
    }
}

impl From<&InputError> for Invalid {
    fn from(error: &InputError) -> Self {
        Self {
            position: Some((error.line(), error.column())),
            reason: error.to_string(),
        }
    }
}

pub(crate) fn describe_misfit(error: &InputError) -> String {
    Invalid::from(error).to_string()
}

/// Checks inputs against a problem's format and its validator.
pub struct InputCheck<'a> {
    pub(crate) format: Option<&'a Format>,
    pub(crate) validator: Option<Validator<Executor>>,
}

impl<'a> InputCheck<'a> {
    /// Builds the validator, if there is one. Only then is `engine` asked for.
    pub fn new<'e>(
        problem: &'a Problem,
        engine: impl FnOnce() -> Result<&'e Engine>,
    ) -> Result<Self> {
        let validator = match &problem.validator {
            Some(validator) => {
                Some(Validator::build(validator, engine()?, Start::Cold)?.executor())
            }
            None => None,
        };
        let format = problem.format.as_ref().map(|format| &format.format);
        Ok(Self { format, validator })
    }

    /// What is wrong with `input`, byte for byte, if anything.
    pub fn fault(&mut self, input: &Blob) -> Result<Option<Invalid>> {
        self.fault_by(input, |validator| validator.validate(input, Start::Cold))
    }

    /// The same for a test, which may have its own arguments for the validators.
    pub(crate) fn fault_in_test(
        &mut self,
        settings: &TestSettings,
        input: &Blob,
    ) -> Result<Option<Invalid>> {
        self.fault_by(input, |validator| validator.validate_test(settings, input))
    }

    fn fault_by(
        &mut self,
        input: &Blob,
        validate: impl FnOnce(&mut Validator<Executor>) -> Result<Validation>,
    ) -> Result<Option<Invalid>> {
        if let Some(Err(error)) = self.format.map(|format| format.validate(input)) {
            return Ok(Some(Invalid::from(&error)));
        }
        let Some(validator) = &mut self.validator else {
            return Ok(None);
        };
        let refusal = validate(validator)?.err();
        Ok(refusal.map(|reason| Invalid {
            position: None,
            reason,
        }))
    }
}

/// Makes valid inputs from seeds.
pub struct RandomInputs<'a> {
    problem: &'a Problem,
    check: InputCheck<'a>,
    generator: Option<GeneratorProgram<Executor>>,
}

impl<'a> RandomInputs<'a> {
    /// Builds the generator and the validator, if there are any. Only then is `engine` asked for.
    pub fn new<'e>(problem: &'a Problem, engine: impl Fn() -> Result<&'e Engine>) -> Result<Self> {
        let generator = match (&problem.generator, &problem.format) {
            (Some(generator), _) => {
                Some(GeneratorProgram::build(generator, engine()?, Start::Cold)?.executor())
            }
            (None, Some(_)) => None,
            (None, None) => return Err(ProblemError::NoFormat.into()),
        };
        let check = InputCheck::new(problem, engine)?;
        Ok(Self {
            problem,
            check,
            generator,
        })
    }

    /// The input for `seed`. It is the same in every release that has the same latest sampler.
    pub fn input(&mut self, seed: u64) -> Result<Blob> {
        let mut last = None;
        for attempt in 0..MOST_REDRAWS {
            let seed = if attempt == 0 {
                seed
            } else {
                derive_seed(seed, &attempt.to_string())
            };
            let input = match &mut self.generator {
                Some(generator) => generator.generate(seed, Start::Cold)?,
                None => {
                    let format = self.problem.require_format()?;
                    let tree = Sampler::LATEST.sample(&format.format, seed);
                    format
                        .format
                        .write(&tree.map_err(|error| format.gave_up(&error))?)
                        .into()
                }
            };
            last = self.check.fault(&input)?;
            if last.is_none() {
                return Ok(input);
            }
        }
        let reason = last.map(|invalid| invalid.to_string()).unwrap_or_default();
        Err(SuiteError::NoValidInput(reason).into())
    }
}
