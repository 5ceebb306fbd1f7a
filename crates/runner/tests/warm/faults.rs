//! A program that misbehaves in the middle of a batch.

use std::time::{Duration, Instant};

use judge_runner::{Bytes, Ending, Isolation, Limits, Mode, RunnerError, Source};

use crate::pair::{LIMITS, Pair, isolations, isolations_for, job, no_deadline, program};

const SEGMENTATION_FAULT: Ending = Ending::Signalled(11);
const ABORT: Ending = Ending::Signalled(6);
const EXCEPTION: Ending = Ending::Exited(1);

/// Each language's program, and how its "crash" and its "abort" end.
fn programs() -> [(Source, Mode, [Ending; 2]); 9] {
    let pypy = Source {
        language: Some("pypy".into()),
        ..program("faults.py")
    };
    [
        (
            program("faults.c"),
            Mode::Reset,
            [SEGMENTATION_FAULT, ABORT],
        ),
        (program("faults.c"), Mode::Fork, [SEGMENTATION_FAULT, ABORT]),
        (program("faults.py"), Mode::Reset, [EXCEPTION; 2]),
        (program("faults.py"), Mode::Fork, [EXCEPTION; 2]),
        (pypy.clone(), Mode::Reset, [EXCEPTION; 2]),
        (pypy, Mode::Fork, [EXCEPTION; 2]),
        (program("Faults.java"), Mode::Reset, [EXCEPTION; 2]),
        (program("faults.js"), Mode::Reset, [EXCEPTION; 2]),
        (
            program("faults.rs"),
            Mode::Reset,
            [ABORT, Ending::Exited(101)],
        ),
    ]
}

fn open(source: &Source, mode: Mode, isolation: Isolation, limits: Limits) -> Option<Pair> {
    let pair = Pair::open(source, isolation, limits)?;
    if mode == Mode::Fork {
        pair.warmed.demote(Mode::Reset);
    }
    Some(pair)
}

/// Asserts that the third of four cases, and no other, ends so; and that the host carries on.
fn assert_pinned(pair: &mut Pair, mode: Mode, word: &str, ending: Ending, label: &str) {
    let jobs = ["one", "two", word, "four"].map(job);
    let mut runs = pair.host.run(&jobs, no_deadline()).unwrap();
    if !matches!(ending, Ending::Exited(_)) {
        assert_eq!(runs.len(), 3, "{label}: {word}");
        runs.extend(pair.host.run(&jobs[3..], no_deadline()).unwrap());
    }
    let endings: Vec<_> = runs.iter().map(|run| run.ending).collect();
    let clean = Ending::Exited(0);
    assert_eq!(endings, [clean, clean, ending, clean], "{label}: {word}");
    assert_eq!(
        [&*runs[1].stdout, &*runs[3].stdout],
        [&b"two\n"[..], b"four\n"],
        "{label}: {word}"
    );
    assert_eq!(pair.warmed.mode(), mode, "{label}: {word}");
}

#[test]
fn a_crash_an_exit_or_a_flood_is_pinned_on_its_case() {
    for (source, mode, [crash, abort]) in programs() {
        for isolation in isolations_for(&source) {
            let limits = Limits {
                memory: Bytes::mib(160),
                ..LIMITS
            };
            let Some(mut pair) = open(&source, mode, isolation, limits) else {
                continue;
            };
            let label = format!("{} {mode} {isolation}", source.path.display());
            for (word, ending) in [
                ("crash", crash),
                ("abort", abort),
                ("exit", Ending::Exited(3)),
                ("flood", Ending::OutOfOutput),
                ("memory", Ending::OutOfMemory),
            ] {
                assert_pinned(&mut pair, mode, word, ending, &label);
                let runs = pair.compare(&[job("next")], &label);
                assert_eq!(runs[0].mode, mode, "{label}: {word}");
            }
        }
    }
}

#[test]
fn a_hang_is_pinned_on_its_case() {
    let limits = Limits {
        cpu: Duration::from_millis(600),
        wall: Duration::from_millis(1500),
        ..LIMITS
    };
    std::thread::scope(|scope| {
        for (source, mode, _) in programs() {
            scope.spawn(move || {
                let Some(mut pair) = open(&source, mode, isolations()[0], limits) else {
                    return;
                };
                let label = format!("{} {mode}", source.path.display());
                assert_pinned(&mut pair, mode, "spin", Ending::OutOfTime, &label);
                assert_pinned(&mut pair, mode, "sleep", Ending::Idle, &label);
            });
        }
    });
}

#[test]
fn a_thread_moves_a_program_to_the_fork_server_where_it_still_cannot_fork() {
    for name in ["faults.c", "faults.py", "faults.rs"] {
        for isolation in isolations_for(&program(name)) {
            let Some(mut pair) = Pair::open(&program(name), isolation, LIMITS) else {
                continue;
            };
            assert_eq!(pair.compare(&[job("one")], name)[0].mode, Mode::Reset);
            let runs = pair.compare(&["two", "thread", "fork", "five"].map(job), name);
            assert_eq!((runs.len(), pair.warmed.mode()), (4, Mode::Fork));
        }
    }
}

#[test]
fn demotion_goes_down_the_modes_that_a_program_has() {
    for (name, after_reset) in [("faults.c", Mode::Fork), ("Faults.java", Mode::Cold)] {
        let Some(mut pair) = Pair::open(&program(name), isolations()[0], LIMITS) else {
            continue;
        };
        for (from, mode) in [
            (Mode::Reset, after_reset),
            (Mode::Reset, after_reset),
            (Mode::Fork, Mode::Cold),
        ] {
            pair.warmed.clone().demote(from);
            let runs = pair.compare(&[job("one")], name);
            assert_eq!((pair.warmed.mode(), runs[0].mode), (mode, mode));
        }
    }
}

#[test]
fn a_passed_deadline_allows_one_run() {
    for (source, mode, _) in programs() {
        let Some(mut pair) = open(&source, mode, isolations()[0], LIMITS) else {
            continue;
        };
        assert_eq!(
            pair.host
                .run(&vec![job("one"); 9], Instant::now())
                .unwrap()
                .len(),
            1
        );
    }
}

#[test]
fn cases_too_large_for_a_batch_still_run() {
    let Some(mut pair) = Pair::open(&program("faults.c"), isolations()[0], LIMITS) else {
        return;
    };
    let padded = |size: usize| job(format!("{size} {}", " ".repeat(size)));
    let runs = pair.compare(
        &[600_000, 600_001, 9_000_000, 1, 5_000_000, 2].map(padded),
        "large",
    );
    assert_eq!((runs.len(), pair.warmed.mode()), (6, Mode::Reset));
}

#[test]
fn a_cancellation_is_an_error_and_costs_no_mode() {
    let Some(mut pair) = Pair::open(&program("faults.c"), isolations()[0], LIMITS) else {
        return;
    };
    pair.compare(&[job("one")], "before");
    pair.cancel.raise();
    let cancelled = pair.host.run(&[job("sleep")], no_deadline());
    assert!(
        matches!(cancelled, Err(RunnerError::Cancelled)),
        "{cancelled:?}"
    );
    assert_eq!(pair.warmed.mode(), Mode::Reset);
}
