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
