//! From the arguments to a command.

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::Command;
use crate::cli::{GlobalFlags, OutputFlags};
use crate::report::{Console, Invocation};
use crate::status::{Status, Stop};

const EXIT_CODES: &str = "\
Example:
  judge stress fast.cpp --reference brute.py --format 'n: 1..2e5; a[n]: -1e9..1e9'

Exit codes:
  0    all accepted, nothing found, or up to date
  1    a program failed, an input is invalid, or a suite is stale or unsound
  2    a mistake in the arguments or in a file that configures the run
  3    the judge could not decide
  130  interrupted";

/// Stress-test a solution, grade a class, or regenerate a test suite.
#[derive(Parser)]
#[command(name = "judge", version, after_help = EXIT_CODES, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: GlobalFlags,
}

/// Arguments that lead to no command: a mistake, or a request for help.
pub(crate) struct Unparsed(clap::Error);

pub(crate) fn parse() -> Result<(Cli, Invocation), Unparsed> {
    let mut command = Cli::command();
    let matches = command
        .try_get_matches_from_mut(env::args_os())
        .map_err(Unparsed)?;
    let cli = Cli::from_arg_matches(&matches).map_err(Unparsed)?;
    Ok((cli, Invocation::new(&command, &matches)))
}

impl Unparsed {
    pub(crate) fn report(self) -> ExitCode {
        let json = env::args_os()
            .take_while(|arg| arg != "--")
            .any(|arg| arg == "--json");
        if json && self.0.use_stderr() {
            let text = self.0.render().to_string();
            let message = text.split("\n\nUsage:").next().unwrap_or_default();
            let stop = Stop::mistake(message.trim_start_matches("error: ").trim_end());
            let console = Console::new(&OutputFlags {
                json,
                ..OutputFlags::default()
            });
            return console
                .finish(Err(stop), judge_engine::best_isolation)
                .into();
        }
        // If even this cannot be printed, the exit code is all that is left to say.
        let _ = self.0.print();
        if self.0.use_stderr() {
            Status::Mistake
        } else {
            Status::Passed
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_shows_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default();
            assert!(
                help.contains(&format!("judge {}", command.get_name())),
                "{}",
                command.get_name()
            );
        }
    }
}
