//! Searches that teach and change no mark: a small failing input for each wrong program, and an
//! audit of the accepted ones.

mod tutor;

use std::collections::BTreeSet;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use judge_engine::judging::Judged;
use judge_engine::{Error, Phase, Result};
use judge_problem::{SAMPLE, Verdict};

use self::tutor::Tutor;
use super::assignment::Part;
use super::entrants::Entrant;
use super::report::Submission;
use super::run::Run;

/// A program that ran and has a mark.
pub(super) type Marked = (Entrant, Box<Judged>);

impl Run<'_> {
    /// Adds counterexamples and audits to the rows, and returns why any audits could not be made.
    pub(super) fn teach(
        &self,
        part: &Part,
        marked: &[Marked],
        rows: &mut [Submission],
    ) -> Result<BTreeSet<String>> {
        let options = self.options;
        let (right, wrong): (Vec<_>, Vec<_>) = marked
            .iter()
            .partition(|(_, judged)| judged.verdict == Verdict::Accepted);
        // Until something better is found, the failed test itself serves, if the student may see it.
        for (entrant, judged) in &wrong {
            let is_example = |(test, _): &(usize, _)| part.set.tests[*test].is_in(SAMPLE);
            if options.reveal_secret || judged.failure.as_ref().is_some_and(is_example) {
                rows[entrant.row].counterexample = rows[entrant.row].failure.clone();
            }
        }
        let wants_examples = !wrong.is_empty() && !options.feedback_budget.is_zero();
        if !part.can_search() || !(wants_examples || options.audit.is_some()) {
            return Ok(BTreeSet::new());
        }
        let tutor = Tutor::new(self, part)?;
        if wants_examples {
            self.explain(&tutor, &wrong, rows)?;
        }
        options.audit.map_or(Ok(BTreeSet::new()), |budget| {
            self.audit(&tutor, &right, budget, rows)
        })
    }

    /// Each worker takes one program at a time, so that each has a core for its whole budget.
    fn explain(&self, tutor: &Tutor, wrong: &[&Marked], rows: &mut [Submission]) -> Result<()> {
        let engine = self.engine;
        engine.begin(Phase::Explaining, Some(wrong.len() as u64));
        let next = AtomicUsize::new(0);
        let take_turn = || {
            engine.carry_on().ok()?;
            let (entrant, judged) = wrong.get(next.fetch_add(1, Ordering::Relaxed))?;
            let found = tutor.counterexample(&entrant.source, judged, self.options.feedback_budget);
            engine.advance(1);
            Some((entrant.row, found))
        };
        let turns = engine.lanes(wrong.len(), || iter::from_fn(take_turn).collect::<Vec<_>>());
        engine.carry_on()?;
        let mut troubles = Vec::new();
        for (row, found) in turns.into_iter().flatten() {
            match found {
                Ok(None) => {}
                Ok(example) => rows[row].counterexample = example,
                Err(error) => troubles.push(error),
            }
        }
        if let Some(first) = troubles.first() {
            let count = troubles.len();
            engine.warn(format!(
                "the search for a counterexample failed for {count} of the programs: {first}"
            ));
        }
        Ok(())
    }

    /// One program at a time has all the workers, so that a timeout can be confirmed on a quiet machine.
    fn audit(
        &self,
        tutor: &Tutor,
        right: &[&Marked],
        budget: Duration,
        rows: &mut [Submission],
    ) -> Result<BTreeSet<String>> {
        self.engine.begin(Phase::Auditing, Some(right.len() as u64));
        let mut troubles = BTreeSet::new();
        for (entrant, judged) in right {
            match tutor.audit(&entrant.source, judged, budget) {
                Ok(audit) => rows[entrant.row].audit = Some(audit),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => troubles.extend([error.to_string()]),
            }
            self.engine.advance(1);
        }
        Ok(troubles)
    }
}
