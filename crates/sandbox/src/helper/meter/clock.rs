//! CPU time, and the elapsed time that is the program's own doing.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::procfs::{self, Stat};
use crate::helper::tree::Tree;
use crate::wire::Cause;

/// However busy the machine is, a run ends after this many times its wall limit, plus the grace.
const PATIENCE: u32 = 30;
const GRACE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Clock {
    cpu: Duration,
    /// Each live process's own time when it was last seen, and the sum of those now gone. The
    /// kernel forgets the time of a child whose parent ignores SIGCHLD.
    seen: BTreeMap<i32, Duration>,
    vanished: Duration,
    window: Window,
}

/// The stretch of a run to which its present time limits apply.
#[derive(Debug)]
struct Window {
    opened: Instant,
    cpu_before: Duration,
    cpu_limit: Duration,
    wall_limit: Duration,
    /// Elapsed time, less that spent waiting for the machine.
    charged: Duration,
    last_tick: (Instant, Duration),
}

impl Window {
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
            window: Window::new(started, Duration::ZERO, cpu, wall),
        }
    }

    pub(crate) fn cpu(&self) -> Duration {
        self.cpu
    }

    pub(crate) fn renew(&mut self, cpu: Duration, wall: Duration) {
        self.window = Window::new(Instant::now(), self.cpu, cpu, wall);
    }

    /// Brings the CPU time up to date. Both sums can only fall short, so the larger is the truer.
    pub(crate) fn read(&mut self, tree: &Tree, members: &[Pid]) {
        // Parents are read first: a child reaped in between is then missed once, not counted twice.
        let (mut reaped, mut live) = (Duration::ZERO, BTreeMap::new());
        for &pid in members {
            let stat = Stat::in_folder(&procfs::folder(pid));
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
    pub(crate) fn tick(&mut self, tree: &Tree, members: &[Pid]) {
        self.read(tree, members);
        let now = Instant::now();
        let (then, cpu_then) = std::mem::replace(&mut self.window.last_tick, (now, self.cpu));
        let (elapsed, ran) = (now - then, self.cpu - cpu_then);
        let held_back = ran < elapsed
            && self.window.wall_limit != Duration::MAX
            && members.iter().any(|&pid| is_ready(pid));
        self.window.charged += if held_back { ran } else { elapsed };
    }

    /// Takes the kernel's exact total, once everything has been reaped.
    pub(crate) fn close(&mut self, tree: &Tree) {
        self.cpu = self.cpu.max(tree.reaped_cpu);
    }

    pub(crate) fn excess(&self) -> Option<Cause> {
        let Window {
            opened,
            cpu_before,
            cpu_limit,
            wall_limit,
            charged,
            ..
        } = self.window;
        let used = self.cpu - cpu_before;
        if used > cpu_limit {
            Some(Cause::Cpu)
        } else if charged > wall_limit {
            Some(if used * 2 > charged {
                Cause::Wall
            } else {
                Cause::Idle
            })
        } else {
            (opened.elapsed() > wall_limit.saturating_mul(PATIENCE).saturating_add(GRACE))
                .then_some(Cause::Wall)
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
    procfs::threads(pid).any(|thread| Stat::in_folder(&thread).is_some_and(|stat| stat.ready))
}
