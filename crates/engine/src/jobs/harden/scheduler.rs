//! Shares the workers' time among kinds of work, and within each kind among its tasks.
//!
//! The next task comes from the queue that is furthest behind its share, so no budget is too short
//! for every kind to get its part, and the time of a kind that has finished goes to the others.
//! Within a queue, the task of the lowest *rank* goes first. What must hold: no worker stops while
//! a task is running that could add another.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// A kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    /// Programs that are known to be wrong.
    Wrong,
    /// Programs that are known to be too slow. One run of theirs may take as long as all the rest.
    Slow,
    /// Mutants that have not been through the suite.
    Mutants,
    /// Targets that are caught, and are tried on the other finds so that fewer tests will do.
    Caught,
    /// Programs of which nothing is known.
    Unknown,
    /// Programs that are said to be right. Among their many mutants they would get no turn.
    Right,
    /// Mutants that pass the suite.
    Survivors,
    /// The search for new behaviours of the right programs.
    Behaviours,
    /// Climbs on the answers.
    Answers,
    /// Climbs on time and memory.
    Resources,
}

impl Queue {
    const ALL: [Self; 10] = [
        Self::Wrong,
        Self::Slow,
        Self::Mutants,
        Self::Caught,
        Self::Unknown,
        Self::Right,
        Self::Survivors,
        Self::Behaviours,
        Self::Answers,
        Self::Resources,
    ];

    fn share(self) -> u32 {
        match self {
            Self::Slow => 40,
            Self::Wrong | Self::Mutants | Self::Behaviours => 20,
            Self::Caught | Self::Unknown => 12,
            Self::Survivors => 6,
            Self::Right => 4,
            Self::Answers => 2,
            Self::Resources => 1,
        }
    }
}

/// A task, and its place in line.
pub(super) struct Scheduled<T> {
    pub(super) queue: Queue,
    /// The lowest goes first.
    pub(super) rank: Duration,
    pub(super) task: T,
}

struct SchedulerState<T> {
    /// Keyed by rank, then by arrival.
    waiting: [BTreeMap<(Duration, u64), T>; Queue::ALL.len()],
    spent: [Duration; Queue::ALL.len()],
    arrivals: u64,
    running: [usize; Queue::ALL.len()],
    closed: bool,
}

pub(super) struct Scheduler<T> {
    state: Mutex<SchedulerState<T>>,
    changed: Condvar,
}

impl<T> Scheduler<T> {
    pub(super) fn new() -> Self {
        let state = SchedulerState {
            waiting: Default::default(),
            spent: Default::default(),
            arrivals: 0,
            running: Default::default(),
            closed: false,
        };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    pub(super) fn add(&self, queue: Queue, rank: Duration, task: T) {
        let mut state = self.state.lock();
        state.arrivals += 1;
        let key = (rank, state.arrivals);
        state.waiting[queue as usize].insert(key, task);
        self.changed.notify_one();
    }

    /// Waits for a task, which the caller must [`finish`](Self::finish). `None` when none waits and
    /// none is running that could add one.
    pub(super) fn take(&self) -> Option<Scheduled<T>> {
        let mut state = self.state.lock();
        while !state.closed {
            let open = Queue::ALL
                .into_iter()
                .filter(|&queue| !state.waiting[queue as usize].is_empty());
            // A queue is charged only when a task ends, so slow programs could take every worker at once.
            let standing = |&queue: &Queue| {
                let is_crowding = queue == Queue::Slow && state.running[queue as usize] > 0;
                (is_crowding, state.spent[queue as usize] / queue.share())
            };
            match open.min_by_key(standing) {
                Some(queue) => {
                    let ((rank, _), task) = state.waiting[queue as usize].pop_first()?;
                    state.running[queue as usize] += 1;
                    return Some(Scheduled { queue, rank, task });
                }
                None if state.running.iter().all(|&count| count == 0) => break,
                None => self.changed.wait(&mut state),
            }
        }
        None
    }

    pub(super) fn finish(&self, queue: Queue, took: Duration) {
        let mut state = self.state.lock();
        state.running[queue as usize] -= 1;
        state.spent[queue as usize] += took;
        self.changed.notify_all();
    }

    /// Hands out no more tasks.
    pub(super) fn close(&self) {
        self.state.lock().closed = true;
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_follows_the_shares_and_tasks_take_turns() {
        let (scheduler, turn) = (Scheduler::new(), Duration::from_secs(1));
        for (queue, task) in [
            (Queue::Survivors, 0),
            (Queue::Survivors, 1),
            (Queue::Answers, 2),
        ] {
            scheduler.add(queue, Duration::ZERO, task);
        }
        let mut turns = [0; 3];
        for _ in 0..80 {
            let entry = scheduler.take().unwrap();
            turns[entry.task] += 1;
            scheduler.add(entry.queue, entry.rank + turn, entry.task);
            scheduler.finish(entry.queue, turn);
        }
        assert_eq!(turns, [30, 30, 20]);
    }

    #[test]
    fn a_second_slow_program_waits_while_there_is_other_work() {
        let scheduler = Scheduler::new();
        for queue in [Queue::Slow, Queue::Slow, Queue::Mutants] {
            scheduler.add(queue, Duration::ZERO, ());
        }
        let taken = [(); 3].map(|()| scheduler.take().unwrap().queue);
        assert_eq!(taken, [Queue::Slow, Queue::Mutants, Queue::Slow]);
    }

    #[test]
    fn it_ends_when_nothing_waits_or_runs() {
        let scheduler = Scheduler::new();
        scheduler.add(Queue::Unknown, Duration::ZERO, ());
        scheduler.finish(scheduler.take().unwrap().queue, Duration::ZERO);
        assert!(scheduler.take().is_none());
    }
}
