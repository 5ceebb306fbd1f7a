//! The workers' loop, and which task gives rise to which. Only this part knows all of the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_problem::Fault;
use judge_runner::RunnerError;
use parking_lot::Mutex;

use super::baseline::Baseline;
use super::findings::{Findings, TargetId};
use super::mutant_set::{BATCH_SIZE, MutantBuild, MutantSet};
use super::old_suite::OldSuite;
use super::pool::CasePool;
use super::program_under_test::ProgramUnderTest;
use super::record_search::RecordSearch;
use super::scheduler::{Queue, Scheduled, Scheduler};
use super::target::{Need, Target};
use super::worker::HardenWorker;
use super::{Claim, ClaimedProgram, HardenOptions, Standing};
use crate::exec::Start;
use crate::search::Metric;
use crate::{Engine, Error, Phase, Result};

/// A turn is half as long as all of the task's turns before it, within these bounds: short ones
/// reach every task soon, and long ones pay for opening a sandbox.
const SHORTEST_TURN: Duration = Duration::from_millis(40);
const LONGEST_TURN: Duration = Duration::from_secs(1);

enum Task<'a> {
    BuildProgram(usize),
    /// Build what the batch from this place in the set's order can share.
    BuildBatch(&'a MutantSet, usize, Arc<Baseline>),
    BuildMutant(&'a MutantSet, usize, Arc<Baseline>),
    Run(Box<Target<'a>>),
    Climb(Box<RecordSearch<'a>>),
}

/// What the tasks are made from.
pub(super) struct Campaign<'a> {
    pub(super) options: HardenOptions,
    pub(super) programs: &'a [ClaimedProgram],
    /// Each program's mutants.
    pub(super) mutants: &'a [Option<MutantSet>],
    pub(super) suite: &'a Arc<OldSuite>,
    pub(super) pool: &'a CasePool,
    pub(super) findings: &'a Findings<'a>,
}

struct Tasks<'a> {
    campaign: Campaign<'a>,
    scheduler: Scheduler<Task<'a>>,
    /// The targets that wait for a new find.
    waiting: Mutex<Vec<Target<'a>>>,
}

impl<'a> Campaign<'a> {
    /// Works until the budget ends or nothing is left to do.
    pub(super) fn run(
        self,
        engine: &Engine,
        new_worker: impl Fn() -> HardenWorker<'a> + Sync,
    ) -> Result<()> {
        let sources: Vec<_> = self.programs.iter().map(|it| it.source.clone()).collect();
        engine.runner.expect(&sources);
        engine.begin(
            Phase::Hardening,
            self.options.budget.map(|it| it.as_secs().max(1)),
        );
        let tasks = Tasks {
            campaign: self,
            scheduler: Scheduler::new(),
            waiting: Mutex::default(),
        };
        for (index, program) in tasks.campaign.programs.iter().enumerate() {
            let queue = match program.claim {
                Claim::Right => Queue::Mutants,
                claim => queue_of(claim),
            };
            tasks
                .scheduler
                .add(queue, Duration::ZERO, Task::BuildProgram(index));
        }
        for metric in Metric::OF_ANSWERS {
            tasks.add_climb(Queue::Answers, metric, None);
        }
        let seconds_told = AtomicU64::new(0);
        let ends = engine.run_workers(usize::MAX, || {
            let (mut worker, mut done) = (new_worker(), Ok(()));
            while done.is_ok()
                && !worker.budget.is_search_over()
                && let Some(next) = tasks.scheduler.take()
            {
                let (began, queue) = (Instant::now(), next.queue);
                done = engine
                    .check_cancelled()
                    .and_then(|()| tasks.perform(&mut worker, next));
                tasks.wake_waiting();
                tasks.scheduler.finish(queue, began.elapsed());
                let seconds = worker.budget.began.elapsed().as_secs();
                engine.advance(
                    seconds.saturating_sub(seconds_told.fetch_max(seconds, Ordering::Relaxed)),
                );
            }
            tasks.scheduler.close();
            done
        });
        ends.into_iter().collect()
    }
}

fn queue_of(claim: Claim) -> Queue {
    match claim {
        Claim::Right => Queue::Right,
        Claim::Wrong => Queue::Wrong,
        Claim::Slow => Queue::Slow,
        Claim::Unknown => Queue::Unknown,
    }
}

impl<'a> Tasks<'a> {
    fn perform(
        &self,
        worker: &mut HardenWorker<'_>,
        Scheduled { queue, rank, task }: Scheduled<Task<'a>>,
    ) -> Result<()> {
        let began = Instant::now();
        let deadline = worker
            .budget
            .deadline_in((rank / 2).clamp(SHORTEST_TURN, LONGEST_TURN));
        match task {
            Task::BuildProgram(program) => self.build_program(worker, program)?,
            Task::BuildBatch(set, from, original) => {
                self.build_batch(worker, set, from, &original)?
            }
            Task::BuildMutant(set, mutant, original) => {
                match set.build_alone(worker, mutant, &original)? {
                    Some(mutant) => self.add_target(queue, rank, mutant),
                    None => self.leave_out(set.id(mutant), "it does not compile".into()),
                }
            }
            Task::Run(mut target) => {
                let (need, id) = (target.turn(worker, deadline)?, target.program.id);
                let home = match id.mutant {
                    Some(_) => Queue::Survivors,
                    None => queue_of(self.campaign.programs[id.program].claim),
                };
                let (queue, rank) = match need {
                    // A mutant keeps its place in the order until it has run on the suite.
                    Need::OldTests if queue == Queue::Mutants => (queue, rank),
                    Need::OldTests if queue == Queue::Caught => (queue, rank + began.elapsed()),
                    Need::OldTests | Need::Search if queue == home => {
                        (home, rank + began.elapsed())
                    }
                    Need::OldTests | Need::Search => (home, target.searched()),
                    Need::OtherFinds => (Queue::Caught, Duration::ZERO),
                    Need::NewFinds | Need::Nothing => {
                        self.waiting
                            .lock()
                            .extend((need == Need::NewFinds).then_some(*target));
                        return Ok(());
                    }
                };
                self.scheduler.add(queue, rank, Task::Run(target));
            }
            Task::Climb(mut climb) => {
                if climb.turn(worker, deadline)? {
                    self.scheduler
                        .add(queue, rank + began.elapsed(), Task::Climb(climb));
                }
            }
        }
        Ok(())
    }

    fn wake_waiting(&self) {
        let finds = self.campaign.findings.lock().finds.len();
        for target in self
            .waiting
            .lock()
            .extract_if(.., |it| it.finds_tried < finds)
        {
            self.scheduler
                .add(Queue::Caught, Duration::ZERO, Task::Run(Box::new(target)));
        }
    }

    fn build_program(&self, worker: &mut HardenWorker<'_>, index: usize) -> Result<()> {
        let Campaign {
            programs,
            mutants,
            suite,
            findings,
            ..
        } = self.campaign;
        let (ClaimedProgram { source, claim, .. }, search) = (&programs[index], worker.search);
        let id = TargetId {
            program: index,
            mutant: None,
        };
        let built =
            match search
                .engine
                .build_solution(&search.programs.problem, source, Start::Cold)
            {
                Ok(built) => built.map_err(|_| "it does not compile".into()),
                Err(error @ Error::Runner(RunnerError::ToolchainMissing { .. })) => {
                    Err(error.to_string())
                }
                Err(error) if error.fault() == Fault::User => Err(error.to_string()),
                Err(error) => return Err(error),
            };
        let Ok(built) = built.map_err(|reason| self.leave_out(id, reason)) else {
            if mutants[index].is_some() {
                findings
                    .lock()
                    .unmutated
                    .insert(index, "it cannot be run".into());
            }
            return Ok(());
        };
        let baseline = Baseline::new(built.clone(), suite);
        if *claim != Claim::Slow {
            baseline.passes_first_test(worker)?;
        }
        let program = ProgramUnderTest::new(id, built, &baseline, Some(source.clone()));
        self.add_target(queue_of(*claim), Duration::ZERO, program.clone());
        let timed = if *claim == Claim::Slow {
            Queue::Slow
        } else {
            Queue::Resources
        };
        self.add_climb(timed, Metric::Time, Some((program.clone(), *claim)));
        self.add_climb(Queue::Resources, Metric::Memory, Some((program, *claim)));
        match &mutants[index] {
            Some(set) if set.works_as_copy(worker, &baseline)? => {
                for from in (0..set.order.len()).step_by(BATCH_SIZE) {
                    let task = Task::BuildBatch(set, from, Arc::clone(&baseline));
                    self.scheduler.add(Queue::Mutants, rank_of(set, from), task);
                }
            }
            Some(_) => {
                let reason =
                    "an unchanged copy of it, in another folder, does not pass the first test";
                findings.lock().unmutated.insert(index, reason.into());
            }
            None => {}
        }
        Ok(())
    }

    fn build_batch(
        &self,
        worker: &mut HardenWorker<'_>,
        set: &'a MutantSet,
        from: usize,
        original: &Arc<Baseline>,
    ) -> Result<()> {
        let batch = &set.order[from..set.order.len().min(from + BATCH_SIZE)];
        for (place, build) in (from..).zip(set.build_batch(worker, batch, original)?) {
            let (mutant, rank) = (set.order[place], rank_of(set, place + 1));
            match build {
                MutantBuild::Shared(mutant) => self.add_target(Queue::Mutants, rank, *mutant),
                MutantBuild::Alone => {
                    let task = Task::BuildMutant(set, mutant, Arc::clone(original));
                    self.scheduler.add(Queue::Mutants, rank, task);
                }
                MutantBuild::Broken => self.leave_out(set.id(mutant), "it does not compile".into()),
            }
        }
        Ok(())
    }

    fn add_target(&self, queue: Queue, rank: Duration, program: ProgramUnderTest) {
        let Campaign {
            options,
            programs,
            pool,
            findings,
            ..
        } = self.campaign;
        let claim = programs[program.id.program].claim;
        let target = Target::new(program, claim, pool, findings, options.cases);
        self.scheduler.add(queue, rank, Task::Run(Box::new(target)));
    }

    fn add_climb(&self, queue: Queue, metric: Metric, program: Option<(ProgramUnderTest, Claim)>) {
        let Campaign {
            options,
            pool,
            findings,
            ..
        } = self.campaign;
        if let Some(format) = pool.format.as_ref().filter(|_| options.climb) {
            let climb = RecordSearch::new(format, metric, program, findings, options);
            self.scheduler
                .add(queue, SHORTEST_TURN, Task::Climb(Box::new(climb)));
        }
    }

    fn leave_out(&self, id: TargetId, reason: String) {
        let mut known = self.campaign.findings.lock();
        known.results.entry(id).or_default().standing = Standing::Unbuilt(reason);
    }
}

/// A mutant's rank is how far through its set it is, so all programs advance at the same rate.
fn rank_of(set: &MutantSet, place: usize) -> Duration {
    SHORTEST_TURN.mul_f64(place as f64 / set.order.len() as f64)
}
