//! Shows that a language's runtime works here before one of its programs is said to have crashed.
//!
//! The proof is any run with the same language, flags and memory limit that exits with 0, or that
//! dies at a line of its own source. Only when there has been none is the language's sample run.
//! So ordinary grading runs it seldom, and at most once for a language.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use judge_sandbox::{Ending, Limits};

use super::Run;
use crate::key::Key;
use crate::source::Bundle;
use crate::{Build, Program, Runner, RunnerError};

/// Whether one runtime has been seen to work. Its sessions share it.
#[derive(Clone, Debug)]
pub(super) struct SampleCheck(Arc<AtomicBool>);

impl SampleCheck {
    pub(super) fn new(runner: &Runner, program: &Program, limits: Limits) -> Self {
        let mut key = Key::of("sample run");
        key.add(program.definition()).add(&**program.toolchain());
        key.add(program.flags()).add(program.artifact().sanitized);
        Self(runner.has_passed(key.add(limits.memory).finish()))
    }

    /// Fails if `run` crashed, and so does the sample.
    pub(super) fn check(
        &self,
        runner: &Runner,
        program: &Program,
        limits: Limits,
        run: &Run,
    ) -> Result<(), RunnerError> {
        if run.ending == Ending::Exited(0) || points_at_source(program, run) {
            self.0.store(true, Ordering::Relaxed);
            return Ok(());
        }
        // Under a restriction, what worked a moment ago may not work now.
        let is_proven = self.0.load(Ordering::Relaxed) && !runner.machine().is_restricted();
        // A static program has no runtime but its own code.
        if is_proven || !is_crash(run.ending) || program.is_static() {
            return Ok(());
        }
        run_sample(runner, program, limits)?;
        self.0.store(true, Ordering::Relaxed);
        Ok(())
    }
}

fn points_at_source(program: &Program, run: &Run) -> bool {
    let reason = run.reason.as_deref().filter(|_| run.uncaught);
    reason.is_some_and(|reason| program.artifact().names.locate(reason).is_some())
}

fn is_crash(ending: Ending) -> bool {
    matches!(
        ending,
        Ending::Exited(1..) | Ending::Signalled(_) | Ending::Forbidden
    )
}

fn run_sample(runner: &Runner, program: &Program, limits: Limits) -> Result<(), RunnerError> {
    let language = program.definition();
    // A command that names its own class or file would not start the sample.
    let starts_any = language
        .run
        .iter()
        .any(|run| run.has("main") || run.has("program"));
    let Some(text) = language.sample.as_ref().filter(|_| starts_any) else {
        return Ok(());
    };
    tracing::debug!(
        language = language.name(),
        reason = "a program crashed, and none has been seen to work",
        "running the sample program"
    );
    let bundle = Bundle::sample(
        language,
        text,
        program.flags(),
        program.artifact().sanitized,
    );
    let Build::Ready(sample) =
        runner.build_bundle(language, Arc::clone(program.toolchain()), bundle)?
    else {
        return Ok(());
    };
    let ample = Duration::from_secs(20);
    let limits = Limits {
        cpu: ample,
        wall: ample,
        ..limits
    };
    let finished = runner
        .sandbox(&sample.layout())?
        .run(&sample.command(limits))?;
    let run = sample.interpret(finished, limits, &[]);
    if !is_crash(run.ending) {
        return Ok(());
    }
    let printed = [&run.stderr[..], &run.stdout[..]].concat();
    let printed = String::from_utf8_lossy(&printed);
    let mut lines = vec![format!(
        "it cannot run even a minimal program: {}",
        run.reason.unwrap_or_default()
    )];
    lines.extend(printed.lines().take(5).map(crate::build::shorten));
    lines.extend(runner.machine_warnings());
    Err(RunnerError::ToolchainBroken {
        language: language.name().to_owned(),
        message: lines.join("\n"),
    })
}
