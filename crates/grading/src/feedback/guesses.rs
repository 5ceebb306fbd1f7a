//! What a search for counterexamples needs and the problem lacks: a format, which is inferred from
//! the tests, and answers, which come from programs with full marks. Neither bears on any mark.

use judge_engine::inference::Inferred;
use judge_engine::search::AGREEING;
use judge_engine::{Engine, Result};
use judge_problem::{Fault, Problem, Test};
use judge_runner::Source;

use crate::assignment::AssignedProblem;
use crate::programs::JudgedProgram;
use crate::report::{Guesses, SubmissionResult};

pub(super) const NO_MODEL_TEST: &str = "new inputs need the arguments and files of a test that students may \
    see, and whose demands suit any input: mark one `visible`";

/// The first of `tests` that can lend its settings to new inputs, and the problem with those. A
/// student sees the arguments of what is found, so a secret test lends none.
pub(super) fn model_test<'t>(
    problem: &Problem,
    tests: impl IntoIterator<Item = &'t Test>,
    reveal_secret: bool,
) -> Option<(&'t Test, Problem)> {
    let may_lend =
        |test: &&Test| reveal_secret || test.is_visible() || !test.settings.has_side_inputs();
    let mut tests = tests.into_iter().filter(may_lend);
    tests.find_map(|test| Some((test, problem.like_test(test)?)))
}

/// A problem as the searches see it.
pub(super) struct SearchedProblem {
    pub(super) problem: Problem,
    /// The programs that may have a say in answers, with their names. Empty if none is needed.
    right: Vec<(String, Source)>,
}

impl SearchedProblem {
    /// A format gives the calls of one function, so there is a search for each `function`. `Err`
    /// says why there can be none.
    pub(super) fn new(
        engine: &Engine,
        part: &AssignedProblem,
        function: Option<&str>,
        reveal_secret: bool,
        accepted: &[&JudgedProgram],
        rows: &[SubmissionResult],
    ) -> Result<Result<Self, String>> {
        let mut problem = part.problem.clone();
        if let Err(reason) = problem.refuse_side_inputs() {
            if problem.is_package() {
                return Ok(Err(reason.to_string()));
            }
            let Some((_, like_test)) = model_test(&problem, &part.set.tests, reveal_secret) else {
                return Ok(Err(NO_MODEL_TEST.into()));
            };
            problem = like_test;
        }
        let other = function.filter(|_| function != problem.function_of_format());
        if other.is_some() || (problem.format.is_none() && problem.generator.is_none()) {
            let inferred = match other {
                Some(function) => Inferred::of_function(&problem, function, None),
                None => Inferred::from_problem(&problem, None),
            };
            match inferred {
                Ok(mut inferred) => {
                    inferred.format.format = engine.interruptible(&inferred.format.format);
                    let warnings = inferred.apply(&mut problem);
                    warnings.into_iter().for_each(|it| engine.report(it));
                }
                Err(error) if error.fault() == Fault::User => {
                    return Ok(Err(format!(
                        "no format could be inferred for {}: {error}",
                        problem.name
                    )));
                }
                Err(error) => return Err(error),
            }
        }
        let mut right = Vec::new();
        if problem.needs_agreement() {
            let mut own = problem.submissions(engine.runner().languages())?;
            own.retain(|it| it.expectation.is_correct() && it.unrunnable.is_none());
            right.extend(own.into_iter().map(|it| (it.name, it.source)));
            let students = accepted
                .iter()
                .map(|(it, _)| (rows[it.row].student.clone(), it.source.clone()));
            right.extend(students);
        }
        Ok(Ok(Self { problem, right }))
    }

    /// The programs whose agreement a search of `subject` relies on. `Err` says that they are too few.
    pub(super) fn agreeing(
        &self,
        engine: &Engine,
        subject: Option<&Source>,
    ) -> Result<Result<Vec<Source>, String>> {
        let sources = self.right.iter().map(|(_, source)| source);
        let chosen = engine.independent_programs(sources, subject, AGREEING, |_| Ok(true))?;
        Ok(match chosen.len() {
            found if found < AGREEING && self.problem.lacks_answers() => Err(format!(
                "{} has no reference, and answers need {AGREEING} programs with full marks that are not copies, of which there are {found}",
                self.problem.name
            )),
            _ => Ok(chosen),
        })
    }

    /// What the teacher is told, if anything was guessed.
    pub(super) fn guesses(&self, agreeing: &[Source]) -> Option<Guesses> {
        let is_chosen =
            |(_, source): &&(String, Source)| agreeing.iter().any(|it| it.path == source.path);
        let format = self.problem.format.as_ref().filter(|it| it.is_inferred);
        self.problem.needs_agreement().then(|| Guesses {
            problem: self.problem.name.clone(),
            format: format.map(|format| format.text().to_owned()),
            has_reference: !self.problem.lacks_answers(),
            agreeing: self
                .right
                .iter()
                .filter(is_chosen)
                .map(|(name, _)| name.clone())
                .collect(),
        })
    }
}
