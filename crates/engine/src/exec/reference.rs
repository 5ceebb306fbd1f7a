//! The source of right answers: a solver of `core`, called in process, or a program.

use std::time::{Duration, Instant};

use judge_core::Solver;
use judge_problem::Problem;
use judge_runner::{Blob, Ending, Job, Mode, Run, Source};

use super::{Built, Executor, Start};
use crate::role::{ProgramError, Role, describe_ending};
use crate::{Engine, Result};

/// A reference. `P` is a program: its build, then one worker's executor.
#[derive(Clone, Debug)]
pub(crate) enum Reference<P> {
    /// A solver of `core`.
    Builtin(&'static Solver),
    /// A source in any language.
    Program(P),
}

impl Engine {
    pub(crate) fn build_reference(
        &self,
        problem: &Problem,
        start: Start,
    ) -> Result<Reference<Built>> {
        Ok(match problem.require_reference()? {
            judge_problem::Reference::Builtin(solver) => Reference::Builtin(solver),
            judge_problem::Reference::Program(path) => {
                let supplied = problem.supplied_to(&Source::new(path), self.runner.languages());
                let mut built = self.build_own(Role::Reference, path, &supplied, start)?;
                let allowed = built.program.limits(problem.limits());
                built.limits.cpu = built.limits.cpu.max(allowed.cpu);
                built.limits.wall = built.limits.wall.max(allowed.wall);
                built.limits.memory = built.limits.memory.max(allowed.memory);
                Reference::Program(built)
            }
        })
    }
}

impl Reference<Built> {
    pub(crate) fn executor(&self) -> Reference<Executor> {
        match self {
            Self::Builtin(solver) => Reference::Builtin(solver),
            Self::Program(built) => Reference::Program(built.executor()),
        }
    }
}

impl Reference<Executor> {
    pub(crate) fn run_on(&mut self, input: &Blob, start: Start) -> Result<Run> {
        match self {
            Self::Builtin(solver) => Ok(solve(solver, input)),
            Self::Program(executor) => executor.run_on(input, start),
        }
    }

    /// Runs a prefix of `jobs` warm, at least one.
    pub(crate) fn run_some(&mut self, jobs: &[Job], deadline: Instant) -> Result<Vec<Run>> {
        match self {
            Self::Builtin(solver) => Ok(jobs.iter().map(|job| solve(solver, &job.input)).collect()),
            Self::Program(executor) => executor.run_some(jobs, deadline),
        }
    }

    /// The answer to `input`, from a cold run. `subject` names the input in an error.
    pub(crate) fn answer(&mut self, input: &Blob, subject: &str) -> Result<Blob> {
        let run = self.run_on(input, Start::Cold)?;
        if run.ending == Ending::Exited(0) {
            return Ok(run.stdout);
        }
        Err(ProgramError::Run {
            role: Role::Reference,
            name: match self {
                Self::Builtin(solver) => solver.name().to_owned(),
                Self::Program(executor) => executor.built.name.clone(),
            },
            subject: subject.to_owned(),
            reason: describe_ending(&run),
        }
        .into())
    }

    /// Ends later runs after this much CPU time, or at the reference's own limit if that is less.
    pub(crate) fn stop_after(&mut self, cpu: Duration) {
        if let Self::Program(executor) = self {
            executor.stop_after(cpu.min(executor.built.limits.cpu));
        }
    }
}

/// Calls a solver as if it were a program that takes no time and exits with 1 on a bad input.
fn solve(solver: &Solver, input: &[u8]) -> Run {
    let exited = |code| Run::bare(Ending::Exited(code), Mode::Cold);
    match solver.solve(input) {
        Ok(answer) => Run {
            stdout: answer.into(),
            ..exited(0)
        },
        Err(error) => Run {
            reason: Some(format!("line {}: {error}", error.line())),
            ..exited(1)
        },
    }
}
