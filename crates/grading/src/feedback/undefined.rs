//! Undefined behaviour on the tests that a C or C++ program fails. A sanitizer can name the line
//! that a plain crash or a wrong answer does not.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use judge_engine::{Engine, Phase, Result};
use judge_problem::{Test, Verdict, files};
use judge_runner::Key;

use super::{for_each, report_failures};
use crate::assignment::AssignedProblem;
use crate::programs::JudgedProgram;
use crate::report::{SourceFile, SubmissionResult, UndefinedHint};
use crate::{GradeOptions, OutputFolder};

/// How many failed tests are run again.
const MOST_TESTS: usize = 3;
/// About the CPU time of a sanitized build of C++, which is ten times that of C. A program that has
/// a counterexample is spared the last step of the search, and the build takes that step's budget.
const CPP_BUILD: Duration = Duration::from_secs(2);

/// Whether a sanitized build is cheap, or is likely to be the student's best clue.
fn is_worth_a_build(row: &SubmissionResult, budget: Duration) -> bool {
    let mut verdicts = row.tests.iter().filter_map(|it| it.verdict);
    row.language.as_deref() == Some("c")
        || row.counterexample.is_none()
        || verdicts.any(|it| it == Verdict::RuntimeError)
        || budget >= CPP_BUILD
}

/// Adds what the sanitizers find to the rows, once they have their counterexamples.
pub(super) fn add(
    engine: &Engine,
    part: &AssignedProblem,
    options: &GradeOptions,
    out: &OutputFolder,
    wrong: &[&JudgedProgram],
    rows: &mut [SubmissionResult],
) -> Result<()> {
    let mut wrong = wrong.to_vec();
    wrong.retain(|(program, _)| is_worth_a_build(&rows[program.row], options.feedback_budget));
    engine.begin(Phase::Explaining, Some(wrong.len() as u64));
    let (quiet, folder) = (engine.without_progress(), out.private("feedback"));
    let hints = for_each(engine, &wrong, |program| {
        let sources = &rows[program.0.row].files;
        find(&quiet, part, program, sources, &folder, options.fresh)
    })?;
    let mut errors = BTreeMap::new();
    for (row, hint) in hints {
        match hint {
            Ok(hint) => rows[row].undefined_behaviour = hint,
            Err(error) => drop(errors.insert(row, error)),
        }
    }
    report_failures(engine, "undefined behaviour", &errors);
    Ok(())
}

/// What it finds is kept in `folder`, since it takes a build. With `fresh`, that is not read.
fn find(
    engine: &Engine,
    part: &AssignedProblem,
    (program, judged): &JudgedProgram,
    sources: &[SourceFile],
    folder: &Path,
    fresh: bool,
) -> Result<Option<UndefinedHint>> {
    let with_verdict = |verdicts: &'static [Verdict]| {
        let results = part.set.tests.iter().zip(&judged.tests);
        results.filter_map(|(test, it)| verdicts.contains(&it.as_ref()?.verdict).then_some(test))
    };
    // A write past an array can cause a timeout too, but each such run may take the whole limit.
    let slow = with_verdict(&[Verdict::TimeLimit]).take(1);
    let failed = with_verdict(&[Verdict::WrongAnswer, Verdict::RuntimeError]).chain(slow);
    let tests: Vec<&Test> = failed.take(MOST_TESTS).collect();
    if tests.is_empty() {
        return Ok(None);
    }
    let mut key = Key::of("undefined behaviour");
    key.add(&judged.program).add(judged.limits);
    for test in &tests {
        key.add(test.key()?);
    }
    let path = folder.join(key.finish().as_str());
    let kept = fs::read(&path).ok().filter(|_| !fresh);
    if let Some(hint) = kept.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(hint);
    }
    let found = engine.undefined_behaviour(&part.problem, &program.source, &tests)?;
    let hint = found.map(|found| UndefinedHint::new(&found, sources));
    if let Ok(bytes) = serde_json::to_vec(&hint) {
        files::replace(&path, &bytes)?;
    }
    Ok(hint)
}
