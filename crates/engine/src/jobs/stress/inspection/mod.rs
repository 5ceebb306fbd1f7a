//! What a clean run also learns of its solution: the lines that never ran, and undefined behaviour.
//!
//! Three *checks* are given cases that the solution has passed: the traced build, the sanitized one
//! and the unoptimised one. They are slower than the search, so each has a *share* of the workers'
//! time and a sample of the cases. Whichever worker ends a batch runs the check that is
//! furthest behind its share, unless another worker is at it.
//!
//! What must hold: no check changes a verdict or the stream of cases, and a search that fails at
//! once builds nothing for them.

mod checks;
mod finish;
mod passed;
mod sample;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use judge_runner::Variant;
use parking_lot::Mutex;

use super::StressOptions;
use super::run::StressRun;
use crate::exec::{Built, Traced, Worker};
use crate::{Engine, Result};
use checks::{LineCheck, UndefinedCheck};
pub use finish::{LineCoverage, UndefinedSearch};
pub(super) use passed::PassedCases;
use sample::CaseSample;

const LINES: usize = 0;
const SANITIZED: usize = 1;
const VARIANTS: [(usize, Variant); 2] =
    [(SANITIZED, Variant::Sanitized), (2, Variant::Unoptimised)];
/// The part of the workers' time for each check: small, so that the search stays nearly as fast.
const SHARES: [f64; 3] = [0.10, 0.10, 0.03];
/// Once every line has run, traces only pick out cases for the other two checks.
const SHARE_OF_TRACES: f64 = 0.05;
/// Most wrong solutions have failed by then.
const START_AFTER: Duration = Duration::from_millis(150);
const SLICE: Duration = Duration::from_millis(20);
const LARGEST_BATCH: usize = 512;

/// The checks of one stress test.
pub(super) struct Inspection {
    engine: Engine,
    solution: Built,
    traced: OnceLock<Traced>,
    measures_lines: bool,
    seeks_undefined: bool,
    /// `None` for a check that wants no more cases.
    samples: Mutex<[Option<CaseSample>; 3]>,
    has_slow_case: AtomicBool,
    inspector: Mutex<Option<Inspector>>,
}

struct Inspector {
    worker: Worker,
    lines: LineCheck,
    /// In the order of [`VARIANTS`], if undefined behaviour is sought.
    variants: Vec<UndefinedCheck>,
    spent: [Duration; 3],
    batches: [usize; 3],
}

impl Inspection {
    pub(super) fn new(engine: &Engine, solution: &Built, options: &StressOptions) -> Self {
        let program = solution.program();
        let has = |variant| program.is_some_and(|it| it.lacks(variant).is_none());
        // A build that the user has sanitized fails by itself.
        let seeks_undefined = options.seeks_undefined_behaviour
            && program.is_some_and(|it| it.is_native() && !it.is_sanitized());
        let measures_lines = options.measures_lines && has(Variant::Traced);
        let sample = |is_wanted: bool| is_wanted.then(CaseSample::default);
        Self {
            engine: engine.clone(),
            solution: solution.clone(),
            traced: OnceLock::new(),
            measures_lines,
            seeks_undefined,
            samples: Mutex::new([measures_lines, seeks_undefined, seeks_undefined].map(sample)),
            has_slow_case: false.into(),
            inspector: Mutex::new(None),
        }
    }

    /// The solution's traced build, which the first call starts.
    pub(super) fn traced(&self) -> &Traced {
        (self.traced).get_or_init(|| self.engine.start_tracing(&self.solution))
    }

    pub(super) fn is_on(&self) -> bool {
        self.measures_lines || self.seeks_undefined
    }

    /// Takes over a worker's passed cases.
    pub(super) fn collect(&self, passed: &mut PassedCases) {
        if passed.has_slow_case {
            self.has_slow_case.store(true, Ordering::Relaxed);
        }
        for sample in self.samples.lock().iter_mut().flatten() {
            for (case, is_notable) in &passed.cases {
                sample.add(case, *is_notable);
            }
        }
        passed.cases.clear();
    }

    fn start(&self, run: &StressRun<'_>) -> Inspector {
        let start = |(_, variant)| UndefinedCheck::start(&self.engine, &self.solution, variant);
        let variants = VARIANTS.into_iter().filter(|_| self.seeks_undefined);
        Inspector {
            worker: run.open_solution().worker,
            lines: LineCheck::new(self.traced()),
            variants: variants.map(start).collect(),
            spent: Default::default(),
            batches: [1; 3],
        }
    }

