//! A program that is ready to run, with its limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_problem::{PYTHON_2, Problem, is_python_2, text};
use judge_runner::{Build, Bytes, CompileError, Limits, Mode, Program, Runner, Source, Warmed};

use super::{Executor, Start};
use crate::role::{ProgramError, Role};
use crate::{Engine, Result};

/// The limits of the problem's own programs. They are there to end a runaway, and to be far from
/// anything that a slow reference or checker needs.
const AMPLE: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: Bytes::mib(2048),
    output: text::LARGEST_TEST,
};

/// A built program, shared by all workers.
#[derive(Clone)]
pub(crate) struct Built {
    pub(crate) role: Role,
    pub(crate) name: String,
    pub(crate) program: Program,
    /// With the language's allowance.
    pub(crate) limits: Limits,
    pub(super) warmed: Warmed,
    pub(super) runner: Runner,
}

impl Built {
    pub(crate) fn executor(&self) -> Executor {
        Executor::new(self.clone())
    }

    /// The fastest mode that is still true for this program.
    pub(crate) fn mode(&self) -> Mode {
        self.warmed.mode()
    }

    /// Gives up `mode`, on every worker.
    pub(crate) fn demote(&self, mode: Mode) {
        self.warmed.demote(mode);
    }

    /// The error for a run on `subject` that ended badly.
    pub(crate) fn failed(&self, subject: impl Into<String>, reason: String) -> ProgramError {
        ProgramError::Run {
            role: self.role,
            name: self.name.clone(),
            subject: subject.into(),
            reason,
        }
    }
}

impl Engine {
    /// Builds a program on trial. That it does not compile is a verdict, not an error.
    pub(crate) fn build_solution(
        &self,
        problem: &Problem,
        source: &Source,
        start: Start,
    ) -> Result<Result<Built, CompileError>> {
        let source = match self.solution_source(problem, source) {
            Ok(source) => source,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.build(Role::Solution, &source, start, |program| {
            // A package's limits are a contest's, the same for every language.
            if problem.is_package() && !source.sanitize {
                problem.limits()
            } else {
                program.limits(problem.limits())
            }
        })
    }

    /// A solution's source with all that the problem adds to it, unless the problem refuses it.
    pub(crate) fn solution_source(
        &self,
        problem: &Problem,
        source: &Source,
    ) -> Result<Source, CompileError> {
        let languages = self.runner.languages();
        let mut source = self.complete(source.clone(), &problem.supplied_to(source, languages));
        if let Some(package) = &problem.package {
            package.admission.admit(&source, languages)?;
            source.path = package.filled_copy(&source.path).unwrap_or(source.path);
        }
        Ok(source)
    }

    /// Builds one of the problem's own programs.
    pub(crate) fn build_own(
        &self,
        role: Role,
        path: &Path,
        supplied: &[PathBuf],
        start: Start,
    ) -> Result<Built> {
        let built = self.build(role, &self.own_source(path, supplied), start, |_| AMPLE)?;
        Ok(built.map_err(|error| ProgramError::Build {
            role,
            name: path.display().to_string(),
            message: error.message,
        })?)
    }

    /// The source of a program that the user wrote or trusts.
    pub(crate) fn own_source(&self, path: &Path, supplied: &[PathBuf]) -> Source {
        let mut source = Source::new(path);
        source.own = true;
        if self.runner.languages().find(PYTHON_2).is_some() && is_python_2(path) {
            source.language = Some(PYTHON_2.into());
        }
        self.complete(source, supplied)
    }

    fn complete(&self, mut source: Source, supplied: &[PathBuf]) -> Source {
        source.include.extend_from_slice(&self.include);
        source.supplied.extend_from_slice(supplied);
        source
    }

    fn build(
        &self,
        role: Role,
        source: &Source,
        start: Start,
        limits: impl FnOnce(&Program) -> Limits,
    ) -> Result<Result<Built, CompileError>> {
        let program = match self.runner.build(source)? {
            Build::Ready(program) => program,
            Build::Failed(error) => return Ok(Err(error)),
        };
        Ok(Ok(Built {
            role,
            name: source.path.display().to_string(),
            limits: limits(&program),
            warmed: match start {
                Start::Warm => self.runner.warm(&program)?,
                Start::Cold => Warmed::cold(&program),
            },
            program,
            runner: self.runner.clone(),
        }))
    }
}
