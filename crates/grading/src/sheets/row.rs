//! One row of a table, whatever kind of file it came from.

use crate::names::fold;

/// A row that is not empty.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
    /// The columns whose text is that of a merged cell which starts in a row above.
    pub(super) merged: Vec<usize>,
}

impl Row {
    pub(super) fn new(line: usize, cells: Vec<String>) -> Self {
        Self {
            line,
            cells,
            merged: Vec::new(),
        }
    }

    /// `sep=;` is a note to Excel, `#` starts a typist's comment, and a fence comes with a paste.
    pub(super) fn has_content(&self) -> bool {
        let is_note = ["sep=", "# ", "```"]
            .iter()
            .any(|it| self.get(0).starts_with(it));
        self.filled() > 0 && !is_note
    }

    /// A cell's text without padding, or the apostrophe that keeps a spreadsheet from reading it.
    pub(super) fn get(&self, column: usize) -> &str {
        let cell = self
            .cells
            .get(column)
            .map_or("", |cell| cell.trim_matches(is_padding));
        let formula = cell
            .strip_prefix("=\"")
            .and_then(|rest| rest.strip_suffix('"'));
        formula.or_else(|| cell.strip_prefix('\'')).unwrap_or(cell)
    }

    /// The first column whose heading, folded, is the earliest of `names` that occurs.
    pub(super) fn find(&self, names: &[&str]) -> Option<usize> {
        names
            .iter()
            .find_map(|name| self.find_all(&[name]).first().copied())
    }

    pub(super) fn find_all(&self, names: &[&str]) -> Vec<usize> {
        (0..self.cells.len())
            .filter(|&column| names.contains(&fold(self.get(column)).as_str()))
            .collect()
    }

    pub(super) fn filled(&self) -> usize {
        (0..self.cells.len())
            .filter(|&column| !self.get(column).is_empty())
            .count()
    }

    pub(super) fn folded(&self) -> Vec<String> {
        self.cells.iter().map(|cell| fold(cell)).collect()
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || ['\u{feff}', '\u{200b}', '\x1a'].contains(&letter)
}
