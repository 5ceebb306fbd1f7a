//! `judge test`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Warning;
use judge_engine::exec::Failure;
use judge_engine::jobs::stress::{Finding, Origin, StressOptions};
use judge_engine::judging::Outcome;
use judge_engine::runner::Source;
use judge_problem::{Problem, TestSet, Verdict};
use serde_json::json;

use super::stress::{found_timeout, keep_if_long};
use super::time_limit::ProvisionalLimit;
use super::watch;
use crate::cli::{BuildFlags, CheckFlags, InputFlags, LimitFlags, ProblemFlag, ReferenceFlag};
use crate::context::Context;
use crate::inferring::InferringInputs;
use crate::report::{Location, failure, inline, inline_path, json, stress, submission, words};
use crate::status::{Result, Status, Stop};

/// Run programs on a problem's tests, and show the first failure as a diff
#[derive(Args)]
#[command(after_help = "Examples:\n  judge test solution.cpp -p remote\n  judge test remote.cpp")]
pub(crate) struct Test {
    /// Source files, or folders that each hold one program
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Run only this test, folder of tests or group, such as sample/1
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// List every test, with its time and memory
    #[arg(short, long)]
    verbose: bool,
    /// Shrink the first failing input; this needs a reference
    #[arg(long)]
    shrink: bool,
    /// Run again each time a source is saved
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    reference: ReferenceFlag,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Test {
    pub(super) fn run(&self, context: &Context) -> Result {
        let sources: Vec<Source> = self
            .files
            .iter()
            .map(|file| self.build.source(file))
            .collect();
        match self.watch {
            true => watch::repeat(context, &sources, || self.judge(context, &sources)),
            false => self.judge(context, &sources),
        }
    }

    fn judge(&self, context: &Context, sources: &[Source]) -> Result {
        context.console.record(|| json!({ "submissions": [] }));
        let inputs = InferringInputs {
            context,
            flags: &self.inputs,
            statement: None,
            makes_inputs: self.shrink,
            is_wanted: &|_| self.shrink,
        };
        let limit = ProvisionalLimit::new(context);
        let mut problem = context.problem_for(
            self.problem.name(),
            &self.files,
            &[&self.reference, &self.limits, &self.check, &limit, &inputs],
        )?;
        let set = if self.only.is_empty() {
            problem.test_set()?
        } else {
            problem.some_tests(&self.only)?
        };
        context.engine()?.warn_of_tests(&problem, &set);
        if self.shrink {
            problem.require_format()?;
            if problem.interactor.is_none() {
                problem.require_reference()?;
            }
        }
        let outcomes = limit.run(
            &mut problem,
            |problem| context.engine()?.judge(problem, &set, sources),
            |outcomes| outcomes.iter().any(has_timed_out),
        )?;
        let mut entries = Vec::new();
        for (source, outcome) in sources.iter().zip(&outcomes) {
            let shrunk = self.shrink(context, (&mut problem, &limit), &set, source, outcome)?;
            self.show(context, &set, &source.path, outcome, shrunk.as_ref());
            let location = match outcome {
                Outcome::Unbuilt(error) => Location::of_compile_error(&source.path, &error.message),
                _ => None,
            };
            context.console.locate(location.as_ref());
            if context.console.is_json() {
                let counterexample = shrunk.map(|found| json::failure(&found.failure));
                let more = json!({ "counterexample": counterexample, "location": location });
                entries.push(json::merged(
                    json::submission(&source.path, &problem.name, &set, outcome),
                    more,
                ));
            }
        }
        context.console.record(|| json!({ "submissions": entries }));
        if outcomes.iter().any(|outcome| outcome.verdict().is_some()) {
            context.console.say(submission::summary(
                &set,
                self.files.iter().map(PathBuf::as_path).zip(&outcomes),
            ));
            let (tests, isolation) = (words::count(set.tests.len(), "test"), context.isolation());
            context.console.say(format_args!(
                "{}: {tests}. Sandbox: {isolation}.",
                inline(&problem.name)
            ));
        }
        context.check_cancelled()?;
        status(context, outcomes)
    }

    fn shrink(
        &self,
        context: &Context,
        (problem, limit): (&mut Problem, &ProvisionalLimit<'_>),
        set: &TestSet,
        source: &Source,
        outcome: &Outcome,
    ) -> Result<Option<Finding>> {
        let failure = outcome
            .first_failure()
            .filter(|(_, failure)| self.shrink && failure.verdict != Verdict::JudgeError);
        let Some(test) = failure.map(|(index, _)| &set.tests[index]) else {
            return Ok(None);
        };
        let options = StressOptions::shrinking(test.input.clone());
        if problem.like_test(test).is_none() {
            let message = format!(
                "`{}` is not shrunk: what it expects holds for its own input alone",
                test.name
            );
            context.console.report(Warning::new("not-shrunk", message));
            return Ok(None);
        }
        let search = |problem: &Problem| {
            let like_test = problem.like_test(test);
            context
                .engine()?
                .stress(like_test.as_ref().unwrap_or(problem), source, &options)
        };
        let report = limit.run(problem, search, found_timeout)?;
        let Some(mut finding) = report.finding else {
            context.console.report(Warning::new(
                "not-shrunk",
                "the failure did not come back against the reference, so it was not shrunk",
            ));
            return Ok(None);
        };
        finding.origin = Origin::Test(test.name.clone());
        keep_if_long(&mut finding)?;
        Ok(Some(finding))
    }

    fn show(
        &self,
        context: &Context,
        set: &TestSet,
        file: &Path,
        outcome: &Outcome,
        shrunk: Option<&Finding>,
    ) {
        if let (true, Outcome::Judged(judged)) = (self.verbose, outcome) {
            context
                .console
                .say(format_args!("{}\n", submission::tests(set, judged)));
        }
        let screen = match (outcome, outcome.first_failure()) {
            (Outcome::Unbuilt(error), _) => {
                failure::screen(&inline_path(file), &Failure::unbuilt(error), None)
            }
            (_, Some((index, failure))) => {
                let test = &set.tests[index].name;
                let repeat = context.invocation.on(file).with("--only", test);
                let (subject, failure) = match shrunk {
                    Some(finding) => (
                        stress::subject(&inline_path(file), finding),
                        &finding.failure,
                    ),
                    None => (
                        format!("{} fails on {}", inline_path(file), inline(test)),
                        failure,
                    ),
                };
                failure::screen(&subject, failure, Some(&repeat))
            }
            (_, None) => return,
        };
        context.console.insist(format_args!("{screen}\n"));
    }
}

fn has_timed_out(outcome: &Outcome) -> bool {
    let Outcome::Judged(judged) = outcome else {
        return false;
    };
    let mut results = judged.tests.iter().flatten();
    results.any(|result| result.verdict == Verdict::TimeLimit)
}

/// The worst that befell any program. The judge's own failure outranks a program's.
fn status(context: &Context, outcomes: Vec<Outcome>) -> Result {
    let passed = outcomes
        .iter()
        .all(|outcome| outcome.verdict() == Some(Verdict::Accepted));
    let mut stops: Vec<Stop> = Vec::new();
    for outcome in outcomes {
        if let Some((_, failure)) = outcome
            .first_failure()
            .filter(|(_, it)| it.verdict == Verdict::JudgeError)
        {
            stops.push(Stop::undecided(&failure.reason));
        } else if let Outcome::Undecided(error) = outcome {
            stops.push(error.into());
        }
    }
    super::worst(context, stops, Status::passed_if(passed))
}
