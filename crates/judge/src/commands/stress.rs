//! `judge stress`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use judge_engine::Warning;
use judge_engine::generator::Extent;
use judge_engine::jobs::stress::{
    End, Finding, Origin, StressOptions, StressReport, UNGUIDED_CASES, keep_input,
};
use judge_engine::role::Role;
use judge_problem::config::Seconds;
use judge_problem::{Problem, Verdict};
use serde_json::json;

use super::keep::{folder_to_save_in, keep_flags};
use super::time_limit::ProvisionalLimit;
use crate::cli::{
    BuildFlags, CheckFlags, InputFlags, LimitFlags, ProblemFlag, ReferenceFlag, Seed,
};
use crate::context::Context;
use crate::inferring::InferringInputs;
use crate::report::{Invocation, Location, failure, inline_path, stress};
use crate::status::{Result, Status, Stop};

/// Try inputs against the reference until one fails, then shrink it
#[derive(Args)]
#[command(
    override_usage = "judge stress [OPTIONS] <FILE> --reference <FILE> --format <TEXT>
       judge stress [OPTIONS] <FILE> --problem <PROBLEM>"
)]
#[command(after_help = "Examples:
  judge stress fast.cpp --reference brute.py --format 'n: 1..2e5; a[n]: -1e9..1e9'
  judge stress fast.cpp --reference brute.py --statement problem.txt
  judge stress solution.cpp -p remote --budget 60 --save")]
