//! `judge similar`.

use std::path::PathBuf;

use clap::Args;
use judge_grading::{Download, RESULTS, Roster};
use judge_problem::Problem;
use serde_json::json;

use crate::cli::SimilarityFlags;
use crate::context::Context;
use crate::report::class::{ReportWriter, similarity};
use crate::status::{Result, Status, Stop};

const EXAMPLES: &str = "\
Examples:
  judge similar class.zip
  judge similar class.zip --starter template.c --out similar";

/// Find the programs in a class that may have been copied from one another
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Similar {
    /// A folder, zip or tar with a file, folder or archive for each student
    #[arg(value_name = "FOLDER-OR-ARCHIVE")]
    class: PathBuf,
    /// Where the page goes that shows each suspect pair side by side
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the class did several problems: each one, or just the name that its files have
    #[arg(short, long, value_name = "PROBLEM")]
    problem: Vec<PathBuf>,
    /// A table of the students, with their full names and teams
    #[arg(long, value_name = "FILE", visible_alias = "gradebook")]
    roster: Option<PathBuf>,
    /// The language, where a file's ending does not tell
    #[arg(long, value_name = "NAME", value_parser = ["c", "cpp", "java", "python"])]
    language: Option<String>,
    #[command(flatten)]
    comparing: SimilarityFlags,
}

impl Similar {
    pub(super) fn run(&self, context: &Context) -> Result {
        let console = &context.console;
        console.record(|| json!({ "pairs": [] }));
        let engine = context.engine()?;
        if let Some(out) = self.out.as_ref().filter(|it| it.join(RESULTS).exists()) {
            return Err(Stop::mistake(format!(
                "{} holds a report of `judge grade`: grade with --similarity, or choose another --out",
                out.display()
            )));
        }
        let (names, problems) = self.problems(context)?;
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        for warning in roster.iter().flat_map(|it| &it.warnings) {
            console.report(warning.clone());
        }
        let theirs = [
            &self.out,
            &self.roster,
            &Some(self.class.join("judge.toml")),
        ];
        let theirs = theirs.into_iter().flatten().chain(&self.comparing.starter);
        let folders = problems.iter().flat_map(|it| &it.folder);
        let download = Download {
            class: self.class.clone(),
            problems: names,
            language: self.language.clone(),
            roster,
            not_submissions: theirs.chain(folders).cloned().collect(),
        };
        let found = self
            .comparing
            .options(engine, &problems)?
            .compare_download(engine, &download)?;
        if found.compared == 0 {
            similarity::record(console, &found)?;
            return Err(Stop::mistake(format!(
                "{} has no two students' programs in one language, so nothing was compared",
                self.class.display()
            )));
        }
        if let Some(out) = &self.out {
            let title = self.class.file_name().unwrap_or_default().to_string_lossy();
            ReportWriter::write_similarity_alone(console, out, &title, &found)?;
        }
        similarity::tell(console, &found, self.out.as_deref())?;
        Ok(Status::Passed)
    }

    /// What each problem may be called, and those that are more than a name.
    fn problems(&self, context: &Context) -> Result<(Vec<Vec<String>>, Vec<Problem>)> {
        let is_described = |folder: &PathBuf| folder.join("problem.toml").is_file();
        let (mut names, mut problems) = (Vec::new(), Vec::new());
        for name in &self.problem {
            match Problem::locate(context.workspace()?, Some(name)) {
                Ok(problem) => {
                    // The class's files may go by what was typed, though it only starts the name.
                    let typed = name.to_string_lossy().into_owned();
                    let mut own = vec![problem.name.clone(), problem.title.clone()];
                    own.extend((name.components().count() == 1).then_some(typed));
                    names.push([&own[..], &problem.aliases[..]].concat());
                    // The name may be that of the class's own folder for the problem.
                    problems.extend(
                        Some(problem).filter(|it| it.folder.as_ref().is_some_and(is_described)),
                    );
                }
                Err(error) if name.components().count() > 1 || is_described(name) => {
                    return Err(error.into());
                }
                Err(_) => names.push(vec![name.to_string_lossy().into_owned()]),
            }
        }
        Ok((names, problems))
    }
}
