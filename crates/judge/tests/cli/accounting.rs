//! Time and memory, against programs whose use is known.

use std::fs;
use std::time::Duration;

use serde_json::Value;

use crate::isolation::rig::{Rig, Started};

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap_or_else(|| panic!("{report:#}"))
}

#[track_caller]
fn assert_close(measured: f64, known: f64, slack: f64, report: &Value) {
    assert!(
        (measured - known).abs() <= slack.max(known * 0.05),
        "{measured} is not about {known}: {report:#}"
    );
}

#[test]
fn time_and_memory_are_within_five_percent_with_threads_included() {
    let rig = Rig::ordinary();
    for level in rig.levels() {
        for (threads, milliseconds, mib) in [(1, 20, 4), (1, 300, 100), (4, 300, 48)] {
            rig.write("use.in", &format!("{threads} {milliseconds} {mib}\n"));
            rig.give("use.in");
            let report = rig.json(&format!(
                "./judge run accounting/known_use.c --input use.in --time-limit 9 --sandbox {level}"
            ));
            let own_clock: f64 = report["stdout"].as_str().unwrap().trim().parse().unwrap();
            assert!(own_clock >= f64::from(milliseconds));
            assert_close(number(&report, "cpu_ms"), own_clock, 5.0, &report);
            assert_close(
                number(&report, "memory_kib"),
                f64::from(mib * 1024),
                2048.0,
                &report,
            );
        }
    }
}

#[test]
fn an_empty_program_reports_a_few_megabytes_however_large_the_judge_is() {
    let rig = Rig::ordinary();
    // The judge reads all 60 MB before the program starts. A debug build's helper is larger by
    // its relocations, which are 2 MiB, and by its scattered code.
    let most = if cfg!(debug_assertions) {
        6144.0
    } else {
        4096.0
    };
    rig.write("large.in", &"123456789\n".repeat(6_000_000));
    rig.give("large.in");
    for level in rig.levels() {
        let report = rig.json(&format!(
            "./judge run accounting/empty.c --input large.in --sandbox {level}"
        ));
        assert!(
            (100.0..most).contains(&number(&report, "memory_kib")),
            "{report:#}"
        );
    }
}

/// The judge shares one core with so much other work that the honest program, which needs 0.25 s
/// of its 0.4 s, is still running when its wall limit of 1.8 s has passed.
#[test]
fn verdicts_are_the_same_on_a_busy_machine() {
    let rig = Rig::ordinary();
    let levels = rig.levels();
    rig.write("honest.in", "1 250 1\n");
    rig.write("slow.in", "1 500 1\n");
    rig.write("targets.in", "unused\n0 0 0\n");
    let cases = [
        ("accounting/known_use.c", "honest.in", Value::Null, ""),
        (
            "accounting/known_use.c",
            "slow.in",
            "TLE".into(),
            "CPU time",
        ),
        ("programs/sleep.c", "targets.in", "TLE".into(), "idle"),
    ];
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let cores = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .unwrap();
    let core = cores.trim().split([',', '-']).next().unwrap();

    let judge = |(program, input, ..): &(&str, &str, Value, &str), level: &str| {
        format!("./judge run {program} --input {input} --time-limit 0.4 --sandbox {level}")
    };
    let check = |report: &Value, (_, _, verdict, words): &(&str, &str, Value, &str)| {
        assert_eq!(report["verdict"], *verdict, "{report:#}");
        assert!(
            report["reason"].as_str().unwrap_or("").contains(words),
            "{report:#}"
        );
    };
    for case in &cases {
        rig.give(case.1);
        check(&rig.json(&judge(case, levels[0])), case);
    }
    // Sessions of their own, or a kernel that shares time among sessions would give them little.
    let spin = [
        "setsid",
        "taskset",
        "-c",
        core,
        "sh",
        "-c",
        "while [ -d /proc/$PPID ]; do :; done",
    ];
    let _load: Vec<_> = (0..9)
        .map(|_| Started(rig.command(spin).spawn().unwrap()))
        .collect();
    let reports = std::thread::scope(|scope| {
        let start = |case| {
            let (rig, line) = (
                &rig,
                format!("taskset -c {core} {}", judge(case, levels[0])),
            );
            scope.spawn(move || rig.json(&line))
        };
        cases
            .each_ref()
            .map(start)
            .map(|thread| thread.join().unwrap())
    });
    for (report, case) in reports.iter().zip(&cases) {
        check(report, case);
    }
    let waited = Duration::from_millis(number(&reports[0], "wall_ms") as u64);
    assert!(
        waited > Duration::from_millis(1800),
        "the load was too light to prove anything: {waited:?}"
    );
}
