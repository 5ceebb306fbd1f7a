//! The searches for one problem. None may end on an input that equals a secret test, or that is
//! too like one.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::jobs::stress::{End, Finding, Origin, StressOptions, StressReport};
use judge_engine::judging::{EVIDENCE, Judged, TestResult};
use judge_engine::role::{ProgramError, Role, first_lines};
use judge_engine::search::{InputSet, SearchError, Shrinking};
use judge_engine::{Engine, Error, Result};
use judge_problem::{Problem, Test, Verdict, files, text};
use judge_runner::{Key, Source};
use serde::{Deserialize, Serialize};

use super::guesses::{NO_MODEL_TEST, model_test};
use super::likeness::{gives_away, is_near_copy};
use crate::assignment::AssignedProblem;
use crate::report::AuditResult;
use crate::report::Evidence;
use crate::{GradeError, GradeOptions, OutputFolder};

/// The same for everybody, so that like bugs shrink to like inputs.
const SEED: u64 = 1;
/// A failing test of up to this many bytes is shrunk at once. For a larger one a search among small
/// inputs goes first, since the budget may not suffice to shrink it.
const SMALL_TEST: u64 = 2048;
/// With less time left than this, no second search is begun.
const LEAST_TIME: Duration = Duration::from_millis(50);

pub(super) struct CounterexampleSearch<'a> {
    engine: Engine,
    part: &'a AssignedProblem,
    /// The problem of `part`, with any inferred format.
    problem: &'a Problem,
    secrets: Arc<InputSet>,
    /// The secret tests that are short enough for a page to show much of them.
    short_secrets: Vec<Vec<u8>>,
    rules: Key,
    folder: PathBuf,
    fresh: bool,
    reveal_secret: bool,
}

/// The outcome of a search, as it is kept.
#[derive(Default, Serialize, Deserialize)]
struct SearchResult {
    /// The most time that a search has had.
    budget: Duration,
    cases: u64,
    exhausted: bool,
    evidence: Option<Evidence>,
    /// Tells later whether the input has become a secret test.
    digest: Option<String>,
}

