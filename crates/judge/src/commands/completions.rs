//! `judge completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::commands::parse::Cli;
use crate::context::Context;
use crate::report::json;
use crate::status::{Result, Status};

/// Print the script that completes judge's commands and flags in a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  judge completions bash > ~/.local/share/bash-completion/completions/judge"
)]
pub(crate) struct Completions {
    /// The shell
    #[arg(value_enum)]
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, context: &Context) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "judge", &mut script);
        context.console.data(&script);
        context
            .console
            .record(|| json!({ "script": json::text(&script) }));
        Ok(Status::Passed)
    }
}
