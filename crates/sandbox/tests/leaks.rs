//! Ten thousand runs leave nothing behind. A test binary of its own, so that it can count its
//! descriptors and children undisturbed.

use std::fs;
use std::path::Path;
use std::time::Duration;

use judge_sandbox::{
    Blob, Bytes, Cancel, Command, Ending, Isolation, Limits, Sandbox, SandboxLayout, probe,
};

const RUNS: usize = 10_000;
const RUNS_IN_A_SANDBOX: usize = 500;

/// What a process holds, and likewise each of its children.
#[derive(Debug, PartialEq)]
struct Holdings {
    descriptors: usize,
    mounts: usize,
    children: Vec<Holdings>,
}

impl Holdings {
    fn of(process: &Path) -> Self {
        let threads = fs::read_dir(process.join("task")).unwrap();
        let children: String = threads
            .map(|thread| fs::read_to_string(thread.unwrap().path().join("children")).unwrap())
            .collect();
        Self {
            descriptors: fs::read_dir(process.join("fd")).unwrap().count(),
            mounts: fs::read_to_string(process.join("mountinfo"))
                .unwrap()
                .lines()
                .count(),
            children: children
                .split_whitespace()
                .map(|child| Self::of(&Path::new("/proc").join(child)))
                .collect(),
        }
    }

    fn own() -> Self {
        Self::of("/proc/self".as_ref())
    }
}

#[test]
fn ten_thousand_runs_leak_no_process_descriptor_mount_or_file() {
    let limits = Limits {
        cpu: Duration::from_secs(10),
        wall: Duration::from_secs(30),
        memory: Bytes::mib(256),
        output: Bytes::mib(1),
    };
    let plain = Command::new("/bin/true", limits);
    let untidy = Command {
        args: ["-c", "test ! -e left && cp given left && { sleep 20 & }"]
            .map(Into::into)
            .to_vec(),
        files: vec![("given".into(), Blob::from(vec![0; 1 << 20]))],
        collect: vec!["left".into()],
        ..Command::new("/bin/sh", limits)
    };
    let layout = SandboxLayout {
        processes: 4,
        ..SandboxLayout::default()
    };
    let cancel = Cancel::new().unwrap();
    let levels = [Isolation::Full, Isolation::Basic, Isolation::None]
        .into_iter()
        .filter(|&level| probe(level).is_ok());

    let before = Holdings::own();
    for level in levels
        .collect::<Vec<_>>()
        .into_iter()
        .cycle()
        .take(RUNS / RUNS_IN_A_SANDBOX)
    {
        let sandbox = Sandbox::open(level, &layout, &cancel).unwrap();
        let settled = |command| {
            assert_eq!(
                sandbox.run(command).unwrap().ending,
                Ending::Exited(0),
                "{level}"
            );
            // The helper's last act in a run is to reply, so it holds nothing of this one.
            Holdings::own()
        };
        let opened = settled(&plain);
        for run in 2..RUNS_IN_A_SANDBOX {
            let command = if run % 100 < 2 { &untidy } else { &plain };
            assert_eq!(
                sandbox.run(command).unwrap().ending,
                Ending::Exited(0),
                "{level}"
            );
        }
        assert_eq!(settled(&plain), opened, "{level}");
        let scratch = sandbox.scratch().to_owned();
        drop(sandbox);
        assert!(!scratch.exists(), "{level}");
        assert_eq!(Holdings::own(), before, "{level}");
    }
}
