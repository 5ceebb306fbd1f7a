//! One worker's sandboxes for one program.

use std::slice;
use std::time::{Duration, Instant};

use judge_problem::config::LimitSettings;
use judge_runner::{Blob, Host, Job, Limits, Mode, Run, Session};

use super::Built;
use crate::Result;

/// Whether a run may share a process with earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// A new process. Every verdict comes from such a run.
    Cold,
    /// The fastest mode that is true for the program. Only a filter for searches.
    Warm,
}

/// Runs one program, cold or warm. Each sandbox is opened on first use and then kept.
pub(crate) struct Executor {
    pub(crate) built: Built,
    limits: Limits,
    /// Wall-clock time on top of the limit, in which the program may wait for another.
    waiting: Duration,
    session: Option<Session>,
    host: Option<Host>,
    last_mode: Mode,
}

impl Executor {
    pub(super) fn new(built: Built) -> Self {
        Self {
            limits: built.limits,
            waiting: Duration::ZERO,
            built,
            session: None,
            host: None,
            last_mode: Mode::Cold,
        }
    }

    /// Ends later runs after this much CPU time, in place of the program's own limit.
    pub(crate) fn stop_after(&mut self, cpu: Duration) {
        if cpu != self.limits.cpu {
            let own = self.built.limits;
            let wall = own
                .wall
                .min(LimitSettings::wall_for(cpu))
                .max(cpu + cpu / 4);
            self.limits = if cpu == own.cpu {
                own
            } else {
                Limits { cpu, wall, ..own }
            };
            self.session = None;
            self.host = None;
        }
    }

    /// Leaves the wall-clock limit of later cold runs to the caller, for this much longer, and gives
    /// the limits that are to hold.
    pub(crate) fn allow_waiting(&mut self, waiting: Duration) -> Limits {
        if std::mem::replace(&mut self.waiting, waiting) != waiting {
            self.session = None;
        }
        self.limits
    }

    pub(crate) fn run_on(&mut self, input: &Blob, start: Start) -> Result<Run> {
        let input = input.clone();
        self.run(
            &Job {
                input,
                ..Job::default()
            },
            start,
        )
    }

    pub(crate) fn run(&mut self, job: &Job, start: Start) -> Result<Run> {
        let warm = match start {
            Start::Warm => self.run_some(slice::from_ref(job), Instant::now())?.pop(),
            Start::Cold => None,
        };
        let run = match warm {
            Some(run) => run,
            None => self.session()?.run(job)?,
        };
        self.last_mode = run.mode;
        Ok(run)
    }

    /// The sandbox for cold runs.
    pub(crate) fn session(&mut self) -> Result<&mut Session> {
        let wall = self.limits.wall.saturating_add(self.waiting);
        Ok(match &mut self.session {
            Some(session) => session,
            empty => empty.insert(self.built.runner.open(
                &self.built.program,
                Limits {
                    wall,
                    ..self.limits
                },
            )?),
        })
    }

    /// Runs a prefix of `jobs` warm, at least one. No run starts after `deadline`.
    pub(crate) fn run_some(&mut self, jobs: &[Job], deadline: Instant) -> Result<Vec<Run>> {
        let Built { runner, warmed, .. } = &self.built;
        let host = self
            .host
            .get_or_insert_with(|| runner.host(warmed, self.limits));
        Ok(host.run(jobs, deadline)?)
    }

    /// The mode of the last [`Executor::run`], for a caller that is given a ruling and not the run.
    pub(crate) fn last_mode(&self) -> Mode {
        self.last_mode
    }
}
