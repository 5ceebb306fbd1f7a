//! Searches that change no mark: a *counterexample*, a small failing input, for each wrong program,
//! and an *audit*, a stress test, of each accepted one.

mod audit;
mod counterexample;
mod guesses;
mod kept;
mod likeness;
mod search;
mod secrets;
mod sharing;
mod undefined;

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use judge_engine::{Engine, Error, Result, Warning};
use judge_problem::{Verdict, text};

use self::counterexample::cause_of_lack;
use self::guesses::SearchedProblem;
use self::search::CounterexampleSearch;
use self::sharing::KnownInputs;
use super::assignment::AssignedProblem;
use super::programs::JudgedProgram;
use super::report::{ClassReport, Evidence, NoInput, SubmissionResult};
use super::{GradeError, GradeOptions, OutputFolder};

/// The time that is allowed, under a deadline, for building the programs of a search.
const SET_UP: Duration = Duration::from_secs(30);

/// Adds counterexamples and audits to the rows, and returns why any audits could not be made.
/// `earlier` holds the counterexamples of the students who are not graded in this run.
pub(super) fn add(
    engine: &Engine,
    part: &AssignedProblem,
    options: &GradeOptions,
    out: &OutputFolder,
    judged_programs: &[JudgedProgram],
    earlier: &[&Evidence],
    report: &mut ClassReport,
) -> Result<BTreeSet<String>> {
    let rows = &mut report.submissions;
    let (right, wrong): (Vec<_>, Vec<_>) = judged_programs
        .iter()
        .partition(|(_, judged)| judged.verdict == Verdict::Accepted);
    // Until something better is found, a failed test serves, if the student may see it.
    for (program, _) in &wrong {
        let row = &mut rows[program.row];
        row.counterexample = match options.reveal_secret {
            true => row.failure.clone(),
            false => row.failed_example.clone(),
        };
    }
    let explain_lack = |wrong: &[&JudgedProgram], why, rows: &mut [SubmissionResult]| {
        for (program, judged) in wrong {
            let row = &mut rows[program.row];
            // With no failure, the deadline left its tests unrun.
            let lacks_one = row.counterexample.is_none() && row.failure.is_some();
            row.no_input = lacks_one.then(|| cause_of_lack(part, options, judged, why));
        }
    };
    explain_lack(&wrong, NoInput::NotSought, rows);
    let wants_examples = !wrong.is_empty() && !options.feedback_budget.is_zero();
    let functions = tested_functions(part)?;
    let needed = SET_UP
        + options.feedback_budget * functions.len() as u32
        + 2 * options.audit.unwrap_or_default();
    let has_time = |needed| {
        options
            .deadline
            .is_none_or(|end| Instant::now() + needed <= end)
    };
    if !has_time(needed) || !(wants_examples || options.audit.is_some()) {
        return Ok(BTreeSet::new());
    }
    let sanitize = |rows: &mut [SubmissionResult]| match wants_examples && has_time(SET_UP) {
        true => undefined::add(engine, part, options, out, &wrong, rows),
        false => Ok(()),
    };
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
    let (mut searches, mut obstacles) = (Vec::new(), Vec::new());
    for (function, tests) in &functions {
        let name = function.as_deref();
        match SearchedProblem::new(engine, part, name, options.reveal_secret, &right, rows)? {
            Ok(searched) => searches.push((searched, tests)),
            Err(why) => obstacles.push((name.unwrap_or_default(), why)),
        }
    }
    if !obstacles.is_empty() {
        explain_lack(&wrong, NoInput::NoInputs, rows);
    }
    if let (Some((_, why)), true) = (obstacles.first(), searches.is_empty()) {
        none_sought(why)?;
        return sanitize(rows).map(|()| BTreeSet::new());
    }
    for (function, why) in obstacles {
        let message = format!("no new input is tried on the function `{function}`: {why}");
        engine.report(Warning::new("function-not-searched", message));
    }
    let mut failed_audits = BTreeSet::new();
    for (searched, tests) in &searches {
        let search = CounterexampleSearch::new(engine, part, &searched.problem, options, out)?;
        let agreeing = searched.agreeing(engine, None)?;
        report
            .guesses
            .extend(searched.guesses(agreeing.as_deref().unwrap_or_default()));
        let mut wrong = wrong.clone();
        wrong.retain(|(program, judged)| {
            let fails = |&test: &usize| {
                let result = judged.tests.get(test).and_then(Option::as_ref);
                result.is_some_and(|it| it.verdict != Verdict::Accepted)
            };
            let found = &rows[program.row].counterexample;
            functions.len() == 1
                || (tests.iter().any(fails) && found.as_ref().is_none_or(|it| it.test.is_some()))
        });
        if wants_examples && !wrong.is_empty() {
            // With no time, only what an earlier run found is taken.
            let (agreeing, budget, lack) = match &agreeing {
                Ok(agreeing) => (&agreeing[..], options.feedback_budget, NoInput::NotFound),
                Err(why) => {
                    none_sought(why)?;
                    (&[][..], Duration::ZERO, NoInput::NoAnswers)
                }
            };
            let mut known = KnownInputs::default();
            earlier.iter().for_each(|found| known.add(found));
            counterexample::find_all(engine, &search, &wrong, agreeing, budget, known, rows)?;
            explain_lack(&wrong, lack, rows);
        }
        if let Some(budget) = options.audit {
            let budget = budget / searches.len() as u32;
            failed_audits.extend(audit::add(engine, &search, searched, &right, budget, rows)?);
        }
    }
    sanitize(rows)?;
    Ok(failed_audits)
}

/// Each function that the tests call, with the places of those tests. A problem of whole programs or
/// of one function, or whose own generator writes the calls, has a single search.
fn tested_functions(part: &AssignedProblem) -> Result<Vec<(Option<String>, Vec<usize>)>> {
    let problem = &part.problem;
    let mut functions: BTreeMap<Option<String>, Vec<usize>> = BTreeMap::new();
    if problem.functions.len() > 1 && problem.generator.is_none() {
        for (place, test) in part.set.tests.iter().enumerate() {
            let function = problem.function_called(&text::read_test(&test.input)?);
            functions.entry(function).or_default().push(place);
        }
    }
    if functions.is_empty() {
        functions.insert(None, Vec::new());
    }
    let mut functions = Vec::from_iter(functions);
    functions.sort_by_key(|(_, tests)| tests.first().copied());
    Ok(functions)
}

fn report_failures(engine: &Engine, sought: &str, errors: &BTreeMap<usize, Error>) {
    if let Some(first) = errors.values().next() {
        let count = errors.len();
        let message =
            format!("the search for {sought} failed for {count} of the programs: {first}");
        engine.report(Warning::new("search-failed", message));
    }
}

/// Each program's result, by its row. A worker takes one program at a time, which is one step.
fn for_each<T: Send>(
    engine: &Engine,
    programs: &[&JudgedProgram],
    work: impl Fn(&JudgedProgram) -> T + Sync,
) -> Result<BTreeMap<usize, T>> {
    let next = AtomicUsize::new(0);
    let take_turn = || {
        engine.check_cancelled().ok()?;
        let program = programs.get(next.fetch_add(1, Ordering::Relaxed))?;
        let result = work(program);
        engine.advance(1);
        Some((program.0.row, result))
    };
    let turns = engine.run_workers(programs.len(), || Vec::from_iter(iter::from_fn(take_turn)));
    engine.check_cancelled()?;
    Ok(turns.into_iter().flatten().collect())
}
