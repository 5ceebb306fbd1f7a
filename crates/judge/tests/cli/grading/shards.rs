//! Shards, and `judge merge`.

use super::{RIGHT, SMALL_ONLY, TINY_ONLY, desk, grade, rows};
use crate::support::{Desk, has};

/// A class of six, one of them missing, graded in three shards.
fn sharded() -> Desk {
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", SMALL_ONLY),
        ("class/cy.py", TINY_ONLY),
        ("class/di.pdf", "%PDF"),
        ("class/ed.py", SMALL_ONLY),
        ("roster.csv", "name\nann\nbob\ncy\ndi\ned\nflo\n"),
    ]);
    for shard in ["1", "2", "3"] {
        grade(
            &desk,
            "class",
            &[
                "--roster",
                "roster.csv",
                "--shard",
                &format!("{shard}/3"),
                "--out",
                shard,
            ],
        );
    }
    desk
}

#[test]
fn merged_shards_are_the_report_of_one_run() {
    if !has(&["python"]) {
        return;
    }
    let desk = sharded();
    let whole = grade(&desk, "class", &["--roster", "roster.csv"]);
    let merged = desk.json(&["merge", "3", "1", "2", "--out", "merged"], 0);
    assert_eq!(rows(&merged), rows(&whole));
    for key in ["students", "problems", "failure_groups", "basis", "shard"] {
        assert_eq!(merged[key], whole[key], "{key}");
    }
    for file in ["grades.csv", "index.html"] {
        assert_eq!(
            desk.read(&format!("merged/{file}")),
            desk.read(&format!("out/{file}")),
            "{file}"
        );
    }
    desk.write("merged/corrections.csv", "student,score\ndi,12.5\n");
    desk.run(&["merge", "1", "2", "3", "--out", "merged"], 0)
        .says("12.5/100");
}

#[test]
fn missing_doubled_and_mismatched_shards_are_refused() {
    if !has(&["python"]) {
        return;
    }
    let desk = sharded();
    let refused = |shards: &[&str], words: &str| {
        desk.run(&[&["merge", "--out", "merged"], shards].concat(), 2)
            .says(words);
        assert!(!desk.path("merged").exists());
    };
    refused(&["1", "3"], "missing: 2/3");
    refused(&["1", "2", "3", "2"], "are both shard 2/3");
    refused(&["1", "2", "4"], "has not finished");
    let other = |flags: &[&str], words: &str| {
        grade(
            &desk,
            "class",
            &[&["--roster", "roster.csv", "--out", "3"], flags].concat(),
        );
        refused(&["1", "2", "3"], words);
    };
    other(&["--only", "di"], "is not a shard");
    other(&["--shard", "3/4"], "another number of shards");
    other(
        &["--shard", "3/3", "--weight", "add=5"],
        "the problems, tests, weights",
    );
    other(
        &["--shard", "3/3", "--late-penalty", "5"],
        "the late penalty differs",
    );
    desk.write("class/di.pdf", "%PDF again");
    other(&["--shard", "3/3"], "the submissions or the roster differ");
    desk.write(
        "3/results.json",
        desk.read("3/results.json")
            .replacen("\"version\": 1", "\"version\": 2", 1),
    );
    refused(&["1", "2", "3"], "has version 2");
    desk.write("3/results.json", "{");
    refused(&["1", "2", "3"], "is not a whole record");
}

#[test]
fn merge_says_whose_corrections_it_replaces() {
    let desk = desk(&[
        ("class/ann.pdf", "%PDF"),
        ("class/bob.pdf", "%PDF"),
        ("old.csv", "student,score\nann,5\nbob,6\n"),
        ("new.csv", "student,score\nbob,6\n"),
    ]);
    grade(
        &desk,
        "class",
        &["--shard", "1/1", "--corrections", "old.csv"],
    );
    desk.shell("judge merge out --out merged --corrections new.csv", 0)
        .says("which differ for `ann`\n");
}
