//! `judge run`.

use std::cell::OnceCell;
use std::path::PathBuf;

use clap::Args;
use judge_engine::exec::Failure;
use judge_engine::jobs::single::SingleRun;
use judge_engine::runner::{Blob, Ending};
use judge_problem::{Problem, Verdict, text};
use serde_json::{Value, json};

use super::time_limit::ProvisionalLimit;
use crate::cli::{BuildFlags, FunctionFlags, InteractorFlags, LimitFlags, ProblemFlag};
use crate::context::Context;
use crate::report::{Location, block, failure, inline_path, json, style, words};
use crate::status::{Result, Status, Stop};

/// The most of each stream that the JSON holds.
const MOST_IN_JSON: usize = 1 << 20;

/// Build and run one program, and show its output, time and memory
#[derive(Args)]
#[command(after_help = "Examples:
  judge run solution.cpp --input big.in
  judge run guess.cpp --interactor interactor.cpp --input 1.in")]
pub(crate) struct Run {
    /// A source file, or a folder that holds one program
    file: PathBuf,
    /// What the program reads, or else the interactor [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Run against the problem's own interactor
    #[arg(long, conflicts_with = "interactor")]
    interact: bool,
    #[command(flatten)]
    interactor: InteractorFlags,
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
        let sources = std::slice::from_ref(&self.file);
        let name = match self.problem.name() {
            None if self.interact => context.problem_named_by(sources)?,
            None => {
                self.mention_problem(context)?;
                None
            }
            name => name.map(PathBuf::from),
        };
        let mut problem = context.problem_or_flags(
            name.as_deref(),
            sources,
            false,
            &[&self.function, &self.interactor, &self.limits, &limit],
        )?;
        let interacts = self.interact || self.interactor.is_given();
        match (interacts, problem.interactor.is_some()) {
            (true, false) => {
                return Err(Stop::mistake(
                    "--interact needs a problem with an interactor: give -p, or --interactor FILE",
                ));
            }
            (false, true) if !context.flags.output.quiet => console.remark(
                "The program reads the input itself; --interact runs it against the problem's interactor.",
            ),
            _ => {}
        }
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
            |problem: &Problem| match interacts {
                true => context
                    .engine()?
                    .interact_once(problem, &source, input, self.answer()?),
                false => context.engine()?.run_once(problem, &source, input),
            },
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
                console.locate(Location::of_compile_error(&self.file, &error.message).as_ref());
                return Ok(Status::Failed);
            }
        };
        console.record(|| to_json(&single));
        let transcript = single.transcript.as_ref();
        console.data(transcript.map_or(&single.run.stdout[..], |it| &it.bytes[..]));
        if transcript.is_some_and(|it| it.is_cut()) {
            console.remark("The dialogue is long, so only a part of it is shown.");
        }
        console.side_data(&single.run.stderr);
        if single.is_accepted {
            let verdict = style::verdict(Verdict::Accepted);
            console.remark(format_args!("{verdict}: the interactor accepts it"));
        }
        if let Some(fault) = &single.fault {
            if fault.verdict == Verdict::JudgeError {
                return Err(Stop::undecided(&fault.reason));
            }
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

    /// A run needs no problem, so a file's name must not change its limits. The user, who may expect
    /// what `judge test` does, is told.
    fn mention_problem(&self, context: &Context) -> Result<()> {
        if !context.flags.output.quiet
            && let Ok(Some(folder)) = Problem::named_by(context.workspace()?, &self.file)
        {
            context.console.remark(format_args!(
                "No problem's limits or files apply; to use them, give -p {}.",
                inline_path(&folder)
            ));
        }
        Ok(())
    }

    /// The answer that lies beside the input, if that is a test's.
    fn answer(&self) -> judge_engine::Result<Option<Blob>> {
        let beside = |ending| Some(self.input.as_ref()?.with_extension(ending));
        let mut answers = ["ans", "out"].into_iter().filter_map(beside);
        let answer = answers.find(|it| it.is_file());
        Ok(answer.map(|it| text::read_test(&it)).transpose()?)
    }
}

fn to_json(
    SingleRun {
        language,
        fault,
        run,
        transcript,
        is_accepted,
    }: &SingleRun,
) -> Value {
    let start = |stream: &Blob| json::text(&stream[..stream.len().min(MOST_IN_JSON)]);
    let keys = json!({
        "language": language,
        "verdict": fault.as_ref().map(|fault| fault.verdict).or(is_accepted.then_some(Verdict::Accepted)),
        "reason": fault.as_ref().map(|fault| &fault.reason),
        "hint": run.hint,
        "exit_code": if let Ending::Exited(code) = run.ending { Some(code) } else { None },
        "signal": if let Ending::Signalled(signal) = run.ending { Some(signal) } else { None },
        "stdout": start(&run.stdout),
        "stderr": start(&run.stderr),
        "transcript": transcript.as_ref().map(|it| json::text(&it.bytes)),
        "truncated": run.stdout.len().max(run.stderr.len()) > MOST_IN_JSON
            || transcript.as_ref().is_some_and(|it| it.is_cut()),
    });
    json::merged(keys, json::usage(Some(run.usage)))
}
