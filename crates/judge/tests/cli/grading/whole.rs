//! No row or student is lost, and no report mixes two suites.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};

use super::people::warning_kinds;
use super::{
    HOLDABLE, RIGHT, SMALL_ONLY, args, assert_reason, await_hold, desk, entry, grade, held_after,
    release, rows, zip,
};
use crate::support::{Desk, Ran, has, wait_until};

fn stored(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/results.json")).unwrap()
}

#[test]
fn only_keeps_every_row_under_other_flags_and_from_a_smaller_download() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", SMALL_ONLY),
        ("class/bob.py", SMALL_ONLY),
        ("late/ann.py", RIGHT),
    ]);
    grade(&desk, "class", &[]);
    grade(&desk, "class", &["--only", "ann", "--audit"]);
    assert_eq!(rows(&stored(&desk)), ["ann: graded 40", "bob: graded 40"]);
    desk.write("out/corrections.csv", "student,adjust\nbob,1\n");
    grade(&desk, "late", &["--only", "ann"]);
    assert_eq!(rows(&stored(&desk)), ["ann: graded 100", "bob: graded 40"]);
    assert_eq!(entry(&stored(&desk), "students", "bob")["score"], 41.0);
    assert!(desk.path("out/students/bob.html").exists());

    let before = desk.read("out/results.json");
    desk.run(&args("late", &["--only", "ann", "--time-limit", "9"]), 2)
        .says("`bob` is not in this class");
    assert_eq!(desk.read("out/results.json"), before);
    desk.write("out/results.json", &before[..100]);
    desk.run(&args("class", &["--only", "ann"]), 2)
        .says("is not a whole record");
}

#[test]
fn supplied_and_included_files_are_part_of_the_basis() {
    if !has(&["python"]) {
        return;
    }
    let program = "import given, shared\nprint(given.A + shared.B)\n";
    let desk = Desk::with(&[
        ("add/problem.toml", "supplied = [\"given.py\"]\n"),
        ("add/given.py", "A = 1\n"),
        ("add/1.in", "\n"),
        ("add/1.ans", "2\n"),
        ("lib/shared.py", "B = 1\n"),
        ("class/ann.py", program),
        ("class/bob.py", program),
    ]);
    let only = ["--include", "lib", "--only", "ann"];
    grade(&desk, "class", &only[..2]);
    grade(
        &desk,
        "class",
        &[only[0], only[1], "--shard", "1/2", "--out", "1"],
    );
    desk.write("lib/run.log", "no part of any build");
    assert_eq!(grade(&desk, "class", &only)["warnings"], json!([]));
    for (file, text, score) in [
        ("add/given.py", "A = 0\n", 0),
        ("lib/shared.py", "B = 2\n", 100),
    ] {
        desk.write(file, text);
        assert_eq!(
            warning_kinds(&grade(&desk, "class", &only)),
            ["graded-again"]
        );
        assert_eq!(rows(&stored(&desk))[1], format!("bob: graded {score}"));
    }
    grade(
        &desk,
        "class",
        &[only[0], only[1], "--shard", "2/2", "--out", "2"],
    );
    desk.run(&["merge", "1", "2", "--out", "merged"], 2)
        .says("does not match");
}

/// A `grade` of a generated suite that is held after its first result.
fn grading_in_hand() -> (Desk, std::process::Child) {
    let desk = Desk::with(&[
        ("add/reference.py", RIGHT),
        ("add/input.format", "a: 0..1e9, b: 0..1e9\n"),
        (
            "add/problem.toml",
            "[[groups]]\nname = \"all\"\ncount = 6\n",
        ),
    ]);
    desk.run(&["gen", "-p", "add"], 0);
    desk.write("class/ann.py", held_after(&desk, 1) + RIGHT);
    let flags = [&HOLDABLE[..], &["--json"]].concat();
    let child = desk.command(&args("class", &flags)).spawn().unwrap();
    await_hold(&desk);
    (desk, child)
}

#[test]
fn gen_waits_for_a_run_that_uses_the_suite() {
    if !has(&["python"]) {
        return;
    }
    let (desk, grading) = grading_in_hand();
    let suite = desk.snapshot("add/data/secret");
    desk.run(&["gen", "-p", "add"], 0);
    let log = fs::File::create(desk.path("log")).unwrap();
    let generating = desk
        .command(&["gen", "-p", "add", "--seed", "2"])
        .stderr(log)
        .spawn()
        .unwrap();
    wait_until("gen waits", || {
        desk.read("log").contains("another judge is using")
    });
    assert_eq!(desk.snapshot("add/data/secret"), suite);

    // Meanwhile a counterexample is saved, which the new lock must list once.
    desk.write("bob.py", SMALL_ONLY);
    desk.run(
        &["stress", "bob.py", "-p", "add", "--save", "--budget", "100"],
        1,
    );
    release(&desk);
    assert_eq!(rows(&Ran::of(grading).exits(0).json()), ["ann: graded 100"]);
    Ran::of(generating).exits(0);
    assert_ne!(desk.snapshot("add/data/secret"), suite);
    assert_eq!(
        desk.read("add/suite.lock")
            .matches("data/regression/")
            .count(),
        2
    );
    desk.run(&["gen", "-p", "add", "--check"], 0);
}

