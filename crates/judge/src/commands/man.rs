//! `judge man`.

use std::path::PathBuf;

use clap::{Args, Command, CommandFactory};
use judge_problem::files;
use serde_json::json;

use crate::commands::parse::Cli;
use crate::context::Context;
use crate::report::words::count;
use crate::report::{inline_path, json};
use crate::status::{Result, Status, Stop};

/// Print a man page, or write them all
#[derive(Args)]
#[command(after_help = "Examples:
  judge man stress | man -l -
  judge man --out ~/.local/share/man/man1")]
pub(crate) struct Man {
    /// The command to describe [default: judge itself]
    #[arg(value_name = "COMMAND")]
    topic: Option<String>,
    /// Write judge.1, and a page for each command, in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "topic")]
    out: Option<PathBuf>,
}

impl Man {
    pub(super) fn run(&self, context: &Context) -> Result {
        let mut judge = Cli::command().disable_help_subcommand(true);
        judge.build();
        let Some(folder) = &self.out else {
            let unknown = |topic| {
                Stop::mistake(format!(
                    "there is no command `{topic}`: `judge --help` lists them"
                ))
            };
            let topic = self
                .topic
                .as_ref()
                .map(|topic| judge.find_subcommand(topic).ok_or_else(|| unknown(topic)));
            let (_, text) = page(topic.transpose()?.unwrap_or(&judge))?;
            context.console.data(&text);
            context
                .console
                .record(|| json!({ "page": json::text(&text) }));
            return Ok(Status::Passed);
        };
        let mut written = Vec::new();
        for command in [&judge].into_iter().chain(judge.get_subcommands()) {
            let (name, text) = page(command)?;
            files::replace(&folder.join(&name), &text)?;
            written.push(json::path(&folder.join(name)));
        }
        let shown = inline_path(folder);
        context.console.say(format_args!(
            "Wrote {} in {shown}",
            count(written.len(), "page")
        ));
        context.console.record(|| json!({ "files": written }));
        Ok(Status::Passed)
    }
}

/// A page's file name, and its text.
fn page(command: &Command) -> Result<(String, Vec<u8>)> {
    let page =
        clap_mangen::Man::new(command.clone()).source(concat!("judge ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    page.render(&mut text)
        .map_err(|error| Stop::undecided(format!("cannot lay out the page: {error}")))?;
    Ok((page.get_filename(), text))
}
