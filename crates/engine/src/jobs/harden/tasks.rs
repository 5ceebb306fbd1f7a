//! The workers' loop, and which task gives rise to which. Only this part knows all of the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_problem::Fault;
use judge_runner::RunnerError;
use parking_lot::Mutex;

use super::baseline::Baseline;
use super::behaviour_search::BehaviourSearch;
use super::findings::{Findings, TargetId};
use super::mutant_set::{BATCH_SIZE, MutantSet};
use super::program_under_test::ProgramUnderTest;
use super::record_search::RecordSearch;
use super::scheduler::{Queue, Scheduled, Scheduler};
use super::target::{Need, Target};
use super::traced_builds::TracedBuilds;
use super::worker::HardenWorker;
use super::{Claim, ClaimedProgram, HardenOptions, Standing};
use crate::exec::Start;
use crate::search::{InputEnding, Metric};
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
    SearchBehaviours(&'a TracedBuilds<'a>),
}

struct Tasks<'a> {
    options: HardenOptions,
    ending: InputEnding,
    programs: &'a [ClaimedProgram],
    /// Each program's mutants.
    mutants: &'a [Option<MutantSet>],
    traced_builds: Option<&'a TracedBuilds<'a>>,
    findings: &'a Findings<'a>,
    /// It is kept out of its task, so that it can finish even if its last turn never comes.
    behaviours: Mutex<Option<BehaviourSearch<'a>>>,
    scheduler: Scheduler<Task<'a>>,
    /// The targets that wait for a new find.
    waiting: Mutex<Vec<Target<'a>>>,
}

/// The programs, the mutants of each, and what guides the searches.
type Work<'a> = (
    &'a [ClaimedProgram],
    &'a [Option<MutantSet>],
    Option<&'a TracedBuilds<'a>>,
);

/// Works until the budget ends or nothing is left to do.
pub(super) fn run<'a>(
    engine: &Engine,
    options: HardenOptions,
    (programs, mutants, traced_builds): Work<'a>,
    findings: &'a Findings<'a>,
    new_worker: impl Fn() -> HardenWorker<'a> + Sync,
) -> Result<()> {
    let sources: Vec<_> = programs.iter().map(|it| it.source.clone()).collect();
    engine.runner.expect(&sources);
    let seconds = options.budget.map(|budget| budget.as_secs().max(1));
    engine.begin(Phase::Hardening, seconds);
    let scheduler = Scheduler::new();
    for (index, program) in programs.iter().enumerate() {
        let queue = match program.claim {
            Claim::Right => Queue::Mutants,
            claim => queue_of(claim),
        };
        scheduler.add(queue, Duration::ZERO, Task::BuildProgram(index));
    }
    if let Some(traced_builds) = traced_builds.filter(|_| options.climb || options.mutate) {
        let task = Task::SearchBehaviours(traced_builds);
        scheduler.add(Queue::Behaviours, SHORTEST_TURN, task);
    }
    let tasks = Tasks {
        options,
        ending: new_worker().search.inputs.ending,
        programs,
        mutants,
        traced_builds,
        findings,
        behaviours: Mutex::default(),
        scheduler,
        waiting: Mutex::default(),
    };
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
    ends.into_iter().collect::<Result<()>>()?;
    let unfinished = tasks.behaviours.lock().take();
    unfinished.map_or(Ok(()), |search| search.finish(&mut new_worker()))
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
                self.add_mutant(
                    rank,
                    set.id(mutant),
                    set.build_alone(worker, mutant, &original)?,
                );
            }
            Task::Run(mut target) => {
                let need = target.turn(worker, deadline)?;
                let home = match target.program.id.mutant {
                    Some(_) => Queue::Survivors,
                    None => queue_of(target.program.baseline.claim),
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
            Task::SearchBehaviours(traced_builds) => {
                let started = self.behaviours.lock().take();
                let mut search = match started {
                    Some(search) => search,
                    None => {
                        BehaviourSearch::start(worker, traced_builds, self.findings, self.options)?
                    }
                };
                if search.turn(worker, deadline)? {
                    *self.behaviours.lock() = Some(search);
                    let task = Task::SearchBehaviours(traced_builds);
                    self.scheduler.add(queue, rank + began.elapsed(), task);
                } else {
                    search.finish(worker)?;
                }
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
        let finds = self.findings.lock().finds.len();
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
        let (ClaimedProgram { source, claim, .. }, findings) =
            (&self.programs[index], self.findings);
        let id = TargetId {
            program: index,
            mutant: None,
        };
        let built = match worker.build(source, Start::Cold) {
            Ok(built) => built.map_err(|_| "it does not compile".into()),
            Err(error @ Error::Runner(RunnerError::ToolchainMissing { .. })) => {
                Err(error.to_string())
            }
            Err(error) if error.fault() == Fault::User => Err(error.to_string()),
            Err(error) => return Err(error),
        };
        let Ok(built) = built.map_err(|reason| self.leave_out(id, reason)) else {
            if self.mutants[index].is_some() {
                findings
                    .lock()
                    .unmutated
                    .insert(index, "it cannot be run".into());
            }
            return Ok(());
        };
        let baseline = Baseline::new(built.clone(), *claim, &findings.suite);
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
        self.add_climb(timed, Metric::Time, Some(program.clone()));
        self.add_climb(Queue::Resources, Metric::Memory, Some(program));
        match &self.mutants[index] {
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
        let mut builds = set.build_batch(worker, batch, original)?;
        for (place, &mutant) in (from..).zip(batch) {
            let rank = rank_of(set, place + 1);
            match builds.remove(&mutant) {
                Some(built) => self.add_mutant(rank, set.id(mutant), built),
                None => {
                    let task = Task::BuildMutant(set, mutant, Arc::clone(original));
                    self.scheduler.add(Queue::Mutants, rank, task);
                }
            }
        }
        Ok(())
    }

    fn add_mutant(&self, rank: Duration, id: TargetId, built: Option<ProgramUnderTest>) {
        match built {
            Some(mutant) => self.add_target(Queue::Mutants, rank, mutant),
            None => self.leave_out(id, "it does not compile".into()),
        }
    }

    fn add_target(&self, queue: Queue, rank: Duration, program: ProgramUnderTest) {
        let target = Target::new(program, self.findings, self.traced_builds, self.options);
        self.scheduler.add(queue, rank, Task::Run(Box::new(target)));
    }

    fn add_climb(&self, queue: Queue, metric: Metric, program: Option<ProgramUnderTest>) {
        let (options, findings) = (self.options, self.findings);
        if let Some(format) = findings.pool.format.as_ref().filter(|_| options.climb) {
            let climb = Box::new(RecordSearch::new(
                (format, self.ending),
                metric,
                program,
                findings,
                options,
            ));
            self.scheduler.add(queue, SHORTEST_TURN, Task::Climb(climb));
        }
    }

    fn leave_out(&self, id: TargetId, reason: String) {
        let mut known = self.findings.lock();
        known.results.entry(id).or_default().standing = Standing::Unbuilt(reason);
    }
}

/// A mutant's rank is how far through its set it is, so all programs advance at the same rate.
fn rank_of(set: &MutantSet, place: usize) -> Duration {
    SHORTEST_TURN.mul_f64(place as f64 / set.order.len() as f64)
}
