//! Inputs from a generator program.

use judge_problem::text;
use judge_runner::{Blob, Ending, Run, RunRequest};

use super::{Start, Worker};
use crate::role::describe_ending;
use crate::{Error, Result};

const SEED_PLACE: &str = "{seed}";

/// What a generator is given for `seed`: its low 31 bits, since generators read their seed with
/// `atoi` and `Integer.parseInt`. Locked suites depend on this.
pub(crate) fn seed_argument(seed: u64) -> u64 {
    seed & 0x7fff_ffff
}

impl Worker {
    pub(crate) fn generator_count(&self) -> usize {
        self.generators.len()
    }

    /// The input that the generator of this index prints for `seed`, normalised.
    pub(crate) fn generate(&mut self, generator: usize, seed: u64, start: Start) -> Result<Blob> {
        let decimal = seed_argument(seed).to_string();
        let template = &self.generators[generator].built.args;
        let mut job = RunRequest::default();
        if !template.iter().any(|arg| arg.contains(SEED_PLACE)) {
            job.args.push(decimal.clone());
        }
        let filled = template.iter().map(|arg| arg.replace(SEED_PLACE, &decimal));
        job.args.extend(filled);
        let run = self.run_generator(generator, &job, start)?;
        text::normalised(&run.stdout)
            .map_err(|error| self.generator_failed(generator, &job, error.to_string()))
    }

    /// A run of a generator that ended well. Any other is an error.
    pub(crate) fn run_generator(
        &mut self,
        generator: usize,
        job: &RunRequest,
        start: Start,
    ) -> Result<Run> {
        let run = self.generators[generator].run(job, start)?;
        match (run.ending, start) {
            (Ending::Exited(0), _) => Ok(run),
            (ending, Start::Warm) => {
                tracing::debug!(?ending, "the generator failed warm, so it runs again cold");
                self.run_generator(generator, job, Start::Cold)
            }
            (_, Start::Cold) => Err(self.generator_failed(generator, job, describe_ending(&run))),
        }
    }

    pub(crate) fn generator_failed(
        &self,
        generator: usize,
        job: &RunRequest,
        reason: String,
    ) -> Error {
        let subject = format!("the arguments `{}`", job.args.join(" "));
        self.generators[generator].built.failed(subject, reason)
    }
}