impl SearchResult {
    /// A busy machine may get less far in more time, so what was found before can be the better.
    fn or_shorter(self, earlier: Self) -> Self {
        let length = |result: &Self| {
            let evidence = result.evidence.as_ref();
            evidence.map_or(usize::MAX, |it| it.input.len())
        };
        match length(&earlier) < length(&self) {
            true => earlier,
            false => self,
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
        let (mut secrets, mut short_secrets) = (InputSet::default(), Vec::new());
        for test in &part.set.tests {
            if !options.reveal_secret && !test.is_visible() {
                let input = text::read_test(&test.input)?;
                secrets.insert(&input);
                // A test may be a whole call, where a search has an argument on each line.
                let format = problem.format.iter().map(|it| &it.format);
                for format in format.filter(|format| format.function().is_some()) {
                    if let Ok(arguments) = format.read(&input) {
                        secrets.insert(&format.write(&arguments));
                    }
                }
                short_secrets.extend((input.len() <= 4 * EVIDENCE).then(|| input.to_vec()));
            }
        }
        Ok(Self {
            engine: engine.without_progress(),
            part,
            problem,
            secrets: Arc::new(secrets),
            short_secrets,
            rules: Key::of("search")
                .add(part.rules(engine))
                .add(problem.format.as_ref().map(|it| it.format.fingerprint()))
                .finish(),
            folder: out.private("feedback"),
            fresh: options.fresh,
            reveal_secret: options.reveal_secret,
        })
    }

    /// A small input on which a program fails, found within `budget`. One that only times out gets none.
    pub(super) fn counterexample(
        &self,
        source: &Source,
        judged: &Judged,
        agreeing: &[Source],
        budget: Duration,
    ) -> Result<Option<Evidence>> {
        let is_failure = |result: &Option<TestResult>| {
            result.as_ref().is_some_and(|it| is_shrinkable(it.verdict))
        };
        let tests = self.part.set.tests.iter().zip(&judged.tests);
        let failed = tests.filter(|(_, result)| is_failure(result));
        let mut failed = failed.map(|(test, _)| test);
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
        Ok(self
            .kept_or(judged, Some(key), budget, || {
                self.shrink_or_search(&problem, source, test, agreeing, budget)
            })?
            .evidence)
    }

    fn usual_model(&self) -> Option<(&'a Test, Problem)> {
        model_test(self.problem, &self.part.set.tests, self.reveal_secret)
    }

    /// Shrinks `test`, or searches afresh; and if the one gives nothing to show, tries the other.
    fn shrink_or_search(
        &self,
        problem: &Problem,
        source: &Source,
        test: &Test,
        agreeing: &[Source],
        budget: Duration,
    ) -> Result<SearchResult> {
        let shrink = StressOptions::shrinking(test.input.clone());
        let search = StressOptions::new(SEED);
        let secret =
            (!self.secrets.is_empty() && !test.is_visible()).then(|| text::read_test(&test.input));
        let secret = secret.transpose()?;
        // Each plan has its share of the time that is left: for its search, and in all. A secret test
        // that is only half shrunk cannot be shown, so some time stays for a search.
        let first_shrink = if secret.is_some() { 0.6 } else { 1.0 };
        let plans = match test.input.metadata() {
            _ if self.problem.format.is_none() => vec![(search, 0.5, 1.0)],
            Ok(file) if file.len() <= SMALL_TEST => {
                vec![(shrink, 1.0, first_shrink), (search, 0.8, 1.0)]
            }
            _ => vec![(search, 0.4, 1.0), (shrink, 1.0, 1.0)],
        };
        let (mut left, mut trouble) = (budget, None);
        for (plan, searching, in_all) in plans {
            let options = StressOptions {
                budget: Some(left.mul_f64(searching)),
                total_budget: Some(left.mul_f64(in_all)),
                workers: 1,
                agreeing: agreeing.to_vec(),
                ..plan
            };
            let report = match self.stress(problem, source, options) {
                Err(error)
                    if matches!(
                        error.of_job(),
                        Some(SearchError::NothingChecked(_) | SearchError::InvalidInput { .. })
                    ) =>
                {
                    continue;
                }
                report => report?,
            };
            trouble = trouble.or(self.failure_of_the_problem(&report));
            left = left.saturating_sub(report.total);
            let result = self.result(report, secret.as_deref());
            if result
                .evidence
                .as_ref()
                .is_some_and(|found| is_shrinkable(found.verdict))
            {
                return Ok(result);
            }
            if left < LEAST_TIME {
                break;
            }
        }
        trouble.map_or(Ok(SearchResult::default()), Err)
    }

    /// Stress-tests an accepted program.
    pub(super) fn audit(
        &self,
        source: &Source,
        judged: &Judged,
        agreeing: &[Source],
        budget: Duration,
    ) -> Result<AuditResult> {
        let model = self.usual_model();
        let with_arguments = model.as_ref().filter(|it| it.0.settings.has_side_inputs());
        let key = with_arguments.map(|(test, _)| test.key()).transpose()?;
        let result = self.kept_or(judged, key, budget, || {
            let options = StressOptions {
                budget: Some(budget),
                shrink_budget: budget,
                agreeing: agreeing.to_vec(),
                ..StressOptions::new(SEED)
            };
            let Some((_, problem)) = model else {
                return Err(GradeError::Argument(NO_MODEL_TEST.into()).into());
            };
            let report = self.stress(&problem, source, options)?;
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
        source: &Source,
        options: StressOptions,
    ) -> Result<StressReport> {
        // The saved counterexamples, which would run with the examples, are secret tests.
        let options = StressOptions {
            seed: SEED,
            examples: false,
            excluded: Arc::clone(&self.secrets),
            ..options
        };
        let report = self.engine.stress(problem, source, &options)?;
        self.engine.check_cancelled()?;
        Ok(report)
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

    fn is_near_a_secret(&self, input: &[u8]) -> bool {
        let shown = &input[..input.len().min(EVIDENCE)];
        // An inferred format may hold the tests' own words and numbers, so what it draws is derived from them.
        let is_derived = self
            .problem
            .format
            .as_ref()
            .is_some_and(|it| it.is_inferred);
        self.short_secrets.iter().any(|secret| match is_derived {
            true => gives_away(secret, shown, true),
            false => is_near_copy(secret, shown),
        })
    }

    fn may_show(&self, finding: &Finding, secret: Option<&[u8]>) -> bool {
        let is_least = finding.shrinking == Shrinking::Complete;
        let source = secret.filter(|_| finding.origin == Origin::Given);
        let is_secret = self.secrets.contains(&finding.input)
            || self.is_near_a_secret(&finding.input)
            || source.is_some_and(|test| gives_away(test, &finding.input, is_least));
        if is_secret {
            tracing::debug!(
                is_least,
                "a counterexample is too like a secret test to be shown"
            );
        }
        finding.culprit == Role::Solution && finding.origin != Origin::Build && !is_secret
    }

    /// The result kept for this program and test, unless `budget` is more than it had. Then `search_anew` tries
    /// again, even after a search that ran to its end: a budget also limits each run.
    fn kept_or(
        &self,
        judged: &Judged,
        failed_test: Option<Key>,
        budget: Duration,
        search_anew: impl FnOnce() -> Result<SearchResult>,
    ) -> Result<SearchResult> {
        let mut key = Key::of("feedback");
        key.add(&judged.program).add(judged.limits).add(failed_test);
        key.add(&self.rules).add(self.secrets.is_empty());
        let path = self.folder.join(key.finish().as_str());
        let bytes = fs::read(&path).unwrap_or_default();
        let is_secret = |result: &SearchResult| {
            result.digest.iter().any(|it| self.secrets.has_digest(it))
                || result
                    .evidence
                    .iter()
                    .any(|it| self.is_near_a_secret(it.input.as_bytes()))
        };
        let kept = serde_json::from_slice::<SearchResult>(&bytes)
            .ok()
            .filter(|result| !self.fresh && !is_secret(result))
            .unwrap_or_default();
        if kept.budget >= budget {
            tracing::debug!(
                program = judged.program,
                "an earlier search had as much time, and is reused"
            );
            return Ok(kept);
        }
        let result = SearchResult {
            budget,
            ..search_anew()?.or_shorter(kept)
        };
        if let Ok(bytes) = serde_json::to_vec(&result) {
            files::replace(&path, &bytes)?;
        }
        Ok(result)
    }
}

fn is_shrinkable(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit)
}
