//! From what the sandbox saw to the one true ending of a run, with its reason and a hint.

use std::path::Path;

use judge_sandbox::{Blob, Bytes, Ending, FinishedRun, Limits};

use super::crash::{self, Crash};
use crate::language::Family;
use crate::{Mode, Program, Run};

const SIGSEGV: i32 = 11;
/// How much of the end of standard error is read: enough for the deepest trace that a runtime
/// prints.
const TAIL: usize = 256 << 10;

/// How runtimes say that a file does not exist.
const NOT_FOUND: &[&str] = &[
    "FileNotFound",
    "NoSuchFile",
    "ENOENT",
    "NotFound",
    "no such file",
];

/// Words in a crash, and what they usually mean.
const HINTS: &[(&[&str], &str)] = &[
    (
        &["RecursionError"],
        "Python stops at a depth of 1000 unless the program calls sys.setrecursionlimit",
    ),
    (
        &["EOFError", "NoSuchElementException"],
        "it may be reading more than the input holds",
    ),
    (
        &["ModuleNotFoundError", "Cannot find module"],
        "a program can import the standard library, what is installed beside it, its own files and --include folders",
    ),
];

impl Program {
    /// `files` are those that the run was given.
    pub(crate) fn interpret(
        &self,
        outcome: FinishedRun,
        limits: Limits,
        files: &[(String, Blob)],
    ) -> Run {
        let mut run = Run {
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
        };
        let (family, artifact) = (self.definition().family, self.artifact());
        let is_quiet = run.stderr.is_empty() || run.ending == Ending::Exited(0) && !family.is_jvm();
        let stderr = if is_quiet {
            String::new()
        } else {
            self.restore_names(&mut run)
        };
        if let Some(crash) = crash::read(
            family,
            artifact.sanitized,
            run.ending,
            &stderr,
            &artifact.names,
        ) {
            let hint = HINTS
                .iter()
                .find(|(signs, _)| signs.iter().any(|sign| crash.what.contains(sign)));
            run.hint = hint.map(|(_, hint)| (*hint).to_owned());
            run.uncaught = true;
            run.reason = Some(if crash.out_of_memory {
                run.ending = Ending::OutOfMemory;
                format!(
                    "asked for more memory than the limit of {} allows ({})",
                    limits.memory,
                    describe(&crash)
                )
            } else {
                [&[describe(&crash)], &crash.report[..]].concat().join("\n")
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
        } else if family.is_jvm() && run.ending == Ending::Exited(0) {
            let crash = crash::jvm_exception(&stderr, &artifact.names);
            run.hint =
                crash.map(|crash| format!("one of its threads died of {}", describe(&crash)));
        }
        run.hint = self.io_hint(&run, &stderr, files).or(run.hint.take());
        if run.hint.is_none() {
            run.hint = self.guess().filter(|_| !run.stdout.is_ascii()).cloned();
        }
        run
    }

    /// The end of standard error as text. After a crash the run's own copy is replaced too, unless
    /// it is large.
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
        if run.stderr.len() <= TAIL && std::str::from_utf8(tail).is_ok() && text.as_bytes() != tail
        {
            run.stderr = text.clone().into_bytes().into();
        }
        text
    }

    fn io_hint(&self, run: &Run, stderr: &str, files: &[(String, Blob)]) -> Option<String> {
        let io = &self.artifact().io;
        // In C and Go, a file that fails to open is seldom noticed.
        let is_unchecked = matches!(self.definition().family, Family::C | Family::Go);
        let misses_file = NOT_FOUND.iter().any(|sign| stderr.contains(sign));
        let reads = io
            .reads
            .as_ref()
            .filter(|name| files.iter().all(|(given, _)| given != *name))
            .filter(|_| is_unchecked || misses_file);
        let is_silent = run.stdout.is_empty() && run.ending == Ending::Exited(0);
        if let Some(name) = reads {
            Some(format!(
                "it opens {name}, which does not exist here; read standard input instead"
            ))
        } else if misses_file && run.uncaught {
            Some("it opens a file that does not exist here; read standard input instead".into())
        } else if let Some(name) = io.writes.as_ref().filter(|_| is_silent) {
            Some(format!(
                "it writes to {name}; print to standard output instead"
            ))
        } else if io.silent && is_silent {
            Some("it has no main part: it never reads standard input or prints anything".into())
        } else {
            None
        }
    }
}

/// Untouched arrays cost nothing, so only an image that is large for the whole machine can fail to
/// map.
fn is_unmappable(image: u64, limits: Limits) -> bool {
    let machine = rustix::system::sysinfo();
    image > limits.memory.get()
        && image > machine.totalram.saturating_mul(machine.mem_unit.into()) / 2
}

fn describe(crash: &Crash) -> String {
    match &crash.place {
        Some(place) => format!("{} ({place})", crash.what),
        None => crash.what.clone(),
    }
}
