//! The searches for one problem. None may end on an input that equals a secret test, or that is
//! too like one. Each has one worker and a budget of CPU time, so that it gets as far on a busy
//! machine as on an idle one, whatever the number of cores.

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_engine::jobs::stress::{End, Finding, Origin, StressOptions, StressReport};
use judge_engine::judging::Judged;
use judge_engine::role::{ProgramError, Role, first_lines};
use judge_engine::search::{InputSet, SearchError, Shrinking};
use judge_engine::{Engine, Error, Result};
use judge_problem::{Problem, Test, Verdict, text};
use judge_runner::{Blob, BudgetClock, Key, Source};

use super::guesses::{NO_MODEL_TEST, model_test};
use super::kept::{KeptSearches, SearchResult};
use super::likeness::gives_away;
use super::secrets::SecretInputs;
use crate::assignment::AssignedProblem;
use crate::report::{AuditResult, Evidence};
use crate::{GradeError, GradeOptions, OutputFolder};

/// The same for everybody, so that like bugs shrink to like inputs.
const SEED: u64 = 1;
/// A failing test of up to this many bytes is shrunk at once. For a larger one a search among small
/// inputs goes first, since the budget may not suffice to shrink it.
const SMALL_TEST: u64 = 2048;
/// With less time left than this, no second search is begun.
const LEAST_TIME: Duration = Duration::from_millis(50);
/// Searches stop this long before a deadline, to leave time for their last runs and the report.
const WIND_UP: Duration = Duration::from_secs(10);

pub(super) struct CounterexampleSearch<'a> {
    engine: Engine,
    part: &'a AssignedProblem,
    /// The problem of `part`, with any inferred format.
    problem: &'a Problem,
    secrets: SecretInputs,
    kept: KeptSearches,
    reveal_secret: bool,
    deadline: Option<Instant>,
}

/// One program, and what its search may use.
#[derive(Clone, Copy)]
pub(super) struct SearchTask<'a> {
    pub(super) source: &'a Source,
    pub(super) judged: &'a Judged,
    pub(super) agreeing: &'a [Source],
    pub(super) budget: Duration,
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

impl<'a> CounterexampleSearch<'a> {
    pub(super) fn new(
        engine: &Engine,
        part: &'a AssignedProblem,
        problem: &'a Problem,
        options: &GradeOptions,
        out: &OutputFolder,
    ) -> Result<Self> {
        let is_secret = |test: &&Test| !options.reveal_secret && !test.is_visible();
        Ok(Self {
            engine: engine.without_progress(),
            part,
            problem,
            secrets: SecretInputs::read(problem, part.set.tests.iter().filter(is_secret))?,
            kept: KeptSearches {
                folder: out.private("feedback"),
                rules: Key::of("search")
                    .add(part.rules(engine))
                    .add(problem.format.as_ref().map(|it| it.format.fingerprint()))
                    .finish(),
                fresh: options.fresh,
            },
            reveal_secret: options.reveal_secret,
            deadline: options.deadline.and_then(|end| end.checked_sub(WIND_UP)),
        })
    }

