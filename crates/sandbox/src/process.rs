//! The judge's end of one running program.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::OFlags;
use rustix::io::Errno;

use crate::command::{c_string, scratch_name};
use crate::connection::{BusyGuard, error_of};
use crate::outcome::explain;
use crate::transfer::{
    blobs_of, descriptors_of, empty_files, output, scratch_files, share, unpack,
};
use crate::wire::{Reply, Request, ScratchFiles, StartRequest};
use crate::{Blob, Command, Error, FinishedRun, Limits, Streams, Usage, budget_clock};

/// A running program. Dropping it kills the program.
#[derive(Debug)]
pub struct Process {
    guard: BusyGuard,
    program: PathBuf,
    limits: Limits,
    stdout: Option<File>,
    stderr: Option<File>,
    collected: Vec<File>,
    state: ProcessState,
    /// How much of its CPU time is on the thread's account already.
    charged: Duration,
}

#[derive(Debug)]
enum ProcessState {
    Running,
    /// The helper's report of the end, which may arrive before the answer to another request.
    Over(Reply),
    Reported,
}

/// What [`Process::watch`] saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakeup {
    /// The descriptor is readable or hung up. The program may have ended as well.
    Readable,
    /// The program has ended; [`Process::wait`] says how.
    Ended,
    /// Neither happened in time.
    TimedOut,
}

impl Process {
    pub(crate) fn launch(
        guard: BusyGuard,
        scratch: &Path,
        command: &Command,
        streams: Streams,
        announce: bool,
    ) -> Result<Self, Error> {
        let launch = StartRequest {
            announce,
            arguments: command.arguments()?,
            environment: command.environment(scratch)?,
            folder: c_string(command.folder.as_deref().unwrap_or(scratch).as_os_str())?,
            limits: command.limits,
            captured: [streams.stdout.is_none(), streams.stderr.is_none()],
            extra: streams.extra.len(),
            scratch: ScratchFiles {
                folder: command
                    .collect_folder
                    .as_deref()
                    .map(scratch_name)
                    .transpose()?,
                ..scratch_files(&command.files, &command.collect)?
            },
        };
        let preparing = Error::io("prepare a program's streams");
        let stdin = streams
            .stdin
            .map_or_else(|| command.input.descriptor(), share)
            .map_err(&preparing)?;
        let (stdout, given_stdout) = output(streams.stdout, OFlags::RDWR).map_err(&preparing)?;
        // Standard error is never checked, so if it could be read back it would be free memory.
        let (stderr, given_stderr) = output(streams.stderr, OFlags::WRONLY).map_err(&preparing)?;
        let mut given = vec![stdin, given_stdout, given_stderr];
        given.extend(streams.extra);
        given.extend(descriptors_of(&command.files)?);
        let collected =
            empty_files(command.collect.len() + usize::from(command.collect_folder.is_some()))?;

        let descriptors: Vec<_> = given
            .iter()
            .map(AsFd::as_fd)
            .chain(collected.iter().map(AsFd::as_fd))
            .collect();
        guard
            .connection
            .send(&Request::Start(launch), &descriptors)?;
        drop(given);
        let mut process = Self {
            guard,
            program: command.program.clone(),
            limits: command.limits,
            stdout,
            stderr,
            collected,
            state: ProcessState::Running,
            charged: Duration::ZERO,
        };
        if announce {
            match process.guard.connection.receive()? {
                Reply::Started => {}
                other => {
                    process.state = ProcessState::Reported;
                    return Err(process.failure(other));
                }
            }
        }
        Ok(process)
    }

    /// Waits for the program to end.
    pub fn wait(mut self) -> Result<FinishedRun, Error> {
        let reply = match std::mem::replace(&mut self.state, ProcessState::Reported) {
            ProcessState::Over(reply) => reply,
            ProcessState::Running | ProcessState::Reported => self.guard.connection.receive()?,
        };
        let Reply::Ended(report) = reply else {
            return Err(self.failure(reply));
        };
        self.charge(report.usage);
        let (ending, reason) = explain(report.cause, self.limits);
        let most = self.limits.output.get();
        let read = |file: Option<File>| {
            file.map_or(Ok(Blob::default()), |file| Blob::from_file(file, most))
                .map_err(Error::io("read a program's output"))
        };
        let packed = self.collected.split_off(report.collected.len()).pop();
        Ok(FinishedRun {
            folder: unpack(packed, report.folder)?,
            ending,
            stdout: read(self.stdout.take())?,
            stderr: read(self.stderr.take())?,
            usage: report.usage,
            wrote_files: report.wrote_files,
            collected: blobs_of(std::mem::take(&mut self.collected), &report.collected)?,
            reason,
        })
    }

    /// Kills the program. If it had ended already, that ending stands.
    pub fn kill(self) -> Result<FinishedRun, Error> {
        self.guard.connection.send(&Request::Kill, &[])?;
        self.wait()
    }

    /// What it has used so far, or in all once it has ended.
    pub fn usage(&mut self) -> Result<Usage, Error> {
        let usage = self.measure()?;
        self.charge(usage);
        Ok(usage)
    }

