//! The `judge` command: arguments in, and the engine's results out to a terminal or as JSON.

mod cli;
mod commands;
mod context;
mod inferring;
mod log;
mod report;
mod scaffold;
mod signals;
mod status;

use judge_engine::Warning;
use std::process::ExitCode;

use context::Context;

fn main() -> ExitCode {
    judge_engine::runner::serve_if_helper();
    let (cli, invocation) = match commands::parse() {
        Ok(parsed) => parsed,
        Err(unparsed) => return unparsed.report(),
    };
    let context = Context::new(cli.global, invocation);
    if let Err(mistake) = log::start() {
        context.console.report(Warning::new("log-filter", mistake));
    }
    let outcome = context
        .catch_signals()
        .and_then(|()| cli.command.run(&context));
    context.finish(outcome)
}
