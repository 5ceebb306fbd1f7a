//! Wrong programs that fail on very few inputs, searched with guidance and without.
//!
//! A *needle* is a folder of `programs` with a `wrong` and a `right` source, `input.format` and perhaps
//! more `flags`. The first line of the wrong one says what its mistake is.
//! `cargo bench -p judge --bench needles -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{Parser, ValueEnum};
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/needles/programs");

/// Measures how soon `judge stress` finds each needle. It fails if guidance misses one.
#[derive(Parser)]
struct Options {
    /// Only the needles whose names contain one of these
    names: Vec<String>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_judge"))]
    judge: PathBuf,
    /// Only this side
    #[arg(long)]
    only: Option<Side>,
    /// The seconds of a search with guidance
    #[arg(long, default_value_t = 10.0)]
    budget: f64,
    /// The seconds of a search without it
    #[arg(long, default_value_t = 60.0)]
    blind_budget: f64,
    /// How many seeds each side tries, from 1 up
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// How many workers the judge uses
    #[arg(long, short, default_value_t = 2)]
    jobs: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    /// The default search
    Guided,
    /// The search with --no-guidance
    Blind,
}

struct Searched {
    is_found: bool,
    seconds: f64,
    cases: u64,
}

fn main() -> Outcome<ExitCode> {
    let options = Options::parse();
    let mut sides = vec![Side::Guided, Side::Blind];
    sides.retain(|&side| options.only.is_none_or(|only| only == side));
    let mut needles = Vec::new();
    for entry in fs::read_dir(PROGRAMS)? {
        needles.push(entry?.file_name().to_string_lossy().into_owned());
    }
    needles.retain(|needle| {
        options.names.is_empty() || options.names.iter().any(|it| needle.contains(it))
    });
    needles.sort();
    if needles.is_empty() {
        return Err("no needle has such a name".into());
    }
    let titles: String = sides
        .iter()
        .map(|side| format!("{:44}", side.title()))
        .collect();
    println!("{:24}{}", "Needle", titles.trim_end());
    // For each side, the seconds of the searches that found their needle.
    let mut finds = vec![Vec::new(); sides.len()];
    for needle in &needles {
        let mut row = format!("{needle:24}");
        for (&side, finds) in sides.iter().zip(&mut finds) {
            let searches = (1..=options.seeds).map(|seed| search(&options, needle, side, seed));
            let searches = searches.collect::<Outcome<Vec<_>>>()?;
            finds.extend(
                searches
                    .iter()
                    .filter(|it| it.is_found)
                    .map(|it| it.seconds),
            );
            row += &format!("{:44}", describe(&searches));
        }
        println!("{}", row.trim_end());
    }
    let (total, mut code) = (needles.len() * options.seeds as usize, ExitCode::SUCCESS);
    for (side, mut finds) in sides.into_iter().zip(finds) {
        finds.sort_by(f64::total_cmp);
        let times = finds.last().map(|most| {
            format!(
                "; median {:.1} s, slowest {most:.1} s",
                finds[finds.len() / 2]
            )
        });
        println!(
            "{}: {} of {total} searches found their needle{}",
            side.title(),
            finds.len(),
            times.unwrap_or_default()
        );
        if side == Side::Guided && finds.len() < total {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}

impl Side {
    fn title(self) -> &'static str {
        match self {
            Self::Guided => "With guidance",
            Self::Blind => "Without guidance",
        }
    }
}

/// How many searches found the needle, and the time and the cases of the longest.
fn describe(searches: &[Searched]) -> String {
    let found = match searches.iter().filter(|it| it.is_found).count() {
        0 => "missed".into(),
        found if found == searches.len() => "found".into(),
        found => format!("{found} of {}", searches.len()),
    };
    let longest = searches
        .iter()
        .max_by(|one, other| one.seconds.total_cmp(&other.seconds));
    longest.map_or(String::new(), |it| {
        format!("{found:8}{:5.1} s {:10} cases", it.seconds, it.cases)
    })
}

/// Each search has a cache of its own, so its time includes the traced builds.
fn search(options: &Options, needle: &str, side: Side, seed: u64) -> Outcome<Searched> {
    let (folder, scratch) = (Path::new(PROGRAMS).join(needle), tempfile::tempdir()?);
    let source = |stem: &str| -> Outcome<PathBuf> {
        let mut paths = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        let path = paths.find(|path| path.file_stem().is_some_and(|it| it == stem));
        Ok(path.ok_or(format!("{needle} has no {stem} program"))?)
    };
    let budget = if side == Side::Guided {
        options.budget
    } else {
        options.blind_budget
    };
    let output = Command::new(&options.judge)
        .arg("stress")
        .arg(source("wrong")?)
        .arg("--reference")
        .arg(source("right")?)
        .arg("--format-file")
        .arg(folder.join("input.format"))
        .args(
            fs::read_to_string(folder.join("flags"))
                .unwrap_or_default()
                .split_whitespace(),
        )
        .args(["--budget", &budget.to_string(), "--seed", &seed.to_string()])
        .args([
            "--jobs",
            &options.jobs.to_string(),
            "--shrink-budget",
            "1",
            "--json",
        ])
        .args((side == Side::Blind).then_some("--no-guidance"))
        .env("XDG_CACHE_HOME", scratch.path())
        .env("TMPDIR", scratch.path())
        .output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let is_found = output.status.code() == Some(1) && report["failure"]["verdict"] != "CE";
    if !is_found && !output.status.success() {
        return Err(format!("{needle} cannot be searched: {report:#}").into());
    }
    Ok(Searched {
        is_found,
        seconds: report["seconds"].as_f64().ok_or("no seconds")?,
        cases: report["cases"].as_u64().ok_or("no cases")?,
    })
}
