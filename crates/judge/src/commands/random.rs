//! `judge random`.

use std::path::PathBuf;

use clap::Args;
use judge_engine::jobs::inputs::RandomInputs;
use judge_problem::files;
use serde_json::json;

use super::time_limit::ProvisionalLimit;
use crate::cli::{InputFlags, ProblemFlag, Seed};
use crate::context::Context;
use crate::report::{inline_path, json, words};
use crate::status::{Result, Status};

/// Print one valid input, or write several
#[derive(Args)]
#[command(after_help = "Examples:
  judge random -p dice --seed 1
  judge random --format 'n: 1..9; edges: tree(n)' --count 20 --out inputs")]
pub(crate) struct Random {
    #[command(flatten)]
    problem: ProblemFlag,
    /// Decides the input [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// How many inputs to write, from the seeds S, S + 1, ...
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: Option<u64>,
    /// The folder to write them in, as random-SEED.in
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    inputs: InputFlags,
}

impl Random {
    pub(super) fn run(&self, context: &Context) -> Result {
        let console = &context.console;
        let problem = context.problem_or_flags(
            self.problem.name(),
            &[],
            self.inputs.are_complete(),
            &[&self.inputs, &ProvisionalLimit::new(context)],
        )?;
        let mut inputs = RandomInputs::new(&problem, || context.engine())?;
        let first = self.seed.unwrap_or_else(Seed::fresh).0;
        console.record(|| json!({ "seed": first }));
        let Some(folder) = &self.out else {
            let input = inputs.input(first)?;
            console.record(|| json!({ "input": json::text(&input) }));
            console.data(&input);
            if self.seed.is_none() && !context.flags.output.quiet {
                console.remark(format_args!("seed {first}"));
            }
            return Ok(Status::Passed);
        };
        let mut written = Vec::new();
        for seed in first..first + self.count.unwrap_or(1) {
            context.check_cancelled()?;
            let file = folder.join(format!("random-{seed}.in"));
            files::replace(&file, &inputs.input(seed)?)?;
            written.push(json::path(&file));
        }
        console.say(format_args!(
            "Wrote {} in {}, from seed {first}.",
            words::count(written.len(), "input"),
            inline_path(folder)
        ));
        console.record(|| json!({ "files": written }));
        Ok(Status::Passed)
    }
}
