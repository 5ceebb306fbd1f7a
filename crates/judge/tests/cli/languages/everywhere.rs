//! Every language compiles and runs at every level of isolation, as root and as an ordinary user.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::Report;
use crate::isolation::rig::{Rig, User, json_of, succeed};
use crate::support::{Desk, fixture, has};

const PROGRAMS: [(&str, &str); 9] = [
    ("c", "sum.c"),
    ("cpp", "sum.cpp"),
    ("java", "Sum.java"),
    ("kotlin", "1000 더하기.kt"),
    ("python", "sum.py"),
    ("pypy", "sum.py"),
    ("rust", "sum.rs"),
    ("go", "sum_test.go"),
    ("node", "sum.js"),
];

/// A `PATH` on which the rig's user finds the tool. One that lies in our private home is copied to
/// the rig's.
fn reach(rig: &Rig, tool: &Path) -> String {
    let mut bin = tool.parent().unwrap().to_owned();
    let is_reachable = rig
        .command(["test".as_ref(), "-x".as_ref(), tool.as_os_str()])
        .status()
        .unwrap()
        .success();
    if !is_reachable && (tool.ends_with("rustc") || tool.ends_with("kotlinc")) {
        let prefix = rig.path("arena/home").join(tool.file_name().unwrap());
        fs::create_dir_all(&prefix).unwrap();
        let parts: Vec<_> = ["bin", "lib", "build.txt"]
            .map(|name| bin.with_file_name(name))
            .into_iter()
            .filter(|part| part.exists())
            .collect();
        let linked = Command::new("cp")
            .arg("-rl")
            .args(&parts)
            .arg(&prefix)
            .output()
            .unwrap();
        if !linked.status.success() {
            succeed(Command::new("cp").arg("-r").args(&parts).arg(&prefix));
        }
        bin = prefix.join("bin");
    }
    format!("{}:/usr/local/bin:/usr/bin:/bin", bin.display())
}

fn try_all_as(user: User) {
    let Some(rig) = Rig::new(user) else { return };
    let toolchains = Desk::new().json(&["doctor"], 0)["toolchains"].take();
    let levels = rig.levels();
    rig.write("input", "3 4\n");
    for (language, file) in PROGRAMS
        .into_iter()
        .filter(|(language, _)| has(&[language]))
    {
        rig.write(
            file,
            &fs::read_to_string(fixture(&format!("languages/sum/{file}"))).unwrap(),
        );
        let mut entries = toolchains.as_array().unwrap().iter();
        let entry = entries.find(|entry| entry["language"] == language).unwrap();
        let path = reach(&rig, Path::new(entry["path"].as_str().unwrap()));
        // `full` and `basic` share builds, so the two users take them in opposite orders: each
        // level compiles.
        let mut levels = levels.clone();
        if user == User::Ordinary {
            levels.reverse();
        }
        for level in levels {
            let mut command = rig.command(["./judge", "run", file, "--json", "--input", "input"]);
            command
                .args(["--language", language, "--sandbox", level])
                .env("PATH", &path);
            Report(json_of(&mut command))
                .prints("7")
                .has("sandbox", level)
                .has("language", language);
        }
    }
}

#[test]
fn every_language_runs_at_every_level_as_root() {
    try_all_as(User::Root);
}

#[test]
fn every_language_runs_at_every_level_as_an_ordinary_user() {
    try_all_as(User::Ordinary);
}
