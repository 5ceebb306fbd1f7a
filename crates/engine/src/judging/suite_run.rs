//! The scheduler: runs many submissions on one suite.
//!
//! Workers take whole submissions while there are any, so builds and runs overlap and a sandbox
//! serves many tests; idle workers then join in on the tests of the submissions that are left.
//! A serial phase runs doubtful timeouts again. If one of them passes, the tests that it spared
//! matter again, and the two phases repeat. The results do not depend on the number of workers.

use std::collections::BTreeMap;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use judge_problem::{Problem, Test, TestSet, Verdict};
use judge_runner::{Key, Source};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::journal::{EVIDENCE, Journal, Kept, Store};
use super::partial_results::PartialResults;

use super::timeouts::{Doubt, with_grace};
use super::{Outcome, TestCache, TestResult};
use crate::exec::{Attempt, Built, Executor, Failure, JUDGING, Programs, Start, Worker};
use crate::{Engine, Phase, Result, Warning};

impl Engine {
    /// Judges each source on `set`, and gives the outcomes in the same order. One submission's
    /// trouble is its own outcome; only an interruption or a checker that does not build is an error.
    pub fn judge(
        &self,
        problem: &Problem,
        set: &TestSet,
        sources: &[Source],
    ) -> Result<Vec<Outcome>> {
        self.judge_keeping(problem, set, sources, None, None)
    }

    /// As [`Engine::judge`], but results that `store` has are taken from it, and new ones go to it.
    /// No test is started that might end after the `deadline`.
    pub fn judge_keeping(
        &self,
        problem: &Problem,
        set: &TestSet,
        sources: &[Source],
        store: Option<&Store>,
        deadline: Option<Instant>,
    ) -> Result<Vec<Outcome>> {
        self.begin(
            Phase::Judging,
            Some((set.tests.len() * sources.len()) as u64),
        );
        let order = Mutex::new(self.runner.expect(sources).into_iter());
        let programs = self.build_programs(problem, JUDGING, Start::Cold)?;
        let suite_run = SuiteRun {
            engine: self,
            set,
            programs_key: programs.key(),
            programs,
            idle: Mutex::default(),
            cases: TestCache::new(set.tests.len()),
            store,
            deadline: deadline.map(|end| (Instant::now(), end)),
            keys: store.map_or(Ok(Vec::new()), |_| {
                set.tests.iter().map(Test::key).collect()
            })?,
        };
        let shares = self.run_workers(sources.len(), || {
            iter::from_fn(|| order.lock().next())
                .map(|index| (index, suite_run.build_and_run(problem, &sources[index])))
                .collect::<Vec<_>>()
        });
        let submissions: BTreeMap<usize, Progress> = shares.into_iter().flatten().collect();
        self.check_cancelled()?;
        let running: Vec<&BuiltSubmission> =
            submissions.values().filter_map(Progress::running).collect();
        while running
            .iter()
            .any(|it| it.next_doubt(set).is_some() && suite_run.has_time_for(it))
        {
            self.begin(Phase::Rechecking, None);
            running
                .iter()
                .for_each(|submission| suite_run.recheck(submission));
            self.pool.install(|| {
                running
                    .par_iter()
                    .for_each(|submission| suite_run.run_rest(submission))
            });
            self.check_cancelled()?;
        }
        let conclude = |progress| match progress {
            Progress::Running(submission) => submission
                .so_far
                .into_inner()
                .conclude(set, &submission.built),
            Progress::Done(outcome) => outcome,
        };
        Ok(submissions.into_values().map(conclude).collect())
    }
}

struct SuiteRun<'a> {
    engine: &'a Engine,
    set: &'a TestSet,
    programs: Programs,
    programs_key: Key,
    /// Workers outlive a submission, so that their sandboxes are opened once for each thread.
    idle: Mutex<Vec<Worker>>,
    cases: TestCache,
    store: Option<&'a Store>,
    /// When the work began, and when it must have ended.
    deadline: Option<(Instant, Instant)>,
    /// What the store knows each test by.
    keys: Vec<Key>,
}

enum Progress {
    Running(Box<BuiltSubmission>),
    Done(Outcome),
}

impl Progress {
    fn running(&self) -> Option<&BuiltSubmission> {
        match self {
            Self::Running(submission) => Some(submission),
            Self::Done(_) => None,
        }
    }
}

/// A submission that built.
struct BuiltSubmission {
    built: Built,
    so_far: Mutex<PartialResults>,
    journal: Option<Journal>,
}

impl BuiltSubmission {
    fn next_doubt(&self, set: &TestSet) -> Option<(usize, Doubt)> {
        self.so_far.lock().next_doubt(set)
    }
}

