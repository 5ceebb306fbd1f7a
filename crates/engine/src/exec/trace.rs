//! Traced runs: what a program does on an input. They give no output and no verdict.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use judge_runner::{Ending, Run, Trace, TraceReader, Variant};

use parking_lot::Mutex;

use super::background::Background;
use super::{Built, Case, Executor, Start, Worker};
use crate::{Engine, Error, Result};

const MOST_SUSPECTS: usize = 4;

/// The traced build of a program, which may not be ready yet, or ever. Dropping the last clone
/// stops the build.
#[derive(Clone)]
pub(crate) struct Traced(Arc<TracedState>);

struct TracedState {
    build: Background<(Built, TraceReader)>,
    /// Whether it has been built, and yet cannot be run.
    is_broken: AtomicBool,
    /// Whether some run ended early, and so may have missed lines that the program itself reaches.
    has_cut_run: AtomicBool,
    suspects: Mutex<Vec<Case>>,
}

/// One thread's sandboxes for a [`Traced`] program.
pub(crate) struct Tracer {
    // Dropped first: its sandboxes show the build's files.
    executor: Option<Executor>,
    traced: Traced,
}

impl Engine {
    /// Starts a traced build of `built`, and returns at once.
    pub(crate) fn start_tracing(&self, built: &Built) -> Traced {
        self.start_tracing_as(built, Variant::Traced)
    }

    /// The same for another variant that writes traces.
    pub(crate) fn start_tracing_as(&self, built: &Built, variant: Variant) -> Traced {
        let with_reader = |built: Built| {
            let reader = TraceReader::new(built.program()?)?;
            Some((built, reader))
        };
        Traced(Arc::new(TracedState {
            build: self.start_variant(built, variant, Start::Warm, with_reader),
            is_broken: false.into(),
            has_cut_run: false.into(),
            suspects: Mutex::default(),
        }))
    }
}

impl Traced {
    fn ready(&self) -> Option<&(Built, TraceReader)> {
        let is_broken = self.0.is_broken.load(Ordering::Relaxed);
        self.0.build.ready().filter(|_| !is_broken)
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.ready().is_some()
    }

    /// Whether it will never be ready.
    pub(crate) fn is_unavailable(&self) -> bool {
        self.0.build.result().is_some() && !self.is_ready()
    }

    /// Waits for the build, and says whether it is ready.
    pub(crate) fn wait(&self) -> bool {
        self.wait_until(None)
    }

    pub(crate) fn wait_until(&self, deadline: Option<Instant>) -> bool {
        self.0.build.wait(deadline);
        self.is_ready()
    }

    /// See [`Background::stop`].
    pub(crate) fn stop_building(&self) {
        self.0.build.stop();
    }

    /// What knows the lines of its sites, and those that its runs have reached.
    pub(crate) fn reader(&self) -> Option<&TraceReader> {
        self.ready().map(|(_, reader)| reader)
    }

    /// A few of the cases since the last call whose traced runs crashed, overflowed a signed integer
    /// or indexed past an array.
    pub(crate) fn take_suspects(&self) -> Vec<Case> {
        std::mem::take(&mut self.0.suspects.lock())
    }

    /// Whether some traced run crashed or ran out of time.
    pub(crate) fn has_cut_run(&self) -> bool {
        self.0.has_cut_run.load(Ordering::Relaxed)
    }

    /// The line of the solution that a branch is on.
    pub(crate) fn branch_line(&self, site: u32) -> Option<usize> {
        Some(self.reader()?.branch_line(site)?.line)
    }

    /// The line of the solution that a comparison is on.
    pub(crate) fn comparison_line(&self, site: u32) -> Option<usize> {
        Some(self.reader()?.comparison_line(site)?.line)
    }

    fn give_up(&self, reason: &str) {
        if !self.0.is_broken.swap(true, Ordering::Relaxed) {
            tracing::debug!(reason, "a traced build cannot be used");
        }
    }
}

impl Tracer {
    pub(crate) fn new(traced: &Traced) -> Self {
        Self {
            executor: None,
            traced: traced.clone(),
        }
    }
}

impl Worker {
    /// The traces of a prefix of `cases`: at least one, unless the build is not ready. A run that
    /// crashes or is stopped leaves none. No run starts after `deadline`.
    pub(crate) fn trace(
        &mut self,
        tracer: &mut Tracer,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<Vec<Option<Trace>>> {
        let Tracer { executor, traced } = tracer;
        if self.interactor.is_some() {
            traced.give_up("the problem has an interactor");
        }
        let Some((built, reader)) = traced.ready().filter(|_| !cases.is_empty()) else {
            return Ok(Vec::new());
        };
        let job = |case| self.job(built, case).map(TraceReader::asking);
        let jobs = cases.iter().map(job).collect::<Result<Vec<_>>>()?;
        let executor = executor.get_or_insert_with(|| Executor::new(built));
        let runs = match executor.run_batch(&jobs, deadline) {
            Ok(runs) => runs,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                traced.give_up(&error.to_string());
                return Ok(Vec::new());
            }
        };
        let read = |(run, case): (&Run, &Case)| {
            let (trace, is_suspect) = reader.read(run).unzip();
            if is_suspect.unwrap_or(matches!(run.ending, Ending::Signalled(_))) {
                let mut suspects = traced.0.suspects.lock();
                if suspects.len() < MOST_SUSPECTS {
                    suspects.push(case.clone());
                }
            }
            if trace.is_none() || run.ending != Ending::Exited(0) {
                traced.0.has_cut_run.store(true, Ordering::Relaxed);
            }
            trace
        };
        Ok(runs.iter().zip(cases).map(read).collect())
    }
}
