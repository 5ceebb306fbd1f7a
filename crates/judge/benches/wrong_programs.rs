//! How many wrong programs `stress` finds and a suite rejects, on any folder of problems.
//!
//! `cargo bench -p judge --bench wrong_programs -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

mod corpus;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};
use judge_problem::files;
use serde_json::Value;

use corpus::{Figures, Result};

/// The folders of `submissions` whose programs should be rejected.
const WRONG: [&str; 3] = ["wrong_answer", "run_time_error", "time_limit_exceeded"];

/// Each problem needs a reference, a format or a generator, and wrong programs in `submissions`.
/// Everything runs on a copy that has neither those programs nor any test but the examples.
#[derive(Parser)]
struct Options {
    /// Folders that hold one problem in each of their folders [default: the bundled problems]
    folders: Vec<PathBuf>,
    /// The binary to measure [default: this build]
    #[arg(long, value_name = "PATH")]
    judge: Option<PathBuf>,
    /// Measure only these
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<Part>,
    /// Measure only so many problems, chosen by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Decides the sample and the searches
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The seconds of each stress test
    #[arg(long, default_value_t = 10.0)]
    budget: f64,
    /// The seconds of each hardening
    #[arg(long, default_value_t = 60.0)]
    harden_budget: f64,
    /// End a stress test after so many cases, if that is sooner
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// End each search of a hardening after so many cases, if that is sooner
    #[arg(long, value_name = "N")]
    harden_cases: Option<u64>,
    /// The workers of each command
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
    /// Print each miss
    #[arg(long, short)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Stress,
    StressUnguided,
    Gen,
    Harden,
    HardenUnguided,
}

struct Run<'r> {
    options: &'r Options,
    figures: Figures,
    /// How many tests each hardening added, with guidance and without.
    added: [Vec<usize>; 2],
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut run = Run {
        options: &options,
        figures: Figures::new(options.verbose),
        added: Default::default(),
    };
    for folder in corpus::problems(&options.folders, options.sample, options.seed)? {
        run.problem(&folder)?;
    }
    run.figures.print();
    for (added, how) in run.added.iter_mut().zip(["with", "without"]) {
        added.sort_unstable();
        if let Some(most) = added.last() {
            let (runs, median) = (added.len(), added[added.len() / 2]);
            println!("tests added in {runs} runs {how} guidance: median {median}, most {most}");
        }
    }
    Ok(())
}