pub(crate) struct Stress {
    /// The solution: a source file, or a folder that holds one program
    file: PathBuf,
    #[command(flatten)]
    problem: ProblemFlag,
    #[command(flatten)]
    reference: ReferenceFlag,
    /// How long to search [default: 10, unless --cases is given]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<Seconds>,
    /// How many distinct cases to check
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    /// Decides every case [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Start from this input, and shrink it if it fails
    #[arg(long, value_name = "FILE", conflicts_with = "exhaustive")]
    input: Option<PathBuf>,
    /// A statement, whose examples run first; with no format, one is inferred from it
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Keep the counterexample, the format and the reference in the problem's folder, or else here
    #[arg(long)]
    save: bool,
    /// Give every run a process of its own
    #[arg(long)]
    cold: bool,
    /// Only draw inputs: do not also edit those that reach rare branches and rare answers
    #[arg(long)]
    no_guidance: bool,
    /// Do not look for undefined behaviour in C and C++
    #[arg(long)]
    no_ub_check: bool,
    /// Try every input of the format, smallest first, each in a process of its own
    #[arg(long, conflicts_with_all = ["generator", "max_size", "max_value"])]
    exhaustive: bool,
    /// Climb toward the input that takes the solution longest; this needs no reference
    #[arg(long, conflicts_with_all = ["exhaustive", "generator", "max_size", "max_value"])]
    slowest: bool,
    /// Skip generated inputs that hold more values than this
    #[arg(long, value_name = "N")]
    max_size: Option<u64>,
    /// Skip generated inputs that hold a number further from zero than this
    #[arg(long, value_name = "N")]
    max_value: Option<u128>,
    /// How long to shrink a failure [default: 60]
    #[arg(long, value_name = "SECONDS")]
    shrink_budget: Option<Seconds>,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Stress {
    pub(super) fn run(&self, context: &Context) -> Result {
        let options = self.options();
        let console = &context.console;
        console.record(|| {
            json!({
                "seed": options.seed,
                "cases": 0,
                "cold_cases": 0,
                "seconds": 0.0,
                "failure": null,
            })
        });
        let has_answers =
            self.reference.reference.is_some() || self.check.interactor.is_given() || self.slowest;
        let has_inputs = self.inputs.are_complete() || self.statement.is_some();
        let standalone = has_answers && has_inputs && !self.save;
        let inputs = InferringInputs {
            context,
            flags: &self.inputs,
            statement: self.statement.as_deref(),
            makes_inputs: true,
            is_wanted: &|_| true,
        };
        let limit = ProvisionalLimit::new(context);
        let mut flags = vec![&self.reference as _, &self.limits as _, &self.check as _];
        if !self.slowest {
            flags.push(&limit as _);
        }
        flags.push(&inputs as _);
        let sources = std::slice::from_ref(&self.file);
        let named;
        let name = match self.problem.name() {
            None if self.save => {
                let reference = self.reference.reference.as_deref();
                folder_to_save_in(context, reference.filter(|_| self.statement.is_some()))?
            }
            // Flags that give the inputs describe a problem of their own, whatever the file's name.
            None if !has_inputs && self.input.is_none() => {
                named = context.problem_named_by(sources)?;
                named.as_deref()
            }
            name => name,
        };
        let mut problem = context.problem_or_flags(name, sources, standalone, &flags)?;
        if self.save {
            problem.writable_folder()?;
        }
        // A saved input would be a test without its arguments.
        if let Some(test) = problem
            .test_with_side_inputs()
            .filter(|_| !self.save && !problem.is_package())
            && let Some(like_test) = problem.like_test(&test)
        {
            let message = format!(
                "every input gets the arguments and files of the test `{}`",
                test.name
            );
            console.report(Warning::new("arguments", message));
            problem = like_test;
        }
        if self.slowest {
            return super::slowest::run(
                context,
                &problem,
                &self.build.source(&self.file),
                &options,
                self.save,
            );
        }
        let source = self.build.source(&self.file);
        let search = |problem: &Problem| context.engine()?.stress(problem, &source, &options);
        let mut report = limit.run(&mut problem, search, found_timeout)?;
        // A file that cannot be written must not cost the user the counterexample.
        let kept = report
            .finding
            .as_mut()
            .map_or(Ok(false), |finding| self.keep(context, &problem, finding));
        let repeat = self.repeat(context, &options, &report);
        console.record(|| stress::to_json(&report));
        console.record(|| json!({ "repeat": repeat.as_ref().map(ToString::to_string) }));
        if report
            .finding
            .as_ref()
            .is_none_or(|finding| finding.origin != Origin::Build)
        {
            console.say(stress::summary(
                &report,
                options.seed,
                self.exhaustive,
                context.isolation(),
            ));
        }
        stress::doubt(&report)
            .into_iter()
            .for_each(|doubt| console.report(doubt));
        stress::disagreements(&report).for_each(|text| console.say(format_args!("\n{text}")));
        if let Some(finding) = &report.finding {
            if finding.origin == Origin::Build {
                let said = &finding.failure.reason;
                console.locate(Location::of_compile_error(&self.file, said).as_ref());
            }
            let subject = stress::subject(&inline_path(&self.file), finding);
            console.say("");
            console.insist(failure::screen(&subject, &finding.failure, repeat.as_ref()));
            if let (true, Some(file)) = (kept?, &finding.failure.file) {
                console.say(format_args!("Saved as {}", inline_path(file)));
            }
        }
        // Only a search that came this far has shown that the reference builds.
        if self.save
            && report
                .finding
                .as_ref()
                .is_none_or(|it| it.culprit == Role::Solution && it.origin != Origin::Build)
        {
            keep_flags(context, &problem)?;
        }
        match &report.finding {
            _ if report.end == End::Interrupted => Ok(Status::Interrupted),
            Some(Finding {
                culprit: Role::Solution,
                ..
            }) => Ok(Status::Failed),
            Some(Finding {
                culprit, failure, ..
            }) => Err(Stop::undecided(format!(
                "the {culprit} failed, so nothing is known of the solution: {}",
                failure.reason
            ))),
            None => Ok(Status::Passed),
        }
    }

    fn options(&self) -> StressOptions {
        let usual = StressOptions::new(self.seed.unwrap_or_else(Seed::fresh).0);
        StressOptions {
            budget: self
                .budget
                .map(|budget| budget.0)
                .or(usual.budget.filter(|_| self.cases.is_none())),
            cases: self.cases.map(NonZeroU64::get),
            shrink_budget: self
                .shrink_budget
                .map_or(usual.shrink_budget, |budget| budget.0),
            input: self.input.clone(),
            statement: self.statement.clone(),

            cap: Extent {
                size: self.max_size.unwrap_or(u64::MAX),
                magnitude: self.max_value.unwrap_or(u128::MAX),
            },
            cold: self.cold,
            exhaustive: self.exhaustive,
            guidance: !self.no_guidance,
            measures_lines: !self.slowest,
            seeks_undefined_behaviour: !self.slowest && !self.no_ub_check,
            ..usual
        }
    }

    /// Puts the input in a file where that is asked for or needed, and says whether it was saved.
    fn keep(&self, context: &Context, problem: &Problem, finding: &mut Finding) -> Result<bool> {
        match (&finding.answer, finding.culprit) {
            _ if !self.save || finding.origin == Origin::Build => {}
            (Some(answer), Role::Solution) => {
                finding.failure.file =
                    Some(problem.save_regression("stress", &finding.input, answer)?);
                return Ok(true);
            }
            _ => context.console.report(Warning::new(
                "not-saved",
                "the input was not saved, since the reference has no trustworthy answer to it",
            )),
        }
        keep_if_long(finding)?;
        Ok(false)
    }

    fn repeat(
        &self,
        context: &Context,
        options: &StressOptions,
        report: &StressReport,
    ) -> Option<Invocation> {
        let finding = report
            .finding
            .as_ref()
            .filter(|finding| finding.origin != Origin::Build)?;
        let command = context
            .invocation
            .on(&self.file)
            .without(&["--budget"])
            .with("--seed", options.seed.to_string());
        if !finding.repeatable {
            return Some(
                command
                    .with("--input", finding.failure.file.as_ref()?)
                    .with("--cases", "1"),
            );
        }
        // A case that the reference fails on is not counted, hence the one more.
        let enough = (report.cases + 1).max(options.cases.unwrap_or(0));
        let mut command = command.with("--cases", enough.to_string());
        // The failing case was drawn, and guided ones would take the place of the last of those.
        if enough > UNGUIDED_CASES {
            command = command.with_switch("--no-guidance");
        }
        let (size, magnitude) = report.capped.map_or((None, None), stress::bounds);
        if let Some(size) = size {
            command = command.with("--max-size", size.to_string());
        }
        if let Some(magnitude) = magnitude {
            command = command.with("--max-value", magnitude.to_string());
        }
        Some(command)
    }
}

pub(super) fn found_timeout(report: &StressReport) -> bool {
    let finding = report.finding.as_ref();
    finding.is_some_and(|finding| finding.failure.verdict == Verdict::TimeLimit)
}

/// Writes the input to a temporary file if neither the screen nor the seed gives it back.
pub(super) fn keep_if_long(finding: &mut Finding) -> Result<()> {
    if !finding.repeatable
        || finding.failure.is_cut()
        || !failure::shows_whole_input(&finding.failure)
    {
        finding.failure.file = Some(keep_input(&finding.input)?);
    }
    Ok(())
}
