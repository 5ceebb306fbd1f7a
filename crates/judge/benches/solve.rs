//! `judge solve -p dslr` beside a Java solution, whole process against whole process.
//!
//! `cargo bench -p judge --bench solve -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const QUERIES: usize = 10_000;
const RUNS: usize = 7;
const DSLR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testcases/dslr");
const PACKED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../testcases/dslr/submissions/accepted/packed.java"
);

/// Times both programs on 10,000 uniformly random queries.
#[derive(Parser)]
struct Options {
    /// A Java solution with no package line, whose main class is `Main` or is named as its file
    #[arg(default_value = PACKED)]
    java: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let work = tempfile::tempdir()?;
    let input = work.path().join("queries.in");
    fs::write(&input, queries())?;
    let stem = options
        .java
        .file_stem()
        .ok_or("the Java file has no name")?;
    let text = fs::read_to_string(&options.java)?;
    let class = if text.contains("class Main") {
        "Main".as_ref()
    } else {
        stem
    };
    let source = work.path().join(class).with_extension("java");
    fs::write(&source, text)?;
    let mut javac = Command::new("javac");
    time(
        javac
            .args(["-encoding", "UTF-8", "-d"])
            .arg(work.path())
            .arg(&source),
        &input,
    )?;

    let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
    let ours = median(judge.args(["solve", "-p", DSLR]), &input)?;
    let theirs = median(
        Command::new("java").arg("-cp").arg(work.path()).arg(class),
        &input,
    )?;
    let ratio = theirs.div_duration_f64(ours);
    println!(
        "judge solve {ours:.1?}, Java {theirs:.1?}: {ratio:.0} times as fast (medians of {RUNS})"
    );
    Ok(())
}

fn queries() -> String {
    let mut random = StdRng::seed_from_u64(1);
    let lines = (0..QUERIES).map(|_| {
        let from = random.random_range(0..10_000);
        format!(
            "{from} {}\n",
            (from + random.random_range(1..10_000)) % 10_000
        )
    });
    format!("{QUERIES}\n{}", lines.collect::<String>())
}

fn median(command: &mut Command, input: &Path) -> Result<Duration, Box<dyn Error>> {
    let mut times = (0..RUNS)
        .map(|_| time(command, input))
        .collect::<Result<Vec<_>, _>>()?;
    times.sort();
    Ok(times[RUNS / 2])
}

fn time(command: &mut Command, input: &Path) -> Result<Duration, Box<dyn Error>> {
    let began = Instant::now();
    let status = command
        .stdin(File::open(input)?)
        .stdout(Stdio::null())
        .status()?;
    if !status.success() {
        return Err(format!("{command:?} ended with {status}").into());
    }
    Ok(began.elapsed())
}
