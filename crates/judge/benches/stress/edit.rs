//! How soon `judge stress` gives a counterexample after an edit, beside how soon `g++ -O2` is done.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::workload::in_repository;
use crate::{Outcome, output_of};

const RUNS: usize = 4;
/// The time that a quick edit takes.
const PAUSE: Duration = Duration::from_secs(8);
const PREAMBLES: [(&str, &str); 4] = [
    ("include", "#include <bits/stdc++.h>"),
    (
        "pragma",
        "// Fast.\n#pragma GCC optimize(\"O3,unroll-loops\")\n#include <bits/stdc++.h>",
    ),
    ("define", "#define N 100005\n#include <bits/stdc++.h>"),
    ("iostream", "#include <algorithm>\n#include <iostream>"),
];

pub(crate) fn compare(judge: &Path) -> Outcome<()> {
    let programs = in_repository("crates/judge/benches/stress/programs");
    let right = fs::read_to_string(programs.join("array_fast.cpp"))?;
    let wrong = right.replace("best = -2e18", "best = 0");
    println!(
        "Seconds to a counterexample and the judge's exit, from an empty cache and after each edit."
    );
    println!("{:10}{:>8}{:>8}  edits", "", "g++ -O2", "first");
    for (name, preamble) in PREAMBLES {
        let folder = tempfile::tempdir()?;
        let (mut bare, mut times) = (f64::MAX, String::new());
        for edit in 0..RUNS {
            let text = format!("{preamble}\nint edit = {edit};\n{wrong}");
            fs::write(folder.path().join("a.cpp"), text)?;
            let started = Instant::now();
            output_of(
                Command::new("g++")
                    .args(["-O2", "a.cpp"])
                    .current_dir(&folder),
            )?;
            bare = bare.min(started.elapsed().as_secs_f64());

            let mut stress = Command::new(judge);
            stress.args(["stress", "a.cpp", "--reference"]);
            stress.arg(programs.join("array_fast.cpp"));
            stress
                .arg("--format-file")
                .arg(programs.join("array.format"));
            stress.env("XDG_CACHE_HOME", folder.path().join("cache"));
            let started = Instant::now();
            let output = stress.current_dir(&folder).output()?;
            times += &format!("{:>8.2}", started.elapsed().as_secs_f64());
            if output.status.code() != Some(1) {
                return Err(format!("{stress:?} found no counterexample: {output:?}").into());
            }
            sleep(PAUSE);
        }
        println!("{name:10}{bare:>8.2}{times}");
    }
    Ok(())
}
