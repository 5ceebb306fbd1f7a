//! The structure of a TeX statement, in the styles of ICPC packages and of Polygon. Mathematics
//! and type faces are left for [`super::notation`].

use super::{Piece, push_paragraph};

pub(super) fn is_tex(text: &str) -> bool {
    let marks = [
        "\\section",
        "\\subsection",
        "\\begin{",
        "\\InputFile",
        "\\problemname",
    ];
    marks.iter().any(|mark| text.contains(mark))
}

pub(super) fn pieces(source: &str) -> Vec<Piece> {
    let (mut pieces, mut text) = (Vec::new(), String::new());
    let mut rest = source;
    while let Some(at) = rest.find(['\\', '%', '\n', '`', '\'']) {
        text += &rest[..at];
        let (mark, after) = rest[at..].split_at(1);
        rest = after;
        match mark {
            "%" => rest = rest.split_once('\n').map_or("", |it| it.1),
            "\n" if rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                push_paragraph(&mut pieces, &mut text)
            }
            "`" | "'" if rest.starts_with(mark) => {
                rest = &rest[1..];
                text.push(if mark == "`" { '“' } else { '”' });
            }
            "`" => text.push('\''),
            "\\" => command(&mut rest, &mut text, &mut pieces),
            _ => text += mark,
        }
    }
    text += rest;
    push_paragraph(&mut pieces, &mut text);
    pieces
}

/// Reads what follows a backslash.
fn command(rest: &mut &str, text: &mut String, pieces: &mut Vec<Piece>) {
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let length = if letters > 0 {
        letters
    } else {
        rest.chars().next().map_or(0, char::len_utf8)
    };
    let (name, after) = rest.split_at(length);
    *rest = after;
    let heading = |title: &str| Piece::Heading(title.to_owned());
    let found = match name {
        "section" | "subsection" | "subsubsection" | "paragraph" | "problemname" => {
            vec![heading(argument(rest))]
        }
        "InputFile" => vec![heading("Input")],
        "OutputFile" => vec![heading("Output")],
        "Example" | "Examples" | "Note" | "Notes" | "Scoring" | "Constraints" | "Interaction" => {
            vec![heading(name)]
        }
        "exmp" => ["Sample Input", "Sample Output"]
            .into_iter()
            .flat_map(|title| {
                [
                    heading(title),
                    Piece::Verbatim(argument(rest).replace("%\n", "")),
                ]
            })
            .collect(),
        "begin" => match argument(rest) {
            title @ ("Input" | "Output" | "Interaction") => vec![heading(title)],
            name @ ("verbatim" | "lstlisting" | "alltt" | "figure" | "wrapfigure"
            | "tikzpicture" | "comment") => {
                let (inside, after) = rest
                    .split_once(&format!("\\end{{{name}}}"))
                    .unwrap_or((rest, ""));
                *rest = after;
                let is_text = matches!(name, "verbatim" | "lstlisting" | "alltt");
                is_text
                    .then(|| Piece::Verbatim(inside.to_owned()))
                    .into_iter()
                    .collect()
            }
            _ => Vec::new(),
        },
        "end" | "includegraphics" | "label" | "illustration" | "footnote" => {
            argument(rest);
            if name != "end" {
                return;
            }
            Vec::new()
        }
        "item" | "par" | "\\" | "newline" => Vec::new(),
        "verb" => {
            let mut letters = rest.chars();
            let closer = letters.next().unwrap_or('|');
            let (inside, after) = letters
                .as_str()
                .split_once(closer)
                .unwrap_or((letters.as_str(), ""));
            *rest = after;
            return text.extend(["`", inside, "`"]);
        }
        _ => return text.extend(["\\", name]),
    };
    push_paragraph(pieces, text);
    pieces.extend(found);
}

/// Takes the next argument in braces, after any star and options.
fn argument<'t>(rest: &mut &'t str) -> &'t str {
    let mut start = rest.trim_start_matches(['*', ' ', '%', '\n']);
    if start.starts_with('[') {
        let end = start.bytes().take(200).position(|it| it == b']');
        start = &start[end.map_or(0, |it| it + 1)..];
    }
    let Some(inside) = start.strip_prefix('{') else {
        return "";
    };
    let mut depth = 1;
    let end = inside.bytes().position(|byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    });
    *rest = end.map_or("", |end| &inside[end + 1..]);
    &inside[..end.unwrap_or(inside.len())]
}
