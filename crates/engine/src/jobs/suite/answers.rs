//! Has the reference answer the tests of a new suite.

use judge_problem::lock::Hashes;
use judge_problem::{Problem, Test, Verdict, text};

use super::SuiteError;
use super::staging::Staging;
use crate::exec::{ANSWERING, Case, Decision, Start, Worker};
use crate::role::first_lines;
use crate::{Engine, Phase, Result, Warning};

/// A test of the new suite.
pub(super) struct Planned {
    pub(super) test: Test,
    /// The name in the problem's folder of the answer that `gen` writes; none if a person wrote it.
    pub(super) answer_name: Option<String>,
}

impl Engine {
    /// Stages the answers, and gives their hashes. The error is that of the first failing test.
    pub(super) fn answer_all(
        &self,
        problem: &Problem,
        staging: &Staging,
        plan: &[Planned],
    ) -> Result<Hashes> {
        self.begin(Phase::Answering, Some(plan.len() as u64));
        let programs = self.build_programs(problem, ANSWERING, Start::Cold)?;
        let work = |worker: &mut Worker, planned: &Planned| stage_answer(worker, planned, staging);
        let hashes = self.map_in_order(plan, || programs.worker(), work)?;
        let is_empty = |it: &Planned| {
            text::read_raw(&it.test.answer).is_ok_and(|it| it.trim_ascii().is_empty())
        };
        if problem.interactor.is_none() && plan.iter().all(is_empty) {
            let message = "the reference printed nothing on any test, so a program that prints nothing passes";
            self.report(Warning::new("empty-answers", message));
        }
        Ok(hashes.into_iter().flatten().collect())
    }
}

/// Runs the reference on one test. Its output is staged, or checked against a person's answer.
fn stage_answer(
    worker: &mut Worker,
    planned: &Planned,
    staging: &Staging,
) -> Result<Option<(String, String)>> {
    let Planned { test, answer_name } = planned;
    let mut case = Case::read_input(test)?;
    if answer_name.is_none() && !test.settings.expected.any_output {
        case.answer = Some(text::read_raw(&test.answer)?);
    }
    let unchecked = |reason| {
        let test = test.name.clone();
        Err(SuiteError::Unchecked { test, reason }.into())
    };
    let answer = worker.answer(&case, Start::Cold)?;
    match answer.fault.as_ref().filter(|_| worker.is_plain) {
        Some(fault) if fault.verdict == Verdict::WrongAnswer => {
            let (answer, reason) = (test.answer.clone(), fault.reason.clone());
            return Err(SuiteError::Contradicted { answer, reason }.into());
        }
        Some(fault) if fault.verdict == Verdict::JudgeError => {
            return unchecked(fault.reason.clone());
        }
        _ => {}
    }
    let subject = format!("{} (`{}`)", test.name, first_lines(&case.input));
    let output = worker.require(answer, &subject)?;
    let Some(name) = answer_name else {
        return Ok(None);
    };
    if worker.is_plain {
        let decision = Decision::from(worker.check(&case, &output, &output, Start::Cold)?);
        if decision.verdict != Verdict::Accepted {
            return unchecked(decision.reason);
        }
    }
    Ok(Some((name.clone(), staging.write(name, &output)?)))
}
