//! A problem's own programs: built once, and opened by each worker.

use std::path::Path;
use std::sync::Arc;

use judge_problem::check::Check;
use judge_problem::{GeneratorProgram, Problem, Reference};
use judge_runner::{Key, Source};
use rayon::prelude::*;

use super::agreement::{Agreeing, Agreement};
use super::{Built, Executor, Start};
use crate::role::{ProgramError, Role};
use crate::{Engine, Result};

/// The roles that [`Worker::judge`] needs.
pub const JUDGING: &[Role] = &[Role::Checker, Role::Interactor];
/// The roles that [`Worker::answer`] needs.
pub const ANSWERING: &[Role] = &[Role::Reference, Role::Checker, Role::Interactor];

/// The programs of a problem that one job needs, shared by all of its workers.
pub struct Programs {
    pub(crate) problem: Arc<Problem>,
    built: Vec<Built>,
    agreement: Option<Agreement<Built>>,
}

/// One thread's sandboxes for the [`Programs`]. Each is opened when it is first needed.
pub struct Worker {
    pub(super) problem: Arc<Problem>,
    /// [`Problem::is_plain`], which is too slow to ask for each case.
    pub is_plain: bool,
    /// Whether the checker also rules on an output that has no answer.
    pub(crate) checks_alone: bool,
    pub(super) reference: Option<Executor>,
    pub(super) checker: Option<Executor>,
    pub(super) interactor: Option<Executor>,
    pub(super) validators: Vec<Executor>,
    pub(super) generators: Vec<Executor>,
    pub(super) agreement: Option<Agreement<Agreeing>>,
}

impl Engine {
    /// Builds, side by side, whichever of these roles the problem has a program for.
    pub fn build_programs(
        &self,
        problem: &Problem,
        roles: &[Role],
        start: Start,
    ) -> Result<Programs> {
        Programs::build(|| Ok(self), problem, roles, start)
    }
}

impl Programs {
    /// As [`Engine::build_programs`], but asks for the engine only if there is a source to build.
    pub(crate) fn build<'e>(
        engine: impl FnOnce() -> Result<&'e Engine>,
        problem: &Problem,
        roles: &[Role],
        start: Start,
    ) -> Result<Self> {
        if roles.contains(&Role::Interactor) {
            problem.require_interactor_if_due()?;
        }
        let (mut built, mut sources) = (Vec::new(), Vec::new());
        let mut add = |role, path| sources.push((role, path, &[][..]));
        match &problem.reference {
            Some(Reference::Program(path)) => add(Role::Reference, path.as_path()),
            Some(Reference::Builtin(solver)) => built.push(Built::of_solver(solver)),
            None => {}
        }
        if let Check::Program(path, _) = &problem.check {
            add(Role::Checker, path);
        }
        if let Some(interactor) = &problem.interactor {
            add(Role::Interactor, &interactor.program);
        }
        for path in problem.validator.iter().flat_map(|it| &it.programs) {
            add(Role::Validator, path);
        }
        sources.extend(problem.generator.as_ref().map(generator_source));
        sources.retain(|(role, ..)| roles.contains(role));
        built.retain(|built| roles.contains(&built.role));
        let problem = Arc::new(problem.clone());
        let mut programs = Self {
            problem,
            built,
            agreement: None,
        };
        if !sources.is_empty() {
            programs.add(engine()?, &sources, start)?;
        }
        Ok(programs)
    }

    /// Builds more generators, which follow the problem's own in [`Worker::generate`].
    pub(crate) fn add_generators<'a>(
        &mut self,
        engine: &Engine,
        generators: impl IntoIterator<Item = &'a GeneratorProgram>,
        start: Start,
    ) -> Result<()> {
        let sources: Vec<_> = generators.into_iter().map(generator_source).collect();
        self.add(engine, &sources, start)
    }

    /// Builds the programs that [`Worker::is_agreed`] asks, of which `may_differ` may fail on an input.
    /// If the problem has nothing that gives answers, the first stands in for its reference.
    pub(crate) fn add_agreeing(
        &mut self,
        engine: &Engine,
        sources: &[Source],
        may_differ: usize,
        start: Start,
    ) -> Result<()> {
        let mut programs = Vec::new();
        for source in sources {
            let built = engine.build_solution(&self.problem, source, start)?;
            programs.push(built.map_err(|_| ProgramError::Run {
                role: Role::Solution,
                name: source.path.display().to_string(),
                subject: "a second build".into(),
                reason: "it does not build".into(),
            })?);
        }
        let stand_in = sources.first().filter(|_| self.problem.lacks_answers());
        if let Some(source) = stand_in {
            tracing::debug!(path = ?source.path, "a program stands in for the reference");
            Arc::make_mut(&mut self.problem).reference =
                Some(Reference::Program(source.path.clone()));
            let role = Role::Reference;
            self.built.push(Built {
                role,
                ..programs.remove(0)
            });
        }
        self.agreement = Some(Agreement {
            programs,
            may_differ,
            has_stand_in: stand_in.is_some(),
        });
        Ok(())
    }

    fn add(&mut self, engine: &Engine, sources: &[ProgramSource<'_>], start: Start) -> Result<()> {
        let build = |&(role, path, args): &ProgramSource<'_>| {
            let built = engine.build_own(&self.problem, role, path, start)?;
            let args = args.to_vec();
            Ok(Built { args, ..built })
        };
        // Collected whole, so that the error is that of the first source, whichever fails soonest.
        let builds: Vec<Result<Built>> = engine
            .pool
            .install(|| sources.par_iter().with_max_len(1).map(build).collect());
        for built in builds {
            self.built.push(built?);
        }
        Ok(())
    }

    /// A worker for one thread.
    pub fn worker(&self) -> Worker {
        let executors = |role| self.in_role(role).map(Executor::new);
        Worker {
            problem: Arc::clone(&self.problem),
            is_plain: self.problem.is_plain(),
            checks_alone: false,
            reference: executors(Role::Reference).next(),
            checker: executors(Role::Checker).next(),
            interactor: executors(Role::Interactor).next(),
            validators: executors(Role::Validator).collect(),
            generators: executors(Role::Generator).collect(),
            agreement: self.agreement.as_ref().map(Agreement::open),
        }
    }

    pub(crate) fn in_role(&self, role: Role) -> impl Iterator<Item = &Built> {
        self.built.iter().filter(move |built| built.role == role)
    }

    /// A hash of all that bears on a verdict, apart from the solution and the test.
    pub(crate) fn key(&self) -> Key {
        let key_of = |role| self.in_role(role).next().map(Built::key);
        Key::of("judging")
            .add(self.problem.rules_key())
            .add(key_of(Role::Checker))
            .add(key_of(Role::Interactor))
            .finish()
    }

    /// All but a built-in solver.
    pub(crate) fn sandboxed(&self) -> impl Iterator<Item = &Built> {
        self.built.iter().filter(|built| !built.is_builtin())
    }

    /// For a job that changes the reference's limits.
    pub(crate) fn reference_mut(&mut self) -> Option<&mut Built> {
        self.built.iter_mut().find(|it| it.role == Role::Reference)
    }
}

/// A program's role, its path and its arguments.
type ProgramSource<'a> = (Role, &'a Path, &'a [String]);

fn generator_source(generator: &GeneratorProgram) -> ProgramSource<'_> {
    (Role::Generator, &generator.program, &generator.args)
}
