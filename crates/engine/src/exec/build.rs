//! From a source to a [`Built`], with the files and the limits that go with its role.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_core::Solver;
use judge_problem::{PYTHON_2, Problem, is_python_2, text};
use judge_runner::{Build, Bytes, CompileError, Limits, Program, Source, WarmProgram};

use super::built::Code;
use super::{Built, Start};
use crate::role::{ProgramError, Role};
use crate::{Engine, Result};

/// The limits of the problem's own programs. They are there to end an endless loop, and to be far
/// from anything that a slow reference or checker needs.
const AMPLE: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: Bytes::mib(2048),
    output: text::LARGEST_TEST,
};
/// The least CPU time that an interactor gets.
const LEAST_INTERACTOR_TIME: Duration = Duration::from_secs(10);

impl Built {
    fn new(role: Role, name: String, code: Code) -> Self {
        Self {
            role,
            name,
            limits: AMPLE,
            args: Vec::new(),
            code,
        }
    }

    pub(super) fn of_solver(solver: &'static Solver) -> Self {
        Self::new(Role::Reference, solver.name().into(), Code::Solver(solver))
    }
}

impl Engine {
    /// Builds a solution. That it does not compile is a verdict, not an error.
    pub fn build_solution(
        &self,
        problem: &Problem,
        source: &Source,
        start: Start,
    ) -> Result<Result<Built, CompileError>> {
        let source = match self.solution_source(problem, source) {
            Ok(source) => source,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let built = self.build(problem, Role::Solution, &source, start)?;
        Ok(built.map(|built| Built {
            // A package's limits are a contest's, the same for every language.
            limits: if problem.is_package() && !source.sanitize {
                problem.limits()
            } else {
                built.allowed(problem.limits())
            },
            ..built
        }))
    }

    /// A solution's source with all that the problem adds to it, unless the problem refuses it.
    pub(crate) fn solution_source(
        &self,
        problem: &Problem,
        source: &Source,
    ) -> Result<Source, CompileError> {
        let languages = self.runner.languages();
        let mut source = self.complete(source.clone(), &problem.supplied_to(source, languages));
        source.unbuffered = problem.ever_ignores_prompts();
        // The reference is the teacher's own, also when it is judged as a submission.
        if problem.is_reference(&source.path) {
            problem.describe_reference(&mut source);
        } else {
            source.functions.clone_from(&problem.functions);
            source.languages.clone_from(&problem.languages);
            source.build.clone_from(&problem.build);
            source.forbid.clone_from(&problem.forbid);
            source.forbid_leaks = problem.forbid_leaks;
        }
        if let Some(package) = &problem.package {
            package.admission.admit(&source, languages)?;
            source.path = package.filled_copy(&source.path).unwrap_or(source.path);
        }
        Ok(source)
    }

    /// Builds one of the problem's own programs.
    pub(super) fn build_own(
        &self,
        problem: &Problem,
        role: Role,
        path: &Path,
        start: Start,
    ) -> Result<Built> {
        let supplied = match role {
            Role::Reference => problem.supplied_to(&Source::new(path), self.runner.languages()),
            _ => Vec::new(),
        };
        let mut source = self.own_source(path, &supplied);
        if role == Role::Reference {
            problem.describe_reference(&mut source);
            source.is_reference = true;
            source.unbuffered = problem.ever_ignores_prompts();
        }
        let built = self.build(problem, role, &source, start)?;
        let mut built = built.map_err(|error| ProgramError::Build {
            role,
            name: path.display().to_string(),
            message: error.message,
        })?;
        let base = problem.limits();
        let (allowed, limits) = (built.allowed(base), &mut built.limits);
        if role == Role::Reference {
            limits.cpu = limits.cpu.max(allowed.cpu);
            limits.wall = limits.wall.max(allowed.wall);
            limits.memory = limits.memory.max(allowed.memory);
        } else if role == Role::Interactor {
            // One that spins holds up every test, so it gets less than the other programs of a
            // problem. A package may count on a whole minute.
            if !problem.is_package() {
                limits.cpu = LEAST_INTERACTOR_TIME.max(base.cpu * 5);
            }
            // It must outlast the slowest solution that it waits for.
            limits.wall += limits.cpu + base.wall * 10;
        }
        Ok(built)
    }

    /// The source of a program that the user wrote or trusts.
    pub(crate) fn own_source(&self, path: &Path, supplied: &[PathBuf]) -> Source {
        let mut source = Source::new(path);
        source.own = true;
        if is_python_2(path) && self.runner.languages().find(PYTHON_2).is_some() {
            source.language = Some(PYTHON_2.into());
        }
        self.complete(source, supplied)
    }

    fn complete(&self, mut source: Source, supplied: &[PathBuf]) -> Source {
        source.include.extend_from_slice(&self.include);
        source.supplied.extend_from_slice(supplied);
        source
    }

    fn warn_of_unused_rules(&self, source: &Source, program: &Program) {
        let (name, language) = (source.path.display(), program.language());
        let warn = |kind, message: String| self.report(crate::Warning::new(kind, message));
        if !source.forbid.is_empty() && !program.has_known_syntax() {
            warn(
                "forbid-unchecked",
                format!(
                    "{name} was not checked for what is forbidden, since the syntax of {language} cannot be read"
                ),
            );
        }
        if source.forbid_leaks && !program.checks_leaks() {
            warn(
                "leaks-unchecked",
                format!(
                    "{name} is not checked for leaks, since it is in {language} and not in C or C++"
                ),
            );
        }
        // Of a class, `grade` says this once.
        if program.ignores_makefile() && source.own {
            warn(
                "makefile-ignored",
                format!(
                    "the Makefile of {name} is not used; `build = {{ command = \"make\", program = \"NAME\" }}` in problem.toml builds with it"
                ),
            );
        }
        if program.has_build_command() && (source.sanitize || !source.flags.is_empty()) {
            warn(
                "flags-ignored",
                format!("--flags and --sanitize do not reach the `build` command of {name}"),
            );
        }
    }

    fn build(
        &self,
        problem: &Problem,
        role: Role,
        source: &Source,
        start: Start,
    ) -> Result<Result<Built, CompileError>> {
        let name = source.path.display().to_string();
        #[cfg(test)]
        if let Some(fake) = super::fake::Fake::at(&source.path) {
            return Ok(Ok(Built::new(role, name, Code::Fake(fake))));
        }
        let typed = problem.package.as_ref().and_then(|it| it.typed(source));
        let program = match self.runner.build(typed.as_ref().unwrap_or(source))? {
            Build::Ready(program) => program,
            Build::Failed(error) => return Ok(Err(error)),
        };
        self.warn_of_unused_rules(source, &program);
        let warmed = match (start, role) {
            (Start::Cold, _) => WarmProgram::cold(&program),
            (_, Role::Validator | Role::Generator) => self.runner.warm(&program)?,
            _ if problem.is_plain() => self.runner.warm(&program)?,
            _ => {
                tracing::debug!(%role, name, "runs cold: the problem has an interactor, files or passes");
                WarmProgram::cold(&program)
            }
        };
        let code = Code::Sandboxed(program, warmed, self.runner.clone());
        Ok(Ok(Built::new(role, name, code)))
    }
}
