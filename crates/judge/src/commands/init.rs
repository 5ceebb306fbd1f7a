//! `judge init`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use judge_problem::config::Workspace;
use judge_problem::files::{self, FileError};
use serde_json::json;

use crate::context::Context;
use crate::report::{inline_path, json};
use crate::scaffold::{bundled_problems, create_folder, embedded, is_taken};
use crate::status::{Result, Status};

/// Make a workspace: judge.toml, and a folder for problems
#[derive(Args)]
#[command(after_help = "Example:\n  judge init --examples")]
pub(crate) struct Init {
    /// Where to make it [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Add the bundled problems, with their suites and submissions
    #[arg(long)]
    examples: bool,
}

impl Init {
    pub(super) fn run(&self, context: &Context) -> Result {
        let root = self.folder.as_deref().unwrap_or(Path::new(""));
        let (mut created, mut kept) = (Vec::new(), Vec::new());
        let mut make =
            |path: PathBuf, write: &dyn Fn(&Path) -> Result<(), FileError>| -> Result<()> {
                let shown = inline_path(&path);
                if is_taken(&path) {
                    context
                        .console
                        .say(format_args!("{shown} is there already, and stays as it is"));
                    kept.push(json::path(&path));
                } else {
                    write(&path)?;
                    context.console.say(format_args!("Made {shown}"));
                    created.push(json::path(&path));
                }
                Ok(())
            };
        for (name, bytes) in embedded("templates/workspace") {
            make(root.join(name), &|path| files::replace(path, bytes))?;
        }
        let problems = Workspace::at(root)?.problems;
        make(problems.clone(), &|path| {
            fs::create_dir_all(path).map_err(FileError::writing(path))
        })?;
        for name in bundled_problems().into_iter().filter(|_| self.examples) {
            make(problems.join(name), &|_| {
                create_folder(&problems, name, embedded(&format!("bundled/{name}")))
            })?;
        }
        let next = match bundled_problems().last().filter(|_| self.examples) {
            Some(name) => format!("judge test FILE -p {name}"),
            None => "judge new NAME, or judge listen".to_owned(),
        };
        context.console.say(format_args!("Next: {next}"));
        context
            .console
            .record(|| json!({ "created": created, "kept": kept }));
        Ok(Status::Passed)
    }
}
