//! `judge grade`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use judge_engine::Warning;
use judge_engine::runner::Isolation;
use judge_grading::{
    Assignment, GradeOptions, Gradebook, LatePenalty, Roster, Shard, SiteTime, table_file,
};
use judge_problem::config::Seconds;
use judge_problem::files;
use serde_json::json;

use crate::cli::{BuildFlags, CheckFlags, LimitFlags, ProblemsFlag, SheetFlags, SimilarityFlags};
use crate::context::Context;
use crate::report::class::{self, ReportWriter, gradescope};
use crate::report::words;
use crate::status::{Result, Status, Stop};

const EXAMPLES: &str = "\
Examples:
  judge grade class.zip -p remote --out marks
  judge grade class.zip -p remote -p dice --weight remote=40 --weight dice=60 \\
      --gradebook export.csv --late-penalty 20 --out marks";

/// Gradescope ends a run after ten minutes, and then gives no points at all.
const DEADLINE: Duration = Duration::from_secs(540);

/// Grade a class, and give each failing student a small input that breaks their program
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// A folder, zip or tar with a file, folder or archive for each student
    #[arg(value_name = "FOLDER-OR-ARCHIVE")]
    class: PathBuf,
    #[command(flatten)]
    problems: ProblemsFlag,
    /// Where the report goes, and where results are kept between runs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A table of who should have handed in: CSV, .xlsx, .xls or .ods; FILE#SHEET picks a sheet
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Grade only this student, and keep the others' rows from the last report
    #[arg(long, value_name = "STUDENT")]
    only: Vec<String>,
    /// Grade one of N stable shares of the class, for `judge merge` to join
    #[arg(long, value_name = "K/N", conflicts_with = "only")]
    shard: Option<Shard>,
    /// Run everything again, whatever results are kept
    #[arg(long)]
    fresh: bool,
    /// Take the folder as one student's submission, and write Gradescope's results to FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "only", "shard", "gradebook"])]
    gradescope: Option<PathBuf>,
    /// End within this time, with the results so far, before Gradescope's own timeout [default: 540]
    #[arg(long, value_name = "SECONDS", requires = "gradescope")]
    deadline: Option<Seconds>,
    /// What full marks on a problem are worth [default: the problem's own points]
    #[arg(long, value_name = "PROBLEM=POINTS", value_parser = parse_weight, help_heading = "Marks")]
    weight: Vec<(String, f64)>,
    /// The share of their mark that a late student loses: 20 once, or 10/day for each day begun
    #[arg(long, value_name = "PERCENT", help_heading = "Marks")]
    late_penalty: Option<LatePenalty>,
    /// The deadline on the clock of Blackboard or Moodle: '2026-03-14 23:59'
    #[arg(long, value_name = "TIME", help_heading = "Marks")]
    due: Option<SiteTime>,
    #[command(flatten)]
    sheets: SheetFlags,
    /// The CPU time for each search for a student's counterexample; 0 for no search
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_budget, help_heading = "Feedback")]
    feedback_budget: Duration,
    /// Let students see the secret tests that they fail
    #[arg(long, help_heading = "Feedback")]
    reveal_secret: bool,
    /// Stress-test the accepted submissions, and list those that are wrong all the same
    #[arg(long, help_heading = "Feedback")]
    audit: bool,
    /// The CPU time for stress-testing each of them
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = "2",
        requires = "audit",
        help_heading = "Feedback"
    )]
    audit_budget: Seconds,
    /// Look for programs that may have been copied, by their code and their wrong outputs
    #[arg(long, conflicts_with = "gradescope", help_heading = "Who copied")]
    similarity: bool,
    #[command(flatten)]
    comparing: SimilarityFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Grade {
    pub(super) fn run(&self, context: &Context) -> Result {
        context.console.record(|| json!({ "submissions": [] }));
        let started = Instant::now();
        if self.comparing.is_given() && !self.similarity {
            return Err(Stop::mistake("--starter and --all need --similarity"));
        }
        // Until there is a mark the file says that there is none, so that no old one stands.
        self.tell_gradescope(&gradescope::undecided("The judge did not finish."))?;
        let assignment = self.assignment(context)?;
        let gradebook = self.sheets.gradebook(
            assignment
                .problems
                .iter()
                .map(|part| [&part.problem.name, &part.problem.title]),
        )?;
        let options = self.options(context, gradebook.as_ref(), started)?;
        for table in options.roster.iter().chain(&options.listed) {
            table
                .warnings
                .iter()
                .for_each(|it| context.console.report(it.clone()));
        }
        for warning in self.sheets.unread_corrections(&self.out) {
            context.console.report(warning);
        }
        let engine = context.engine()?;
        if engine.runner().isolation() == Isolation::None
            && context.flags.running.sandbox.isolation().is_none()
        {
            return Err(Stop::undecided(
                "no sandbox works here, so students' programs could read and change your files and each other's; \
                `judge doctor` says how to get one, and `--sandbox none` grades without",
            ));
        }
        self.class
            .metadata()
            .map_err(files::FileError::reading(&self.class))?;
        let problems = assignment.problems.iter().map(|it| &it.problem);
        let comparing = self
            .similarity
            .then(|| self.comparing.options(engine, problems))
            .transpose()?;
        // A shard's gradebook would look ready to upload, with most of the marks missing.
        let gradebook = gradebook.filter(|_| self.shard.is_none());
        let writer = ReportWriter::open(&context.console, &self.out, gradebook)?;
        let mut graded = judge_grading::grade(engine, &assignment, &options, writer.folder())?;
        let whole = graded.whole.as_mut().unwrap_or(&mut graded.report);
        match comparing {
            Some(comparing) if self.shard.is_some() => {
                whole.starter = Some(comparing.starter);
                let message =
                    "a shard is only a part of the class, so `judge merge` will look for copies";
                engine.report(Warning::new("not-compared", message));
            }
            Some(comparing) => whole.similarity = Some(comparing.compare_report(engine, whole)?),
            None => {}
        }
        let report = &graded.report;
        for guesses in &report.guesses {
            if let Some(format) = &guesses.format {
                crate::inferring::show_inferred(context, &guesses.problem, format);
            }
        }
        self.tell_gradescope(&gradescope::results(report))?;
        context
            .console
            .record(|| json!({ "new_runs": graded.new_runs, "kept_runs": graded.kept_runs }));
        let runs = format!(
            "{} run, {} kept from before",
            words::count(graded.new_runs, "test"),
            words::number(graded.kept_runs)
        );
        writer.write_all(graded.whole.as_ref().unwrap_or(report), report, Some(&runs))?;
        if !self.only.is_empty() && graded.whole.is_none() {
            context
                .console
                .say("The report holds only the students named by --only.");
        }
        let audits = graded
            .failed_audits
            .first()
            .map(|reason| format!("the audit failed: {reason}"));
        class::judge_failure(report)
            .or(audits)
            .map_or(Ok(Status::Passed), |judge_failure| {
                Err(Stop::undecided(judge_failure))
            })
    }

    fn assignment(&self, context: &Context) -> Result<Assignment> {
        let problems = self
            .problems
            .names()
            .map(|name| context.problem(name, &[&self.limits, &self.check]));
        Ok(Assignment::new(
            problems.collect::<Result<_>>()?,
            &self.weight,
        )?)
    }

    fn options(
        &self,
        context: &Context,
        gradebook: Option<&Gradebook>,
        started: Instant,
    ) -> Result<GradeOptions> {
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let named = [
            self.roster.as_deref().map(|it| table_file(it).to_owned()),
            self.gradescope.clone(),
        ];
        Ok(GradeOptions {
            class: self.class.clone(),
            single: self.gradescope.is_some(),
            not_submissions: named
                .into_iter()
                .chain(self.sheets.files(&self.out))
                .flatten()
                .chain([self.class.join("judge.toml")])
                .chain(self.comparing.starter.iter().cloned())
                .collect(),
            build: self.build.source(&self.class),
            include: context.flags.running.include.clone(),
            roster,
            listed: gradebook.map(|gradebook| gradebook.roster().clone()),
            corrections: self.sheets.corrections(&self.out)?,
            late_penalty: self.late_penalty.unwrap_or_default(),
            due: self.due,
            feedback_budget: self.feedback_budget,
            reveal_secret: self.reveal_secret,
            audit: self.audit.then_some(self.audit_budget.0),
            only: self.only.clone(),
            shard: self.shard,
            fresh: self.fresh,
            deadline: self
                .gradescope
                .as_ref()
                .map(|_| started + self.deadline.map_or(DEADLINE, |it| it.0)),
        })
    }

    fn tell_gradescope(&self, results: &serde_json::Value) -> Result<()> {
        let write = |path: &PathBuf| files::replace(path, format!("{results:#}\n").as_bytes());
        Ok(self.gradescope.as_ref().map_or(Ok(()), write)?)
    }
}

fn parse_weight(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, points)| Some((name.to_owned(), points.parse().ok()?)));
    parts
        .filter(|(_, points)| (0.0..=1e9).contains(points))
        .ok_or("expected a problem and its points, such as remote=40")
}

fn parse_budget(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(0.0) => Ok(Duration::ZERO),
        _ => text.parse::<Seconds>().map(|seconds| seconds.0),
    }
}
