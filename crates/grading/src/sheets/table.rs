//! Reads a table however a spreadsheet saved it.
//!
//! Neither the delimiter nor the *header*, the row of headings below any titles, is stated. Each
//! delimiter is tried, and the one that gives the best header is taken. A table whose cells may have
//! shifted is refused with its line, since a mark in the wrong column is a wrong mark.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_engine::{Result, Warning};
use judge_problem::files::FileError;
use judge_runner::{Bytes, Guess, decode};
use unicode_normalization::UnicodeNormalization;

use crate::GradeError;
use crate::names::fold;

const LARGEST: Bytes = Bytes::mib(64);
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of titles may stand above the header.
const MOST_TITLE_ROWS: usize = 30;

/// A row that is not empty.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Row {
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

    fn folded(&self) -> Vec<String> {
        self.cells.iter().map(|cell| fold(cell)).collect()
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || ['\u{feff}', '\u{200b}', '\x1a'].contains(&letter)
}

#[derive(Clone, Debug)]
pub(super) struct Spreadsheet {
    pub(super) path: PathBuf,
    /// Whether it was saved as plain UTF-8, with no BOM.
    pub(super) is_plain: bool,
    pub(super) delimiter: u8,
    /// `None` if no row looks like one.
    pub(super) header: Option<Row>,
    pub(super) rows: Vec<Row>,
    guess: Option<Guess>,
    pub(super) warnings: Vec<Warning>,
}

impl Spreadsheet {
    /// `header_score` says how well a row, given the rows below it, would do as the header: 0 for not at
    /// all. The delimiter is the one that gives the best header.
    pub(super) fn read(path: &Path, header_score: impl Fn(&Row, &[Row]) -> usize) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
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
            guess: None,
            warnings: Vec::new(),
        };
        if bytes.len() as u64 > LARGEST.get() {
            return Err(blank.mistake(None, format!("it is larger than {LARGEST}")));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(blank.mistake(None, "it is a workbook: save the sheet as CSV"));
        }
        let (decoded, guess) = decode(bytes);
        blank.guess = guess;
        blank.warnings.extend(
            guess.map(|guess| {
                Warning::new("encoding-guessed", format!("{} {guess}", path.display()))
            }),
        );
        let is_plain = decoded.as_bytes() == bytes;
        let text: String = decoded
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\0', "")
            .nfc()
            .collect();
        let read = |delimiter: u8| {
            let rows = split(&text, delimiter);
            let weights = (0..rows.len().min(MOST_TITLE_ROWS))
                .map(|at| (header_score(&rows[at], &rows[at + 1..]), at));
            let best = weights
                .rev()
                .max_by_key(|(weight, _)| *weight)
                .filter(|(weight, _)| *weight > 0);
            let width = best.map(|(weight, at)| (weight, rows[at].filled()));
            let is_even = rows.iter().all(|row| row.cells.len() > 1);
            ((width, is_even), delimiter, best.map(|(_, at)| at), rows)
        };
        let Some((_, delimiter, at, mut rows)) = DELIMITERS
            .into_iter()
            .rev()
            .map(read)
            .max_by_key(|(rank, ..)| *rank)
        else {
            return Ok(blank);
        };
        let header = at.and_then(|at| rows.drain(..=at).next_back());
        if let Some(header) = header.as_ref().map(Row::folded) {
            // Printed and pasted-together lists repeat their header.
            rows.retain(|row| row.folded() != header);
        }
        let line = header.as_ref().map(|header| header.line);
        tracing::debug!(?path, delimiter = ?char::from(delimiter), header = line, "read a table");
        let table = Self {
            is_plain,
            delimiter,
            header,
            rows,
            ..blank
        };
        table.check_quotes(&text)?;
        Ok(table)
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

    pub(super) fn mistake(&self, row: Option<&Row>, message: impl Display) -> GradeError {
        let line = row.map(|row| format!(":{}", row.line)).unwrap_or_default();
        GradeError::Sheet {
            place: format!("{}{line}", self.path.display()),
            message: match self.guess {
                Some(guess) => format!("{message} (the file {guess})"),
                None => message.to_string(),
            },
        }
    }
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let text = without_space_before_quotes(text, char::from(delimiter));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Reading text from memory, with rows of any width, cannot fail.
    let rows = reader.records().flatten().map(|record| {
        let (line, byte) = record
            .position()
            .map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text[byte..]
            .bytes()
            .take_while(|&byte| byte == b'\n')
            .count();
        Row {
            line: line + skipped,
            cells: record.iter().map(String::from).collect(),
        }
    });
    // `sep=;` is a note to Excel, `#` starts a typist's comment, and a fence comes with a paste.
    let is_note = |row: &Row| {
        ["sep=", "# ", "```"]
            .iter()
            .any(|it| row.get(0).starts_with(it))
    };
    rows.filter(|row| row.filled() > 0 && !is_note(row))
        .collect()
}

/// People type `a, "b, c"`, in which a CSV reader would take the quotes for text.
fn without_space_before_quotes(text: &str, delimiter: char) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut is_quoted = false;
    for letter in text.chars() {
        if letter == '"' {
            let before = tidy.trim_end_matches(' ');
            if !is_quoted && (before.is_empty() || before.ends_with([delimiter, '\n'])) {
                tidy.truncate(before.len());
            }
            is_quoted = !is_quoted;
        }
        tidy.push(letter);
    }
    tidy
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
