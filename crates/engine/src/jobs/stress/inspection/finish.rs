//! The end of a clean run: the checks finish, and what they learned goes into the report.

use std::sync::atomic::Ordering;
use std::time::Instant;

use judge_runner::{Program, UnreachedLines};

use super::checks::{LineCheck, UndefinedCheck};
use super::sample::CaseSample;
use super::{Inspection, Inspector, LINES};
use crate::jobs::stress::overtime::Overtime;
use crate::jobs::stress::run::StressRun;
use crate::jobs::stress::{End, StressReport};
use crate::{Error, Phase, Result};

/// After the search, each check is owed its notable cases and this many in all.
const LEAST_CASES: u64 = 200;
const UNFINISHED: &str = "the run ended before the builds did; give it more cases or time";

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
    /// Whether some case took the solution too long to be given to those builds.
    pub lacks_slow_cases: bool,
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
        report.lines_obstacle = self.lines_obstacle(run, &inspector.lines);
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
                lacks_slow_cases: self.has_slow_case.load(Ordering::Relaxed),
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
        let budget = run.options.budget;
        let cases = (run.options.cases).filter(|_| report.end == End::Cases || budget.is_none());
        let is_slow = (self.solution.program()).is_some_and(Program::is_slow_to_compile);
        let overtime = Overtime::after(report.elapsed, budget, cases, is_slow);
        let built_by = Some(Instant::now() + overtime.wait);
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
                let extra = match lists_lines {
                    true => overtime.extra_for_lines,
                    false => overtime.extra,
                };
                (spent < extra && !run.is_out_of_time())
                    || (is_owed && inspector.spent[check] - spent_before[check] < overtime.owed)
            };
            let Some(check) = self.next_check(inspector, is_wanted) else {
                break;
            };
            self.step(run, inspector, check)?;
        }
        // The sanitizers can name the line, but may not have had the case on which the other build failed.
        if let [sanitized, unoptimised] = &mut inspector.variants[..]
            && let (None, Some((case, _))) = (&sanitized.found, &unoptimised.found)
            && sanitized.is_ready()
        {
            let cases = std::slice::from_ref(case);
            sanitized.run(&mut inspector.worker, cases, Instant::now() + overtime.owed)?;
        }
        let deadline = Instant::now() + overtime.shrinking.min(run.options.shrink_budget);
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

    /// Why there is no list of lines, where there could have been one.
    fn lines_obstacle(&self, run: &StressRun<'_>, lines: &LineCheck) -> Option<&'static str> {
        let problem = &run.search.programs.problem;
        match () {
            () if !self.measures_lines || problem.passes > 1 || problem.interactor.is_some() => {
                None
            }
            () if lines.traced.is_unavailable() => Some("the solution cannot be traced"),
            () if !lines.traced.is_ready() => Some(UNFINISHED),
            () if lines.cases == 0 => Some("no traced run came to its end"),
            () => None,
        }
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
    // A compiler's first line often says only in which function the error is.
    let first_line = |text: &str| {
        let error = text
            .lines()
            .find(|it| it.contains("error") || it.contains("undefined"));
        error.or(text.lines().next()).unwrap_or_default().to_owned()
    };
    match (variant.build.result(), &variant.failure) {
        (None, _) => Some(UNFINISHED.into()),
        (Some(Err(reason)), _) => Some(format!("a build cannot be made: {}", first_line(reason))),
        (_, Some(reason)) => Some(format!("a build cannot be run: {}", first_line(reason))),
        _ if variant.cases == 0 => Some("the cases are too slow for those builds".into()),
        _ => None,
    }
}
