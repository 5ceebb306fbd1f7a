//! The time limit of a package that states none.

use std::fs;
use std::path::PathBuf;

use crate::support::{Desk, has};

/// The start of a shell line that gives `judge` a cache of its own.
const OWN_CACHE: &str = "export XDG_CACHE_HOME=$PWD/cache";

/// A package whose one accepted submission prints 1 after these statements.
fn package(limits: &str, statements: &str) -> Desk {
    let headers = "#include <stdio.h>\n#include <time.h>";
    Desk::with(&[
        (
            "p/problem.yaml",
            &format!("problem_format_version: 2025-09\nlimits: {limits}"),
        ),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "1"),
        (
            "p/submissions/accepted/a.c",
            &format!("{headers}\nint main(void) {{ {statements} puts(\"1\"); }}"),
        ),
    ])
}

/// The files in which the desk's own cache keeps time limits.
fn kept(desk: &Desk) -> Vec<PathBuf> {
    let places = fs::read_dir(desk.path("cache/judge/v1/entries")).unwrap();
    places
        .map(|place| place.unwrap().path().join("seconds"))
        .filter(|file| file.exists())
        .collect()
}

#[test]
fn the_time_limit_is_derived_from_the_accepted_and_holds_for_every_language() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = package(
        "{time_resolution: 0.4, time_multipliers: {ac_to_time_limit: 1.5}}",
        "while (clock() < CLOCKS_PER_SEC / 10) {}",
    );
    desk.write(
        "slow.py",
        "import time\nwhile time.process_time() < 0.9: pass\nprint(1)",
    );
    desk.run(&["test", "slow.py", "-p", "p"], 1)
        .says("the limit is 0.4 s");
    desk.write("p/.timelimit", "3\n");
    desk.run(&["test", "slow.py", "-p", "p"], 0);
}

#[test]
fn a_derived_limit_is_kept_until_it_is_renewed() {
    if !has(&["c"]) {
        return;
    }
    // With so long a step, no load on the machine can change the limit.
    let desk = package("{time_resolution: 100}", "");
    let limit = |flags: &str| {
        let line = format!("{OWN_CACHE}; judge verify -p p --json {flags}");
        desk.shell(&line, 0).json()["problems"][0]["time_limit"]["seconds"].take()
    };
    assert_eq!(limit(""), 100.0);
    let file = kept(&desk).remove(0);
    // With its size and time unchanged, the cache takes the file for the one that it stored.
    let stored = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, "7.0").unwrap();
    fs::File::open(&file).unwrap().set_modified(stored).unwrap();
    assert_eq!(limit(""), 7.0);
    // What is measured under another memory limit is kept apart.
    assert_eq!(limit("--memory-limit 64"), 100.0);
    assert_eq!(limit("--retime"), 100.0);
    fs::write(&file, "damaged").unwrap();
    assert_eq!(limit(""), 100.0);
}

#[test]
fn a_limit_from_a_busy_machine_is_named_and_not_kept() {
    if !has(&["c"]) {
        return;
    }
    let desk = package(
        "{time_resolution: 0.1}",
        "while (clock() < CLOCKS_PER_SEC / 5) {}",
    );
    // The judge shares one core with a loop that ends with this shell.
    let line = format!(
        "{OWN_CACHE}
        cores=$(taskset -cp $$); taskset -cp ${{cores##*[ ,-]}} $$
        judge test p/submissions/accepted/a.c -p p --time-limit 9
        while kill -0 $$; do :; done >/dev/null 2>&1 &
        judge test p/submissions/accepted/a.c -p p; kill $!"
    );
    desk.shell(&line, 0).says("derived on a busy machine");
    assert_eq!(kept(&desk), [] as [PathBuf; 0]);
}

#[test]
fn a_limit_is_derived_only_once_a_verdict_depends_on_it() {
    if !has(&["c"]) {
        return;
    }
    let spin = |tenths| format!("while (clock() < CLOCKS_PER_SEC / 10 * {tenths}) {{}}");
    let desk = package(
        "{time_resolution: 0.2, time_multipliers: {ac_to_time_limit: 20}}",
        &spin(1),
    );
    let source = desk.read("p/submissions/accepted/a.c");
    desk.write("wrong.c", source.replace(&spin(1), "puts(\"2\");"));
    desk.write("slow.c", source.replace(&spin(1), &spin(3)));
    let line = |command: &str| format!("{OWN_CACHE}; judge {command} -p p");
    for (command, code) in [
        ("test wrong.c", 1),
        ("stress wrong.c --format 'n: 1..9'", 1),
        ("random --format 'n: 1..9'", 0),
    ] {
        let ran = desk.shell(&line(command), code);
        assert!(!ran.stderr.contains("derived"), "{}", ran.stderr);
    }
    assert_eq!(kept(&desk), [] as [PathBuf; 0]);
    // It is too slow for the least limit that could be derived, and in time for the true one.
    desk.shell(&line("test slow.c"), 0)
        .says("states no time limit, so one is derived");
}
