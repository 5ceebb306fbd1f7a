//! Undefined behaviour on the tests that a C or C++ program fails. A sanitizer can name the line
//! that a plain crash or a wrong answer does not.

use std::fs;
use std::path::Path;

use judge_engine::{Engine, Result};
use judge_problem::{Test, Verdict, files};
use judge_runner::Key;

use crate::assignment::AssignedProblem;
use crate::programs::JudgedProgram;
use crate::report::{SourceFile, UndefinedHint};

/// How many failed tests are run again.
const MOST_TESTS: usize = 3;

/// What it finds is kept in `folder`, since it takes a build. With `fresh`, that is not read.
pub(super) fn find(
    engine: &Engine,
    part: &AssignedProblem,
    (program, judged): &JudgedProgram,
    sources: &[SourceFile],
    folder: &Path,
    fresh: bool,
) -> Result<Option<UndefinedHint>> {
    // A run that passed a limit would only pass it again, and more slowly.
    let results = part.set.tests.iter().zip(&judged.tests);
    let failed = results.filter_map(|(test, result)| {
        let verdict = result.as_ref()?.verdict;
        matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError).then_some(test)
    });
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
