//! `judge verify`.

use clap::Args;
use judge_problem::Problem;
use judge_setting::verify::{Checked, Health};
use serde_json::{Value, json};

use super::each_problem::each_problem;
use crate::cli::{LimitFlags, Overlay, ProblemFlag};
use crate::context::Context;
use crate::report::{json, verify};
use crate::status::{Result, Status, Stop};

/// Check that a problem is sound: its inputs, answers, bounds, submissions, checker and time limit
#[derive(Args)]
#[command(after_help = "Examples:
  judge verify             every problem
  judge verify -p remote")]
pub(crate) struct Verify {
    #[command(flatten)]
    problem: ProblemFlag,
    /// Fail on warnings too, such as a time limit with too little room
    #[arg(long)]
    strict: bool,
    /// Derive a package's time limit again, in place of the one that is kept
    #[arg(long, conflicts_with = "time_limit")]
    retime: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

/// `--retime`. It is laid over a problem last, just before its time limit is looked up.
struct Retime<'a>(&'a Context);

impl Overlay for Retime<'_> {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        Ok(self.0.engine()?.forget_time_limit(problem)?)
    }
}

impl Verify {
    pub(super) fn run(&self, context: &Context) -> Result {
        let job = |problem: &Problem| {
            let (checks, entry) = self.verify(context, problem)?;
            let mut concerns = checks.iter().flat_map(|check| &check.concerns);
            let ending = match concerns.find(|concern| concern.health == Health::Undecided) {
                Some(concern) => Err(Stop::undecided(concern.message.clone())),
                None => Ok(Status::passed_if(self.is_sound(&checks))),
            };
            Ok((ending, entry))
        };
        let retime = Retime(context);
        let mut flags: Vec<&dyn Overlay> = vec![&self.limits];
        if self.retime {
            flags.push(&retime);
        }
        let failed = |_: &str| json!({ "sound": false });
        each_problem(context, &self.problem, &flags, job, failed)
    }

    fn verify(&self, context: &Context, problem: &Problem) -> Result<(Vec<Checked>, Value)> {
        let soundness = judge_setting::verify::verify(context.engine()?, problem)?;
        let is_sound = self.is_sound(&soundness.checks);
        let screen = verify::screen(
            &problem.name,
            &soundness.checks,
            is_sound,
            context.isolation(),
        );
        if is_sound {
            context.console.say(screen)
        } else {
            context.console.insist(screen)
        }
        let entry = json::merged(
            json!({ "sound": is_sound }),
            verify::to_json(problem, &soundness),
        );
        Ok((soundness.checks, entry))
    }

    fn is_sound(&self, checks: &[Checked]) -> bool {
        checks.iter().all(|check| {
            check.health()
                <= if self.strict {
                    Health::Passed
                } else {
                    Health::Warning
                }
        })
    }
}
