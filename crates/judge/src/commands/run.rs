//! `judge run`.

use std::cell::OnceCell;
use std::path::PathBuf;

use clap::Args;
use judge_engine::exec::Failure;
use judge_engine::jobs::single::SingleRun;
use judge_engine::runner::{Blob, Ending};
use judge_problem::{Verdict, text};
use serde_json::{Value, json};

use super::time_limit::ProvisionalLimit;
use crate::cli::{BuildFlags, FunctionFlags, LimitFlags, ProblemFlag};
use crate::context::Context;
use crate::report::{block, failure, inline_path, json, style, words};
use crate::status::{Result, Status};

/// The most of each stream that the JSON holds.
const MOST_IN_JSON: usize = 1 << 20;

/// Build and run one program, and show its output, time and memory
#[derive(Args)]
#[command(after_help = "Example:\n  judge run solution.cpp --input big.in")]
pub(crate) struct Run {
    /// A source file, or a folder that holds one program
    file: PathBuf,
    /// What the program reads [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    function: FunctionFlags,
    #[command(flatten)]
    build: BuildFlags,
}

impl Run {
    pub(super) fn run(&self, context: &Context) -> Result {
        let console = &context.console;
        let limit = ProvisionalLimit::new(context);
        let mut problem = context.problem_or_flags(
            self.problem.name(),
            false,
            &[&self.function, &self.limits, &limit],
        )?;
        // Standard input can be read only once, and the program may run twice.
        let read = OnceCell::new();
        let input = || {
            let input = match (read.get(), &self.input) {
                (Some(input), _) => Blob::clone(input),
                (None, Some(path)) => text::read_test(path)?,
                (None, None) => context.read_stdin(text::read_stream)?,
            };
            Ok(read.get_or_init(|| input).clone())
        };
        console.record(|| json!({ "path": json::path(&self.file) }));
        let source = self.build.source(&self.file);
        let built = limit.run(
            &mut problem,
            |problem| context.engine()?.run_once(problem, &source, input),
            |built| {
                let mut faults = built.iter().flat_map(|single| &single.fault);
                faults.any(|fault| fault.verdict == Verdict::TimeLimit)
            },
        )?;
        let single = match built {
            Ok(single) => single,
            Err(error) => {
                let verdict = Verdict::CompileError;
                console.record(|| {
                    json!({
                        "language": error.language,
                        "verdict": verdict,
                        "reason": error.message,
                        "hint": error.hint,
                    })
                });
                console.pause();
                console.remark(failure::screen(
                    &inline_path(&self.file),
                    &Failure::unbuilt(&error),
                    None,
                ));
                return Ok(Status::Failed);
            }
        };
        console.record(|| to_json(&single));
        console.data(&single.run.stdout);
        console.side_data(&single.run.stderr);
        if let Some(fault) = &single.fault {
            console.remark(format_args!(
                "{}: {}",
                style::verdict(fault.verdict),
                block(&fault.reason)
            ));
        }
        if let Some(hint) = &single.run.hint {
            console.remark(format_args!("Hint: {}", block(hint)));
        }
        if !context.flags.output.quiet {
            let usage = single.run.usage;
            let (cpu, wall, memory) = (
                words::time(usage.cpu),
                words::time(usage.wall),
                words::memory(usage.memory),
            );
            console.remark(format_args!(
                "CPU time {cpu}, wall time {wall}, memory {memory}. Sandbox: {}.",
                context.isolation()
            ));
        }
        Ok(Status::passed_if(single.fault.is_none()))
    }
}

fn to_json(
    SingleRun {
        language,
        fault,
        run,
    }: &SingleRun,
) -> Value {
    let start = |stream: &Blob| json::text(&stream[..stream.len().min(MOST_IN_JSON)]);
    let keys = json!({
        "language": language,
        "verdict": fault.as_ref().map(|fault| fault.verdict),
        "reason": fault.as_ref().map(|fault| &fault.reason),
        "hint": run.hint,
        "exit_code": if let Ending::Exited(code) = run.ending { Some(code) } else { None },
        "signal": if let Ending::Signalled(signal) = run.ending { Some(signal) } else { None },
        "stdout": start(&run.stdout),
        "stderr": start(&run.stderr),
        "truncated": run.stdout.len().max(run.stderr.len()) > MOST_IN_JSON,
    });
    json::merged(keys, json::usage(Some(run.usage)))
}
