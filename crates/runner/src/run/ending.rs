//! From what the sandbox saw to the one true ending of a run, with its reason and a hint.

use std::path::Path;

use judge_sandbox::{Blob, Bytes, Ending, FinishedRun, Limits};

use super::crash;
use super::symptoms::Symptoms;
use crate::hint::with_advice;
use crate::language::Family;
use crate::{Mode, Program, Run};

const SIGSEGV: i32 = 11;
/// How much of the end of standard error is read: enough for the deepest trace that a runtime
/// prints.
const TAIL: usize = 256 << 10;

impl Program {
    /// `files` are those that the run was given.
    pub(crate) fn interpret(
        &self,
        outcome: FinishedRun,
        limits: Limits,
        files: &[(String, Blob)],
    ) -> Run {
        let mut run = Run {
            reads: Vec::new(),
            ending: outcome.ending,
            stdout: outcome.stdout,
            stderr: outcome.stderr,
            usage: outcome.usage,
            collected: outcome.collected,
            folder: outcome.folder,
            reason: outcome.reason,
            hint: None,
            uncaught: false,
            mode: Mode::Cold,
            called: None,
        };
        let (family, artifact) = (self.definition().family, self.artifact());
        let is_native = matches!(family, Family::C | Family::Plain)
            && self.secret().is_empty()
            && self.callable().is_none();
        let is_quiet = run.stderr.is_empty() || run.ending == Ending::Exited(0) && is_native;
        let stderr = if is_quiet {
            String::new()
        } else {
            self.restore_names(&mut run)
        };
        let crash = crash::read(
            family,
            artifact.sanitized,
            run.ending,
            &stderr,
            &artifact.names,
        );
        if let Some(crash) = &crash {
            run.uncaught = true;
            run.reason = Some(if crash.out_of_memory {
                run.ending = Ending::OutOfMemory;
                format!(
                    "asked for more memory than the limit of {} allows ({})",
                    limits.memory,
                    crash.describe()
                )
            } else {
                [&[crash.describe()], &crash.report[..]].concat().join("\n")
            });
        } else if run.ending == Ending::Signalled(SIGSEGV) && is_unmappable(artifact.image, limits)
        {
            // The kernel reports an image that it cannot map as this signal.
            run.ending = Ending::OutOfMemory;
            let image = Bytes::mib(artifact.image.div_ceil(1 << 20));
            run.reason = Some(format!(
                "its static arrays take {image}, more than the limit of {}",
                limits.memory
            ));
        }
        run.hint = Symptoms {
            program: self,
            run: &run,
            crash: crash.as_ref(),
            stderr: &stderr,
            files,
        }
        .hint()
        .or_else(|| {
            let guess = self.guess().filter(|_| !run.stdout.is_ascii())?;
            let (cause, advice) = guess.rsplit_once("; ")?;
            Some(with_advice(cause, advice))
        });
        run
    }

    /// The end of standard error as text. After a crash the run's own copy is replaced too, unless
    /// it is large and can hold no secret.
    fn restore_names(&self, run: &mut Run) -> String {
        let artifact = self.artifact();
        let tail = &run.stderr[run.stderr.len().saturating_sub(TAIL)..];
        let folders = [
            &self.sources(),
            Path::new(&artifact.built_in),
            &self.output(),
        ];
        let text = artifact
            .names
            .restore(&String::from_utf8_lossy(tail), &folders);
        let text = self.secret().redact(text, &artifact.names);
        let is_whole = run.stderr.len() <= TAIL && std::str::from_utf8(tail).is_ok();
        if !self.secret().is_empty() || is_whole && text.as_bytes() != tail {
            run.stderr = text.clone().into_bytes().into();
        }
        text
    }
}

/// Untouched arrays cost nothing, so only an image that is large for the whole machine can fail to
/// map.
fn is_unmappable(image: u64, limits: Limits) -> bool {
    let machine = rustix::system::sysinfo();
    image > limits.memory.get()
        && image > machine.totalram.saturating_mul(machine.mem_unit.into()) / 2
}
