//! Reads the sheets of an `.xlsx`, `.xls` or `.ods` workbook as the texts that a CSV of them holds.
//!
//! A cell stores a *value*, and shows it through a *number format*. Both count: 0.8 shown as `80%`
//! is not 0.8 points, and 123 shown as `00123` is the ID `00123`. calamine gives the values of all
//! three kinds, but the formats of `.xlsx` alone, so [`xls`] and [`ods`] find those themselves.
//!
//! A small file can describe billions of cells, so each limit is checked before they are made.

pub(super) mod html;
mod number_format;
mod ods;
#[cfg(test)]
mod tests;
mod xls;
mod xlsx;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Dimensions, Range, SheetType, SheetVisible};
use judge_runner::Bytes;
use unicode_normalization::UnicodeNormalization;

use super::row::Row;

/// The most that a workbook may unpack to, and that its cells may hold.
const LARGEST: Bytes = Bytes::mib(64);
/// Counted from A1 to the last row and column that hold something.
const MOST_CELLS: u64 = 2_000_000;
const MOST_COLUMNS: u64 = 2_000;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A row and a column, counted from 0.
type Position = (u32, u32);
/// The number formats of one sheet's cells.
type Formats<T> = BTreeMap<Position, T>;

/// Why a workbook cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("it has a password: save a copy with none")]
    Password,
    #[error(
        "it is too large for a list of a class: the limits are {MOST_CELLS} cells from A1 to the last that \
        is filled, {MOST_COLUMNS} columns, and {LARGEST} unpacked. Delete any stray cell far from the \
        table, or save the sheet as CSV"
    )]
    TooLarge,
    #[error("it is not a whole .xlsx, .xls or .ods workbook ({0}): save it again as one of those")]
    Damaged(String),
}

impl Refusal {
    fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// One sheet.
#[derive(Debug, Default)]
pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    /// The rows that hold something, all as wide as the widest.
    pub(super) rows: Vec<Row>,
    pub(super) merged: Vec<Dimensions>,
    /// The cells that have no value, each with the reason.
    pub(super) faults: BTreeMap<Position, String>,
}

/// The sheets, if the file is a workbook. Its name is no guide: sites call plain text `.xls`.
pub(super) fn read(bytes: &[u8]) -> Option<Result<Vec<Sheet>, Refusal>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Some(xls::read(bytes));
    }
    bytes.starts_with(ZIP).then(|| read_zip(bytes))
}

fn read_zip(bytes: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Refusal::damaged)?;
    let mut room = LARGEST.get();
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(Refusal::damaged)?;
        if member.size() > room {
            return Err(Refusal::TooLarge);
        }
        // The size that it states may be false.
        let size = io::copy(&mut member.take(room + 1), &mut io::sink());
        let size = size.map_err(Refusal::damaged)?;
        room = room.checked_sub(size).ok_or(Refusal::TooLarge)?;
    }
    let mut part = |name| {
        let mut content = Vec::new();
        zip.by_name(name).ok()?.read_to_end(&mut content).ok()?;
        Some(content)
    };
    match (part("encrypted-package"), part("content.xml")) {
        (Some(_), _) => Err(Refusal::Password),
        (None, Some(content)) => ods::read(bytes, &content),
        (None, None) => xlsx::read(bytes, &part("xl/workbook.xml").unwrap_or_default()),
    }
}

/// What a workbook's sheets have used of the limits.
#[derive(Default)]
struct Usage {
    /// By the sheets before this one.
    earlier_cells: u64,
    /// The rows and the columns of this one.
    size: (u64, u64),
    text: u64,
}

impl Usage {
    /// Counts `text` bytes in cells that reach to this row and column, counted from 1.
    fn add(&mut self, rows: u64, columns: u64, text: u64) -> Result<(), Refusal> {
        self.size = (self.size.0.max(rows), self.size.1.max(columns));
        self.text = self.text.saturating_add(text);
        let fits = self.size.1 <= MOST_COLUMNS
            && self.size.0.saturating_mul(self.size.1) <= MOST_CELLS - self.earlier_cells
            && self.text <= LARGEST.get();
        fits.then_some(()).ok_or(Refusal::TooLarge)
    }

    fn end_sheet(&mut self) {
        let (rows, columns) = std::mem::take(&mut self.size);
        self.earlier_cells += rows * columns;
    }
}

/// A sheet while its cells come in.
#[derive(Default)]
struct Grid {
    rows: BTreeMap<u32, Vec<String>>,
    faults: BTreeMap<Position, String>,
}

