//! A section as paragraphs and pictures of the input's layout.

use super::notation::plain;
use super::{Piece, SectionKind, paste};

/// A line that is at least this long and has no full stop was probably wrapped.
const WRAPPED_LINE: usize = 55;

/// Part of a section, in the notation of [`plain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    Paragraph(String),
    /// Lines that stand for the lines of the input, as `N` above `A_1 A_2 … A_N`.
    Picture(Vec<String>),
}

pub(super) fn passages(pieces: &[Piece], role: SectionKind) -> Vec<Passage> {
    let is_doubled = pieces
        .iter()
        .any(|it| matches!(it, Piece::Line(line) if paste::is_doubled(line)));
    let mut passages = Vec::new();
    for run in
        pieces.chunk_by(|left, right| matches!((left, right), (Piece::Line(_), Piece::Line(_))))
    {
        let lines = run.iter().flat_map(|piece| match piece {
            Piece::Verbatim(text) => text.lines().collect(),
            Piece::Line(line) | Piece::Heading(line) => vec![line.as_str()],
        });
        let mut lines = paste::join_scripts(&lines.collect::<Vec<_>>());
        if is_doubled {
            lines = lines.iter().map(|line| paste::undouble(line)).collect();
        }
        if matches!(run, [Piece::Verbatim(_)]) && role != SectionKind::Constraints {
            let lines = lines
                .iter()
                .map(|line| plain(line))
                .filter(|line| !line.trim().is_empty());
            passages.push(Passage::Picture(lines.collect()));
        } else {
            passages.extend(unmarked(&lines, role));
        }
    }
    passages
}

/// Finds the paragraphs and pictures among lines that no markup sets apart.
fn unmarked(lines: &[String], role: SectionKind) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut is_open = false;
    for line in lines {
        let text = without_bullet(line);
        if text.is_empty() || text == "Copy" {
            is_open = false;
            continue;
        }
        match passages.last_mut() {
            Some(Passage::Paragraph(last))
                if is_open && text.len() == line.trim().len() && continues(last, line, role) =>
            {
                last.extend([" ", text]);
            }
            last if role == SectionKind::Input && is_pictured(&plain(text)) => match last {
                Some(Passage::Picture(lines)) => lines.push(plain(text)),
                _ => passages.push(Passage::Picture(vec![plain(text)])),
            },
            _ => passages.push(Passage::Paragraph(text.to_owned())),
        }
        is_open = true;
    }
    for passage in &mut passages {
        if let Passage::Paragraph(text) = passage {
            *text = plain(text);
        }
    }
    passages
}

fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let bullets = ["- ", "* ", "+ ", "•", "・", "◦", "> "];
    let rest = bullets.iter().find_map(|bullet| line.strip_prefix(bullet));
    rest.filter(|it| !it.starts_with('・'))
        .unwrap_or(line)
        .trim()
}

/// Whether `line` goes on with the sentence that `paragraph` ends in.
fn continues(paragraph: &str, line: &str, role: SectionKind) -> bool {
    let tail = &paragraph[paragraph.floor_char_boundary(paragraph.len().saturating_sub(200))..];
    let is_bracket_open = tail.rfind('(') > tail.rfind(')') && !tail.ends_with('.');
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let starts_inside = (first_word.starts_with([')', ',', '.', '—']) || first_word == "-")
        && !first_word.starts_with("..")
        && first_word.len() <= 3
        || (first_word.len() > 1 && first_word.chars().all(|it| it.is_ascii_lowercase()));
    let is_ended = tail.ends_with(['.', ':', '。', '．', '：']);
    is_bracket_open
        || tail.ends_with([',', '≤', '<'])
        || (!is_ended && starts_inside)
        || (!is_ended
            && role != SectionKind::Constraints
            && (tail.len() >= WRAPPED_LINE || line.starts_with(' ')))
}

/// Whether a line has names and dots, but no words of a sentence and no comparison.
fn is_pictured(line: &str) -> bool {
    let is_word = |word: &&str| {
        let letters = word.trim_matches(|it: char| it.is_ascii_punctuation() && !"$_".contains(it));
        letters.len() > 2 && letters.chars().skip(1).all(|it| it.is_ascii_lowercase())
    };
    let words = line.split_whitespace().filter(is_word).count();
    let is_foreign = line.chars().any(|it| it.is_alphabetic() && !it.is_ascii());
    let is_rule = line.len() > 2 && line.chars().all(|it| "-=—_*".contains(it));
    let is_sentence = line.len() > 1
        && line.ends_with(['.', ':'])
        && line.contains(char::is_alphabetic)
        && !line.ends_with("..");
    words == 0
        && !is_foreign
        && !is_rule
        && !is_sentence
        && !line.contains(['≤', '≥', '<', '>', '=', '≠'])
}
