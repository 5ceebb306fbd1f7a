//! Reads a table however a spreadsheet saved it.
//!
//! Neither the delimiter nor the *header*, the row of headings below any titles, is stated. Each
//! delimiter is tried, and the one that gives the best header is taken. A table whose cells may have
//! shifted is refused with its line, since a mark in the wrong column is a wrong mark.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_engine::{Result, Warning};
use judge_problem::files::FileError;
use judge_runner::{Bytes, Guess, decode};
use unicode_normalization::UnicodeNormalization;

use super::delimited::split;
use super::row::Row;
use super::sheet_choice::table_file;
use super::workbook::{self, column_letters};
use crate::error::{GradeError, SheetPlace};

const LARGEST: Bytes = Bytes::mib(64);
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of titles may stand above the header.
const MOST_TITLE_ROWS: usize = 30;

#[derive(Clone, Debug)]
pub(super) struct Spreadsheet {
    /// Its file, with `#` and the sheet's name if the workbook has several.
    pub(super) path: PathBuf,
    /// Whether it was saved as plain UTF-8, with no BOM.
    pub(super) is_plain: bool,
    pub(super) delimiter: u8,
    /// `None` if no row looks like one.
    pub(super) header: Option<Row>,
    pub(super) rows: Vec<Row>,
    /// The cells of a workbook that have no value, by row and column from 0, each with the reason.
    pub(super) faults: BTreeMap<(u32, u32), String>,
    guess: Option<Guess>,
    pub(super) warnings: Vec<Warning>,
}

