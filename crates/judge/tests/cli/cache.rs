//! The build cache: what makes a new build, and what it survives.

use std::fs;
use std::process::Child;

use crate::support::{Desk, Ran, has, wait_until};

/// A language whose every build prints another number, and which compiles by running the source as
/// a script.
const SETTINGS: &str = r#"
[languages.stamp]
extensions = ["stamp"]
compile = ["sh", "-c", "od -N8 /dev/urandom > $0; . $1", "{program}", "{main}"]
run = "cat {program}"
"#;

/// A source whose build stops half way, until it is let go on.
const HALTS: &str = "touch half; while [ -e half ]; do sleep 0.01; done; echo whole >> $0";

fn desk() -> Desk {
    Desk::with(&[("judge.toml", SETTINGS), ("a.stamp", "")])
}

fn start(desk: &Desk, args: &[&str]) -> Child {
    let mut command = desk.command(&[&["run"], args].concat());
    command
        .env("XDG_CACHE_HOME", desk.path("cache"))
        .spawn()
        .unwrap()
}

fn stamp(desk: &Desk, args: &[&str]) -> String {
    Ran::of(start(desk, args)).exits(0).stdout
}

/// Waits until so many builds of [`HALTS`] have stopped. Gives the files that hold them up.
fn halted(desk: &Desk, count: usize) -> Vec<String> {
    let mut files = Vec::new();
    wait_until("the builds are half done", || {
        let found = desk.shell("find $PWD/cache -name half || true", 0).stdout;
        files = found.lines().map(str::to_owned).collect();
        files.len() == count
    });
    files
}

/// The files in the cache whose names end like this, with their sizes.
fn cached(desk: &Desk, ending: &str) -> Vec<(String, usize)> {
    let files = desk
        .snapshot("cache")
        .into_iter()
        .filter(|(name, _)| name.ends_with(ending));
    files.map(|(name, bytes)| (name, bytes.len())).collect()
}

#[test]
fn a_build_is_kept_until_its_source_flags_or_compiler_change() {
    let desk = desk();
    fs::create_dir(desk.path("bin")).unwrap();
    let compiler = desk.path("bin/sh");
    desk.shell("cp /bin/sh bin/sh", 0);
    desk.write(
        "judge.toml",
        SETTINGS.replace("\"sh\"", &format!("{compiler:?}")),
    );
    let mut stamps = vec![stamp(&desk, &["a.stamp"])];
    desk.shell("touch a.stamp", 0);
    assert_eq!(stamp(&desk, &["a.stamp"]), stamps[0]);

    stamps.push(stamp(&desk, &["a.stamp", "--flags", "-x"]));
    desk.write("a.stamp", "true");
    stamps.push(stamp(&desk, &["a.stamp"]));
    desk.shell("echo upgraded >> bin/sh", 0);
    stamps.push(stamp(&desk, &["a.stamp"]));
    stamps.sort();
    stamps.dedup();
    assert_eq!(stamps.len(), 4);
}

#[test]
fn judges_that_build_one_source_at_once_end_up_with_one_build() {
    let desk = desk();
    desk.write("a.stamp", HALTS);
    let judges: Vec<_> = (0..6).map(|_| start(&desk, &["a.stamp"])).collect();
    for file in halted(&desk, judges.len()) {
        fs::remove_file(file).unwrap();
    }
    let stamps: Vec<_> = judges
        .into_iter()
        .map(|judge| Ran::of(judge).exits(0).stdout)
        .collect();
    assert!(stamps.iter().all(|stamp| *stamp == stamps[0]), "{stamps:?}");
    assert_eq!(cached(&desk, "/program").len(), 1);
}

#[test]
fn a_judge_killed_in_mid_build_leaves_nothing_that_is_used_or_kept() {
    let desk = desk();
    desk.write("a.stamp", HALTS);
    let mut judge = start(&desk, &["a.stamp"]);
    let left = halted(&desk, 1);
    judge.kill().unwrap();
    judge.wait().unwrap();
    // What the killed judge left stays until the next entry is stored.
    let next = start(&desk, &["a.stamp"]);
    let own = halted(&desk, 2).into_iter().find(|it| !left.contains(it));
    fs::remove_file(own.unwrap()).unwrap();
    Ran::of(next).exits(0).says("whole");
    assert_eq!(cached(&desk, "/program").len(), 1);
}

#[test]
fn a_damaged_cache_is_mended() {
    let desk = desk();
    stamp(&desk, &["a.stamp"]);
    for ending in ["/program", "build.json", ""] {
        for (name, _) in cached(&desk, ending) {
            desk.write(&name, "damaged");
        }
        assert!(stamp(&desk, &["a.stamp"]).starts_with("0000000"));
    }
}

#[test]
fn the_cache_keeps_to_its_cap() {
    let desk = desk();
    desk.write("judge.toml", format!("cache = 1\n{SETTINGS}"));
    for number in 0..8 {
        desk.write(
            "a.stamp",
            format!("head -c 300000 /dev/zero > ballast # {number}"),
        );
        let first = stamp(&desk, &["a.stamp"]);
        assert_eq!(stamp(&desk, &["a.stamp"]), first);
    }
    assert!(
        cached(&desk, "")
            .iter()
            .map(|(_, size)| size)
            .sum::<usize>()
            <= 1 << 20
    );
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let desk = desk();
    desk.write("cache", "a file in the way");
    Ran::of(start(&desk, &["a.stamp"]))
        .exits(0)
        .says("XDG_CACHE_HOME");
}

#[test]
fn the_log_says_why_a_source_was_built_again_or_not() {
    if !has(&["cpp"]) {
        return;
    }
    let desk = Desk::with(&[(
        "a.cpp",
        "consteval int f() { return 0; } int main() { return f(); }",
    )]);
    let run = || {
        desk.shell(
            "XDG_CACHE_HOME=$PWD/cache JUDGE_LOG=debug judge run a.cpp",
            0,
        )
    };
    run()
        .says("chose a toolchain")
        .says("nothing is stored under this key")
        .says("compiling again");
    assert!(!run().says("cache hit").stderr.contains("compiling"));
}