impl Grid {
    /// All the values of a sheet, each under the format that `format_at` gives.
    fn of<'a>(
        values: &Range<Data>,
        format_at: impl Fn(Position) -> Option<&'a str>,
        usage: &mut Usage,
    ) -> Result<Self, Refusal> {
        let (mut grid, (top, left)) = (Self::default(), values.start().unwrap_or_default());
        for (row, column, value) in values.used_cells() {
            let at = (top + row as u32, left + column as u32);
            grid.put(at, value, format_at(at).unwrap_or_default(), usage)?;
        }
        Ok(grid)
    }

    fn put(
        &mut self,
        at: Position,
        value: &Data,
        format: &str,
        usage: &mut Usage,
    ) -> Result<(), Refusal> {
        let text = number_format::show(value, format);
        if let Data::Error(_) = value {
            self.faults.insert(at, format!("holds the error {text}"));
        }
        self.put_text(at, &text, usage)
    }

    fn put_text(&mut self, at: Position, text: &str, usage: &mut Usage) -> Result<(), Refusal> {
        if !text.is_empty() {
            let (row, column) = (u64::from(at.0), u64::from(at.1));
            usage.add(row + 1, column + 1, text.len() as u64)?;
            let (cells, column) = (self.rows.entry(at.0).or_default(), at.1 as usize);
            cells.resize(cells.len().max(column + 1), String::new());
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            cells[column] = text.replace('\0', "").nfc().collect();
        }
        Ok(())
    }

    /// A program that writes a formula does not work it out, and then the cell has no value.
    fn note_formula(&mut self, at: Position) {
        let fault =
            "holds a formula that was never worked out, as a spreadsheet does when it saves";
        self.faults.insert(at, fault.into());
    }

    fn into_sheet(self, merged: Vec<Dimensions>, usage: &mut Usage) -> Sheet {
        let width = usage.size.1 as usize;
        usage.end_sheet();
        let row = |(index, mut cells): (u32, Vec<String>)| {
            cells.resize(width, String::new());
            Row::new(index as usize + 1, cells)
        };
        let rows = self.rows.into_iter().map(row);
        Sheet {
            rows: rows.filter(Row::has_content).collect(),
            merged,
            faults: self.faults,
            ..Sheet::default()
        }
    }
}

/// Reads each sheet that has cells with `read`, which is given its place among all and its name.
fn each_sheet(
    listed: Vec<calamine::Sheet>,
    mut read: impl FnMut(usize, &str, &mut Usage) -> Result<(Grid, Vec<Dimensions>), Refusal>,
) -> Result<Vec<Sheet>, Refusal> {
    let (mut usage, mut sheets) = (Usage::default(), Vec::new());
    for (index, listed) in listed.into_iter().enumerate() {
        if listed.typ == SheetType::WorkSheet {
            let (grid, merged) = read(index, &listed.name, &mut usage)?;
            sheets.push(Sheet {
                name: listed.name,
                is_hidden: listed.visible != SheetVisible::Visible,
                ..grid.into_sheet(merged, &mut usage)
            });
        }
    }
    Ok(sheets)
}

/// Gives each of `rows` the text of the cells that reach down into it from another of them, as a
/// team's name does beside its members.
pub(super) fn fill_merged(rows: &mut [Row], merged: &[Dimensions]) -> Result<(), Refusal> {
    let mut room = LARGEST.get();
    for Dimensions { start, end } in merged {
        let (top, column) = (start.0 as usize + 1, start.1 as usize);
        let Ok(first) = rows.binary_search_by_key(&top, |row| row.line) else {
            continue;
        };
        let Some(text) = rows[first].cells.get(column).cloned() else {
            continue;
        };
        let below = rows[first + 1..].iter_mut();
        for row in below.take_while(|row| row.line <= end.0 as usize + 1) {
            let cost = (text.len() + size_of::<String>()) as u64;
            room = room.checked_sub(cost).ok_or(Refusal::TooLarge)?;
            row.cells[column].clone_from(&text);
            row.merged.push(column);
        }
    }
    Ok(())
}

/// `AB` for column 27.
pub(super) fn column_letters(column: usize) -> String {
    let before = column.checked_sub(26).map(|it| column_letters(it / 26));
    format!(
        "{}{}",
        before.unwrap_or_default(),
        char::from(b'A' + (column % 26) as u8)
    )
}