    /// Runs the checks that are behind their shares of the search so far.
    pub(super) fn catch_up(&self, run: &StressRun<'_>) -> Result<()> {
        let elapsed = run.started.elapsed();
        let is_due = self.is_on() && elapsed >= START_AFTER && run.would_win(u64::MAX - 1);
        let Some(mut inspector) = is_due.then(|| self.inspector.try_lock()).flatten() else {
            return Ok(());
        };
        let inspector = inspector.get_or_insert_with(|| self.start(run));
        let (total, end) = (elapsed * run.workers as u32, Instant::now() + SLICE * 5);
        while Instant::now() < end && !run.is_out_of_time() {
            let is_behind = |check: usize, _: &CaseSample| {
                inspector.spent[check] < total.mul_f64(inspector.share(check))
            };
            let Some(check) = self.next_check(inspector, is_behind) else {
                break;
            };
            self.step(run, inspector, check)?;
        }
        Ok(())
    }

    /// Of the checks that can run and are wanted, the one that has had the least of its share.
    fn next_check(
        &self,
        inspector: &Inspector,
        is_wanted: impl Fn(usize, &CaseSample) -> bool,
    ) -> Option<usize> {
        let mut samples = self.samples.lock();
        if let Some(sanitized) = &mut samples[SANITIZED] {
            let suspects = inspector.lines.traced.take_suspects();
            suspects
                .into_iter()
                .for_each(|case| sanitized.add_first(case));
        }
        let has_finding = inspector.variants.iter().any(|it| it.found.is_some());
        let picks_cases = self.seeks_undefined && !has_finding;
        samples[LINES].take_if(|_| inspector.lines.has_reached_all && !picks_cases);
        samples[LINES].take_if(|_| inspector.lines.traced.is_unavailable());
        for ((check, _), variant) in VARIANTS.iter().zip(&inspector.variants) {
            samples[*check].take_if(|_| has_finding || variant.failure.is_some());
        }
        let can_run = |&check: &usize| {
            let sample = samples[check].as_ref();
            sample.is_some_and(|it| !it.is_empty() && is_wanted(check, it))
                && match check {
                    LINES => inspector.lines.traced.is_ready(),
                    _ => inspector.variants[check - 1].is_ready(),
                }
        };
        let used = |&check: &usize| inspector.spent[check].div_f64(inspector.share(check));
        (0..samples.len()).filter(can_run).min_by_key(used)
    }

    fn step(&self, run: &StressRun<'_>, inspector: &mut Inspector, check: usize) -> Result<()> {
        self.engine.check_cancelled()?;
        let batch = inspector.batches[check];
        let taken = self.samples.lock()[check].as_mut().map(|it| it.take(batch));
        let (cases, are_notable) = taken.unwrap_or_default();
        let (_running, began) = (run.search.machine.read(), Instant::now());
        let (worker, mut news) = (&mut inspector.worker, Vec::new());
        let done = match check {
            LINES => {
                news = inspector.lines.run(worker, &cases, began + SLICE)?;
                news.len()
            }
            _ => inspector.variants[check - 1].run(worker, &cases, began + SLICE)?,
        };
        inspector.spent[check] += began.elapsed();
        inspector.batches[check] = (done * 2).clamp(1, LARGEST_BATCH);
        for (index, sample) in self.samples.lock().iter_mut().enumerate() {
            let Some(sample) = sample else { continue };
            if index == check {
                (cases[done..].iter()).for_each(|case| sample.add(case, are_notable));
            } else if !are_notable && !sample.is_empty() {
                let new = cases.iter().zip(&news).filter(|(_, is_new)| **is_new);
                new.for_each(|(case, _)| sample.add(case, true));
            }
        }
        Ok(())
    }
}

impl Drop for Inspection {
    fn drop(&mut self) {
        self.traced
            .get()
            .into_iter()
            .for_each(Traced::stop_building);
        let variants = self.inspector.get_mut().iter().flat_map(|it| &it.variants);
        variants.for_each(|variant| variant.build.stop());
    }
}

impl Inspector {
    fn share(&self, check: usize) -> f64 {
        match check {
            LINES if self.lines.has_reached_all => SHARE_OF_TRACES,
            _ => SHARES[check],
        }
    }

    fn cases(&self, check: usize) -> u64 {
        match check {
            LINES => self.lines.cases,
            _ => self.variants[check - 1].cases,
        }
    }
}
