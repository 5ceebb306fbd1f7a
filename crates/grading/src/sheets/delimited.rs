//! Splits text into rows at a delimiter.

use super::row::Row;

pub(super) fn split(text: &str, delimiter: u8) -> Vec<Row> {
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
        Row::new(line + skipped, record.iter().map(String::from).collect())
    });
    rows.filter(Row::has_content).collect()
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
