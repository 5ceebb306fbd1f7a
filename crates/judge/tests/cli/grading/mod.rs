//! `judge grade` and `judge merge`.

mod browser;
mod counterexamples;
mod diff;
mod feedback;
mod gradescope;
mod intake;
mod kept;
mod large_report;
mod lateness;
mod marks;
mod outputs;
mod pack;
mod pages;
mod paper;
mod people;
mod place;
mod secrets;
mod shards;
mod similarity;
mod student_page;
mod whole;
mod workbooks;

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, fixture, wait_until};

/// Programs for `add`, with the scores that they earn.
const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// Wrong from a = 1000 on: 40.
const SMALL_ONLY: &str = "a, b = map(int, input().split())\nprint(a % 1000 + b)\n";
/// Wrong from a = 50 on, so the least input that shows it is a secret test: 20.
const TINY_ONLY: &str = "a, b = map(int, input().split())\nprint(a % 50 + b)\n";

/// A desk with the problem `add`, and these files.
fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    desk.copy(fixture("grading/add"), "add");
    desk
}

/// Makes the time limit of Python the stated one, so that an endless loop costs less.
const NO_ALLOWANCE: (&str, &str) = (
    "judge.toml",
    "languages.python.time = { factor = 1, extra = 0 }",
);

/// The flags under which a program can reach the desk, and wait there.
const HOLDABLE: [&str; 6] = ["--sandbox", "none", "--time-limit", "100", "-j", "1"];

/// The start of a Python program. Of all such programs' runs on this desk, the first `free` go
/// through, and the next waits for [`release`].
fn held_after(desk: &Desk, free: usize) -> String {
    desk.write("hold", "");
    let [runs, held, hold] = ["runs", "held", "hold"].map(|name| desk.path(name));
    format!(
        "import os, time\nwith open({runs:?}, 'a') as runs: runs.write('.')\n\
        if os.path.getsize({runs:?}) > {free}:\n    open({held:?}, 'w').close()\n    \
        while os.path.exists({hold:?}): time.sleep(0.01)\n"
    )
}

fn await_hold(desk: &Desk) {
    wait_until("a run is held", || desk.path("held").exists());
}

fn release(desk: &Desk) {
    std::fs::remove_file(desk.path("hold")).unwrap();
}

/// The arguments that grade `class` on `add` into `out`, with no search for counterexamples.
fn args<'a>(class: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    let mut args = [&["grade", class, "-p", "add"], more].concat();
    for usual in [["--out", "out"], ["--feedback-budget", "0"]] {
        if !more.contains(&usual[0]) {
            args.extend(usual);
        }
    }
    args
}

#[track_caller]
fn grade(desk: &Desk, class: &str, more: &[&str]) -> Value {
    desk.json(&args(class, more), 0)
}

/// Each submission as `student: state score`.
fn rows(report: &Value) -> Vec<String> {
    let row = |row: &Value| {
        let score = row["score"]
            .as_f64()
            .map(|score| format!(" {score}"))
            .unwrap_or_default();
        format!(
            "{}: {}{score}",
            row["student"].as_str().unwrap(),
            row["state"].as_str().unwrap()
        )
    };
    report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

/// The first entry of `submissions` or `students` that is this student's.
#[track_caller]
fn entry<'a>(report: &'a Value, list: &str, student: &str) -> &'a Value {
    let found = report[list]
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["student"] == student);
    found.unwrap_or_else(|| panic!("no {student} in {:?}", rows(report)))
}

#[track_caller]
fn assert_reason(report: &Value, student: &str, words: &str) {
    let reason = &entry(report, "submissions", student)["reason"];
    assert!(
        reason.as_str().is_some_and(|reason| reason.contains(words)),
        "{student}: {reason}"
    );
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
