//! Excel's workbooks since 2007.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::{Grid, Refusal, Sheet, Usage, each_sheet};

impl From<XlsxError> for Refusal {
    fn from(error: XlsxError) -> Self {
        Self::damaged(error)
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    each_sheet(book.sheets_metadata().to_vec(), |_, name, usage| {
        let grid = read_cells(&mut book, name, usage)?;
        Ok((grid, book.merge_cells_by_sheet_name(name)?))
    })
}

fn read_cells(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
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
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            grid.note_formula(cell.pos);
        }
    }
    Ok(grid)
}
