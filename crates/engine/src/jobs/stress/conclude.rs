//! From the failure that the search found to the one that is reported.

use std::time::Duration;

use judge_problem::{Verdict, text};

use super::run::{Found, StressRun};
use super::stream::{Draw, StreamCase};
use super::{Finding, Origin};
use crate::exec::Case;
use crate::role::Role;
use crate::search::{Shrinker, Shrinking};
use crate::{Error, Phase, Result};

/// How many more inputs a generator makes after its first failure, when there is no format.
const SIFTED: u64 = 2000;

impl StressRun<'_> {
    /// Shrinks a failure, and says whether it is flaky.
    pub(super) fn conclude(&self, (streamed, found): Found) -> Result<Finding> {
        let now = self.search.engine.clock.now();
        let deadline = match self.options.total_budget {
            // Nothing was searched for. The time so far went on cold runs, which for JVMs is half of it.
            Some(total_budget) if streamed.origin == Origin::Given => now + total_budget,
            Some(total_budget) => self.started.after(total_budget),
            None => now + self.options.shrink_budget,
        };
        self.search.engine.begin(Phase::Shrinking, None);
        let mut solution = self.open_solution();
        let mut shrinker = Shrinker::new(self.search, &mut solution, found, Some(deadline));
        if let Some(total_budget) = self.options.total_budget {
            // Nobody waits to see the best so far, and cold runs would take most of a short budget.
            shrinker.confirm_gap = shrinker.confirm_gap.max(total_budget);
        }
        let mut shrinking = Shrinking::Partial;
        let mut work = || {
            self.measure_flakiness(&mut shrinker)?;
            shrinking = self.shrink(&mut shrinker, &streamed)?;
            match shrinker.may_be_flaky {
                true => self.measure_flakiness(&mut shrinker),
                false => Ok(()),
            }
        };
        match work() {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        let Shrinker { best, runs, .. } = shrinker;
        let (Some((culprit, _)), Some(failure)) =
            (best.result.kind(), best.result.failure(&best.case.input))
        else {
            unreachable!("a counterexample has failed");
        };
        Ok(Finding {
            culprit,
            failure,
            input: best.case.input,
            answer: best.result.answer,
            repeatable: !matches!(streamed.origin, Origin::Largest | Origin::Guided)
                && streamed.fits(self.cap.lock().most),
            original_tokens: text::count_tokens(&streamed.case.input),
            origin: streamed.origin,
            shrinking,
            shrink_runs: runs,
            flakiness: best.flakiness,
        })
    }

    fn measure_flakiness(&self, shrinker: &mut Shrinker<'_>) -> Result<()> {
        match self.options.total_budget {
            Some(_) => Ok(()),
            None => self
                .search
                .measure_flakiness(shrinker.subject, &mut shrinker.best),
        }
    }

    fn shrink(&self, shrinker: &mut Shrinker<'_>, streamed: &StreamCase) -> Result<Shrinking> {
        let why_not = match (
            shrinker.best.result.kind(),
            self.search.inputs.format(),
            &streamed.values,
        ) {
            _ if shrinker.best.flakiness.is_some() => "it is flaky",
            (Some((Role::Reference, Verdict::WrongAnswer | Verdict::TimeLimit)), ..) => {
                "the reference contradicts an example, or never ends"
            }
            (Some((_, Verdict::TimeLimit)), ..) if self.options.total_budget.is_some() => {
                "a timeout would take too long"
            }
            (_, Some(format), Some(values)) => return shrinker.shrink(format, values),
            _ if streamed.is_drawn() => return self.sift(shrinker, streamed.position),
            _ => "there is no format, or the input does not fit it",
        };
        tracing::debug!("the failure is not shrunk: {why_not}");
        Ok(Shrinking::Impossible)
    }

    /// With no format, a smaller failure can only be another of the generator's inputs.
    fn sift(&self, shrinker: &mut Shrinker<'_>, after: u64) -> Result<Shrinking> {
        let size = |case: &Case| (text::count_tokens(&case.input), case.input.len());
        let (began, cap) = (self.search.engine.clock.timer(), self.cap.lock().most);
        for position in after + 1..(after + SIFTED).max(self.options.cases.unwrap_or(0)) {
            let had_its_time = self.is_out_of_time() && began.elapsed() > Duration::from_secs(2);
            if had_its_time || shrinker.is_out_of_time() {
                break;
            }
            if let Draw::Case(drawn) = self.stream.draw(position, cap, shrinker.subject.worker())?
                && size(&drawn.case) < size(&shrinker.best.case)
                && shrinker.fails_alike(&drawn.case)?
            {
                shrinker.adopt(&drawn.case)?;
            }
        }
        tracing::debug!(
            runs = shrinker.runs,
            "with no format, more generated inputs were tried"
        );
        Ok(Shrinking::Sifted)
    }
}
