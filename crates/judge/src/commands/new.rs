//! `judge new`.

use std::fs;

use clap::{Args, ValueEnum};
use judge_engine::jobs::suite::GenOptions;
use judge_problem::Problem;
use serde_json::json;

use crate::context::Context;
use crate::report::words::count;
use crate::report::{inline_path, json};
use crate::scaffold::{create_folder, embedded, is_taken};
use crate::status::{Result, Status, Stop};

/// Where the templates want the problem's name.
const NAME: &str = "{name}";

/// Make a small problem that already passes `verify`, to edit into your own
#[derive(Args)]
#[command(after_help = "Example:\n  judge new bridges && judge verify -p bridges")]
pub(crate) struct New {
    /// The name of its folder: letters, digits, `-`, `_` and `.`
    #[arg(value_parser = parse_name)]
    name: String,
    /// The language of its submissions
    #[arg(long, value_enum, value_name = "NAME", default_value_t)]
    language: Language,
    /// What a submission is
    #[arg(
        long,
        value_enum,
        value_name = "KIND",
        default_value_t,
        conflicts_with = "interactive"
    )]
    kind: Kind,
    /// Make an interactive problem, with an interactor in Python
    #[arg(long, conflicts_with = "language")]
    interactive: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Language {
    #[default]
    Python,
    Cpp,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Kind {
    /// It reads standard input and prints
    #[default]
    Program,
    /// It defines a function, which is called
    Function,
    /// It asks for its input, in words of its own
    Prompts,
    /// It takes arguments and files, and has an exit code
    Arguments,
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    let fits = text.len() <= 100
        && text.starts_with(char::is_alphanumeric)
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    fits.then(|| text.to_owned()).ok_or(
        "expected at most 100 bytes of letters, digits, `-`, `_` and `.`, \
        starting with a letter or a digit",
    )
}

impl New {
    pub(super) fn run(&self, context: &Context) -> Result {
        let workspace = context.workspace()?;
        let folder = workspace.problems.join(&self.name);
        let shown = inline_path(&folder);
        if is_taken(&folder) {
            return Err(Stop::mistake(format!(
                "{} is there already: choose another name",
                folder.display()
            )));
        }
        let kind = match self.kind {
            Kind::Program => "problem",
            Kind::Function => "function",
            Kind::Prompts => "prompts",
            Kind::Arguments => "arguments",
        };
        let language = match self.language {
            Language::Python => "python",
            Language::Cpp => "cpp",
        };
        let templates = match self.interactive {
            true => vec!["templates/interactive".to_owned()],
            false => vec![
                format!("templates/{kind}/common"),
                format!("templates/{kind}/{language}"),
            ],
        };
        let files = templates.iter().flat_map(|template| embedded(template));
        create_folder(
            &workspace.problems,
            &self.name,
            files.map(|(file, text)| {
                (
                    file,
                    String::from_utf8_lossy(text).replace(NAME, &self.name),
                )
            }),
        )?;
        let lists_tests = matches!(self.kind, Kind::Prompts | Kind::Arguments);
        let count_tests = || -> judge_engine::Result<usize> {
            let mut problem = Problem::read(workspace, &folder)?;
            if lists_tests {
                return Ok(problem.tests_on_disk()?.len());
            }
            problem.fit_formats_to_function(&workspace.languages)?;
            let suite = context
                .engine()?
                .generate(&problem, GenOptions::default())?;
            Ok(suite.groups.iter().map(|group| group.tests).sum())
        };
        // A problem with no suite would not be what was promised, and would block a second try.
        let tests = count_tests().inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        let name = &self.name;
        let (noun, next) = match lists_tests {
            true => (
                "test",
                "problem.toml, statement.md and submissions; then".to_owned(),
            ),
            false => (
                "generated test",
                format!(
                    "input.format, statement.md, data/sample and submissions; then judge gen -p {name} &&"
                ),
            ),
        };
        context
            .console
            .say(format_args!("Made {shown}, with {}.", count(tests, noun)));
        context
            .console
            .say(format_args!("Next: edit its {next} judge verify -p {name}"));
        context.console.record(
            || json!({ "problem": self.name, "folder": json::path(&folder), "tests": tests }),
        );
        Ok(Status::Passed)
    }
}
