//! OpenDocument spreadsheets.
//!
//! Each cell there has its value and the text that it shows, from which its number format follows.
//! One element can stand for a million cells, and calamine makes them all as it opens the file, so
//! they are counted here first.

use std::io::Cursor;

use calamine::{Dimensions, Ods, OdsError, Reader};
use quick_xml::events::{BytesStart, Event};

use super::number_format::format_showing;
use super::{Formats, Grid, Position, Refusal, Sheet, Usage, each_sheet};

/// What calamine does not tell of a sheet.
#[derive(Default)]
struct Layout {
    formats: Formats<String>,
    merged: Vec<Dimensions>,
    /// The formulas that have no value.
    formulas: Vec<Position>,
}

pub(super) fn read(bytes: &[u8], content: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    // What a password has encrypted is no text, and calamine then says so.
    let layouts = str::from_utf8(content).ok().map(layouts).transpose()?;
    let mut book = Ods::new(Cursor::new(bytes)).map_err(|error| match error {
        OdsError::Password => Refusal::Password,
        error => Refusal::damaged(error),
    })?;
    let mut layouts = layouts.ok_or_else(|| Refusal::damaged("its text is not UTF-8"))?;
    each_sheet(book.sheets_metadata().to_vec(), |index, name, usage| {
        let layout = layouts.get_mut(index).map(std::mem::take);
        let layout = layout.unwrap_or_default();
        let values = book.worksheet_range(name).map_err(Refusal::damaged)?;
        let format_at = |at| layout.formats.get(&at).map(String::as_str);
        let mut grid = Grid::of(&values, format_at, usage)?;
        for at in layout.formulas {
            grid.note_formula(at);
        }
        Ok((grid, layout.merged))
    })
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn count(element: &BytesStart<'_>, name: &str) -> u32 {
    attribute(element, name).map_or(1, |it| it.parse().unwrap_or(u32::MAX).max(1))
}

/// A cell's element, with the text that has been read of it.
struct Cell<'a> {
    element: BytesStart<'a>,
    shown: String,
    has_paragraph: bool,
}

fn layouts(content: &str) -> Result<Vec<Layout>, Refusal> {
    let mut reader = quick_xml::Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut layouts, mut layout, mut usage) = (Vec::new(), Layout::default(), Usage::default());
    let (mut at, mut height, mut cell): (Position, u32, Option<Cell>) = ((0, 0), 1, None);
    loop {
        match reader.read_event().map_err(Refusal::damaged)? {
            Event::Start(element) => match element.name().into_inner() {
                "table:table-row" => height = count(&element, "table:number-rows-repeated"),
                "table:table-cell" | "table:covered-table-cell" => {
                    cell = Some(Cell {
                        element,
                        shown: String::new(),
                        has_paragraph: false,
                    });
                }
                "text:p" => cell.iter_mut().for_each(|it| it.has_paragraph = true),
                "office:annotation" => {
                    reader
                        .read_to_end(element.name())
                        .map_err(Refusal::damaged)?;
                }
                _ => {}
            },
            Event::Text(text) => cell.iter_mut().for_each(|it| it.shown.push_str(&text)),
            Event::End(element) => match element.name().into_inner() {
                "table:table" => {
                    layouts.push(std::mem::take(&mut layout));
                    usage.end_sheet();
                    at = (0, 0);
                }
                "table:table-row" => at = (at.0.saturating_add(height), 0),
                "table:table-cell" | "table:covered-table-cell" => {
                    if let Some(cell) = cell.take() {
                        let width = count(&cell.element, "table:number-columns-repeated");
                        layout.add(&cell, at, (height, width), &mut usage)?;
                        at.1 = at.1.saturating_add(width);
                    }
                }
                _ => {}
            },
            Event::Eof => return Ok(layouts),
            _ => {}
        }
    }
}

impl Layout {
    /// Takes in a cell that is repeated from `at` over so many rows and columns.
    fn add(
        &mut self,
        Cell {
            element,
            shown,
            has_paragraph,
        }: &Cell<'_>,
        at: Position,
        (height, width): (u32, u32),
        usage: &mut Usage,
    ) -> Result<(), Refusal> {
        let kind = attribute(element, "office:value-type");
        let has_formula = attribute(element, "table:formula").is_some();
        if kind.is_none() && !has_formula && !element.contains("-value=") {
            return Ok(());
        }
        let end = (at.0.saturating_add(height), at.1.saturating_add(width));
        let text = (u64::from(height) * u64::from(width)).saturating_mul(shown.len() as u64);
        usage.add(end.0.into(), end.1.into(), text)?;
        let places = (at.0..end.0).flat_map(|row| (at.1..end.1).map(move |column| (row, column)));
        let format = match kind.as_deref() {
            Some("percentage") => Some("0%".into()),
            Some("date") if shown.contains(':') => Some("h:mm".into()),
            Some("float") => Some(format_showing(shown.trim())),
            _ => None,
        };
        if let Some(format) = format {
            self.formats.extend(places.map(|at| (at, format.clone())));
        } else if kind.is_none() && has_formula && !has_paragraph {
            // A formula that gives an empty text has no type either, but it has a paragraph.
            self.formulas.extend(places);
        }
        let rows = count(element, "table:number-rows-spanned");
        if rows > 1 {
            let bottom = at.0.saturating_add(rows - 1);
            self.merged.push(Dimensions::new(at, (bottom, at.1)));
        }
        Ok(())
    }
}
