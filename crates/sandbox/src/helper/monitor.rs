//! Checks one run against its limits, and decides the single cause of its end.
//!
//! A *check* measures the run every [`TICK`]. The first limit that a check finds passed is the
//! cause. One more check follows the program's exit, so a clean exit past a limit is that limit.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use super::files::{DiskUsage, Scratch, WriteFolders};
use super::meter::{Clock, HiddenMemory, MemoryMeter, Throttle};
use super::process_tree::ProcessTree;
use crate::wire::{EndCause, SandboxLimits, StartRequest};
use crate::{Bytes, Limits, Usage};

/// The time between checks. A core faults in some tens of MiB in this time.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// Threads that have been joined linger for a moment.
const LINGERING_THREADS: u32 = 8;

pub(super) struct Monitor {
    limits: Limits,
    sandbox_limits: SandboxLimits,
    tree: ProcessTree,
    outputs: [Option<OwnedFd>; 2],
    clock: Clock,
    memory: MemoryMeter,
    hidden_memory: HiddenMemory,
    files: FileUsage,
    largest_stdout: Bytes,
    next_check: Instant,
    slow_checks: Throttle,
    stopped: Option<EndCause>,
}

impl Monitor {
    pub(super) fn new(
        launch: &StartRequest,
        sandbox_limits: SandboxLimits,
        tree: ProcessTree,
        outputs: [Option<OwnedFd>; 2],
    ) -> Self {
        Self {
            limits: launch.limits,
            sandbox_limits,
            outputs,
            clock: Clock::new(tree.started, launch.limits.cpu, launch.limits.wall),
            memory: MemoryMeter::default(),
            hidden_memory: HiddenMemory::default(),
            files: FileUsage::default(),
            largest_stdout: Bytes::default(),
            next_check: tree.started + TICK,
            slow_checks: Throttle::default(),
            tree,
            stopped: None,
        }
    }

    pub(super) fn until_check(&self) -> Duration {
        self.next_check.saturating_duration_since(Instant::now())
    }

    pub(super) fn has_ended(&mut self) -> bool {
        self.tree.leader_has_ended()
    }

    pub(super) fn renew(&mut self, cpu: Duration, wall: Duration) {
        self.clock.read(&self.tree, &self.tree.members());
        self.clock.renew(cpu, wall);
    }

    pub(super) fn usage(&mut self) -> Usage {
        let members = self.tree.members();
        self.clock.read(&self.tree, &members);
        self.memory.read(&self.tree, &members, Bytes::default());
        self.so_far()
    }

    pub(super) fn is_waiting(&self) -> bool {
        super::meter::is_waiting(&self.tree.members())
    }

    /// Whether the program may go on.
    pub(super) fn check(&mut self, scratch: &Scratch, folders: &WriteFolders) -> bool {
        self.stopped = self.inspect(scratch, folders);
        self.next_check = Instant::now() + TICK;
        self.stopped.is_none()
    }

    /// Kills what is left of the program. Also says whether it made files.
    pub(super) fn finish(
        mut self,
        scratch: &Scratch,
        folders: &WriteFolders,
    ) -> io::Result<(EndCause, Usage, bool)> {
        let status = self.tree.end()?;
        self.clock.close(&self.tree);
        let had_files = self.files.scratch.entries > 0;
        self.files = FileUsage::measure(scratch, folders, Bytes::default());
        self.memory
            .raise(self.tree.reaped_peak.max(self.files.scratch.bytes));
        let usage = self.so_far();

        let natural = match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
            None => EndCause::Exit(libc::WEXITSTATUS(status)),
            Some(libc::SIGSYS) => EndCause::SystemCall,
            Some(libc::SIGXFSZ) => {
                EndCause::Files(self.limits.output.max(self.sandbox_limits.scratch))
            }
            Some(signal) => EndCause::Signal(signal),
        };
        let passed = self
            .stopped
            .or_else(|| self.output_excess())
            .or(self.files_excess());
        Ok((
            passed
                .or(self.memory_excess())
                .or(self.clock.excess())
                .unwrap_or(natural),
            usage,
            had_files || self.files.scratch.entries > 0,
        ))
    }

    fn inspect(&mut self, scratch: &Scratch, folders: &WriteFolders) -> Option<EndCause> {
        let members = self.tree.members();
        self.slow_checks.when_due(|| {
            self.hidden_memory.measure(&members, scratch.device());
            self.files = FileUsage::measure(scratch, folders, self.hidden_memory.deleted);
        });
        let outputs = self.output_excess();
        // Output that was written and then truncated served as storage, so it counts as memory.
        let withdrawn = self.largest_stdout.saturating_sub(self.size_of(0));
        let elsewhere = self
            .files
            .scratch
            .bytes
            .saturating_add(self.hidden_memory.unmapped)
            .saturating_add(withdrawn);
        let threads = self.memory.read(&self.tree, &members, elsewhere);
        self.clock.tick(&self.tree, &members);

        let SandboxLimits {
            threads: most_threads,
            processes,
            ..
        } = self.sandbox_limits;
        // Without a filter nothing refuses the first process, so all count as threads only.
        let too_many = if processes > 0 && members.len() - 1 > processes as usize {
            Some(EndCause::Processes(processes))
        } else {
            let most = most_threads
                .saturating_add(processes)
                .saturating_add(LINGERING_THREADS);
            (threads > most).then_some(EndCause::Threads(most_threads))
        };
        outputs
            .or(self.files_excess())
            .or(too_many)
            .or(self.memory_excess())
            .or(self.clock.excess())
    }

    fn output_excess(&mut self) -> Option<EndCause> {
        self.largest_stdout = self.largest_stdout.max(self.size_of(0));
        if self.largest_stdout > self.limits.output {
            Some(EndCause::Stdout)
        } else {
            (self.size_of(1) > self.limits.output).then_some(EndCause::Stderr)
        }
    }

    fn size_of(&self, output: usize) -> Bytes {
        let stat = self.outputs[output]
            .as_ref()
            .and_then(|file| rustix::fs::fstat(file).ok());
        Bytes::new(stat.map_or(0, |stat| stat.st_size as u64))
    }

    fn files_excess(&self) -> Option<EndCause> {
        let (FileUsage { scratch, folders }, most) = (self.files, self.sandbox_limits.scratch);
        (scratch.bytes.max(folders) > most || scratch.entries > self.sandbox_limits.entries())
            .then_some(EndCause::Files(most))
    }

    fn memory_excess(&self) -> Option<EndCause> {
        (self.memory.peak() > self.limits.memory).then_some(EndCause::Memory)
    }

    fn so_far(&self) -> Usage {
        Usage {
            cpu: self.clock.cpu(),
            wall: self.tree.started.elapsed(),
            memory: self.memory.peak(),
        }
    }
}

/// What a program has added to the places where it may write.
#[derive(Clone, Copy, Default)]
struct FileUsage {
    scratch: DiskUsage,
    folders: Bytes,
}

impl FileUsage {
    fn measure(scratch: &Scratch, folders: &WriteFolders, deleted: Bytes) -> Self {
        let mut scratch = scratch.growth();
        scratch.bytes = scratch.bytes.saturating_add(deleted);
        Self {
            scratch,
            folders: folders.growth(),
        }
    }
}
