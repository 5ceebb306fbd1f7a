//! For the commands that need not wait until a package's time limit is derived.

use std::cell::Cell;

use judge_problem::Problem;

use crate::cli::Overlay;
use crate::context::Context;
use crate::status::Result;

/// Laid over a problem last, it gives the provisional limit to a package that would derive one. A
/// command that reports timeouts must then go through [`ProvisionalLimit::run`].
pub(super) struct ProvisionalLimit<'a> {
    context: &'a Context,
    holds: Cell<bool>,
}

impl Overlay for ProvisionalLimit<'_> {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        if problem.is_package()
            && let Some(limit) = self.context.engine()?.provisional_limit(problem)?
        {
            problem.limits.time = Some(limit);
            self.holds.set(true);
        }
        Ok(())
    }
}

impl<'a> ProvisionalLimit<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        let holds = Cell::new(false);
        Self { context, holds }
    }

    /// Does a job. If something timed out under the provisional limit, the true one is derived,
    /// and the job is done again unless that is the same.
    pub(super) fn run<T>(
        &self,
        problem: &mut Problem,
        job: impl Fn(&Problem) -> judge_engine::Result<T>,
        timed_out: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let result = job(problem)?;
        if !(self.holds.get() && timed_out(&result)) {
            return Ok(result);
        }
        let provisional = problem.limits().cpu;
        self.holds.set(false);
        problem.limits.time = None;
        self.context.engine()?.set_derived_limit(problem)?;
        match problem.limits().cpu == provisional {
            true => Ok(result),
            false => Ok(job(problem)?),
        }
    }
}
