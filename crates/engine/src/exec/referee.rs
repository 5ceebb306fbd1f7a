//! One solution on one input, however the problem has it run: plainly, on named files, against an
//! interactor, or in several passes. Every run here is cold.

use std::sync::Arc;
use std::time::Duration;

use judge_problem::check::Ruling;
use judge_problem::files::FileError;
use judge_problem::package::Package;
use judge_problem::{Problem, TestSettings, Verdict, read_files, text};
use judge_runner::{Blob, Job, Key, Run};

use super::protocol;
use super::protocol::FEEDBACK;
use crate::exec::interaction::{Decider, converse};
use crate::exec::{
    Built, Check, Checker, Decision, Executor, Interactor, Start, decide, decide_ending,
};
use crate::role::{Role, first_lines};
use crate::{Engine, Result};

/// The file in which a validator leaves the input of the next pass.
const NEXT_PASS: &str = "nextpass.in";

/// The problem's programs that decide a run, built once for all workers.
pub(crate) struct Jury {
    pub(crate) check: Check<Built>,
    pub(crate) interactor: Option<Interactor<Built>>,
    procedure: Arc<Procedure>,
}

/// What the problem says of how a solution is run.
#[derive(Debug)]
struct Procedure {
    passes: usize,
    wall: Duration,
    input_file: Option<String>,
    output_file: Option<String>,
    package: Option<Arc<Package>>,
}

/// One worker's sandboxes for the [`Jury`].
pub(crate) struct Referee {
    pub(crate) checker: Checker,
    interactor: Option<Interactor<Executor>>,
    procedure: Arc<Procedure>,
}

/// A run, decided.
pub(crate) struct Ruled {
    pub(crate) run: Run,
    pub(crate) decision: Decision,
    /// What a checker reads: the solution's output, or the file that an interactor wrote.
    pub(crate) output: Blob,
}

/// What one pass is given.
struct Pass<'a> {
    settings: &'a TestSettings,
    input: Blob,
    answer: Option<&'a Blob>,
    /// The validator's files from the passes before. They become those for the next.
    feedback: Vec<(String, Blob)>,
}

impl Jury {
    /// A hash of all that bears on a ruling, apart from the solution and the test.
    pub(crate) fn key(&self, problem: &Problem) -> Key {
        let checker = match &self.check {
            Check::Program(built, _) => Some(built.program.key()),
            _ => None,
        };
        let interactor = self.interactor.as_ref().map(|it| it.program.program.key());
        let mut key = Key::of("jury");
        key.add(problem.rules_key())
            .add(checker)
            .add(interactor)
            .finish()
    }

    /// `start` is for a checker, which a search may also call by itself.
    pub(crate) fn build(engine: &Engine, problem: &Problem, start: Start) -> Result<Self> {
        problem.require_interactor_if_due()?;
        let interactor = || {
            problem
                .interactor
                .as_ref()
                .map(|interactor| Interactor::build(interactor, engine, problem))
        };
        let (check, interactor) = engine
            .pool
            .join(|| Check::build(&problem.check, engine, start), interactor);
        let procedure = Arc::new(Procedure {
            passes: problem.passes,
            wall: problem.limits().wall,
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
            package: problem.package.clone(),
        });
        Ok(Self {
            check: check?,
            interactor: interactor.transpose()?,
            procedure,
        })
    }

    pub(crate) fn referee(&self) -> Referee {
        Referee {
            checker: self.check.checker(),
            interactor: self.interactor.as_ref().map(Interactor::executor),
            procedure: Arc::clone(&self.procedure),
        }
    }
}

impl Referee {
    /// Runs the solution and decides. With no `answer`, only an interactor rules on what it says.
    pub(crate) fn rule(
        &mut self,
        solution: &mut Executor,
        settings: &TestSettings,
        input: &Blob,
        answer: Option<&Blob>,
    ) -> Result<Ruled> {
        let mut pass = Pass {
            settings,
            input: input.clone(),
            answer,
            feedback: Vec::new(),
        };
        let mut ruled = self.pass(solution, &mut pass)?;
        for number in 2.. {
            let Some(next) = pass.feedback.iter().position(|(name, _)| name == NEXT_PASS) else {
                break;
            };
            let fault = match ruled.decision.verdict {
                Verdict::Accepted if number <= self.procedure.passes => None,
                Verdict::Accepted => Some(format!(
                    "asks for more than {} passes",
                    self.procedure.passes
                )),
                Verdict::WrongAnswer => {
                    Some("rejects the output, and yet asks for another pass".to_owned())
                }
                _ => break,
            };
            if let Some(fault) = fault {
                ruled.decision =
                    Decision::new(Verdict::JudgeError, format!("the output validator {fault}"));
                break;
            }
            pass.input = pass.feedback.remove(next).1;
            let earlier = ruled.run.usage;
            ruled = self.pass(solution, &mut pass)?;
            let usage = &mut ruled.run.usage;
            (usage.cpu, usage.wall) = (usage.cpu.max(earlier.cpu), usage.wall.max(earlier.wall));
            usage.memory = usage.memory.max(earlier.memory);
            if ruled.decision.verdict != Verdict::Accepted {
                let given = first_lines(&pass.input);
                ruled.decision.reason = format!(
                    "in pass {number}, given `{given}`: {}",
                    ruled.decision.reason
                );
            }
        }
        Ok(ruled)
    }

    /// The answer to `input`, from a solution that is trusted, and that must agree with any `stored`
    /// one. `subject` names the input in an error.
    pub(crate) fn answer(
        &mut self,
        reference: &mut Executor,
        input: &Blob,
        stored: Option<&Blob>,
        subject: &str,
    ) -> Result<Blob> {
        let Ruled {
            decision, output, ..
        } = self.rule(reference, &TestSettings::default(), input, stored)?;
        match decision.verdict {
            Verdict::Accepted => Ok(output),
            verdict => Err(reference
                .built
                .failed(subject, format!("{verdict}: {}", decision.reason))
                .into()),
        }
    }

