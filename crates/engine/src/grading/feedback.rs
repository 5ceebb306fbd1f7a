//! Searches that teach and change no mark: a small failing input for each wrong program, and an
//! audit of the accepted ones. No search may end on an input that equals a secret test.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_runner::Source;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::assignment::Part;
use super::report::{Audit, Evidence};
use crate::judging::{Judged, key_of, test_key};
use crate::problem::SAMPLE;
use crate::program::{ProgramError, Role, first_lines};
use crate::stress::{
    Finding, InputSet, Origin, Shrinking, StressError, StressOptions, StressReport,
};
use crate::verdict::Verdict;
use crate::{Engine, Error, Result, files, text};

/// The same for everybody, so that like bugs shrink to like inputs.
const SEED: u64 = 1;
/// A failing test up to this size is shrunk at once. For a larger one a search among small inputs
/// goes first, since the budget may not suffice to shrink it.
const SMALL_TEST: u64 = 2048;
/// With less time left than this, no second search is begun.
const LEAST_TIME: Duration = Duration::from_millis(50);

/// Gives feedback on one problem.
pub(super) struct Tutor<'a> {
    engine: Engine,
    part: &'a Part,
    secrets: Arc<InputSet>,
    rules: String,
    folder: PathBuf,
    fresh: bool,
}

/// The outcome of a search, as it is kept.
#[derive(Default, Serialize, Deserialize)]
struct Lesson {
    cases: u64,
    evidence: Option<Evidence>,
    /// Tells later whether the input has become a secret test.
    digest: Option<String>,
}

impl<'a> Tutor<'a> {
    pub(super) fn new(
        engine: &Engine,
        part: &'a Part,
        folder: PathBuf,
        fresh: bool,
        reveal_secret: bool,
    ) -> Result<Self> {
        let mut secrets = InputSet::default();
        for test in part
            .set
            .tests
            .iter()
            .filter(|test| !reveal_secret && !test.is_in(SAMPLE))
        {
            secrets.insert(&text::read_test(&test.input)?);
        }
        Ok(Self {
            engine: engine.hushed(),
            part,
            secrets: Arc::new(secrets),
            rules: part.rules(engine),
            folder,
            fresh,
        })
    }

    /// Whether the problem can make inputs and answer them.
    pub(super) fn can_search(part: &Part) -> bool {
        let problem = &part.problem;
        (problem.reference.is_some() || problem.interactor.is_some())
            && (problem.format.is_some() || problem.generator.is_some())
    }

