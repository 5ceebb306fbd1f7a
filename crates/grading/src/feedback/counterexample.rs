//! Finds a counterexample for each wrong program, in three steps that each have the whole budget.
//!
//! 1. It tries the class's known inputs, and a failure of a kind that the tests showed is shrunk.
//! 2. Otherwise its first failed test is shrunk, or small inputs are drawn.
//! 3. When all have had a turn, whoever has nothing tries every known input under the true limits.
//!    If none fits a program that ran out of time, short inputs are drawn under those limits too.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_engine::jobs::stress::{StressOptions, StressReport};
use judge_engine::judging::{EVIDENCE, Judged};
use judge_engine::search::SearchError;
use judge_engine::{Engine, Error, Phase, Result};
use judge_problem::{Problem, Test, Verdict, text};
use judge_runner::{Blob, Key, Source};

use super::guesses::model_test;
use super::kept::SearchResult;
use super::search::{CounterexampleSearch, SEED, SearchTask};
use super::sharing::{self, KnownInputs};
use super::{for_each, report_failures};
use crate::GradeOptions;
use crate::assignment::AssignedProblem;
use crate::programs::JudgedProgram;
use crate::report::{Evidence, NoInput, SubmissionResult};

/// A failing test of up to this many bytes is shrunk at once. For a larger one a search among small
/// inputs goes first, since the budget may not suffice to shrink it.
const SMALL_TEST: u64 = 2048;
/// With less time left than this, no second search is begun.
const LEAST_TIME: Duration = Duration::from_millis(50);
/// An input for a timeout is not shrunk, so it has at most this many values, to fit a page.
const MOST_VALUES: u64 = 200;
/// Most timeouts need a long input, and a search for a short one would spend its whole budget in vain.
const TIMEOUT_CASES: u64 = 5000;

/// Searches round by round. Whoever is left with nothing then tries all that the class has found.
pub(super) fn find_all(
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
                true => match search.failure_among(task, &inputs)? {
                    None if task.has_verdict(Verdict::TimeLimit) => search.short_timeout(task),
                    found => Ok(found),
                },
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

/// Why this program has no counterexample, where `usual` is the class's reason.
pub(super) fn cause_of_lack(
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

fn is_shrinkable(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit)
}

impl SearchTask<'_> {
    fn has_verdict(&self, verdict: Verdict) -> bool {
        let mut results = self.judged.tests.iter().flatten();
        results.any(|result| result.verdict == verdict)
    }

    /// A search of these inputs alone.
    fn trying(&self, known: &[Blob]) -> StressOptions {
        StressOptions {
            suggested: known.to_vec(),
            cases: Some(known.len() as u64),
            budget: Some(self.budget),
            ..StressOptions::new(SEED)
        }
    }
}

