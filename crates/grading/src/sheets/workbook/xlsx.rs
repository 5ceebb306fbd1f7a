//! Excel's workbooks since 2007.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::{Grid, Refusal, Sheet, Usage, each_sheet};

impl From<XlsxError> for Refusal {
    fn from(error: XlsxError) -> Self {
        Self::damaged(error)
    }
}

/// `settings` is the part `xl/workbook.xml`.
pub(super) fn read(bytes: &[u8], settings: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    // A program that cannot work formulas out may store 0 for each, and ask that this be done on opening.
    let settings = String::from_utf8_lossy(settings);
    let asks = |yes: &&str| settings.contains(&format!("fullCalcOnLoad=\"{yes}\""));
    let has_placeholders = ["1", "true"].iter().any(asks);
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    each_sheet(book.sheets_metadata().to_vec(), |_, name, usage| {
        let grid = read_cells(&mut book, name, has_placeholders, usage)?;
        Ok((grid, book.merge_cells_by_sheet_name(name)?))
    })
}

fn read_cells(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    has_placeholders: bool,
    usage: &mut Usage,
) -> Result<Grid, Refusal> {
    let mut grid = Grid::default();
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let style = cells.styles().get(style);
        let format = style.and_then(|it| it.number_format.as_ref());
        let format = format.map_or("", |it| it.format_code.as_str());
        let value = cell.get_value().clone().into();
        grid.put(cell.get_position(), &value, format, usage)?;
    }
    drop(cells);
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let is_placeholder = has_placeholders && cell.value == DataRef::Float(0.0);
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_placeholder) {
            grid.note_formula(cell.pos);
        }
    }
    Ok(grid)
}