    /// A small input on which a program fails, found within `budget`. A program that only times out gets none.
    pub(super) fn counterexample(
        &self,
        source: &Source,
        judged: &Judged,
        budget: Duration,
    ) -> Result<Option<Evidence>> {
        let is_shrinkable = |verdict| !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit);
        let mut failed = self.part.set.tests.iter().zip(&judged.tests);
        let Some((test, _)) = failed.find(|(_, result)| {
            result
                .as_ref()
                .is_some_and(|result| is_shrinkable(result.verdict))
        }) else {
            return Ok(None);
        };
        let lesson = self.remember(
            (
                "counterexample",
                &judged.program,
                judged.limits,
                test_key(test)?,
                budget,
            ),
            || {
                let shrink = StressOptions::shrinking(test.input.clone());
                let search = StressOptions {
                    examples: false,
                    ..StressOptions::new(SEED)
                };
                let is_small = test
                    .input
                    .metadata()
                    .is_ok_and(|file| file.len() <= SMALL_TEST);
                let plans = if is_small {
                    [(shrink, 1.0), (search, 1.0)]
                } else {
                    [(search, 0.4), (shrink, 1.0)]
                };
                let mut left = budget;
                for (plan, share) in plans
                    .into_iter()
                    .filter(|(plan, _)| plan.input.is_none() || self.part.problem.format.is_some())
                {
                    let options = StressOptions {
                        seed: SEED,
                        budget: Some(left.mul_f64(share)),
                        hurry: Some(left),
                        workers: 1,
                        ..plan
                    };
                    let report = match self.stress(source, options) {
                        Err(Error::Stress(
                            StressError::NothingChecked(_) | StressError::InvalidInput { .. },
                        )) => continue,
                        report => report?,
                    };
                    left = left.saturating_sub(report.total);
                    let found = report.finding.filter(|finding| {
                        is_shrinkable(finding.failure.verdict) && self.may_show(finding)
                    });
                    if found.is_some() || left < LEAST_TIME {
                        return Ok(Lesson::of(found, report.cases));
                    }
                }
                Ok(Lesson::default())
            },
        )?;
        Ok(lesson.evidence)
    }

    /// Stress-tests an accepted program on every worker, so that a timeout can be confirmed alone.
    pub(super) fn audit(
        &self,
        source: &Source,
        judged: &Judged,
        budget: Duration,
    ) -> Result<Audit> {
        let lesson = self.remember(("audit", &judged.program, judged.limits, budget), || {
            let options = StressOptions {
                budget: Some(budget),
                shrink_budget: budget,
                examples: false,
                ..StressOptions::new(SEED)
            };
            let report = self.stress(source, options)?;
            Ok(Lesson::of(
                report.finding.filter(|finding| self.may_show(finding)),
                report.cases,
            ))
        })?;
        Ok(Audit {
            cases: lesson.cases,
            failure: lesson.evidence,
        })
    }

    fn stress(&self, source: &Source, options: StressOptions) -> Result<StressReport> {
        let options = StressOptions {
            shunned: Arc::clone(&self.secrets),
            ..options
        };
        let report = self.engine.stress(&self.part.problem, source, &options)?;
        self.engine.carry_on()?;
        match &report.finding {
            Some(Finding {
                culprit, failure, ..
            }) if *culprit != Role::Solution && options.hurry.is_none() => {
                Err(Error::from(ProgramError::Run {
                    role: *culprit,
                    name: format!("of {}", self.part.problem.name),
                    subject: format!("the input `{}`", first_lines(&failure.input.bytes)),
                    reason: failure.reason.clone(),
                }))
            }
            _ => Ok(report),
        }
    }

    /// What is left of a secret test after half a shrink is too much like it.
    fn may_show(&self, finding: &Finding) -> bool {
        let is_half_done = finding.origin == Origin::Given
            && finding.shrinking != Shrinking::Complete
            && finding.input.len() as u64 > SMALL_TEST;
        finding.culprit == Role::Solution
            && finding.origin != Origin::Build
            && !self.secrets.contains(&finding.input)
            && (self.secrets.is_empty() || !is_half_done)
    }

    /// The lesson kept under these facts, or else the one that `learn` gives, which is then kept.
    fn remember(
        &self,
        facts: impl std::fmt::Debug,
        learn: impl FnOnce() -> Result<Lesson>,
    ) -> Result<Lesson> {
        let path = self
            .folder
            .join(key_of((facts, &self.rules, self.secrets.is_empty())));
        let is_public = |lesson: &Lesson| {
            lesson
                .digest
                .as_ref()
                .is_none_or(|digest| !self.secrets.has_digest(digest))
        };
        if let Some(lesson) = read(&path).filter(|lesson| !self.fresh && is_public(lesson)) {
            return Ok(lesson);
        }
        let lesson = learn()?;
        if let Ok(bytes) = serde_json::to_vec(&lesson) {
            files::replace(&path, &bytes)?;
        }
        Ok(lesson)
    }
}

impl Lesson {
    fn of(finding: Option<Finding>, cases: u64) -> Self {
        Self {
            cases,
            evidence: finding
                .as_ref()
                .map(|finding| Evidence::new(&finding.failure, None)),
            digest: finding.map(|finding| InputSet::digest(&finding.input)),
        }
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
