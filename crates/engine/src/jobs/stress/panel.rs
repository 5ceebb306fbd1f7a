//! The programs of a stress test: built once, and opened by each worker.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_problem::Problem;
use judge_runner::{CompileError, Mode, Source};

use super::{InputSet, StressOptions};
use crate::exec::{
    Built, Check, Executor, GeneratorProgram, Jury, Referee, Reference, Start, Validator,
};
use crate::role::Role;
use crate::{Engine, Result};

/// The builds.
pub(super) struct Panel {
    pub(super) solution: Built,
    reference: Option<Reference<Built>>,
    pub(super) jury: Jury,
    plain: bool,
    validator: Option<Validator<Built>>,
    generator: Option<GeneratorProgram<Built>>,
    shunned: Arc<InputSet>,
}

/// One worker's executors.
pub(super) struct Rig {
    pub(super) solution: Executor,
    /// An interactive problem may do without one.
    pub(super) reference: Option<Reference<Executor>>,
    pub(super) referee: Referee,
    /// Whether the programs can be run without the referee, and so warm.
    pub(super) plain: bool,
    pub(super) validator: Option<Validator<Executor>>,
    pub(super) generator: Option<GeneratorProgram<Executor>>,
    pub(super) shunned: Arc<InputSet>,
}

impl Panel {
    pub(super) fn build(
        engine: &Engine,
        problem: &Problem,
        source: &Source,
        options: &StressOptions,
    ) -> Result<Result<Self, CompileError>> {
        let (start, plain) = (options.start(), problem.is_plain());
        let played = if plain { start } else { Start::Cold };
        let generator = problem.generator.as_ref().filter(|_| !options.exhaustive);
        let others = || -> Result<_> {
            let (reference, (jury, (validator, generator))) = rayon::join(
                || {
                    problem
                        .reference
                        .as_ref()
                        .map(|_| engine.build_reference(problem, played))
                },
                || {
                    let validator = || {
                        problem
                            .validator
                            .as_ref()
                            .map(|it| Validator::build(it, engine, start))
                    };
                    let generator =
                        || generator.map(|it| GeneratorProgram::build(it, engine, start));
                    rayon::join(
                        || Jury::build(engine, problem, played),
                        || rayon::join(validator, generator),
                    )
                },
            );
            Ok((
                reference.transpose()?,
                jury?,
                validator.transpose()?,
                generator.transpose()?,
            ))
        };
        let (solution, others) = engine
            .pool
            .join(|| engine.build_solution(problem, source, played), others);
        let (mut solution, (mut reference, jury, validator, generator)) = (solution?, others?);
        if let Some(hurry) = options.hurry {
            let reference = match &mut reference {
                Some(Reference::Program(built)) => Some(built),
                _ => None,
            };
            for built in solution.iter_mut().chain(reference) {
                built.limits.cpu = built.limits.cpu.min(hurry / 2);
                built.limits.wall = built.limits.wall.min(hurry);
            }
        }
        Ok(solution.map(|solution| Self {
            solution,
            reference,
            jury,
            plain,
            validator,
            generator,
            shunned: Arc::clone(&options.shunned),
        }))
    }

    pub(super) fn rig(&self) -> Rig {
        Rig {
            solution: self.solution.executor(),
            reference: self.reference.as_ref().map(Reference::executor),
            referee: self.jury.referee(),
            plain: self.plain,
            validator: self.validator.as_ref().map(Validator::executor),
            generator: self.generator.as_ref().map(GeneratorProgram::executor),
            shunned: Arc::clone(&self.shunned),
        }
    }

    pub(super) fn modes(&self) -> BTreeMap<Role, Mode> {
        self.programs()
            .map(|built| (built.role, built.mode()))
            .collect()
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &Built> {
        let mut programs = vec![&self.solution];
        if let Some(Reference::Program(reference)) = &self.reference {
            programs.push(reference);
        }
        if let Check::Program(checker, _) = &self.jury.check {
            programs.push(checker);
        }
        programs.extend(
            self.jury
                .interactor
                .as_ref()
                .map(|interactor| &interactor.program),
        );
        programs.extend(
            self.validator
                .iter()
                .flat_map(|validator| &validator.programs),
        );
        programs.extend(self.generator.as_ref().map(|generator| &generator.program));
        programs.into_iter()
    }
}

impl Rig {
    /// Ends the reference's later runs after this much CPU time.
    pub(super) fn stop_reference_after(&mut self, cpu: Duration) {
        if let Some(reference) = &mut self.reference {
            reference.stop_after(cpu);
        }
    }

    /// The reference, if it can be run by itself, with no referee.
    pub(super) fn plain_reference(&mut self) -> Option<&mut Reference<Executor>> {
        self.reference.as_mut().filter(|_| self.plain)
    }
}
