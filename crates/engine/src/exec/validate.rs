//! Is this an input of the problem? The format says, and then the validators.

use std::fmt;

use judge_generator::InputError;
use judge_problem::read_files;
use judge_runner::{Ending, RunRequest};

use super::{Case, Executor, Start, Worker};
use crate::role::{describe_ending, describe_input, first_lines};
use crate::{Error, Result};

/// `assert` in C and C++ raises this signal, and is a usual way to refuse an input.
const SIGABRT: i32 = 6;

/// Why an input is not one of the problem's.
#[derive(Clone, Debug)]
pub struct Invalid {
    /// The line and the column, both from 1, if it is the format that refuses it.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub reason: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(out, "line {line}, column {column}: ")?;
        }
        out.write_str(&self.reason)
    }
}

impl From<InputError> for Invalid {
    fn from(error: InputError) -> Self {
        Self {
            position: Some((error.line(), error.column())),
            reason: error.to_string(),
        }
    }
}

impl Worker {
    /// What is wrong with the input, byte for byte, if anything.
    pub fn validate(&mut self, case: &Case) -> Result<Option<Invalid>> {
        let format = self.problem.format.as_ref();
        match format.map(|format| format.format.validate(&case.input)) {
            Some(Err(error)) if error.is_interrupted() => Err(Error::Interrupted),
            Some(Err(error)) => Ok(Some(error.into())),
            _ => self.run_validators(case, Start::Cold),
        }
    }

    /// As [`Worker::validate`], for an input that is known to fit the format.
    pub(crate) fn run_validators(&mut self, case: &Case, start: Start) -> Result<Option<Invalid>> {
        let Some(validator) = &self.problem.validator else {
            return Ok(None);
        };
        let settings = case.settings();
        let args = settings.validator_args.as_ref().unwrap_or(&validator.args);
        for program in &mut self.validators {
            let job = RunRequest {
                input: case.input.clone(),
                args: [args.of(program.built.name.as_ref()), &settings.args].concat(),
                files: read_files(&settings.files)?,
                ..RunRequest::default()
            };
            if let Some(reason) = refusal(program, validator.protocol.success(), &job, start)? {
                let reason = format!("the validator refuses it: {reason}");
                let position = None;
                return Ok(Some(Invalid { position, reason }));
            }
        }
        Ok(None)
    }
}

/// A validator that hangs or crashes is an error: its silence must not thin out the inputs.
fn refusal(
    program: &mut Executor,
    valid: i32,
    job: &RunRequest,
    start: Start,
) -> Result<Option<String>> {
    let run = program.run(job, start)?;
    match run.ending {
        Ending::Exited(code) if code == valid => Ok(None),
        Ending::Exited(_) | Ending::Signalled(SIGABRT) => {
            Ok(Some(match first_lines(&run.stdout) {
                said if run.stderr.is_empty() && !said.is_empty() => said,
                _ => describe_ending(&run),
            }))
        }
        ending if start == Start::Warm => {
            tracing::debug!(?ending, "the validator failed warm, so it runs again cold");
            refusal(program, valid, job, Start::Cold)
        }
        _ => Err(program
            .built
            .failed(describe_input(&job.input), describe_ending(&run))),
    }
}
