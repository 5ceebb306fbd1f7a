//! `judge infer`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Warning;
use judge_engine::inference::{Inferred, inputs_of};
use judge_engine::runner::Blob;
use judge_problem::{Problem, answers_among, files, text};
use serde_json::json;

use crate::cli::ProblemFlag;
use crate::context::Context;
use crate::report::{inline_path, json, words};
use crate::status::{Result, Status, Stop};

const FORMAT_FILE: &str = "input.format";

/// Print a format that accepts these inputs, or a problem's tests
#[derive(Args)]
#[command(after_help = "Examples:
  judge infer tests/*.in
  judge infer -p tests --save
  judge infer --statement problem.txt")]
pub(crate) struct Infer {
    /// Example inputs, or folders of tests; `-` is standard input [default: the problem's tests]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// The statement, as text, Markdown, TeX or HTML [default: the problem's own]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Write it as input.format, in the problem's folder or else here; never over one that exists
    #[arg(long)]
    save: bool,
}

impl Infer {
    pub(super) fn run(&self, context: &Context) -> Result {
        let (console, workspace) = (&context.console, context.workspace()?);
        let problem = match self.problem.name() {
            None if !self.files.is_empty() || self.statement.is_some() => Problem::blank(workspace),
            name => Problem::locate(workspace, name)?,
        };
        let target = match problem.folder {
            _ if !self.save => None,
            Some(_) => Some(problem.writable_folder()?.join(FORMAT_FILE)),
            None => Some(PathBuf::from(FORMAT_FILE)),
        };
        if let Some(target) = target.as_ref().filter(|it| it.symlink_metadata().is_ok()) {
            let shown = inline_path(target);
            return Err(Stop::mistake(format!(
                "{shown} is there already: remove it, or leave out --save"
            )));
        }
        let inferred = match self.files.is_empty() {
            true => Inferred::from_problem(&problem, self.statement.as_deref())?,
            false => self.with_files(context, &problem)?,
        };
        context.check_cancelled()?;
        if let Some(target) = &target {
            files::replace(target, inferred.text.as_bytes())?;
        }
        console.data(inferred.text.as_bytes());
        inferred
            .warnings
            .iter()
            .for_each(|it| console.report(it.clone()));
        if !context.flags.output.quiet {
            console.remark(summary(&inferred, target.as_deref()));
        }
        let left_out = inferred
            .left_out
            .iter()
            .map(|it| json!({ "name": it.name, "reason": it.reason }));
        console.record(|| {
            json!({
                "format": inferred.text,
                "inputs": inferred.inputs,
                "left_out": left_out.collect::<Vec<_>>(),
                "statement": inferred.statement.as_deref().map(json::path),
                "saved": target.as_deref().map(json::path),
            })
        });
        Ok(Status::Passed)
    }

    fn with_files(&self, context: &Context, problem: &Problem) -> Result<Inferred> {
        // `tests/*` names the answers too.
        let answers = answers_among(&self.files);
        if let Some(first) = answers.first() {
            let (count, first) = (words::count(answers.len(), "file"), inline_path(first));
            let message =
                format!("left out as the answers to other files: {count}, such as {first}");
            context.console.report(Warning::new("left-out", message));
        }
        let mut inputs = inputs_of(problem)?;
        for file in self.files.iter().filter(|it| !answers.contains(*it)) {
            inputs.extend(read(context, file)?);
        }
        let statement = self.statement.clone().or_else(|| problem.statement());
        Ok(Inferred::from_inputs(&inputs, statement.as_deref())?)
    }
}

/// The input in a file or on standard input, or those of a folder's tests.
fn read(context: &Context, file: &Path) -> Result<Vec<(String, Blob)>> {
    if file.as_os_str() == "-" {
        return Ok(vec![(
            "standard input".to_owned(),
            context.read_stdin(text::read_stream)?,
        )]);
    }
    if file.is_dir() {
        return Ok(inputs_of(&Problem::read(context.workspace()?, file)?)?);
    }
    Ok(vec![(
        file.to_string_lossy().into_owned(),
        text::read_test(file)?,
    )])
}

fn summary(inferred: &Inferred, saved: Option<&Path>) -> String {
    let inputs = (inferred.inputs > 0).then(|| words::count(inferred.inputs, "input"));
    let statement = inferred
        .statement
        .as_deref()
        .map(|it| inline_path(it).to_string());
    let sources: Vec<_> = inputs.into_iter().chain(statement).collect();
    let saved = saved.map_or(String::new(), |it| {
        format!(", and saved as {}", inline_path(it))
    });
    format!(
        "Inferred from {}{saved}. It is a guess: check it against the statement.",
        sources.join(" and ")
    )
}
