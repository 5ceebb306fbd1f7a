//! Feeds a program its input a line at a time, as a person at a terminal would.
//!
//! A line is sent only when the program has taken the last one and waits. Its input is a pipe and
//! its output the usual file, so it gets no terminal and the sandbox stays as it is.

use std::io::{self, ErrorKind, PipeWriter, Write};
use std::time::Duration;

use judge_sandbox::{Command, FinishedRun, Process, Sandbox, Streams};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use crate::language::Family;
use crate::{Program, RunnerError};

/// The pauses between two looks at the program grow from the first to the second.
const PAUSES: [Duration; 2] = [Duration::from_micros(50), Duration::from_millis(5)];
/// The idle time that is added to the limit for each line, since the program waits for the judge.
const WAIT_FOR_EACH_LINE: Duration = Duration::from_millis(20);
/// A program that has printed nothing before so many lines in a row is not asking for them, and
/// gets the rest at once.
const MOST_SILENT: usize = 1000;

impl Program {
    /// Whether its language holds back an unfinished line, and cannot be told not to.
    pub fn buffers_lines(&self) -> bool {
        self.definition().family == Family::Rust
    }
}

/// The run, and the length of its output each time that it waited for input.
pub(super) fn run(
    sandbox: &Sandbox,
    mut command: Command,
) -> Result<(FinishedRun, Vec<usize>), RunnerError> {
    let input = std::mem::take(&mut command.input);
    let lines = memchr::memchr_iter(b'\n', &input).count() + 1;
    let waiting = WAIT_FOR_EACH_LINE.saturating_mul(lines.try_into().unwrap_or(u32::MAX));
    command.limits.wall = command.limits.wall.saturating_add(waiting);
    command.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
    let (stdin, pipe) = io::pipe().map_err(feeding)?;
    ioctl_fionbio(&pipe, true).map_err(feeding)?;
    let streams = Streams {
        stdin: Some(stdin.into()),
        ..Streams::default()
    };
    let mut process = sandbox.start(&command, streams)?;
    let (mut rest, mut reads) = (&input[..], Vec::new());
    while waits_for_input(&mut process, &pipe)? {
        reads.push(process.output_length()?);
        let is_silent = reads.iter().rev().nth(MOST_SILENT) == reads.last();
        let line_end = memchr::memchr(b'\n', rest).filter(|_| !is_silent);
        let line;
        (line, rest) = rest.split_at(line_end.map_or(rest.len(), |end| end + 1));
        send(&mut process, &pipe, line)?;
        // A last line with no newline is whole only once the input has ended.
        if !line.ends_with(b"\n") {
            break;
        }
    }
    drop(pipe);
    Ok((process.wait()?, reads))
}

fn feeding(cause: impl Into<io::Error>) -> RunnerError {
    let doing = "feed a program its input".to_owned();
    RunnerError::Io {
        doing,
        cause: cause.into(),
    }
}

/// False if the program ends first.
fn waits_for_input(process: &mut Process, pipe: &PipeWriter) -> Result<bool, RunnerError> {
    let mut pause = PAUSES[0];
    while !process.ends_within(pause)? {
        if ioctl_fionread(pipe).map_err(feeding)? == 0 && process.is_waiting()? {
            return Ok(true);
        }
        pause = (pause + pause / 2).min(PAUSES[1]);
    }
    Ok(false)
}

/// What a program that has ended or closed its input did not take is dropped.
fn send(process: &mut Process, mut pipe: &PipeWriter, mut bytes: &[u8]) -> Result<(), RunnerError> {
    while !bytes.is_empty() {
        match pipe.write(bytes).map_err(|error| (error.kind(), error)) {
            Ok(written) => bytes = &bytes[written..],
            Err((ErrorKind::WouldBlock | ErrorKind::Interrupted, _))
                if !process.ends_within(PAUSES[0])? => {}
            Err((ErrorKind::WouldBlock | ErrorKind::Interrupted | ErrorKind::BrokenPipe, _)) => {
                break;
            }
            Err((_, error)) => return Err(feeding(error)),
        }
    }
    Ok(())
}
