//! The workers' loop, and which task gives rise to which.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use judge_problem::Fault;
use judge_runner::RunnerError;
use parking_lot::Mutex;

use super::agenda::{Agenda, Entry, Queue};
use super::ascent::Ascent;
use super::brood::{Brood, Egg, LITTER};
use super::campaign::Campaign;
use super::control::Control;
use super::ledger::TargetId;
use super::quarry::Quarry;
use super::rig::{Rig, Variant};
use super::target::{Need, Target};
use super::{Claim, Gauge, Standing};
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
    Lay(&'a Brood, usize, Arc<Control>),
    /// Build a mutant by itself.
    Hatch(&'a Brood, usize, Arc<Control>),
    Pursue(Box<Target>),
    Climb(Box<Ascent<'a>>),
}

struct Work<'a> {
    campaign: &'a Campaign<'a>,
    agenda: Agenda<Task<'a>>,
    /// The targets that wait for a new find.
    parked: Mutex<Vec<Target>>,
    /// How many steps of progress have been told.
    told: AtomicU64,
}

/// Works until the budget ends or nothing is left to do.
pub(super) fn run<'a>(campaign: &'a Campaign<'a>) -> Result<()> {
    let work = Work {
        campaign,
        agenda: Agenda::new(),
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
        work.agenda.add(queue, Duration::ZERO, Task::Enter(program));
    }
    Gauge::OF_ANSWERS
        .into_iter()
        .for_each(|gauge| work.add_climb(Queue::Answers, gauge, None));
    campaign.engine.begin(
        Phase::Hardening,
        campaign
            .options
            .budget
            .map(|budget| budget.as_secs().max(1)),
    );
    let lanes = campaign.engine.lanes(usize::MAX, || {
        let ended = work.serve(&mut campaign.tools.rig());
        work.agenda.close();
        ended
    });
    lanes.into_iter().collect()
}

fn queue_of(claim: Claim) -> Queue {
    match claim {
        Claim::Right => Queue::Originals,
        Claim::Wrong => Queue::Suspects,
        Claim::Slow => Queue::Laggards,
        Claim::Unknown => Queue::Guests,
    }
}

impl<'a> Work<'a> {
    fn serve(&self, rig: &mut Rig) -> Result<()> {
        while !self.campaign.is_over()
            && let Some(entry) = self.agenda.take()
        {
            let (began, queue) = (Instant::now(), entry.queue);
            let done = self
                .campaign
                .engine
                .carry_on()
                .and_then(|()| self.perform(rig, entry));
            self.wake();
            self.agenda.finish(queue, began.elapsed());
            done?;
            let seconds = self.campaign.began.elapsed().as_secs();
            self.campaign
                .engine
                .advance(seconds.saturating_sub(self.told.fetch_max(seconds, Ordering::Relaxed)));
        }
        Ok(())
    }

    fn perform(&self, rig: &mut Rig, Entry { queue, rank, task }: Entry<Task<'a>>) -> Result<()> {
        let (campaign, began) = (self.campaign, Instant::now());
        let deadline = campaign.within((rank / 2).clamp(SHORTEST_TURN, LONGEST_TURN));
        match task {
            Task::Enter(program) => self.enter(rig, program)?,
            Task::Lay(brood, from, original) => self.lay(rig, brood, from, &original)?,
            Task::Hatch(brood, mutant, original) => {
                match brood.hatch_alone(campaign, mutant, original)? {
                    Some(quarry) => self.agenda.add(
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
                        self.agenda.add(queue, rank, Task::Pursue(target))
                    }
                    Need::Screening if queue == Queue::Sorting => {
                        self.agenda
                            .add(queue, rank + began.elapsed(), Task::Pursue(target))
                    }
                    Need::Screening | Need::Searching if queue == home => {
                        self.agenda
                            .add(home, rank + began.elapsed(), Task::Pursue(target))
                    }
                    Need::Screening | Need::Searching => {
                        self.agenda
                            .add(home, target.searched(), Task::Pursue(target))
                    }
                    Need::Sorting => {
                        self.agenda
                            .add(Queue::Sorting, Duration::ZERO, Task::Pursue(target))
                    }
                    Need::Finds => self.parked.lock().push(*target),
                    Need::Nothing => {}
                }
            }
            Task::Climb(mut ascent) => {
                if ascent.turn(campaign, rig, deadline)? {
                    self.agenda
                        .add(queue, rank + began.elapsed(), Task::Climb(ascent));
                }
            }
        }
        Ok(())
    }

