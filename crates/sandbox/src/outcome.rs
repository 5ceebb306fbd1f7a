//! How a run ended, and the reason in words.

use std::time::Duration;

use crate::wire::EndCause;
use crate::{Blob, Limits, Usage};

/// The one way in which a run ended. A clean exit past a limit is that limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It exited with this code.
    Exited(i32),
    /// This signal killed it.
    Signalled(i32),
    /// It did something that the sandbox ends a program for.
    Forbidden,
    /// It passed the CPU limit, or the wall limit while computing.
    OutOfTime,
    /// It passed the wall limit while mostly asleep or blocked.
    Idle,
    /// It passed the memory limit.
    OutOfMemory,
    /// It wrote too much to a stream or to files.
    OutOfOutput,
}

/// Everything that a run produced.
#[derive(Clone, Debug)]
pub struct FinishedRun {
    /// How it ended.
    pub ending: Ending,
    /// Standard output, up to the output limit.
    pub stdout: Blob,
    /// Standard error, up to the output limit.
    pub stderr: Blob,
    /// What it used.
    pub usage: Usage,
    /// Whether it was seen to make a file in the scratch folder.
    pub wrote_files: bool,
    /// For each name in [`Command::collect`](crate::Command::collect), the file if it was written.
    pub collected: Vec<Option<Blob>>,
    /// The regular files below [`Command::collect_folder`](crate::Command::collect_folder), in
    /// order of name. A subfolder is an empty one whose name ends with `/`.
    /// Names that are not UTF-8 are left out.
    pub folder: Vec<(String, Blob)>,
    /// The ending in words, unless it is `Exited(0)`.
    pub reason: Option<String>,
}

pub(crate) fn explain(cause: EndCause, limits: Limits) -> (Ending, Option<String>) {
    let (ending, reason) = match cause {
        EndCause::Exit(0) => return (Ending::Exited(0), None),
        EndCause::Exit(code) => (Ending::Exited(code), format!("exited with code {code}")),
        EndCause::Signal(signal) => (
            Ending::Signalled(signal),
            format!("killed by {}", describe_signal(signal)),
        ),
        EndCause::SystemCall => (
            Ending::Forbidden,
            "made a forbidden system call, such as tracing, mounting or a 32-bit call".to_owned(),
        ),
        EndCause::Threads(most) => (
            Ending::Forbidden,
            format!("started more than {most} threads"),
        ),
        EndCause::Processes(most) => (
            Ending::Forbidden,
            format!("started more than {most} processes"),
        ),
        EndCause::Cpu => (
            Ending::OutOfTime,
            format!("out of CPU time: used more than {}", seconds(limits.cpu)),
        ),
        EndCause::Wall => (
            Ending::OutOfTime,
            format!("out of time: still running after {}", seconds(limits.wall)),
        ),
        EndCause::Idle => (
            Ending::Idle,
            format!(
                "idle: asleep or waiting for input, and not done after {}",
                seconds(limits.wall)
            ),
        ),
        EndCause::Memory => (
            Ending::OutOfMemory,
            format!("used more than {} of memory", limits.memory),
        ),
        EndCause::Stdout => (
            Ending::OutOfOutput,
            format!("wrote more than {} to standard output", limits.output),
        ),
        EndCause::Stderr => (
            Ending::OutOfOutput,
            format!("wrote more than {} to standard error", limits.output),
        ),
        EndCause::Files(most) => (
            Ending::OutOfOutput,
            format!("wrote too many files, or more than {most} to them"),
        ),
    };
    (ending, Some(reason))
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

/// A signal's name and what it usually means, as in "SIGFPE: an integer division by zero".
fn describe_signal(signal: i32) -> String {
    let known = match signal {
        libc::SIGSEGV => {
            "SIGSEGV: a bad memory access, such as an index out of range, a null pointer or endless recursion"
        }
        libc::SIGABRT => "SIGABRT: a failed assertion, an uncaught exception or a damaged heap",
        libc::SIGFPE => "SIGFPE: an integer division or remainder by zero",
        libc::SIGBUS => "SIGBUS: a bad memory access, such as one past the end of a mapped file",
        libc::SIGILL => {
            "SIGILL: an illegal instruction, often from a function that ends without returning its value"
        }
        libc::SIGTRAP => {
            "SIGTRAP: a trap that the compiler put at undefined behaviour or a failed check"
        }
        libc::SIGPIPE => "SIGPIPE: it wrote to a pipe whose reader had gone",
        libc::SIGKILL => {
            "SIGKILL: it was stopped from outside or by itself, or the machine ran out of memory"
        }
        libc::SIGTERM => "SIGTERM: it was asked to stop",
        libc::SIGINT => "SIGINT: it was interrupted",
        libc::SIGHUP => "SIGHUP: it was sent a hang-up",
        libc::SIGALRM => "SIGALRM: an alarm that it had set went off",
        libc::SIGXCPU => "SIGXCPU: it passed a CPU limit of the system's or its own",
        libc::SIGSYS => "SIGSYS: a bad system call",
        _ => return format!("signal {signal}"),
    };
    known.to_owned()
}
