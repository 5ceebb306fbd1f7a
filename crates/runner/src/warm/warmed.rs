//! A program made ready for warm runs, and the mode that is still true for it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use serde::Serialize;

use super::launch::Launch;
use crate::{Program, Runner, RunnerError};

/// How a program is started for each case, from the slowest way to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// A new process image.
    Cold,
    /// A copy of a process that has already started.
    Fork,
    /// One process, put back as it was.
    Reset,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Cold => "cold",
            Self::Fork => "fork",
            Self::Reset => "reset",
        })
    }
}

/// A program with what its warm runs need. Clones share one mode.
#[derive(Clone, Debug)]
pub struct Warmed(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    program: Program,
    launch: Option<Launch>,
    /// The fastest mode that has not been ruled out, whether or not the program has it.
    ceiling: AtomicU8,
}

impl Runner {
    /// Builds what warm runs of `program` need. A program that can have none stays cold.
    pub fn warm(&self, program: &Program) -> Result<Warmed, RunnerError> {
        Ok(Warmed::new(program, Launch::prepare(self, program)?))
    }
}

impl Warmed {
    fn new(program: &Program, launch: Option<Launch>) -> Self {
        Self(Arc::new(Shared {
            program: program.clone(),
            launch,
            ceiling: AtomicU8::new(Mode::Reset as u8),
        }))
    }

    /// A program that only ever runs cold.
    pub fn cold(program: &Program) -> Self {
        Self::new(program, None)
    }

    /// The fastest mode that is still true for the program.
    pub fn mode(&self) -> Mode {
        let ceiling = self.0.ceiling.load(Ordering::Relaxed);
        let modes = self.launch().map_or(&[][..], Launch::modes);
        let allowed = modes.iter().filter(|&&mode| mode as u8 <= ceiling);
        allowed.copied().max().unwrap_or(Mode::Cold)
    }

    /// Rules out `from` and every faster mode, for all hosts of the program.
    pub fn demote(&self, from: Mode) {
        let below = (from as u8).saturating_sub(1);
        self.0.ceiling.fetch_min(below, Ordering::Relaxed);
    }

    pub(super) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(super) fn launch(&self) -> Option<&Launch> {
        self.0.launch.as_ref()
    }
}
