//! The scheduler: runs many submissions on one suite.
//!
//! Workers take whole submissions while there are any, so builds and runs overlap and a sandbox
//! serves many tests; idle workers then join in on the tests of the submissions that are left.
//! A serial phase runs doubtful timeouts again. If one of them passes, the tests that it spared
//! matter again, and the two phases repeat. The results do not depend on the number of workers.

use std::collections::BTreeMap;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_problem::{Problem, Test, TestSet, Verdict};
use judge_runner::{Key, Source};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::journal::{EVIDENCE, Journal, Kept, Store};
use super::sheet::Sheet;

use super::timeouts::{Doubt, with_grace};
use super::{Outcome, TestCache, TestResult};
use crate::exec::{Attempt, Built, Executor, Failure, JUDGING, Programs, Start, Worker};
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
        self.judge_keeping(problem, set, sources, None)
    }

    /// As [`Engine::judge`], but results that `store` has are taken from it, and new ones go to it.
    pub fn judge_keeping(
        &self,
        problem: &Problem,
        set: &TestSet,
        sources: &[Source],
        store: Option<&Store>,
    ) -> Result<Vec<Outcome>> {
        self.begin(
            Phase::Judging,
            Some((set.tests.len() * sources.len()) as u64),
        );
        let order = Mutex::new(self.runner.expect(sources).into_iter());
        let programs = self.build_programs(problem, JUDGING, Start::Cold)?;
        let contest = Contest {
            engine: self,
            set,
            programs_key: programs.key(),
            programs,
            idle: Mutex::default(),
            cases: TestCache::new(set.tests.len()),
            store,
            keys: store.map_or(Ok(Vec::new()), |_| {
                set.tests.iter().map(Test::key).collect()
            })?,
        };
        let lanes = self.lanes(sources.len(), || {
            iter::from_fn(|| order.lock().next())
                .map(|index| (index, contest.enter(problem, &sources[index])))
                .collect::<Vec<_>>()
        });
        let entries: BTreeMap<usize, Entered> = lanes.into_iter().flatten().collect();
        self.carry_on()?;
        let running: Vec<&Entry> = entries.values().filter_map(Entered::running).collect();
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
        Ok(entries.into_values().map(conclude).collect())
    }
}

struct Contest<'a> {
    engine: &'a Engine,
    set: &'a TestSet,
    programs: Programs,
    programs_key: Key,
    /// Workers outlive a submission, so that their sandboxes are opened once for each thread.
    idle: Mutex<Vec<Worker>>,
    cases: TestCache,
    store: Option<&'a Store>,
    /// What the store knows each test by.
    keys: Vec<Key>,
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
    journal: Option<Journal>,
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
                let mut sheet = Sheet::new(self.set);
                let journal = self
                    .store
                    .and_then(|store| self.recall(store, &built, &mut sheet));
                let sheet = Mutex::new(sheet);
                let entry = Box::new(Entry {
                    built,
                    sheet,
                    journal,
                });
                self.run_rest(&entry);
                return Entered::Running(entry);
            }
            Ok(Err(error)) => Outcome::Unbuilt(error),
            Err(error) => Outcome::Undecided(error),
        };
        engine.advance(self.set.tests.len() as u64);
        Entered::Done(outcome)
    }

    /// Puts the kept results on the sheet.
    fn recall(&self, store: &Store, built: &Built, sheet: &mut Sheet) -> Option<Journal> {
        let opened = store.journal(built, &self.programs_key);
        let (journal, lines) = opened.map_err(|error| sheet.give_up(error.into())).ok()?;
        let (mut settling, mut reused) = (None, 0);
        for (test, key) in self.keys.iter().enumerate() {
            let Some(kept) = lines.get(key.as_str()).cloned() else {
                continue;
            };
            reused += 1;
            settling = settling.or(kept.settles_runaways.then_some(test));
            let file = Some(self.set.tests[test].input.clone());
            sheet.record(
                test,
                kept.result,
                kept.doubt,
                kept.failure.map(|failure| Failure { file, ..failure }),
            );
        }
        store.recalled.fetch_add(reused, Ordering::Relaxed);
        let (program, tests) = (&built.name, self.keys.len());
        tracing::debug!(
            program,
            reused,
            tests,
            "kept results are reused where the program, limits and test are the same"
        );
        if let Some(test) = settling {
            sheet.believe_runaways_after(test);
        }
        Some(journal)
    }

    /// Runs, in order, each test that has no result and still matters.
    fn run_rest(&self, entry: &Entry) {
        let next = AtomicUsize::new(0);
        let count = self.set.tests.len();
        self.engine.lanes(count, || {
            let mut executor = Executor::new(&entry.built);
            executor.set_timeout(with_grace(entry.built.limits.cpu));
            loop {
                let test = next.fetch_add(1, Ordering::Relaxed);
                if test >= count {
                    return;
                }
                if entry.sheet.lock().awaits(self.set, test) {
                    self.run(entry, &mut executor, test, None);
                }
                self.engine.advance(1);
            }
        });
    }

    /// Runs the doubtful timeouts again, one at a time and under the exact limit.
    fn recheck(&self, entry: &Entry) {
        let mut executor = Executor::new(&entry.built);
        while let Some((test, doubt)) = entry.next_doubt(self.set) {
            self.run(entry, &mut executor, test, Some(doubt));
            if doubt == Doubt::Runaway {
                entry.sheet.lock().believe_runaways_after(test);
            }
            self.engine.advance(1);
        }
    }

    /// `settling` is the doubt that a run on a quiet machine is to settle.
    fn run(&self, entry: &Entry, executor: &mut Executor, test: usize, settling: Option<Doubt>) {
        let mut run = || {
            let case = self.cases.get(&self.set.tests, test)?;
            let idle = self.idle.lock().pop();
            let mut worker = idle.unwrap_or_else(|| self.programs.worker());
            let Attempt { run, decision, .. } = worker.judge(executor, &case, Start::Cold)?;
            self.idle.lock().push(worker);
            let (verdict, Test { name, input, .. }) = (decision.verdict, &self.set.tests[test]);
            if let Some(doubt) = settling {
                let program = &entry.built.name;
                tracing::debug!(program, test = name, ?doubt, %verdict, "a timeout was run again, alone");
            }
            let result = TestResult {
                verdict,
                reason: decision.reason.clone(),
                usage: run.usage,
                points: decision.points,
            };
            let doubtful = settling.is_none() && verdict == Verdict::TimeLimit;
            let doubt = doubtful.then(|| Doubt::of_timeout(run.ending));
            let mut failure = (verdict != Verdict::Accepted).then(|| Failure {
                file: Some(input.clone()),
                ..Failure::new(decision, &case.input, case.answer.as_deref(), &run)
            });
            if let Some((store, journal)) = self.store.zip(entry.journal.as_ref()) {
                failure = failure.map(|failure| failure.within(EVIDENCE));
                store.made.fetch_add(1, Ordering::Relaxed);
                journal.keep(&Kept {
                    test: self.keys[test].to_string(),
                    result: result.clone(),
                    doubt,
                    settles_runaways: settling == Some(Doubt::Runaway)
                        && verdict == Verdict::TimeLimit,
                    failure: failure.clone().map(|failure| Failure {
                        file: None,
                        ..failure
                    }),
                })?;
            }
            entry.sheet.lock().record(test, result, doubt, failure);
            Ok(())
        };
        if let Err(error) = run() {
            entry.sheet.lock().give_up(error);
        }
    }
}
