//! The tables that `grade` and `merge` both take.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Warning;
use judge_grading::{CORRECTIONS, Corrections, Gradebook};

#[derive(Args)]
#[command(next_help_heading = "Marks")]
pub(crate) struct SheetFlags {
    /// A table of your own changes to marks [default: corrections.csv in --out, if it is there]
    #[arg(long, value_name = "FILE")]
    corrections: Option<PathBuf>,
    /// An export from Canvas, Moodle or Blackboard, to fill in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The title or the number of the column to fill, if the export has several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_column: Option<String>,
}

impl SheetFlags {
    /// The files that are read, for a report that goes to `out`.
    pub(crate) fn files(&self, out: &Path) -> [Option<PathBuf>; 2] {
        [self.gradebook.clone(), self.corrections_file(out)]
    }

    fn corrections_file(&self, out: &Path) -> Option<PathBuf> {
        self.corrections
            .clone()
            .or_else(|| Some(out.join(CORRECTIONS)).filter(|usual| usual.exists()))
    }

    /// Says so if `--corrections` stands in for the file in the output folder.
    pub(crate) fn unread_corrections(&self, out: &Path) -> Option<Warning> {
        let (given, usual) = (self.corrections.as_ref()?, out.join(CORRECTIONS));
        let message = format!(
            "{} is not read, since --corrections names another file",
            usual.display()
        );
        (usual.canonicalize().ok()? != given.canonicalize().ok()?)
            .then(|| Warning::new("corrections-not-read", message))
    }

    pub(crate) fn corrections(&self, out: &Path) -> judge_engine::Result<Option<Corrections>> {
        self.corrections_file(out)
            .map(|path| Corrections::read(&path))
            .transpose()
    }

    /// `problems` are the names and titles that the wanted column may mention.
    pub(crate) fn gradebook<'a>(
        &self,
        problems: impl Iterator<Item = [&'a String; 2]>,
    ) -> judge_engine::Result<Option<Gradebook>> {
        let hints: Vec<&str> = problems.flatten().map(String::as_str).collect();
        self.gradebook
            .as_ref()
            .map(|path| Gradebook::read(path, self.gradebook_column.as_deref(), &hints))
            .transpose()
    }
}
