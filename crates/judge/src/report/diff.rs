//! The labelled diff: a few lines around the first difference, with a mark under it.

use std::time::{Duration, Instant};

use judge_engine::exec::Excerpt;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_width::UnicodeWidthStr;

use super::inline;
use super::style::{BAD, FAINT, GOOD, paint};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 3;
/// How many bytes of a line are shown, and how many of those lie before the mark.
const WIDTH: usize = 76;
const LEAD: usize = 32;

/// One text, split at the line that holds its mark.
struct Side<'a> {
    before: Vec<&'a [u8]>,
    /// Missing if the text ends before it.
    marked: Option<&'a [u8]>,
    after: Vec<&'a [u8]>,
    /// The marked line's number, and the mark's offset in it.
    number: usize,
    column: usize,
    has_more: bool,
}

impl<'a> Side<'a> {
    fn new(excerpt: &'a Excerpt, mark: usize) -> Self {
        let lines = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n');
        let start = excerpt.bytes[..mark]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1);
        let before: Vec<_> = lines(&excerpt.bytes[..start]).collect();
        let mut rest = lines(&excerpt.bytes[start..]);
        Self {
            number: excerpt.lines_before + before.len() + 1,
            before: before[before.len().saturating_sub(LINES_BEFORE)..].to_vec(),
            marked: rest.next(),
            after: rest.by_ref().take(LINES_AFTER).collect(),
            column: mark - start,
            has_more: rest.next().is_some() || excerpt.bytes_after > 0,
        }
    }

    /// The marked line, cut around the mark, and the width of what stands before the mark.
    fn around_mark(&self, show_end: bool) -> (String, usize) {
        let Some(line) = self.marked else {
            return (paint(FAINT, "(the end of the output)"), 0);
        };
        let mut start = if line.len() > WIDTH {
            self.column.saturating_sub(LEAD)
        } else {
            0
        };
        while start > 0 && line[start] & 0xc0 == 0x80 {
            start -= 1;
        }
        let dots = if start > 0 { "…" } else { "" };
        let lead = &line[start..self.column];
        // A mark inside a letter of several bytes stands under that letter.
        let inside = line[start..=self.column.min(line.len() - 1)]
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
}

/// The lines of the diff, if both texts have a mark.
pub(super) fn render(expected: &Excerpt, actual: &Excerpt) -> Option<Vec<String>> {
    let (expected, actual) = (
        Side::new(expected, expected.mark?),
        Side::new(actual, actual.mark?),
    );
    let digits = (expected.number.max(actual.number) + LINES_AFTER)
        .to_string()
        .len();
    let row = |label: String, number: usize, text: String| {
        format!(
            "{label} {} {text}",
            paint(FAINT, format_args!("{number:>digits$} |"))
        )
    };
    let plain = |number, line| row(" ".repeat(8), number, show(line, false));
    let wanted = |number, text| row(paint(GOOD, "expected"), number, text);
    let got = |number, text| row(paint(BAD, "actual  "), number, text);
    let margin = format!(
        "{:8} {}",
        "",
        paint(FAINT, format_args!("{:digits$} |", ""))
    );

    let first = actual.number - actual.before.len();
    let mut rows: Vec<String> = actual
        .before
        .iter()
        .zip(first..)
        .map(|(line, number)| plain(number, line))
        .collect();
    // Line ends are shown only where they may be the difference.
    let show_end =
        expected.marked.map(<[u8]>::trim_ascii_end) == actual.marked.map(<[u8]>::trim_ascii_end);
    let (text, indent) = actual.around_mark(show_end);
    rows.push(wanted(expected.number, expected.around_mark(show_end).0));
    rows.push(got(actual.number, text));
    rows.push(format!(
        "{margin} {:indent$}{}",
        "",
        paint(BAD.bold(), "^ first difference")
    ));

    let [old, new] = [&expected, &actual].map(|side| {
        side.after
            .iter()
            .map(|line| line.trim_ascii_end())
            .collect::<Vec<_>>()
    });
    let deadline = Instant::now() + Duration::from_millis(100);
    for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        if tag == DiffTag::Equal {
            rows.extend(in_new.map(|index| plain(actual.number + 1 + index, actual.after[index])));
        } else {
            rows.extend(in_old.map(|index| {
                wanted(
                    expected.number + 1 + index,
                    show(expected.after[index], false),
                )
            }));
            rows.extend(
                in_new
                    .map(|index| got(actual.number + 1 + index, show(actual.after[index], false))),
            );
        }
    }
    if expected.has_more || actual.has_more {
        rows.push(format!("{margin} …"));
    }
    Some(rows)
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