impl Spreadsheet {
    /// `header_score` says how well a row, given the rows below it, would do as the header: 0 for not at
    /// all. The delimiter is the one that gives the best header.
    pub(super) fn read(path: &Path, header_score: impl Fn(&Row, &[Row]) -> usize) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(table_file(path))
            .and_then(|file| file.take(LARGEST.get() + 1).read_to_end(&mut bytes))
            .map_err(FileError::reading(path))?;
        Ok(Self::parse(path, &bytes, header_score)?)
    }

    pub(super) fn parse(
        path: &Path,
        bytes: &[u8],
        header_score: impl Fn(&Row, &[Row]) -> usize,
    ) -> Result<Self, GradeError> {
        let mut blank = Self {
            path: path.to_owned(),
            is_plain: false,
            delimiter: b',',
            header: None,
            rows: Vec::new(),
            faults: BTreeMap::new(),
            guess: None,
            warnings: Vec::new(),
        };
        if bytes.len() as u64 > LARGEST.get() {
            return Err(blank.mistake(None, format!("it is larger than {LARGEST}")));
        }
        if let Some(sheets) = workbook::read(bytes) {
            let sheets = sheets.map_err(|refusal| blank.mistake(None, refusal))?;
            return blank.with_best_sheet(sheets, header_score);
        }
        if table_file(path) != path {
            return Err(blank.mistake(None, "it is no workbook, so it has no sheet to choose"));
        }
        let (decoded, guess) = decode(bytes);
        blank.guess = guess;
        blank.warnings.extend(
            guess.map(|guess| {
                Warning::new("encoding-guessed", format!("{} {guess}", path.display()))
            }),
        );
        if let Some(page) = workbook::html::read(&decoded) {
            let page = page.map_err(|refusal| blank.mistake(None, refusal))?;
            return blank.with_best_sheet(vec![page], header_score);
        }
        let is_plain = decoded.as_bytes() == bytes;
        let text: String = decoded
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\0', "")
            .nfc()
            .collect();
        let read = |delimiter: u8| {
            let rows = split(&text, delimiter);
            let best = best_header(&rows, &header_score);
            let width = best.map(|(weight, at)| (weight, rows[at].filled()));
            let is_even = rows.iter().all(|row| row.cells.len() > 1);
            ((width, is_even), delimiter, best.map(|(_, at)| at), rows)
        };
        let Some((_, delimiter, at, rows)) = DELIMITERS
            .into_iter()
            .rev()
            .map(read)
            .max_by_key(|(rank, ..)| *rank)
        else {
            return Ok(blank);
        };
        let mut table = Self {
            is_plain,
            delimiter,
            rows,
            ..blank
        };
        table.take_header(at);
        table.check_quotes(&text)?;
        Ok(table)
    }

    /// Takes out the row at `at` as the header, and the titles above it.
    pub(super) fn take_header(&mut self, at: Option<usize>) {
        self.header = at.and_then(|at| self.rows.drain(..=at).next_back());
        if let Some(header) = self.header.as_ref().map(Row::folded) {
            // Printed and pasted-together lists repeat their header.
            self.rows.retain(|row| row.folded() != header);
        }
        let line = self.header.as_ref().map(|header| header.line);
        let (path, delimiter) = (&self.path, char::from(self.delimiter));
        tracing::debug!(?path, ?delimiter, header = line, "read a table");
    }

    /// Refuses a cell with no value in one of the columns that are read.
    pub(super) fn check_values(&self, columns: &[usize]) -> Result<(), GradeError> {
        let top = self.header.as_ref().map_or(0, |header| header.line);
        for (&(row, column), fault) in &self.faults {
            let (line, column) = (row as usize + 1, column as usize);
            if line > top && columns.contains(&column) {
                let message = format!("the cell {}{line} {fault}", column_letters(column));
                return Err(self.mistake(None, message));
            }
        }
        Ok(())
    }

    /// A quote that is never closed swallows every row below it.
    fn check_quotes(&self, text: &str) -> Result<(), GradeError> {
        let Some(last) = self.rows.last().or(self.header.as_ref()) else {
            return Ok(());
        };
        let runs_on = last
            .cells
            .last()
            .is_some_and(|cell| cell.trim_end().contains('\n'));
        if runs_on && text.matches('"').count() % 2 == 1 {
            return Err(self.mistake(Some(last), "a quote (\") is opened here and never closed"));
        }
        Ok(())
    }

    /// A row with more cells than the header has had its columns shifted.
    pub(super) fn check_widths(&self) -> Result<(), GradeError> {
        let Some(header) = &self.header else {
            return Ok(());
        };
        let is_wide = |row: &&Row| {
            (header.cells.len()..row.cells.len()).any(|column| !row.get(column).is_empty())
        };
        self.rows.iter().find(is_wide).map_or(Ok(()), |row| {
            let delimiter = char::from(self.delimiter).escape_default();
            let advice = format!("put quotes around a cell that holds `{delimiter}`");
            let message = format!("this row has more cells than the header: {advice}");
            Err(self.mistake(Some(row), message))
        })
    }

    pub(super) fn place(&self, row: Option<&Row>) -> SheetPlace {
        SheetPlace {
            path: self.path.clone(),
            line: row.map(|row| row.line),
        }
    }

    pub(super) fn mistake(&self, row: Option<&Row>, message: impl Display) -> GradeError {
        GradeError::Sheet {
            place: self.place(row),
            message: match self.guess {
                Some(guess) => format!("{message} (the file {guess})"),
                None => message.to_string(),
            },
        }
    }
}

/// The score and the place of the first of the best rows for a header.
pub(super) fn best_header(
    rows: &[Row],
    score: impl Fn(&Row, &[Row]) -> usize,
) -> Option<(usize, usize)> {
    let scores =
        (0..rows.len().min(MOST_TITLE_ROWS)).map(|at| (score(&rows[at], &rows[at + 1..]), at));
    scores.rev().max_by_key(|it| it.0).filter(|it| it.0 > 0)
}

/// Reads `12.5` or `12,5`. `1,250` could be either of two numbers, and is refused.
pub(super) fn parse_number(text: &str) -> Result<f64, String> {
    let plain: String = text.trim().nfkc().collect();
    let plain = plain.replace(['\u{2212}', '\u{2013}'], "-");
    if let Some((whole, rest)) = plain.split_once(',')
        && rest.len() == 3
        && rest.bytes().all(|byte| byte.is_ascii_digit())
        && !whole.trim_start_matches(['-', '+']).starts_with('0')
    {
        return Err(format!(
            "`{text}` could be {whole}{rest} or {whole}.{rest}: write one of those"
        ));
    }
    let number = plain
        .replacen(',', ".", 1)
        .parse::<f64>()
        .ok()
        .filter(|number| number.abs() <= 1e9);
    number.ok_or_else(|| format!("`{text}` is not a number"))
}
