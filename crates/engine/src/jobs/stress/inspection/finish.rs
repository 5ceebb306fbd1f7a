//! The end of a clean run: the checks finish, and what they learned goes into the report.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use judge_runner::{Program, UnreachedLines};

use super::checks::{LineCheck, UndefinedCheck};
use super::sample::CaseSample;
use super::{Inspection, Inspector, LINES};
use crate::jobs::stress::run::StressRun;
use crate::jobs::stress::{End, StressOptions, StressReport};
use crate::{Error, Phase, Result};

/// After the search, each check gets through its notable cases and this many in all, if it can
/// within [`OVERTIME`] of its own.
const LEAST_CASES: u64 = 200;
const OVERTIME: Duration = Duration::from_millis(1500);
/// A run of `--cases` waits for the builds this long for each case, so that a short one stays short.
const WAIT_FOR_EACH_CASE: Duration = Duration::from_millis(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const LONGEST_EXTRA: Duration = Duration::from_secs(10);
/// Enough to find builds in the cache, and the least that `bits/stdc++.h` takes to compile.
const CACHED_BUILD: Duration = Duration::from_millis(100);
const SLOW_BUILD: Duration = Duration::from_secs(2);
/// A finding is shrunk for half the budget, and at least this long.
const SHRINKING: Duration = Duration::from_secs(4);

/// The lines of the solution that no traced case ran.
#[derive(Clone, Debug)]
pub struct LineCoverage {
    /// Its main file, and each other one that has such lines.
    pub files: Vec<UnreachedLines>,
    /// How many cases were traced for this.
    pub cases: u64,
    /// Whether some checked case was not.
    pub is_of_sample: bool,
    /// Whether some case was too slow to trace, and so may have run lines that small ones do not.
    pub lacks_slow_cases: bool,
}

/// How far the search for undefined behaviour got.
#[derive(Clone, Debug, Default)]
pub struct UndefinedSearch {
    /// The cases that the sanitized build ran.
    pub sanitized: u64,
    /// The cases that the unoptimised build ran.
    pub unoptimised: u64,
    /// Whether there is a finding, which was reported as a warning.
    pub has_finding: bool,
    /// Why one of the builds ran no case, or stopped early.
    pub obstacle: Option<String>,
}

impl Inspection {
    /// After a search that found no failure: lets the checks finish, reports a finding, and fills
    /// in the report.
    pub(in crate::jobs::stress) fn finish(
        &self,
        run: &StressRun<'_>,
        report: &mut StressReport,
    ) -> Result<()> {
        if !self.is_on() || report.end == End::Failure {
            return Ok(());
        }
        let mut inspector = self.inspector.lock();
        let inspector = inspector.get_or_insert_with(|| self.start(run));
        match self.run_on(run, inspector, report) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        report.lines = self.line_coverage(run, &inspector.lines);
        if let [sanitized, unoptimised] = &inspector.variants[..] {
            let found = [sanitized, unoptimised].map(|it| it.found.as_ref());
            let found = found.into_iter().flatten().next();
            if let Some((_, found)) = found {
                self.engine.report(found.warning());
            }
            let obstacles = [sanitized, unoptimised].map(obstacle);
            report.undefined = Some(UndefinedSearch {
                sanitized: sanitized.cases,
                unoptimised: unoptimised.cases,
                has_finding: found.is_some(),
                obstacle: (obstacles.into_iter().flatten().next()).filter(|_| found.is_none()),
            });
        }
        Ok(())
    }

    fn run_on(
        &self,
        run: &StressRun<'_>,
        inspector: &mut Inspector,
        report: &StressReport,
    ) -> Result<()> {
        self.engine.check_cancelled()?;
        self.engine.begin(Phase::Inspecting, None);
        let (wait, extra) = self.allowances(run.options, report);
        let built_by = Some(Instant::now() + wait);
        inspector.lines.traced.wait_until(built_by);
        for variant in &inspector.variants {
            variant.build.wait(built_by);
        }
        let (began, spent_before) = (Instant::now(), inspector.spent);
        loop {
            let spent = began.elapsed();
            let is_wanted = |check: usize, sample: &CaseSample| {
                let is_owed = sample.has_notable() || inspector.cases(check) < LEAST_CASES;
                // A list of lines is beyond doubt only if every case was traced.
                let lists_lines = check == LINES && !inspector.lines.has_reached_all;
                let extra = match lists_lines && report.end != End::Budget {
                    true => extra.max(wait.min(LONGEST_EXTRA)),
                    false => extra,
                };
                spent < extra
                    || (is_owed && inspector.spent[check] - spent_before[check] < OVERTIME)
            };
            let Some(check) = self.next_check(inspector, is_wanted) else {
                break;
            };
            self.step(run, inspector, check)?;
        }
        let half = run.options.budget.unwrap_or_default() / 2;
        let deadline = Instant::now() + half.max(SHRINKING).min(run.options.shrink_budget);
        for UndefinedCheck { check, found, .. } in &mut inspector.variants {
            if let (Some(check), Some((case, found))) = (check, found) {
                let worker = &mut inspector.worker;
                match check.refine(run.search, worker, (case, found), deadline) {
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    refined => tracing::debug!(?refined, "a finding was shrunk"),
                }
            }
        }
        Ok(())
    }

    /// How long to wait for the builds once the search has ended, and how long to go on checking.
    fn allowances(&self, options: &StressOptions, report: &StressReport) -> (Duration, Duration) {
        let for_cases = |cases: u64| WAIT_FOR_EACH_CASE * cases.try_into().unwrap_or(u32::MAX);
        let wait = match (report.end, options.budget, options.cases) {
            (End::Budget, Some(budget), _) => budget.saturating_mul(2),
            (End::Cases, _, Some(cases)) | (_, None, Some(cases)) => for_cases(cases),
            (_, budget, _) => budget.unwrap_or(LONGEST_WAIT),
        };
        let is_slow = (self.solution.program()).is_some_and(Program::is_slow_to_compile);
        let wait = match is_slow && wait + report.elapsed < SLOW_BUILD {
            true => CACHED_BUILD,
            false => wait.clamp(CACHED_BUILD, LONGEST_WAIT),
        };
        let extra = match report.end {
            End::Budget => Duration::ZERO,
            _ => report.elapsed.max(wait / 20).min(LONGEST_EXTRA),
        };
        (wait, extra)
    }

    fn line_coverage(&self, run: &StressRun<'_>, lines: &LineCheck) -> Option<LineCoverage> {
        // Only the first pass is traced.
        let is_whole = run.search.programs.problem.passes <= 1;
        let is_measured = self.measures_lines && is_whole && lines.cases > 0;
        let files = lines.traced.reader().filter(|_| is_measured)?.unreached()?;
        let samples = self.samples.lock();
        let has_notable = samples[LINES].as_ref().is_some_and(CaseSample::has_notable);
        let lacks_cases =
            has_notable || lines.traced.has_cut_run() || self.has_slow_case.load(Ordering::Relaxed);
        Some(LineCoverage {
            lacks_slow_cases: lacks_cases && files.iter().any(|it| !it.lines.is_empty()),
            is_of_sample: !samples[LINES].as_ref().is_none_or(CaseSample::is_used_up),
            cases: lines.cases,
            files,
        })
    }
}

fn obstacle(variant: &UndefinedCheck) -> Option<String> {
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    match (variant.build.result(), &variant.failure) {
        (None, _) => Some("the run ended before the builds did; give it more cases or time".into()),
        (Some(Err(reason)), _) => Some(format!("a build cannot be made: {}", first_line(reason))),
        (_, Some(reason)) => Some(format!("a build cannot be run: {}", first_line(reason))),
        _ if variant.cases == 0 => Some("the cases are too slow for those builds".into()),
        _ => None,
    }
}
