//! The peak of a program's real memory.

use rustix::process::Pid;

use super::Pacer;
use super::procfs::{self, Status};
use crate::Bytes;
use crate::helper::tree::Tree;

#[derive(Debug, Default)]
pub(crate) struct Gauge {
    peak: Bytes,
    exact_sum: Pacer,
}

impl Gauge {
    pub(crate) fn peak(&self) -> Bytes {
        self.peak
    }

    pub(crate) fn raise(&mut self, to: Bytes) {
        self.peak = self.peak.max(to);
    }

    /// Takes a reading, adding memory that is held `elsewhere`. Gives the number of threads.
    pub(crate) fn read(&mut self, tree: &Tree, members: &[Pid], elsewhere: Bytes) -> u32 {
        let statuses: Vec<_> = members
            .iter()
            .filter_map(|&pid| Some((pid, Status::of(pid)?)))
            .collect();
        let largest = |measure: fn(&Status) -> u64| {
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
fn proportional(tree: &Tree, statuses: &[(Pid, Status)]) -> u64 {
    let share = |status: &Status| {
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
    if counted.iter().all(|&pid| Status::of(pid).is_some()) {
        sum
    } else {
        0
    }
}
