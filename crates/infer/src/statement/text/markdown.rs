//! Plain text and Markdown, which are read alike.
//!
//! Nothing tells the two apart for sure, and a Markdown parser would take the stars of `2*n` and
//! the underscores of `a_i` in plain text for emphasis. So only what fills whole lines is read
//! here: headings, fences and tables of examples.

use super::{Piece, html};

pub(super) fn is_markdown(text: &str) -> bool {
    let is_title = |line: &str| {
        title(line).is_some_and(|it| it.chars().filter(|it| it.is_alphabetic()).count() > 3)
    };
    text.lines()
        .any(|line| line.starts_with("```") || (line.starts_with("##") && is_title(line)))
}

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let trimmed = line.trim();
        if let Some(fence) = opening_fence(trimmed) {
            let indent = line.len() - line.trim_start_matches(' ').len();
            let inside = lines.by_ref().take_while(|line| line.trim() != fence);
            let inside = inside.map(|line| {
                line.strip_prefix(&" ".repeat(indent.min(8)))
                    .unwrap_or(line)
            });
            pieces.push(Piece::Verbatim(
                inside.flat_map(|line| [line, "\n"]).collect(),
            ));
        } else if let Some(title) =
            title(trimmed).filter(|it| it.contains(char::is_alphabetic) && it.len() > 2)
        {
            pieces.push(Piece::Heading(title.to_owned()));
        } else if let [input, output] = cells(trimmed)[..]
            && lines
                .next_if(|line| line.contains("--") && cells(line.trim()).len() == 2)
                .is_some()
        {
            while let Some(row) = lines.next_if(|line| line.trim().starts_with('|')) {
                for (title, cell) in [input, output].into_iter().zip(cells(row.trim())) {
                    let text = cell
                        .replace("<br/>", "\n")
                        .replace("<br>", "\n")
                        .replace('`', "");
                    pieces.extend([Piece::Line(title.to_owned()), Piece::Verbatim(text)]);
                }
            }
        } else if ["</su", "</var>", "</code>", "&le;", "&lt;"]
            .iter()
            .any(|it| line.contains(it))
        {
            pieces.extend(html::pieces(line).into_iter().take(1));
        } else {
            pieces.push(Piece::Line(line.to_owned()));
        }
    }
    pieces
}

/// The line that will close the block which `line` opens.
fn opening_fence(line: &str) -> Option<&str> {
    let language = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - language.len()];
    let is_fence = fence.len() >= 3 && language.trim().chars().all(char::is_alphanumeric);
    (is_fence && (fence.starts_with('`') || fence == "~~~")).then_some(fence)
}

fn title(line: &str) -> Option<&str> {
    let title = line
        .strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(' ')?;
    Some(title.trim_matches([' ', '#']))
}

fn cells(line: &str) -> Vec<&str> {
    let inside = line.strip_prefix('|').and_then(|it| it.strip_suffix('|'));
    inside.map_or(Vec::new(), |it| it.split('|').map(str::trim).collect())
}