impl SuiteRun<'_> {
    fn build_and_run(&self, problem: &Problem, source: &Source) -> Progress {
        let engine = self.engine;
        let outcome = match engine
            .check_cancelled()
            .and_then(|()| engine.build_solution(problem, source, Start::Cold))
        {
            Ok(Ok(built)) => {
                let mut so_far = PartialResults::new(self.set);
                let journal = self
                    .store
                    .and_then(|store| self.reuse_kept(store, &built, &mut so_far));
                let so_far = Mutex::new(so_far);
                let submission = Box::new(BuiltSubmission {
                    built,
                    so_far,
                    journal,
                });
                self.run_rest(&submission);
                return Progress::Running(submission);
            }
            Ok(Err(error)) => Outcome::Unbuilt(error),
            Err(error) => Outcome::Undecided(error),
        };
        engine.advance(self.set.tests.len() as u64);
        Progress::Done(outcome)
    }

    /// Whether a run that takes its whole limit would end in time. A limit near the whole of the time
    /// would leave room for no run at all, so at most a quarter is held back for it. The limit leaves out
    /// the wait for a core, so with half a core a run may already have taken far longer.
    fn has_time_for(&self, submission: &BuiltSubmission) -> bool {
        self.deadline.is_none_or(|(start, end)| {
            let longest = submission
                .built
                .limits
                .wall
                .min(end.saturating_duration_since(start) / 4);
            Instant::now() + longest.max(submission.so_far.lock().longest) < end
        })
    }

    /// Takes in the results that the store has kept.
    fn reuse_kept(
        &self,
        store: &Store,
        built: &Built,
        so_far: &mut PartialResults,
    ) -> Option<Journal> {
        let opened = store.journal(built, &self.programs_key);
        let (journal, lines) = opened.map_err(|error| so_far.give_up(error.into())).ok()?;
        let (mut settling, mut reused) = (None, 0);
        for (test, key) in self.keys.iter().enumerate() {
            let Some(kept) = lines.get(key.as_str()).cloned() else {
                continue;
            };
            reused += 1;
            settling = settling.or(kept.settles_runaways.then_some(test));
            let file = Some(self.set.tests[test].input.clone());
            so_far.record(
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
            so_far.confirm_runaways_after(test);
        }
        Some(journal)
    }

    /// Runs, in order, each test that has no result and still matters.
    fn run_rest(&self, submission: &BuiltSubmission) {
        let next = AtomicUsize::new(0);
        let count = self.set.tests.len();
        self.engine.run_workers(count, || {
            let mut executor = Executor::new(&submission.built);
            executor.set_timeout(with_grace(submission.built.limits.cpu));
            loop {
                let test = next.fetch_add(1, Ordering::Relaxed);
                if test >= count {
                    return;
                }
                if self.has_time_for(submission) && submission.so_far.lock().awaits(self.set, test)
                {
                    self.run(submission, &mut executor, test, None);
                }
                self.engine.advance(1);
            }
        });
    }

    /// Runs the doubtful timeouts again, one at a time and under the exact limit.
    fn recheck(&self, submission: &BuiltSubmission) {
        let mut executor = Executor::new(&submission.built);
        while let Some((test, doubt)) = submission.next_doubt(self.set)
            && self.has_time_for(submission)
        {
            self.run(submission, &mut executor, test, Some(doubt));
            if doubt == Doubt::Runaway {
                submission.so_far.lock().confirm_runaways_after(test);
            }
            self.engine.advance(1);
        }
    }

    /// `settling` is the doubt that a run on a quiet machine is to settle.
    fn run(
        &self,
        submission: &BuiltSubmission,
        executor: &mut Executor,
        test: usize,
        settling: Option<Doubt>,
    ) {
        let mut run = || {
            let case = self.cases.get(&self.set.tests, test)?;
            let idle = self.idle.lock().pop();
            let mut worker = idle.unwrap_or_else(|| self.programs.worker());
            let Attempt { run, decision, .. } = worker.judge(executor, &case, Start::Cold)?;
            self.idle.lock().push(worker);
            let (verdict, Test { name, input, .. }) = (decision.verdict, &self.set.tests[test]);
            if verdict == Verdict::Accepted
                && self.programs.problem.objective.is_some()
                && !decision.reason.is_empty()
            {
                let message = format!(
                    "{} does better than the answer on {name}: {}",
                    executor.built.name, decision.reason
                );
                self.engine
                    .report(Warning::new("better-than-reference", message));
            }
            if let Some(doubt) = settling {
                let program = &submission.built.name;
                tracing::debug!(program, test = name, ?doubt, %verdict, "a timeout was run again, alone");
            }
            let result = TestResult {
                verdict,
                reason: decision.reason.clone(),
                usage: run.usage,
                points: decision.points,
                wrong_output: None,
            };
            let doubtful = settling.is_none() && verdict == Verdict::TimeLimit;
            let doubt = doubtful.then(|| Doubt::of_timeout(run.ending));
            let mut failure = (verdict != Verdict::Accepted).then(|| Failure {
                file: Some(input.clone()),
                ..Failure::new(decision, &case.input, case.answer.as_deref(), &run)
            });
            if let Some((store, journal)) = self.store.zip(submission.journal.as_ref()) {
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
            submission
                .so_far
                .lock()
                .record(test, result, doubt, failure);
            Ok(())
        };
        if let Err(error) = run() {
            submission.so_far.lock().give_up(error);
        }
    }
}
