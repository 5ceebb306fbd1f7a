//! `judge solve`.

use clap::Args;
use judge_problem::text;
use serde_json::json;

use super::time_limit::ProvisionalLimit;
use crate::cli::ProblemFlag;
use crate::context::Context;
use crate::report::json;
use crate::status::{Result, Status, Stop};

/// Run a problem's reference from standard input to standard output
#[derive(Args)]
#[command(after_help = "Example:\n  judge random -p dice --seed 1 | judge solve -p dice")]
pub(crate) struct Solve {
    #[command(flatten)]
    problem: ProblemFlag,
}

impl Solve {
    pub(super) fn run(&self, context: &Context) -> Result {
        let problem = context.problem(self.problem.name(), &[&ProvisionalLimit::new(context)])?;
        problem.require_reference()?;
        let input = context.read_stdin(text::read_stream)?;
        let answer = judge_engine::jobs::single::solve(&problem, &input, || context.engine())?;
        let answer = answer.map_err(|invalid| {
            Stop::Said(Status::Failed, format!("the input is invalid: {invalid}"))
        })?;
        context
            .console
            .record(|| json!({ "output": json::text(&answer) }));
        context.console.data(&answer);
        Ok(Status::Passed)
    }
}
