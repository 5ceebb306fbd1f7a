//! How good inferred formats are, on any folder of problems.
//!
//! `cargo bench -p judge --bench infer -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

mod corpus;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;
use judge_engine::generator::{Extent, Format};
use judge_engine::infer::{Input, has_same_shape, has_stated_shape};
use judge_engine::inference::{Inferred, inputs_of};
use judge_problem::config::Workspace;
use judge_problem::diagnostic::Document;
use judge_problem::{Problem, SAMPLE, files};
use serde_json::Value;

use corpus::{Figures, Result};

/// Every third case of a search is drawn, which spans its whole way from tiny to large.
const DRAWS: u64 = 100;
const LARGEST_DRAW: Extent = Extent {
    size: 20_000,
    ..Extent::MAX
};

/// Infers a format for each problem, ignoring any that it has, and measures what the problem allows:
/// a held-out test needs two tests, drawn inputs need a validator or a format, and the searches need
/// a reference and `submissions/wrong_answer` or `submissions/accepted`.
#[derive(Parser)]
struct Options {
    /// Folders that hold one problem in each of their folders
    folders: Vec<PathBuf>,
    /// Infer from each problem's statement and examples, instead of from its tests
    #[arg(long)]
    statements: bool,
    /// Measure only so many problems, chosen by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Decides the sample, the drawn inputs and the searches
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The seconds of each search
    #[arg(long, default_value_t = 10.0)]
    budget: f64,
    /// End a search after so many cases, if that is sooner
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The workers of each search
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Print each format, and each miss
    #[arg(long, short)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Run<'r> {
    options: &'r Options,
    workspace: Workspace,
    scratch: &'r Path,
    figures: Figures,
    times: Vec<Duration>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let folders = corpus::problems(&options.folders, options.sample, options.seed)?;
    let scratch = tempfile::tempdir()?;
    let mut run = Run {
        options: &options,
        workspace: Workspace::find()?,
        scratch: scratch.path(),
        figures: Figures::new(options.verbose),
        times: Vec::new(),
    };
    for folder in &folders {
        let measured = run.problem(folder);
        run.count("problems that got a format", measured.is_ok(), folder);
        if let Err(error) = measured {
            println!("{}: {error}", folder.display());
        }
    }
    run.figures.print();
    run.times.sort();
    if let Some(slowest) = run.times.last() {
        println!(
            "time to infer: median {:.1?}, slowest {slowest:.1?}",
            run.times[run.times.len() / 2]
        );
    }
    Ok(())
}

