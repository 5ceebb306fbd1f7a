//! `judge merge`.

use std::path::PathBuf;

use clap::Args;
use judge_grading::ClassReport;
use serde_json::json;

use crate::cli::{SheetFlags, SimilarityFlags};
use crate::context::Context;
use crate::report::class::{self, ReportWriter};
use crate::status::{Result, Status, Stop};

/// Join the shards of `grade --shard` into the report of the whole class
#[derive(Args)]
#[command(after_help = "Example:\n  judge merge shards/1 shards/2 shards/3 --out marks")]
pub(crate) struct Merge {
    /// The output folder of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where the report goes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    sheets: SheetFlags,
    /// Look for programs that may have been copied, even if no shard was graded with --similarity
    #[arg(long, help_heading = "Who copied")]
    similarity: bool,
    #[command(flatten)]
    comparing: SimilarityFlags,
}

impl Merge {
    pub(super) fn run(&self, context: &Context) -> Result {
        context.console.record(|| json!({ "submissions": [] }));
        let is_out = |shard: &&PathBuf| {
            shard
                .canonicalize()
                .is_ok_and(|shard| self.out.canonicalize().is_ok_and(|out| out == shard))
        };
        if let Some(shard) = self.shards.iter().find(is_out) {
            return Err(Stop::mistake(format!(
                "{} is a shard, and the report would replace it: choose another --out",
                shard.display()
            )));
        }
        // It may name the tables' encoding.
        context.workspace()?;
        for warning in self.sheets.unread_corrections(&self.out) {
            context.console.report(warning);
        }
        let mut report = ClassReport::merge(&self.shards)?;
        if let Some(corrections) = self.sheets.corrections(&self.out)? {
            report
                .correct(&corrections)?
                .into_iter()
                .for_each(|it| context.console.report(it));
        }
        if let Some(warning) = report.unknown_lateness() {
            context.console.report(warning);
        }
        let starter = report.starter.take();
        if self.similarity || starter.is_some() || self.comparing.is_given() {
            let engine = context.engine()?;
            let mut comparing = self.comparing.options(engine, [])?;
            comparing.starter.extend(starter.into_iter().flatten());
            report.similarity = Some(comparing.compare_report(engine, &report)?);
        }
        let gradebook = self
            .sheets
            .gradebook(report.problems.iter().map(|task| [&task.name, &task.title]))?;
        for warning in gradebook.iter().flat_map(|it| &it.roster().warnings) {
            context.console.report(warning.clone());
        }
        ReportWriter::open(&context.console, &self.out, gradebook)?
            .write_all(&report, &report, None)?;
        class::judge_failure(&report).map_or(Ok(Status::Passed), |judge_failure| {
            Err(Stop::undecided(judge_failure))
        })
    }
}
