//! The labelled diff: a few lines around the first difference, with a mark under it.

mod pairing;

use judge_engine::exec::Excerpt;
use unicode_width::UnicodeWidthStr;

use super::inline;
use super::style::{BAD, FAINT, GOOD, paint};
use pairing::Line;
pub(super) use pairing::{Lines, Pairing, Row};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
/// How many bytes of a line are shown, and how many of those lie before the mark.
const WIDTH: usize = 76;
const LEAD: usize = 32;

/// One text, with the place of its first difference.
struct Side<'a> {
    text: Lines<'a>,
    /// The mark's offset in its line.
    column: usize,
}

impl<'a> Side<'a> {
    fn new(excerpt: &'a Excerpt) -> Option<Self> {
        let lead = &excerpt.bytes[..excerpt.mark?];
        let is_end = |&byte: &u8| byte == b'\n';
        let first = excerpt.lines_before + 1;
        Some(Self {
            text: Lines {
                lines: excerpt.bytes.split_inclusive(is_end).collect(),
                first,
                wrong: first + lead.iter().filter(|byte| is_end(byte)).count(),
                is_cut: excerpt.bytes_after > 0,
            },
            column: lead.rsplit(is_end).next()?.len(),
        })
    }
}

/// A line, cut around `column`, and the width of what stands before that.
fn around(line: &[u8], column: usize, show_end: bool) -> (String, usize) {
    let mut start = if line.len() > WIDTH {
        column.saturating_sub(LEAD)
    } else {
        0
    };
    while start > 0 && line[start] & 0xc0 == 0x80 {
        start -= 1;
    }
    let dots = if start > 0 { "…" } else { "" };
    let lead = &line[start..column];
    // A mark inside a letter of several bytes stands under that letter.
    let inside = line[start..=column.min(line.len() - 1)]
        .iter()
        .rev()
        .take_while(|&&byte| byte & 0xc0 == 0x80)
        .count();
    let lead = format!(
        "{dots}{}",
        inline(&lead[..lead.len().saturating_sub(inside)])
    );
    (
        format!("{dots}{}", show(&line[start..], show_end)),
        lead.width(),
    )
}

/// The lines of the diff, if both texts have a mark.
pub(super) fn render(expected: &Excerpt, actual: &Excerpt) -> Option<Vec<String>> {
    let (expected, actual) = (Side::new(expected)?, Side::new(actual)?);
    let Pairing { before, rest } = Pairing::of(&expected.text, &actual.text);
    let digits = (expected.text.wrong.max(actual.text.wrong) + LINES_AFTER)
        .to_string()
        .len();
    let labelled = |label: &str, number: Option<usize>, text: &str| {
        let number = number.map_or(String::new(), |number| number.to_string());
        let margin = paint(FAINT, format_args!("{number:>digits$} |"));
        format!("{label} {margin} {text}")
    };
    let whole =
        |label: &str, (number, line): Line<'_>| labelled(label, Some(number), &show(line, false));
    let (neither, wanted, got) = (
        " ".repeat(8),
        paint(GOOD, "expected"),
        paint(BAD, "actual  "),
    );

    let before: Vec<_> = before.iter().filter_map(|row| row.actual).collect();
    let mut shown: Vec<String> = before[before.len().saturating_sub(LINES_BEFORE)..]
        .iter()
        .map(|&line| whole(&neither, line))
        .collect();

    let first = rest
        .first()
        .map_or([None; 2], |row| [row.expected, row.actual]);
    // Line ends are shown only where they may be the difference.
    let [one, other] = first.map(|line| line.map(|(_, line)| line.trim_ascii_end()));
    let goes_on = [
        rest.iter().any(|row| row.expected.is_some()),
        rest.iter().any(|row| row.actual.is_some()),
    ];
    let mut indent = 0;
    for (index, (label, side)) in [(&wanted, &expected), (&got, &actual)]
        .into_iter()
        .enumerate()
    {
        let (number, text);
        (number, (text, indent)) = match first[index] {
            Some((number, line)) => {
                let is_marked = number == side.text.wrong && !first.contains(&None);
                let column = if is_marked { side.column } else { 0 };
                (Some(number), around(line, column, one == other))
            }
            None if goes_on[index] => (None, (paint(FAINT, "(no such line)"), 0)),
            None => (None, (paint(FAINT, "(the end of the output)"), 0)),
        };
        shown.push(labelled(label, number, &text));
    }
    let pointer = paint(BAD.bold(), "^ first difference");
    shown.push(labelled(
        &neither,
        None,
        &format!("{:indent$}{pointer}", ""),
    ));

    for row in rest.iter().skip(1).take(LINES_AFTER) {
        if row.differs() {
            shown.extend(row.expected.map(|line| whole(&wanted, line)));
            shown.extend(row.actual.map(|line| whole(&got, line)));
        } else {
            shown.extend(row.actual.map(|line| whole(&neither, line)));
        }
    }
    if rest.len() > 1 + LINES_AFTER || expected.text.is_cut || actual.text.is_cut {
        shown.push(labelled(&neither, None, "…"));
    }
    Some(shown)
}

