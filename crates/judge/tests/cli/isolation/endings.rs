//! However the judge ends, nothing of its sandboxes remains.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::arena::Arena;
use super::rig::{Rig, Started, User, json_of, succeed};
use crate::support::wait_until;

/// A judge whose program is running, and the processes below it, each before its children.
fn judging(rig: &Rig, level: &str) -> (Started, Vec<u32>) {
    let line = format!(
        "./judge test programs/sleep.c -p arena/problem --time-limit 30 -j 1 --json --sandbox {level}"
    );
    let judge = Started(
        rig.command(line.split(' '))
            .process_group(0)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let is_program = |pid: &u32| {
        fs::read_link(format!("/proc/{pid}/exe"))
            .is_ok_and(|exe| exe.starts_with(rig.path("cache")))
    };
    let mut tree = Vec::new();
    wait_until("the program runs", || {
        tree = descendants(judge.0.id());
        tree.last().is_some_and(is_program)
    });
    (judge, tree)
}

fn descendants(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let children: String = threads
        .flat_map(|thread| fs::read_to_string(thread.path().join("children")))
        .collect();
    let children = children
        .split_whitespace()
        .map(|child| child.parse().unwrap());
    children
        .flat_map(|child| std::iter::once(child).chain(descendants(child)))
        .collect()
}

fn assert_all_gone(rig: &Rig, tree: &[u32]) {
    // A zombie has no executable. Reaping orphans is up to the system.
    let lives = |pid: &u32| {
        fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|exe| exe.starts_with(rig.path("")))
    };
    let began = Instant::now();
    wait_until("every process has ended", || !tree.iter().any(lives));
    assert!(
        began.elapsed() < Duration::from_secs(15),
        "the program was left to end by itself"
    );
    assert!(
        rig.temporary_files().is_empty(),
        "{:?}",
        rig.temporary_files()
    );
    let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap();
    assert!(
        !mounts.contains(&*rig.path("").to_string_lossy()) && !mounts.contains("judge-scratch")
    );
}

fn signal(name: &str, target: &str) {
    succeed(Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]));
}

fn report(mut judge: Started) -> (Option<i32>, Value) {
    let report = serde_json::from_reader(judge.0.stdout.take().unwrap()).unwrap();
    (judge.0.wait().unwrap().code(), report)
}

#[test]
fn sigkill_of_the_judge_ends_everything() {
    for rig in [User::Root, User::Ordinary]
        .into_iter()
        .filter_map(Rig::new)
    {
        let _arena = Arena::new(&rig);
        for level in rig.levels() {
            let (judge, tree) = judging(&rig, level);
            drop(judge);
            assert_all_gone(&rig, &tree);
        }
    }
}

#[test]
fn ctrl_c_reaches_only_the_judge() {
    let rig = Rig::ordinary();
    let _arena = Arena::new(&rig);
    for level in rig.levels() {
        let (judge, tree) = judging(&rig, level);
        // A terminal signals the whole foreground group.
        signal("INT", &format!("-{}", judge.0.id()));
        let (code, report) = report(judge);
        assert_eq!(
            (code, &report["status"]),
            (Some(130), &"interrupted".into())
        );
        assert!(!report.to_string().contains("\"RE\""), "{report:#}");
        assert_all_gone(&rig, &tree);
    }
}

#[test]
fn a_killed_helper_is_the_judges_failure_and_not_the_programs() {
    let rig = Rig::ordinary();
    let _arena = Arena::new(&rig);
    for level in rig.levels() {
        let (judge, tree) = judging(&rig, level);
        signal("KILL", &tree[tree.len() - 2].to_string());
        let (code, report) = report(judge);
        assert_eq!(code, Some(3), "{report:#}");
        assert!(
            report.to_string().contains("helper process was killed"),
            "{report:#}"
        );
        assert_all_gone(&rig, &tree);
    }
}

/// The judge has so few descriptors that leaking one in a hundred runs would stop it.
#[test]
fn ten_thousand_tests_leave_nothing_behind() {
    let rig = Rig::ordinary();
    for test in 0..10_000 {
        rig.write(&format!("many/{test}.in"), &format!("{test}\n"));
        rig.write(&format!("many/{test}.ans"), "");
    }
    rig.give("many");
    let script = "ulimit -n 96; exec ./judge test accounting/empty.c -p many -j 2 --json";
    let report = json_of(&mut rig.command(["sh", "-c", script]));
    let tests = report["submissions"][0]["tests"].as_array().unwrap();
    assert_eq!(
        tests.iter().filter(|test| test["verdict"] == "AC").count(),
        10_000,
        "{}",
        report["error"]
    );

    let everybody = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    assert_all_gone(&rig, &everybody.collect::<Vec<_>>());
}
