//! The workers' loop, and which task gives rise to which.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_problem::Fault;
use judge_runner::RunnerError;
use parking_lot::Mutex;

use super::baseline::Baseline;
use super::campaign::Campaign;
use super::findings::TargetId;
use super::mutant_set::{BATCH_SIZE, MutantBuild, MutantSet};
use super::program_under_test::ProgramUnderTest;
use super::record_search::RecordSearch;
use super::rig::{Rig, Variant};
use super::scheduler::{Queue, Scheduled, Scheduler};
use super::target::{Need, Target};
use super::{Claim, Metric, Standing};
use crate::exec::Start;
use crate::{Error, Phase, Result};

/// A turn is half as long as all of the task's turns before it, within these bounds: short ones
/// reach every task soon, and long ones pay for opening a sandbox.
const SHORTEST_TURN: Duration = Duration::from_millis(40);
const LONGEST_TURN: Duration = Duration::from_secs(1);

enum Task<'a> {
    /// Build a program.
    Enter(usize),
    /// Build what the litter from this place in the brood's order can share.
    Lay(&'a MutantSet, usize, Arc<Baseline>),
    /// Build a mutant by itself.
    Hatch(&'a MutantSet, usize, Arc<Baseline>),
    Pursue(Box<Target>),
    Climb(Box<RecordSearch<'a>>),
}

struct Work<'a> {
    campaign: &'a Campaign<'a>,
    scheduler: Scheduler<Task<'a>>,
    /// The targets that wait for a new find.
    parked: Mutex<Vec<Target>>,
    /// How many steps of progress have been told.
    told: AtomicU64,
}

/// Works until the budget ends or nothing is left to do.
pub(super) fn run<'a>(campaign: &'a Campaign<'a>) -> Result<()> {
    let work = Work {
        campaign,
        scheduler: Scheduler::new(),
        parked: Mutex::default(),
        told: AtomicU64::new(0),
    };
    let sources: Vec<_> = campaign
        .entrants
        .iter()
        .map(|entrant| entrant.source.clone())
        .collect();
    campaign.engine.runner.expect(&sources);
    for (program, entrant) in campaign.entrants.iter().enumerate() {
        let queue = if entrant.claim == Claim::Right {
            Queue::Mutants
        } else {
            queue_of(entrant.claim)
        };
        work.scheduler
            .add(queue, Duration::ZERO, Task::Enter(program));
    }
    Metric::OF_ANSWERS
        .into_iter()
        .for_each(|metric| work.add_climb(Queue::Answers, metric, None));
    campaign.engine.begin(
        Phase::Hardening,
        campaign
            .options
            .budget
            .map(|budget| budget.as_secs().max(1)),
    );
    let lanes = campaign.engine.lanes(usize::MAX, || {
        let ended = work.serve(&mut campaign.tools.rig());
        work.scheduler.close();
        ended
    });
    lanes.into_iter().collect()
}

fn queue_of(claim: Claim) -> Queue {
    match claim {
        Claim::Right => Queue::Right,
        Claim::Wrong => Queue::Wrong,
        Claim::Slow => Queue::Slow,
        Claim::Unknown => Queue::Unknown,
    }
}

impl<'a> Work<'a> {
    fn serve(&self, rig: &mut Rig) -> Result<()> {
        while !self.campaign.is_over()
            && let Some(entry) = self.scheduler.take()
        {
            let (began, queue) = (Instant::now(), entry.queue);
            let done = self
                .campaign
                .engine
                .carry_on()
                .and_then(|()| self.perform(rig, entry));
            self.wake();
            self.scheduler.finish(queue, began.elapsed());
            done?;
            let seconds = self.campaign.began.elapsed().as_secs();
            self.campaign
                .engine
                .advance(seconds.saturating_sub(self.told.fetch_max(seconds, Ordering::Relaxed)));
        }
        Ok(())
    }

    fn perform(
        &self,
        rig: &mut Rig,
        Scheduled { queue, rank, task }: Scheduled<Task<'a>>,
    ) -> Result<()> {
        let (campaign, began) = (self.campaign, Instant::now());
        let deadline = campaign.within((rank / 2).clamp(SHORTEST_TURN, LONGEST_TURN));
        match task {
            Task::Enter(program) => self.enter(rig, program)?,
            Task::Lay(brood, from, original) => self.build_batch(rig, brood, from, &original)?,
            Task::Hatch(brood, mutant, original) => {
                match brood.build_alone(campaign, mutant, original)? {
                    Some(quarry) => self.scheduler.add(
                        queue,
                        rank,
                        Task::Pursue(Box::new(Target::new(quarry, Claim::Right))),
                    ),
                    None => self.give_up(brood.id(mutant), "it does not compile".into()),
                }
            }
            Task::Pursue(mut target) => {
                let need = target.turn(campaign, rig, deadline)?;
                let home = match target.quarry.id.mutant {
                    Some(_) => Queue::Survivors,
                    None => queue_of(campaign.entrants[target.quarry.id.program].claim),
                };
                match need {
                    // A mutant keeps its place in the order until the suite has had its say.
                    Need::Screening if queue == Queue::Mutants => {
                        self.scheduler.add(queue, rank, Task::Pursue(target))
                    }
                    Need::Screening if queue == Queue::Caught => {
                        self.scheduler
                            .add(queue, rank + began.elapsed(), Task::Pursue(target))
                    }
                    Need::Screening | Need::Searching if queue == home => {
                        self.scheduler
                            .add(home, rank + began.elapsed(), Task::Pursue(target))
                    }
                    Need::Screening | Need::Searching => {
                        self.scheduler
                            .add(home, target.searched(), Task::Pursue(target))
                    }
                    Need::Sorting => {
                        self.scheduler
                            .add(Queue::Caught, Duration::ZERO, Task::Pursue(target))
                    }
                    Need::Finds => self.parked.lock().push(*target),
                    Need::Nothing => {}
                }
            }
            Task::Climb(mut ascent) => {
                if ascent.turn(campaign, rig, deadline)? {
                    self.scheduler
                        .add(queue, rank + began.elapsed(), Task::Climb(ascent));
                }
            }
        }
        Ok(())
    }

