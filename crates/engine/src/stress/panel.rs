//! The programs of a stress test: built once, and opened by each worker.

use std::collections::BTreeMap;

use judge_runner::{CompileError, Mode, Source};

use super::StressOptions;
use crate::check::{Check, Checker};
use crate::problem::Problem;
use crate::program::{Built, Executor, GeneratorProgram, Reference, Role, Validator};
use crate::{Engine, Result};

/// The builds.
pub(super) struct Panel {
    pub(super) solution: Built,
    reference: Reference<Built>,
    pub(super) check: Check<Built>,
    validator: Option<Validator<Built>>,
    generator: Option<GeneratorProgram<Built>>,
}

/// One worker's executors.
pub(super) struct Rig {
    pub(super) solution: Executor,
    pub(super) reference: Reference<Executor>,
    pub(super) checker: Checker,
    pub(super) validator: Option<Validator<Executor>>,
    pub(super) generator: Option<GeneratorProgram<Executor>>,
}

impl Panel {
    pub(super) fn build(
        engine: &Engine,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<Result<Self, CompileError>> {
        let start = options.start();
        let generator = problem.generator.as_ref().filter(|_| !options.exhaustive);
        let others = || -> Result<_> {
            let (reference, (check, (validator, generator))) = rayon::join(
                || engine.build_reference(problem, start),
                || {
                    let validator = || problem.validator.as_ref().map(|it| it.build(engine, start));
                    let generator = || generator.map(|it| it.build(engine, start));
                    rayon::join(
                        || problem.check.build(engine, start),
                        || rayon::join(validator, generator),
                    )
                },
            );
            Ok((
                reference?,
                check?,
                validator.transpose()?,
                generator.transpose()?,
            ))
        };
        let (solution, others) = engine
            .pool
            .join(|| engine.build_solution(problem, source, start), others);
        let (solution, (reference, check, validator, generator)) = (solution?, others?);
        Ok(solution.map(|solution| Self {
            solution,
            reference,
            check,
            validator,
            generator,
        }))
    }

    pub(super) fn rig(&self) -> Rig {
        Rig {
            solution: self.solution.executor(),
            reference: self.reference.executor(),
            checker: self.check.checker(),
            validator: self.validator.as_ref().map(Validator::executor),
            generator: self.generator.as_ref().map(GeneratorProgram::executor),
        }
    }

    pub(super) fn modes(&self) -> BTreeMap<Role, Mode> {
        let mut programs = vec![&self.solution];
        if let Reference::Program(reference) = &self.reference {
            programs.push(reference);
        }
        if let Check::Program(checker, _) = &self.check {
            programs.push(checker);
        }
        programs.extend(self.validator.as_ref().map(|validator| &validator.program));
        programs.extend(self.generator.as_ref().map(|generator| &generator.program));
        programs
            .iter()
            .map(|built| (built.role, built.mode()))
            .collect()
    }
}

impl Rig {
    /// The executor of a program that takes part in a trial.
    pub(super) fn executor(&self, role: Role) -> Option<&Executor> {
        match (role, &self.reference) {
            (Role::Solution, _) => Some(&self.solution),
            (Role::Reference, Reference::Program(executor)) => Some(executor),
            (Role::Checker, _) => self.checker.executor(),
            _ => None,
        }
    }

    /// Whether the last warm runs of the solution and the reference were in fact cold ones.
    pub(super) fn ran_cold(&self) -> bool {
        let executors =
            [Role::Solution, Role::Reference, Role::Checker].map(|role| self.executor(role));
        executors
            .iter()
            .flatten()
            .all(|executor| executor.last_mode() == Mode::Cold)
    }
}
