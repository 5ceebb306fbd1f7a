//! A program that talks with the solution, and rules on what it says.

use std::time::Duration;

use judge_problem::Problem;
use judge_problem::check::Calling;

use super::{Built, Executor, Start};
use crate::role::Role;
use crate::{Engine, Result};

/// The least CPU time that an interactor gets.
const LEAST_TIME: Duration = Duration::from_secs(10);

/// An interactor. `P` is the program: its build, then one worker's executor.
#[derive(Clone, Debug)]
pub(crate) struct Interactor<P> {
    /// The program.
    pub(crate) program: P,
    /// How it is called.
    pub(crate) calling: Calling,
}

impl Interactor<Built> {
    pub(crate) fn build(
        interactor: &judge_problem::Interactor,
        engine: &Engine,
        problem: &Problem,
    ) -> Result<Interactor<Built>> {
        let mut program =
            engine.build_own(Role::Interactor, &interactor.program, &[], Start::Cold)?;
        // One that spins holds up every test, so it gets less than the other programs of a problem.
        // A package may count on a whole minute.
        if !problem.is_package() {
            program.limits.cpu = LEAST_TIME.max(problem.limits().cpu * 5);
        }
        // It must outlast the slowest solution that it waits for.
        program.limits.wall += program.limits.cpu + problem.limits().wall * 10;
        Ok(Interactor {
            program,
            calling: interactor.calling.clone(),
        })
    }

    pub(crate) fn executor(&self) -> Interactor<Executor> {
        Interactor {
            program: self.program.executor(),
            calling: self.calling.clone(),
        }
    }
}
