//! *Hidden* memory: what a program holds that shows neither as resident pages nor as named files.
//!
//! That is the buffers of pipes and sockets, deleted files that are still open, and shared memory
//! that is no longer mapped. The kernel reports none of it exactly, so these are estimates. For a
//! program that does not try to hide memory they must come to zero.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use rustix::process::Pid;

use super::procfs::{self, ProcStat, ProcStatus};
use crate::Bytes;

/// What the kernel lets a pipe and a socket hold, at the sizes that programs cannot change.
const PIPE_PAGES: u64 = 16;
const SOCKET: u64 = 256 << 10;

/// Runtimes keep a few pipes and sockets that stay nearly empty.
const FREE_BUFFERS: u64 = 2 << 20;

/// Reading the list of mappings is worth it again after this many page faults.
const FAULTS_BETWEEN_READINGS: u64 = 256;

/// Past this many shared mappings, their visible sizes are no longer trusted.
const MOST_SHARED_MAPPINGS: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct HiddenMemory {
    /// Buffers of pipes and sockets, and shared memory whose pages have been unmapped.
    pub unmapped: Bytes,
    /// Open files that have been deleted from the scratch's device.
    pub deleted: Bytes,
    /// For each anonymous shared object, the most of it that was ever seen mapped.
    shared: BTreeMap<u64, u64>,
    faults_at_reading: u64,
}

impl HiddenMemory {
    /// `device` is the scratch's, if deleted files there are not otherwise counted.
    pub(crate) fn measure(&mut self, members: &[Pid], device: Option<u64>) {
        // Faults are read first. A page that came in between would otherwise count as unmapped.
        let faults: u64 = members
            .iter()
            .filter_map(|&pid| Some(ProcStat::in_folder(&procfs::folder(pid))?.faults))
            .sum();
        let statuses: Vec<_> = members
            .iter()
            .filter_map(|&pid| ProcStatus::of(pid))
            .collect();
        let page = rustix::param::page_size() as u64;
        let (mut buffers, mut deleted) = (BTreeMap::new(), BTreeMap::new());
        let descriptors = statuses
            .iter()
            .flat_map(|status| fs::read_dir(status.folder.join("fd")))
            .flatten()
            .flatten();
        for file in descriptors.flat_map(|descriptor| fs::metadata(descriptor.path())) {
            if file.file_type().is_fifo() {
                buffers.insert(file.ino(), PIPE_PAGES * page);
            } else if file.file_type().is_socket() {
                buffers.insert(file.ino(), SOCKET);
            } else if file.nlink() == 0 && Some(file.dev()) == device {
                deleted.insert(file.ino(), file.blocks() * 512);
            }
        }
        self.deleted = Bytes::new(deleted.values().sum());
        let buffers = buffers.values().sum::<u64>().saturating_sub(FREE_BUFFERS);
        self.unmapped = Bytes::new(buffers + self.unmapped_shared(faults, &statuses, page));
    }

    /// Anonymous shared memory outlives its mapping, and the kernel tells nobody how much of it
    /// there is. It is at most the objects' sizes, and at most what the page faults brought in.
    fn unmapped_shared(&mut self, faults: u64, statuses: &[ProcStatus], page: u64) -> u64 {
        if faults.abs_diff(self.faults_at_reading) >= FAULTS_BETWEEN_READINGS
            || !self.shared.is_empty()
        {
            self.faults_at_reading = faults;
            let before = std::mem::take(&mut self.shared);
            for maps in statuses
                .iter()
                .filter_map(|status| procfs::read(&status.folder.join("maps")))
            {
                for (object, extent) in maps.lines().filter_map(shared_extent) {
                    let largest = self
                        .shared
                        .entry(object)
                        .or_insert(before.get(&object).copied().unwrap_or(0));
                    *largest = extent.max(*largest);
                }
            }
        }
        let sizes = if self.shared.len() > MOST_SHARED_MAPPINGS {
            u64::MAX
        } else {
            self.shared
                .values()
                .fold(0u64, |sum, &size| sum.saturating_add(size))
        };
        let total = |measure: fn(&ProcStatus) -> u64| statuses.iter().map(measure).sum::<u64>();
        let touched = (faults * page).saturating_sub(total(|status| status.anonymous));
        sizes
            .min(touched)
            .saturating_sub(total(|status| status.shared))
    }
}

/// For a line of `maps` that shows anonymous shared memory: the object, and where the mapping ends in it.
fn shared_extent(line: &str) -> Option<(u64, u64)> {
    if !line.ends_with(" /dev/zero (deleted)") && !line.contains(" [anon_shmem:") {
        return None;
    }
    let hex = |text| u64::from_str_radix(text, 16).ok();
    let mut fields = line.split(' ');
    let (start, end) = fields.next()?.split_once('-')?;
    let (offset, object) = (fields.nth(1)?, fields.nth(1)?);
    Some((
        object.parse().ok()?,
        hex(offset)?.saturating_add(hex(end)? - hex(start)?),
    ))
}
