//! Runs a toolchain's commands in a sandbox, under the limits on compiling.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_sandbox::{Bytes, Ending, Limits, Sandbox, SandboxLayout};

use crate::language::{Language, Values, size_heap};
use crate::machine::{MAX_FILES, Termination};
use crate::toolchain::Toolchain;
use crate::{Runner, RunnerError};

/// How much a compiler may print.
const MAX_MESSAGES: Bytes = Bytes::mib(16);
/// How much of that is read: the first errors are what counts.
const READ_MESSAGES: usize = 256 << 10;

/// A command that did not succeed.
#[derive(Debug)]
pub(super) struct CompilerFailure {
    pub(super) output: String,
    pub(super) ending: Ending,
    /// How it ended, in words.
    pub(super) reason: String,
}

impl CompilerFailure {
    /// A failure of the usual kind: messages, and a status of 1.
    pub(super) fn plain(output: impl Into<String>) -> Self {
        Self {
            output: output.into(),
            ending: Ending::Exited(1),
            reason: "the compiler failed".into(),
        }
    }

    pub(super) fn passed_a_limit(&self) -> bool {
        !matches!(self.ending, Ending::Exited(_) | Ending::Signalled(_))
    }

    pub(super) fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.output.contains(phrase))
    }
}

/// The outer error is the judge's failure; the inner one is the compiler's.
pub(super) type Compiled<T> = Result<Result<T, CompilerFailure>, RunnerError>;

/// A language with its installed tools.
#[derive(Clone, Copy)]
pub(super) struct BuildContext<'a> {
    pub(super) runner: &'a Runner,
    pub(super) language: &'a Language,
    pub(super) toolchain: &'a Toolchain,
}

impl<'a> BuildContext<'a> {
    /// The placeholders that do not depend on the source.
    pub(super) fn values(&self) -> Values {
        let mut values = self.toolchain.values();
        size_heap(&mut values, self.language.compile_memory, Bytes::mib(384));
        values
    }

    pub(super) fn limits(&self) -> Limits {
        let cpu = self.language.compile_time;
        Limits {
            cpu,
            wall: cpu.saturating_mul(2).saturating_add(Duration::from_secs(5)),
            memory: self.language.compile_memory,
            output: MAX_MESSAGES,
        }
    }

    pub(super) fn environment(&self) -> Vec<(OsString, OsString)> {
        let values = self.values();
        let env = self.language.env.iter();
        Vec::from_iter(env.map(|(name, value)| (name.into(), value.expand(&values))))
    }

    /// Commands start in `folder`, may write under `draft`, and may also read `read`.
    pub(super) fn open_sandbox(
        self,
        draft: &Path,
        folder: &Path,
        read: &[&Path],
    ) -> Result<CompilerSandbox<'a>, RunnerError> {
        let mut layout = for_compiling(self.toolchain.layout(), draft);
        layout.read = read.iter().map(|path| path.to_path_buf()).collect();
        Ok(CompilerSandbox {
            context: self,
            sandbox: self.runner.sandbox(&layout)?,
            folder: folder.to_owned(),
            env: self.environment(),
            left: self.limits(),
        })
    }
}

/// A toolchain's layout, with the room that a compiler needs to fill `draft`.
pub(super) fn for_compiling(toolchain: SandboxLayout, draft: &Path) -> SandboxLayout {
    SandboxLayout {
        write: vec![draft.to_owned()],
        scratch: MAX_FILES,
        threads: 1024,
        processes: 64,
        ..toolchain
    }
}

pub(super) struct CompilerSandbox<'a> {
    context: BuildContext<'a>,
    sandbox: Sandbox,
    folder: PathBuf,
    pub(super) env: Vec<(OsString, OsString)>,
    /// The time limit is for all the commands of a build together.
    left: Limits,
}

impl CompilerSandbox<'_> {
    pub(super) fn run(&mut self, words: Vec<OsString>) -> Compiled<()> {
        tracing::debug!(command = ?words, "compiling");
        let mut command = self.context.toolchain.command(words, self.left);
        command.folder = Some(self.folder.clone());
        command.env.extend_from_slice(&self.env);
        let outcome = self.sandbox.run(&command)?;
        let least = Duration::from_millis(1);
        self.left.cpu = self.left.cpu.saturating_sub(outcome.usage.cpu).max(least);
        let Limits { cpu, memory, .. } = self.context.limits();
        let reason = match outcome.ending {
            Ending::Exited(0) => return Ok(Ok(())),
            Ending::OutOfTime | Ending::Idle => {
                format!("compiling passed the time limit of {} s", cpu.as_secs_f64())
            }
            Ending::OutOfMemory => format!("compiling passed the memory limit of {memory}"),
            Ending::OutOfOutput => {
                format!(
                    "compiling passed the output limit: {MAX_FILES} of files, or {MAX_MESSAGES} of messages"
                )
            }
            _ => format!(
                "the compiler failed: {}",
                outcome.reason.unwrap_or_default()
            ),
        };
        let termination = Termination {
            ending: outcome.ending,
            limits: Limits {
                output: MAX_FILES,
                ..command.limits
            },
            cpu: outcome.usage.cpu,
            printed: [&outcome.stdout, &outcome.stderr],
            largest_output: Bytes::default(),
            writes_files: true,
            uses_system_stack: true,
            passed_memory_limit: outcome.ending == Ending::OutOfMemory,
            may_answer_by_exit: false,
        };
        let runner = self.context.runner;
        runner
            .machine()
            .check(&termination, Some(runner.cache().root()))?;
        let streams = [&outcome.stderr, &outcome.stdout];
        let output = streams
            .map(|stream| String::from_utf8_lossy(&stream[..stream.len().min(READ_MESSAGES)]));
        Ok(Err(CompilerFailure {
            output: output.concat(),
            ending: outcome.ending,
            reason,
        }))
    }
}
