//! Columns that line up, also with colours and wide letters in them.

use std::fmt;

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use super::style::{STRONG, paint};

#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Cells are shown as they are, so users' text must be escaped before it goes in.
pub(crate) struct Table {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(columns: &[(&str, Align)]) -> Self {
        Self {
            aligns: columns.iter().map(|&(_, align)| align).collect(),
            rows: vec![
                columns
                    .iter()
                    .map(|(title, _)| paint(STRONG, title))
                    .collect(),
            ],
        }
    }

    pub(crate) fn row(&mut self, cells: impl Into<Vec<String>>) {
        self.rows.push(cells.into());
    }
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| width(cell))
                .max()
        };
        let widths: Vec<usize> = (0..self.aligns.len())
            .map(|column| widest(column).unwrap_or(0))
            .collect();
        let lines = self.rows.iter().map(|row| {
            let cells = row
                .iter()
                .zip(&widths)
                .zip(&self.aligns)
                .map(|((cell, widest), align)| {
                    let padding = " ".repeat(widest - width(cell));
                    match align {
                        Align::Left => format!("{cell}{padding}"),
                        Align::Right => format!("{padding}{cell}"),
                    }
                });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        });
        out.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