#[test]
fn a_test_that_is_edited_during_a_run_gives_no_mark_and_is_not_kept() {
    if !has(&["python"]) {
        return;
    }
    let (desk, grading) = grading_in_hand();
    let (last, answer) = (
        "add/data/secret/all/06.ans",
        desk.read("add/data/secret/all/06.ans"),
    );
    desk.write(last, "-1\n");
    release(&desk);
    Ran::of(grading)
        .exits(3)
        .says("06.ans was changed during this run");
    assert!(!desk.path("out/grades.csv").exists());
    desk.write(last, answer);
    assert_eq!(rows(&grade(&desk, "class", &HOLDABLE)), ["ann: graded 100"]);
}

#[test]
fn what_a_killed_write_left_is_mended_by_the_next_run() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", SMALL_ONLY)]);
    desk.run(&["gen", "-p", "add"], 0);
    let save = [
        "stress",
        "class/ann.py",
        "-p",
        "add",
        "--save",
        "--budget",
        "100",
    ];
    let lock = desk.read("add/suite.lock");
    desk.run(&save, 1);
    grade(&desk, "class", &[]);
    // As if each had been killed before its last rename.
    desk.write("add/suite.lock", lock);
    let drafts =
        ["out", "out/students", "add/data/regression"].map(|it| format!("{it}/.judge-draft-x"));
    drafts.iter().for_each(|draft| desk.write(draft, "half"));
    desk.run(&save, 1);
    grade(&desk, "class", &[]);
    desk.run(&["gen", "-p", "add", "--check"], 0);
    assert!(drafts.iter().all(|draft| !desk.path(draft).exists()));
}

fn tar(names: &[&str]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for name in names {
        let mut header = tar::Header::new_gnu();
        header.set_size(4);
        tar.append_data(&mut header, name, &b"%PDF"[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn a_class_that_is_cut_anywhere_is_refused() {
    let desk = desk(&[]);
    let whole = tar(&["ann.pdf", ".hidden", "bob.pdf"]);
    for length in (512..whole.len() - 1024)
        .step_by(256)
        .chain([whole.len() - 1024])
    {
        desk.write("class.tar", &whole[..length]);
        desk.run(&args("class.tar", &[]), 2).says("broken archive");
    }
    desk.write("class.tar", [whole, tar(&["cy.pdf"])].concat());
    desk.run(&args("class.tar", &[]), 2).says("a second tar");

    // What is left of this zip ends with the directory of a student's own.
    let mut class = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    class.start_file("ann.zip", stored).unwrap();
    class
        .write_all(&zip(&[("a.pdf", b"%PDF"), ("b.pdf", b"%PDF")]))
        .unwrap();
    let class = class.finish().unwrap().into_inner();
    desk.write("class.zip", &class[..class.len() - 30]);
    desk.run(&args("class.zip", &[]), 2).says("broken archive");
}

#[test]
fn headers_that_would_fill_the_memory_are_not_read() {
    let desk = desk(&[]);
    for (student, kind) in [
        ("name", tar::EntryType::GNULongName),
        ("link", tar::EntryType::GNULongLink),
        ("pax", tar::EntryType::XHeader),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(200 << 20);
        header.set_cksum();
        desk.write(
            &format!("class/{student}.tar"),
            [header.as_bytes(), &vec![b'a'; 2 << 20][..]].concat(),
        );
    }
    // The start of an xz stream whose dictionary is 2 GiB.
    desk.write("class/dictionary.tar.xz", b"\xfd\x37\x7a\x58\x5a\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x26\x00\x00\x00\xd5\xd7\xce\x53");
    let names: Vec<String> = (0..150).map(|number| format!("{number:060000}")).collect();
    desk.write(
        "class/directory.zip",
        zip(&Vec::from_iter(
            names.iter().map(|name| (name.as_str(), &b""[..])),
        )),
    );
    let report = grade(&desk, "class", &[]);
    for student in ["name", "link", "pax"] {
        assert_reason(&report, student, "headers are far too long");
    }
    assert_reason(&report, "dictionary", "memory");
    assert_reason(&report, "directory", "lists far more than");
}
