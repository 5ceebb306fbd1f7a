//! `judge compare`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use judge_problem::config::Seconds;
use judge_problem::files;
use judge_setting::compare::{CompareOptions, Compared};
use serde_json::json;

use crate::cli::{BuildFlags, CheckFlags, InputFlags, LimitFlags, ProblemFlag, Seed};
use crate::context::Context;
use crate::inferring::InferringInputs;
use crate::report::plot::Plot;
use crate::report::{compare, failure, inline, inline_path, json};
use crate::status::{Result, Status, Stop};

/// Show the time, memory and growth of several solutions, side by side
#[derive(Args)]
#[command(after_help = "Examples:
  judge compare scan.cpp digits.cpp -p remote
  judge compare a.py b.py --format 'n: 1..2e5; a[n]: 1..1e9' --size n --svg growth.svg")]
pub(crate) struct Compare {
    /// Source files, or folders that each hold one program
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// The name in the format to measure growth with [default: the one that the input's length depends on most]
    #[arg(long, value_name = "NAME")]
    size: Option<String>,
    /// Do not measure growth
    #[arg(long, conflicts_with_all = ["size", "svg"])]
    no_growth: bool,
    /// Write the plot of the growth to this file too
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Time the solutions on this input, in place of each one's slowest
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How often to time each solution
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(3..))]
    runs: u16,
    /// How long to go on repeating measurements
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    budget: Seconds,
    /// Decides the inputs that are drawn
    #[arg(long, value_name = "S", default_value = "1")]
    seed: Seed,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Compare {
    pub(super) fn run(&self, context: &Context) -> Result {
        let console = &context.console;
        console.record(|| json!({ "seed": self.seed.0, "solutions": [], "failure": null }));
        let inputs = InferringInputs {
            context,
            flags: &self.inputs,
            statement: None,
            makes_inputs: !self.no_growth,
            is_wanted: &|_| !self.no_growth,
        };
        let name = match self.problem.name() {
            None if !self.inputs.are_complete() && self.input.is_none() => {
                context.problem_named_by(&self.files)?
            }
            name => name.map(PathBuf::from),
        };
        let problem = context.problem_or_flags(
            name.as_deref(),
            &self.files,
            self.inputs.are_complete(),
            &[&self.limits, &self.check, &inputs],
        )?;
        if self.svg.is_some() {
            problem.require_format()?;
        }
        let options = CompareOptions {
            seed: self.seed.0,
            budget: self.budget.0,
            runs: self.runs.into(),
            size: self.size.clone(),
            growth: !self.no_growth,
            input: self.input.clone(),
        };
        let sources: Vec<_> = self
            .files
            .iter()
            .map(|file| self.build.source(file))
            .collect();
        let measurements = match judge_setting::compare::compare(
            context.engine()?,
            &problem,
            &sources,
            &options,
        )? {
            Compared::Measured(measurements) => measurements,
            Compared::Unbuilt(solution, error) => {
                return Ok(super::unbuilt(context, &self.files[solution], &error));
            }
            Compared::Disagreed(found) => {
                let (file, against) = (
                    &self.files[found.solution],
                    found.against.map(|other| &self.files[other]),
                );
                let place = json!({ "path": json::path(file), "against": against.map(|other| json::path(other)), "test": found.input });
                console.record(
                    || json!({ "failure": json::merged(place, json::failure(&found.failure)) }),
                );
                let against = against
                    .map(|other| format!(", against the output of {}", inline_path(other)))
                    .unwrap_or_default();
                console.insist("The solutions do not agree, so they were not timed.\n");
                console.insist(failure::screen(
                    &format!("{} on {}{against}", inline_path(file), inline(&found.input)),
                    &found.failure,
                    None,
                ));
                return Ok(Status::Failed);
            }
        };
        let names: Vec<String> = self.files.iter().map(|file| inline_path(file)).collect();
        let plot = Plot::of(&names, &measurements);
        console.record(|| compare::to_json(&self.files, &measurements));
        console.say(compare::screen(
            &names,
            &measurements,
            plot.as_ref(),
            context.isolation(),
        ));
        if measurements.agreed_on == 0 {
            return Ok(Status::Failed);
        }
        if let Some(file) = &self.svg {
            let plot = plot.ok_or_else(|| {
                Stop::mistake("there is no growth to plot: name a range of the format with --size")
            })?;
            files::replace(file, plot.to_svg().as_bytes())?;
            console.say(format_args!("\nThe plot is in {}", inline_path(file)));
        }
        Ok(Status::Passed)
    }
}
