//! A reference that prints nothing agrees with every program that prints nothing, and contradicts
//! every other. Such a search has checked nothing, and must say so.

use judge_generator::Extent;

use super::{Search, SearchError};
use crate::Result;
use crate::exec::{Case, Start, Worker};
use crate::role::first_lines;

/// How many of the problem's tests are tried, and how many draws are made.
const TESTS: usize = 5;
const DRAWS: u64 = 300;
/// Small enough for most brute forces.
const SMALL: Extent = Extent {
    size: 24,
    magnitude: u128::MAX,
};

impl Search<'_> {
    /// Fails unless the reference prints something on some test or drawn input. An empty answer may
    /// be right for many inputs, so the tests that expect more come first. `was_silent` says that it
    /// has already printed nothing on some input.
    pub(crate) fn require_output(&self, worker: &mut Worker, was_silent: bool) -> Result<()> {
        let problem = &self.programs.problem;
        if problem.reference.is_none() || problem.interactor.is_some() {
            return Ok(());
        }
        let mut tests = match problem.folder {
            Some(_) => problem.tests_on_disk()?,
            None => Vec::new(),
        };
        let length = |path: &std::path::Path| path.metadata().map_or(0, |file| file.len());
        tests.sort_by_cached_key(|test| (length(&test.answer) < 2, length(&test.input)));
        let mut silent_on = None;
        for test in tests.iter().take(TESTS) {
            let case = Case::read_input(test)?;
            if !is_silent(worker, &case, Start::Warm)? {
                return Ok(());
            }
            silent_on = Some(case);
        }
        for index in 0..DRAWS {
            self.engine.check_cancelled()?;
            let drawn = match self.inputs.has_generator {
                true => self.inputs.generate(worker, index, Start::Warm)?,
                false => self.inputs.draw(index, SMALL).ok().flatten(),
            };
            if let Some(drawn) = drawn
                && self.inputs.admits(worker, &drawn.case, Start::Warm)?
            {
                if !is_silent(worker, &drawn.case, Start::Warm)? {
                    return Ok(());
                }
                silent_on = Some(drawn.case);
            }
        }
        if silent_on.is_none() && !was_silent {
            return Ok(());
        }
        // Only a cold run has a hint, or anything on standard error.
        let cold = silent_on.map(|case| worker.answer(&case, Start::Cold));
        match cold.transpose()?.and_then(|answer| answer.run) {
            Some(run) if !run.stdout.trim_ascii().is_empty() => Ok(()),
            run => Err(SearchError::NoOutput("the reference", likely_cause(run.as_ref())).into()),
        }
    }
}

/// A run that fails is not silent: whoever meets it reports it as a failure.
fn is_silent(worker: &mut Worker, case: &Case, start: Start) -> Result<bool> {
    let expected = worker.answer(case, start)?.expected;
    Ok(expected.is_some_and(|answer| answer.trim_ascii().is_empty()))
}

/// Why a program may have printed nothing in this cold run.
pub fn likely_cause(run: Option<&judge_runner::Run>) -> String {
    match run.map(|run| (run.hint.clone(), first_lines(&run.stderr))) {
        Some((Some(hint), _)) => hint,
        Some((None, said)) if !said.is_empty() => {
            format!("it writes to standard error instead: {said}")
        }
        _ => "it may write to a file, or define a function or a class that nothing calls".into(),
    }
}
