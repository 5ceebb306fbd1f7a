//! The peak of a program's real memory.
//!
//! It is the larger of the kernel's own peak for any one process, and the highest sum that a
//! reading has found over all of them. It may fall short of the truth, but must never exceed it:
//! a page that processes share counts once.

use rustix::process::Pid;

use super::Throttle;
use super::procfs::{self, ProcStatus};
use crate::Bytes;
use crate::helper::process_tree::ProcessTree;

#[derive(Debug, Default)]
pub(crate) struct MemoryMeter {
    peak: Bytes,
    exact_sum: Throttle,
}

impl MemoryMeter {
    pub(crate) fn peak(&self) -> Bytes {
        self.peak
    }

    pub(crate) fn raise(&mut self, to: Bytes) {
        self.peak = self.peak.max(to);
    }

    /// Takes a reading, adding memory that is held `elsewhere`. Gives the number of threads.
    pub(crate) fn read(&mut self, tree: &ProcessTree, members: &[Pid], elsewhere: Bytes) -> u32 {
        let statuses: Vec<_> = members
            .iter()
            .filter_map(|&pid| Some((pid, ProcStatus::of(pid)?)))
            .collect();
        let largest = |measure: fn(&ProcStatus) -> u64| {
            statuses
                .iter()
                .map(|(_, status)| measure(status))
                .max()
                .unwrap_or(0)
        };
        // The kernel's own peak covers the moments between readings.
        self.raise(Bytes::new(largest(|status| status.peak)));
        self.raise(Bytes::new(largest(|status| status.total)).saturating_add(elsewhere));

        // A plain sum counts shared pages many times. The exact one walks every page table, so
        // it is taken only when it could raise the peak noticeably.
        let private: u64 = statuses
            .iter()
            .map(|(_, status)| status.total.saturating_sub(status.file))
            .sum();
        let at_most = (private + largest(|status| status.file)).saturating_add(elsewhere.get());
        if at_most.saturating_sub(self.peak.get()) > (self.peak.get() / 50).max(1 << 20)
            && let Some(exact) = self.exact_sum.when_due(|| proportional(tree, &statuses))
        {
            let exact = exact.saturating_add(largest(|status| status.file));
            self.raise(Bytes::new(
                exact.saturating_add(elsewhere.get()).min(at_most),
            ));
        }
        statuses.iter().map(|(_, status)| status.threads).sum()
    }
}

/// The processes' memory apart from mapped files, with each shared page counted once.
fn proportional(tree: &ProcessTree, statuses: &[(Pid, ProcStatus)]) -> u64 {
    let share = |status: &ProcStatus| {
        let text = procfs::read(&status.folder.join("smaps_rollup"))?;
        let field = |label| procfs::field(&text, label).unwrap_or(0) << 10;
        Some(field("Pss").saturating_sub(field("Pss_File")) + field("SwapPss"))
    };
    let mut sum = 0;
    let mut counted: Vec<Pid> = Vec::new();
    for (pid, status) in statuses {
        if !counted.iter().any(|&other| tree.share_memory(other, *pid)) {
            sum += share(status).unwrap_or(0);
            counted.push(*pid);
        }
    }
    // When a process ends in mid-count, its share of a page moves to those that are counted later.
    if counted.iter().all(|&pid| ProcStatus::of(pid).is_some()) {
        sum
    } else {
        0
    }
}
