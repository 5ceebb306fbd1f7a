//! Runs batches of one program in the fastest mode that is sound for it.

use std::time::Instant;

use judge_sandbox::Sandbox;

use super::WarmProgram;
use super::batch::{BatchBuffer, CaseRecord};
use super::process::{BatchEnd, HostProcess, is_fault};
use crate::Mode;
use crate::{Blob, Ending, Limits, Run, RunRequest, Runner, RunnerError, Session, Usage};

/// A process that serves fewer cases than this has not paid for its start.
const FEW_CASES: usize = 8;
/// After so many such processes in a row, the program moves to a slower mode.
const MAX_EARLY_EXITS: u32 = 4;

/// Runs batches of one program, for one thread. Its processes start when they are first needed.
#[derive(Debug)]
pub struct Host {
    runner: Runner,
    warmed: WarmProgram,
    limits: Limits,
    process: Option<HostProcess>,
    sandbox: Option<(Mode, Sandbox)>,
    cold: Option<Session>,
    early_exits: u32,
    /// Read on the first run.
    data_files: Option<Vec<(String, Blob)>>,
}

impl Runner {
    /// A host for `warmed`, under limits that are final.
    pub fn host(&self, warmed: &WarmProgram, limits: Limits) -> Host {
        Host {
            runner: self.clone(),
            warmed: warmed.clone(),
            limits,
            process: None,
            sandbox: None,
            cold: None,
            early_exits: 0,
            data_files: None,
        }
    }
}

impl Host {
    /// The runs of a prefix of `jobs`, at least one. It stops after a run that did not end in
    /// [`Ending::Exited`], and starts no run after `deadline`.
    ///
    /// A warm run has approximate usage, and no reason, hint or standard error.
    pub fn run(&mut self, jobs: &[RunRequest], deadline: Instant) -> Result<Vec<Run>, RunnerError> {
        let program = self.warmed.program().clone();
        let Some(callable) = program.callable() else {
            return self.run_untranslated(jobs, deadline);
        };
        let requests = jobs.iter().map(|job| callable.request(&job.input));
        let requests = requests.collect::<Result<Vec<_>, _>>()?;
        let asking = Vec::from_iter(jobs.iter().zip(&requests).map(|(job, it)| job.asking(it)));
        let mut runs = self.run_untranslated(&asking, deadline)?;
        for (run, request) in runs.iter_mut().zip(requests) {
            run.take_reply(request);
        }
        Ok(runs)
    }

    fn run_untranslated(
        &mut self,
        jobs: &[RunRequest],
        deadline: Instant,
    ) -> Result<Vec<Run>, RunnerError> {
        let data_files = match &self.data_files {
            Some(files) => files,
            None => self.data_files.insert(self.warmed.program().data_files()?),
        };
        let with_data = |job: &RunRequest| RunRequest {
            files: job.files_with(data_files),
            ..job.clone()
        };
        let completed =
            (!data_files.is_empty()).then(|| Vec::from_iter(jobs.iter().map(with_data)));
        let mut progress = BatchProgress {
            jobs: completed.as_deref().unwrap_or(jobs),
            deadline,
            runs: Vec::with_capacity(jobs.len()),
        };
        while let Some(job) = progress.next() {
            let mode = self.warmed.mode();
            self.process.take_if(|process| process.mode != mode);
            if mode == Mode::Cold || !BatchBuffer::fits(job) {
                self.run_cold(&mut progress)?;
                continue;
            }
            self.process.take_if(|process| !process.shape.matches(job));
            self.run_warm(mode, job, &mut progress)?;
        }
        Ok(progress.runs)
    }

    fn run_warm(
        &mut self,
        mode: Mode,
        first: &RunRequest,
        progress: &mut BatchProgress<'_>,
    ) -> Result<(), RunnerError> {
        let Some(process) = self.take_process(mode, first)? else {
            self.warmed
                .demote_because(mode, "its host cannot serve it in this mode");
            return Ok(());
        };
        let served = process.served;
        let (batch, process) = process.run(progress.rest(), progress.deadline)?;
        self.process = process;
        let served = served + batch.records.len();
        if matches!(batch.end, BatchEnd::Replied(reply) if reply.demotes()) {
            self.warmed
                .demote_because(mode, "it did something that this mode cannot undo");
        }
        for record in batch.records {
            match self.run_of(record, mode) {
                Some(run) => progress.add_warm(run),
                None => self.run_cold(progress)?,
            }
            if progress.has_failed() {
                return Ok(());
            }
        }
        let (in_doubt, lost) = match batch.end {
            BatchEnd::Replied(reply) => (usize::from(reply.runs_cold()), reply.restarts()),
            BatchEnd::Lost(cases) => (cases, true),
            BatchEnd::Failed(ending) if !progress.rest().is_empty() => {
                progress.add_warm(failed_run(ending, mode, self.limits));
                (0, false)
            }
            BatchEnd::Failed(_) => (0, true),
        };
        for _ in 0..in_doubt {
            if progress.next().is_some() {
                self.run_cold(progress)?;
            }
        }
        // A program that fails cold as well does not count against the mode.
        if lost && !progress.has_failed() {
            self.note_exit(mode, served);
        }
        Ok(())
    }

    fn take_process(
        &mut self,
        mode: Mode,
        job: &RunRequest,
    ) -> Result<Option<HostProcess>, RunnerError> {
        let (program, Some(host_build)) = (self.warmed.program(), self.warmed.host_build()) else {
            return Ok(None);
        };
        if self.process.is_some() {
            return Ok(self.process.take());
        }
        let sandbox = match self.sandbox.take() {
            Some((opened_for, sandbox)) if opened_for == mode => sandbox,
            _ => self.runner.sandbox(&host_build.layout(program, mode))?,
        };
        let (_, sandbox) = self.sandbox.insert((mode, sandbox));
        HostProcess::start(
            sandbox,
            host_build.command(program, self.limits, job.args.len()),
            mode,
            job,
        )
    }

    /// The run that a record stands for. `None` if it takes a cold run to say how it ended.
    fn run_of(&self, record: CaseRecord, mode: Mode) -> Option<Run> {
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

    fn run_cold(&mut self, progress: &mut BatchProgress<'_>) -> Result<(), RunnerError> {
        let session = match self.cold.take() {
            Some(session) => session,
            None => self.runner.open(self.warmed.program(), self.limits)?,
        };
        let run = self
            .cold
            .insert(session)
            .run_untranslated(&progress.rest()[0])?;
        progress.runs.push(run);
        Ok(())
    }

    fn note_exit(&mut self, mode: Mode, served: usize) {
        self.early_exits = if served < FEW_CASES {
            self.early_exits + 1
        } else {
            0
        };
        if self.early_exits == MAX_EARLY_EXITS {
            self.early_exits = 0;
            self.warmed
                .demote_because(mode, "its hosts keep ending after a few cases");
        }
    }
}

/// The state of one call of [`Host::run`].
struct BatchProgress<'a> {
    jobs: &'a [RunRequest],
    deadline: Instant,
    runs: Vec<Run>,
}

impl<'a> BatchProgress<'a> {
    fn rest(&self) -> &'a [RunRequest] {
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
    fn next(&self) -> Option<&'a RunRequest> {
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
