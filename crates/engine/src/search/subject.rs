//! The program that a search tries to make fail.

use std::time::Duration;

use judge_runner::Mode;

use super::Search;
use crate::Result;
use crate::exec::{Attempt, Built, Case, Executor, Start, Worker};

/// A program under search, on one worker. Either kind of run gives `None` if it shows nothing, as
/// when the budget ends before the run does.
pub(crate) trait Subject {
    fn worker(&mut self) -> &mut Worker;

    fn built(&self) -> &Built;

    /// A cold run under the true limits. A failure in one is a verdict.
    fn judge(&mut self, case: &Case) -> Result<Option<Attempt>>;

    /// A quick run, warm if it can be, and stopped after about `timeout`. A failure in one is only
    /// a reason to look closer.
    fn screen(&mut self, case: &Case, timeout: Duration) -> Result<Option<Attempt>>;

    /// Stops using a mode in which a run was not true.
    fn demote(&mut self, mode: Mode) {
        self.built().demote(mode);
    }
}

/// The usual subject: one solution, which has the worker to itself.
pub(crate) struct Solution {
    pub(crate) worker: Worker,
    /// Runs under the true limits.
    pub(crate) executor: Executor,
    /// Apart from the other, since a new timeout closes an executor's sandboxes.
    screening: Executor,
}

impl Solution {
    pub(crate) fn new(search: &Search<'_>, built: &Built) -> Self {
        Self {
            worker: search.programs.worker(),
            executor: Executor::new(built),
            screening: Executor::new(built),
        }
    }
}

impl Subject for Solution {
    fn worker(&mut self) -> &mut Worker {
        &mut self.worker
    }

    fn built(&self) -> &Built {
        &self.executor.built
    }

    fn judge(&mut self, case: &Case) -> Result<Option<Attempt>> {
        self.worker
            .judge(&mut self.executor, case, Start::Cold)
            .map(Some)
    }

    fn screen(&mut self, case: &Case, timeout: Duration) -> Result<Option<Attempt>> {
        self.screening.set_timeout(timeout);
        self.worker
            .judge(&mut self.screening, case, Start::Warm)
            .map(Some)
    }
}
