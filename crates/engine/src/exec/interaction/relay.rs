//! Carries bytes between two programs, and never blocks on either.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use judge_runner::{Blob, BlobWriter};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::transcript::{Speaker, Transcript};
use crate::exec::Excerpt;

/// How much may wait for a reader before its writer is made to wait too.
const BACKLOG: usize = 1 << 20;
const CHUNK: usize = 64 * 1024;

/// A program's standard input and output.
pub(super) struct Ends {
    pub(super) stdin: OwnedFd,
    pub(super) stdout: OwnedFd,
}

/// What one side says to the other.
pub(super) struct Channel {
    /// `None` once the speaker has closed its output.
    from: Option<PipeReader>,
    /// `None` once the listener is gone, or has been told that nothing more comes.
    to: Option<PipeWriter>,
    waiting: VecDeque<u8>,
    /// Whether the end of the speaker's output is kept from the listener.
    pub(super) holds_end: bool,
    pub(super) carried: u64,
}

impl Channel {
    /// The channel, the speaker's standard output and the listener's standard input.
    fn open(holds_end: bool) -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        ioctl_fionbio(&from, true)?;
        ioctl_fionbio(&to, true)?;
        let (from, to) = (Some(from), Some(to));
        let channel = Self {
            from,
            to,
            waiting: VecDeque::new(),
            holds_end,
            carried: 0,
        };
        Ok((channel, stdout.into(), stdin.into()))
    }

    /// Whether the speaker has closed its output, and all of it has been read.
    pub(super) fn is_closed(&self) -> bool {
        self.from.is_none()
    }

    fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        let from = self.from.as_ref().filter(|_| self.waiting.len() < BACKLOG);
        let to = self.to.as_ref().filter(|_| !self.waiting.is_empty());
        let from = from.map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN));
        from.into_iter()
            .chain(to.map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::OUT)))
    }

    /// Reads once, passes on what it can, and gives back what it read.
    fn carry<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let mut length = 0;
        if let Some(from) = self.from.as_mut().filter(|_| self.waiting.len() < BACKLOG) {
            match from.read(buffer) {
                Ok(0) => self.from = None,
                Ok(read) => length = read,
                Err(error) if is_passing(&error) => {}
                Err(error) => return Err(error),
            }
        }
        self.carried += length as u64;
        self.waiting.extend(&buffer[..length]);
        if let Some(to) = self.to.as_mut().filter(|_| !self.waiting.is_empty()) {
            match to.write(self.waiting.as_slices().0) {
                Ok(written) => drop(self.waiting.drain(..written)),
                Err(error) if is_passing(&error) => {}
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.to = None,
                Err(error) => return Err(error),
            }
        }
        if self.to.is_none() {
            self.waiting.clear();
        }
        self.pass_end();
        Ok(&buffer[..length])
    }

    fn pass_end(&mut self) {
        if self.is_closed() && self.waiting.is_empty() && !self.holds_end {
            self.to = None;
        }
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

pub(super) struct Relay {
    pub(super) from_solution: Channel,
    pub(super) from_interactor: Channel,
    transcript: Transcript,
    solution_output: BlobWriter,
    buffer: Vec<u8>,
}

impl Relay {
    /// The relay, the solution's ends and the interactor's.
    pub(super) fn open() -> io::Result<(Self, Ends, Ends)> {
        let (from_solution, solution_out, interactor_in) = Channel::open(true)?;
        let (from_interactor, interactor_out, solution_in) = Channel::open(false)?;
        let relay = Self {
            from_solution,
            from_interactor,
            transcript: Transcript::default(),
            solution_output: BlobWriter::new(),
            buffer: vec![0; CHUNK],
        };
        let solution = Ends {
            stdin: solution_in,
            stdout: solution_out,
        };
        Ok((
            relay,
            solution,
            Ends {
                stdin: interactor_in,
                stdout: interactor_out,
            },
        ))
    }

    /// Waits at most `wait` for something to carry, and carries it. False if nothing came.
    pub(super) fn pump(&mut self, wait: Duration) -> io::Result<bool> {
        self.from_solution.pass_end();
        let mut interests: Vec<_> = self
            .from_solution
            .interests()
            .chain(self.from_interactor.interests())
            .collect();
        match poll(&mut interests, Timespec::try_from(wait).ok().as_ref()) {
            Ok(0) | Err(Errno::INTR) => return Ok(false),
            ready => ready?,
        };
        let said = self.from_interactor.carry(&mut self.buffer)?;
        self.transcript.record(Speaker::Interactor, said);
        let said = self.from_solution.carry(&mut self.buffer)?;
        self.transcript.record(Speaker::Solution, said);
        self.solution_output.write_all(said)?;
        Ok(true)
    }

    /// The transcript, and all that the solution said. Both programs must have ended.
    pub(super) fn finish(mut self) -> io::Result<(Excerpt, Blob)> {
        while self.pump(Duration::ZERO)? {}
        Ok((self.transcript.finish(), self.solution_output.finish()?))
    }
}