    /// Keeps what it has used so far off every [`BudgetClock`](crate::BudgetClock).
    pub fn discount_start_up(&mut self) -> Result<(), Error> {
        self.charged = self.measure()?.cpu;
        Ok(())
    }

    fn measure(&mut self) -> Result<Usage, Error> {
        match self.ask(&Request::Measure, &[])? {
            Reply::Usage(usage) => Ok(usage),
            other => Err(error_of(other)),
        }
    }

    fn charge(&mut self, usage: Usage) {
        budget_clock::charge(usage.cpu.saturating_sub(self.charged));
        self.charged = self.charged.max(usage.cpu);
    }

    /// Whether it sleeps as one does that waits for input.
    pub fn is_waiting(&mut self) -> Result<bool, Error> {
        match self.ask(&Request::AskWaiting, &[])? {
            Reply::Waiting(waits) => Ok(waits),
            other => Err(error_of(other)),
        }
    }

    /// How many bytes it has printed so far, where its output is captured.
    pub fn output_length(&self) -> Result<usize, Error> {
        let length = |file: &File| Ok(file.metadata()?.len() as usize);
        self.stdout
            .as_ref()
            .map_or(Ok(0), length)
            .map_err(Error::io("measure a program's output"))
    }

    /// Replaces the time limits by these, counted from now. `Duration::MAX` lifts a limit.
    pub fn renew(&mut self, cpu: Duration, wall: Duration) -> Result<(), Error> {
        self.limits = Limits {
            cpu,
            wall,
            ..self.limits
        };
        self.guard
            .connection
            .send(&Request::Renew { cpu, wall }, &[])
    }

    /// Empties the scratch folder, copies `files` into it, and makes the folders of `collect`.
    pub fn reset_scratch(
        &mut self,
        files: &[(String, Blob)],
        collect: &[String],
    ) -> Result<(), Error> {
        let request = Request::ResetScratch(scratch_files(files, collect)?);
        let files = descriptors_of(files)?;
        match self.ask(&request, &files.iter().map(AsFd::as_fd).collect::<Vec<_>>())? {
            Reply::ScratchReady => Ok(()),
            other => Err(error_of(other)),
        }
    }

    /// Waits until `descriptor` is readable, the program ends, or the time is up.
    pub fn watch(
        &mut self,
        descriptor: BorrowedFd<'_>,
        timeout: Option<Duration>,
    ) -> Result<Wakeup, Error> {
        self.watch_any(Some(descriptor), timeout)
    }

    /// Waits for at most this long. Says whether the program has ended.
    pub fn ends_within(&mut self, timeout: Duration) -> Result<bool, Error> {
        Ok(self.watch_any(None, Some(timeout))? == Wakeup::Ended)
    }

    fn watch_any(
        &mut self,
        descriptor: Option<BorrowedFd<'_>>,
        timeout: Option<Duration>,
    ) -> Result<Wakeup, Error> {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        loop {
            let left = match self.state {
                ProcessState::Running => {
                    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
                }
                ProcessState::Over(Reply::Cancelled) => return Err(Error::Cancelled),
                ProcessState::Over(_) | ProcessState::Reported => Some(Duration::ZERO),
            };
            let left = left.and_then(|left| Timespec::try_from(left).ok());
            let connection = self.guard.connection.as_fd();
            let mut watched = [descriptor.unwrap_or(connection), connection]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            match rustix::event::poll(&mut watched, left.as_ref()) {
                Err(Errno::INTR) => continue,
                polled => polled.map_err(|errno| Error::io("wait for a program")(errno.into()))?,
            };
            match (watched.map(|fd| !fd.revents().is_empty()), &self.state) {
                ([true, _], _) if descriptor.is_some() => return Ok(Wakeup::Readable),
                (_, ProcessState::Over(_) | ProcessState::Reported) => return Ok(Wakeup::Ended),
                ([_, true], ProcessState::Running) => {
                    self.state = ProcessState::Over(self.guard.connection.receive()?)
                }
                ([_, false], ProcessState::Running) => return Ok(Wakeup::TimedOut),
            }
        }
    }

    fn ask(&mut self, request: &Request, descriptors: &[BorrowedFd<'_>]) -> Result<Reply, Error> {
        self.guard.connection.send(request, descriptors)?;
        loop {
            match self.guard.connection.receive()? {
                last @ (Reply::Ended(_) | Reply::Cancelled) => {
                    self.state = ProcessState::Over(last)
                }
                answer => return Ok(answer),
            }
        }
    }

    fn failure(&self, reply: Reply) -> Error {
        match reply {
            Reply::NotStarted(errno) => Error::Start {
                program: self.program.clone(),
                source: io::Error::from_raw_os_error(errno),
            },
            other => error_of(other),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.state, ProcessState::Running) {
            let _ = self.guard.connection.send(&Request::Kill, &[]);
            let _ = self.guard.connection.receive();
        }
    }
}