    fn wake(&self) {
        let finds = self.campaign.ledger.lock().finds.len();
        for target in self
            .parked
            .lock()
            .extract_if(.., |target| target.finds_tried < finds)
        {
            self.agenda.add(
                Queue::Sorting,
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
        let control = Arc::new(Control::new(variant.clone(), campaign.suite.len()));
        if !campaign.suite.is_empty() && entrant.claim != Claim::Slow {
            control.on_test(campaign, rig, 0)?;
        }
        let quarry = Quarry {
            id,
            variant,
            control: Arc::clone(&control),
            unwarmed: Some(entrant.source.clone()),
            false_alarms: 0,
        };
        self.agenda.add(
            queue_of(entrant.claim),
            Duration::ZERO,
            Task::Pursue(Box::new(Target::new(quarry.clone(), entrant.claim))),
        );
        self.add_climb(
            if entrant.claim == Claim::Slow {
                Queue::Laggards
            } else {
                Queue::Resources
            },
            Gauge::Time,
            Some(&quarry),
        );
        self.add_climb(Queue::Resources, Gauge::Memory, Some(&quarry));
        if let Some(brood) = &campaign.broods[program] {
            if let Some(reason) = brood.fault_in_copy(campaign, rig)? {
                campaign.ledger.lock().unmutated.insert(program, reason);
                return Ok(());
            }
            for from in (0..brood.order.len()).step_by(LITTER) {
                self.agenda.add(
                    Queue::Mutants,
                    place(brood, from),
                    Task::Lay(brood, from, Arc::clone(&control)),
                );
            }
        }
        Ok(())
    }

    fn lay(
        &self,
        rig: &mut Rig,
        brood: &'a Brood,
        from: usize,
        original: &Arc<Control>,
    ) -> Result<()> {
        let litter = &brood.order[from..brood.order.len().min(from + LITTER)];
        for ((index, &mutant), egg) in
            (from..)
                .zip(litter)
                .zip(brood.lay(self.campaign, rig, litter)?)
        {
            let task = match egg {
                Egg::Shared(quarry) => Task::Pursue(Box::new(Target::new(*quarry, Claim::Right))),
                Egg::Alone => Task::Hatch(brood, mutant, Arc::clone(original)),
                Egg::Broken => {
                    self.give_up(brood.id(mutant), "it does not compile".into());
                    continue;
                }
            };
            self.agenda
                .add(Queue::Mutants, place(brood, index + 1), task);
        }
        Ok(())
    }

    fn add_climb(&self, queue: Queue, gauge: Gauge, quarry: Option<&Quarry>) {
        let campaign = self.campaign;
        if let Some(format) = campaign.format().filter(|_| campaign.options.climb) {
            let ascent = Ascent::new(format, gauge, quarry.cloned(), campaign.options.seed);
            self.agenda
                .add(queue, SHORTEST_TURN, Task::Climb(Box::new(ascent)));
        }
    }

    fn leave_out(&self, id: TargetId, reason: String) -> Result<()> {
        if self.campaign.broods[id.program].is_some() {
            self.campaign
                .ledger
                .lock()
                .unmutated
                .insert(id.program, "it cannot be run".into());
        }
        self.give_up(id, reason);
        Ok(())
    }

    fn give_up(&self, id: TargetId, reason: String) {
        self.campaign
            .ledger
            .lock()
            .tallies
            .entry(id)
            .or_default()
            .standing = Standing::Unbuilt(reason);
    }
}

/// A mutant's rank is how far through its brood it is, so all programs advance at the same rate.
fn place(brood: &Brood, index: usize) -> Duration {
    SHORTEST_TURN.mul_f64(index as f64 / brood.order.len() as f64)
}
