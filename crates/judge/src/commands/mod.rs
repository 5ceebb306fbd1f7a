//! One module for each command: its arguments, and the way from them to a status.

mod compare;
mod completions;
mod doctor;
mod each_problem;
mod export;
mod generate;
mod grade;
mod harden;
mod infer;
mod init;
mod keep;
mod listen;
mod man;
mod merge;
mod new;
mod parse;
mod random;
mod run;
mod similar;
mod slowest;
mod solve;
mod stress;
mod test;
mod time_limit;
mod validate;
mod verify;
mod watch;

use std::path::Path;

use clap::Subcommand;
use judge_engine::exec::Failure;
use judge_engine::runner::CompileError;
use serde_json::json;

use crate::context::Context;
use crate::report::{Location, failure, inline_path, json};
use crate::status::{Result, Status, Stop};

pub(crate) use parse::parse;

#[derive(Subcommand)]
pub(crate) enum Command {
    Test(test::Test),
    Stress(stress::Stress),
    Grade(Box<grade::Grade>),
    Merge(merge::Merge),
    Similar(similar::Similar),
    Gen(generate::Gen),
    Verify(verify::Verify),
    Harden(harden::Harden),
    Compare(compare::Compare),
    Infer(infer::Infer),
    Random(random::Random),
    Validate(validate::Validate),
    Run(run::Run),
    Solve(solve::Solve),
    Init(init::Init),
    New(new::New),
    Listen(listen::Listen),
    Export(export::Export),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub(crate) fn run(&self, context: &Context) -> Result {
        match self {
            Self::Test(command) => command.run(context),
            Self::Stress(command) => command.run(context),
            Self::Grade(command) => command.run(context),
            Self::Merge(command) => command.run(context),
            Self::Similar(command) => command.run(context),
            Self::Gen(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Harden(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Infer(command) => command.run(context),
            Self::Random(command) => command.run(context),
            Self::Validate(command) => command.run(context),
            Self::Run(command) => command.run(context),
            Self::Solve(command) => command.run(context),
            Self::Init(command) => command.run(context),
            Self::New(command) => command.run(context),
            Self::Listen(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Doctor(command) => command.run(context),
            Self::Completions(command) => command.run(context),
            Self::Man(command) => command.run(context),
        }
    }
}

/// Shows why the program that a command is about does not build.
fn unbuilt(context: &Context, file: &Path, error: &CompileError) -> Status {
    let found = Failure::unbuilt(error);
    let location = Location::of_compile_error(file, &error.message);
    context.console.locate(location.as_ref());
    let entry = || json::merged(json!({ "path": json::path(file) }), json::failure(&found));
    context.console.record(|| json!({ "failure": entry() }));
    context
        .console
        .insist(failure::screen(&inline_path(file), &found, None));
    Status::Failed
}

/// Ends a command that went on past its errors: shows them all, and takes the status of the worst.
fn worst(context: &Context, mut stops: Vec<Stop>, otherwise: Status) -> Result {
    stops.sort_by_key(Stop::status);
    stops.dedup_by_key(|stop| stop.to_string());
    let last = stops.pop();
    for stop in &stops {
        context.console.complain(stop);
    }
    last.map_or(Ok(otherwise), Err)
}
