//! `judge harden`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use judge_engine::config::Seconds;
use judge_engine::harden::{Claim, Entrant, HardenOptions, ProgramReport};
use serde_json::json;

use crate::cli::{
    BuildFlags, CheckFlags, InputFlags, LimitFlags, ProblemFlag, ReferenceFlag, Seed,
};
use crate::context::Context;
use crate::report::harden;
use crate::report::submission::name;
use crate::status::{Result, Status};

const USUAL_BUDGET: Duration = Duration::from_secs(60);

/// Add tests that reject the wrong programs and mutants that the suite lets through
#[derive(Args)]
#[command(after_help = "Examples:
  judge harden -p remote
  judge harden -p remote class/ suspect.py --budget 300 --dry-run")]
pub(crate) struct Harden {
    /// More programs to hold against the suite: source files, or a class's folder or archive
    #[arg(value_name = "FILE-OR-FOLDER")]
    guests: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// How long to take, builds included [default: 60, unless --cases is given]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<Seconds>,
    /// How many inputs each program, mutant and climb gets
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    /// Decides the inputs and the order of the mutants [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Say what would be added, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Make no mutants
    #[arg(long)]
    no_mutants: bool,
    /// Do not climb toward hard inputs
    #[arg(long)]
    no_climb: bool,
    #[command(flatten)]
    reference: ReferenceFlag,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Harden {
    pub(super) fn run(&self, context: &Context) -> Result {
        let options = HardenOptions {
            seed: self.seed.unwrap_or_else(Seed::fresh).0,
            budget: self
                .budget
                .map(|budget| budget.0)
                .or(self.cases.is_none().then_some(USUAL_BUDGET)),
            cases: self.cases.map(NonZeroU64::get),
            mutate: !self.no_mutants,
            climb: !self.no_climb,
            dry_run: self.dry_run,
        };
        let console = &context.console;
        console.record(|| json!({ "seed": options.seed, "dry_run": self.dry_run }));
        let problem = context.problem(
            self.problem.name(),
            &[&self.reference, &self.inputs, &self.limits, &self.check],
        )?;
        let guests = self
            .guests
            .iter()
            .map(|path| Entrant {
                name: name(path),
                source: self.build.source(path),
                claim: Claim::Unknown,
            })
            .collect();
        let report = context.engine()?.harden(&problem, guests, options)?;
        console.record(|| harden::to_json(&problem.name, &report));
        console.say(harden::screen(
            &problem,
            &report,
            &options,
            context.isolation(),
        ));
        harden::faults(&report).for_each(|fault| console.insist(fault));
        let is_weak = self.dry_run && !report.added.is_empty();
        Ok(match report.interrupted {
            true => Status::Interrupted,
            false => Status::passed_if(
                !is_weak && !report.programs.iter().any(ProgramReport::belies_its_claim),
            ),
        })
    }
}