impl Run<'_> {
    fn measures(&self, part: Part) -> bool {
        self.options.only.is_empty() || self.options.only.contains(&part)
    }

    fn problem(&mut self, folder: &Path) -> Result<()> {
        let mut wrong = Vec::new();
        for kind in WRONG {
            wrong.extend(files::list(&folder.join("submissions").join(kind))?);
        }
        let scratch = tempfile::tempdir()?;
        let bare = scratch.path().join("bare");
        copy(folder, &bare, is_given)?;
        for program in &wrong {
            self.stress(&bare, program)?;
        }
        let suites = [Part::Gen, Part::Harden, Part::HardenUnguided];
        if !wrong.is_empty() && suites.into_iter().any(|part| self.measures(part)) {
            self.suites(&bare, &wrong)?;
        }
        Ok(())
    }

    fn stress(&mut self, problem: &Path, program: &Path) -> Result<()> {
        let Options { seed, budget, .. } = *self.options;
        for (part, [failed, found]) in [
            (
                Part::Stress,
                ["failed by stress", "failed or warned of by stress"],
            ),
            (
                Part::StressUnguided,
                [
                    "failed by stress without guidance",
                    "failed or warned of by stress without guidance",
                ],
            ),
        ] {
            if !self.measures(part) {
                continue;
            }
            let mut stress = self.judge("stress", problem);
            stress.arg(program).arg("--shrink-budget=0.1");
            stress.args([format!("--seed={seed}"), format!("--budget={budget}")]);
            stress.args(self.options.cases.map(|it| format!("--cases={it}")));
            stress.args((part == Part::StressUnguided).then_some("--no-guidance"));
            let report = report_of(&mut stress, program)?;
            let fails = report["culprit"] == "solution";
            let mut warnings = report["warnings"].as_array().into_iter().flatten();
            let is_warned = warnings.any(|it| it["kind"] == "undefined-behaviour");
            self.figures.count(failed, fails, program);
            self.figures.count(found, fails || is_warned, program);
        }
        Ok(())
    }

    fn suites(&mut self, problem: &Path, wrong: &[PathBuf]) -> Result<()> {
        report_of(&mut self.judge("gen", problem), &wrong[0])?;
        let mut passing = Vec::new();
        for program in wrong {
            let is_rejected = self.is_rejected(problem, program)?;
            self.figures.count("rejected by gen", is_rejected, program);
            passing.extend((!is_rejected).then_some(program));
        }
        let parts = [
            (Part::Harden, "rejected after harden"),
            (
                Part::HardenUnguided,
                "rejected after harden without guidance",
            ),
        ];
        for (index, (part, figure)) in parts.into_iter().enumerate() {
            if !self.measures(part) {
                continue;
            }
            let hardened = problem.with_file_name(index.to_string());
            // Hardening only adds tests, so it can matter only where a program still passes.
            if let Some(program) = passing.first() {
                copy(problem, &hardened, |_| true)?;
                let (seed, budget) = (self.options.seed, self.options.harden_budget);
                let mut harden = self.judge("harden", &hardened);
                harden.args([format!("--seed={seed}"), format!("--budget={budget}")]);
                harden.args(self.options.harden_cases.map(|it| format!("--cases={it}")));
                harden.args((part == Part::HardenUnguided).then_some("--no-guidance"));
                let report = report_of(&mut harden, program)?;
                self.added[index].extend(report["added"].as_array().map(Vec::len));
            }
            for program in wrong {
                let is_rejected =
                    !passing.contains(&program) || self.is_rejected(&hardened, program)?;
                self.figures.count(figure, is_rejected, program);
            }
        }
        Ok(())
    }

    /// A program that does not compile is no credit to the suite.
    fn is_rejected(&self, problem: &Path, program: &Path) -> Result<bool> {
        let report = report_of(self.judge("test", problem).arg(program), program)?;
        let verdict = report["submissions"][0]["verdict"].as_str();
        Ok(verdict.is_some_and(|verdict| !["AC", "CE", "JE"].contains(&verdict)))
    }

    fn judge(&self, command: &str, problem: &Path) -> Command {
        let given = self.options.judge.as_deref().map(corpus::from_shell);
        let mut judge = Command::new(given.unwrap_or_else(|| env!("CARGO_BIN_EXE_judge").into()));
        judge.args([command, "--json", "-p"]).arg(problem);
        judge.args(self.options.jobs.map(|jobs| format!("--jobs={jobs}")));
        judge
    }
}

/// The JSON of a command. If that is an error it is printed, and `subject` comes to count as missed.
fn report_of(command: &mut Command, subject: &Path) -> Result<Value> {
    let output = command.output()?;
    let report: Value = serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    if let Some(error) = report["error"].as_str() {
        println!("{}: {error}", subject.display());
    }
    Ok(report)
}

/// Whether the file with this name in a problem's folder gives nothing away.
fn is_given(name: &Path) -> bool {
    let is_wrong = name.starts_with("submissions") && !name.starts_with("submissions/accepted");
    let earlier_work = ["data/secret", "data/regression", "suite.lock"];
    !is_wrong && !earlier_work.iter().any(|it| name.starts_with(it))
}

fn copy(from: &Path, to: &Path, is_wanted: fn(&Path) -> bool) -> Result<()> {
    for file in files::walk(from)? {
        let name = file.strip_prefix(from)?;
        if is_wanted(name) {
            fs::create_dir_all(files::folder_of(&to.join(name)))?;
            fs::copy(&file, to.join(name))?;
        }
    }
    Ok(())
}
