//! One worker's sandboxes for one program.

use std::slice;
use std::time::{Duration, Instant};

use judge_core::Solver;
use judge_problem::config::LimitSettings;
use judge_runner::{Ending, Host, Limits, Mode, Run, RunRequest, Session};

use super::Built;
use super::built::Code;
use crate::Result;

/// Whether a run may share a process with earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A new process. Every verdict comes from such a run.
    Cold,
    /// The fastest mode that is sound for the program. Only a filter for searches.
    Warm,
}

/// Runs one program, cold or warm. Each sandbox is opened on first use and then kept.
pub struct Executor {
    pub(crate) built: Built,
    pub(super) limits: Limits,
    /// The mode of the last [`Executor::run`], for a caller that is given a ruling and not the run.
    pub(super) last_mode: Mode,
    /// Wall-clock time on top of the limit, in which the program may wait for another.
    waiting: Duration,
    session: Option<Session>,
    host: Option<Host>,
}

impl Executor {
    /// It opens a sandbox when it first runs.
    pub fn new(built: &Built) -> Self {
        Self {
            built: built.clone(),
            limits: built.limits,
            last_mode: Mode::Cold,
            waiting: Duration::ZERO,
            session: None,
            host: None,
        }
    }

    /// Ends later runs after this much CPU time, in place of the program's own limit. A change
    /// closes the sandboxes.
    pub fn set_timeout(&mut self, cpu: Duration) {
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

    /// Leaves the wall-clock limit of later cold runs to the caller, for this much longer.
    pub(super) fn allow_waiting(&mut self, waiting: Duration) {
        if std::mem::replace(&mut self.waiting, waiting) != waiting {
            self.session = None;
        }
    }

    /// Runs the program once.
    pub fn run(&mut self, job: &RunRequest, start: Start) -> Result<Run> {
        let run = match (&self.built.code, start) {
            (Code::Solver(solver), _) => solve(solver, &job.input),
            #[cfg(test)]
            (Code::Fake(fake), _) => fake.run(job, self.limits.cpu, start),
            (_, Start::Cold) => self.session()?.run(job)?,
            (_, Start::Warm) => {
                let mut runs = self.run_batch(slice::from_ref(job), Instant::now())?;
                runs.pop().expect("a batch has at least one run")
            }
        };
        self.last_mode = run.mode;
        Ok(run)
    }

    /// Runs a prefix of `jobs` warm, at least one. No run starts after `deadline`.
    pub(crate) fn run_batch(&mut self, jobs: &[RunRequest], deadline: Instant) -> Result<Vec<Run>> {
        let Code::Sandboxed(_, warmed, runner) = &self.built.code else {
            let mut runs = Vec::with_capacity(jobs.len());
            for job in jobs {
                runs.push(self.run(job, Start::Warm)?);
            }
            return Ok(runs);
        };
        let host = self
            .host
            .get_or_insert_with(|| runner.host(warmed, self.limits));
        Ok(host.run(jobs, deadline)?)
    }

    /// The sandbox for cold runs.
    pub(super) fn session(&mut self) -> Result<&mut Session> {
        let Code::Sandboxed(program, _, runner) = &self.built.code else {
            unreachable!("a built-in solver is only ever called")
        };
        let limits = Limits {
            wall: self.limits.wall.saturating_add(self.waiting),
            ..self.limits
        };
        Ok(match &mut self.session {
            Some(session) => session,
            empty => empty.insert(runner.open(program, limits)?),
        })
    }
}

/// Calls a solver as if it were a program that takes no time and exits with 1 on a bad input.
fn solve(solver: &Solver, input: &[u8]) -> Run {
    let exited = |code| Run::bare(Ending::Exited(code), Mode::Cold);
    match solver.solve(input) {
        Ok(answer) => Run {
            stdout: answer.into(),
            ..exited(0)
        },
        Err(error) => Run {
            reason: Some(format!("line {}: {error}", error.line())),
            ..exited(1)
        },
    }
}
