//! Searches that change no mark: a *counterexample*, a small failing input, for each wrong program,
//! and an *audit*, a stress test, of each accepted one.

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

use judge_engine::judging::Judged;
use judge_engine::{Engine, Error, Phase, Result, Warning};
use judge_problem::Verdict;
use judge_runner::{Blob, Source};

use self::guesses::{SearchedProblem, model_test};
use self::search::{CounterexampleSearch, SearchTask, is_shrinkable};
use self::sharing::KnownInputs;
use super::assignment::AssignedProblem;
use super::programs::JudgedProgram;
use super::report::{AuditResult, ClassReport, Evidence, NoInput, SubmissionResult};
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
    let explain_lack = |why, rows: &mut [SubmissionResult]| {
        for (program, judged) in &wrong {
            let row = &mut rows[program.row];
            // With no failure, the deadline left its tests unrun.
            let lacks_one = row.counterexample.is_none() && row.failure.is_some();
            row.no_input = lacks_one.then(|| cause_of_lack(part, options, judged, why));
        }
    };
    explain_lack(NoInput::NotSought, rows);
    let wants_examples = !wrong.is_empty() && !options.feedback_budget.is_zero();
    let needed = SET_UP + options.feedback_budget + 2 * options.audit.unwrap_or_default();
    let is_too_late = options
        .deadline
        .is_some_and(|end| Instant::now() + needed > end);
    if is_too_late || !(wants_examples || options.audit.is_some()) {
        return Ok(BTreeSet::new());
    }
    if wants_examples {
        add_undefined_behaviour(engine, part, options, out, &wrong, rows)?;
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
        Err(why) => {
            explain_lack(NoInput::NoInputs, rows);
            return none_sought(&why).map(|()| BTreeSet::new());
        }
    };
    let search = CounterexampleSearch::new(engine, part, &searched.problem, options, out)?;
    let agreeing = searched.agreeing(engine, None)?;
    report
        .guesses
        .extend(searched.guesses(agreeing.as_deref().unwrap_or_default()));
    if wants_examples {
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
        find_counterexamples(engine, &search, &wrong, agreeing, budget, known, rows)?;
        explain_lack(lack, rows);
    }
    options.audit.map_or(Ok(BTreeSet::new()), |budget| {
        audit(engine, &search, &searched, &right, budget, rows)
    })
}

fn add_undefined_behaviour(
    engine: &Engine,
    part: &AssignedProblem,
    options: &GradeOptions,
    out: &OutputFolder,
    wrong: &[&JudgedProgram],
    rows: &mut [SubmissionResult],
) -> Result<()> {
    engine.begin(Phase::Explaining, Some(wrong.len() as u64));
    let (quiet, folder) = (engine.without_progress(), out.private("feedback"));
    let hints = for_each(engine, wrong, |program| {
        let sources = &rows[program.0.row].files;
        undefined::find(&quiet, part, program, sources, &folder, options.fresh)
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

fn report_failures(engine: &Engine, sought: &str, errors: &BTreeMap<usize, Error>) {
    if let Some(first) = errors.values().next() {
        let count = errors.len();
        let message =
            format!("the search for {sought} failed for {count} of the programs: {first}");
        engine.report(Warning::new("search-failed", message));
    }
}

/// Why this program has no counterexample, where `usual` is the class's reason.
fn cause_of_lack(
    part: &AssignedProblem,
    options: &GradeOptions,
    judged: &Judged,
    usual: NoInput,
) -> NoInput {
    let (problem, tests) = (&part.problem, &part.set.tests);
    let results = tests.iter().zip(&judged.tests);
    let failed = results.filter(|(_, it)| it.as_ref().is_some_and(|it| is_shrinkable(it.verdict)));
    let failed = Vec::from_iter(failed.map(|(test, _)| test));
    let suits_other_inputs = failed.iter().any(|test| problem.like_test(test).is_some())
        && model_test(problem, tests, options.reveal_secret).is_some();
    match usual {
        NoInput::NotSought => usual,
        _ if failed.is_empty() => NoInput::OnlyTimeouts,
        _ if !suits_other_inputs => NoInput::TiedToTests,
        _ => usual,
    }
}

/// Searches round by round. Whoever is left with nothing then tries all that the class has found.
fn find_counterexamples(
    engine: &Engine,
    search: &CounterexampleSearch,
    wrong: &[&JudgedProgram],
    agreeing: &[Source],
    budget: Duration,
    mut known: KnownInputs,
    rows: &mut [SubmissionResult],
) -> Result<()> {
    let mut errors = BTreeMap::new();
    let mut run_round = |round: &[&JudgedProgram], is_last, rows: &mut [SubmissionResult]| {
        let inputs: Vec<Blob> = known.list();
        let results = for_each(engine, round, |(program, judged)| {
            let task = SearchTask {
                source: &program.source,
                judged,
                agreeing,
                budget,
            };
            match is_last {
                true => search.failure_among(task, &inputs),
                false => search.counterexample(task, &inputs),
            }
        })?;
        for (row, result) in results {
            match result {
                Ok(None) => {}
                Ok(Some(found)) => known.add(rows[row].counterexample.insert(found)),
                Err(error) => drop(errors.entry(row).or_insert(error)),
            }
        }
        Ok::<_, Error>(())
    };
    engine.begin(Phase::Explaining, Some(wrong.len() as u64));
    for round in sharing::rounds(wrong, rows) {
        run_round(&round, false, rows)?;
    }
    let mut left = wrong.to_vec();
    left.retain(|(program, _)| rows[program.row].counterexample.is_none());
    if !left.is_empty() {
        engine.begin(Phase::Explaining, Some(left.len() as u64));
        run_round(&left, true, rows)?;
    }
    report_failures(engine, "a counterexample", &errors);
    Ok(())
}

/// Programs that run side by side use more CPU time than they would alone, so an audit that ends in
/// a timeout is made again when the others are done.
fn audit(
    engine: &Engine,
    search: &CounterexampleSearch,
    searched: &SearchedProblem,
    right: &[&JudgedProgram],
    budget: Duration,
    rows: &mut [SubmissionResult],
) -> Result<BTreeSet<String>> {
    let audit_one = |(program, judged): &JudgedProgram, is_alone| -> Result<AuditResult> {
        let source = &program.source;
        let agreeing = searched.agreeing(engine, Some(source))?;
        let task = SearchTask {
            source,
            judged,
            agreeing: &agreeing.map_err(GradeError::Argument)?,
            budget,
        };
        search.audit(task, is_alone)
    };
    engine.begin(Phase::Auditing, Some(right.len() as u64));
    let mut audits = for_each(engine, right, |program| audit_one(program, false))?;
    let mut errors = BTreeSet::new();
    for program in right {
        let Some(mut audited) = audits.remove(&program.0.row) else {
            continue;
        };
        let found = audited.as_ref().ok().and_then(|it| it.failure.as_ref());
        let had_company = engine.jobs().min(right.len()) > 1;
        if had_company && found.is_some_and(|it| it.verdict == Verdict::TimeLimit) {
            audited = audit_one(program, true);
            engine.check_cancelled()?;
        }
        match audited {
            Ok(audit) => rows[program.0.row].audit = Some(audit),
            Err(error) => errors.extend([error.to_string()]),
        }
    }
    Ok(errors)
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
