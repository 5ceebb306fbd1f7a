//! For the commands that go through every problem, and go on past one that fails.

use judge_problem::Problem;
use serde_json::{Value, json};

use crate::cli::{Overlay, ProblemFlag};
use crate::context::Context;
use crate::report::{Location, json};
use crate::status::{Result, Status, Stop};

/// Runs `job` on each problem, and lists what it gives under `problems` in the JSON. `failed` is
/// given the name of a problem whose job ended in an error, and gives the keys that go beside it.
pub(super) fn each_problem(
    context: &Context,
    choice: &ProblemFlag,
    flags: &[&dyn Overlay],
    job: impl Fn(&Problem) -> Result<(Result<Status>, Value)>,
    failed: impl Fn(&str) -> Value,
) -> Result {
    let (mut entries, mut stops, mut status) = (Vec::new(), Vec::new(), Status::Passed);
    for problem in Problem::locate_all(context.workspace()?, choice.name())? {
        let name = problem.name.clone();
        let done = context
            .prepare(problem, flags)
            .and_then(|problem| job(&problem));
        let (ending, entry) = done.unwrap_or_else(|stop: Stop| {
            let entry = json::merged(
                failed(&name),
                json!({ "error": stop.to_string(), "location": Location::of_stop(&stop) }),
            );
            (Err(stop), entry)
        });
        match ending {
            Ok(own) => status = status.max(own),
            Err(stop) => stops.push(stop),
        }
        entries.push(json::merged(json!({ "problem": name }), entry));
        if context.check_cancelled().is_err() {
            break;
        }
    }
    context.console.record(|| json!({ "problems": entries }));
    context.check_cancelled()?;
    super::worst(context, stops, status)
}
