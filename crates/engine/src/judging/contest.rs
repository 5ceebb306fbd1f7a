//! The scheduler: runs many submissions on one suite.
//!
//! Workers take whole submissions while there are any, so builds and runs overlap and a sandbox
//! serves many tests; idle workers then join in on the tests of the submissions that are left.
//! A serial phase runs doubtful timeouts again. If one of them passes, the tests that it spared
//! matter again, and the two phases repeat. The results do not depend on the number of workers.

use std::sync::atomic::{AtomicUsize, Ordering};

use judge_runner::Source;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::Outcome;
use super::attempt::Examiner;
use super::sheet::Sheet;
use super::shelf::Shelf;
use super::timeouts::{Doubt, with_grace};
use crate::problem::{Problem, TestSet};
use crate::program::{Built, Executor, Start};
use crate::verdict::Verdict;
use crate::{Engine, Phase, Result};

impl Engine {
    /// Judges each source on `set`, and gives the outcomes in the same order. One submission's
    /// trouble is its own outcome; only an interruption or a checker that does not build is an error.
    pub fn judge(
        &self,
        problem: &Problem,
        set: &TestSet,
        sources: &[Source],
    ) -> Result<Vec<Outcome>> {
        self.begin(
            Phase::Judging,
            Some((set.tests.len() * sources.len()) as u64),
        );
        self.runner.expect(sources);
        let contest = Contest {
            engine: self,
            set,
            examiner: Examiner::new(self, problem)?,
            shelf: Shelf::new(&set.tests),
        };
        let entries: Vec<Entered> = self.pool.install(|| {
            let sources = sources.par_iter().with_max_len(1);
            sources
                .map(|source| contest.enter(problem, source))
                .collect()
        });
        self.carry_on()?;
        let running: Vec<&Entry> = entries.iter().filter_map(Entered::running).collect();
        while running.iter().any(|entry| entry.next_doubt(set).is_some()) {
            self.begin(Phase::Rechecking, None);
            running.iter().for_each(|entry| contest.recheck(entry));
            self.pool
                .install(|| running.par_iter().for_each(|entry| contest.run_rest(entry)));
            self.carry_on()?;
        }
        let conclude = |entered| match entered {
            Entered::Running(entry) => entry.sheet.into_inner().conclude(set, &entry.built),
            Entered::Done(outcome) => outcome,
        };
        Ok(entries.into_iter().map(conclude).collect())
    }
}

struct Contest<'a> {
    engine: &'a Engine,
    set: &'a TestSet,
    examiner: Examiner,
    shelf: Shelf<'a>,
}

enum Entered {
    Running(Box<Entry>),
    Done(Outcome),
}

impl Entered {
    fn running(&self) -> Option<&Entry> {
        match self {
            Self::Running(entry) => Some(entry),
            Self::Done(_) => None,
        }
    }
}

/// A submission that built.
struct Entry {
    built: Built,
    sheet: Mutex<Sheet>,
}

impl Entry {
    fn next_doubt(&self, set: &TestSet) -> Option<(usize, Doubt)> {
        self.sheet.lock().next_doubt(set)
    }
}

impl Contest<'_> {
    fn enter(&self, problem: &Problem, source: &Source) -> Entered {
        let engine = self.engine;
        let outcome = match engine
            .carry_on()
            .and_then(|()| engine.build_solution(problem, source, Start::Cold))
        {
            Ok(Ok(built)) => {
                let sheet = Mutex::new(Sheet::new(self.set));
                let entry = Box::new(Entry { built, sheet });
                self.run_rest(&entry);
                return Entered::Running(entry);
            }
            Ok(Err(error)) => Outcome::Unbuilt(error),
            Err(error) => Outcome::Undecided(error),
        };
        engine.advance(self.set.tests.len() as u64);
        Entered::Done(outcome)
    }

    /// Runs, in order, each test that has no result and still matters.
    fn run_rest(&self, entry: &Entry) {
        let next = AtomicUsize::new(0);
        let count = self.set.tests.len();
        self.engine.lanes(count, || {
            let mut executor = entry.built.executor();
            executor.stop_after(with_grace(entry.built.limits.cpu));
            loop {
                let test = next.fetch_add(1, Ordering::Relaxed);
                if test >= count {
                    return;
                }
                if entry.sheet.lock().awaits(self.set, test) {
                    self.run(entry, &mut executor, test, true);
                }
                self.engine.advance(1);
            }
        });
    }

    /// Runs the doubtful timeouts again, one at a time and under the exact limit.
    fn recheck(&self, entry: &Entry) {
        let mut executor = entry.built.executor();
        while let Some((test, doubt)) = entry.next_doubt(self.set) {
            self.run(entry, &mut executor, test, false);
            if doubt == Doubt::Runaway {
                entry.sheet.lock().believe_runaways_after(test);
            }
            self.engine.advance(1);
        }
    }

    /// `crowded` says that other programs may be running.
    fn run(&self, entry: &Entry, executor: &mut Executor, test: usize, crowded: bool) {
        let attempt = self
            .shelf
            .get(test)
            .and_then(|data| self.examiner.attempt(executor, &self.set.tests[test], data));
        let mut sheet = entry.sheet.lock();
        match attempt {
            Ok(attempt) => {
                let doubtful = crowded && attempt.decision.verdict == Verdict::TimeLimit;
                let doubt = doubtful.then(|| Doubt::of_timeout(attempt.run.ending));
                sheet.record(test, attempt.result(), doubt, || {
                    attempt.failure(&self.set.tests[test])
                });
            }
            Err(error) => sheet.give_up(error),
        }
    }
}
