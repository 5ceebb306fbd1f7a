//! The tables that a teacher brings: a roster, corrections, and the course site's gradebook.

mod columns;
mod corrected;
mod corrections;
mod delimited;
mod directory;
mod gradebook;
mod matching;
mod roster;
mod row;
mod sheet_choice;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod workbook;

use std::borrow::Cow;

pub use corrections::Corrections;
pub(super) use gradebook::WorksheetTimes;
pub use gradebook::{FilledGradebook, Gradebook};
pub(super) use matching::{Identity, Owner};
pub(super) use roster::Person;
pub use roster::Roster;
pub use sheet_choice::table_file;

/// Keeps a spreadsheet from running a cell as a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if cell.trim_start().starts_with(signs) || cell.starts_with(['\t', '\r']) {
        Cow::Owned(format!("'{cell}"))
    } else {
        Cow::Borrowed(cell)
    }
}
