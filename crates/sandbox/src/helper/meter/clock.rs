//! CPU time, and the elapsed time that counts against the wall limit.
//!
//! Elapsed time is *charged* in full while the program sleeps or blocks. While it is ready to run,
//! only the CPU time that it got is charged. So a busy machine alone must never cause a timeout.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::procfs::{self, ProcStat};
use crate::helper::process_tree::ProcessTree;
use crate::wire::EndCause;

/// However busy the machine is, a run ends after this many times its wall limit, plus the grace.
const MOST_WALL_FACTOR: u32 = 30;
const GRACE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Clock {
    cpu: Duration,
    /// Each live process's own time when it was last seen, and the sum of those now gone. The
    /// kernel forgets the time of a child whose parent ignores SIGCHLD.
    seen: BTreeMap<i32, Duration>,
    vanished: Duration,
    period: LimitPeriod,
}

/// The stretch of a run to which its present time limits apply.
#[derive(Debug)]
struct LimitPeriod {
    opened: Instant,
    cpu_before: Duration,
    cpu_limit: Duration,
    wall_limit: Duration,
    /// Elapsed time, less that spent waiting for the machine.
    charged: Duration,
    last_tick: (Instant, Duration),
}

impl LimitPeriod {
    fn new(
        opened: Instant,
        cpu_before: Duration,
        cpu_limit: Duration,
        wall_limit: Duration,
    ) -> Self {
        Self {
            opened,
            cpu_before,
            cpu_limit,
            wall_limit,
            charged: Duration::ZERO,
            last_tick: (opened, cpu_before),
        }
    }
}

impl Clock {
    pub(crate) fn new(started: Instant, cpu: Duration, wall: Duration) -> Self {
        Self {
            cpu: Duration::ZERO,
            seen: BTreeMap::new(),
            vanished: Duration::ZERO,
            period: LimitPeriod::new(started, Duration::ZERO, cpu, wall),
        }
    }

    pub(crate) fn cpu(&self) -> Duration {
        self.cpu
    }

    pub(crate) fn renew(&mut self, cpu: Duration, wall: Duration) {
        self.period = LimitPeriod::new(Instant::now(), self.cpu, cpu, wall);
    }

    /// Brings the CPU time up to date. Both sums can only fall short, so the larger is the truer.
    pub(crate) fn read(&mut self, tree: &ProcessTree, members: &[Pid]) {
        // Parents are read first: a child reaped in between is then missed once, not counted twice.
        let (mut reaped, mut live) = (Duration::ZERO, BTreeMap::new());
        for &pid in members {
            let stat = ProcStat::in_folder(&procfs::folder(pid));
            if !stat.as_ref().is_some_and(|stat| stat.dead) {
                reaped += stat.map_or(Duration::ZERO, |stat| stat.reaped_cpu);
                live.extend(cpu_of(pid).map(|cpu| (pid.as_raw_pid(), cpu)));
            }
        }
        let gone = self.seen.iter().filter(|(pid, _)| !live.contains_key(pid));
        self.vanished += gone.map(|(_, &cpu)| cpu).sum::<Duration>();
        let own: Duration = live.values().sum();
        self.seen = live;
        self.cpu = self
            .cpu
            .max(own + self.vanished.max(reaped + tree.reaped_cpu));
    }

    /// Charges the time since the last tick: all of it if the program is asleep, and otherwise
    /// only as much as it was given a core for.
    pub(crate) fn tick(&mut self, tree: &ProcessTree, members: &[Pid]) {
        self.read(tree, members);
        let now = Instant::now();
        let (then, cpu_then) = std::mem::replace(&mut self.period.last_tick, (now, self.cpu));
        let (elapsed, ran) = (now - then, self.cpu - cpu_then);
        let held_back = ran < elapsed
            && self.period.wall_limit != Duration::MAX
            && members.iter().any(|&pid| is_ready(pid));
        self.period.charged += if held_back { ran } else { elapsed };
    }

    /// Takes the kernel's exact total, once everything has been reaped.
    pub(crate) fn close(&mut self, tree: &ProcessTree) {
        self.cpu = self.cpu.max(tree.reaped_cpu);
    }

    pub(crate) fn excess(&self) -> Option<EndCause> {
        let LimitPeriod {
            opened,
            cpu_before,
            cpu_limit,
            wall_limit,
            charged,
            ..
        } = self.period;
        let used = self.cpu - cpu_before;
        if used > cpu_limit {
            Some(EndCause::Cpu)
        } else if charged > wall_limit {
            Some(if used * 2 > charged {
                EndCause::Wall
            } else {
                EndCause::Idle
            })
        } else {
            (opened.elapsed()
                > wall_limit
                    .saturating_mul(MOST_WALL_FACTOR)
                    .saturating_add(GRACE))
            .then_some(EndCause::Wall)
        }
    }
}

/// The exact CPU time of all of a process's threads, past and present.
fn cpu_of(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: both pointers are to local values.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn is_ready(pid: Pid) -> bool {
    procfs::threads(pid).any(|thread| ProcStat::in_folder(&thread).is_some_and(|stat| stat.ready))
}
