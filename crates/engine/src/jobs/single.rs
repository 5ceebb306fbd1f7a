//! One program on one input: `judge run` and `judge solve`.

use judge_problem::{Problem, Reference, Verdict};
use judge_runner::{Blob, CompileError, Run, Source};

use crate::exec::{ANSWERING, Case, Decision, Excerpt, Executor, Invalid, JUDGING, Start};
use crate::role::Role;
use crate::{Engine, Phase, Result};

/// A run whose output nobody checks, unless an interactor does.
pub struct SingleRun {
    /// The language of the source.
    pub language: String,
    /// What happened.
    pub run: Run,
    /// The verdict, if the run did not end well.
    pub fault: Option<Decision>,
    /// What it and the interactor said, if there was one.
    pub transcript: Option<Excerpt>,
    /// Whether an interactor accepted it, and no checker had yet to rule.
    pub is_accepted: bool,
}

impl Engine {
    /// Builds `source` and runs it once, under the problem's limits. The input is asked for only
    /// when the build is done, so that nobody types one for a program that does not compile.
    pub fn run_once(
        &self,
        problem: &Problem,
        source: &Source,
        input: impl FnOnce() -> Result<Blob>,
    ) -> Result<Result<SingleRun, CompileError>> {
        self.begin(Phase::Building, None);
        let built = match self.build_solution(problem, source, Start::Cold)? {
            Ok(built) => built,
            Err(error) => return Ok(Err(error)),
        };
        // With no checker and no interactor, the worker only lays out the problem's files.
        let mut worker = self.build_programs(problem, &[], Start::Cold)?.worker();
        let case = Case::new(input()?);
        let run = worker
            .judge(&mut Executor::new(&built), &case, Start::Cold)?
            .run;
        Ok(Ok(SingleRun {
            language: built.language().to_owned(),
            fault: worker.decide_exit(&run, built.limits.cpu, case.settings()),
            run,
            transcript: None,
            is_accepted: false,
        }))
    }

    /// As [`Engine::run_once`], against the problem's interactor, which gets the input and the answer.
    pub fn interact_once(
        &self,
        problem: &Problem,
        source: &Source,
        input: impl FnOnce() -> Result<Blob>,
        answer: Option<Blob>,
    ) -> Result<Result<SingleRun, CompileError>> {
        self.begin(Phase::Building, None);
        let built = match self.build_solution(problem, source, Start::Cold)? {
            Ok(built) => built,
            Err(error) => return Ok(Err(error)),
        };
        let mut worker = self.build_programs(problem, JUDGING, Start::Cold)?.worker();
        let is_final = answer.is_some() || !problem.check.allows_many();
        let mut case = Case::new(input()?);
        case.answer = answer;
        let mut attempt = worker.judge(&mut Executor::new(&built), &case, Start::Cold)?;
        let has_passed = attempt.decision.verdict == Verdict::Accepted;
        Ok(Ok(SingleRun {
            language: built.language().to_owned(),
            transcript: attempt.decision.transcript.take(),
            fault: (!has_passed).then_some(attempt.decision),
            is_accepted: has_passed && is_final,
            run: attempt.run,
        }))
    }
}

/// The reference's answer to `input`, or why it is no input of this problem. A solver of `core`
/// needs no engine, so none is asked for.
pub fn solve<'e>(
    problem: &Problem,
    input: &Blob,
    engine: impl FnOnce() -> Result<&'e Engine>,
) -> Result<Result<Blob, Invalid>> {
    if let Reference::Builtin(solver) = problem.require_reference()? {
        return Ok(solver
            .solve(input)
            .map(Blob::from)
            .map_err(|error| Invalid {
                position: None,
                reason: format!("line {}: {error}", error.line()),
            }));
    }
    if let Some(Err(error)) = problem.format.as_ref().map(|it| it.format.read(input)) {
        return Ok(Err(error.into()));
    }
    let roles = if problem.is_plain() {
        &[Role::Reference]
    } else {
        ANSWERING
    };
    let mut worker = engine()?
        .build_programs(problem, roles, Start::Cold)?
        .worker();
    worker
        .require_answer(&Case::new(input.clone()), "the input")
        .map(Ok)
}