/// A line with its trailing spaces as dots, cut to the width.
fn show(line: &[u8], show_end: bool) -> String {
    let body = line.strip_suffix(b"\n").unwrap_or(line);
    if body.len() > WIDTH {
        let end = (WIDTH - 3..=WIDTH)
            .rev()
            .find(|&end| body[end] & 0xc0 != 0x80)
            .unwrap_or(WIDTH);
        return format!("{}…", inline(&body[..end]));
    }
    let text = inline(body);
    let kept = text.trim_end_matches(' ');
    let end = if show_end && body.len() < line.len() {
        "\\n"
    } else {
        ""
    };
    format!(
        "{kept}{}",
        paint(
            FAINT,
            format_args!("{}{end}", "·".repeat(text.len() - kept.len()))
        )
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(expected: &[u8], actual: &[u8], marks: (usize, usize)) -> String {
        let rows = render(
            &Excerpt::around(expected, Some(marks.0), 4096),
            &Excerpt::around(actual, Some(marks.1), 4096),
        );
        anstream::adapter::strip_str(&rows.unwrap().join("\n")).to_string()
    }

    #[test]
    fn invisible_differences_are_shown() {
        insta::assert_snapshot!(diff(b"a\n1 2\n3\n", b"a\n1 2 \n3\n", (5, 5)), @r"
                 1 | a
        expected 2 | 1 2\n
        actual   2 | 1 2·\n
                   |    ^ first difference
                 3 | 3
        ");
    }

    #[test]
    fn a_missing_line_is_shown_as_missing() {
        insta::assert_snapshot!(diff(b"10\n11\n12\n", b"10\n12\n", (4, 4)), @r"
                 1 | 10
        expected 2 | 11
        actual     | (no such line)
                   | ^ first difference
                 2 | 12
        ");
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let line = |middle| format!("{0}{middle} {0}\n", "7 ".repeat(9000));
        let shown = diff(line(1).as_bytes(), line(2).as_bytes(), (18_000, 18_000));
        let rows: Vec<Vec<char>> = shown.lines().map(|row| row.chars().collect()).collect();
        let mark = rows[2].iter().position(|&letter| letter == '^').unwrap();
        assert_eq!((rows[0][mark], rows[1][mark]), ('1', '2'));
        assert!(rows.iter().all(|row| row.len() < 100));
    }

    #[test]
    fn any_mark_in_any_bytes_can_be_shown() {
        let text = [
            b"\x80\x80\xff\n\n".as_slice(),
            "한글".repeat(40).as_bytes(),
            b"\r\n\x80",
        ]
        .concat();
        for mark in 0..=text.len() {
            assert!(diff(&text, &text[..mark], (mark, mark)).contains("^ first difference"));
            assert!(diff(b"", &text, (0, mark)).contains("(the end of the output)"));
        }
    }
}
