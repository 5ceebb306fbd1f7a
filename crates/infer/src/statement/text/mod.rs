//! From a statement as it was saved or pasted to its sections, in one plain notation.

mod heading;
mod html;
mod markdown;
mod notation;
mod passage;
mod paste;
mod section;
mod tex;

pub(super) use notation::plain;
pub(super) use passage::Passage;
pub use section::Sample;
pub(super) use section::{SectionKind, Sections};

/// What every kind of markup comes down to.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Heading(String),
    /// A line of text, in which `$` marks mathematics and a backquote marks code. An empty one
    /// ends a paragraph.
    Line(String),
    /// Lines whose breaks and spaces matter: an example, or a picture of the input's layout.
    Verbatim(String),
}

/// Reads text, Markdown, TeX or HTML.
fn pieces(text: &str) -> Vec<Piece> {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if html::is_html(&text) && !markdown::is_markdown(&text) {
        html::pieces(&text)
    } else if tex::is_tex(&text) && !markdown::is_markdown(&text) {
        tex::pieces(&text)
    } else {
        markdown::pieces(&text)
    }
}

/// Adds a paragraph whose line breaks mean nothing, and empties `text`.
fn push_paragraph(pieces: &mut Vec<Piece>, text: &mut String) {
    let line = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    text.clear();
    if !line.is_empty() {
        pieces.extend([Piece::Line(line), Piece::Line(String::new())]);
    }
}
