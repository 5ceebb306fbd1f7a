//! A program made ready for warm runs, and the mode that is still sound for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::host_build::HostBuild;
use crate::{Mode, Program, Runner, RunnerError};

/// A program with what its warm runs need. Clones share one mode.
#[derive(Clone, Debug)]
pub struct WarmProgram(Arc<WarmState>);

#[derive(Debug)]
struct WarmState {
    program: Program,
    host_build: Option<HostBuild>,
    /// The fastest mode that has not been ruled out, whether or not the program has it.
    ceiling: AtomicU8,
}

impl Runner {
    /// Builds what warm runs of `program` need. A program that can have none stays cold.
    pub fn warm(&self, program: &Program) -> Result<WarmProgram, RunnerError> {
        let built = match HostBuild::prepare(self, program) {
            Err(RunnerError::Machine(reason)) => Err(reason),
            built => built?,
        };
        let reason = built
            .as_ref()
            .map_or_else(String::clone, |_| "the fastest that it has".into());
        let warmed = WarmProgram::new(program, built.ok());
        tracing::debug!(program = program.key(), mode = %warmed.mode(), reason, "chose a warm mode");
        Ok(warmed)
    }
}

impl WarmProgram {
    fn new(program: &Program, host_build: Option<HostBuild>) -> Self {
        Self(Arc::new(WarmState {
            program: program.clone(),
            host_build,
            ceiling: AtomicU8::new(Mode::Reset as u8),
        }))
    }

    /// A program that only ever runs cold.
    pub fn cold(program: &Program) -> Self {
        Self::new(program, None)
    }

    /// The fastest mode that is still sound for the program.
    pub fn mode(&self) -> Mode {
        let ceiling = self.0.ceiling.load(Ordering::Relaxed);
        let modes = self.host_build().map_or(&[][..], HostBuild::modes);
        let allowed = modes.iter().filter(|&&mode| mode as u8 <= ceiling);
        allowed.copied().max().unwrap_or(Mode::Cold)
    }

    /// Rules out `from` and every faster mode, for all hosts of the program, after a warm run has
    /// disagreed with a cold one.
    pub fn demote(&self, from: Mode) {
        self.demote_because(from, "a warm run and a cold run disagreed");
    }

    pub(super) fn demote_because(&self, from: Mode, reason: &str) {
        let below = (from as u8).saturating_sub(1);
        if self.0.ceiling.fetch_min(below, Ordering::Relaxed) > below {
            let program = self.0.program.key();
            tracing::debug!(program, %from, to = %self.mode(), reason, "changed the warm mode");
        }
    }

    pub(super) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(super) fn host_build(&self) -> Option<&HostBuild> {
        self.0.host_build.as_ref()
    }
}
