//! `judge stress` beside shell loops and oj, in cases a second.
//!
//! `cargo bench -p judge --bench stress -- --help` lists the options.

#![allow(clippy::print_stdout, reason = "the table is the benchmark's result")]

mod edit;
mod memory;
mod rivals;
mod workload;

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use clap::Parser;
use serde::Deserialize;

use rivals::Programs;
use workload::{WORKLOADS, Workload, plain_python};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Measures `judge stress` beside shell loops and oj.
#[derive(Parser)]
struct Options {
    /// Only the rows whose names contain one of these words
    rows: Vec<String>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_judge"))]
    judge: PathBuf,
    /// The judge's budget for a row [default: 10 with a target, else 4]
    #[arg(long)]
    seconds: Option<f64>,
    /// How long each of the other tools runs for a row
    #[arg(long, default_value_t = 3.0)]
    rival_seconds: f64,
    /// Leave out oj, which needs Python 3.11 and is installed with pip
    #[arg(long)]
    no_oj: bool,
    /// An oj that is installed already
    #[arg(long, value_name = "PATH", conflicts_with = "no_oj")]
    oj: Option<PathBuf>,
    /// Instead, sample the memory of the judge and its hosts for this long
    #[arg(long, value_name = "SECONDS")]
    memory: Option<f64>,
    /// Instead, time a counterexample after each edit of a C++ file, beside the bare compiler
    #[arg(long, conflicts_with = "memory")]
    edits: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The parts of the JSON of `judge stress` that are reported.
#[derive(Deserialize)]
struct Summary {
    sandbox: String,
    cases: u64,
    seconds: f64,
    modes: Modes,
}

#[derive(Deserialize)]
struct Modes {
    solution: String,
}

impl Summary {
    fn of(stress: &mut Command) -> Outcome<Self> {
        Self::read(output_of(stress)?.as_bytes())
    }

    fn read(json: &[u8]) -> Outcome<Self> {
        Ok(serde_json::from_slice(json)?)
    }
}

fn output_of(command: &mut Command) -> Outcome<String> {
    let output = command
        .output()
        .map_err(|error| format!("{command:?}: {error}"))?;
    let [printed, said] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        Ok(printed)
    } else {
        Err(format!("{command:?} failed: {printed}{said}").into())
    }
}

fn main() -> Outcome<()> {
    let mut options = Options::parse();
    // The tools run in another folder.
    options.judge = std::path::absolute(&options.judge)?;
    options.oj = options.oj.map(std::path::absolute).transpose()?;
    if options.edits {
        return edit::compare(&options.judge);
    }
    if !plain_python().exists() {
        output_of(
            Command::new("python3")
                .args(["-m", "venv", "--without-pip"])
                .arg(plain_python()),
        )?;
    }
    let chosen = |workload: &&Workload| match options.rows.as_slice() {
        [] => options.memory.is_none() || workload.target.is_some(),
        words => words.iter().any(|word| workload.name.contains(word)),
    };
    let workloads: Vec<_> = WORKLOADS.iter().filter(chosen).collect();
    if workloads.is_empty() {
        let names = WORKLOADS.map(|workload| workload.name);
        return Err(format!("no such row; there are {}", names.join(", ")).into());
    }
    match options.memory {
        Some(seconds) => memory::sample(&workloads, &options.judge, seconds),
        None => compare(&workloads, &options),
    }
}

fn compare(workloads: &[&Workload], options: &Options) -> Outcome<()> {
    let find_oj = || options.oj.clone().map_or_else(rivals::install_oj, Ok);
    let oj = (!options.no_oj).then(find_oj).transpose()?;
    let jobs = std::thread::available_parallelism()?.get();
    let rival_time = Duration::try_from_secs_f64(options.rival_seconds)?;
    println!("Cases a second on {jobs} cores; the ratio is to the faster of the loops and oj.");
    println!(
        "{:14}{:>8}{:>8}{:>9}{:>8}  {:7}{:9}target",
        "", "loops", "oj", "judge", "ratio", "mode", "sandbox"
    );
    for workload in workloads {
        let programs = Programs::build(workload)?;
        // Long enough for the builds that a search starts only after a while.
        Summary::of(&mut workload.stress(&options.judge, 3.0))?;

        let loops = programs.shell_loops(jobs, rival_time)?;
        let oj = oj
            .as_ref()
            .map(|oj| programs.oj(oj, jobs, rival_time))
            .transpose()?;
        let seconds = options
            .seconds
            .unwrap_or(if workload.target.is_some() { 10.0 } else { 4.0 });
        let summary = Summary::of(&mut workload.stress(&options.judge, seconds))?;

        let judge = summary.cases as f64 / summary.seconds;
        let ratio = judge / loops.max(oj.unwrap_or_default());
        let oj = oj.map_or("-".into(), |rate| format!("{rate:.0}"));
        let verdict = |target| {
            format!(
                "{target}×, {}",
                if ratio >= target { "met" } else { "missed" }
            )
        };
        println!(
            "{:14}{loops:>8.0}{oj:>8}{judge:>9.0}{ratio:>7.1}×  {:7}{:9}{}",
            workload.name,
            summary.modes.solution,
            summary.sandbox,
            workload.target.map(verdict).unwrap_or_default(),
        );
    }
    Ok(())
}
