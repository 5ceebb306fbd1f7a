//! Mistakes at the places that the YAML and XML parsers name.

use std::fmt;

use crate::diagnostic::{Diagnostic, Document};

/// A mistake at a line and a column. Both count from 1, and the column counts characters.
pub(super) fn mistake_at(
    document: &Document,
    (line, column): (usize, usize),
    message: impl fmt::Display,
) -> Diagnostic {
    let lines = document.text.split_inclusive('\n');
    let line_start: usize = lines.take(line.saturating_sub(1)).map(str::len).sum();
    let before = document.text[line_start..]
        .chars()
        .take(column.saturating_sub(1));
    let start = line_start + before.map(char::len_utf8).sum::<usize>();
    document.mistake(start..start + 1, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_may_lie_past_the_end() {
        let document = Document::new("problem.xml", "<a>\n<b name='задача' <");
        assert_eq!(mistake_at(&document, (2, 18), "").position(), (2, 18));
        assert_eq!(mistake_at(&document, (9, 9), "").position(), (2, 19));
    }
}
