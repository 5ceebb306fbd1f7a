//! `judge validate`.

use std::path::PathBuf;

use clap::Args;
use judge_engine::Warning;
use judge_engine::jobs::inputs::InputCheck;
use judge_problem::text;
use serde_json::json;

use super::time_limit::ProvisionalLimit;
use crate::cli::{InputFlags, ProblemFlag};
use crate::context::Context;
use crate::report::style::{BAD, GOOD, paint};
use crate::report::{inline, inline_path, json};
use crate::status::{Result, Status};

/// Check inputs, byte for byte, against the format and the validator
#[derive(Args)]
#[command(after_help = "Example:\n  judge validate mine/*.in -p remote")]
pub(crate) struct Validate {
    /// The inputs; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Accept any spacing, CRLF, a byte order mark and a missing last line break
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    problem: ProblemFlag,
    #[command(flatten)]
    inputs: InputFlags,
}

impl Validate {
    pub(super) fn run(&self, context: &Context) -> Result {
        let problem = context.problem_or_flags(
            self.problem.name(),
            &[],
            self.inputs.are_complete(),
            &[&self.inputs, &ProvisionalLimit::new(context)],
        )?;
        if problem.validator.is_none() {
            problem.require_format()?;
        }
        let mut check = InputCheck::new(&problem, || context.engine())?;
        let (mut entries, mut status) = (Vec::new(), Status::Passed);
        for file in &self.files {
            context.check_cancelled()?;
            let input = match file.as_os_str() == "-" {
                true => context.read_stdin(text::read_raw_stream)?,
                false => text::read_raw(file)?,
            };
            let fault = match self.lenient {
                true => check.fault_apart_from_spacing(&input)?,
                false => check.fault(&input)?,
            };
            if fault.is_none()
                && let Some(line) = check.unchecked_line(&input)
            {
                let message = format!(
                    "{}: the search for the hidden values of line {line} of the format gave up, so what they promise was not checked",
                    inline_path(file)
                );
                context
                    .console
                    .report(Warning::new("hidden-values-unchecked", message));
            }
            match &fault {
                None => context.console.say(format_args!(
                    "{}: {}",
                    inline_path(file),
                    paint(GOOD, "valid")
                )),
                Some(fault) => {
                    status = Status::Failed;
                    context.console.insist(format_args!(
                        "{}: {}: {}",
                        inline_path(file),
                        paint(BAD, "invalid"),
                        inline(fault.to_string())
                    ));
                }
            }
            let position = fault.as_ref().and_then(|fault| fault.position);
            entries.push(json!({
                "path": json::path(file),
                "valid": fault.is_none(),
                "line": position.map(|(line, _)| line),
                "column": position.map(|(_, column)| column),
                "reason": fault.map(|fault| fault.reason),
            }));
        }
        context.console.record(|| json!({ "files": entries }));
        Ok(status)
    }
}
