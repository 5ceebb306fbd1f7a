//! The tables that `grade` and `merge` both take.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Warning;
use judge_grading::{CORRECTIONS, Corrections, Gradebook, table_file};

#[derive(Args)]
#[command(next_help_heading = "Marks")]
pub(crate) struct SheetFlags {
    /// A table of your own changes to marks [default: corrections.csv, .xlsx, .ods or .xls in --out]
    #[arg(long, value_name = "FILE")]
    corrections: Option<PathBuf>,
    /// An export from Canvas, Moodle or Blackboard, as CSV or a workbook, to fill in as gradebook.csv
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
            .map(|path| Some(table_file(&path?).to_owned()))
    }

    fn corrections_file(&self, out: &Path) -> Option<PathBuf> {
        self.corrections
            .clone()
            .or_else(|| usual_corrections(out).next())
    }

    /// Says so if another file stands in for the corrections in the output folder.
    pub(crate) fn unread_corrections(&self, out: &Path) -> Option<Warning> {
        let read = self.corrections_file(out)?;
        let whole = table_file(&read).canonicalize().ok()?;
        let unread =
            usual_corrections(out).find(|it| it.canonicalize().is_ok_and(|it| it != whole))?;
        let reason = match self.corrections {
            Some(_) => "--corrections names another file".into(),
            None => format!("{} is", read.display()),
        };
        let message = format!("{} is not read, since {reason}", unread.display());
        Some(Warning::new("corrections-not-read", message))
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

fn usual_corrections(out: &Path) -> impl Iterator<Item = PathBuf> {
    CORRECTIONS
        .map(|name| out.join(name))
        .into_iter()
        .filter(|file| file.exists())
}
