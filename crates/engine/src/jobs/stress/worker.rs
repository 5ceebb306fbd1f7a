//! The loop that each worker runs: claim a batch, run it warm, and settle each case.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use judge_generator::Coverage;
use judge_runner::{Ending, Job};

use super::End;
use super::panel::Rig;
use super::queue::QueuedCase;
use super::search::Search;
use super::supply::Draw;
use super::trial::{Trial, is_outgrown};
use crate::Result;
use crate::exec::Start;

/// Batches grow until one takes about this long: long enough to hide the round trips to the hosts,
/// and short enough that little is wasted past a failure.
const BATCH_TIME: Duration = Duration::from_millis(20);
const LARGEST_BATCH: u64 = 1024;
/// A host hands back what it has after this long, so that the budget and the cap take effect.
const SLICE: Duration = Duration::from_millis(100);

/// One worker, and what it has checked.
pub(super) struct Worker<'s, 'a> {
    pub(super) search: &'s Search<'a>,
    pub(super) rig: Rig,
    pub(super) pending: VecDeque<QueuedCase>,
    pub(super) coverage: Option<Coverage>,
    pub(super) cases: u64,
    pub(super) cold_cases: u64,
    pub(super) largest: u64,
}

impl<'s, 'a> Worker<'s, 'a> {
    pub(super) fn new(search: &'s Search<'a>) -> Self {
        Self {
            search,
            rig: search.panel.rig(),
            pending: VecDeque::new(),
            coverage: search.supply.format().map(Coverage::new),
            cases: 0,
            cold_cases: 0,
            largest: 0,
        }
    }

    pub(super) fn work(&mut self) -> Result<()> {
        let Search { engine, queue, .. } = self.search;
        let mut batch = 1;
        while self.pending.is_empty() {
            engine.carry_on()?;
            self.run_alone_if_due()?;
            if self.search.is_out_of_time() {
                queue.close(End::Budget);
            }
            let Some(claim) = queue.claim(batch) else {
                break;
            };
            let began = Instant::now();
            let draws = self.draw(claim.clone());
            self.pending = queue.admit(claim, draws).into();
            self.drain()?;
            batch = match began.elapsed() {
                took if took < BATCH_TIME => LARGEST_BATCH.min(batch * 2),
                took if took > BATCH_TIME * 4 => (batch / 2).max(1),
                _ => batch,
            };
        }
        Ok(())
    }

    fn draw(&mut self, claim: Range<u64>) -> Vec<Result<Draw>> {
        let Search {
            supply,
            queue,
            pace,
            machine,
            ..
        } = self.search;
        if supply.is_serial() {
            drop(queue.await_turn(claim.start));
        }
        let _running = machine.read();
        let cap = pace.lock().cap;
        let mut draws = Vec::with_capacity(claim.clone().count());
        for position in claim {
            draws.push(supply.draw(position, cap, &mut self.rig));
            if matches!(draws.last(), Some(Err(_) | Ok(Draw::End))) {
                break;
            }
        }
        draws
    }

    /// Runs the queue, except for what the budget leaves no time for while nothing has failed.
    pub(super) fn drain(&mut self) -> Result<()> {
        let search = self.search;
        loop {
            let (cap, patience) = {
                let pace = search.pace.lock();
                (pace.cap, pace.patience)
            };
            let before = self.pending.len();
            self.pending
                .retain(|queued| queued.case.fits(cap) && search.would_win(queued.case.position));
            search.queue.refund(before - self.pending.len());
            let has_failed = !search.would_win(u64::MAX - 1);
            if self.pending.is_empty() || (search.is_out_of_time() && !has_failed && self.cases > 0)
            {
                return Ok(());
            }
            self.rig.stop_reference_after(patience);
            let trials = self.run_slice()?;
            let before = self.cases;
            for trial in trials {
                if let Some(queued) = self.pending.pop_front() {
                    self.settle(queued, trial)?;
                }
            }
            search.engine.advance(self.cases - before);
        }
    }

    /// The trials of the first few cases of the queue.
    fn run_slice(&mut self) -> Result<Vec<Trial>> {
        let _running = self.search.machine.read();
        let (Some(reference), true) = (&mut self.rig.reference, self.rig.plain) else {
            let first = self.pending.iter().take(1);
            return first
                .map(|queued| self.rig.trial(&queued.case.question, Start::Cold))
                .collect();
        };
        let job = |queued: &QueuedCase| Job {
            input: queued.case.question.input.clone(),
            ..Job::default()
        };
        let jobs: Vec<Job> = self.pending.iter().map(job).collect();
        let outputs = self.rig.solution.run_some(&jobs, Instant::now() + SLICE)?;
        let mut answers = Vec::with_capacity(outputs.len());
        // A reference that is outgrown lowers the cap, which may spare it the cases after.
        while answers.len() < outputs.len() && !answers.last().is_some_and(is_outgrown) {
            let rest = &jobs[answers.len()..outputs.len()];
            answers.extend(reference.run_some(rest, Instant::now() + SLICE)?);
            if self.search.is_out_of_time() {
                break;
            }
        }
        let runs = self.pending.iter().zip(outputs.into_iter().zip(answers));
        runs.map(|(queued, (output, answer))| {
            self.rig
                .assess(&queued.case.question, output, Some(answer), Start::Warm)
        })
        .collect()
    }

    /// Takes a case from its warm trial to its end: checked, failed, or too large for the reference.
    fn settle(&mut self, QueuedCase { case, ordinal }: QueuedCase, mut trial: Trial) -> Result<()> {
        let search = self.search;
        if !search.would_win(case.position) {
            return Ok(());
        }
        if trial.is_open() {
            trial = self.try_patiently(&case, trial)?;
        } else if let Some(run) = trial
            .reference
            .as_ref()
            .filter(|run| run.ending == Ending::Exited(0))
        {
            let spent = search.started.elapsed() * search.workers as u32;
            if search.pace.lock().record(case.extent, run.usage.cpu, spent) && self.may_hold(&case)
            {
                self.hold_below(&case, false)?;
            }
        }
        let (answered, mut cold) = (trial.answer.is_some(), trial.is_cold());
        if answered {
            self.cases += 1;
            self.largest = self.largest.max(case.extent.size);
            if let (Some(coverage), Some(tree)) = (&mut self.coverage, &case.tree) {
                coverage.add(tree);
            }
        } else {
            search.queue.refund(1);
        }
        if trial.fault.is_some() || (case.also_cold && answered && !cold) {
            cold = true;
            if let Some(found) = search.confirm(&mut self.rig, case, ordinal, trial)? {
                search.offer(found);
            }
        }
        self.cold_cases += u64::from(cold && answered);
        Ok(())
    }
}