impl Run<'_> {
    fn count(&mut self, name: &'static str, holds: bool, subject: &Path) {
        self.figures.count(name, holds, subject);
    }

    fn problem(&mut self, folder: &Path) -> Result<()> {
        let problem = Problem::read(&self.workspace, folder)?;
        let mut inputs = inputs_of(&problem)?;
        let statement = problem.statement().filter(|_| self.options.statements);
        if statement.is_some() && inputs.iter().any(|it| it.0.starts_with(SAMPLE)) {
            inputs.retain(|it| it.0.starts_with(SAMPLE));
        }
        let start = Instant::now();
        let inferred = Inferred::from_inputs(&inputs, statement.as_deref())?;
        self.times.push(start.elapsed());
        if self.options.verbose {
            println!("{}\n{}", folder.display(), inferred.text);
        }
        if statement.is_some() {
            let warns = |kind: &str| inferred.warnings.iter().any(|it| it.kind == kind);
            let is_laid_out = !warns("statement-not-understood");
            // A range that comes from the examples has a comment that says so.
            let mut comments = inferred
                .text
                .lines()
                .filter_map(|it| Some(it.split_once("  # ")?.1));
            let is_guessed = comments.any(|comment| {
                ["seen", "made up", "this length"]
                    .iter()
                    .any(|it| comment.contains(it))
            });
            let is_doubted = warns("promise-not-understood") || warns("statement-contradicted");
            self.count("statements whose layout was read", is_laid_out, folder);
            self.count(
                "statements that gave every value its range",
                is_laid_out && !is_guessed,
                folder,
            );
            self.count("statements with no promise left over", !is_doubted, folder);
        }
        let is_whole = |name: &String| {
            inferred
                .left_out
                .iter()
                .all(|it| it.name != *name || !it.reason.contains("cut"))
        };
        if let Some(last) = inputs
            .iter()
            .rposition(|it| is_whole(&it.0))
            .filter(|&it| it > 0)
        {
            let (_, held_out) = inputs.remove(last);
            let shown: Vec<_> = inputs
                .iter()
                .map(|(name, bytes)| Input { name, bytes })
                .collect();
            let has_shape = match &statement {
                Some(file) => has_stated_shape(&Document::read(file)?.text, &shown, &held_out),
                None => has_same_shape(&shown, &held_out),
            };
            self.count(
                "held-out tests that have the inferred shape",
                has_shape,
                folder,
            );
            let without = Inferred::from_inputs(&inputs, statement.as_deref());
            let is_accepted = without.is_ok_and(|it| it.format.format.read(&held_out).is_ok());
            self.count(
                "held-out tests that are within the ranges too",
                is_accepted,
                folder,
            );
        }
        if problem.validator.is_some() || problem.format.is_some() {
            let share = self.valid_share(&inferred.format.format, folder)?;
            self.count(
                "problems with nine in ten drawn inputs valid",
                share >= 0.9,
                folder,
            );
        }
        if problem.reference.is_some() {
            self.searches(&problem, &inferred.text, folder)?;
        }
        Ok(())
    }

    fn valid_share(&self, format: &Format, folder: &Path) -> Result<f64> {
        let mut validate = judge("validate", folder);
        for draw in 0..DRAWS {
            if let Some(input) = format.case(self.options.seed, 3 * draw, LARGEST_DRAW)? {
                let file = self.scratch.join(format!("{draw}.in"));
                fs::write(&file, format.write(&input))?;
                validate.arg(file);
            }
        }
        let report: Value = serde_json::from_slice(&validate.output()?.stdout)?;
        let files = report["files"]
            .as_array()
            .ok_or_else(|| report["error"].to_string())?;
        Ok(files.iter().filter(|it| it["valid"] == true).count() as f64 / files.len() as f64)
    }

    fn searches(&mut self, problem: &Problem, format: &str, folder: &Path) -> Result<()> {
        let file = self.scratch.join("input.format");
        fs::write(&file, format)?;
        for (kind, is_wrong) in [("wrong_answer", true), ("accepted", false)] {
            let mut programs = files::list(&folder.join("submissions").join(kind))?;
            programs.retain(|it| !problem.programs().contains(&it.as_path()));
            for program in programs {
                let Options {
                    seed,
                    budget,
                    cases,
                    jobs,
                    ..
                } = *self.options;
                let mut stress = judge("stress", folder);
                stress.arg(&program).arg("--format-file").arg(&file);
                stress.args([
                    format!("--seed={seed}"),
                    format!("--budget={budget}"),
                    "--shrink-budget=0.1".into(),
                ]);
                stress
                    .args(cases.map(|it| format!("--cases={it}")))
                    .args(jobs.map(|it| format!("--jobs={it}")));
                let report: Value = serde_json::from_slice(&stress.output()?.stdout)?;
                let is_accused = report["culprit"] == "solution";
                match is_wrong {
                    true => self.count("wrong programs that were found", is_accused, &program),
                    false => self.count(
                        "accepted programs that raised no false alarm",
                        !is_accused,
                        &program,
                    ),
                }
                self.count(
                    "searches that ended with no error",
                    report["status"] != "error",
                    &program,
                );
            }
        }
        Ok(())
    }
}

fn judge(command: &str, problem: &Path) -> Command {
    let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
    judge.args([command, "--json", "-p"]).arg(problem);
    judge
}
