//! Has the reference supply what tests leave to it: an output, the texts of files, and the answer
//! without its prompts where a saved one has them.

use judge_problem::check::Prompted;
use judge_problem::{Problem, ProblemError, Test, files, reference_result};
use judge_runner::{Buffering, Key};

use crate::exec::{ANSWERING, Built, Case, Start};
use crate::role::Role;
use crate::{Engine, Error, Phase, Result};

/// The tests that the reference must run on.
pub(super) fn wanting(problem: &Problem) -> Vec<Test> {
    if problem.reference.is_none() || problem.is_package() || problem.interactor.is_some() {
        return Vec::new();
    }
    // Tests that cannot be listed are reported by the job that needs them.
    let mut tests = problem.tests_on_disk().unwrap_or_default();
    tests.retain(|test| {
        let expected = &test.settings.expected;
        expected.any_output
            || expected.writes.iter().any(|(_, text)| text.is_none())
            || (problem.ignores_prompts(&test.settings) && test.answer.is_file())
    });
    tests
}

pub(super) fn fill(engine: &Engine, problem: &mut Problem, tests: &[Test]) -> Result<()> {
    let programs = engine.build_programs(problem, ANSWERING, Start::Cold)?;
    let mut key = Key::of("reference results");
    key.add(programs.key())
        .add(programs.in_role(Role::Reference).next().map(Built::key));
    for test in tests {
        key.add(&test.name).add(test.key()?);
    }
    let entry = engine.runner.cache().entry(&key.finish())?;
    entry.fill(|draft| {
        engine.begin(Phase::Answering, Some(tests.len() as u64));
        let mut worker = programs.worker();
        let reference = programs.in_role(Role::Reference).next();
        let buffering = reference.map_or(Buffering::Never, Built::buffering);
        for test in tests {
            let keep = |written, bytes: &[u8]| {
                files::replace(&reference_result(draft, test, written), bytes)
            };
            let expected = &test.settings.expected;
            let is_needed =
                expected.any_output || expected.writes.iter().any(|(_, text)| text.is_none());
            let case = Case::read(test)?;
            let answer = worker.answer(&case, Start::Cold)?;
            let run = answer.run.clone().ok_or(ProblemError::NoReference)?;
            let is_right = answer.fault.is_none();
            if is_needed {
                let output = worker.require(answer, &format!("the test `{}`", test.name))?;
                if expected.any_output {
                    keep(None, &output)?;
                }
            }
            // Its output still has its prompts only if the saved answer has the very same.
            if is_right && !expected.any_output && !run.reads.is_empty() {
                let (output, reads) = (&run.stdout[..], &run.reads[..]);
                let plain = Prompted {
                    output,
                    reads,
                    buffering,
                }
                .by_wording();
                if !plain.trim_ascii().is_empty() {
                    keep(None, &plain)?;
                }
            }
            let written =
                &run.collected[run.collected.len().saturating_sub(expected.writes.len())..];
            for ((name, _), bytes) in expected.writes.iter().zip(written) {
                keep(Some(name), bytes.as_deref().unwrap_or_default())?;
            }
            engine.advance(1);
        }
        Ok::<_, Error>(())
    })?;
    problem.reference_results = Some(entry);
    Ok(())
}
