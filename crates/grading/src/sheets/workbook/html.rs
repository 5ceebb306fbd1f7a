//! A web page with a table, which is what many student registers give as `.xls`.

use std::collections::HashMap;

use calamine::Dimensions;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Grid, MOST_COLUMNS, Position, Refusal, Sheet, Usage};

/// The rows of all the page's tables as one sheet, if the text is such a page.
pub(in crate::sheets) fn read(text: &str) -> Option<Result<Sheet, Refusal>> {
    let lower = text
        .trim_start()
        .starts_with('<')
        .then(|| text.to_ascii_lowercase())?;
    match lower.contains("<tr") {
        true => Some(rows(text)),
        false => lower
            .contains("<workbook")
            .then(|| Err(Refusal::damaged("it is Excel 2003's XML"))),
    }
}

fn span(tag: &StartTag<()>, name: &str) -> u32 {
    let value = tag.attributes.get(name.as_bytes());
    let count = value.and_then(|it| String::from_utf8_lossy(it).trim().parse().ok());
    count.unwrap_or(1_u32).max(1)
}

fn rows(text: &str) -> Result<Sheet, Refusal> {
    let (mut grid, mut usage, mut merged) = (Grid::default(), Usage::default(), Vec::new());
    // For each column, the first row that no cell from above reaches into.
    let mut free_from: HashMap<u32, u32> = HashMap::new();
    let (mut rows, mut column) = (0_u32, 0_u32);
    let mut cell: Option<(Position, String)> = None;
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        let name: &[u8] = match &token {
            Token::StartTag(tag) => &tag.name,
            Token::EndTag(tag) => &tag.name,
            _ => b"",
        };
        // A page need not close its cells and rows.
        if matches!(name, b"td" | b"th" | b"tr" | b"table")
            && let Some((at, text)) = cell.take()
        {
            let text = Vec::from_iter(text.split_whitespace()).join(" ");
            grid.put_text(at, &text, &mut usage)?;
        }
        match (&token, name) {
            (Token::StartTag(_), b"tr") => (rows, column) = (rows + 1, 0),
            (Token::StartTag(_), b"br" | b"p") => cell.iter_mut().for_each(|it| it.1.push(' ')),
            (Token::StartTag(tag), b"td" | b"th") => {
                let row = rows.saturating_sub(1);
                while free_from.get(&column).is_some_and(|&free| free > row) {
                    column += 1;
                }
                let (at, height) = ((row, column), span(tag, "rowspan"));
                column = column.saturating_add(span(tag, "colspan"));
                if u64::from(column) > MOST_COLUMNS {
                    return Err(Refusal::TooLarge);
                }
                if height > 1 {
                    let below = row.saturating_add(height);
                    free_from.extend((at.1..column).map(|it| (it, below)));
                    merged.push(Dimensions::new(at, (below - 1, at.1)));
                }
                cell = Some((at, String::new()));
            }
            (Token::String(text), _) => {
                let text = String::from_utf8_lossy(text);
                cell.iter_mut().for_each(|it| it.1.push_str(&text));
            }
            _ => {}
        }
    }
    match cell {
        Some(_) => Err(Refusal::damaged("it is a web page that ends inside a cell")),
        None => Ok(grid.into_sheet(merged, &mut usage)),
    }
}
