//! Feeds a program its input a line at a time, as a person at a terminal would.
//!
//! A line is sent only when the program has taken the last one and waits. Its input is a pipe and
//! its output the usual file, so it gets no terminal and the sandbox stays as it is.
//!
//! A program that reads words, as `scanf` does, may ask for each value of one line. To see those
//! prompts it runs once more, and is fed a word at a time. That run only tells where it waited, and
//! only if it printed the same, so a program that needs whole lines loses nothing by it.

use std::io::{self, ErrorKind, PipeWriter, Write};
use std::time::Duration;

use judge_sandbox::{Command, Ending, FinishedRun, Process, Sandbox, Streams};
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
/// A line with more words than this is an array or prose, and is never fed in parts. The second
/// figure holds for a line with no digit.
const MOST_WORDS: [usize; 2] = [32, 3];

/// Whether what a program prints can be held back until after it has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffering {
    /// It runs unbuffered.
    Never,
    /// Only if it uses a buffered writer.
    Optional,
    /// An unfinished line always is, unless the program flushes it.
    Lines,
}

impl Program {
    /// How its language holds output back when it is fed a line at a time.
    pub fn buffering(&self) -> Buffering {
        match self.definition().family {
            Family::C | Family::Python | Family::Node => Buffering::Never,
            Family::Rust => Buffering::Lines,
            Family::Java | Family::Kotlin | Family::Go | Family::Plain => Buffering::Optional,
        }
    }

    fn may_read_words(&self) -> bool {
        let family = self.definition().family;
        !family.is_interpreted() && family != Family::Rust
    }
}

fn has_values_to_ask_for(line: &[u8]) -> bool {
    let most = MOST_WORDS[usize::from(!line.iter().any(u8::is_ascii_digit))];
    let words = line.split(u8::is_ascii_whitespace);
    (2..=most).contains(&words.filter(|it| !it.is_empty()).take(most + 1).count())
}

fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1)]
}

/// The run, and the length of its output each time that it waited for input.
pub(super) fn run(
    sandbox: &Sandbox,
    program: &Program,
    command: &Command,
) -> Result<(FinishedRun, Vec<usize>), RunnerError> {
    let lines = || command.input.split_inclusive(|&byte| byte == b'\n');
    let (run, mut reads) = feed(sandbox, command.clone(), false)?;
    if command.input.is_empty() {
        // With nothing to ask for, what comes before a wait may well be the answer.
        reads.insert(0, 0);
    }
    let has_asked = |(line, read): (&[u8], &usize)| *read > 0 && has_values_to_ask_for(line);
    if matches!(run.ending, Ending::Exited(_))
        && program.may_read_words()
        && lines().zip(&reads).any(has_asked)
    {
        let (again, finer) = feed(sandbox, command.clone(), true)?;
        if again.ending == run.ending && again.stdout[..] == run.stdout[..] {
            reads = finer;
        }
    }
    Ok((run, reads))
}

/// The length of the first word of `line` with the spaces around it.
fn first_word_length(line: &[u8]) -> usize {
    let word = line.trim_ascii_start();
    let end = word.iter().position(u8::is_ascii_whitespace);
    line.len() - word[end.unwrap_or(word.len())..].trim_ascii_start().len()
}

fn feed(
    sandbox: &Sandbox,
    mut command: Command,
    by_words: bool,
) -> Result<(FinishedRun, Vec<usize>), RunnerError> {
    let input = std::mem::take(&mut command.input);
    let ends_part = |byte: &&u8| **byte == b'\n' || (by_words && **byte == b' ');
    let parts = input.iter().filter(ends_part).count() + 1;
    let waiting = WAIT_FOR_EACH_LINE.saturating_mul(parts.try_into().unwrap_or(u32::MAX));
    command.limits.wall = command.limits.wall.saturating_add(waiting);
    command.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
    let (stdin, pipe) = io::pipe().map_err(feeding)?;
    ioctl_fionbio(&pipe, true).map_err(feeding)?;
    let streams = Streams {
        stdin: Some(stdin.into()),
        ..Streams::default()
    };
    let mut process = sandbox.start(&command, streams)?;
    let (mut rest, mut reads, mut is_midline) = (&input[..], Vec::new(), false);
    while waits_for_input(&mut process, &pipe)? {
        reads.push(process.output_length()?);
        let is_silent = reads.iter().rev().nth(MOST_SILENT) == reads.last();
        let line = if is_silent { rest } else { first_line(rest) };
        let is_split = by_words && !is_silent && (is_midline || has_values_to_ask_for(line));
        let length = match is_split {
            true => first_word_length(line),
            false => line.len(),
        };
        is_midline = length < line.len();
        send(&mut process, &pipe, &line[..length])?;
        rest = &rest[length..];
        // A last line with no newline is whole only once the input has ended.
        if !is_midline && !line.ends_with(b"\n") {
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
