//! A program that prints an input, given a seed.

use judge_problem::text;
use judge_runner::{Blob, Ending, Job};

use super::{Built, Executor, Start};
use crate::role::{Role, describe_ending};
use crate::{Engine, Result};

const SEED_PLACE: &str = "{seed}";

/// A generator. `P` is the program: its build, then one worker's executor.
#[derive(Clone, Debug)]
pub(crate) struct GeneratorProgram<P> {
    /// The program.
    pub(crate) program: P,
    /// Its arguments. The seed replaces `{seed}`, or else goes before them all.
    pub(crate) args: Vec<String>,
}

impl GeneratorProgram<Built> {
    /// What the program is given for `seed`: its low 31 bits, since generators read their seed with
    /// `atoi` and `Integer.parseInt`. Locked suites depend on this.
    pub(crate) fn argument(seed: u64) -> u64 {
        seed & 0x7fff_ffff
    }

    pub(crate) fn build(
        generator: &judge_problem::GeneratorProgram,
        engine: &Engine,
        start: Start,
    ) -> Result<GeneratorProgram<Built>> {
        Ok(GeneratorProgram {
            program: engine.build_own(Role::Generator, &generator.program, &[], start)?,
            args: generator.args.clone(),
        })
    }

    pub(crate) fn executor(&self) -> GeneratorProgram<Executor> {
        GeneratorProgram {
            program: self.program.executor(),
            args: self.args.clone(),
        }
    }
}

impl GeneratorProgram<Executor> {
    /// The input for `seed`, normalised.
    pub(crate) fn generate(&mut self, seed: u64, start: Start) -> Result<Blob> {
        let decimal = GeneratorProgram::argument(seed).to_string();
        let mut args: Vec<String> = self
            .args
            .iter()
            .map(|arg| arg.replace(SEED_PLACE, &decimal))
            .collect();
        if !self.args.iter().any(|arg| arg.contains(SEED_PLACE)) {
            args.insert(0, decimal);
        }
        let job = Job {
            args,
            ..Job::default()
        };
        let run = self.program.run(&job, start)?;
        let reason = match (run.ending, start) {
            (Ending::Exited(0), _) => match text::normalised(&run.stdout) {
                Ok(input) => return Ok(input),
                Err(error) => error.to_string(),
            },
            (_, Start::Warm) => return self.generate(seed, Start::Cold),
            (_, Start::Cold) => describe_ending(&run),
        };
        let subject = format!("the arguments `{}`", job.args.join(" "));
        Err(self.program.built.failed(subject, reason).into())
    }
}
