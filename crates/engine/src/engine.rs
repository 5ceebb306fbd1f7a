//! What every job shares: the runner, the thread pool, and the lines to the user.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use judge_generator::Format;
use judge_problem::config::Workspace;
use judge_runner::{BudgetClock, Cache, Cancel, Isolation, Runner, RunnerSettings, probe};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::SetupError;
use crate::{Error, Event, Phase, Result, Sink, Warning};

/// How to set up an [`Engine`].
pub struct EngineOptions {
    /// How many programs run at once; one for each core by default.
    pub jobs: Option<NonZeroUsize>,
    /// The isolation to insist on; the best that works here by default.
    pub isolation: Option<Isolation>,
    /// Folders of headers and modules that the user's own programs may use.
    pub include: Vec<PathBuf>,
    /// Raised to stop the work in hand.
    pub cancel: Cancel,
    /// Where progress goes.
    pub sink: Sink,
}

/// Builds and runs programs on behalf of every job.
#[derive(Clone)]
pub struct Engine {
    /// What builds and runs programs for it.
    pub runner: Runner,
    /// The worker threads.
    pub pool: Arc<ThreadPool>,
    pub(crate) cancel: Cancel,
    pub(crate) include: Vec<PathBuf>,
    /// What a stress test's budgets are counted on.
    pub clock: BudgetClock,
    sink: Sink,
}

impl Engine {
    /// Chooses the isolation and starts the workers.
    pub fn new(workspace: &Workspace, options: EngineOptions) -> Result<Self> {
        let isolation = match options.isolation {
            Some(isolation) => {
                probe(isolation).map_err(|unavailable| SetupError::Isolation {
                    isolation,
                    cause: unavailable.to_string(),
                    remedy: unavailable.remedy().to_owned(),
                })?;
                isolation
            }
            None => best_isolation(),
        };
        Self::start(workspace, options, isolation)
    }

    /// As [`Engine::new`], with an isolation that is taken to work.
    pub(crate) fn start(
        workspace: &Workspace,
        options: EngineOptions,
        isolation: Isolation,
    ) -> Result<Self> {
        let runner = Runner::new(RunnerSettings {
            isolation,
            languages: workspace.languages.clone(),
            cache: Cache::user_folder().ok_or(SetupError::NoCache)?,
            cache_cap: workspace.cache_cap,
            cancel: options.cancel.clone(),
        })?;
        if let Some(warning) = runner.cache_warning() {
            (options.sink)(Event::Warning(Warning::new("cache", warning)));
        }
        for warning in runner.machine_warnings() {
            (options.sink)(Event::Warning(Warning::new("machine", warning)));
        }
        let jobs = options
            .jobs
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let pool = ThreadPoolBuilder::new()
            .num_threads(jobs)
            // A worker that waits for a stolen task takes on another one, on the same stack.
            .stack_size(32 << 20)
            .build()
            .map_err(SetupError::from)?;
        tracing::debug!(%isolation, jobs, "started the workers");
        Ok(Self {
            runner,
            pool: Arc::new(pool),
            cancel: options.cancel,
            include: options.include,
            clock: BudgetClock::default(),
            sink: options.sink,
        })
    }

    /// The same engine, with only its warnings let through: for a job inside another one, whose
    /// progress is the one that is shown.
    pub fn without_progress(&self) -> Self {
        let sink = Arc::clone(&self.sink);
        let sink: Sink = Arc::new(move |event| {
            if matches!(event, Event::Warning(_)) {
                sink(event);
            }
        });
        Self {
            sink,
            ..self.clone()
        }
    }

    /// The runner, for what it knows of languages, toolchains and isolation.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// How many programs run at once.
    pub fn jobs(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Runs up to `count` copies of `work` side by side. Each copy is expected to draw tasks from
    /// a shared queue, so that tasks start in order and a sandbox is opened once for each copy.
    pub fn run_workers<T: Send>(&self, count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
        self.pool.install(|| {
            (0..count.clamp(1, self.jobs()))
                .into_par_iter()
                .with_max_len(1)
                .map(|_| work())
                .collect()
        })
    }

    /// Maps `items` on all workers, with the result that one worker would get: the error is that of
    /// the first item that fails. Each worker has a state of its own, and each item is a step.
    pub fn map_in_order<I: Sync, S, T: Send>(
        &self,
        items: &[I],
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let shares = self.run_workers(items.len(), || {
            let (mut state, mut done) = (new_state(), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else {
                    return done;
                };
                let result = self.check_cancelled().and_then(|()| work(&mut state, item));
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                done.push((index, result));
                self.advance(1);
            }
        });
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Announces a phase, with its number of steps if that is known.
    pub fn begin(&self, phase: Phase, steps: Option<u64>) {
        (self.sink)(Event::Began { phase, steps });
    }

    /// Announces that more steps of the phase are done.
    pub fn advance(&self, steps: u64) {
        (self.sink)(Event::Advanced(steps));
    }

    /// Tells the user something that changes no result.
    pub fn report(&self, warning: Warning) {
        (self.sink)(Event::Warning(warning));
    }

    /// The format, whose costly conditions give up when the user asks to stop.
    pub fn interruptible(&self, format: &Format) -> Format {
        let cancel = self.cancel.clone();
        format.interrupted_by(move || cancel.is_raised())
    }

    /// Fails if the user has asked to stop.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancel.is_raised() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

/// The tightest isolation that works on this machine.
pub fn best_isolation() -> Isolation {
    [Isolation::Full, Isolation::Basic]
        .into_iter()
        .find(|&isolation| probe(isolation).is_ok())
        .unwrap_or(Isolation::None)
}
