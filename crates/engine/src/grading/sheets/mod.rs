//! The tables that a teacher brings: a roster, corrections, and the course site's gradebook.

mod corrections;
mod gradebook;
mod roster;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use corrections::{CORRECTIONS, Corrections};
pub use gradebook::{FilledGradebook, Gradebook};
pub use roster::Roster;
pub(super) use roster::{Identity, Person};

/// Keeps a spreadsheet from running a cell as a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if cell.trim_start().starts_with(signs) || cell.starts_with(['\t', '\r']) {
        Cow::Owned(format!("'{cell}"))
    } else {
        Cow::Borrowed(cell)
    }
}

/// A mark as people write it: to two places at most.
pub fn show_mark(mark: f64) -> String {
    ((mark * 100.0).round() / 100.0 + 0.0).to_string()
}
