//! Has the reference answer the tests of a new suite.

use judge_problem::check::Ruling;
use judge_problem::lock::Hashes;
use judge_problem::{Problem, Test, text};

use super::SuiteError;
use super::staging::Staging;
use crate::exec::{Executor, Jury, Referee, Reference, Start};
use crate::role::first_lines;
use crate::{Engine, Phase, Result};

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
        let (reference, jury) = self.pool.join(
            || self.build_reference(problem, Start::Cold),
            || Jury::build(self, problem, Start::Cold),
        );
        let (reference, jury, plain) = (reference?, jury?, problem.is_plain());
        let hashes = self.map_in_order(
            plan,
            || Ok((reference.executor(), jury.referee())),
            |(reference, referee), planned| answer(planned, staging, reference, referee, plain),
        )?;
        Ok(hashes.into_iter().flatten().collect())
    }
}

/// Runs the reference on one test. Its output is staged, or held against a person's answer.
fn answer(
    planned: &Planned,
    staging: &Staging,
    reference: &mut Reference<Executor>,
    referee: &mut Referee,
    plain: bool,
) -> Result<Option<(String, String)>> {
    let test = &planned.test;
    let input = text::read_test(&test.input)?;
    let subject = format!("{} (`{}`)", test.name, first_lines(&input));
    let stored = planned
        .answer_name
        .is_none()
        .then(|| text::read_raw(&test.answer))
        .transpose()?;
    let (ruling, output) = match reference {
        Reference::Program(program) if !plain => (
            Ruling::Right,
            referee.answer(program, &input, stored.as_ref(), &subject)?,
        ),
        _ => {
            let output = reference.answer(&input, &subject)?;
            (
                referee.checker.rule(
                    &input,
                    &output,
                    stored.as_ref().unwrap_or(&output),
                    Start::Cold,
                )?,
                output,
            )
        }
    };
    match (ruling, &planned.answer_name) {
        (ruling, Some(name)) if ruling.is_right() => {
            Ok(Some((name.clone(), staging.write(name, &output)?)))
        }
        (Ruling::Right | Ruling::Scored { right: true, .. }, _) => Ok(None),
        (Ruling::Wrong { reason, .. } | Ruling::Scored { reason, .. }, None) => {
            Err(SuiteError::Contradicted {
                answer: test.answer.clone(),
                reason,
            }
            .into())
        }
        (
            Ruling::Wrong { reason, .. } | Ruling::Scored { reason, .. } | Ruling::Broken(reason),
            _,
        ) => Err(SuiteError::Unchecked {
            test: test.name.clone(),
            reason,
        }
        .into()),
    }
}