    /// A small input on which a program fails: from the `known` ones, or else from a search of its
    /// own. One that only times out gets none.
    pub(super) fn counterexample(
        &self,
        task: SearchTask<'_>,
        known: &[Blob],
    ) -> Result<Option<Evidence>> {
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
        let result = self.kept_or(task, Some(key), || {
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
    pub(super) fn failure_among(
        &self,
        task: SearchTask<'_>,
        known: &[Blob],
    ) -> Result<Option<Evidence>> {
        let failed = self.failed_tests(task, |verdict| verdict != Verdict::Accepted);
        let tests = failed.chain(&self.part.set.tests);
        let Some((model, problem)) = model_test(self.problem, tests, self.reveal_secret) else {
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
        Ok(self.kept_or(task, Some(key.finish()), search)?.evidence)
    }

    fn failed_tests<'t>(
        &'t self,
        task: SearchTask<'t>,
        counts: fn(Verdict) -> bool,
    ) -> impl Iterator<Item = &'t Test> + Clone {
        let tests = self.part.set.tests.iter().zip(&task.judged.tests);
        tests.filter_map(move |(test, result)| counts(result.as_ref()?.verdict).then_some(test))
    }

    fn usual_model(&self) -> Option<(&'a Test, Problem)> {
        model_test(self.problem, &self.part.set.tests, self.reveal_secret)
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
            left = left.saturating_sub(report.total);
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

    /// Stress-tests an accepted program. `is_alone` says that no other search runs meanwhile.
    pub(super) fn audit(&self, task: SearchTask<'_>, is_alone: bool) -> Result<AuditResult> {
        let model = self.usual_model();
        let with_arguments = model.as_ref().filter(|it| it.0.settings.has_side_inputs());
        let mut key = with_arguments.map(|(test, _)| test.key()).transpose()?;
        if is_alone {
            key = Some(Key::of("alone").add(key).finish());
        }
        let result = self.kept_or(task, key, || {
            let options = StressOptions {
                budget: Some(task.budget),
                shrink_budget: task.budget,
                ..StressOptions::new(SEED)
            };
            let Some((_, problem)) = model else {
                return Err(GradeError::Argument(NO_MODEL_TEST.into()).into());
            };
            let report = self.stress(&problem, task, options)?;
            self.failure_of_the_problem(&report)
                .map_or_else(|| Ok(self.result(report, None)), Err)
        })?;
        Ok(AuditResult {
            cases: result.cases,
            exhausted: result.exhausted,
            failure: result.evidence,
        })
    }

    fn stress(
        &self,
        problem: &Problem,
        task: SearchTask<'_>,
        options: StressOptions,
    ) -> Result<StressReport> {
        // The saved counterexamples, which would run with the examples, are secret tests.
        let options = StressOptions {
            seed: SEED,
            examples: false,
            workers: 1,
            agreeing: task.agreeing.to_vec(),
            excluded: Arc::clone(&self.secrets.all),
            ..options
        };
        let mut engine = self.engine.clone();
        engine.clock = BudgetClock::of_cpu(self.deadline);
        let report = engine.stress(problem, task.source, &options)?;
        engine.check_cancelled()?;
        Ok(report)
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

    /// The failure of the reference or the checker, if that is what a search found.
    fn failure_of_the_problem(&self, report: &StressReport) -> Option<Error> {
        let finding = report
            .finding
            .as_ref()
            .filter(|it| it.culprit != Role::Solution)?;
        Some(Error::from(ProgramError::Run {
            role: finding.culprit,
            name: format!("of {}", self.problem.name),
            subject: format!("the input `{}`", first_lines(&finding.input)),
            reason: finding.failure.reason.clone(),
        }))
    }

    /// `secret` is the test that a given input came from, if a student may not see that.
    fn result(&self, report: StressReport, secret: Option<&[u8]>) -> SearchResult {
        let finding = report
            .finding
            .filter(|finding| self.may_show(finding, secret));
        SearchResult {
            cases: report.cases,
            exhausted: matches!(report.end, End::Proved | End::Dry),
            evidence: finding.as_ref().map(|it| Evidence::new(&it.failure, None)),
            digest: finding.map(|it| InputSet::digest(&it.input)),
            ..SearchResult::default()
        }
    }

    fn may_show(&self, finding: &Finding, secret: Option<&[u8]>) -> bool {
        let is_least = finding.shrinking == Shrinking::Complete;
        let source = secret.filter(|_| finding.origin == Origin::Given);
        let is_secret = self.secrets.all.contains(&finding.input)
            || self.secrets.are_near(&finding.input)
            || source.is_some_and(|test| gives_away(test, &finding.input, is_least));
        if is_secret {
            tracing::debug!(
                is_least,
                "a counterexample is too like a secret test to be shown"
            );
        }
        finding.culprit == Role::Solution && finding.origin != Origin::Build && !is_secret
    }

    fn kept_or(
        &self,
        task: SearchTask<'_>,
        search: Option<Key>,
        search_anew: impl FnOnce() -> Result<SearchResult>,
    ) -> Result<SearchResult> {
        let SearchTask { judged, budget, .. } = task;
        self.kept
            .get_or(&self.secrets, judged, search, budget, search_anew)
    }
}

pub(super) fn is_shrinkable(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit)
}
