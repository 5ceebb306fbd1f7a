//! The tables that `grade` and `merge` both take.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Warning;
use judge_grading::{Corrections, Gradebook, table_file};
use judge_problem::files::{is_backup, list, relative_name};

/// The one table that is read unasked. A workbook there may be a draft that was never meant to count.
const USUAL_CORRECTIONS: &str = "corrections.csv";

#[derive(Args)]
#[command(next_help_heading = "Marks")]
pub(crate) struct SheetFlags {
    /// A table of your own changes to marks, as CSV or a workbook [default: corrections.csv in --out]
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
        let usual = || Some(out.join(USUAL_CORRECTIONS)).filter(|file| file.exists());
        self.corrections.clone().or_else(usual)
    }

    /// Names each table in the output folder that is called corrections or the like, and is not read.
    pub(crate) fn unread_corrections(&self, out: &Path) -> Vec<Warning> {
        let read = self.corrections_file(out);
        let read = read.and_then(|it| table_file(&it).canonicalize().ok());
        let is_unread = |file: &PathBuf| file.canonicalize().is_ok_and(|it| Some(it) != read);
        let warn = |file: PathBuf| {
            let file = file.display();
            let message = match self.corrections {
                Some(_) => format!("{file} is not read, since --corrections names another file"),
                None => format!("{file} is not read: to use it, give --corrections {file}"),
            };
            Warning::new("corrections-not-read", message)
        };
        let is_called_so = |file: &PathBuf| {
            let name = relative_name(file, out).to_lowercase();
            name.starts_with("correction") && !is_backup(&name) && file.is_file()
        };
        let tables = list(out).unwrap_or_default().into_iter();
        let tables = tables.filter(is_called_so);
        tables.filter(is_unread).map(warn).collect()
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
