//! `judge gen`.

use clap::Args;
use judge_engine::jobs::suite::GenOptions;
use judge_problem::Problem;
use serde_json::{Value, json};

use super::each_problem::each_problem;
use crate::cli::{ProblemFlag, Seed};
use crate::context::Context;
use crate::report::style::{BAD, GOOD, paint};
use crate::report::words::some_of;
use crate::report::{inline, suite};
use crate::status::{Result, Status};

/// Regenerate test suites from their formats and references
#[derive(Args)]
#[command(after_help = "Examples:
  judge gen                      every problem, to the bytes in its lock
  judge gen -p remote --seed 7   a fresh suite that keeps the regression tests")]
pub(crate) struct Gen {
    #[command(flatten)]
    problem: ProblemFlag,
    /// Write nothing, and fail if a suite is stale
    #[arg(long, conflicts_with_all = ["seed", "upgrade"])]
    check: bool,
    /// Make a fresh suite from this seed [default: the lock's]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Draw the tests in this release's way, not the one in the lock; this may change every test
    #[arg(long)]
    upgrade: bool,
    /// Do not check that the accepted submissions agree with the reference
    #[arg(long)]
    skip_submissions: bool,
}

impl Gen {
    pub(super) fn run(&self, context: &Context) -> Result {
        let job = |problem: &Problem| match self.check {
            true => check(context, problem).map(|(status, entry)| (Ok(status), entry)),
            false => Ok((Ok(Status::Passed), self.generate(context, problem)?)),
        };
        each_problem(context, &self.problem, &[], job, |name| {
            let state = paint(BAD, "left as it was");
            context
                .console
                .insist(format_args!("{}: {state}", inline(name)));
            json!({})
        })
    }

    fn generate(&self, context: &Context, problem: &Problem) -> Result<Value> {
        let options = GenOptions {
            seed: self.seed.map(|seed| seed.0),
            upgrade: self.upgrade,
            skip_submissions: self.skip_submissions,
        };
        let generated = context.engine()?.generate(problem, options)?;
        let line = suite::line(&problem.name, &generated, context.isolation());
        context.console.say(line);
        Ok(suite::to_json(&generated))
    }
}

fn check(context: &Context, problem: &Problem) -> Result<(Status, Value)> {
    let changes = context.engine()?.staleness(problem)?;
    let name = inline(&problem.name);
    if changes.is_empty() {
        context
            .console
            .say(format_args!("{name}: {}", paint(GOOD, "up to date")));
    } else {
        let changes = inline(some_of(&changes, 5));
        context.console.insist(format_args!(
            "{name}: {}: {changes}. Run `judge gen`.",
            paint(BAD, "stale")
        ));
    }
    Ok((
        Status::passed_if(changes.is_empty()),
        json!({ "stale": !changes.is_empty(), "changes": changes }),
    ))
}
