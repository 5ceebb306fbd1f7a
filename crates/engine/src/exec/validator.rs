//! A program that rules on inputs, for the promises that no format can state.

use judge_problem::check::Protocol;
use judge_problem::{TestSettings, ValidatorArgs, read_files};
use judge_runner::{Blob, Ending, Job};

use super::{Built, Executor, Start};
use crate::role::{Role, describe_ending, first_lines};
use crate::{Engine, Result};

/// `assert` in C and C++ raises this signal, and is a usual way to refuse an input.
const SIGABRT: i32 = 6;

/// A problem's validators. `P` is a program: its build, then one worker's executor.
#[derive(Clone, Debug)]
pub(crate) struct Validator<P> {
    /// Each reads the input on standard input, and all must accept it.
    pub(crate) programs: Vec<P>,
    /// Which exit code means valid.
    protocol: Protocol,
    /// For an input that has no settings of its own.
    args: ValidatorArgs,
}

/// `Err` holds the reason why an input is invalid.
pub(crate) type Validation = Result<(), String>;

impl<P> Validator<P> {
    fn with<Q>(&self, programs: Vec<Q>) -> Validator<Q> {
        Validator {
            programs,
            protocol: self.protocol,
            args: self.args.clone(),
        }
    }
}

impl Validator<Built> {
    pub(crate) fn build(
        validator: &judge_problem::Validator,
        engine: &Engine,
        start: Start,
    ) -> Result<Self> {
        let build =
            |program: &std::path::PathBuf| engine.build_own(Role::Validator, program, &[], start);
        Ok(Self {
            programs: validator
                .programs
                .iter()
                .map(build)
                .collect::<Result<_>>()?,
            protocol: validator.protocol,
            args: validator.args.clone(),
        })
    }

    pub(crate) fn executor(&self) -> Validator<Executor> {
        self.with(self.programs.iter().map(Built::executor).collect())
    }
}

impl Validator<Executor> {
    pub(crate) fn validate(&mut self, input: &Blob, start: Start) -> Result<Validation> {
        self.consult(&TestSettings::default(), input, start)
    }

    /// As [`Validator::validate`], for a test with settings of its own.
    pub(crate) fn validate_test(
        &mut self,
        settings: &TestSettings,
        input: &Blob,
    ) -> Result<Validation> {
        self.consult(settings, input, Start::Cold)
    }

    fn consult(
        &mut self,
        settings: &TestSettings,
        input: &Blob,
        start: Start,
    ) -> Result<Validation> {
        for program in &mut self.programs {
            let own = settings
                .validator_args
                .as_ref()
                .unwrap_or(&self.args)
                .of(program.built.name.as_ref());
            let (args, files) = ([own, &settings.args].concat(), read_files(&settings.files)?);
            let validation = ask(
                program,
                self.protocol,
                &Job {
                    input: input.clone(),
                    args,
                    files,
                    ..Job::default()
                },
                start,
            )?;
            if validation.is_err() {
                return Ok(validation);
            }
        }
        Ok(Ok(()))
    }
}

/// A validator that hangs or crashes is an error: its silence must not thin out the inputs.
fn ask(program: &mut Executor, protocol: Protocol, job: &Job, start: Start) -> Result<Validation> {
    let run = program.run(job, start)?;
    match run.ending {
        Ending::Exited(code) if code == protocol.success() => Ok(Ok(())),
        Ending::Exited(_) | Ending::Signalled(SIGABRT) => {
            let said = if run.stderr.is_empty() {
                first_lines(&run.stdout)
            } else {
                String::new()
            };
            let reason = if said.is_empty() {
                describe_ending(&run)
            } else {
                said
            };
            Ok(Err(format!("the validator refuses it: {reason}")))
        }
        _ if start == Start::Warm => ask(program, protocol, job, Start::Cold),
        _ => {
            let subject = format!("the input `{}`", first_lines(&job.input));
            Err(program.built.failed(subject, describe_ending(&run)).into())
        }
    }
}