impl CounterexampleSearch<'_> {
    /// A small input on which a program fails: from the `known` ones, or else from a search of its
    /// own. One that only times out gets none here.
    fn counterexample(&self, task: SearchTask<'_>, known: &[Blob]) -> Result<Option<Evidence>> {
        let mut failed = self.failed_tests(task, is_shrinkable);
        let own = model_test(self.problem, failed.clone(), self.reveal_secret);
        // A secret test's input is still worth trying, with arguments that a student may see.
        let Some((test, (model, problem))) = own.map(|it| (it.0, it)).or_else(|| {
            let test = failed.find(|test| self.problem.like_test(test).is_some())?;
            Some((test, self.usual_model()?))
        }) else {
            return Ok(None);
        };
        // A result that came from an example must not be shown once that test is secret.
        let key = Key::of("failed test")
            .add(test.key()?)
            .add(test.is_visible())
            .add(model.key()?)
            .finish();
        let result = self.kept_or(task, key, || {
            let options = StressOptions {
                total_budget: Some(task.budget),
                ..task.trying(known)
            };
            let shared = self.try_known(&problem, task, options)?;
            // Another kind of failure than the tests showed may not be the bug that cost the marks.
            let fits = |it: &Evidence| is_shrinkable(it.verdict) && task.has_verdict(it.verdict);
            match shared.evidence.as_ref().is_some_and(fits) {
                true => Ok(shared),
                false => self.shrink_or_search(&problem, task, test),
            }
        })?;
        Ok(result.evidence)
    }

    /// For a program that has no counterexample: any failure on one of the `known` inputs. The true
    /// limits hold, so an endless loop shows too.
    fn failure_among(&self, task: SearchTask<'_>, known: &[Blob]) -> Result<Option<Evidence>> {
        let Some((model, problem)) = self.model_for(task) else {
            return Ok(None);
        };
        let mut key = Key::of("known inputs");
        key.add(model.key()?);
        for input in known {
            key.bytes(input);
        }
        let options = StressOptions {
            // Each step of shrinking a timeout could take the whole limit.
            shrink_budget: task.budget * u32::from(!task.has_verdict(Verdict::TimeLimit)),
            ..task.trying(known)
        };
        let search = || self.try_known(&problem, task, options);
        Ok(self.kept_or(task, key.finish(), search)?.evidence)
    }

    /// For a program that ran out of time: a new input that a page can show whole, on which it fails
    /// under the true limits. That finds an endless loop, or a method that is slow for a large number.
    fn short_timeout(&self, task: SearchTask<'_>) -> Result<Option<Evidence>> {
        let Some((model, problem)) = self.model_for(task) else {
            return Ok(None);
        };
        let mut options = StressOptions {
            budget: Some(task.budget),
            cases: Some(TIMEOUT_CASES),
            shrink_budget: Duration::ZERO,
            ..StressOptions::new(SEED)
        };
        options.cap.size = MOST_VALUES;
        let search = || {
            let mut report = self.stress_if_possible(&problem, task, options)?;
            report.take_if(|it| it.finding.iter().any(|it| it.input.len() > EVIDENCE));
            Ok(report.map(|it| self.result(it, None)).unwrap_or_default())
        };
        let key = Key::of("short timeout").add(model.key()?).finish();
        Ok(self.kept_or(task, key, search)?.evidence)
    }

    /// The test that lends its settings to new inputs, by preference one that the program fails.
    fn model_for<'t>(&'t self, task: SearchTask<'t>) -> Option<(&'t Test, Problem)> {
        let failed = self.failed_tests(task, |verdict| verdict != Verdict::Accepted);
        let tests = failed.chain(&self.part.set.tests);
        model_test(self.problem, tests, self.reveal_secret)
    }

    fn failed_tests<'t>(
        &'t self,
        task: SearchTask<'t>,
        counts: fn(Verdict) -> bool,
    ) -> impl Iterator<Item = &'t Test> + Clone {
        let tests = self.part.set.tests.iter().zip(&task.judged.tests);
        tests.filter_map(move |(test, result)| counts(result.as_ref()?.verdict).then_some(test))
    }

    fn try_known(
        &self,
        problem: &Problem,
        task: SearchTask<'_>,
        options: StressOptions,
    ) -> Result<SearchResult> {
        if options.suggested.is_empty() {
            return Ok(SearchResult::default());
        }
        let report = self.stress_if_possible(problem, task, options)?;
        let result = report.map(|it| self.result(it, None)).unwrap_or_default();
        let (program, found) = (&task.source.path, result.evidence.is_some());
        tracing::debug!(?program, found, "the class's counterexamples were tried");
        Ok(result)
    }

    /// Shrinks `test`, or searches afresh; and if the one gives nothing to show, tries the other.
    fn shrink_or_search(
        &self,
        problem: &Problem,
        task: SearchTask<'_>,
        test: &Test,
    ) -> Result<SearchResult> {
        let shrink = StressOptions::shrinking(test.input.clone());
        let search = StressOptions::new(SEED);
        let is_secret = !self.secrets.all.is_empty() && !test.is_visible();
        let secret = is_secret.then(|| text::read_test(&test.input));
        let secret = secret.transpose()?;
        // Each plan has its share of the time that is left: for its search, and in all. A secret test
        // that is only half shrunk cannot be shown, so some time stays for a search.
        let first_shrink = if is_secret { 0.6 } else { 1.0 };
        let plans = match test.input.metadata() {
            _ if self.problem.format.is_none() => vec![(search, 0.5, 1.0)],
            Ok(file) if file.len() <= SMALL_TEST => {
                vec![(shrink, 1.0, first_shrink), (search, 0.8, 1.0)]
            }
            _ => vec![(search, 0.4, 1.0), (shrink, 1.0, 1.0)],
        };
        let (mut left, mut trouble) = (task.budget, None);
        for (plan, searching, in_all) in plans {
            let options = StressOptions {
                budget: Some(left.mul_f64(searching)),
                total_budget: Some(left.mul_f64(in_all)),
                ..plan
            };
            let Some(report) = self.stress_if_possible(problem, task, options)? else {
                continue;
            };
            trouble = trouble.or(self.failure_of_the_problem(&report));
            left = left.saturating_sub(report.total.min(left.mul_f64(in_all)));
            let result = self.result(report, secret.as_deref());
            if result.evidence.iter().any(|it| is_shrinkable(it.verdict)) {
                return Ok(result);
            }
            if left < LEAST_TIME {
                break;
            }
        }
        trouble.map_or(Ok(SearchResult::default()), Err)
    }

    /// `None` if there was no valid input to run.
    fn stress_if_possible(
        &self,
        problem: &Problem,
        task: SearchTask<'_>,
        options: StressOptions,
    ) -> Result<Option<StressReport>> {
        let had_no_input = |error: &Error| {
            matches!(
                error.of_job(),
                Some(SearchError::NothingChecked(_) | SearchError::InvalidInput { .. })
            )
        };
        match self.stress(problem, task, options) {
            Err(error) if had_no_input(&error) => Ok(None),
            report => report.map(Some),
        }
    }
}
