//! How well `judge similar` ranks a labelled set, and what it costs on 1,000 submissions.
//!
//! `cargo bench -p judge --bench similar -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

mod ranking;
mod scale;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Measures `judge similar`. With no SET, it times made-up classes on two cores.
#[derive(Parser)]
struct Options {
    /// A folder of cases. Each has `class`, perhaps `starter`, and `labels.csv` with the columns
    /// first, second and copied (0 or 1). Each `rivals/NAME.csv` has first, second and a score
    #[arg(value_name = "SET")]
    sets: Vec<PathBuf>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_judge"))]
    judge: PathBuf,
    /// How many submissions a made-up class has
    #[arg(long, default_value_t = 1000)]
    students: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    if options.sets.is_empty() {
        return scale::measure(&options.judge, options.students);
    }
    options
        .sets
        .iter()
        .try_for_each(|set| ranking::measure(&options.judge, set))
}
