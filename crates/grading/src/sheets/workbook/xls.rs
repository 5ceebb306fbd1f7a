//! Excel's workbooks before 2007.
//!
//! Such a file is a stream of *records*, each a type, a length and a body. A cell's record names a
//! style, and the style names a number format. The layouts are those of Microsoft's MS-XLS.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use calamine::{Reader, Xls, XlsError, XlsOptions};

use super::{Formats, Grid, MOST_CELLS, Position, Refusal, Sheet, each_sheet};

const FORMULA: u16 = 0x06;
const END: u16 = 0x0a;
const SHEET: u16 = 0x85;
const NUMBERS: u16 = 0xbd;
const STYLE: u16 = 0xe0;
const CALCULATED_BY: u16 = 0x1c1;
const NUMBER: u16 = 0x203;
const SHORT_NUMBER: u16 = 0x27e;
const FORMAT: u16 = 0x41e;
const START: u16 = 0x809;
/// The version of Excel 97, whose texts may be UTF-16.
const BIFF_8: u16 = 0x600;
/// A formula's result that is an empty text. A program that works no formula out writes it for each.
const EMPTY_RESULT: [u8; 8] = [3, 0, 0, 0, 0, 0, 0xff, 0xff];

/// The formats that a file does not spell out, as far as they change a cell's text.
const BUILT_IN: [(u16, &str); 5] = [
    (1, "0"),
    (2, "0.00"),
    (9, "0%"),
    (10, "0.00%"),
    (22, "m/d/yy h:mm"),
];

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(Refusal::damaged)?;
    // An `.xlsx` with a password is wrapped in a file of this kind.
    if file.exists("EncryptedPackage") {
        return Err(Refusal::Password);
    }
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS as usize;
    let book = Xls::new_with_options(Cursor::new(bytes), options);
    let mut book = book.map_err(|error| match error {
        XlsError::Password => Refusal::Password,
        XlsError::CellLimitExceeded { .. } => Refusal::TooLarge,
        error => Refusal::damaged(error),
    })?;
    let stream = workbook_stream(&mut file).map_err(Refusal::damaged)?;
    let globals = Globals::read(&stream);
    each_sheet(book.sheets_metadata().to_vec(), |index, name, usage| {
        let start = globals.sheets.get(index).and_then(|&at| stream.get(at..));
        let styles = cell_styles(start.unwrap_or_default());
        let values = book.worksheet_range(name).map_err(Refusal::damaged)?;
        let mut grid = Grid::of(&values, |at| globals.format(*styles.get(&at)?), usage)?;
        if !globals.is_calculated {
            empty_formulas(start.unwrap_or_default()).for_each(|at| grid.note_formula(at));
        }
        let merged = book.merge_cells_by_sheet_name(name);
        Ok((grid, merged.map_err(Refusal::damaged)?))
    })
}

fn workbook_stream(file: &mut cfb::CompoundFile<Cursor<&[u8]>>) -> io::Result<Vec<u8>> {
    let name = if file.exists("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    file.open_stream(name)?.read_to_end(&mut stream)?;
    Ok(stream)
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The records of the part that starts `stream`, without those of the charts inside it.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (word(stream, 0)?, word(stream, 2)?);
            let (body, rest) = stream[4..].split_at_checked(length.into())?;
            stream = rest;
            depth += i32::from(kind == START) - i32::from(kind == END);
            match depth {
                ..=0 => return None,
                1 => return Some((kind, body)),
                _ => {}
            }
        }
    })
}

/// What holds for all the sheets.
#[derive(Default)]
struct Globals {
    /// Where each sheet starts in the stream.
    sheets: Vec<usize>,
    /// The number of each style's format.
    styles: Vec<u16>,
    formats: HashMap<u16, String>,
    /// Whether it says which program worked its formulas out.
    is_calculated: bool,
}

impl Globals {
    fn read(stream: &[u8]) -> Self {
        let mut globals = Self {
            formats: BUILT_IN.map(|(id, code)| (id, code.to_owned())).into(),
            ..Self::default()
        };
        let is_biff_8 = word(stream, 4) == Some(BIFF_8);
        for (kind, body) in records(stream) {
            match kind {
                SHEET => {
                    let start = body.first_chunk().map(|it| u32::from_le_bytes(*it));
                    globals.sheets.push(start.unwrap_or(u32::MAX) as usize);
                }
                STYLE => globals.styles.push(word(body, 2).unwrap_or_default()),
                CALCULATED_BY => globals.is_calculated = true,
                FORMAT => globals.formats.extend(format_record(body, is_biff_8)),
                _ => {}
            }
        }
        globals
    }

    fn format(&self, style: u16) -> Option<&str> {
        let id = self.styles.get(usize::from(style))?;
        self.formats.get(id).map(String::as_str)
    }
}

fn format_record(body: &[u8], is_biff_8: bool) -> Option<(u16, String)> {
    let text = body.get(if is_biff_8 { 5 } else { 3 }..)?;
    let code = match is_biff_8 && body[4] & 1 == 1 {
        true => {
            let units = text.chunks(2).filter_map(|unit| word(unit, 0));
            String::from_utf16_lossy(&Vec::from_iter(units))
        }
        false => text.iter().copied().map(char::from).collect(),
    };
    Some((word(body, 0)?, code))
}

/// The style of each cell that may hold a number.
fn cell_styles(sheet: &[u8]) -> Formats<u16> {
    let mut styles = Formats::new();
    for (kind, body) in records(sheet) {
        let count = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            NUMBERS => body.len().saturating_sub(6) / 6,
            _ => 0,
        };
        styles.extend((0..count).filter_map(|cell| {
            let (row, first) = (word(body, 0)?, word(body, 2)?);
            let at = (u32::from(row), u32::from(first) + cell as u32);
            Some((at, word(body, 4 + 6 * cell)?))
        }));
    }
    styles
}

/// The cells whose formula has an empty result.
fn empty_formulas(sheet: &[u8]) -> impl Iterator<Item = Position> {
    records(sheet).filter_map(|(kind, body)| {
        let at = (word(body, 0)?.into(), word(body, 2)?.into());
        (kind == FORMULA && body.get(6..14)? == EMPTY_RESULT).then_some(at)
    })
}
