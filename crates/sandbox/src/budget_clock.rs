//! The clock by which a search spends its budget.
//!
//! It is the wall clock, or else CPU time: that of the threads which read the clock, and of the
//! programs which those threads run. What must hold of CPU time is that other work on the machine
//! does not move it.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A program that sleeps uses no CPU, so at least one part in this many of the elapsed time counts.
const MOST_SLOWDOWN: u32 = 20;
/// Longer than any budget.
const YEAR: Duration = Duration::from_secs(365 * 86_400);

thread_local! {
    /// The CPU time of the programs that this thread has run.
    static PROGRAMS: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Counts more CPU time of a program toward the thread that runs it.
pub(crate) fn charge(cpu: Duration) {
    PROGRAMS.set(PROGRAMS.get() + cpu);
}

/// The wall clock by default. Clones tell the same time.
#[derive(Clone, Debug, Default)]
pub struct BudgetClock(Option<Arc<Mutex<CpuTime>>>);

#[derive(Debug, Default)]
struct CpuTime {
    first_read: Option<Instant>,
    deadline: Option<Instant>,
    spent: Duration,
    /// What each thread had used when it last read the clock.
    threads: HashMap<ThreadId, Duration>,
}

/// Time on a [`BudgetClock`], from some moment on.
#[derive(Clone, Debug)]
pub struct Timer {
    clock: BudgetClock,
    start: Instant,
}

impl BudgetClock {
    /// A clock of CPU time. A thread's work counts from its first reading. Once the wall clock has
    /// passed `deadline`, every budget is spent.
    pub fn of_cpu(deadline: Option<Instant>) -> Self {
        Self(Some(Arc::new(Mutex::new(CpuTime {
            deadline,
            ..CpuTime::default()
        }))))
    }

    /// Whether it tells CPU time.
    pub fn is_cpu(&self) -> bool {
        self.0.is_some()
    }

    /// The time, which may be compared only with other readings of this clock.
    pub fn now(&self) -> Instant {
        let wall = Instant::now();
        let Some(time) = &self.0 else {
            return wall;
        };
        let own = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let used = own + PROGRAMS.get();
        let mut time = time.lock().unwrap_or_else(PoisonError::into_inner);
        let before = time.threads.insert(thread::current().id(), used);
        time.spent += used.saturating_sub(before.unwrap_or(used));
        if time.deadline.is_some_and(|deadline| wall >= deadline) {
            time.spent += YEAR;
        }
        let start = *time.first_read.get_or_insert(wall);
        let elapsed = wall.saturating_duration_since(start);
        start + time.spent.max(elapsed / MOST_SLOWDOWN)
    }

    /// Starts timing now.
    pub fn timer(&self) -> Timer {
        Timer {
            clock: self.clone(),
            start: self.now(),
        }
    }
}

impl Timer {
    /// The time since it was started.
    pub fn elapsed(&self) -> Duration {
        self.clock.now().saturating_duration_since(self.start)
    }

    /// The clock's reading when this much time has passed.
    pub fn after(&self, time: Duration) -> Instant {
        self.start + time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn only_the_programs_of_threads_that_read_the_clock_count() {
        charge(HOUR);
        let timer = BudgetClock::of_cpu(None).timer();
        thread::spawn(|| charge(HOUR)).join().unwrap();
        assert!(timer.elapsed() < HOUR);
        charge(HOUR);
        assert!((HOUR..2 * HOUR).contains(&timer.elapsed()));
    }

    #[test]
    fn waiting_counts_for_little_and_a_deadline_ends_every_budget() {
        let (timer, wall) = (BudgetClock::of_cpu(None).timer(), Instant::now());
        thread::sleep(Duration::from_millis(100));
        assert!((Duration::from_millis(5)..wall.elapsed() / 2).contains(&timer.elapsed()));
        assert!(BudgetClock::of_cpu(Some(wall)).timer().elapsed() > HOUR);
    }
}
