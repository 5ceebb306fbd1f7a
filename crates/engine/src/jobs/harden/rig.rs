//! The problem's own programs, and one worker's sandboxes for them and for whatever it is trying.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_problem::check::Ruling;
use judge_problem::{Problem, TestSettings, Verdict};
use judge_runner::{Blob, Ending, Job, Run};

use crate::exec::{
    Built, Executor, GeneratorProgram, Jury, Referee, Reference, Ruled, Start, Validator, decide,
};
use crate::jobs::stress::is_outgrown;
use crate::role::first_lines;
use crate::{Engine, Result};

/// How many sandboxes for programs on trial a worker keeps open. Each may hold a JVM.
const OPEN: usize = 12;

/// An input with its answer.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) input: Blob,
    pub(super) answer: Blob,
    /// A test of a package may have its own.
    pub(super) settings: Option<Arc<TestSettings>>,
}

impl Case {
    fn settings(&self) -> TestSettings {
        self.settings.as_deref().cloned().unwrap_or_default()
    }
}

/// What a cold run is given.
#[derive(Clone, Copy)]
pub(super) enum Given<'a> {
    Case(&'a Case),
    /// An input with no answer, so that only the way that the run ends is decided.
    Input(&'a Blob),
}

/// How solutions are built. One that needs a referee beside it cannot run warm.
pub(super) fn start_for(problem: &Problem) -> Start {
    if problem.is_plain() {
        Start::Warm
    } else {
        Start::Cold
    }
}

/// A program or a mutant, ready to run: a build, and the arguments that choose it there.
#[derive(Clone)]
pub(super) struct Variant {
    pub(super) built: Built,
    pub(super) args: Vec<String>,
}

impl Variant {
    fn job(&self, input: &Blob) -> Job {
        Job {
            input: input.clone(),
            args: self.args.clone(),
            ..Job::default()
        }
    }
}

/// The builds that all workers share.
pub(super) struct Tools {
    reference: Reference<Built>,
    /// How long the reference may take on a drawn input.
    patience: Duration,
    jury: Jury,
    is_plain: bool,
    validator: Option<Validator<Built>>,
    pub(super) generators: Vec<GeneratorProgram<Built>>,
}

pub(super) struct Rig {
    reference: Reference<Executor>,
    referee: Referee,
    is_plain: bool,
    validator: Option<Validator<Executor>>,
    pub(super) generators: Vec<GeneratorProgram<Executor>>,
    open: Open,
}

impl Tools {
    pub(super) fn build(engine: &Engine, problem: &Problem) -> Result<Self> {
        let start = start_for(problem);
        let (reference, jury) = engine.pool.join(
            || engine.build_reference(problem, start),
            || Jury::build(engine, problem, start),
        );
        let reference = reference?;
        let limits = match &reference {
            Reference::Program(built) => built.program.limits(problem.limits()),
            Reference::Builtin(_) => problem.limits(),
        };
        let generators = problem.generator.iter().chain(
            problem
                .groups
                .iter()
                .filter_map(|group| group.generator.as_ref()),
        );
        Ok(Self {
            reference,
            patience: limits.cpu * 2,
            jury: jury?,
            is_plain: problem.is_plain(),
            validator: problem
                .validator
                .as_ref()
                .map(|validator| Validator::build(validator, engine, Start::Warm))
                .transpose()?,
            generators: generators
                .map(|generator| GeneratorProgram::build(generator, engine, Start::Warm))
                .collect::<Result<_>>()?,
        })
    }

    pub(super) fn rig(&self) -> Rig {
        let mut reference = self.reference.executor();
        if let Reference::Program(executor) = &mut reference {
            executor.stop_after(self.patience);
        }
        Rig {
            reference,
            referee: self.jury.referee(),
            is_plain: self.is_plain,
            validator: self.validator.as_ref().map(Validator::executor),
            generators: self
                .generators
                .iter()
                .map(GeneratorProgram::executor)
                .collect(),
            open: Open::default(),
        }
    }
}

/// What the problem's own programs make of an input.
pub(super) enum Answered {
    Case(Case),
    /// The validator refuses it.
    Invalid,
    /// It is too much for the reference, which may be a brute force.
    Outgrown,
}

impl Answered {
    pub(super) fn case(self) -> Option<Case> {
        match self {
            Self::Case(case) => Some(case),
            _ => None,
        }
    }
}

impl Rig {
    pub(super) fn admits(&mut self, input: &Blob, start: Start) -> Result<bool> {
        self.validator.as_mut().map_or(Ok(true), |validator| {
            Ok(validator.validate(input, start)?.is_ok())
        })
    }

    /// A reference that crashes on a valid input is an error.
    pub(super) fn answer(&mut self, input: &Blob, start: Start) -> Result<Answered> {
        if !self.admits(input, start)? {
            return Ok(Answered::Invalid);
        }
        let subject = || format!("the input `{}`", first_lines(input));
        let answer = match &mut self.reference {
            Reference::Program(program) if !self.is_plain => {
                match self
                    .referee
                    .rule(program, &TestSettings::default(), input, None)?
                {
                    ruled if is_outgrown(&ruled.run) => return Ok(Answered::Outgrown),
                    ruled if ruled.decision.verdict == Verdict::Accepted => ruled.output,
                    ruled => {
                        return Err(program
                            .built
                            .failed(subject(), ruled.decision.reason)
                            .into());
                    }
                }
            }
            reference => match reference.run_on(input, start)? {
                run if is_outgrown(&run) => return Ok(Answered::Outgrown),
                run if run.ending == Ending::Exited(0) => run.stdout,
                _ => reference.answer(input, &subject())?,
            },
        };
        Ok(Answered::Case(Case {
            input: input.clone(),
            answer,
            settings: None,
        }))
    }

    /// A cold run, decided.
    pub(super) fn rule(
        &mut self,
        variant: &Variant,
        given: Given<'_>,
        timeout: Duration,
    ) -> Result<Ruled> {
        let (input, answer, mut settings) = match given {
            Given::Case(case) => (&case.input, Some(&case.answer), case.settings()),
            Given::Input(input) => (input, None, TestSettings::default()),
        };
        settings.args.clone_from(&variant.args);
        self.referee.rule(
            self.open.executor(variant, Start::Cold, timeout),
            &settings,
            input,
            answer,
        )
    }

    /// Runs a prefix of `cases` warm, at least one.
    pub(super) fn run_some(
        &mut self,
        variant: &Variant,
        cases: &[Case],
        timeout: Duration,
        deadline: Instant,
    ) -> Result<Vec<Run>> {
        let jobs: Vec<Job> = cases.iter().map(|case| variant.job(&case.input)).collect();
        self.open
            .executor(variant, Start::Warm, timeout)
            .run_some(&jobs, deadline)
    }

    /// The verdict of a warm run, which is only a reason to look closer.
    pub(super) fn screen(&mut self, variant: &Variant, run: &Run, case: &Case) -> Result<Verdict> {
        let decision = decide(run, variant.built.limits.cpu, |output| {
            match output[..] == case.answer[..] {
                true => Ok(Ruling::Right),
                false => self.referee.checker.rule_test(
                    &case.settings(),
                    &case.input,
                    output,
                    &case.answer,
                    Start::Warm,
                ),
            }
        });
        Ok(decision?.verdict)
    }
}

/// The executors that a worker keeps. The one used last is at the front.
#[derive(Default)]
struct Open(VecDeque<(Start, Executor)>);

impl Open {
    /// Warm and cold runs get an executor each, since a new leash closes an executor's host.
    fn executor(&mut self, variant: &Variant, start: Start, timeout: Duration) -> &mut Executor {
        let key = variant.built.program.key();
        let place = self
            .0
            .iter()
            .position(|(kind, executor)| *kind == start && executor.built.program.key() == key);
        let mut entry = place
            .and_then(|place| self.0.remove(place))
            .unwrap_or_else(|| (start, variant.built.executor()));
        entry.1.stop_after(timeout);
        self.0.truncate(OPEN - 1);
        &mut self.0.push_front_mut(entry).1
    }
}
