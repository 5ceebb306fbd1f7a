//! One run held against its limits, and the single cause of its end.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use super::files::{Held, Scratch, WriteFolders};
use super::meter::{Clock, Gauge, Holdings, Pacer};
use super::tree::Tree;
use crate::wire::{Allowance, Cause, Launch};
use crate::{Bytes, Limits, Usage};

/// The time between checks. A core faults in some tens of MiB in this time.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// Threads that have been joined linger for a moment.
const LINGERING_THREADS: u32 = 8;

pub(super) struct Run {
    limits: Limits,
    allowance: Allowance,
    tree: Tree,
    outputs: [Option<OwnedFd>; 2],
    clock: Clock,
    gauge: Gauge,
    holdings: Holdings,
    files: Files,
    largest_stdout: Bytes,
    next_check: Instant,
    surveys: Pacer,
    stopped: Option<Cause>,
}

impl Run {
    pub(super) fn new(
        launch: &Launch,
        allowance: Allowance,
        tree: Tree,
        outputs: [Option<OwnedFd>; 2],
    ) -> Self {
        Self {
            limits: launch.limits,
            allowance,
            outputs,
            clock: Clock::new(tree.started, launch.limits.cpu, launch.limits.wall),
            gauge: Gauge::default(),
            holdings: Holdings::default(),
            files: Files::default(),
            largest_stdout: Bytes::default(),
            next_check: tree.started + TICK,
            surveys: Pacer::default(),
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
        self.gauge.read(&self.tree, &members, Bytes::default());
        self.so_far()
    }

    /// Whether the program may go on.
    pub(super) fn check(&mut self, scratch: &Scratch, folders: &WriteFolders) -> bool {
        self.stopped = self.inspect(scratch, folders);
        self.next_check = Instant::now() + TICK;
        self.stopped.is_none()
    }

    /// Kills what is left of the program.
    pub(super) fn finish(
        mut self,
        scratch: &Scratch,
        folders: &WriteFolders,
    ) -> io::Result<(Cause, Usage)> {
        let status = self.tree.end()?;
        self.clock.close(&self.tree);
        self.files = Files::weigh(scratch, folders, Bytes::default());
        self.gauge
            .raise(self.tree.reaped_peak.max(self.files.scratch.bytes));
        let usage = self.so_far();

        let natural = match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
            None => Cause::Exit(libc::WEXITSTATUS(status)),
            Some(libc::SIGSYS) => Cause::SystemCall,
            Some(libc::SIGXFSZ) => Cause::Files(self.limits.output.max(self.allowance.scratch)),
            Some(signal) => Cause::Signal(signal),
        };
        let passed = self
            .stopped
            .or_else(|| self.weigh_outputs())
            .or(self.files_excess());
        Ok((
            passed
                .or(self.memory_excess())
                .or(self.clock.excess())
                .unwrap_or(natural),
            usage,
        ))
    }

    fn inspect(&mut self, scratch: &Scratch, folders: &WriteFolders) -> Option<Cause> {
        let members = self.tree.members();
        self.surveys.when_due(|| {
            self.holdings.survey(&members, scratch.device());
            self.files = Files::weigh(scratch, folders, self.holdings.deleted);
        });
        let outputs = self.weigh_outputs();
        // Output that was taken back was storage.
        let withdrawn = self.largest_stdout.saturating_sub(self.size_of(0));
        let elsewhere = self
            .files
            .scratch
            .bytes
            .saturating_add(self.holdings.unmapped)
            .saturating_add(withdrawn);
        let threads = self.gauge.read(&self.tree, &members, elsewhere);
        self.clock.tick(&self.tree, &members);

        let Allowance {
            threads: most_threads,
            processes,
            ..
        } = self.allowance;
        // Without a filter nothing refuses the first process, so all count as threads only.
        let crowd = if processes > 0 && members.len() - 1 > processes as usize {
            Some(Cause::Processes(processes))
        } else {
            let most = most_threads
                .saturating_add(processes)
                .saturating_add(LINGERING_THREADS);
            (threads > most).then_some(Cause::Threads(most_threads))
        };
        outputs
            .or(self.files_excess())
            .or(crowd)
            .or(self.memory_excess())
            .or(self.clock.excess())
    }

    fn weigh_outputs(&mut self) -> Option<Cause> {
        self.largest_stdout = self.largest_stdout.max(self.size_of(0));
        if self.largest_stdout > self.limits.output {
            Some(Cause::Stdout)
        } else {
            (self.size_of(1) > self.limits.output).then_some(Cause::Stderr)
        }
    }

    fn size_of(&self, output: usize) -> Bytes {
        let stat = self.outputs[output]
            .as_ref()
            .and_then(|file| rustix::fs::fstat(file).ok());
        Bytes::new(stat.map_or(0, |stat| stat.st_size as u64))
    }

    fn files_excess(&self) -> Option<Cause> {
        let (Files { scratch, folders }, most) = (self.files, self.allowance.scratch);
        (scratch.bytes.max(folders) > most || scratch.entries > self.allowance.entries())
            .then_some(Cause::Files(most))
    }

    fn memory_excess(&self) -> Option<Cause> {
        (self.gauge.peak() > self.limits.memory).then_some(Cause::Memory)
    }

    fn so_far(&self) -> Usage {
        Usage {
            cpu: self.clock.cpu(),
            wall: self.tree.started.elapsed(),
            memory: self.gauge.peak(),
        }
    }
}

/// What a program has added to the places where it may write.
#[derive(Clone, Copy, Default)]
struct Files {
    scratch: Held,
    folders: Bytes,
}

impl Files {
    fn weigh(scratch: &Scratch, folders: &WriteFolders, deleted: Bytes) -> Self {
        let mut scratch = scratch.growth();
        scratch.bytes = scratch.bytes.saturating_add(deleted);
        Self {
            scratch,
            folders: folders.growth(),
        }
    }
}
