//! A format for a problem that has none.

use std::path::Path;

use judge_engine::Warning;
use judge_engine::inference::{Inferred, inputs_of};
use judge_engine::jobs::prepare::make_tests;
use judge_problem::{Fault, Problem};
use serde_json::json;

use crate::cli::{InputFlags, Overlay};
use crate::context::Context;
use crate::report::block;
use crate::status::Result;

/// The flags for inputs, laid over a format that is first inferred and shown if the problem would have
/// no way to make inputs. It goes after the other overlays. Failing to infer is only a warning unless a
/// statement was given, since the job says itself whether it can do without.
pub(crate) struct InferringInputs<'a> {
    pub(crate) context: &'a Context,
    pub(crate) flags: &'a InputFlags,
    pub(crate) statement: Option<&'a Path>,
    /// Whether the command will make new inputs.
    pub(crate) makes_inputs: bool,
    /// Whether the command has a use for a format, given this problem.
    pub(crate) is_wanted: &'a dyn Fn(&Problem) -> bool,
}

impl Overlay for InferringInputs<'_> {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        self.context
            .console
            .record(|| json!({ "inferred_format": null }));
        if !self.flags.are_complete()
            && problem.format.is_none()
            && problem.generator.is_none()
            && problem.refuse_side_inputs().is_ok()
            && (problem.folder.is_some() || self.statement.is_some())
            && (self.is_wanted)(problem)
        {
            self.infer(problem)?;
        }
        self.flags.apply(problem)?;
        if let Some(warning) = untested_functions(problem).filter(|_| self.makes_inputs) {
            self.context.console.report(warning);
        }
        Ok(())
    }
}

impl InferringInputs<'_> {
    fn infer(&self, problem: &mut Problem) -> Result<()> {
        let console = &self.context.console;
        make_tests(problem, || self.context.engine())?;
        match Inferred::from_problem(problem, self.statement) {
            Ok(inferred) => {
                console.record(|| json!({ "inferred_format": inferred.text }));
                show_inferred(self.context, &problem.name, &inferred.text);
                inferred
                    .apply(problem)
                    .into_iter()
                    .for_each(|warning| console.report(warning));
            }
            Err(error) if self.statement.is_none() && error.fault() == Fault::User => {
                let message = format!("no format could be inferred: {error}");
                console.report(Warning::new("format-not-inferred", message));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// A format gives the calls of one function, so its inputs say nothing of the others.
fn untested_functions(problem: &Problem) -> Option<Warning> {
    let format = problem
        .format
        .as_ref()
        .filter(|_| problem.generator.is_none())?;
    let tested = problem.function_of_format()?;
    problem.functions.iter().find(|it| *it != tested)?;
    let inputs = inputs_of(problem).ok()?;
    let mut called = inputs
        .iter()
        .filter_map(|(_, input)| problem.function_called(input));
    let other = called.find(|it| it != tested)?;
    let more = if format.is_inferred {
        ""
    } else {
        " and its --format"
    };
    let message = format!(
        "new inputs call only `{tested}`; for another function, give `--function {other}`{more}"
    );
    Some(Warning::new("function-not-searched", message))
}

/// A guess is shown even under `--quiet`.
pub(crate) fn show_inferred(context: &Context, problem: &str, format: &str) {
    let of = if problem.is_empty() {
        String::new()
    } else {
        format!(" of {problem}")
    };
    let lines: String = format.lines().map(|line| format!("  {line}\n")).collect();
    context.console.insist(block(format!(
        "The format{of} was inferred. If it is wrong, correct it and save it as input.format:\n{lines}"
    )));
}
