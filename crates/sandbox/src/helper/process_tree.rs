//! A program and everything that it started: finding, killing and reaping them.
//!
//! Signals go only to ids that cannot have been reused: those of children not yet reaped, and
//! their groups.

use std::fs;
use std::io;
use std::mem::MaybeUninit;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::Bytes;
use crate::confine::checked;
use crate::confine::filter::FilterToken;

/// How far a program's processes can spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProcessScope {
    /// The filter allows no second process.
    Alone,
    /// The filter keeps them all in the first one's group.
    Group,
    /// There is no filter.
    Anywhere,
}

#[derive(Debug)]
pub(super) struct ProcessTree {
    leader: Pid,
    scope: ProcessScope,
    token: FilterToken,
    pub started: Instant,
    /// The CPU time of the processes reaped so far, and of those that they reaped.
    pub reaped_cpu: Duration,
    /// The largest peak among them.
    pub reaped_peak: Bytes,
}

impl ProcessTree {
    pub(super) fn new(
        leader: Pid,
        started: Instant,
        scope: ProcessScope,
        token: FilterToken,
    ) -> Self {
        Self {
            leader,
            scope,
            token,
            started,
            reaped_cpu: Duration::ZERO,
            reaped_peak: Bytes::default(),
        }
    }

    /// Its processes, as a rule parents before children.
    pub(super) fn members(&self) -> Vec<Pid> {
        let helper = rustix::process::getpid();
        let mut members = vec![self.leader];
        if self.scope != ProcessScope::Alone {
            members.extend(
                session(helper)
                    .into_iter()
                    .filter(|&pid| pid != helper && pid != self.leader),
            );
        }
        members
    }

    /// Whether two processes have one address space, as a `vfork` parent and child do.
    pub(super) fn share_memory(&self, one: Pid, other: Pid) -> bool {
        const KCMP_VM: i64 = 1;
        let [one, other] = [one, other].map(|pid| pid.as_raw_pid().into());
        // SAFETY: this kind of comparison takes no pointer.
        let order = unsafe { self.token.call(libc::SYS_kcmp, [one, other, KCMP_VM, 0, 0]) };
        matches!(order, Ok(0))
    }

    /// Reaps orphans that have ended. The leader stays a zombie, which reserves its group's id.
    pub(super) fn leader_has_ended(&mut self) -> bool {
        loop {
            let mut child = MaybeUninit::<libc::siginfo_t>::zeroed();
            let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
            // SAFETY: the structure is zeroed, so its id is valid whether or not the call fills it.
            let pid = unsafe {
                libc::waitid(libc::P_ALL, 0, child.as_mut_ptr(), options);
                child.assume_init().si_pid()
            };
            if pid == 0 || pid == self.leader.as_raw_pid() || self.reap(pid, 0).is_err() {
                return pid == self.leader.as_raw_pid();
            }
        }
    }

    /// Kills whatever is left and reaps all of it. Gives the leader's wait status.
    pub(super) fn end(&mut self) -> io::Result<i32> {
        // These fail only when there is nothing left to kill.
        let _ = kill_process_group(self.leader, Signal::KILL);
        let _ = kill_process(self.leader, Signal::KILL);
        let status = self
            .reap(self.leader.as_raw_pid(), 0)?
            .ok_or(io::ErrorKind::NotFound)?;
        match self.scope {
            ProcessScope::Alone => {}
            ProcessScope::Group => while self.reap(-1, 0).is_ok() {},
            ProcessScope::Anywhere => {
                while let Ok(reaped) = self.reap(-1, libc::WNOHANG) {
                    if reaped.is_none() && !(kill_children() && self.reap(-1, 0).is_ok()) {
                        break;
                    }
                }
            }
        }
        Ok(status)
    }

    fn reap(&mut self, pid: i32, options: i32) -> io::Result<Option<i32>> {
        let mut status = 0;
        let mut usage = MaybeUninit::<libc::rusage>::zeroed();
        // SAFETY: both pointers are to local values, and a zeroed `rusage` is valid.
        let (reaped, usage) = unsafe {
            (
                checked(libc::wait4(
                    pid,
                    &raw mut status,
                    options | libc::__WALL,
                    usage.as_mut_ptr(),
                ))?,
                usage.assume_init(),
            )
        };
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.reaped_peak = self.reaped_peak.max(Bytes::kib(usage.ru_maxrss as u64));
        Ok((reaped != 0).then_some(status))
    }
}

/// The processes of a session.
pub(super) fn session(leader: Pid) -> Vec<Pid> {
    // SAFETY: `getsid` takes no pointer.
    let is_member = |pid: &Pid| unsafe { libc::getsid(pid.as_raw_pid()) } == leader.as_raw_pid();
    ids_in("/proc".as_ref()).filter(is_member).collect()
}

/// The entries of a folder of /proc that are process or thread ids.
pub(super) fn ids_in(folder: &Path) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// Kills the orphans that have come to the helper. Says whether there was one.
fn kill_children() -> bool {
    let children = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    let children = children
        .split_whitespace()
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?));
    children
        .filter(|&child| kill_process(child, Signal::KILL).is_ok())
        .count()
        > 0
}
