//! What all the searches for one problem share. None may end on an input that equals a secret test,
//! or that is too like one. Each has one worker and a budget of CPU time, so that it gets as far on
//! a busy machine as on an idle one, whatever the number of cores.

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_engine::jobs::stress::{End, Finding, Origin, StressOptions, StressReport};
use judge_engine::judging::Judged;
use judge_engine::role::{ProgramError, Role, describe_input};
use judge_engine::search::{InputSet, Shrinking};
use judge_engine::{Engine, Error, Result};
use judge_problem::{Problem, Test};
use judge_runner::{BudgetClock, Key, Source};

use super::guesses::model_test;
use super::kept::{KeptSearches, SearchResult};
use super::likeness::gives_away;
use super::secrets::SecretInputs;
use crate::assignment::AssignedProblem;
use crate::report::Evidence;
use crate::{GradeOptions, OutputFolder};

/// The same for everybody, so that like bugs shrink to like inputs.
pub(super) const SEED: u64 = 1;
/// Searches stop this long before a deadline, to leave time for their last runs and the report.
const DEADLINE_MARGIN: Duration = Duration::from_secs(10);

pub(super) struct CounterexampleSearch<'a> {
    engine: Engine,
    pub(super) part: &'a AssignedProblem,
    /// The problem of `part`, with any inferred format.
    pub(super) problem: &'a Problem,
    pub(super) secrets: SecretInputs,
    kept: KeptSearches,
    pub(super) reveal_secret: bool,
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
            deadline: options
                .deadline
                .and_then(|end| end.checked_sub(DEADLINE_MARGIN)),
        })
    }

    pub(super) fn usual_model(&self) -> Option<(&'a Test, Problem)> {
        model_test(self.problem, &self.part.set.tests, self.reveal_secret)
    }

    pub(super) fn stress(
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

    /// The failure of the reference or the checker, if that is what a search found.
    pub(super) fn failure_of_the_problem(&self, report: &StressReport) -> Option<Error> {
        let finding = report
            .finding
            .as_ref()
            .filter(|it| it.culprit != Role::Solution)?;
        Some(Error::from(ProgramError::Run {
            role: finding.culprit,
            name: format!("of {}", self.problem.name),
            subject: describe_input(&finding.input),
            reason: finding.failure.reason.clone(),
        }))
    }

    /// `secret` is the test that a given input came from, if a student may not see that.
    pub(super) fn result(&self, report: StressReport, secret: Option<&[u8]>) -> SearchResult {
        let mut result = SearchResult {
            cases: report.cases,
            exhausted: matches!(report.end, End::Proved | End::Dry),
            ..SearchResult::default()
        };
        let is_own = |it: &Finding| it.culprit == Role::Solution && it.origin != Origin::Build;
        if let Some(finding) = report.finding.filter(is_own) {
            let evidence = Some(Evidence::new(&finding.failure, None));
            if self.is_secret(&finding, secret) {
                result.withheld = evidence;
            } else {
                result.evidence = evidence;
                result.digest = Some(InputSet::digest(&finding.input));
            }
        }
        result
    }

    fn is_secret(&self, finding: &Finding, secret: Option<&[u8]>) -> bool {
        let is_least = finding.shrinking == Shrinking::Complete;
        let source = secret.filter(|_| finding.origin == Origin::Given);
        let shrunk = self.secrets.without_name(&finding.input);
        let is_secret = self.secrets.all.contains(&finding.input)
            || self.secrets.are_near(&finding.input)
            || source
                .is_some_and(|test| gives_away(self.secrets.without_name(test), shrunk, is_least));
        if is_secret {
            tracing::debug!(
                is_least,
                "a counterexample is too like a secret test to be shown"
            );
        }
        is_secret
    }

    pub(super) fn kept_or(
        &self,
        task: SearchTask<'_>,
        search: Key,
        search_anew: impl FnOnce() -> Result<SearchResult>,
    ) -> Result<SearchResult> {
        let SearchTask { judged, budget, .. } = task;
        self.kept
            .get_or(&self.secrets, judged, search, budget, search_anew)
    }
}
