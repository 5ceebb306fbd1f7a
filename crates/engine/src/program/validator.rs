//! A program that rules on inputs, for the promises that no format can state.

use std::path::PathBuf;

use judge_runner::{Blob, Ending};

use super::{Built, Executor, Role, Start, describe_ending, first_lines};
use crate::check::Protocol;
use crate::{Engine, Result};

/// `assert` in C and C++ raises this signal, and is a usual way to refuse an input.
const SIGABRT: i32 = 6;

/// A validator. `P` is the program: its path, then its build, then one worker's executor.
#[derive(Clone, Debug)]
pub struct Validator<P = PathBuf> {
    /// The program. It reads the input on standard input.
    pub program: P,
    /// Which exit code means valid.
    pub protocol: Protocol,
}

/// `Err` holds the reason why an input is invalid.
pub(crate) type Validation = Result<(), String>;

impl Validator {
    pub(crate) fn build(&self, engine: &Engine, start: Start) -> Result<Validator<Built>> {
        Ok(Validator {
            program: engine.build_own(Role::Validator, &self.program, &[], start)?,
            protocol: self.protocol,
        })
    }
}

impl Validator<Built> {
    pub(crate) fn executor(&self) -> Validator<Executor> {
        Validator {
            program: self.program.executor(),
            protocol: self.protocol,
        }
    }
}

impl Validator<Executor> {
    /// A validator that hangs or crashes is an error: its silence must not thin out the inputs.
    pub(crate) fn validate(&mut self, input: &Blob, start: Start) -> Result<Validation> {
        let run = self.program.run_on(input, start)?;
        match run.ending {
            Ending::Exited(code) if code == self.protocol.success() => Ok(Ok(())),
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
            _ if start == Start::Warm => self.validate(input, Start::Cold),
            _ => {
                let subject = format!("the input `{}`", first_lines(input));
                Err(self
                    .program
                    .built
                    .failed(subject, describe_ending(&run))
                    .into())
            }
        }
    }
}
