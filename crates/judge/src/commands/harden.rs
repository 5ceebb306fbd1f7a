//! `judge harden`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::Args;
use judge_engine::Warning;
use judge_engine::jobs::harden::{Claim, ClaimedProgram, HardenOptions, ProgramReport};
use judge_problem::Problem;
use judge_problem::config::Seconds;
use judge_problem::files::FileError;
use serde_json::json;

use crate::cli::{
    BuildFlags, CheckFlags, InputFlags, LimitFlags, ProblemFlag, ReferenceFlag, Seed,
};
use crate::context::Context;
use crate::inferring::InferringInputs;
use crate::report::harden;
use crate::status::{Result, Status, Stop};

const USUAL_BUDGET: Duration = Duration::from_secs(60);
const USUAL_BEHAVIOUR_TESTS: u16 = 60;

/// Add tests that reject the wrong programs and mutants that the suite lets through
#[derive(Args)]
#[command(after_help = "Examples:
  judge harden -p remote
  judge harden -p remote class/ suspect.py --budget 300 --dry-run")]
pub(crate) struct Harden {
    /// More programs to run against the suite: source files, or a class's folder or archive
    #[arg(value_name = "FILE-OR-FOLDER")]
    extra_programs: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// How long to take, builds included [default: 60, unless --cases is given]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<Seconds>,
    /// How many inputs to try for each program, mutant or hard input, at most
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
    /// Add only tests that reject a program: no hard inputs, and none for behaviours
    #[arg(long)]
    no_climb: bool,
    /// Do not look inside the programs: no guided search, and no test for a behaviour
    #[arg(long)]
    no_guidance: bool,
    /// How many tests to keep for new branches, answers, extremes and special values, at most
    #[arg(long, value_name = "N", default_value_t = USUAL_BEHAVIOUR_TESTS)]
    behaviour_tests: u16,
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
            guide: !self.no_guidance,
            behaviour_tests: self.behaviour_tests.into(),
            dry_run: self.dry_run,
        };
        let console = &context.console;
        console.record(|| json!({ "seed": options.seed, "dry_run": self.dry_run }));
        let inputs = InferringInputs {
            context,
            flags: &self.inputs,
            statement: None,
            makes_inputs: true,
            is_wanted: &Problem::lacks_inputs,
        };
        let problem = context.problem(
            self.problem.name(),
            &[&self.reference, &self.limits, &self.check, &inputs],
        )?;
        let work = tempfile::tempdir().map_err(FileError::writing(&env::temp_dir()))?;
        let extra_programs = self.extra_programs(context, &problem, work.path())?;
        let report = context
            .engine()?
            .harden(&problem, extra_programs, options)?;
        console.record(|| harden::to_json(&problem.name, &report));
        console.record(|| json!({ "agreeing": report.agreeing }));
        console.say(harden::screen(
            &problem,
            &report,
            &options,
            context.isolation(),
        ));
        harden::faults(&report).for_each(|fault| console.insist(fault));
        if !report.interrupted && report.tried_nothing() {
            return Err(Stop::undecided(
                "no program was tried, so nothing is known of the suite: give a longer --budget",
            ));
        }
        let is_weak = self.dry_run && !report.added.is_empty();
        Ok(match report.interrupted {
            true => Status::Interrupted,
            false => Status::passed_if(
                !is_weak
                    && !report
                        .programs
                        .iter()
                        .any(ProgramReport::contradicts_its_claim),
            ),
        })
    }

    /// The programs given. Those of a class are unpacked in `work`.
    fn extra_programs(
        &self,
        context: &Context,
        problem: &Problem,
        work: &Path,
    ) -> Result<Vec<ClaimedProgram>> {
        let (engine, mut extra_programs) = (context.engine()?, Vec::new());
        let mut admit = |name, source| {
            extra_programs.push(ClaimedProgram {
                name,
                source,
                claim: Claim::Unknown,
            })
        };
        for (number, path) in self.extra_programs.iter().enumerate() {
            let source = self.build.source(path);
            let is_file = path.metadata().map_err(FileError::reading(path))?.is_file();
            if is_file
                && (source.language.is_some() || engine.runner().languages().detect(path).is_some())
            {
                admit(path.display().to_string(), source);
                continue;
            }
            let folder = work.join(number.to_string());
            fs::create_dir(&folder).map_err(FileError::writing(&folder))?;
            for (student, program) in
                judge_grading::gather(engine, problem, path, &source, &folder)?
            {
                match program {
                    Ok(source) => admit(student, source),
                    Err(reason) => context.console.report(Warning::new(
                        "not-run",
                        format!("{student} is left out: {reason}"),
                    )),
                }
            }
        }
        Ok(extra_programs)
    }
}
