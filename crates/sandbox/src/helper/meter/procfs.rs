//! What /proc says of a process. Any of it may vanish while it is read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use crate::helper::process_tree::ids_in;

/// Only `none` works without it, and then learns a program's memory when the program ends.
pub(crate) fn has_proc() -> bool {
    Path::new("/proc/self/status").exists()
}

pub(super) fn folder(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_pid()).into()
}

/// The folder of each thread.
pub(super) fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    let tasks = folder(pid).join("task");
    ids_in(&tasks).map(move |thread| tasks.join(thread.as_raw_pid().to_string()))
}

/// A file's text. A program chooses its own name, which need not be UTF-8.
pub(super) fn read(path: &Path) -> Option<String> {
    let mut bytes = Vec::with_capacity(4096);
    // `take` hides the file's type, which spares asking for a size that /proc does not know.
    File::open(path)
        .ok()?
        .take(u64::MAX)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    )
}

/// The number on the line that starts with `label`.
pub(super) fn field(text: &str, label: &str) -> Option<u64> {
    let start = text.find(&format!("\n{label}:"))? + label.len() + 2;
    text[start..].split_whitespace().next()?.parse().ok()
}

/// A process's memory, in bytes, and its threads.
#[derive(Debug)]
pub(super) struct ProcStatus {
    /// The folder of a thread that is alive.
    pub folder: PathBuf,
    pub peak: u64,
    /// Resident and swapped pages, and page tables.
    pub total: u64,
    pub anonymous: u64,
    pub file: u64,
    pub shared: u64,
    pub threads: u32,
}

impl ProcStatus {
    /// Once the first thread has exited, only the others' folders show the process's memory.
    pub(super) fn of(pid: Pid) -> Option<Self> {
        Self::in_folder(folder(pid)).or_else(|| threads(pid).find_map(Self::in_folder))
    }

    fn in_folder(folder: PathBuf) -> Option<Self> {
        let text = read(&folder.join("status"))?;
        let bytes = |label| field(&text, label).unwrap_or(0) << 10;
        Some(Self {
            total: (field(&text, "VmRSS")? << 10) + bytes("VmSwap") + bytes("VmPTE"),
            peak: bytes("VmHWM"),
            anonymous: bytes("RssAnon"),
            file: bytes("RssFile"),
            shared: bytes("RssShmem"),
            threads: field(&text, "Threads").unwrap_or(1) as u32,
            folder,
        })
    }
}

/// The counters of a process or of one thread.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ProcStat {
    /// It is running, or waits only for the machine: for a core or a disk.
    pub ready: bool,
    /// It is being reaped, and its time may be in its parent's already.
    pub dead: bool,
    /// Page faults, with those of the children that it has reaped. Major ones count too, since
    /// older kernels call the first touch of shared memory one.
    pub faults: u64,
    pub reaped_cpu: Duration,
}

impl ProcStat {
    pub(super) fn in_folder(folder: &Path) -> Option<Self> {
        Self::parse(
            &read(&folder.join("stat"))?,
            rustix::param::clock_ticks_per_second(),
        )
    }

    fn parse(text: &str, ticks_per_second: u64) -> Option<Self> {
        // The name comes second, in brackets, and may hold anything, brackets included.
        let fields: Vec<_> = text.rsplit_once(") ")?.1.splitn(16, ' ').collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Self {
            ready: matches!(fields[0], "R" | "D"),
            dead: fields[0] == "X",
            faults: (7..=10).map(number).sum::<Option<u64>>()?,
            reaped_cpu: Duration::from_millis(
                (number(13)? + number(14)?) * 1000 / ticks_per_second,
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_forge_the_counters() {
        let stat =
            ProcStat::parse("7 (a) R 0 0) S 1 7 1 0 -1 0 30 2 6 4 5 5 30 20 20 0 1", 100).unwrap();
        assert_eq!(
            stat,
            ProcStat {
                ready: false,
                dead: false,
                faults: 42,
                reaped_cpu: Duration::from_millis(500)
            }
        );
        assert_eq!(
            field("Name:\tVmRSS: 1\\nVmRSS: 1\nVmRSS:\t  900 kB\n", "VmRSS"),
            Some(900)
        );
    }
}
