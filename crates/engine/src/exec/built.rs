//! A program that is ready to run, with its limits.

use judge_core::Solver;
use judge_runner::{Limits, Mode, Program, Runner, WarmProgram};

use crate::Error;
use crate::role::{ProgramError, Role};

/// A built program, shared by all workers.
#[derive(Clone)]
pub struct Built {
    pub(crate) role: Role,
    /// What messages call it.
    pub name: String,
    /// With the language's allowance.
    pub limits: Limits,
    /// The arguments of every run, which come before a case's own.
    pub(crate) args: Vec<String>,
    pub(super) code: Code,
}

/// What a run executes.
#[derive(Clone)]
pub(super) enum Code {
    Sandboxed(Program, WarmProgram, Runner),
    /// Called in this process.
    Solver(&'static Solver),
    #[cfg(test)]
    Fake(std::sync::Arc<super::fake::Fake>),
}

impl Built {
    /// The runner's program, unless it is built in.
    pub fn program(&self) -> Option<&Program> {
        match &self.code {
            Code::Sandboxed(program, ..) => Some(program),
            _ => None,
        }
    }

    pub(super) fn is_builtin(&self) -> bool {
        matches!(self.code, Code::Solver(_))
    }

    /// A hash of all that it was built from.
    pub(crate) fn key(&self) -> &str {
        self.program().map_or(&self.name, Program::key)
    }

    /// The name of its language.
    pub fn language(&self) -> &str {
        self.program().map_or("", Program::language)
    }

    /// `base`, with the allowance of its language.
    pub fn allowed(&self, base: Limits) -> Limits {
        self.program().map_or(base, |program| program.limits(base))
    }

    /// The fastest mode that is still sound for this program.
    pub(crate) fn mode(&self) -> Mode {
        match &self.code {
            Code::Sandboxed(_, warmed, _) => warmed.mode(),
            Code::Solver(_) => Mode::Cold,
            #[cfg(test)]
            Code::Fake(fake) => fake.mode(),
        }
    }

    /// Gives up `mode`, on every worker.
    pub(crate) fn demote(&self, mode: Mode) {
        match &self.code {
            Code::Sandboxed(_, warmed, _) => warmed.demote(mode),
            Code::Solver(_) => {}
            #[cfg(test)]
            Code::Fake(fake) => fake.demote(),
        }
    }

    /// The error for a run on `subject` that ended badly.
    pub(crate) fn failed(&self, subject: impl Into<String>, reason: String) -> Error {
        Error::from(ProgramError::Run {
            role: self.role,
            name: self.name.clone(),
            subject: subject.into(),
            reason,
        })
    }
}
