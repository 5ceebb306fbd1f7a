//! Which sheet of a workbook is the table: the one that the path names after `#`, or else the one
//! with the wanted header. Two sheets that would both do are refused.

use std::path::Path;

use judge_engine::Warning;

use super::row::Row;
use super::table::{Spreadsheet, best_header};
use super::workbook::{self, Sheet};
use crate::GradeError;
use crate::names::fold;

/// The file in a path that may end in `#` and the name of a sheet.
pub fn table_file(path: &Path) -> &Path {
    let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let mut files = text
        .rmatch_indices('#')
        .map(|(at, _)| Path::new(&text[..at]));
    files.find(|file| file.is_file()).unwrap_or(path)
}

fn sheet_name(path: &Path) -> Option<&str> {
    path.to_str()?.get(table_file(path).as_os_str().len() + 1..)
}

impl Spreadsheet {
    /// Fills a blank table from the sheet that its path names, or else from the one that fits.
    pub(super) fn with_best_sheet(
        mut self,
        mut sheets: Vec<Sheet>,
        header_score: impl Fn(&Row, &[Row]) -> usize,
    ) -> Result<Self, GradeError> {
        let (file, has_several) = (table_file(&self.path).to_owned(), sheets.len() > 1);
        let names = |sheets: &[Sheet]| {
            Vec::from_iter(sheets.iter().map(|it| format!("`{}`", it.name))).join(", ")
        };
        if let Some(wanted) = sheet_name(&self.path) {
            let all = names(&sheets);
            let is_exact = sheets.iter().any(|it| it.name == wanted);
            sheets.retain(|it| it.name == wanted || !is_exact && fold(&it.name) == fold(wanted));
            if sheets.is_empty() {
                return Err(self.mistake(None, format!("there is no such sheet, only {all}")));
            }
        } else {
            sheets.retain(|it| !it.is_hidden && !it.rows.is_empty());
        }
        let score = |sheet: &Sheet| best_header(&sheet.rows, &header_score).map_or(0, |it| it.0);
        // One heading that fits, such as "Name" on a sheet of notes, yields to a sheet with more.
        let enough = sheets.iter().map(score).max().unwrap_or(0).min(2);
        let (mut fitting, mut others): (Vec<_>, Vec<_>) =
            sheets.into_iter().partition(|it| score(it) >= enough);
        let choice = |sheet: &Sheet| format!("{}#{}", file.display(), sheet.name);
        if let [first, _, ..] = &fitting[..] {
            let (names, example) = (names(&fitting), choice(first));
            let message =
                format!("which of the sheets {names} is meant? Name it, as in '{example}'");
            return Err(self.mistake(None, message));
        }
        let Some(sheet) = fitting.pop() else {
            return Err(self.mistake(None, "no sheet that is shown holds anything"));
        };
        if has_several {
            self.path = choice(&sheet).into();
        }
        others.retain(|it| score(it) > 0);
        if !others.is_empty() {
            let message = format!(
                "{} is read, and not {}",
                self.path.display(),
                names(&others)
            );
            self.warnings.push(Warning::new("sheet-not-read", message));
        }
        let at = best_header(&sheet.rows, &header_score).map(|(_, at)| at);
        (self.rows, self.faults) = (sheet.rows, sheet.faults);
        self.take_header(at);
        workbook::fill_merged(&mut self.rows, &sheet.merged)
            .map_err(|refusal| self.mistake(None, refusal))?;
        Ok(self)
    }
}
