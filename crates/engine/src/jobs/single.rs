//! One program on one input: `judge run` and `judge solve`.

use judge_problem::check::Check;
use judge_problem::{Problem, TestSettings};
use judge_runner::{Blob, CompileError, Run, Source};

use crate::exec::{Decision, Jury, Reference, Start, decide_ending};
use crate::jobs::inputs::Invalid;
use crate::{Engine, Phase, Result};

/// A run whose output nobody checks.
pub struct SingleRun {
    /// The language of the source.
    pub language: String,
    /// What happened.
    pub run: Run,
    /// The verdict, if the run did not end well.
    pub fault: Option<Decision>,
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
        // The referee lays out the problem's files, and has nobody to rule on the output.
        let unchecked = Problem {
            check: Check::default(),
            interactor: None,
            needs_interactor: false,
            passes: 1,
            ..problem.clone()
        };
        let mut referee = Jury::build(self, &unchecked, Start::Cold)?.referee();
        let settings = TestSettings::default();
        let run = referee
            .rule(&mut built.executor(), &settings, &input()?, None)?
            .run;
        Ok(Ok(SingleRun {
            language: built.program.language().to_owned(),
            fault: decide_ending(&run, built.limits.cpu),
            run,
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
    if let judge_problem::Reference::Builtin(solver) = problem.require_reference()? {
        return Ok(solver
            .solve(input)
            .map(Blob::from)
            .map_err(|error| Invalid {
                position: None,
                reason: format!("line {}: {error}", error.line()),
            }));
    }
    if let Some(Err(error)) = problem
        .format
        .as_ref()
        .map(|format| format.format.read(input))
    {
        return Ok(Err(Invalid::from(&error)));
    }
    let engine = engine()?;
    let reference = engine.build_reference(problem, Start::Cold)?;
    match reference.executor() {
        Reference::Program(mut program) if !problem.is_plain() => Jury::build(
            engine,
            problem,
            Start::Cold,
        )?
        .referee()
        .answer(&mut program, input, None, "the input"),
        mut reference => reference.answer(input, "the input"),
    }
    .map(Ok)
}
