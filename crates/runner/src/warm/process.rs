//! One running host process: starts it, hands it a batch, and holds each case to the limits.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use judge_sandbox::{Command, Process, Sandbox, Streams, Wakeup, memory_file, no_processes_filter};
use rustix::fs::OFlags;

use super::batch::{BatchBuffer, BatchReply, CaseRecord};
use crate::Mode;
use crate::{Bytes, Ending, Isolation, Limits, RunRequest, RunnerError};

/// A case that lasts from one poll to the next is given the program's limits, counted from then.
/// Quick cases therefore cost no timer, and a slow one overruns by at most two polls.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// For the interpreter and the program's imports, on top of the program's own limits.
const START_UP: Duration = Duration::from_secs(10);
/// No case can fill a memory limit and give it back in less.
const MEASURE_EVERY: Duration = Duration::from_millis(10);
/// A host has its working size after this many cases or this long, and is replaced once it is far
/// beyond it. A JVM takes that long to fill its young generation and to compile what it needs.
const SETTLED_CASES: usize = 20_000;
const SETTLED_AGE: Duration = Duration::from_secs(60);
const GROWTH: Bytes = Bytes::mib(48);

/// What jobs must share to run in one process.
#[derive(Debug)]
pub(super) struct RequestShape {
    arguments: usize,
    /// The files given, then those collected.
    names: Vec<String>,
}

impl RequestShape {
    fn of(job: &RunRequest) -> Self {
        Self {
            arguments: job.args.len(),
            names: names(job).cloned().collect(),
        }
    }

    pub(super) fn matches(&self, job: &RunRequest) -> bool {
        self.arguments == job.args.len() && self.names.iter().eq(names(job))
    }
}

fn names(job: &RunRequest) -> impl Iterator<Item = &String> {
    job.files.iter().map(|(name, _)| name).chain(&job.collect)
}

/// What became of a batch.
#[derive(Debug)]
pub(super) struct BatchResult {
    pub(super) records: Vec<CaseRecord>,
    pub(super) end: BatchEnd,
}

#[derive(Debug)]
pub(super) enum BatchEnd {
    /// The host is waiting for more, unless the reply says otherwise.
    Replied(BatchReply),
    /// The case after the last record ended the host in a way that a cold run would share.
    Failed(Ending),
    /// The host is gone or wrote nonsense, and so many cases after the last record are in doubt.
    Lost(usize),
}

#[derive(Debug)]
pub(super) struct HostProcess {
    process: Process,
    buffer: BatchBuffer,
    socket: UnixStream,
    outputs: [File; 2],
    limits: Limits,
    pub(super) mode: Mode,
    pub(super) shape: RequestShape,
    pub(super) served: usize,
    started: Instant,
    measured: Instant,
    peak: Bytes,
    settled_peak: Option<Bytes>,
}

impl HostProcess {
    /// Starts a host for jobs like `job`. `None` if it cannot serve the program in this mode.
    pub(super) fn start(
        sandbox: &Sandbox,
        mut command: Command,
        mode: Mode,
        job: &RunRequest,
    ) -> Result<Option<Self>, RunnerError> {
        let (limits, shape) = (command.limits, RequestShape::of(job));
        let confined = mode == Mode::Fork && sandbox.isolation() != Isolation::None;
        let filter = if confined {
            no_processes_filter()
        } else {
            Vec::new()
        };
        let buffer = BatchBuffer::new(mode, &filter).map_err(failure)?;
        let (socket, outputs, streams) = connect(&buffer).map_err(failure)?;
        command.collect.clone_from(&shape.names);
        command.limits.cpu = limits.cpu.saturating_add(START_UP);
        command.limits.wall = limits.wall.saturating_add(START_UP);
        let process = match sandbox.start(&command, streams) {
            Err(judge_sandbox::Error::Start { .. }) => return Ok(None),
            started => started?,
        };
        let now = Instant::now();
        let mut process = Self {
            process,
            buffer,
            socket,
            outputs,
            limits,
            mode,
            shape,
            served: 0,
            started: now,
            measured: now,
            peak: Bytes::default(),
            settled_peak: None,
        };
        process.process.watch(process.socket.as_fd(), None)?;
        if !matches!(process.reply(), Some(BatchReply(0))) {
            // This is where a cancellation shows.
            process.process.kill()?;
            return Ok(None);
        }
        process.lift_limits()?;
        // Starting the JVMs of one search would take all of a short budget.
        process.process.discount_start_up()?;
        Ok(Some(process))
    }