    fn pass(&mut self, solution: &mut Executor, pass: &mut Pass<'_>) -> Result<Ruled> {
        let job = self
            .procedure
            .job(solution, pass, self.interactor.is_none())?;
        if self.interactor.is_some() {
            return self.interact(solution, &job, pass);
        }
        let mut run = solution.run(&job, Start::Cold)?;
        if let Some(name) = &self.procedure.output_file {
            let written = run.collected.first().cloned().flatten();
            run.hint = written
                .is_none()
                .then(|| format!("this problem takes its output from the file {name}"));
            run.stdout = written.unwrap_or_default();
        }
        let decision = decide(&run, solution.built.limits.cpu, |output| {
            self.check(output, pass)
        })?;
        Ok(Ruled {
            output: run.stdout.clone(),
            run,
            decision,
        })
    }

    fn check(&mut self, output: &Blob, pass: &mut Pass<'_>) -> Result<Ruling> {
        let (procedure, nothing) = (&self.procedure, Blob::default());
        match (self.checker.program(), pass.answer) {
            (Some((executor, calling)), answer) if procedure.passes > 1 => {
                let job = protocol::job(
                    calling,
                    pass.settings,
                    &pass.input,
                    Some(output),
                    answer.unwrap_or(&nothing),
                );
                let run = executor.run(&procedure.carry_over(job, pass), Start::Cold)?;
                Ok(pass.close(&run, |settings| {
                    protocol::ruling(calling, Role::Checker, settings, &run)
                }))
            }
            (_, Some(answer)) => {
                self.checker
                    .rule_test(pass.settings, &pass.input, output, answer, Start::Cold)
            }
            (_, None) => Ok(Ruling::Right),
        }
    }

    fn interact(
        &mut self,
        solution: &mut Executor,
        job: &Job,
        pass: &mut Pass<'_>,
    ) -> Result<Ruled> {
        let Interactor { program, calling } =
            self.interactor.as_mut().expect("only called with one");
        let answer = text::normalised(&pass.answer.cloned().unwrap_or_default())
            .map_err(FileError::reading("the answer".as_ref()))?;
        let own_job = self.procedure.carry_over(
            protocol::job(calling, pass.settings, &pass.input, None, &answer),
            pass,
        );
        let mut limits = solution.allow_waiting(program.built.limits.wall);
        limits.cpu = solution.built.limits.cpu;
        if solution.built.role != Role::Solution {
            // A reference has ample time to compute, but no more reason than others to wait.
            limits.wall = limits.wall.min(self.procedure.wall * 3);
        }
        let objects = |run: &Run| protocol::objects(calling, run);
        let talk = converse(
            (solution.session()?, job),
            (program.session()?, &own_job),
            limits,
            &objects,
        )?;
        let output = protocol::output_of(calling, &talk.interactor);
        let ruling = pass.close(&talk.interactor, |settings| {
            protocol::ruling(calling, Role::Interactor, settings, &talk.interactor)
        });
        let own_fault =
            decide_ending(&talk.solution, limits.cpu).filter(|_| talk.decider == Decider::Solution);
        let mut decision = match (own_fault, pass.answer) {
            _ if talk.decider == Decider::Nobody => Decision::new(
                Verdict::JudgeError,
                "the interactor hangs, and not for want of input",
            ),
            (Some(decision), _) => decision,
            // A testlib interactor may leave the last word to a checker.
            (None, Some(answer)) if ruling == Ruling::Right && !self.checker.compares() => self
                .checker
                .rule_test(pass.settings, &pass.input, &output, answer, Start::Cold)?
                .into(),
            (None, _) => ruling.into(),
        };
        decision.transcript = Some(talk.transcript);
        Ok(Ruled {
            run: talk.solution,
            decision,
            output,
        })
    }
}

impl Procedure {
    fn job(&self, solution: &Executor, pass: &Pass<'_>, sees_input: bool) -> Result<Job> {
        let language = solution.built.program.language();
        let mut files = self
            .package
            .as_ref()
            .map(|package| package.admission.beside(language))
            .unwrap_or_default();
        files.retain(|(name, _)| !pass.settings.files.iter().any(|(own, _)| own == name));
        files.extend_from_slice(&pass.settings.files);
        let mut job = Job {
            args: pass.settings.args.clone(),
            files: read_files(&files)?,
            ..Job::default()
        };
        if sees_input {
            job.input = pass.input.clone();
            job.files.extend(
                self.input_file
                    .clone()
                    .map(|name| (name, pass.input.clone())),
            );
            job.collect.extend(self.output_file.clone());
        }
        Ok(job)
    }

    /// Hands a validator what it wrote in the passes before, and asks for what it writes in this one.
    fn carry_over(&self, mut job: Job, pass: &Pass<'_>) -> Job {
        if self.passes > 1 {
            job.files.extend(
                pass.feedback
                    .iter()
                    .map(|(name, bytes)| (format!("{FEEDBACK}/{name}"), bytes.clone())),
            );
            job.collect_folder = Some(FEEDBACK.into());
        }
        job
    }
}

impl Pass<'_> {
    /// Keeps the validator's files, and has it `rule`. Only the last pass must give a score.
    fn close(&mut self, validator: &Run, rule: impl FnOnce(&TestSettings) -> Ruling) -> Ruling {
        self.feedback = validator.folder.clone();
        match self.feedback.iter().any(|(name, _)| name == NEXT_PASS) {
            true => rule(&self.settings.unscored()),
            false => rule(self.settings),
        }
    }
}
