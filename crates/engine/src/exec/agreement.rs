//! Programs that are known to pass the tests, as a filter on inputs that nobody has vouched for.
//!
//! An input is *agreed* if the reference ends well on it, and enough of these programs end well and
//! pass against its answer. On any other input, a failure may be the input's fault.

use std::time::Duration;

use judge_problem::Verdict;

use super::{Built, Case, Executor, Start, Worker};
use crate::Result;

/// A warm run gets a quarter of the limit, and at least this: an invalid input may cause an endless loop.
const LEAST_WARM_TIME: Duration = Duration::from_millis(100);

/// Who must agree on an input.
#[derive(Clone)]
pub(super) struct Agreement<P> {
    pub(super) programs: Vec<P>,
    /// How many of the programs may fail on an agreed input.
    pub(super) may_differ: usize,
    /// Whether the reference is only one more program of their kind.
    pub(super) has_stand_in: bool,
}

/// One program, on one worker. A new timeout would close a sandbox, so each start has its own.
pub(super) struct Agreeing {
    warm: Executor,
    cold: Executor,
}

impl Agreement<Built> {
    pub(super) fn open(&self) -> Agreement<Agreeing> {
        let open = |built: &Built| {
            let (mut warm, limit) = (Executor::new(built), built.limits.cpu);
            warm.set_timeout((limit / 4).max(LEAST_WARM_TIME).min(limit));
            let cold = Executor::new(built);
            Agreeing { warm, cold }
        };
        Agreement {
            programs: self.programs.iter().map(open).collect(),
            may_differ: self.may_differ,
            has_stand_in: self.has_stand_in,
        }
    }
}

impl Worker {
    /// Whether the input is agreed. For a job that asked for no agreement, every input is.
    pub(crate) fn is_agreed(&mut self, case: &Case, start: Start) -> Result<bool> {
        let Some(mut agreement) = self.agreement.take() else {
            return Ok(true);
        };
        let is_agreed = self.ask_all(&mut agreement, case, start);
        self.agreement = Some(agreement);
        is_agreed
    }

    fn ask_all(
        &mut self,
        agreement: &mut Agreement<Agreeing>,
        case: &Case,
        start: Start,
    ) -> Result<bool> {
        let answer = self.answer(case, start)?;
        // A true reference may be a brute force, for which a valid input is too large.
        if answer.fault.is_some() || (agreement.has_stand_in && answer.is_too_large()) {
            return Ok(false);
        }
        let case = case.with_answer(answer.expected);
        let mut wanted = agreement
            .programs
            .len()
            .saturating_sub(agreement.may_differ);
        let mut differing = 0;
        for Agreeing { warm, cold } in &mut agreement.programs {
            if wanted == 0 || differing > agreement.may_differ {
                break;
            }
            let executor = if start == Start::Warm { warm } else { cold };
            match self.judge(executor, &case, start)?.decision.verdict {
                Verdict::Accepted => wanted -= 1,
                _ => differing += 1,
            }
        }
        Ok(wanted == 0)
    }
}
