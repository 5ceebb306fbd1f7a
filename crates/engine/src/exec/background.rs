//! A build that runs on a thread of its own while a search goes on.

use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use judge_runner::{Bytes, Cancel, Limits, Program, Runner, Variant, WarmProgram};

use super::built::Code;
use super::{Built, Start};
use crate::{Engine, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// A variant is many times slower than its program, and a search cannot wait for it for long.
const LONGEST_RUN: Duration = Duration::from_secs(3);
/// On top of four times the program's own limit: its frames and its blocks are larger.
const EXTRA_MEMORY: Bytes = Bytes::mib(512);

/// What is being built, or why it cannot be. Dropping it stops the compiler.
pub(crate) struct Background<T> {
    result: Arc<OnceLock<Result<T, String>>>,
    user_cancel: Cancel,
    running: Option<(Cancel, JoinHandle<()>)>,
}

impl Engine {
    /// Starts building a variant of `built`, of which `finish` then makes a `T`. A failure is never
    /// an error, since no verdict depends on a variant.
    pub(crate) fn start_variant<T: Send + Sync + 'static>(
        &self,
        built: &Built,
        variant: Variant,
        start: Start,
        finish: fn(Built) -> Option<T>,
    ) -> Background<T> {
        let mut background = Background {
            result: Arc::new(OnceLock::new()),
            user_cancel: self.cancel.clone(),
            running: None,
        };
        let (result, name) = (Arc::clone(&background.result), built.name.clone());
        let settle = move |made: Result<T, String>| {
            let reason = made.as_ref().err();
            tracing::debug!(name, ?variant, reason, "the build of a variant has ended");
            let _ = result.set(made);
        };
        let Some(program) = built.program().cloned() else {
            settle(Err("it is built in".into()));
            return background;
        };
        if let Some(reason) = program.lacks(variant) {
            settle(Err(reason.into()));
            return background;
        }
        let (built, runner, on_failure) = (built.clone(), self.runner.clone(), settle.clone());
        let started = Cancel::new().and_then(|cancel| {
            let building = runner.cancelled_by(cancel.clone());
            let thread = thread::Builder::new().spawn(move || {
                let made = built.variant(&program, (variant, start), &building, runner);
                let made = made.unwrap_or_else(|error| Err(error.to_string()));
                settle(made.and_then(|it| finish(it).ok_or("its files cannot be read".into())));
            })?;
            Ok((cancel, thread))
        });
        match started {
            Ok(running) => background.running = Some(running),
            Err(error) => on_failure(Err(error.to_string())),
        }
        background
    }
}

impl Built {
    /// `building` compiles it, and `running` is the runner of its runs.
    fn variant(
        &self,
        program: &Program,
        (variant, start): (Variant, Start),
        building: &Runner,
        running: Runner,
    ) -> Result<Result<Self, String>> {
        let program = match building.build_variant(program, variant)? {
            Ok(program) => program,
            Err(reason) => return Ok(Err(reason)),
        };
        let warmed = match start {
            Start::Warm => building.warm(&program)?,
            Start::Cold => WarmProgram::cold(&program),
        };
        let cpu = (self.limits.cpu * 4).min(LONGEST_RUN);
        let memory = Bytes::new(self.limits.memory.get().saturating_mul(4));
        Ok(Ok(Self {
            limits: Limits {
                cpu,
                wall: cpu * 3 + Duration::from_secs(2),
                memory: memory.saturating_add(EXTRA_MEMORY),
                ..self.limits
            },
            code: Code::Sandboxed(program, warmed, running),
            ..self.clone()
        }))
    }
}

impl<T> Background<T> {
    /// `None` while it is being built.
    pub(crate) fn result(&self) -> Option<Result<&T, &str>> {
        let result = self.result.get()?;
        Some(result.as_ref().map_err(String::as_str))
    }

    pub(crate) fn ready(&self) -> Option<&T> {
        self.result()?.ok()
    }

    /// Stops the compiler without waiting for it. Of builds that may wait for each other's entries
    /// in the cache, all must be stopped before one is dropped.
    pub(crate) fn stop(&self) {
        self.running.iter().for_each(|(cancel, _)| cancel.raise());
    }

    /// Waits until it is built or has failed, the deadline passes, or the user asks to stop.
    pub(crate) fn wait(&self, deadline: Option<Instant>) -> Option<&T> {
        let is_building = |(_, thread): &(_, JoinHandle<()>)| !thread.is_finished();
        while self.running.as_ref().is_some_and(is_building)
            && !self.user_cancel.is_raised()
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            thread::sleep(POLL_INTERVAL);
        }
        self.ready()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.stop();
        if let Some((_, thread)) = self.running.take() {
            let _ = thread.join();
        }
    }
}