    /// Runs a prefix of `jobs`, whose first must match the shape and fit the buffer. The host comes
    /// back if it can take another batch.
    pub(super) fn run(
        mut self,
        jobs: &[RunRequest],
        deadline: Instant,
    ) -> Result<(BatchResult, Option<Self>), RunnerError> {
        let alike = jobs
            .iter()
            .take_while(|job| self.shape.matches(job) && BatchBuffer::fits(job));
        let budget = deadline.saturating_duration_since(Instant::now());
        let posted = &jobs[..self.buffer.post(alike, budget).map_err(failure)?];
        let (reply, timed) = match self.socket.write(&[0]) {
            Ok(_) => self.supervise(deadline)?,
            Err(_) => (None, None),
        };
        let Some(reply) = reply else {
            return Ok((self.after_death(posted, timed)?, None));
        };
        if timed.is_some() {
            self.lift_limits()?;
        }
        let records = self.buffer.records(posted);
        let progress =
            |records: &Vec<_>| !records.is_empty() || reply.runs_cold() || reply.demotes();
        let Some(records) = records.filter(progress) else {
            return Ok((
                BatchResult {
                    records: Vec::new(),
                    end: BatchEnd::Lost(1),
                },
                None,
            ));
        };
        self.measure()?;
        let too_large = |peak| peak > self.limits.memory;
        if too_large(self.peak) && !records.iter().any(|record| too_large(record.peak)) {
            let end = BatchEnd::Lost(records.len().max(1));
            return Ok((
                BatchResult {
                    records: Vec::new(),
                    end,
                },
                None,
            ));
        }
        self.served += records.len();
        let spent = records.last().is_some_and(|record| too_large(record.peak));
        let lives = !(reply.restarts() || reply.demotes() || spent || self.has_grown());
        if lives && reply.scratch_used() {
            self.process.reset_scratch(&[], &self.shape.names)?;
        }
        Ok((
            BatchResult {
                records,
                end: BatchEnd::Replied(reply),
            },
            lives.then_some(self),
        ))
    }

    /// Waits for the reply. Also gives the case, if any, that was last put under the time limits.
    fn supervise(
        &mut self,
        deadline: Instant,
    ) -> Result<(Option<BatchReply>, Option<usize>), RunnerError> {
        let (mut seen, mut timed, mut late) = (0, None, false);
        while self
            .process
            .watch(self.socket.as_fd(), Some(POLL_INTERVAL))?
            == Wakeup::TimedOut
        {
            if self.passed_output_limit() {
                return Ok((None, None));
            }
            let done = self.buffer.done();
            // No case starts after the deadline, so a count that still rises buys no time.
            if done > seen && !late {
                (seen, late) = (done, Instant::now() > deadline);
                if timed.take().is_some() {
                    self.lift_limits()?;
                }
            } else if timed.is_none() {
                self.process.renew(self.limits.cpu, self.limits.wall)?;
                timed = Some(seen);
            }
        }
        Ok((self.reply(), timed))
    }

    fn after_death(
        self,
        posted: &[RunRequest],
        timed: Option<usize>,
    ) -> Result<BatchResult, RunnerError> {
        let ending = self.process.kill()?.ending;
        let Some(records) = self.buffer.records(posted) else {
            return Ok(BatchResult {
                records: Vec::new(),
                end: BatchEnd::Lost(1),
            });
        };
        let own = match ending {
            Ending::OutOfTime | Ending::Idle => timed == Some(records.len()),
            Ending::Signalled(signal) => self.mode == Mode::Reset && is_fault(signal),
            _ => false,
        };
        Ok(BatchResult {
            records,
            end: if own {
                BatchEnd::Failed(ending)
            } else {
                BatchEnd::Lost(1)
            },
        })
    }

    /// A runtime that swallows write errors would otherwise go on to the time limit.
    fn passed_output_limit(&self) -> bool {
        let mut lengths = self
            .outputs
            .iter()
            .flat_map(File::metadata)
            .map(|file| file.len());
        lengths.any(|length| length > self.limits.output.get())
    }

    fn reply(&mut self) -> Option<BatchReply> {
        let mut flags = [0];
        matches!(self.socket.read(&mut flags), Ok(1)).then_some(BatchReply(flags[0]))
    }

    fn lift_limits(&mut self) -> Result<(), RunnerError> {
        Ok(self.process.renew(Duration::MAX, Duration::MAX)?)
    }

    fn measure(&mut self) -> Result<(), RunnerError> {
        if self.measured.elapsed() >= MEASURE_EVERY {
            self.peak = self.process.usage()?.memory;
            self.measured = Instant::now();
            if self.served >= SETTLED_CASES || self.started.elapsed() >= SETTLED_AGE {
                self.settled_peak.get_or_insert(self.peak);
            }
        }
        Ok(())
    }

    fn has_grown(&self) -> bool {
        self.settled_peak
            .is_some_and(|settled| self.peak > settled.saturating_add(GROWTH))
    }
}

/// SIGILL, SIGBUS, SIGFPE and SIGSEGV. The meaning of an abort or a kill takes a cold run to tell.
pub(super) fn is_fault(signal: i32) -> bool {
    matches!(signal, 4 | 7 | 8 | 11)
}

/// Appending keeps the order of what goes through the descriptor and through /dev/stdout.
fn output_file() -> io::Result<File> {
    let file = memory_file("output")?;
    rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file)
}

fn connect(buffer: &BatchBuffer) -> io::Result<(UnixStream, [File; 2], Streams)> {
    let (socket, theirs) = UnixStream::pair()?;
    socket.set_nonblocking(true)?;
    let outputs = [output_file()?, output_file()?];
    let streams = Streams {
        stdin: Some(memory_file("input")?.into()),
        stdout: Some(outputs[0].try_clone()?.into()),
        stderr: Some(outputs[1].try_clone()?.into()),
        extra: vec![buffer.descriptor()?, theirs.into()],
    };
    Ok((socket, outputs, streams))
}

fn failure(cause: io::Error) -> RunnerError {
    RunnerError::io("talk to a warm host", cause)
}
