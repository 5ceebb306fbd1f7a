//! Samples the memory of `judge stress` and of its hosts over a long run.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::workload::Workload;
use crate::{Outcome, Summary};

const PERIODS: usize = 10;
/// A process that lasts from one sample to the next is a host or a helper, not a cold run.
const SAMPLE_EVERY: Duration = Duration::from_millis(500);

/// Each process's parent and resident MiB.
type Processes = HashMap<u32, (u32, f64)>;

/// Runs the workloads side by side, and prints the highest figures of each tenth of the time.
pub(crate) fn sample(workloads: &[&Workload], judge: &Path, seconds: f64) -> Outcome<()> {
    let mut judges = Vec::new();
    print!(
        "Resident MiB, judge + its helpers and hosts\n{:>8}",
        "seconds"
    );
    for workload in workloads {
        Summary::of(&mut workload.stress(judge, 0.1))?;
        print!("{:>18}", workload.name);
    }
    println!();
    for workload in workloads {
        judges.push(
            workload
                .stress(judge, seconds + 2.0)
                .stdout(Stdio::piped())
                .spawn()?,
        );
    }
    let period = seconds / PERIODS as f64;
    let started = Instant::now();
    let mut before = processes()?;
    for number in 1..=PERIODS {
        let mut highest = vec![(0.0f64, 0.0f64); judges.len()];
        while started.elapsed().as_secs_f64() < period * number as f64 {
            sleep(SAMPLE_EVERY);
            let now = processes()?;
            for (judge, (own, hosts)) in judges.iter().zip(&mut highest) {
                *own = own.max(now.get(&judge.id()).map_or(0.0, |&(_, size)| size));
                *hosts = hosts.max(descendants(judge.id(), &now, &before));
            }
            before = now;
        }
        print!("{:>8.0}", period * number as f64);
        for (own, hosts) in highest {
            print!("{:>18}", format!("{own:.1} + {hosts:.1}"));
        }
        println!();
    }
    print!("{:>8}", "cases");
    for judge in judges {
        print!(
            "{:>18}",
            Summary::read(&judge.wait_with_output()?.stdout)?.cases
        );
    }
    println!();
    Ok(())
}

fn descendants(root: u32, now: &Processes, before: &Processes) -> f64 {
    let children = now
        .iter()
        .filter(|&(id, &(parent, _))| parent == root && before.contains_key(id));
    children
        .map(|(&id, &(_, size))| size + descendants(id, now, before))
        .sum()
}

fn processes() -> Outcome<Processes> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        let number = |key: &str| -> Option<u32> {
            let line = status.lines().find_map(|line| line.strip_prefix(key))?;
            line.split_whitespace().next()?.parse().ok()
        };
        Some((
            id,
            (number("PPid:")?, f64::from(number("VmRSS:")?) / 1024.0),
        ))
    };
    Ok(fs::read_dir("/proc")?.flatten().filter_map(read).collect())
}
