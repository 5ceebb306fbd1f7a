//! Runs batches of one program in the fastest mode that is true for it.

use std::time::Instant;

use judge_sandbox::Sandbox;

use super::board::{Board, Record};
use super::resident::{End, Resident, is_fault};
use super::{Mode, Warmed};
use crate::{Ending, Job, Limits, Run, Runner, RunnerError, Session, Usage};

/// A process that serves fewer cases than this has not paid for its start.
const SHORT_LIFE: usize = 8;
/// After so many such processes in a row, the program moves to a slower mode.
const MAX_SHORT_LIVES: u32 = 4;

/// Runs batches of one program, for one thread. Its processes start when they are first needed.
#[derive(Debug)]
pub struct Host {
    runner: Runner,
    warmed: Warmed,
    limits: Limits,
    resident: Option<Resident>,
    sandbox: Option<(Mode, Sandbox)>,
    cold: Option<Session>,
    short_lives: u32,
}

impl Runner {
    /// A host for `warmed`, under limits that are final.
    pub fn host(&self, warmed: &Warmed, limits: Limits) -> Host {
        Host {
            runner: self.clone(),
            warmed: warmed.clone(),
            limits,
            resident: None,
            sandbox: None,
            cold: None,
            short_lives: 0,
        }
    }
}

impl Host {
    /// The runs of a prefix of `jobs`, at least one. It stops after a run that did not end in
    /// [`Ending::Exited`], and starts no run after `deadline`.
    ///
    /// A warm run has approximate usage, and no reason, hint or standard error.
    pub fn run(&mut self, jobs: &[Job], deadline: Instant) -> Result<Vec<Run>, RunnerError> {
        let mut progress = Progress {
            jobs,
            deadline,
            runs: Vec::with_capacity(jobs.len()),
        };
        while let Some(job) = progress.next() {
            let mode = self.warmed.mode();
            self.resident.take_if(|resident| resident.mode != mode);
            if mode == Mode::Cold || !Board::fits(job) {
                self.run_cold(&mut progress)?;
                continue;
            }
            self.resident
                .take_if(|resident| !resident.shape.matches(job));
            self.run_warm(mode, job, &mut progress)?;
        }
        Ok(progress.runs)
    }

    fn run_warm(
        &mut self,
        mode: Mode,
        first: &Job,
        progress: &mut Progress<'_>,
    ) -> Result<(), RunnerError> {
        let Some(resident) = self.take_resident(mode, first)? else {
            self.warmed.demote(mode);
            return Ok(());
        };
        let served = resident.served;
        let (batch, resident) = resident.run(progress.rest(), progress.deadline)?;
        self.resident = resident;
        let served = served + batch.records.len();
        if matches!(batch.end, End::Replied(reply) if reply.demotes()) {
            self.warmed.demote(mode);
        }
        for record in batch.records {
            match self.believe(record, mode) {
                Some(run) => progress.add_warm(run),
                None => self.run_cold(progress)?,
            }
            if progress.has_failed() {
                return Ok(());
            }
        }
        let (in_doubt, lost) = match batch.end {
            End::Replied(reply) => (usize::from(reply.undecided()), reply.retires()),
            End::Lost(cases) => (cases, true),
            End::Failed(ending) if !progress.rest().is_empty() => {
                progress.add_warm(failed_run(ending, mode, self.limits));
                (0, false)
            }
            End::Failed(_) => (0, true),
        };
        for _ in 0..in_doubt {
            if progress.next().is_some() {
                self.run_cold(progress)?;
            }
        }
        // A program that fails cold as well is no argument against the mode.
        if lost && !progress.has_failed() {
            self.note_loss(mode, served);
        }
        Ok(())
    }

    fn take_resident(&mut self, mode: Mode, job: &Job) -> Result<Option<Resident>, RunnerError> {
        let (program, Some(launch)) = (self.warmed.program(), self.warmed.launch()) else {
            return Ok(None);
        };
        if self.resident.is_some() {
            return Ok(self.resident.take());
        }
        let sandbox = match self.sandbox.take() {
            Some((opened_for, sandbox)) if opened_for == mode => sandbox,
            _ => self.runner.sandbox(&launch.layout(program, mode))?,
        };
        let (_, sandbox) = self.sandbox.insert((mode, sandbox));
        Resident::start(
            sandbox,
            launch.command(program, self.limits, job.args.len()),
            mode,
            job,
        )
    }

    /// The run that a record stands for. `None` if it takes a cold run to say how it ended.
    fn believe(&self, record: Record, mode: Mode) -> Option<Run> {
        let ending = match record.status {
            code @ 0..=255 => Ending::Exited(code),
            status => Ending::Signalled(status.checked_neg().filter(|&signal| is_fault(signal))?),
        };
        let output = record.stderr_length.get().max(record.stdout.len() as u64);
        let limits = self.limits;
        let within = record.cpu <= limits.cpu
            && record.peak <= limits.memory
            && output <= limits.output.get();
        within.then(|| Run {
            stdout: record.stdout,
            usage: Usage {
                cpu: record.cpu,
                wall: record.cpu,
                memory: record.peak,
            },
            collected: record.collected,
            ..Run::bare(ending, mode)
        })
    }

    fn run_cold(&mut self, progress: &mut Progress<'_>) -> Result<(), RunnerError> {
        let session = match self.cold.take() {
            Some(session) => session,
            None => self.runner.open(self.warmed.program(), self.limits)?,
        };
        let run = self.cold.insert(session).run(&progress.rest()[0])?;
        progress.runs.push(run);
        Ok(())
    }

    fn note_loss(&mut self, mode: Mode, served: usize) {
        self.short_lives = if served < SHORT_LIFE {
            self.short_lives + 1
        } else {
            0
        };
        if self.short_lives == MAX_SHORT_LIVES {
            self.short_lives = 0;
            self.warmed.demote(mode);
        }
    }
}

/// The state of one call of [`Host::run`].
struct Progress<'a> {
    jobs: &'a [Job],
    deadline: Instant,
    runs: Vec<Run>,
}

impl<'a> Progress<'a> {
    fn rest(&self) -> &'a [Job] {
        &self.jobs[self.runs.len()..]
    }

    fn add_warm(&mut self, mut run: Run) {
        run.collected.resize(self.rest()[0].collect.len(), None);
        self.runs.push(run);
    }

    fn has_failed(&self) -> bool {
        self.runs
            .last()
            .is_some_and(|run| !matches!(run.ending, Ending::Exited(_)))
    }

    /// The next job, if another may start.
    fn next(&self) -> Option<&'a Job> {
        let may_start =
            self.runs.is_empty() || (!self.has_failed() && Instant::now() < self.deadline);
        self.rest().first().filter(|_| may_start)
    }
}

fn failed_run(ending: Ending, mode: Mode, limits: Limits) -> Run {
    let usage = match ending {
        Ending::OutOfTime => Usage {
            cpu: limits.cpu,
            wall: limits.cpu,
            ..Usage::default()
        },
        Ending::Idle => Usage {
            wall: limits.wall,
            ..Usage::default()
        },
        _ => Usage::default(),
    };
    Run {
        usage,
        ..Run::bare(ending, mode)
    }
}
