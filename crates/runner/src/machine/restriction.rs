//! The limits that the judge itself is under, and could not lift.

use std::path::Path;
use std::{fmt, fs};

use judge_sandbox::Bytes;
use rustix::process::{Resource, getrlimit};

use crate::key::{KeyBuilder, KeyPart};

/// A hard limit that is low enough for a right program to meet it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Restriction {
    Stack(Bytes),
    AddressSpace(Bytes),
    Data(Bytes),
    FileSize(Bytes),
    CpuSeconds(u64),
    OpenFiles(u64),
    UserThreads(u64),
    GroupThreads(u64),
}

impl Restriction {
    pub(super) fn in_force() -> Vec<Self> {
        let below = |resource, enough| getrlimit(resource).maximum.filter(|&it| it < enough);
        let bytes = |resource, enough: Bytes| below(resource, enough.get()).map(Bytes::new);
        let found = [
            bytes(Resource::Stack, Bytes::mib(2048)).map(Self::Stack),
            // Runtimes reserve far more than they use: a JVM a stack of up to 1 GiB for each
            // thread, and a sanitizer terabytes.
            bytes(Resource::As, Bytes::mib(64 << 20)).map(Self::AddressSpace),
            bytes(Resource::Data, Bytes::mib(64 << 20)).map(Self::Data),
            bytes(Resource::Fsize, Bytes::mib(512)).map(Self::FileSize),
            below(Resource::Cpu, 3600).map(Self::CpuSeconds),
            below(Resource::Nofile, 512).map(Self::OpenFiles),
            below(Resource::Nproc, ENOUGH_THREADS).map(Self::UserThreads),
            group_threads()
                .filter(|&it| it < ENOUGH_THREADS)
                .map(Self::GroupThreads),
        ];
        found.into_iter().flatten().collect()
    }

    /// What sets it, and the limit in bytes, seconds or things.
    fn setting(self) -> (&'static str, u64) {
        match self {
            Self::Stack(most) => ("ulimit -s", most.get()),
            Self::AddressSpace(most) => ("ulimit -v", most.get()),
            Self::Data(most) => ("ulimit -d", most.get()),
            Self::FileSize(most) => ("ulimit -f", most.get()),
            Self::CpuSeconds(most) => ("ulimit -t", most),
            Self::OpenFiles(most) => ("ulimit -n", most),
            Self::UserThreads(most) => ("ulimit -u", most),
            Self::GroupThreads(most) => ("pids.max", most),
        }
    }
}

/// Several programs of 256 threads each.
const ENOUGH_THREADS: u64 = 1024;

/// The lowest limit on threads among the judge's control group and those above it.
fn group_threads() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controller, group) = line.split_once(':')?.1.split_once(":/")?;
        let top = Path::new("/sys/fs/cgroup").join(controller);
        let limit = |group: &Path| {
            let text = fs::read_to_string(top.join(group).join("pids.max")).ok()?;
            text.trim().parse::<u64>().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.min()
}

impl fmt::Display for Restriction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = match self {
            Self::Stack(most) => format!("{most} of stack"),
            Self::AddressSpace(most) => format!("{most} of address space"),
            Self::Data(most) => format!("{most} of data"),
            Self::FileSize(most) => format!("{most} for a file or an output"),
            Self::CpuSeconds(most) => format!("{most} s of CPU time"),
            Self::OpenFiles(most) => format!("{most} open files"),
            Self::UserThreads(most) | Self::GroupThreads(most) => {
                format!("{most} processes and threads")
            }
        };
        let setting = self.setting().0;
        write!(
            out,
            "judge was started under a hard limit of {limit} (`{setting}`)"
        )
    }
}

impl KeyPart for Restriction {
    fn add_to(&self, key: &mut KeyBuilder) {
        key.add(self.setting());
    }
}