    fn wake(&self) {
        let finds = self.campaign.findings.lock().finds.len();
        for target in self
            .parked
            .lock()
            .extract_if(.., |target| target.finds_tried < finds)
        {
            self.scheduler.add(
                Queue::Caught,
                Duration::ZERO,
                Task::Pursue(Box::new(target)),
            );
        }
    }

    fn enter(&self, rig: &mut Rig, program: usize) -> Result<()> {
        let campaign = self.campaign;
        let (entrant, id) = (
            &campaign.entrants[program],
            TargetId {
                program,
                mutant: None,
            },
        );
        let built =
            match campaign
                .engine
                .build_solution(campaign.problem, &entrant.source, Start::Cold)
            {
                Ok(Ok(built)) => built,
                Ok(Err(_)) => return self.leave_out(id, "it does not compile".into()),
                Err(error)
                    if error.fault() == Fault::User
                        || matches!(error, Error::Runner(RunnerError::ToolchainMissing { .. })) =>
                {
                    return self.leave_out(id, error.to_string());
                }
                Err(error) => return Err(error),
            };
        let variant = Variant {
            built,
            args: Vec::new(),
        };
        let baseline = Arc::new(Baseline::new(variant.clone(), campaign.suite.len()));
        if !campaign.suite.is_empty() && entrant.claim != Claim::Slow {
            baseline.on_test(campaign, rig, 0)?;
        }
        let quarry = ProgramUnderTest {
            id,
            variant,
            baseline: Arc::clone(&baseline),
            unwarmed: Some(entrant.source.clone()),
            false_alarms: 0,
        };
        self.scheduler.add(
            queue_of(entrant.claim),
            Duration::ZERO,
            Task::Pursue(Box::new(Target::new(quarry.clone(), entrant.claim))),
        );
        self.add_climb(
            if entrant.claim == Claim::Slow {
                Queue::Slow
            } else {
                Queue::Resources
            },
            Metric::Time,
            Some(&quarry),
        );
        self.add_climb(Queue::Resources, Metric::Memory, Some(&quarry));
        if let Some(brood) = &campaign.broods[program] {
            if let Some(reason) = brood.fault_in_copy(campaign, rig)? {
                campaign.findings.lock().unmutated.insert(program, reason);
                return Ok(());
            }
            for from in (0..brood.order.len()).step_by(BATCH_SIZE) {
                self.scheduler.add(
                    Queue::Mutants,
                    place(brood, from),
                    Task::Lay(brood, from, Arc::clone(&baseline)),
                );
            }
        }
        Ok(())
    }

    fn build_batch(
        &self,
        rig: &mut Rig,
        brood: &'a MutantSet,
        from: usize,
        original: &Arc<Baseline>,
    ) -> Result<()> {
        let litter = &brood.order[from..brood.order.len().min(from + BATCH_SIZE)];
        for ((index, &mutant), egg) in
            (from..)
                .zip(litter)
                .zip(brood.build_batch(self.campaign, rig, litter)?)
        {
            let task = match egg {
                MutantBuild::Shared(quarry) => {
                    Task::Pursue(Box::new(Target::new(*quarry, Claim::Right)))
                }
                MutantBuild::Alone => Task::Hatch(brood, mutant, Arc::clone(original)),
                MutantBuild::Broken => {
                    self.give_up(brood.id(mutant), "it does not compile".into());
                    continue;
                }
            };
            self.scheduler
                .add(Queue::Mutants, place(brood, index + 1), task);
        }
        Ok(())
    }

    fn add_climb(&self, queue: Queue, metric: Metric, quarry: Option<&ProgramUnderTest>) {
        let campaign = self.campaign;
        if let Some(format) = campaign.format().filter(|_| campaign.options.climb) {
            let ascent = RecordSearch::new(format, metric, quarry.cloned(), campaign.options.seed);
            self.scheduler
                .add(queue, SHORTEST_TURN, Task::Climb(Box::new(ascent)));
        }
    }

    fn leave_out(&self, id: TargetId, reason: String) -> Result<()> {
        if self.campaign.broods[id.program].is_some() {
            self.campaign
                .findings
                .lock()
                .unmutated
                .insert(id.program, "it cannot be run".into());
        }
        self.give_up(id, reason);
        Ok(())
    }

    fn give_up(&self, id: TargetId, reason: String) {
        self.campaign
            .findings
            .lock()
            .tallies
            .entry(id)
            .or_default()
            .standing = Standing::Unbuilt(reason);
    }
}

/// A mutant's rank is how far through its brood it is, so all programs advance at the same rate.
fn place(brood: &MutantSet, index: usize) -> Duration {
    SHORTEST_TURN.mul_f64(index as f64 / brood.order.len() as f64)
}
