//! A program that talks with the solution, and rules on what it says.

use std::path::PathBuf;
use std::time::Duration;

use super::{Built, Executor, Role, Start};
use crate::check::Calling;
use crate::problem::Problem;
use crate::{Engine, Result};

/// The least CPU time that an interactor gets.
const LEAST_TIME: Duration = Duration::from_secs(10);

/// An interactor. `P` is the program: its path, then its build, then one worker's executor.
#[derive(Clone, Debug)]
pub struct Interactor<P = PathBuf> {
    /// The program.
    pub program: P,
    /// How it is called.
    pub calling: Calling,
}

impl Interactor {
    pub(crate) fn build(&self, engine: &Engine, problem: &Problem) -> Result<Interactor<Built>> {
        let mut program = engine.build_own(Role::Interactor, &self.program, &[], Start::Cold)?;
        // One that spins holds up every test, so it gets less than the other programs of a problem.
        // A package may count on a whole minute.
        if !problem.is_package() {
            program.limits.cpu = LEAST_TIME.max(problem.limits().cpu * 5);
        }
        // It must outlast the slowest solution that it waits for.
        program.limits.wall += program.limits.cpu + problem.limits().wall * 10;
        Ok(Interactor {
            program,
            calling: self.calling.clone(),
        })
    }
}

impl Interactor<Built> {
    pub(crate) fn executor(&self) -> Interactor<Executor> {
        Interactor {
            program: self.program.executor(),
            calling: self.calling.clone(),
        }
    }
}
