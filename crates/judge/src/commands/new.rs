//! `judge new`.

use std::fs;

use clap::{Args, ValueEnum};
use judge_engine::jobs::suite::GenOptions;
use judge_problem::Problem;
use serde_json::json;

use crate::context::Context;
use crate::report::words::count;
use crate::report::{inline_path, json};
use crate::scaffold::{embedded, is_taken, plant};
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
        let templates: &[&str] = match (self.kind, self.language) {
            _ if self.interactive => &["templates/interactive"],
            (Kind::Program, Language::Python) => {
                &["templates/problem/common", "templates/problem/python"]
            }
            (Kind::Program, Language::Cpp) => {
                &["templates/problem/common", "templates/problem/cpp"]
            }
            (Kind::Function, Language::Python) => {
                &["templates/function/common", "templates/function/python"]
            }
            (Kind::Function, Language::Cpp) => {
                &["templates/function/common", "templates/function/cpp"]
            }
        };
        let files = templates.iter().flat_map(|template| embedded(template));
        plant(
            &workspace.problems,
            &self.name,
            files.map(|(file, text)| {
                (
                    file,
                    String::from_utf8_lossy(text).replace(NAME, &self.name),
                )
            }),
        )?;
        let generate = || {
            let mut problem = Problem::read(workspace, &folder)?;
            problem.fit_formats_to_function(&workspace.languages)?;
            context.engine()?.generate(&problem, GenOptions::default())
        };
        // A problem with no suite would not be what was promised, and would block a second try.
        let suite = generate().inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        let tests: usize = suite.groups.iter().map(|group| group.tests).sum();
        context.console.say(format_args!(
            "Made {shown}, with {}.",
            count(tests, "generated test")
        ));
        context.console.say(format_args!(
            "Next: edit its input.format, statement.md, data/sample and submissions; \
            then judge gen -p {0} && judge verify -p {0}",
            self.name
        ));
        context.console.record(
            || json!({ "problem": self.name, "folder": json::path(&folder), "tests": tests }),
        );
        Ok(Status::Passed)
    }
}
