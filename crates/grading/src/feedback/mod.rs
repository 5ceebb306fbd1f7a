//! Searches that change no mark: a *counterexample*, a small failing input, for each wrong program,
//! and an *audit*, a stress test, of each accepted one.

mod guesses;
mod likeness;
mod search;

use std::collections::BTreeSet;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use judge_engine::{Engine, Error, Phase, Result, Warning};
use judge_problem::Verdict;
use judge_runner::Source;

use self::guesses::SearchedProblem;
use self::search::CounterexampleSearch;
use super::assignment::AssignedProblem;
use super::programs::JudgedProgram;
use super::report::{ClassReport, SubmissionResult};
use super::{GradeError, GradeOptions, OutputFolder};

/// The time that is allowed, under a deadline, for building the programs of a search.
const SET_UP: Duration = Duration::from_secs(30);

/// Adds counterexamples and audits to the rows, and returns why any audits could not be made.
pub(super) fn add(
    engine: &Engine,
    part: &AssignedProblem,
    options: &GradeOptions,
    out: &OutputFolder,
    judged_programs: &[JudgedProgram],
    report: &mut ClassReport,
) -> Result<BTreeSet<String>> {
    let rows = &mut report.submissions;
    let (right, wrong): (Vec<_>, Vec<_>) = judged_programs
        .iter()
        .partition(|(_, judged)| judged.verdict == Verdict::Accepted);
    // Until something better is found, the failed test itself serves, if the student may see it.
    for (program, judged) in &wrong {
        let is_example = |(test, _): &(usize, _)| part.set.tests[*test].is_visible();
        if options.reveal_secret || judged.failure.as_ref().is_some_and(is_example) {
            rows[program.row].counterexample = rows[program.row].failure.clone();
        }
    }
    let wants_examples = !wrong.is_empty() && !options.feedback_budget.is_zero();
    let needed = SET_UP + options.feedback_budget + 2 * options.audit.unwrap_or_default();
    let is_too_late = options
        .deadline
        .is_some_and(|end| Instant::now() + needed > end);
    if is_too_late || !(wants_examples || options.audit.is_some()) {
        return Ok(BTreeSet::new());
    }
    let none_sought = |why: &str| {
        if options.audit.is_some() {
            let message = format!(
                "--audit needs a reference and a format, or what can stand in for them: {why}"
            );
            return Err(Error::from(GradeError::Argument(message)));
        }
        let message = format!("no new counterexamples were looked for: {why}");
        engine.report(Warning::new("no-counterexamples", message));
        Ok(())
    };
    let searched = match SearchedProblem::new(engine, part, options.reveal_secret, &right, rows)? {
        Ok(searched) => searched,
        Err(why) => return none_sought(&why).map(|()| BTreeSet::new()),
    };
    let search = CounterexampleSearch::new(engine, part, &searched.problem, options, out)?;
    let agreeing = searched.agreeing(engine, None)?;
    report
        .guesses
        .extend(searched.guesses(agreeing.as_deref().unwrap_or_default()));
    if wants_examples {
        // With no time, only what an earlier run found is taken.
        let (agreeing, budget) = match &agreeing {
            Ok(agreeing) => (&agreeing[..], options.feedback_budget),
            Err(why) => {
                none_sought(why)?;
                (&[][..], Duration::ZERO)
            }
        };
        find_counterexamples(engine, &search, &wrong, agreeing, budget, rows)?;
    }
    options.audit.map_or(Ok(BTreeSet::new()), |budget| {
        audit(engine, &search, &searched, &right, budget, rows)
    })
}

/// Each worker takes one program at a time, so that each has a core for its whole budget.
fn find_counterexamples(
    engine: &Engine,
    search: &CounterexampleSearch,
    wrong: &[&JudgedProgram],
    agreeing: &[Source],
    budget: Duration,
    rows: &mut [SubmissionResult],
) -> Result<()> {
    engine.begin(Phase::Explaining, Some(wrong.len() as u64));
    let next = AtomicUsize::new(0);
    let take_turn = || {
        engine.check_cancelled().ok()?;
        let (program, judged) = wrong.get(next.fetch_add(1, Ordering::Relaxed))?;
        let found = search.counterexample(&program.source, judged, agreeing, budget);
        engine.advance(1);
        Some((program.row, found))
    };
    let turns = engine.run_workers(wrong.len(), || iter::from_fn(take_turn).collect::<Vec<_>>());
    engine.check_cancelled()?;
    let mut errors = Vec::new();
    for (row, found) in turns.into_iter().flatten() {
        match found {
            Ok(None) => {}
            Ok(example) => rows[row].counterexample = example,
            Err(error) => errors.push(error),
        }
    }
    if let Some(first) = errors.first() {
        let count = errors.len();
        let message =
            format!("the search for a counterexample failed for {count} of the programs: {first}");
        engine.report(Warning::new("search-failed", message));
    }
    Ok(())
}

/// One program at a time has all the workers, so that a timeout can be confirmed on a quiet machine.
fn audit(
    engine: &Engine,
    search: &CounterexampleSearch,
    searched: &SearchedProblem,
    right: &[&JudgedProgram],
    budget: Duration,
    rows: &mut [SubmissionResult],
) -> Result<BTreeSet<String>> {
    engine.begin(Phase::Auditing, Some(right.len() as u64));
    let mut errors = BTreeSet::new();
    for (program, judged) in right {
        let audited = match searched.agreeing(engine, Some(&program.source))? {
            Ok(agreeing) => search.audit(&program.source, judged, &agreeing, budget),
            Err(why) => Err(GradeError::Argument(why).into()),
        };
        match audited {
            Ok(audit) => rows[program.row].audit = Some(audit),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => errors.extend([error.to_string()]),
        }
        engine.advance(1);
    }
    Ok(errors)
}
