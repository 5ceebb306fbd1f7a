//! The cases that run before any is drawn: saved counterexamples, examples, and a statement's examples.
//!
//! What must hold: each of them runs, whether or not it fits the format, and one that does not fit
//! is reported, since the format may be what is wrong.

use judge_problem::diagnostic::Document;
use judge_problem::{Problem, REGRESSION, SAMPLE, Test, text};

use super::StressOptions;
use crate::exec::{Case, Invalid};
use crate::search::{Candidate, InputSource};
use crate::{Engine, Result, Warning};

/// The longest of the other tests that runs too, if the format was inferred from them.
const LONGEST_TEST: u64 = 16 << 10;

/// The cases with their names, in the order in which they run.
pub(super) fn read(
    engine: &Engine,
    problem: &Problem,
    options: &StressOptions,
    inputs: &InputSource<'_>,
) -> Result<Vec<(String, Candidate)>> {
    let tests = match problem.folder {
        Some(_) => problem.tests_on_disk()?,
        None => Vec::new(),
    };
    // An example's answer is a person's word, and a check on the reference. Any other came from a
    // program, and counts only if there is nothing better.
    let case_of = |test: &Test| match test.answer.is_file() {
        true if test.is_in(SAMPLE) || problem.reference.is_none() => Case::read(test),
        _ => Case::read_input(test),
    };
    let mut cases = Vec::new();
    for folder in [REGRESSION, SAMPLE] {
        for test in tests.iter().filter(|test| test.is_in(folder)) {
            cases.push((test.name.clone(), case_of(test)?));
        }
    }
    if let Some(path) = &options.statement {
        for (number, sample) in (1..).zip(judge_infer::samples(&Document::read(path)?.text)) {
            let case = Case::new(sample.input.into_bytes());
            let answer = sample.output.map(|output| output.into_bytes().into());
            cases.push((
                format!("example {number} of the statement"),
                case.with_answer(answer),
            ));
        }
    }
    let written = problem
        .format
        .as_ref()
        .map(|it| it.unnarrowed())
        .transpose()?;
    for (name, case) in &cases {
        if let Some(Err(error)) = written.as_ref().map(|it| it.format.read(&case.input)) {
            let message = format!(
                "{name} does not fit the format, so one of the two is wrong: {}",
                Invalid::from(error)
            );
            engine.report(Warning::new("example-does-not-fit", message));
        }
    }
    if let Some(format) = problem.format.as_ref().filter(|it| it.is_inferred) {
        let is_short = |test: &&Test| {
            test.input
                .metadata()
                .is_ok_and(|it| it.len() <= LONGEST_TEST)
        };
        let others = tests
            .iter()
            .filter(|it| !it.is_in(REGRESSION) && !it.is_in(SAMPLE));
        for test in others.filter(is_short) {
            // One that does not fit may be cut, and was named when the format was inferred.
            if format.format.read(&text::read_test(&test.input)?).is_ok() {
                cases.push((test.name.clone(), case_of(test)?));
            }
        }
    }
    let cases = cases.into_iter();
    Ok(cases
        .map(|(name, case)| (name, inputs.as_it_is(case)))
        .collect())
}
